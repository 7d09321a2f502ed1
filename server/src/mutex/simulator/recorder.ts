// Writes the trace as a run goes, until it is full.
import type { RunRecipe, SimulationReport } from '../../protocol/simulation';
import { NIL, TRACE_FORMAT, TRACE_VERSION } from '../../protocol/trace';
import type { FieldValue, Trace, TraceNetwork } from '../../protocol/trace';
import { advance, snapshotOf, stateAt } from '../../trace';
import type { TraceState } from '../../trace';
import { listAt } from '../algorithms';
import { gridColumns } from '../network/topology';
import { describeProperty } from '../properties/catalogue';
import { NS_PER_MS } from '../random';
import { Kind } from './agenda';
import type { Occurrence } from './agenda';
import { RUN_LIMITS } from './limits';
import type { Simulation } from './simulation';
import type { TransportObserver } from './transport';

const LEAST_EVENTS_BETWEEN_SNAPSHOTS = 1024;
const NUMBERS_PER_MESSAGE = 9;

const toCentimetres = (metres: number): number => Math.round(metres * 100) / 100;

export function fieldValue({ algorithm, rows }: Simulation, site: number, field: number): FieldValue {
  const slot = site * rows.width + field;
  return algorithm.fields[field].type === 'sites' ? [...listAt(rows.slots, slot)] : rows.slots[slot];
}

function sameValue(a: FieldValue, b: FieldValue): boolean {
  if (typeof a === 'number' || typeof b === 'number') return a === b;
  return a.length === b.length && a.every((item, index) => item === b[index]);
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
  /** By event, the neighbour that an orphan picked among several. */
  readonly picks = new Map<number, number>();
  private state: TraceState | null = null;
  private numbers = 0;
  private readonly mostEvents: number;

  constructor(
    private readonly simulation: Simulation,
    recipe: RunRecipe,
  ) {
    const { scenario, algorithm, watcher } = simulation;
    const { fields, messages } = algorithm;
    this.mostEvents = Math.min(RUN_LIMITS.traceEvents, Math.floor(RUN_LIMITS.traceWork / scenario.sites.length));
    this.trace = {
      format: TRACE_FORMAT,
      version: TRACE_VERSION,
      recipe,
      timed: simulation.timed,
      sites: scenario.sites,
      algorithm: {
        name: scenario.algorithm,
        mutation: scenario.mutation,
        fields,
        messages,
        rules: algorithm.rules(scenario.mutation),
      },
      network: describeNetwork(simulation),
      events: { time: [], kind: [], site: [], subject: [], rules: [], line: [], changeEnd: [], sendEnd: [] },
      changes: { field: [], before: [], after: [] },
      messages: {
        type: [],
        from: [],
        to: [],
        first: [],
        second: [],
        sentBy: [],
        endedBy: [],
        departure: [],
        arrival: [],
        relays: {},
      },
      snapshots: [],
      truncated: false,
      properties: watcher.watched(true).map(describeProperty),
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
    const values = trace.sites.flatMap((_, site) =>
      trace.algorithm.fields.map((_, field) => fieldValue(simulation, site, field)),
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
    simulation.handlers.fired = 0;
  }

  sent({ type, from, site, first, second }: Occurrence): void {
    const { messages } = this.trace;
    messages.type.push(type);
    messages.from.push(from);
    messages.to.push(site);
    messages.first.push(first);
    messages.second.push(second);
    messages.sentBy.push(this.state?.cursor ?? NIL);
    messages.endedBy.push(NIL);
    messages.departure.push(NIL);
    messages.arrival.push(NIL);
    this.numbers += NUMBERS_PER_MESSAGE;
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

  picked(neighbour: number): void {
    this.picks.set(this.simulation.events, neighbour);
  }

  record(kind: number, site: number, subject: number): void {
    const { trace, simulation } = this;
    const { events, messages } = trace;
    const state = this.state!;
    if (state.cursor >= this.mostEvents || this.numbers > RUN_LIMITS.traceNumbers) return this.truncate();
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
    events.rules.push(simulation.handlers.fired);
    events.line.push(simulation.transport.line);
    events.changeEnd.push(trace.changes.field.length);
    events.sendEnd.push(messages.type.length);
    simulation.handlers.fired = 0;
    advance(trace, state);
    this.snapshotIfDue(state);
    simulation.watcher.checkStructure(trace, state);
  }

  private recordChanges(site: number, state: TraceState): void {
    const { changes, algorithm } = this.trace;
    for (let field = 0; field < algorithm.fields.length; field++) {
      const before = state.values[site * algorithm.fields.length + field];
      const after = fieldValue(this.simulation, site, field);
      if (sameValue(before, after)) continue;
      changes.field.push(field);
      changes.before.push(before);
      changes.after.push(after);
      if (Array.isArray(after)) this.numbers += 2 * after.length;
    }
  }

  /** Snapshots lie further apart as they grow, so that they never outweigh the events. */
  private snapshotIfDue(state: TraceState): void {
    const size = state.values.length + state.inFlight.size + state.toggledLinks.size;
    if (state.cursor - this.trace.snapshots.at(-1)!.cursor < Math.max(LEAST_EVENTS_BETWEEN_SNAPSHOTS, size)) return;
    this.trace.snapshots.push(snapshotOf(state));
    this.numbers += state.values.flat().length;
  }

  /** Drops the messages of the event that did not fit. */
  private truncate(): void {
    const { events, messages, snapshots } = this.trace;
    const kept = events.sendEnd.at(-1) ?? snapshots[0].inFlight.length;
    for (let id = kept; id < messages.type.length; id++) delete messages.relays[id];
    for (const column of Object.values(messages)) if (Array.isArray(column)) column.length = kept;
    this.trace.truncated = true;
    this.attach(null);
  }

  finish(report: SimulationReport, cycleStart: number | null): Trace {
    const { trace } = this;
    const recorded = trace.events.time.length;
    trace.violations = this.simulation.watcher.violations.filter(({ cursor }) => cursor <= recorded);
    return Object.assign(trace, { report, cycleStart: trace.truncated ? null : cycleStart });
  }
}
