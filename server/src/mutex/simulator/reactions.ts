// The steps that sites take unasked: timeouts, and the suspicions of the failure detector.
import { Random, Sampler, toNanoseconds } from '../random';
import { Kind } from './agenda';
import type { Occurrence } from './agenda';
import type { Simulation } from './simulation';

const keyOf = (kind: number, site: number, subject: number): string => `${kind} ${site} ${subject}`;

export class Reactions {
  /** Occurrences that were called off stay in the agenda until they are due. */
  calledOff = 0;
  /** The timers in the agenda that still run. */
  timers = 0;
  timeouts = 0;
  private readonly pending = new Map<string, Occurrence>();
  /** Those that fell due while their site was down. */
  private readonly suspended = new Set<Occurrence>();
  /** By site, those that suspect it. */
  private readonly suspecters = new Map<number, Set<number>>();
  private readonly detection: Sampler | null;

  constructor(private readonly simulation: Simulation) {
    const { algorithm, detection, seed } = simulation.scenario;
    this.detection = algorithm.handles('suspect') ? new Sampler(detection, new Random(seed, 'detection')) : null;
  }

  /** Those of live sites. */
  enabled(): Occurrence[] {
    return [...this.pending.values()].filter(({ site }) => !this.simulation.network.crashed[site]);
  }

  find(kind: number, site: number, subject: number): Occurrence | undefined {
    return this.pending.get(keyOf(kind, site, subject));
  }

  suspects(site: number, other: number): boolean {
    return this.suspecters.get(other)?.has(site) ?? false;
  }

  startTimer(site: number, timer: number, milliseconds: number): void {
    this.callOff(Kind.timeout, site, timer);
    this.plan(Kind.timeout, site, timer, toNanoseconds(milliseconds));
  }

  private plan(kind: number, site: number, subject: number, delay: number): void {
    const { agenda, transport } = this.simulation;
    this.pending.set(
      keyOf(kind, site, subject),
      agenda.schedule(agenda.now + delay, kind, site, subject, transport.line),
    );
    this.count(kind, 1);
  }

  private count(kind: number, change: number): void {
    this.simulation.census.reactions += change;
    if (kind === Kind.timeout) this.timers += change;
  }

  callOff(kind: number, site: number, subject: number): void {
    const occurrence = this.find(kind, site, subject);
    if (!occurrence) return;
    this.pending.delete(keyOf(kind, site, subject));
    if (this.suspended.delete(occurrence)) return;
    this.calledOff++;
    this.count(kind, -1);
  }

  crashed(down: number): void {
    for (let site = 0; this.detection && site < this.simulation.network.size; site++)
      if (site !== down && !this.suspects(site, down)) this.plan(Kind.suspect, site, down, this.detection.draw());
  }

  /** Those that have not noticed the crash never will. A later crash is noticed afresh. */
  recovered(up: number): void {
    const { agenda, network } = this.simulation;
    for (let site = 0; this.detection && site < network.size; site++) this.callOff(Kind.suspect, site, up);
    this.suspecters.delete(up);
    for (const occurrence of this.suspended) {
      if (occurrence.site !== up) continue;
      this.suspended.delete(occurrence);
      occurrence.time = agenda.now;
      agenda.add(occurrence);
      this.count(occurrence.kind, 1);
    }
  }

  perform(occurrence: Occurrence): void {
    const { kind, site, subject } = occurrence;
    if (this.find(kind, site, subject) !== occurrence) return void this.calledOff--;
    this.count(kind, -1);
    if (this.simulation.network.crashed[site]) return void this.suspended.add(occurrence);
    this.pending.delete(keyOf(kind, site, subject));
    if (kind === Kind.suspect) return this.suspect(site, subject);
    this.timeouts++;
    this.simulation.react(kind, site, subject);
  }

  /** Rightly or not. A site suspects another only once. */
  suspect(site: number, other: number): void {
    if (this.simulation.network.crashed[site] || this.suspects(site, other)) return;
    this.callOff(Kind.suspect, site, other);
    this.suspecters.set(other, (this.suspecters.get(other) ?? new Set<number>()).add(site));
    this.simulation.react(Kind.suspect, site, other);
  }
}
