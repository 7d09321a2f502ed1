// Picks the smallest change that would take a race away.
import type { LoopFindings } from '../../../../protocol/loops';
import type { Span } from '../../../ir';
import type { Cure, FailedGuard } from '../../../report/races';
import { indicesOf, locationKey } from '../../model/locations';
import { nestOf } from '../../model/routine-model';
import { clausesNamed, constantClause, operatorAsWritten } from '../directives';
import type { DataRace } from '../findings';
import { dealtLoopsOf } from '../parallel/iterations';
import type { Cause, Concurrency } from '../parallel/parting';
import { type Construct, constructsAround, contains, hasClause } from '../run/constructs';

interface Circumstances {
  name: string;
  /** What was found of the loop, as if it had no directive. */
  serial?: LoopFindings<Span>;
  failedGuard?: FailedGuard;
}

const areUpdates = ({ source, sink }: DataRace): boolean =>
  source.update !== undefined && source.update === sink.update;

const staticInCallee = ({ source: { callee, location } }: DataRace): Cure | undefined =>
  callee && location.path.length === 0 && location.base.variable?.storage === 'static'
    ? { kind: 'own-variable', callee }
    : undefined;

export function cureFor(context: Concurrency, race: DataRace, circumstances: Circumstances): Cure {
  const { cause } = race.parting;
  if (race.source.location.base.effect) return { kind: 'own-state' };
  if (cause.kind === 'task') return cureForTask(race, cause);
  if (cause.kind === 'device') return { kind: cause.by === 'gangs' ? 'two-regions' : 'one-queue' };
  if (cause.kind === 'same-phase') return cureInPhase(context, race, cause, circumstances);
  return cureInLoop(race, cause.work, circumstances);
}

function cureForTask(race: DataRace, { inner, other }: Cause & { kind: 'task' }): Cure {
  if (inner) return { kind: 'taskgroup' };
  if (other) return { kind: areUpdates(race) ? 'depend-or-atomic' : 'depend' };
  const { isWrite, location } = race.source;
  return { kind: isWrite || location.path.length > 0 ? 'taskwait' : 'copy-or-taskwait' };
}

function betterGuard(failed: FailedGuard | undefined): Cure | undefined {
  if (!failed) return undefined;
  const isAtomic = failed.kind === 'across-teams' || (failed.kind === 'one-sided' && failed.guard === 'atomic');
  return { kind: isAtomic ? 'all-atomic' : 'one-guard' };
}

function cureInPhase(
  { trace }: Concurrency,
  race: DataRace,
  { first, second, round }: Cause & { kind: 'same-phase' },
  { failedGuard }: Circumstances,
): Cure {
  const { source, sink } = race;
  const { runners, pair } = race.parting;
  const ending = first?.name === 'section' && first.parent !== second?.parent ? first.parent! : first;
  if (ending && hasClause(ending, 'nowait')) return { kind: 'drop-nowait', isLoop: ending.loops.length > 0 };
  if (runners === 'teams' && source === sink && trace.byClause.get(source)?.clause?.name === 'reduction')
    return { kind: 'reduce-on-teams' };
  if (runners === 'teams' && first) return { kind: 'two-leagues' };
  const repeated = constructsAround(source, pair.fork).find(
    (each) => each.loops.length > 0 && contains(each, sink.time),
  );
  if (!first && (repeated || (trace.byClause.has(source) && source === sink))) {
    if (runners === 'teams') return { kind: 'share-out', by: 'distribute' };
    if (repeated?.name === 'taskloop') return { kind: 'share-out', by: 'single' };
    const isNested = repeated?.parent?.name === 'parallel' && repeated.parent !== pair.fork;
    return { kind: 'share-out', by: isNested ? 'outer-team' : 'worksharing' };
  }
  // A plain read after guarded updates wants their result, which only a barrier gives.
  const wantsResult = failedGuard?.kind === 'one-sided' && !areUpdates(race);
  const guard = wantsResult ? undefined : betterGuard(failedGuard);
  if (guard) return guard;
  if (areUpdates(race)) return { kind: 'atomic-or-reduction' };
  if (second?.name === 'section') return { kind: 'guard-sections' };
  // A barrier would not stop the threads from all storing into one scalar.
  const isSetByAll =
    !first &&
    source.isWrite &&
    source.location.path.length === 0 &&
    constructsAround(source, pair.fork).length === 0 &&
    !pair.fork.isNumberUsed;
  if (second?.loops.length) return isSetByAll ? { kind: 'private-or-single' } : { kind: 'barrier-before-loop' };
  // A thread that uses another's element, or what another stored under a test, is to wait for it.
  const isHandedOver =
    source.guard !== sink.guard ||
    (locationKey(source.location) !== locationKey(sink.location) &&
      indicesOf(source.location).some((index) => index.mentions(pair.varies) && pair.symbols.isThreaded(index)));
  const isSameCode = !first && !second && source.region === sink.region && !round;
  if (isSameCode && (source.callee || !isHandedOver)) return staticInCallee(race) ?? { kind: 'private-or-single' };
  return { kind: runners === 'teams' ? 'atomic-or-two-leagues' : 'barrier' };
}

