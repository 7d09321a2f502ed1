import { and, equal } from '../../math/formula';
import type { Event, LoopInstance } from '../model/routine-model';
import type { Findings } from './findings';
import { Example } from './witness';

const startOfIteration = (loop: LoopInstance): Event => ({
  time: loop.start,
  guard: loop.bodyGuard,
  loop,
  region: loop.region,
  span: loop.node.headerSpan,
});

/** Whether one iteration can leave the loop before later ones run. */
export function judgeExits(findings: Findings): void {
  const { loop, space, obstacles } = findings;
  const next = startOfIteration(loop);
  const mayCatch = obstacles.some(({ catches }) => catches);
  for (const { guard, span, isStop } of loop.exits) {
    if (isStop && mayCatch) continue;
    const exit = { ...next, guard, span };
    const formula = and(
      space.reachBoth(exit, next, loop.entryGuard),
      equal(space.second(loop.counter), loop.counter.plus(1n)),
    );
    if (space.isImpossible(formula)) continue;
    const example = Example.find(space, loop, formula, exit, next);
    const [one, later] = example
      ? [`iteration ${example.iteration(loop, false)}`, `iteration ${example.iteration(loop, true)} never runs`]
      : ['an iteration', 'the later ones never run'];
    findings.addControl(exit, `${one} can leave the loop, and then ${later}`, example);
  }
}

/** Whether one iteration can decide, through the loop's test, that later ones do not run. */
export function judgeTest(findings: Findings): void {
  const { loop, obstacles } = findings;
  const next = startOfIteration(loop);
  if (loop.movingBound) {
    findings.addControl(next, `each iteration changes \`${loop.movingBound.name}\`, which the loop's test reads`);
  }
  if (loop.counting === 'counted' || findings.isCarried) return;
  if (
    loop.counting === 'data' &&
    (obstacles.length === 0 || (loop.node.header.kind === 'test' && !loop.node.header.condition))
  ) {
    findings.addControl(next, "the loop's test reads data, so each iteration decides whether the next one runs");
  } else if (obstacles.length === 0) {
    findings.doubts.push(
      'Cannot count the iterations: the index may wrap around, or the loop may change its own bound. A signed index and a bound held in a local variable would settle it.',
    );
  }
}
