import type { Condition } from '../../../protocol/loops';
import { and, atom, equal, FALSE, type Formula, isLinear, polynomialsOf, TRUE } from '../../math/formula';
import type { Decision } from '../../math/exact';
import type { Polynomial, Unknown } from '../../math/polynomial';
import { type Access, changedAccess, type LoopInstance, nestOf } from '../model/routine-model';
import type { SymbolInfo } from '../model/symbols';
import type { StatedFacts } from '../stated-facts';
import { conditionsAgainst } from './conditions';
import { type Premise, premisesOf } from './contents';
import { exposure } from './coverage';
import { differInDigits } from './digits';
import type { Findings } from './findings';
import { Layout } from './layout';
import { type Overlap, overlapOf } from './overlap';
import type { PairSpace } from './pair-space';
import { keptInRow, rowsCondition } from './rows';
import { Example } from './witness';

export type Collision =
  | { result: 'never'; assumptions: string[] }
  | { result: 'conditional'; conditions: Condition[] }
  | { result: 'certain'; example: Example; differences: Polynomial[] }
  /** `cause` completes "… because". */
  | { result: 'maybe'; cause: string; isTooHard?: boolean };

export interface CollisionQuestion {
  space: PairSpace;
  loop: LoopInstance;
  facts: StatedFacts;
  source: Access;
  sink: Access;
  overlap: Overlap;
  /** How the two executions relate; by default, the source's iteration is the earlier. */
  relation?: Formula;
}

const differencesIn = ({ space, overlap }: CollisionQuestion): Polynomial[] =>
  overlap.subscripts.map(([own, other]) => own.minus(space.second(other)));

export function collisionFormula(question: CollisionQuestion): Formula {
  const equations = differencesIn(question).map((difference) => atom('zero', difference));
  return and(...equations, bothRun(question));
}

const bothRun = ({ space, loop, source, sink, relation }: CollisionQuestion): Formula =>
  and(relation ?? space.earlier(loop), space.reachBoth(source, sink, loop.entryGuard));

/** The loops in which digits have settled a question. They will settle its others sooner than the exact test. */
const flattened = new WeakSet<PairSpace>();

function decideCollision(question: CollisionQuestion, formula: Formula): Decision['result'] {
  const { space } = question;
  const differ = (): boolean => differInDigits(space, differencesIn(question), bothRun(question));
  if (flattened.has(space)) return differ() ? 'impossible' : space.solve(formula).result;
  const { result } = space.solve(formula);
  if (result !== 'undecided' || !differ()) return result;
  flattened.add(space);
  return 'impossible';
}

/** The formula of a collision with the source in the earlier iteration, unless there surely is none. */
export function possibleCollision({ space, loop, facts }: Findings, source: Access, sink: Access): Formula | undefined {
  const overlap = overlapOf(space, source, sink);
  const formula = overlap && collisionFormula({ space, loop, facts, source, sink, overlap });
  return formula && !space.isImpossible(formula) ? formula : undefined;
}

export function collisionsWith(findings: Findings, write: Access, read: Access): Formula[] {
  return [possibleCollision(findings, write, read), possibleCollision(findings, read, write)].filter(
    (formula) => !!formula,
  );
}

/** The reads that may see a value from before the iteration, each narrowed to when it does. */
export function exposedReads(
  { model, loop, space }: Findings,
  accesses: Access[],
  writes = accesses.filter(({ isWrite }) => isWrite),
): Access[] {
  return accesses.flatMap((read) => {
    if (read.isWrite) return [];
    const when = exposure(model, read, writes, loop.depth);
    if (when === TRUE) return [read];
    const narrowed = changedAccess(read, { constraint: and(read.constraint, when) });
    return when === FALSE || space.isImpossible(space.reaches(narrowed)) ? [] : [narrowed];
  });
}

/** The exact test: can the source and the sink touch the same memory? */
export function findCollision(question: CollisionQuestion): Collision {
  const { space, loop, source, sink, overlap } = question;
  let formula = collisionFormula(question);
  const decision = decideCollision(question, formula);
  if (decision === 'impossible') return { result: 'never', assumptions: [] };

  const ranges = premisesOf(question, formula);
  if (ranges.length > 0) {
    formula = and(formula, ...ranges.map((range) => range.formula));
    const isEnough = ({ formula: premise }: Premise): boolean =>
      space.isImpossible(and(collisionFormula(question), premise));
    if (space.isImpossible(formula)) {
      const sufficient = ranges.length > 1 && ranges.find(isEnough);
      return { result: 'never', assumptions: (sufficient ? [sufficient] : ranges).map(({ text }) => text) };
    }
  }
  const tooHard = {
    result: 'maybe',
    cause: 'the exact test could not settle their subscripts',
    isTooHard: true,
  } as const;
  if (decision === 'undecided' && isLinear(formula)) return tooHard;
  const isApart = isApartWithinRows(question);
  // A comparison such as `lda >= m` says the same more exactly, but is seldom found where the exact test gave up.
  const isStated = isApart && question.facts.stating(rowsCondition(space, source), loop) !== undefined;
  const conditions =
    (isStated || (isApart && decision === 'undecided')
      ? undefined
      : conditionsAgainst({
          space,
          loop,
          source,
          sink,
          subscripts: overlap.subscripts,
          formula,
          bothRun: and(bothRun(question), ...ranges.map((range) => range.formula)),
        })) ?? (isApart ? [rowsCondition(space, source)] : undefined);
  if (conditions?.length === 0) return { result: 'never', assumptions: ranges.map(({ text }) => text) };
  if (conditions) return { result: 'conditional', conditions };

  const differences = differencesIn(question);
  if (restsOnLooseDefinition(question, differences)) return tooHard;
  const cause = overlap.isExact ? doubtAbout(question, differences) : 'which part of it they touch is not known';
  if (cause) return { result: 'maybe', cause };
  const atStarts = startsOfUnsureSections(question);
  if (atStarts !== TRUE && space.isImpossible((formula = and(formula, atStarts))))
    return { result: 'maybe', cause: 'how many elements they cover is not known' };
  const example = Example.find(space, loop, formula, source, sink, Layout.of(question, overlap.subscripts)?.roomy);
  if (!example) return tooHard;
  if (example.isCutShort()) return { result: 'maybe', cause: 'a jump may end a loop before they meet' };
  return { result: 'certain', example, differences };
}