function cureInLoop(race: DataRace, work: Construct, circumstances: Circumstances): Cure {
  const { name, serial, failedGuard } = circumstances;
  const { dialect } = work.directive;
  const isUpdate = areUpdates(race);
  const write = race.source.isWrite ? race.source : race.sink;
  const spelt = (operator: string): string =>
    operatorAsWritten(race.parting.pair.model.semantics, operator, write.type);
  const reduction = serial?.clauses.reduction.find(({ variable }) => variable === name);
  if (dialect === 'do-concurrent' && reduction && !reduction.element)
    return { kind: 'clauses', clauses: [`reduce(${spelt(reduction.operator)}:${name})`] };
  if (dialect === 'call') {
    const isScalar = race.source.location.path.length === 0;
    return betterGuard(failedGuard) ?? { kind: isUpdate || isScalar ? 'library-reduction' : 'separate-array' };
  }
  if (dialect !== 'openmp' && dialect !== 'openacc') return { kind: isUpdate ? 'whole-variable' : 'in-order' };

  const inCallee = staticInCallee(race);
  if (inCallee && !isUpdate && !failedGuard) return inCallee;
  const clauses = (['firstprivate', 'lastprivate', 'private'] as const)
    .filter((clause) => serial?.clauses[clause].includes(name))
    .map((clause) => `${clause}(${name})`);
  const step = serial?.clauses.linearSteps[name];
  if (serial?.clauses.linear.includes(name)) clauses.push(`linear(${name}${step === '1' ? '' : `:${step}`})`);
  const isSection = reduction?.element?.includes(':');
  if (reduction && (!reduction.element || isSection))
    clauses.push(`reduction(${spelt(reduction.operator)}:${reduction.element ?? name})`);
  if (clauses.length > 0 && !inCallee) return { kind: 'clauses', clauses };
  if (isUpdate && race.parting.runners !== 'lanes' && !failedGuard) return { kind: 'atomic' };
  const isFlag = write.type.kind === 'boolean' && write.location.path.length === 0 && write.stored?.isConstant;
  if (isFlag) return { kind: 'flag', operator: spelt(write.stored!.isZero ? '&&' : '||') };
  return betterGuard(failedGuard) ?? cureWithoutClause(race, work, circumstances);
}

function cureWithoutClause(
  { source, sink, parting, proviso }: DataRace,
  work: Construct,
  { name, serial }: Circumstances,
): Cure {
  if (source.location.path.some((step) => step.kind === 'index' && step.word)) return { kind: 'bytes' };
  const [ordered] = clausesNamed(work, 'ordered');
  if (ordered) return { kind: ordered.value ? 'doacross' : 'widen-ordered' };
  const loops = dealtLoopsOf(work);
  const dependence = serial?.dependences.find(
    ({ variable, certain, kind }) => variable === name && certain && kind !== 'output',
  );
  const distance = Number(dependence?.distance[serial!.depth - 1]);
  if (parting.runners === 'lanes' && (loops.length > 1 || distance !== 1))
    return { kind: 'safelen', length: loops.length === 1 && distance > 1 ? distance : undefined };
  if (loops.length > 1 && serial?.verdict === 'parallel')
    return { kind: 'uncollapse', count: constantClause(work, 'collapse')! };
  const moves = parting.pair.symbols.behind([source, sink].flatMap(({ location }) => indicesOf(location)));
  const isScattered = [...moves].some(
    (unknown) => parting.pair.varies(unknown) && !/counter|defined/.test(parting.pair.symbols.info(unknown).origin),
  );
  if (isScattered || proviso?.kind === 'unsettled') return { kind: 'guard-or-in-order' };
  // An inner index may count on from the outer one, as in `for (j = i; j <= i + 1; j++)`.
  const starts = [source, sink].flatMap(({ loop }) =>
    nestOf(loop).filter(({ counter }) => moves.has(counter.asUnknown!)),
  );
  for (const unknown of parting.pair.symbols.behind(starts.map(({ first }) => first))) moves.add(unknown);
  if (!loops.some(({ counter }) => moves.has(counter.asUnknown!))) return { kind: 'private-or-in-order' };
  // `firstprivate` would keep the old values for a loop that only reads ahead.
  return { kind: dependence?.kind === 'flow' && !proviso ? 'no-clause' : 'separate-array' };
}
