// Writes the trace as a run goes, until it is full.
import type { RunRecipe, SimulationReport } from '../../protocol/simulation';
import { NIL, TRACE_FORMAT, TRACE_VERSION } from '../../protocol/trace';
import type { AlgorithmDeclaration, FieldValue, Trace, TraceNetwork } from '../../protocol/trace';
import { copyValue, RuleFault, sameValue } from '../../rules';
import type { Algorithm } from '../../rules';
import { errorAt, FILE_START, ScenarioError } from '../../scenario';
import { advance, declareField, SET_OF_SITES, snapshotOf, stateAt } from '../../trace';
import type { TraceState } from '../../trace';
import { gridColumns } from '../network/topology';
import { NS_PER_MS } from '../random';
import { Kind } from './agenda';
import type { Occurrence } from './agenda';
import { HOLDING } from './census';
import { RUN_LIMITS } from './limits';
import type { Simulation } from './simulation';
import type { TransportObserver } from './transport';

const LEAST_EVENTS_BETWEEN_SNAPSHOTS = 1024;
const NUMBERS_PER_MESSAGE = 8;

const toCentimetres = (metres: number): number => Math.round(metres * 100) / 100;

const sizeOf = (value: FieldValue): number =>
  typeof value === 'number' ? 1 : value.reduce<number>((sum, item) => sum + sizeOf(item), 1);

/** The fields are the variables by slot, then whether the site holds a token, and then the relations. */
function describeAlgorithm({
  name,
  mutation,
  variables,
  tokenHeld,
  relations,
  messages,
  listing,
}: Algorithm): AlgorithmDeclaration {
  return {
    name,
    mutation,
    fields: [
      ...variables.map((variable) => declareField(variable.name, variable.type, variable.role)),
      ...(tokenHeld ? [declareField('holds token', { kind: 'bool' }, 'token')] : []),
      ...relations.map((relation) => declareField(relation.name, SET_OF_SITES, 'relation')),
    ],
    messages: messages.map(({ parameters, carriesToken, ...message }) => ({
      name: message.name,
      parameters: parameters.map((parameter) => parameter.name),
      types: parameters.map(({ type }) => type),
      carriesToken,
    })),
    rules: listing.map(({ source, line, text, mutated }) => ({
      text,
      origin: source.origin,
      source: source.name,
      line,
      handler: '',
      ...(mutated && { mutated }),
    })),
    ruleSets: [],
  };
}

function describeNetwork({ scenario, network, places }: Simulation): TraceNetwork {
  const { topology, channels } = scenario;
  const { width, height, range } = scenario.radio;
  const paths = places.map(({ x, y }) => [0, toCentimetres(x), toCentimetres(y)]);
  return {
    topology,
    channels,
    links: network.links(),
    columns: topology === 'grid' ? gridColumns(network.size) : null,
    radio: topology === 'radio' ? { width, height, range, paths } : null,
  };
}

/** Create it before the simulation starts, and call `begin` just after. */
export class Recorder implements TransportObserver {
  /** Its report is missing until `finish`. */
  readonly trace: Trace;
  /** By event, the sites that it chose among several. */
  readonly picks = new Map<number, number[]>();
  /** The sites whose ghosts the step in progress may have changed. */
  readonly touched = new Set<number>();
  private readonly ruleSets = new Map<string, number>();
  private state: TraceState | null = null;
  private numbers = 0;
  private work = 0;

  constructor(
    private readonly simulation: Simulation,
    recipe: RunRecipe,
  ) {
    const { scenario, algorithm, watcher } = simulation;
    this.trace = {
      format: TRACE_FORMAT,
      version: TRACE_VERSION,
      recipe,
      timed: simulation.timed,
      sites: scenario.sites,
      algorithm: describeAlgorithm(algorithm),
      network: describeNetwork(simulation),
      events: { time: [], kind: [], site: [], subject: [], rules: [], line: [], changeEnd: [], sendEnd: [] },
      changes: { site: [], field: [], before: [], after: [] },
      messages: {
        type: [],
        from: [],
        to: [],
        payload: [],
        requester: [],
        sentBy: [],
        endedBy: [],
        departure: [],
        arrival: [],
        relays: {},
      },
      snapshots: [],
      truncated: false,
      properties: watcher.watched(),
      violations: [],
      cycleStart: null,
      report: null!,
      loop: null,
    };
    this.attach(this);
  }