function isApartWithinRows(question: CollisionQuestion): boolean {
  const { space } = question;
  const [first, second] = [question.source, question.sink].map(keptInRow);
  // Under two names, the array is compared from further along each path.
  if ((!first && !second) || question.source.location.base !== question.sink.location.base) return false;
  const [source, sink] = [first?.access ?? question.source, second?.access ?? question.sink];
  // A subscript that provably leaves its row makes this a single, flattened one.
  const overlap = overlapOf(space, source, sink);
  if (!overlap || overlap.subscripts.length < 2) return false;
  const inRows = and(first?.inRow ?? TRUE, space.secondFormula(second?.inRow ?? TRUE));
  return space.isImpossible(and(collisionFormula({ ...question, source, sink, overlap }), inRows));
}

/** Of a section whose length is computed anew in each iteration, such as a string, only the first element is sure. */
function startsOfUnsureSections({ space, source, sink }: CollisionQuestion): Formula {
  const isUnsure = (unknown: Unknown): boolean =>
    space.varies(unknown) && /computed|lost/.test(space.symbols.info(unknown).origin);
  const starts = ({ sections }: Access): Formula =>
    and(
      ...sections.flatMap(({ counter, first, last }) =>
        first && last && [...space.determinants([last.minus(first)])].some(isUnsure) ? [equal(counter, first)] : [],
      ),
    );
  return and(starts(source), space.secondFormula(starts(sink)));
}

/** One of the symbols that may well differ between any two executions. */
export function uniqueAmong(space: PairSpace, unknowns: Set<Unknown>): SymbolInfo | undefined {
  return [...unknowns]
    .filter(space.varies)
    .map((unknown) => space.symbols.info(unknown))
    .find(({ mayBeUnique }) => mayBeUnique);
}

/** Why values that satisfy the formula might not be those of any run. */
function doubtAbout({ space, loop, source, sink }: CollisionQuestion, differences: Polynomial[]): string | undefined {
  const inSubscripts = space.determinants(differences);
  const counted = [source, sink]
    .flatMap((access) => nestOf(access.loop).slice(loop.depth - 1))
    .filter(({ counter }) => inSubscripts.has(counter.asUnknown!) || inSubscripts.has(counter.asUnknown! | 1));
  if (counted.some(({ counting, index }) => counting === 'unclear' && !index?.value))
    return 'the index may wrap around';
  const unique = uniqueAmong(space, inSubscripts);
  if (unique) return `the value of ${unique.name ? `\`${unique.name}\`` : 'a subscript'} is not known`;
  const bounds = counted.flatMap((inner) =>
    polynomialsOf(inner === loop || inner.counting !== 'counted' ? TRUE : inner.bodyGuard.formula),
  );
  for (const unknown of [...inSubscripts, ...[...space.determinants(bounds)].filter(space.varies)]) {
    const { origin, name, loadedFrom, operands } = space.symbols.info(unknown);
    // Two reads of memory are free of each other only if the program has not computed where they read.
    const isFree =
      origin === 'input' &&
      (!space.varies(unknown) || !loadedFrom || loadedFrom.depth < space.depth) &&
      (!loadedFrom || operands.length > 0 || !space.varies(unknown));
    if (origin === 'counter' || origin === 'defined' || isFree || (origin !== 'lost' && !space.varies(unknown)))
      continue;
    return name ? `the value of \`${name}\` is not known` : 'a subscript is not an affine function of the indices';
  }
  return undefined;
}

function restsOnLooseDefinition({ space, loop, source, sink }: CollisionQuestion, differences: Polynomial[]): boolean {
  const guards =
    differences.length === 0
      ? []
      : [source, sink].flatMap((access) => polynomialsOf(space.reaches(access, loop.entryGuard)));
  return [...space.determinants([...differences, ...guards])].some(
    (unknown) => space.varies(unknown) && space.symbols.info(unknown).isLoose,
  );
}
