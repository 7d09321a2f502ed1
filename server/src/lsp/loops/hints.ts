import type { InlayHint, Position, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { isNoteworthy, RACE_LABELS } from '../../loops/report';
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
  return loops
    .filter(({ header }) => header.endLine > range.start.line && header.endLine <= range.end.line + 1)
    .filter((loop) => settings.inlayHints === 'all' || isNoteworthy(loop, language))
    .map((loop) => ({
      position: afterHeader(document, loop),
      label: label(loop),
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

/** A few words: editors cut a hint at about 40 characters. */
function label(loop: LoopReport): string {
  if (loop.race !== null) return RACE_LABELS[loop.race];
  const { reduction } = loop.clauses;
  const certain = loop.dependences.find(({ certain }) => certain);
  if (loop.verdict === 'parallel' && reduction.length > 0) {
    return `parallel: reduction on ${[...new Set(reduction.map(({ variable }) => variable))].join(', ')}`;
  }
  if (loop.verdict === 'conditional' && loop.conditions.length > 0) {
    const conditions = loop.conditions.map(({ kind, text }) => (kind === 'value' ? text : kind.replace('-', ' ')));
    return `conditional: ${[...new Set(conditions)].join(', ').replaceAll('`', '')}`;
  }
  if (loop.verdict !== 'carried' || !certain) return loop.verdict;
  if (certain.kind === 'control') return 'carried: early exit';
  const distance = certain.distance[certain.direction.indexOf('<')] ?? '*';
  return `carried: ${certain.kind} on ${certain.variable}${distance === '*' ? '' : `, distance ${distance}`}`;
}
