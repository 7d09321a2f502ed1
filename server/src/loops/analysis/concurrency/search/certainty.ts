// Tests two accesses that may run at once for a collision, and says how sure it is of one.
import { and, atLeast, equal, type Formula, holds, or, polynomialsOf, TRUE, unknownsOf } from '../../../math/formula';
import { Polynomial, type Unknown } from '../../../math/polynomial';
import type { Doubt, Proviso } from '../../../report/races';
import { type Collision, findCollision, uniqueAmong } from '../../dependences/collision';
import type { Overlap } from '../../dependences/overlap';
import { isSecond } from '../../dependences/pair-space';
import type { Example } from '../../dependences/witness';
import { indicesOf, objectName } from '../../model/locations';
import { type Access, type LoopInstance, nestOf } from '../../model/routine-model';
import type { StatedFacts } from '../../stated-facts';
import { clauseOf } from '../directives';
import type { ExecutionPair } from '../parallel/pair';
import type { Concurrency, Unordered } from '../parallel/parting';
import { provisoOf, undeclaredIn } from './provisos';

export interface Suspects {
  pair: ExecutionPair;
  source: Access;
  sink: Access;
  overlap: Overlap;
  unordered: Unordered;
  sameCounts?: Formula;
}

export type Outcome =
  { result: 'never' } | { result: 'doubt'; doubt: Doubt } | { result: 'race'; example?: Example; proviso?: Proviso };

const NEVER: Outcome = { result: 'never' };
const inDoubt = (doubt: Doubt): Outcome => ({ result: 'doubt', doubt });

export function testForRace(context: Concurrency, facts: StatedFacts, suspects: Suspects): Outcome {
  const { pair, source, sink, overlap, unordered } = suspects;
  const name = objectName((source.isWrite ? source : sink).location);
  const loop = anchorOf(suspects);
  const known = and(validSizes(suspects), distinctTickets(context, suspects));
  const collide = (relation: Formula): Collision =>
    findCollision({ space: pair, loop, facts, source, sink, overlap, relation: and(relation, known) });

  let collision = collide(unordered.may);
  if (collision.result === 'never') return NEVER;
  if (collision.result === 'conditional') {
    const conditions = collision.conditions.filter((each) => each.fact !== 'no-wrap' && !facts.stating(each, loop));
    if (conditions.length === 0) return NEVER;
    collision = { ...collision, conditions };
  }
  if (unordered.uncertainty) {
    collision = collide(unordered.sure);
    if (collision.result === 'never') return inDoubt({ kind: unordered.uncertainty, name });
  }
  if (areOtherParts(context, source, sink)) return inDoubt({ kind: 'complex-parts', name });
  if (collision.result === 'maybe' && collision.isTooHard) return inDoubt({ kind: 'too-hard', name });
  if (uniqueAmong(pair, pair.determinants(overlap.subscripts.flat()))) return inDoubt({ kind: 'may-be-unique', name });
  if (collision.result === 'maybe' && [source, sink].every((access) => dependsOnThread(pair, access)))
    return inDoubt({ kind: 'own-parts', name });
  if (collision.result === 'maybe') {
    const bounds = [source, sink].flatMap((access) => polynomialsOf(pair.reaches(access)));
    const undeclared = undeclaredIn(pair, [...overlap.subscripts.flat(), ...bounds]);
    return { result: 'race', proviso: undeclared ?? { kind: 'unsettled', cause: collision.cause } };
  }
  if (collision.result === 'conditional') {
    const { conditions } = collision;
    // Rows that are longer than their pitch would be wrong in a serial run too, so they are not worth a mark.
    const isAboutPitch = conditions.every(({ text }) => / >= |[-+] .* != 0$/.test(text));
    return isAboutPitch
      ? inDoubt({ kind: 'conditions', conditions })
      : { result: 'race', proviso: { kind: 'conditions', conditions } };
  }

  if (suspects.sameCounts && collide(and(unordered.sure, suspects.sameCounts)).result === 'never')
    return { result: 'race', example: collision.example, proviso: { kind: 'other-counts' } };
  const inputs = namedInputs(pair, collision.example.formula);
  const negative = inputs.find((input) => valueOf(collision.example, input) < 0n);
  const ordinary =
    negative === undefined
      ? collision
      : collide(and(unordered.sure, ...inputs.map((input) => atLeast(Polynomial.unknown(input), 0n))));
  const { example, differences } = ordinary.result === 'certain' ? ordinary : collision;
  if (!isWitness(pair, example)) return inDoubt({ kind: 'too-hard', name });
  const oddInput: Proviso | undefined =
    ordinary.result === 'certain' ? undefined : { kind: 'negative-input', name: pair.symbols.info(negative!).name! };
  // Code that names its threads may be written for a team whose size is set elsewhere.
  const { size, isNumberUsed, directive } = pair.fork;
  const needsLargerTeam = (): boolean =>
    isNumberUsed === true &&
    size?.asUnknown !== undefined &&
    !clauseOf(directive, 'num_threads') &&
    pair.determinants(polynomialsOf(example.formula)).has(size.asUnknown) &&
    collide(and(unordered.sure, equal(size, 2n))).result === 'never';
  const proviso = provisoOf(context, suspects, differences) ?? oddInput;
  return { result: 'race', example, proviso: proviso ?? (needsLargerTeam() ? { kind: 'larger-team' } : undefined) };
}

