import type { LoopFindings, RaceVerdict } from '../../../protocol/loops';
import type { Loop, Span } from '../../ir';
import { and, atMost, equal, FALSE, type Formula, less, or, TRUE } from '../../math/formula';
import type { CallFacts } from '../call-sites';
import { Findings } from '../dependences/findings';
import type { Access, LoopInstance, RoutineModel } from '../model/routine-model';
import type { StatedFacts } from '../stated-facts';
import { writtenObjects } from '../verdict';
import {
  associatedLoops,
  clausesNamed,
  constantClause,
  directiveOn,
  type Executors,
  executorsOf,
  regionsAround,
} from './constructs';
import { hasBlindSpot, hasScrambledCount } from './doubts';
import { areInOrder, whenUnprotected } from './exclusion';
import { findRacesAround, findRacesOfRepeats } from './neighbours';
import { misusedPrivates } from './private-uses';
import { RaceFindings } from './race-findings';
import { isShared } from './sharing';

export type RaceReport = Pick<LoopFindings<Span>, 'race' | 'races'>;

const MAX_PAIRS = 40_000;

/** The races of each loop under a parallel directive; `serial` has the loops' ordinary findings. */
export function findRaces(
  model: RoutineModel,
  facts: StatedFacts,
  calls: CallFacts,
  serial: Map<Loop, LoopFindings<Span>>,
): Map<Loop, RaceReport> {
  const found = new Map<LoopInstance, RaceFindings>();
  for (const loop of model.loops) {
    const directive = directiveOn(loop);
    const ordinary = serial.get(loop.node);
    if (!directive || loop.inCallee || !ordinary) continue;
    const races = new RaceFindings(new Findings(model, loop, facts, 'threads'), directive, ordinary.clauses);
    found.set(loop, races);
    if (loop.node.unreadable) continue;
    for (const executors of executorsOf(directive)) findRacesAmong(races.among(executors), executors, calls);
    findRacesOfRepeats(races);
    if (hasBlindSpot(races, ordinary)) races.doubt();
  }
  for (const races of found.values()) findRacesAround(races, (other) => found.get(other));

  const reports = new Map<Loop, RaceReport>();
  for (const [loop, races] of found) {
    const race = verdictOf(races);
    for (const collapsed of associatedLoops(model, races.directive)) reports.set(collapsed.node, { race, races: [] });
    reports.set(loop.node, {
      race,
      races: [
        ...[...races.races.values()].sort((a, b) => Number(b.certain) - Number(a.certain)),
        ...misusedPrivates(races.findings, races.directive),
      ],
    });
  }
  return reports;
}

function verdictOf({ races, isInDoubt, findings: { obstacles, loop } }: RaceFindings): RaceVerdict {
  if (races.size > 0) return [...races.values()].some(({ certain }) => certain) ? 'proven' : 'possible';
  return isInDoubt || obstacles.length > 0 || loop.counting === 'unclear' ? 'unknown' : 'none';
}

function findRacesAmong(found: RaceFindings, executors: Executors, calls: CallFacts): void {
  const { findings, directive, serial } = found;
  const { model } = findings;
  if (!executors.creator && calls.inParallel === 'never') return;
  const loops = associatedLoops(model, directive);
  const apart = and(
    differentIterations(findings, loops, executors.kind === 'lanes' ? constantClause(directive, 'safelen') : undefined),
    executors.kind === 'threads' ? differentChunks(found) : TRUE,
  );
  const isPrivatisable = ({ location: { base } }: Access): boolean =>
    [...serial.private, ...serial.lastprivate, ...serial.firstprivate].includes(base.name);
  for (const group of writtenObjects(findings)) {
    const shared = group.filter((access) => isShared(model, access, directive, executors));
    const [first] = shared;
    if (!first || first.location.base.effect?.threadSafe) continue;
    // DO CONCURRENT lets an iteration use whatever it has set itself.
    const isListedShared = clausesNamed(directive, 'shared').some(({ bases }) => bases.includes(first.location.base));
    if (directive.directive.dialect === 'do-concurrent' && isPrivatisable(first) && !isListedShared) continue;
    const writes = shared.filter(({ isWrite }) => isWrite);
    if (writes.length > 0 && hasScrambledCount(found, executors)) found.doubt();
    // Whether `depend(sink: …)` orders every pair that meets is not worked out.
    if (
      writes.length * shared.length > MAX_PAIRS ||
      (writes.length > 0 && clausesNamed(directive, 'ordered')[0]?.value)
    ) {
      found.doubt();
      continue;
    }
    let proviso = executors.creator ? undefined : orphanProviso(model, first, calls);
    const isTemporary = executors.kind === 'lanes' && isPrivatisable(first);
    const { base } = first.location;
    // Compilers give each lane its own copy of a temporary that its author has already made private to the thread.
    if (
      isTemporary &&
      regionsAround(first).some((region) => clausesNamed(region, 'private').some(({ bases }) => bases.includes(base)))
    )
      continue;
    if (isTemporary) proviso = 'the compiler does not make it private by itself';
    for (const write of writes) {
      const pairs = shared.flatMap((other): [Access, Access][] =>
        other.isWrite
          ? [[write, other]]
          : [
              [write, other],
              [other, write],
            ],
      );
      for (const [source, sink] of pairs.sort(([, one], [, other]) => Number(one.isWrite) - Number(other.isWrite))) {
        // SIMD keeps the order of the text: what a later iteration does further down still comes later.
        if (executors.kind === 'lanes' && source.time < sink.time) continue;
        if (executors.kind !== 'teams' && areInOrder(found, source, sink)) continue;
        const relation = and(apart, whenUnprotected(found, source, sink, executors));
        if (relation !== FALSE) found.test({ source, sink, relation, executors, loops, proviso });
      }
    }
  }
}

/** The source's iteration comes first in the collapsed order, and within `safelen` of the sink's. */
function differentIterations({ space }: Findings, loops: LoopInstance[], safelen: bigint | undefined): Formula {
  const sameAround = (level: number): Formula =>
    and(...loops.slice(0, level).map(({ counter }) => equal(counter, space.second(counter))));
  const earlier = or(...loops.map((loop, level) => and(sameAround(level), space.earlier(loop))));
  if (safelen === undefined) return earlier;
  const { counter } = loops.at(-1)!;
  return and(earlier, sameAround(loops.length - 1), less(space.second(counter), counter.plus(safelen)));
}

/** The iterations of one chunk go to one thread. */
function differentChunks({ findings: { space, loop }, directive }: RaceFindings): Formula {
  const size = constantClause(directive, 'schedule');
  const isGuided = clausesNamed(directive, 'schedule')[0]?.clause.words[0]?.toLowerCase() === 'guided';
  if (!size || size < 2n || isGuided || constantClause(directive, 'collapse')) return TRUE;
  const iteration = loop.counter.minus(loop.first);
  const chunk = space.symbols.fresh('defined', { operands: [iteration] }, (self) =>
    and(atMost(self.times(size), iteration), less(iteration, self.times(size).plus(size))),
  );
  return less(chunk, space.second(chunk));
}

function orphanProviso(
  { routine }: RoutineModel,
  { location: { base } }: Access,
  calls: CallFacts,
): string | undefined {
  if (calls.inParallel !== 'seen') return 'this function is called from a parallel region';
  const position = base.parameter ?? routine.parameters.findIndex(({ id }) => id === base.variable?.id);
  const isShared = position < 0 ? base.variable?.storage === 'static' : calls.sharedByThreads[position];
  return isShared ? undefined : 'the threads pass the same object';
}
