// Races in a routine: a walk as its threads make it (run/), what may then happen in parallel (parallel/), and whether
// any such two accesses collide (search.ts).
import type { LoopFindings } from '../../../protocol/loops';
import type { Race, RaceVerdict } from '../../../protocol/races';
import type { Directive, Loop, Span } from '../../ir';
import { describeDoubt, type Doubt } from '../../report/races';
import type { CallFacts } from '../call-sites';
import { ALWAYS } from '../model/guards';
import { during, type RoutineModel } from '../model/routine-model';
import type { StatedFacts } from '../stated-facts';
import { outlineOf } from '../walk';
import type { Threading } from '../walk/regions';
import { reportFault, reportRace } from './account';
import { lostValues, readsBeforeSet, unsetLastValues } from './clauses/privates';
import { misfitReductions, misfitSteps } from './clauses/reductions';
import { misfitMaps } from './clauses/sections';
import { isConstruct, nestIn, unruledPartOf } from './directives';
import type { ClauseFault } from './findings';
import { ExecutionPair } from './parallel/pair';
import type { Concurrency } from './parallel/parting';
import { doubtOnDevice } from './parallel/queues';
import { ThreadedRun } from './run';
import { type Construct, constructsAround, contains, teamOf } from './run/constructs';
import { RaceSearch, type Tally } from './search';
import type { Setting } from './setting';

export { associatedLoops, clausesNamed, directiveOn, isConstruct, regionsAround } from './directives';
export { endsItsPhase } from './sealed';
export { type Setting, settingOf } from './setting';
export { isSharedByThreads } from './sharing';

export interface RaceReport {
  race: RaceVerdict;
  races: Race<Span>[];
  /** Why the verdict is `unknown`. */
  raceReason?: string;
}

export interface RoutineRaces {
  loops: Map<Loop, RaceReport>;
  /** What belongs to no loop, by directive. */
  regions: (RaceReport & { directive: Span })[];
}

export interface RaceQuestion {
  setting: Setting;
  calls: CallFacts;
  walk(threading: Threading): RoutineModel;
  factsIn(model: RoutineModel): StatedFacts;
}

export function* findRaces({ setting, calls, walk, factsIn }: RaceQuestion): Generator<void, RoutineRaces> {
  const found: RoutineRaces = { loops: new Map(), regions: [] };
  const run = new ThreadedRun(setting);
  const model = walk(run);
  const constructs = run.trace.constructs.filter(
    ({ loops, loop }) => (loops[0] ?? loop ?? model).trace === model.trace,
  );
  const context = contextOf(model, { ...run.trace, constructs }, calls, setting.isCalledByAll);
  yield;

  const directed = new Map(setting.loops.map((loop) => [loop.node.keyword, loop]));
  const serialOf = ({ inCallee, body, directive }: Construct): LoopFindings<Span> | undefined => {
    const loop = inCallee ? undefined : directed.get(nestIn(body, 1)[0]?.keyword);
    return loop?.directive === directive ? loop.findings : undefined;
  };
  const search = new RaceSearch(context, factsIn(model), calls, (construct) => serialOf(construct)?.clauses);
  yield* search.run();

  const own = constructs.filter(({ inCallee }) => !inCallee);
  const faults = own.flatMap((construct) => [
    ...readsBeforeSet(context, construct),
    ...lostValues(context, construct, serialOf(construct)?.clauses),
    ...unsetLastValues(context, construct),
    ...misfitReductions(context, construct),
    ...misfitSteps(context, construct),
    ...misfitMaps(context, construct),
  ]);
  // A loop that no path reaches never runs.
  for (const loop of setting.loops) {
    const report: RaceReport = loop.node.unreadable
      ? { race: 'unknown', races: [], raceReason: describeDoubt({ kind: 'unreadable' }) }
      : { race: 'none', races: [] };
    for (const node of loop.associated) found.loops.set(node, report);
  }
  const regions: { construct: Construct; report: RaceReport }[] = [];
  const reasons = new Map<Construct, string | undefined>();
  for (const construct of own.filter(({ parent, directive }) => parent?.directive !== directive)) {
    const { directive } = construct;
    const ownFaults = faults.filter((fault) => fault.construct.directive === directive);
    const isLoop = serialOf(construct) !== undefined;
    const report = reportOn(context, construct, search.tallyOf(construct), ownFaults, serialOf(construct));
    const [node] = construct.body;
    if (isLoop) {
      const count = Number(construct.clauses.find(({ clause }) => clause.name === 'collapse')?.value?.constant ?? 1n);
      for (const [level, each] of nestIn(construct.body, count).entries())
        found.loops.set(each, level === 0 ? report : { ...report, races: [] });
    } else if (unruledPartOf(directive) && nestIn(construct.body, 1).length > 0 && node.kind !== 'region')
      found.loops.set(nestIn(construct.body, 1)[0], { ...report, races: [] });
    if (!isLoop) regions.push({ construct, report });
    reasons.set(construct, report.raceReason);
  }
  for (const { construct, report } of regions) {
    // One line says what was not followed: that of a loop, or else the outermost directive that starts threads or tasks.
    const isSaid = [...reasons].some(
      ([other, reason]) =>
        other !== construct &&
        reason === report.raceReason &&
        (serialOf(other) ? contains(construct, other.start) : contains(other, construct.start) && isAnswerable(other)),
    );
    const isShown =
      report.race === 'unknown' && !isSaid && (isAnswerable(construct) || search.tallyOf(construct).doubt);
    const directive = (construct.name === 'caller' ? (own[1] ?? construct) : construct).directive.span;
    found.regions.push({ ...report, raceReason: isShown ? report.raceReason : undefined, directive });
  }
  return found;
}

