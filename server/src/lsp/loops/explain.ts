import { type CancellationToken, type ClientCapabilities, CodeActionKind, type Position } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import {
  EXPLAIN_COMMAND,
  EXPLAIN_LOOP,
  type ExplainParams,
  type ExplainResult,
  type Explanation,
  type LoopPlace,
  WHY_NO_LOOP,
} from '../../protocol/explain';
import type { LoopReport } from '../../protocol/loops';
import type { Feature, Server } from '../feature';
import { languageOf } from '../languages';
import type { Analyses } from './analyses';
import { contains, loopsAt, toRange } from './ranges';

/** For a loop that could not be followed; its verdict says why. */
const NO_PICTURE: Explanation = {
  sizes: [],
  axes: [],
  points: [],
  arrows: [],
  witness: null,
  statements: [],
  edges: [],
  accesses: [],
  notes: [],
};

/** Answers `EXPLAIN_LOOP`, and offers the command on a loop's header and on the accesses that collide. */
export function explainFeature(server: Server, analyses: Analyses): Feature {
  const { connection, documents } = server;
  connection.onRequest(WHY_NO_LOOP, ({ uri }: { uri: string }) => whyNoLoop(server, uri));
  connection.onRequest(
    EXPLAIN_LOOP,
    async ({ uri, position, sizes = {} }: ExplainParams, token: CancellationToken): Promise<ExplainResult> => {
      const document = documents.get(uri);
      const place = { line: position.line + 1, column: position.character + 1 };
      const found = document && (await analyses.ask(document, 'explain', { ...place, sizes }, token));
      return found ? { ...(found.explanation ?? NO_PICTURE), loop: found.loop } : null;
    },
  );
  let isOffered = false;
  return {
    initialized: (client) => void (isOffered = showsExplanations(client)),
    async codeActions(document, { start }) {
      const analysis = isOffered ? await analyses.of(document) : undefined;
      const loop = analysis && loopConcerned(analysis.report.loops, start);
      if (!loop) return [];
      const title = `Explain the loop${loop.index ? ` over ${loop.index}` : ''}`;
      const command = { title, command: EXPLAIN_COMMAND, arguments: [placeOf(document, loop)] };
      return [{ title, kind: CodeActionKind.Refactor, command }];
    },
  };
}

export async function whyNoLoop({ documents, settings }: Server, uri: string): Promise<string | null> {
  const document = documents.get(uri);
  const language = document && languageOf(document);
  if (!language || !(await settings.of(uri)).disabledLanguages.includes(language)) return null;
  return `Loops in this file are not analysed, as the setting tokenloop.disabledLanguages lists "${language}".`;
}

export function showsExplanations({ experimental }: ClientCapabilities): boolean {
  return Array.isArray(experimental?.commands) && experimental.commands.includes(EXPLAIN_COMMAND);
}

export function explainLink(document: TextDocument, loop: LoopReport): string {
  // The editor decodes a link twice, so a `%` in the document's URI is hidden from it as a JSON escape.
  const json = JSON.stringify([placeOf(document, loop)]).replaceAll('%', '\\u0025');
  return `[Explain](<command:${EXPLAIN_COMMAND}?${encodeURIComponent(json)}>)`;
}

function placeOf({ uri }: TextDocument, loop: LoopReport): LoopPlace {
  return { uri, position: toRange(loop).start };
}

/** Elsewhere in a body the light bulb would be noise. */
function loopConcerned(loops: LoopReport[], position: Position): LoopReport | undefined {
  const around = loopsAt(loops, position);
  const collides = ({ dependences, races }: LoopReport): boolean =>
    [...dependences, ...races].some(({ source, sink }) => contains(source, position) || contains(sink, position));
  return (
    around.find(({ header }) => contains(header, position)) ??
    around.find(collides) ??
    loops.find(({ line }) => line === position.line + 1)
  );
}
