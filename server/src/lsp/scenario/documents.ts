import type { Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { analyseScenario, type Files, type ScenarioAnalysis, type Span } from '../../scenario';
import type { Server } from '../feature';
import { languageOf } from '../languages';
import { filesUsedBy } from './used-files';

export interface OpenScenario extends ScenarioAnalysis {
  document: TextDocument;
  files: Files;
  /** The URIs of those files, and of any that could not be read. */
  used: Record<string, string>;
  rangeOf(span: Pick<Span, 'start' | 'end'>): Range;
}

const cache = new WeakMap<TextDocument, OpenScenario>();

/** The document as a scenario, analysed again only if it or a file that it uses has changed; `undefined` if it is something else. */
export function scenarioOf({ documents }: Server, document: TextDocument | undefined): OpenScenario | undefined {
  if (!document || languageOf(document) !== 'nt') return undefined;
  const text = document.getText();
  const { files, used } = filesUsedBy(text, document.uri, documents);
  const known = cache.get(document);
  if (known?.syntax.text !== text || JSON.stringify(known.files) !== JSON.stringify(files)) {
    cache.set(document, {
      ...analyseScenario(text, files),
      document,
      files,
      used,
      rangeOf: ({ start, end }) => ({ start: document.positionAt(start), end: document.positionAt(end) }),
    });
  }
  return cache.get(document);
}