  private attach(recorder: this | null): void {
    const { simulation } = this;
    simulation.recorder = simulation.transport.observer = recorder;
    const { mobility } = simulation.disturbances;
    if (!mobility) return;
    mobility.onLeg =
      recorder &&
      ((site, { to, arrival, pauseEnd }) => {
        const place = [toCentimetres(to.x), toCentimetres(to.y)];
        this.trace.network.radio!.paths[site].push(
          arrival,
          ...place,
          ...(pauseEnd > arrival ? [pauseEnd, ...place] : []),
        );
        if ((this.numbers += 6) > RUN_LIMITS.traceNumbers) mobility.onLeg = null;
      });
  }

  begin(): void {
    const { trace, simulation } = this;
    const { machine, algorithm, census } = simulation;
    if ((this.numbers += sizeOf(machine.rows)) > RUN_LIMITS.traceNumbers)
      throw new ScenarioError(
        errorAt(FILE_START, 'limit', 'The variables of these sites are too large to trace. Use fewer sites.'),
      );
    const values = trace.sites.flatMap((_, site) => [
      ...machine.rows.slice(site * machine.width, (site + 1) * machine.width).map(copyValue),
      ...(algorithm.tokenHeld ? [Number((census.standings[site] & HOLDING) !== 0)] : []),
      ...algorithm.relations.map(() => []),
    ]);
    this.compareRelations(
      values,
      (site, field, after) => (values[site * trace.algorithm.fields.length + field] = after),
    );
    trace.snapshots.push({
      cursor: 0,
      values,
      inFlight: [...trace.messages.type.keys()],
      crashed: [],
      toggledLinks: [],
      visits: {},
    });
    this.state = stateAt(trace, 0);
    machine.ran.clear();
    this.touched.clear();
  }

  sent({ type, from, site, payload, requester }: Occurrence): void {
    const { messages } = this.trace;
    messages.type.push(type);
    messages.from.push(from);
    messages.to.push(site);
    messages.payload.push(payload);
    messages.requester.push(requester);
    messages.sentBy.push(this.state?.cursor ?? NIL);
    messages.endedBy.push(NIL);
    messages.departure.push(NIL);
    messages.arrival.push(NIL);
    this.numbers += NUMBERS_PER_MESSAGE + sizeOf(payload);
  }

  departed({ subject: id, from, site, time }: Occurrence): void {
    const { messages } = this.trace;
    const { network, now, timed } = this.simulation;
    messages.departure[id] = now / NS_PER_MS;
    if (timed) messages.arrival[id] = time / NS_PER_MS;
    const relays = network.relays(from, site);
    if (relays.length > 0) messages.relays[id] = relays;
    this.numbers += relays.length;
  }

  picked(site: number): void {
    const { events } = this.simulation;
    this.picks.set(events, [...(this.picks.get(events) ?? []), site]);
  }

  record(kind: number, site: number, subject: number): void {
    const { trace, simulation } = this;
    const { events, messages } = trace;
    const state = this.state!;
    const looksAround = simulation.watcher.invariants.length > 0 || simulation.algorithm.relations.length > 0;
    if (looksAround) this.work += trace.sites.length + Math.max(0, state.inFlight.size - trace.sites.length);
    const isFull =
      state.cursor >= RUN_LIMITS.traceEvents ||
      this.work > RUN_LIMITS.traceWork ||
      this.numbers > RUN_LIMITS.traceNumbers;
    if (isFull) return this.truncate();
    const time = simulation.now / NS_PER_MS;
    if (kind === Kind.deliver || kind === Kind.lose) {
      messages.endedBy[subject] = state.cursor;
      messages.arrival[subject] = time;
    }
    this.recordChanges(site, state);
    events.time.push(time);
    events.kind.push(kind);
    events.site.push(site);
    events.subject.push(subject);
    events.rules.push(this.linesRun());
    events.line.push(simulation.transport.line);
    events.changeEnd.push(trace.changes.field.length);
    events.sendEnd.push(messages.type.length);
    advance(trace, state);
    this.snapshotIfDue(state);
  }

