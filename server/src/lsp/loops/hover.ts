import { setTimeout } from 'node:timers/promises';
import type { Hover, Position } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { clauseTexts, type Pair, pairsOf, RACE_LABELS, reasonOf } from '../../loops/report';
import type { Clauses, Excerpt, FileReport, LoopReport, Race } from '../../protocol/loops';
import { code, markdown, prose } from '../markdown';
import { contains, loopsAt, startsLoop, toRange } from './ranges';
import { describePair } from './working';

/** A hover is read at a glance, and a stencil has dozens of pairs. */
const MOST_PAIRS = 4;
const PATIENCE_MS = 25;
const RULE = '\n\n---\n\n';

/** On a loop's header, its verdict and working; on an access, the working of the pairs that it is in. */
export function loopHover(
  { loops, races, unknownRegions }: FileReport,
  position: Position,
  linkTo?: (loop: LoopReport) => string,
): Hover | undefined {
  const title = (loop: LoopReport): string => (linkTo ? `${verdict(loop)} · ${linkTo(loop)}` : verdict(loop));
  const around = loopsAt(loops, position);
  const headed = around.find(({ header }) => contains(header, position));
  if (headed) {
    const contents = markdown(title(headed), ...summary(headed), ...working(headed, pairsOf(headed)));
    return { contents, range: toRange(headed.header) };
  }

  const isHere = (access: Excerpt): boolean => contains(access, position);
  const racing = [...races, ...around.flatMap((loop) => loop.races)].filter(({ source, sink }) =>
    [source, sink].some(isHere),
  );
  const sections = around
    .map((loop) => ({ loop, pairs: pairsOf(loop).filter(({ accesses }) => accesses.some(isHere)) }))
    .filter(({ pairs }) => pairs.length > 0)
    .sort((a, b) => Number(b.loop.verdict === 'carried') - Number(a.loop.verdict === 'carried'));
  const [access] = [
    ...racing.flatMap(({ source, sink }) => [sink, source]),
    ...(sections[0]?.pairs[0].accesses ?? []),
  ].filter(isHere);
  if (!access) {
    const region = unknownRegions.find(isHere);
    return (
      region && {
        contents: markdown(`**Directive: ${RACE_LABELS.unknown}**`, prose(region.raceReason)),
        range: toRange(region),
      }
    );
  }
  const parts = [
    ...racing.slice(0, MOST_PAIRS).map(describeRace),
    ...sections.map(({ loop, pairs }) => [title(loop), ...working(loop, pairs)]),
  ];
  return { contents: markdown(parts.map((part) => markdown(...part).value).join(RULE)), range: toRange(access) };
}

/** What a hover says instead of waiting for a long analysis. */
export async function stillAnalysing(document: TextDocument, { line }: Position): Promise<Hover | undefined> {
  await setTimeout(PATIENCE_MS);
  return startsLoop(document, line) ? { contents: markdown('Tokenloop is still analysing this file.') } : undefined;
}

function describeRace({ message, why }: Race): string[] {
  return [prose(message), why ? `**Why they can run at once:** ${prose(why)}` : ''];
}

function verdict({ index, verdict, race }: LoopReport): string {
  return `**Loop${index ? ` over ${code(index)}` : ''}: ${race ? RACE_LABELS[race] : verdict}**`;
}

function summary(loop: LoopReport): string[] {
  const { races, conditions, assumptions, clauses } = loop;
  const facts = conditions.flatMap(({ fact }) => fact ?? []).join('; ');
  return [
    ...races.slice(0, MOST_PAIRS).flatMap(describeRace),
    prose(loop.raceReason ?? ''),
    prose(reasonOf(loop)),
    facts && `To say so, comment ${code(`tokenloop: assume ${facts}`)}.`,
    assumptions.length > 0 ? `Assumed: ${assumptions.map(prose).join('; ')}` : '',
    describeClauses(clauses),
  ];
}

function describeClauses(clauses: Clauses): string {
  const all = clauseTexts(clauses);
  return all.length > 0 ? `Clauses: ${all.map(code).join(' ')}` : '';
}

function working(loop: LoopReport, pairs: Pair[]): string[] {
  const rest = pairs.length - MOST_PAIRS;
  return [
    ...pairs.slice(0, MOST_PAIRS).flatMap((pair) => describePair(pair, loop)),
    rest > 0 ? `…and ${rest} more ${rest === 1 ? 'pair' : 'pairs'} of accesses.` : '',
  ];
}
