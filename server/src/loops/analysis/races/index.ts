import type { LoopFindings, RaceVerdict } from '../../../protocol/loops';
import type { Loop, Span } from '../../ir';
import { and, equal, FALSE, type Formula, less, or } from '../../math/formula';
import type { CallFacts } from '../call-sites';
import { Findings } from '../dependences/findings';
import type { Access, LoopInstance, RoutineModel } from '../model/routine-model';
import type { StatedFacts } from '../stated-facts';
import { writtenObjects } from '../verdict';
import { associatedLoops, clausesNamed, constantClause, directiveOn, type Executors, executorsOf } from './constructs';
import { whenUnprotected } from './exclusion';
import { findRacesAfter } from './nowait';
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
    const races = new RaceFindings(new Findings(model, loop, facts, true), directive, ordinary.clauses);
    found.set(loop, races);
    if (!loop.node.unreadable) for (const executors of executorsOf(directive)) findRacesAmong(races, executors, calls);
  }
  for (const loop of found.keys()) findRacesAfter(model, loop, (other) => found.get(other));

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
  const { model, loop, space } = findings;
  if (!executors.creator && calls.inParallel === 'never') return;
  const loops = associatedLoops(model, directive);
  const apart = differentIterations(
    findings,
    loops,
    executors.kind === 'lanes' ? constantClause(directive, 'safelen') : undefined,
  );
  const isPrivatisable = ({ location: { base } }: Access): boolean =>
    [...serial.private, ...serial.lastprivate, ...serial.firstprivate].includes(base.name);
  for (const group of writtenObjects(findings)) {
    const shared = group.filter((access) => isShared(model, access, directive, executors));
    const [first] = shared;
    if (!first || first.location.base.effect?.threadSafe) continue;
    // DO CONCURRENT lets an iteration use whatever it has set itself.
    if (directive.directive.dialect === 'do-concurrent' && isPrivatisable(first)) continue;
    const writes = shared.filter(({ isWrite }) => isWrite);
    if (writes.length > 0 && hasPrivateCount(found, executors)) found.isInDoubt = true;
    // Whether `depend(sink: …)` orders every pair that meets is not worked out.
    if (
      writes.length * shared.length > MAX_PAIRS ||
      (writes.length > 0 && clausesNamed(directive, 'ordered')[0]?.value)
    ) {
      found.isInDoubt = true;
      continue;
    }
    let proviso = executors.creator ? undefined : orphanProviso(model, first, calls);
    if (executors.kind === 'lanes' && isPrivatisable(first))
      proviso = 'the compiler does not make it private by itself';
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
        const relation = and(apart, whenUnprotected(space, loop.trace, source, sink, executors));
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

/** A private counter does not take the values that it takes in a serial run, so subscripts made from it mean nothing. */
function hasPrivateCount({ findings, directive }: RaceFindings, executors: Executors): boolean {
  const { model, loop, accesses } = findings;
  const linear = clausesNamed(directive, 'linear').flatMap(({ bases }) => bases);
  return accesses.some((access) => {
    const { base } = access.location;
    const isCount =
      loop.inductions.has(base) &&
      base !== loop.index?.base &&
      !linear.includes(base) &&
      !access.update &&
      !access.isWrite;
    return isCount && !isShared(model, access, directive, executors);
  });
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
