// Which loops `--fix` gives a directive.
import type { Loop } from '../../ir';
import { payoffOf } from '../cost/payoff';
import type { SourceLoop } from '../program/source-loop';
import type { Proposal } from '../proposal';
import { attempt, offered, Refusal, refuse } from '../refusal';
import { gainOfInterchange } from '../transform';
import {
  lacksDirective,
  roundsDifferently,
  simdDirective,
  threadsDirective,
  type Worksharing,
  worksharingOf,
} from './new-directive';

/** Fewer iterations do not pay for adding up the lanes. */
const LEAST_SIMD_TRIPS = 64;

/** The reasons why loops get no directive. */
export type Refusals = Map<SourceLoop, string>;

/** The loops that threads pay on, and that are not inside another such, be it through a call. */
export function chooseThreads(loops: SourceLoop[], refusals: Refusals, teamWork?: number): Worksharing[] {
  const chosen: Worksharing[] = [];
  const covered = new Set<Loop>();
  const unpaid = new Set<SourceLoop>();
  for (const loop of loops.filter(lacksDirective)) {
    if (refusals.has(loop) || covered.has(loop.node) || loop.routine.isCalledInParallel) continue;
    if (loop.around.some((outer) => outer.findings.race !== null || unpaid.has(outer))) continue;
    const payoff = payoffOf(loop, teamWork);
    if (!payoff.pays) {
      unpaid.add(loop);
      if (!payoff.blocked) refusals.set(loop, payoff.reason);
      else if (!refusals.has(payoff.blocked))
        refusals.set(
          payoff.blocked,
          `Threads would pay here, not on the loops inside. ${payoff.blocked.findings.reason}`,
        );
      continue;
    }
    const sharing = attempt(() => {
      if (teamWork !== 0) checkCompilersOrder(loop);
      const result = worksharingOf(loop, payoff);
      threadsDirective(result);
      return result;
    });
    if (sharing instanceof Refusal) {
      refusals.set(loop, sharing.message);
      continue;
    }
    chosen.push(sharing);
    const { start, end } = loop.instance;
    for (const inner of loop.routine.model.loops) if (start < inner.start && inner.start < end) covered.add(inner.node);
    for (const inner of loop.statements) if (inner.kind === 'loop') covered.add(inner);
  }
  for (const loop of refusals.keys()) if (covered.has(loop.node)) refusals.delete(loop);
  return chosen.filter(({ loop }) => !covered.has(loop.node));
}

/** A compiler interchanges two loops that cross their rows, but not once a directive has taken the outer one. */
function checkCompilersOrder(loop: SourceLoop): void {
  const [inner] = loop.children;
  const isPlain = inner?.children.length === 0 && inner.node.body.length === 1 && !loop.cost.isUneven(loop.node);
  if (isPlain && gainOfInterchange(loop, inner) > 1 && loop.onlyChild)
    refuse(
      'A directive would keep the compiler from interchanging these loops, which gains more. `--restructure` does both.',
    );
}

/** A compiler makes vectors by itself, except of a floating-point sum, which it may not reorder unless it is told. */
export function chooseLanes(loops: SourceLoop[]): Proposal[] {
  const pays = (loop: SourceLoop): boolean => {
    const { cost, node, findings } = loop;
    const uses = cost.usesIn(node);
    return (
      roundsDifferently(loop) &&
      findings.clauses.reduction.every(({ element }) => element === undefined) &&
      cost.tripsOf(node) >= LEAST_SIMD_TRIPS &&
      node.body.every(({ kind }) => kind === 'evaluate' || kind === 'declare') &&
      uses.length > 0 &&
      uses.every((use) => cost.strideOf(use, node) <= 1) &&
      !loop.accesses.some(({ callee }) => callee)
    );
  };
  return loops
    .filter((loop) => lacksDirective(loop) && pays(loop))
    .flatMap((loop) => offered(() => simdDirective(loop)));
}
