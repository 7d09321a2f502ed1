import type { InlayHint, Position, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { hintOf, isNoteworthy } from '../../loops/report';
import type { FileReport, LoopReport } from '../../protocol/loops';
import { markdown, prose } from '../markdown';
import type { Settings } from '../settings';
import { toRange } from './ranges';

export function verdictHints(
  document: TextDocument,
  { loops, language }: FileReport,
  range: Range,
  settings: Settings,
): InlayHint[] {
  if (settings.inlayHints === 'off') return [];
  const takesSimd = (at: number): boolean =>
    /^(?:c|cpp|fortran)$/.test(language) && !(loops[at + 1]?.depth > loops[at].depth);
  const isShown = (loop: LoopReport): boolean =>
    loop.header.endLine > range.start.line &&
    loop.header.endLine <= range.end.line + 1 &&
    (settings.inlayHints === 'all' || isNoteworthy(loop, language));
  return [...loops.entries()]
    .filter(([, loop]) => isShown(loop))
    .map(([at, loop]) => ({
      position: afterHeader(document, loop),
      label: hintOf(loop, takesSimd(at)),
      tooltip: markdown(prose(loop.races[0]?.message ?? loop.raceReason ?? loop.reason)),
      paddingLeft: true,
      paddingRight: true,
    }));
}

/** Python's colon is no part of the header, but a hint before it would break the line up. */
function afterHeader(document: TextDocument, { header }: LoopReport): Position {
  const { end } = toRange(header);
  const rest = document.getText({ start: end, end: { line: end.line + 1, character: 0 } });
  return { line: end.line, character: end.character + (/^[ \t]*:/.exec(rest)?.[0].length ?? 0) };
}
