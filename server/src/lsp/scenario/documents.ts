import type { Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { analyseScenario, type ScenarioAnalysis, type Span } from '../../scenario';
import { languageOf } from '../languages';

export interface OpenScenario extends ScenarioAnalysis {
  document: TextDocument;
  rangeOf(span: Pick<Span, 'start' | 'end'>): Range;
}

const cache = new WeakMap<TextDocument, OpenScenario>();

/** The document as a scenario, parsed once a version; `undefined` if it is something else. */
export function scenarioOf(document: TextDocument | undefined): OpenScenario | undefined {
  if (!document || languageOf(document) !== 'nt') return undefined;
  if (cache.get(document)?.syntax.text !== document.getText()) {
    cache.set(document, {
      ...analyseScenario(document.getText()),
      document,
      rangeOf: ({ start, end }) => ({ start: document.positionAt(start), end: document.positionAt(end) }),
    });
  }
  return cache.get(document);
}