/** An access to Fortran's `z%re` or `z%im` is recorded as one to all of `z`. */
function areOtherParts({ model }: Concurrency, ...accesses: Access[]): boolean {
  const [one, other] = accesses.map(({ span }) => /%\s*(re|im)$/i.exec(model.textOf(span))?.[1].toLowerCase());
  return one !== undefined && other !== undefined && one !== other;
}

/** Whether the thread's number, or what the thread keeps for itself, has a say in where the access goes. */
function dependsOnThread(pair: ExecutionPair, access: Access): boolean {
  const { symbols, depth, fork } = pair;
  if (access.location.approximate && fork.isNumberUsed) return true;
  const used = symbols.behind([...indicesOf(access.location), ...polynomialsOf(pair.reaches(access))]);
  return [...used].some((unknown) => {
    const info = symbols.info(unknown);
    const isOwnValue = info.origin === 'lost' && info.depth < depth && pair.varies(unknown);
    const isNumber = fork.isNumberUsed && unknown === fork.number?.asUnknown;
    return (
      isNumber || isOwnValue || (info.operands.length === 0 && info.loadedFrom?.location.base.variable?.threadPrivate)
    );
  });
}

/** The loop whose stated facts hold for the two. Outside any loop, the threads of the fork stand for its iterations. */
function anchorOf({ pair: { fork, depth, model }, source, sink }: Suspects): LoopInstance {
  const [own] = [sink, source].flatMap(({ loop }) =>
    nestOf(loop).filter((around) => around.depth >= depth && !around.inCallee),
  );
  const { directive, guard, start, end, number = Polynomial.ZERO } = fork;
  if (own) return own.depth === depth ? own : { ...own, depth };
  const { span } = directive;
  return {
    node: {
      kind: 'loop',
      header: { kind: 'test', initial: [], update: [] },
      body: [],
      span,
      keyword: span,
      headerSpan: span,
    },
    parent: null,
    nest: [],
    depth,
    region: fork,
    isSketched: false,
    inCallee: fork.inCallee,
    trace: model.trace,
    counter: number.isZero ? model.symbols.fresh('counter', { depth }) : number,
    first: Polynomial.ZERO,
    counting: 'counted',
    inductions: new Map(),
    predicted: new Set(),
    entryGuard: guard,
    bodyGuard: guard,
    endGuard: guard,
    initialValues: new Map(),
    fixedValues: () => new Map(),
    presumed: new Map(),
    exits: [],
    start,
    end,
  };
}

/** The `n` of an array that has `n + 4` elements is a size, and no valid input makes it negative. */
function validSizes({ pair, source, sink }: Suspects): Formula {
  const extents = [source, sink].flatMap(({ location }) =>
    location.path.flatMap((step) => (step.kind === 'index' && step.extent ? [step] : [])),
  );
  return and(
    ...extents.map(({ extent, lower }) => {
      const [term, ...others] = extent!.terms;
      const isSize = term?.unknowns.length === 1 && others.length === 0 && term.coefficient > 0n && lower.isConstant;
      return isSize && pair.symbols.info(term.unknowns[0]).origin === 'input'
        ? atLeast(Polynomial.unknown(term.unknowns[0]), 0n)
        : TRUE;
    }),
  );
}

/** Two turns at a counter that only rises give values at least a step apart. */
function distinctTickets({ trace }: Concurrency, { pair, overlap, source, sink }: Suspects): Formula {
  if (trace.tickets.length === 0) return TRUE;
  const tests = [source, sink].flatMap((access) => polynomialsOf(pair.reaches(access)));
  const used = pair.determinants([...overlap.subscripts.flat(), ...tests]);
  const drawn = trace.tickets.filter(({ value }) => used.has(value.asUnknown!) && value.mentions(pair.varies));
  return and(
    ...drawn.map(({ value, step }) => or(...[1n, -1n].map((sign) => atLeast(pair.gap(value).times(sign), step)))),
  );
}

const valueOf = (example: Example, unknown: Unknown): bigint => example.evaluate(Polynomial.unknown(unknown), false);

function namedInputs(pair: ExecutionPair, formula: Formula): Unknown[] {
  return [...pair.determinants(polynomialsOf(formula))].filter((unknown) => {
    const { origin, name } = pair.symbols.info(unknown);
    return origin === 'input' && name !== undefined && !pair.varies(unknown);
  });
}

/** Evaluates the collision, and the definitions of its symbols, at the values that the solver gave. */
function isWitness(pair: ExecutionPair, example: Example): boolean {
  const definitions = [...unknownsOf(example.formula)].map((unknown) => {
    const { constraint } = pair.symbols.info(unknown);
    return isSecond(unknown) ? pair.secondFormula(constraint) : constraint;
  });
  return holds(and(example.formula, ...definitions), (unknown) => valueOf(example, unknown));
}