  /** As an index of `ruleSets`. */
  private linesRun(): number {
    const { ran } = this.simulation.machine;
    const lines = [...ran].filter((line) => line !== NIL).sort((a, b) => a - b);
    const key = lines.join();
    ran.clear();
    if (!this.ruleSets.has(key)) this.ruleSets.set(key, this.trace.algorithm.ruleSets.push(lines) - 1);
    return this.ruleSets.get(key)!;
  }

  private recordChanges(actor: number, { values }: TraceState): void {
    const { changes, algorithm } = this.trace;
    const { machine, census } = this.simulation;
    const compare = (site: number, field: number, after: FieldValue): void => {
      const before = values[site * algorithm.fields.length + field];
      if (sameValue(before, after)) return;
      changes.site.push(site);
      changes.field.push(field);
      changes.before.push(before);
      changes.after.push(copyValue(after));
      if (typeof after !== 'number') this.numbers += sizeOf(before) + sizeOf(after);
    };
    for (const site of this.touched.add(actor))
      for (let slot = 0; slot < machine.width; slot++) compare(site, slot, machine.rows[site * machine.width + slot]);
    this.touched.clear();
    if (algorithm.fields[machine.width]?.role === 'token')
      compare(actor, machine.width, Number((census.standings[actor] & HOLDING) !== 0));
    this.compareRelations(values, compare);
  }

  /** A relation that cannot be worked out in some state keeps its last edges. */
  private compareRelations(
    values: FieldValue[],
    differs: (site: number, field: number, after: FieldValue) => void,
  ): void {
    const { simulation, trace } = this;
    const { relations } = simulation.algorithm;
    const width = trace.algorithm.fields.length;
    for (const relation of relations.keys()) {
      const field = width - relations.length + relation;
      simulation.observe();
      try {
        const graph = simulation.machine.graph(relation);
        for (let site = 0; site < trace.sites.length; site++)
          if (!graph.hasSuccessors(site, values[site * width + field] as number[]))
            differs(site, field, graph.successors(site));
      } catch (error) {
        if (!(error instanceof RuleFault)) throw error;
      }
    }
  }

  /** Snapshots lie further apart as they grow, so that they never outweigh the events. */
  private snapshotIfDue(state: TraceState): void {
    const size = state.values.length + state.inFlight.size + state.toggledLinks.size;
    if (state.cursor - this.trace.snapshots.at(-1)!.cursor < Math.max(LEAST_EVENTS_BETWEEN_SNAPSHOTS, size)) return;
    this.trace.snapshots.push(snapshotOf(state));
    this.numbers += sizeOf(state.values);
  }

  /** Drops the messages of the event that did not fit. */
  private truncate(): void {
    const { events, messages, snapshots } = this.trace;
    const kept = events.sendEnd.at(-1) ?? snapshots[0].inFlight.length;
    for (let id = kept; id < messages.type.length; id++) delete messages.relays[id];
    for (const column of Object.values(messages)) if (Array.isArray(column)) column.length = kept;
    this.trace.truncated = true;
    if (this.simulation.timed) this.simulation.watcher.giveUp();
    this.attach(null);
  }

  finish(report: SimulationReport, cycleStart: number | null): Trace {
    const { trace } = this;
    const recorded = trace.events.time.length;
    trace.violations = this.simulation.watcher.violations.filter(({ cursor }) => cursor <= recorded);
    return Object.assign(trace, { report, cycleStart: trace.truncated ? null : cycleStart });
  }
}
