import { setTimeout } from 'node:timers/promises';
import type { Hover, Position } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { HoverText, pairsOf } from '../../loops/report';
import type { Excerpt, FileReport, LoopReport } from '../../protocol/loops';
import { code, markdown, prose, table } from '../markdown';
import { contains, loopsAt, startsLoop, toRange } from './ranges';

const text = new HoverText({ code, prose, table });
const RULE = '\n\n---\n\n';

/** On a loop's header, its verdict and working; on an access, the working of the pairs that it is in. */
export function loopHover(
  { loops, races, unknownRegions }: FileReport,
  position: Position,
  linkTo?: (loop: LoopReport) => string,
): Hover | undefined {
  const title = (loop: LoopReport): string => text.title(loop) + (linkTo ? ` · ${linkTo(loop)}` : '');
  const around = loopsAt(loops, position);
  const headed = around.find(({ header }) => contains(header, position));
  if (headed) {
    const contents = markdown(title(headed), ...text.summary(headed), ...text.working(headed, pairsOf(headed)));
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
    return region && { contents: markdown(...text.unknownRegion(region)), range: toRange(region) };
  }
  const parts = [
    ...text.races(racing),
    ...sections.map(({ loop, pairs }) => [title(loop), ...text.working(loop, pairs)]),
  ];
  return { contents: markdown(parts.map((part) => markdown(...part).value).join(RULE)), range: toRange(access) };
}

/** What a hover says instead of waiting for a long analysis. */
export async function stillAnalysing(
  document: TextDocument,
  { line }: Position,
  afterMs: number,
): Promise<Hover | undefined> {
  await setTimeout(afterMs);
  return startsLoop(document, line) ? { contents: markdown('Tokenloop is still analysing this file.') } : undefined;
}
