// First, so that its thread starts while the rest loads.
import './loops/worker';
import {
  type ClientCapabilities,
  type ServerCapabilities,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { name, version } from '../../../package.json';
import { connect } from './connection';
import { DiagnosticsPublisher } from './diagnostics';
import { type Feature, type Server, serveFeatures, SHARED_CAPABILITIES } from './feature';
import { loopFeature } from './loops';
import { Analyses } from './loops/analyses';
import { explainFeature } from './loops/explain';
import { loopFixes } from './loops/fixes';
import { simulateLoopFeature } from './loops/simulate';
import { registerAdvice } from './loops/summary';
import { registerRuns } from './runs';
import { scenarioEditing } from './scenario/editing';
import { scenarioExpectations } from './scenario/expectations';
import { onUsedFileChange } from './scenario/users';
import { SettingsStore } from './settings';

const connection = connect();
const documents = new TextDocuments(TextDocument);
const settings = new SettingsStore(connection);
const server: Server = { connection, documents, settings };
const analyses = new Analyses(server);

const features: Feature[] = [
  loopFeature(server, analyses),
  explainFeature(server, analyses),
  loopFixes(server, analyses),
  simulateLoopFeature(server, analyses),
  scenarioEditing(server),
  scenarioExpectations(server),
];

let client: ClientCapabilities;

serveFeatures(server, features, () => client);
registerAdvice(server, analyses);
registerRuns(server);
const publisher = new DiagnosticsPublisher(server, features);
analyses.onOutdated((document) => publisher.refresh(document));
onUsedFileChange(server, (document) => publisher.refresh(document));
documents.onDidClose(({ document }) => settings.forget(document.uri));

connection.onInitialize((params) => {
  client = params.capabilities;
  settings.initialize(params);
  const capabilities: ServerCapabilities = {
    textDocumentSync: TextDocumentSyncKind.Incremental,
    ...SHARED_CAPABILITIES,
  };
  for (const feature of features) Object.assign(capabilities, feature.capabilities?.(client));
  return { capabilities, serverInfo: { name, version } };
});

connection.onInitialized(() => {
  settings.subscribe(client);
  for (const feature of features) feature.initialized?.(client);
});

// One document's fault, or a request that the client refuses, must not take the marks of all the others with it.
process.on('unhandledRejection', (error) => connection.console.error(String((error as Error)?.stack ?? error)));

documents.listen(connection);
connection.listen();
