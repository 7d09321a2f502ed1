import type { Loop } from '../../ir';
import { type Formula, TRUE } from '../../math/formula';
import type { Polynomial } from '../../math/polynomial';
import { iterationGuard } from '../model/guards';
import type { Base } from '../model/locations';
import { evaluateCondition, perform } from './expressions';
import type { Store } from './memory';
import { outlineOf } from './outline';
import { wholeOf, write } from './places';
import type { Scalars } from './scalars';
import { runStandIn, type StandIn } from './stand-ins';
import { execute } from './statements';
import { copyOf, type Jump, type State, type Walk } from './walk';

export interface IterationSetup {
  /** What earlier iterations may have stored. */
  stores: readonly Store[];
  standIn?: StandIn;
  /** Sets the scalars that the loop changes, and gives the index's value if the loop is over a range. */
  begin(): Polynomial | undefined;
  /** Told the outcome of the loop's test, before the body runs. */
  tested(condition: Formula): void;
}

export interface IterationResult {
  end: State;
  afterTest: Scalars;
  /** The paths that left the loop. */
  exits: Jump[];
  stores: Store[];
  written: Set<Base>;
  writtenByBody: Set<Base>;
}

/** Runs one general iteration, and leaves the walk as it was before. */
export function runIteration(walk: Walk, loop: Loop, setup: IterationSetup): IterationResult {
  const { state, jumps, written, iteration, frame } = walk;
  const { loopNode } = frame;
  const mark = walk.memory.length;
  walk.spend(1 + (state.values.pageCount >> 2));
  walk.depth++;
  walk.iteration = iterationGuard(state.guard, TRUE);
  walk.state = copyOf(state, walk.iteration);
  walk.jumps = [];
  frame.loopNode = loop;
  walk.store(setup.stores, true);
  const index = setup.begin();
  const ownStores = walk.memory.length;
  walk.written = new Set();

  const { header } = loop;
  if (header.kind === 'range')
    write(walk, wholeOf(walk.locate(header.index), { type: header.index.type, span: loop.headerSpan }), index!);
  setup.tested(header.kind === 'test' && header.condition ? evaluateCondition(walk, header.condition, true) : TRUE);
  const afterTest = walk.state.values.copy();
  const writtenByHeader = walk.written;
  const writtenByBody = (walk.written = new Set<Base>());
  if (setup.standIn) runStandIn(walk, setup.standIn);
  else execute(walk, loop.body);
  walk.written = writtenByHeader;
  writtenByBody.forEach((base) => writtenByHeader.add(base));
  if (header.kind === 'test' && walk.state.live) header.update.forEach((expression) => perform(walk, expression));

  // An exposed scalar's value depends on the stores, so it is read while they are still there.
  walk.written.forEach((base) => base.depth < walk.depth && walk.valueOf(base));
  const result = {
    end: walk.state,
    afterTest,
    exits: walk.jumps.filter((jump) => jump.frame !== frame || !outlineOf(loop).labels.has(jump.label)),
    stores: walk.memory.takeFrom(ownStores),
    written: walk.written,
    writtenByBody,
  };
  walk.memory.takeFrom(mark);
  walk.depth--;
  frame.loopNode = loopNode;
  walk.state = state;
  walk.jumps = jumps;
  walk.written = written;
  walk.iteration = iteration;
  return result;
}