/** Whether the directive, by itself, may let things run at once. */
const isAnswerable = (construct: Construct): boolean =>
  isConstruct(construct, 'parallel', 'teams', 'task', 'taskloop', 'sections') ||
  unruledPartOf(construct.directive) !== undefined;

function contextOf(
  model: RoutineModel,
  trace: Concurrency['trace'],
  calls: CallFacts,
  isCalledByAll: boolean,
): Concurrency {
  const pairs = new Map<string, ExecutionPair>();
  return {
    model,
    trace,
    isCalledByAll,
    // Asking makes the result depend on the callers.
    get mayHaveTeam() {
      return calls.inParallel !== 'never';
    },
    pairAt(fork, depth, first) {
      // Each loop under a directive has its own share of the solver's work.
      const key = `${fork.start} ${depth} ${constructsAround(first).findLast(({ loops }) => loops.length > 0)?.start}`;
      const entry =
        depth > (fork.loop?.depth ?? 0) &&
        fork.name !== 'task' &&
        !fork.name.startsWith('target') &&
        fork.name !== 'taskloop'
          ? fork.guard
          : (teamOf(fork)?.guard ?? ALWAYS);
      return pairs.get(key) ?? pairs.set(key, new ExecutionPair(model, fork, depth, entry)).get(key)!;
    },
  };
}

function reportOn(
  context: Concurrency,
  construct: Construct,
  tally: Tally,
  faults: ClauseFault[],
  serial?: LoopFindings<Span>,
): RaceReport {
  const part = unruledPartNear(context, construct);
  if (part) return { race: 'unknown', races: [], raceReason: describeDoubt({ kind: 'no-rule', part }) };
  const collisions = [...tally.races.values()].map((race) => reportRace(context, race, serial));
  const races = [
    ...collisions.sort((one, other) => Number(other.certain) - Number(one.certain)),
    ...faults.map(reportFault),
  ];
  const dataRaces = races.filter(({ kind }) => kind === 'data-race');
  if (dataRaces.length > 0) return { race: dataRaces.some(({ certain }) => certain) ? 'proven' : 'possible', races };
  const doubt = blindSpotIn(context, construct) ?? tally.doubt ?? doubtOnDevice(context, construct);
  return doubt ? { race: 'unknown', races, raceReason: describeDoubt(doubt) } : { race: 'none', races };
}

/** A directive with no rule may start threads, or order them, anywhere in the parallel code that it is part of. */
function unruledPartNear({ trace }: Concurrency, construct: Construct): string | undefined {
  const around = constructsAround({ region: construct });
  const outermost = around.findLast(({ name }) => name !== 'target data') ?? construct;
  const isNear = (each: Construct): boolean => {
    if (around.includes(each) || contains(construct, each.start)) return true;
    // An unknown clause bears only on its own construct, unless that is a task.
    const isUnknownConstruct = unruledPartOf({ ...each.directive, clauses: [] } satisfies Directive) !== undefined;
    return contains(outermost, each.start) && (isUnknownConstruct || each.name.startsWith('task'));
  };
  return trace.constructs
    .filter((each) => unruledPartOf(each.directive) && isNear(each))
    .map(({ directive }) => unruledPartOf(directive))[0];
}

function blindSpotIn({ model, trace }: Concurrency, construct: Construct): Doubt | undefined {
  const loops = trace.constructs
    .filter(({ directive }) => directive === construct.directive)
    .flatMap((leaf) => leaf.loops);
  if (loops.some(({ node }) => node.unreadable)) return { kind: 'unreadable' };
  const writesStatic = during(model.trace.accesses, construct).some(
    ({ isWrite, location: { base } }) =>
      isWrite &&
      !base.effect &&
      (base.kind === 'target' || (base.variable?.storage === 'static' && !base.variable.unshared)),
  );
  const [obstacle] = [
    ...during(model.trace.obstacles, construct),
    ...(writesStatic ? during(model.trace.unseenReads, construct) : []),
  ];
  if (obstacle) return { kind: 'obstacle', reason: obstacle.reason };
  if (loops.some(({ counting }) => counting === 'unclear')) return { kind: 'unclear-count' };
  const team = construct.name === 'parallel' ? construct : teamOf(construct);
  const skipsBarriers =
    team &&
    outlineOf(team.body).reentries.size > 0 &&
    (loops.length === 0 || construct.directive.clauses.some(({ name }) => name === 'nowait'));
  return skipsBarriers ? { kind: 'backward-jump' } : undefined;
}

const SEVERITIES: RaceVerdict[] = ['none', 'unknown', 'possible', 'proven'];

/** Adds what is found only for a call whose arguments overlap. `cause` is a sentence that says so. */
export function withOverlap(usual: RoutineRaces, overlapping: RoutineRaces, cause: string): RoutineRaces {
  const worse = <Report extends RaceReport>(own: Report | undefined, other: Report): Report =>
    own && SEVERITIES.indexOf(other.race) <= SEVERITIES.indexOf(own.race)
      ? own
      : { ...other, races: other.races.map((race) => ({ ...race, message: `${race.message} ${cause}` })) };
  const loops = new Map(usual.loops);
  const regions = new Map(usual.regions.map((region) => [region.directive, region]));
  for (const [node, report] of overlapping.loops) loops.set(node, worse(loops.get(node), report));
  for (const region of overlapping.regions) regions.set(region.directive, worse(regions.get(region.directive), region));
  return { loops, regions: [...regions.values()] };
}
