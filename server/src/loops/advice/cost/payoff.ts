// Whether threads would make a loop faster.
import { hasFixedBounds, hasHarmlessBounds, isLiteral, operand, rangeOf } from '../program/bounds';
import type { SourceLoop } from '../program/source-loop';
import { unlessRefused } from '../refusal';
import { CERTAINTY } from '.';

/** What it costs to start a team of threads and to wait for it, in units of work: a few microseconds. */
export const TEAM_WORK = 20_000;
/** Two threads break even at twice the team's cost, and the data must also move between their caches. */
const MARGIN = 2.5;
/** Under a loop that might be freed, a directive has to be a clear gain to be worth what it hides. */
const MARGIN_IF_BLOCKED = 10;
/** Each costs up to a microsecond, so these are still lost in the time that a program takes to start. */
const MAX_FAILED_TESTS = 50_000;

export type Payoff =
  /** With `test`, it pays when that holds at run time. */
  | { pays: true; isSure: boolean; test?: string }
  /** `blocked` is the loop around it that the threads belong on. */
  | { pays: false; reason: string; blocked?: SourceLoop };

const TOO_LITTLE = { pays: false, reason: 'It does too little work to pay for starting threads.' } as const;

export function payoffOf(loop: SourceLoop, teamWork = TEAM_WORK): Payoff {
  const { node, cost } = loop;
  if (teamWork === 0) return { pays: true, isSure: true };
  const blocked = loop.around.find(
    (outer) => /^(?:unknown|conditional)$/.test(outer.findings.verdict) && cost.isOverData(outer.node),
  );
  const least = teamWork * (blocked ? MARGIN_IF_BLOCKED : MARGIN);
  const isSure = cost.workOf(node, 'least') >= least;
  if (cost.workOf(node, 'most') < least || (blocked && !isSure)) return { ...TOO_LITTLE, blocked };
  const sizes = unknownSizes(loop);
  const nesting = cost.dataLoopsAround(node);
  // A test that fails costs a call into the run-time library: too much for a row of a grid, but not for a plane.
  const isPlane =
    sizes.length > 1 || (heaviestIn(loop) !== undefined && cost.workOf(node) >= MARGIN_IF_BLOCKED * teamWork);
  const isCoarse = sizes.length > 0 ? nesting <= Number(isPlane) : nesting + loop.around.length === 0;
  const isFrequent = cost.entriesOf(node, cost.workOf(node) < least ? 'likely' : 'least') > MAX_FAILED_TESTS;
  if (!isSure && (!isCoarse || isFrequent)) {
    const reason = 'It starts too often, for work that may be small, to pay for starting threads.';
    return { pays: false, reason, blocked: loop.around.find((outer) => cost.isOverData(outer.node)) };
  }
  if (sizes.length === 0) return isSure || cost.workOf(node) >= least ? { pays: true, isSure } : TOO_LITTLE;
  const workOfOne = cost.workOf(node) / sizes.reduce((product, { likely }) => product * Math.max(1, likely), 1);
  const threshold = Math.max(1, Math.round(Number((least / Math.max(workOfOne, 1)).toPrecision(1))));
  const texts = sizes.map(({ text, factor }) =>
    sizes.length === 1 && /^(?:[\w\s.[\]()*/%+-]|(?<=-)>)+$/.test(text) ? text : factor,
  );
  return { pays: true, isSure, test: loop.editor.loops.exceeds(texts, threshold) };
}

export const takesThreads = (loop: SourceLoop): boolean => loop.findings.verdict === 'parallel' && payoffOf(loop).pays;

interface Size {
  text: string;
  /** In brackets, if a product needs them. */
  factor: string;
  likely: number;
}

/** The trip counts that are not known but can be written before the loop, from it down through its heaviest loops. */
function unknownSizes(top: SourceLoop): Size[] {
  const { cost } = top;
  const sizes: Size[] = [];
  for (let loop: SourceLoop | undefined = top; loop; loop = heaviestIn(loop)) {
    const inner = loop;
    if (cost.sizeOf(inner.node).certainty === CERTAINTY.known) continue;
    const size = unlessRefused(() => {
      const isWritable = inner === top || (hasFixedBounds(inner, top) && hasHarmlessBounds(inner, top));
      return isWritable ? sizeOf(inner) : inner === heaviestIn(top) && cost.isUneven(top.node) ? sizes[0] : undefined;
    });
    if (size) sizes.push(size);
  }
  return sizes;
}

/** A few iterations more make no difference, so `n - 1` is `n`. */
const withoutMargin = (bound: string): string => bound.replace(/(?<=[\w\])])\s*[-+]\s*[1-4]$/, '');

function sizeOf(loop: SourceLoop): Size {
  const { first, bound, step } = rangeOf(loop);
  const [low, high] = (step.startsWith('-') ? [bound, first] : [first, bound]).map(withoutMargin);
  const text = isLiteral(low) && Math.abs(Number(low)) <= 4 ? high : `${operand(loop, high)} - ${operand(loop, low)}`;
  return { text, factor: operand(loop, text), likely: loop.cost.tripsOf(loop.node) * (Math.abs(Number(step)) || 1) };
}

/** The loop in its body, under no condition, that does most of its work. */
export function heaviestIn({ children, node, cost }: SourceLoop): SourceLoop | undefined {
  const heaviest = children.toSorted((first, second) => cost.workOf(second.node) - cost.workOf(first.node))[0];
  return heaviest && 4 * cost.workOf(heaviest.node) >= cost.workIn(node.body) ? heaviest : undefined;
}

/** How much of the loop's time so many threads would save, from 0 to 1. */
export function savingOf({ node, cost }: SourceLoop, threads: number): number {
  const work = cost.workOf(node);
  return Math.max(0, 1 - 1 / Math.min(threads, Math.max(1, cost.tripsOf(node))) - TEAM_WORK / work) || 0;
}
