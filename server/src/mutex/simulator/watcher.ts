// Watches the properties during a run, and keeps the first failure of each.
import { EATING, HUNGRY } from '../../protocol/trace';
import type { TraceViolation, WatchedProperty } from '../../protocol/trace';
import { plural, RULE_FAULT, RuleFault } from '../../rules';
import type { Algorithm, Breach } from '../../rules';
import { NS_PER_MS } from '../random';
import { DEADLOCK, HOLDING, MUTUAL_EXCLUSION, TOKEN_COUNT } from './census';
import { RUN_LIMITS } from './limits';
import type { Simulation } from './simulation';
import { nameSites } from './words';

const STATEMENTS: Record<string, string> = {
  'mutual-exclusion': 'At most one site eats at a time, or one for each token.',
  'token-count': 'No token appears or disappears: each is held or in flight.',
  deadlock: 'While a site is hungry, some delivery, release or timeout is still to come.',
  progress: 'A hungry site eventually eats.',
};

/**
 * The algorithm's own properties that a run watches. An invariant may look at every site after every event, so a run
 * with no trace leaves out those of the library. `leads to` needs the cycle of a `steps` block.
 */
export function propertiesToWatch({ properties }: Algorithm, timed: boolean, traced: boolean): string[] {
  return properties
    .filter(({ kind, span }) => !timed || (kind === 'invariant' && (traced || span.source.origin !== 'library')))
    .map(({ name }) => name);
}

export class Watcher {
  readonly violations: TraceViolation[] = [];
  /** The invariants that have held so far, by their place in the machine's program. */
  invariants: number[];
  /** The bits of the census properties that have failed. */
  private failed = 0;
  private gaveUp = false;
  private workLeft: number;

  constructor(
    private readonly simulation: Simulation,
    private readonly traced: boolean,
  ) {
    const { properties } = simulation.machine.program;
    this.invariants = [...properties.keys()].filter((index) => properties[index].kind === 'invariant');
    this.workLeft = traced || !simulation.timed ? Infinity : RUN_LIMITS.watchedWork;
  }

  /** Those that are watched to the end, as far as is known. */
  watched(): WatchedProperty[] {
    const { algorithm, machine, timed } = this.simulation;
    const standard = algorithm.propertyNames.filter(
      (name) => Object.hasOwn(STATEMENTS, name) && (name !== 'progress' || !timed),
    );
    const own = this.gaveUp ? [] : machine.program.properties;
    return [
      ...standard.map((name) => ({ name, label: null, statement: STATEMENTS[name] })),
      ...own.map(({ name, label, statement }) => ({ name, label, statement })),
    ];
  }

  unwatched(): string[] {
    const settled = [...this.watched().map(({ name }) => name), ...this.violations.map(({ property }) => property)];
    return this.simulation.algorithm.properties.flatMap(({ kind, name }) =>
      kind === 'invariant' && !settled.includes(name) ? name : [],
    );
  }

  checkCensus(atEnd = false): void {
    const { census, disturbances } = this.simulation;
    const failures = census.failures() & ~this.failed;
    if (failures === 0) return;
    if (failures & MUTUAL_EXCLUSION) this.reportExclusion();
    if (failures & TOKEN_COUNT) this.reportTokens();
    if (failures & DEADLOCK && (atEnd || !disturbances.awaitsNeighbour())) this.reportDeadlock();
  }

  private reportExclusion(): void {
    const { census, scenario } = this.simulation;
    const sites = this.simulation.sitesThatAre(EATING, census.countsCrashed);
    const tokens = census.initialTokens > 0 ? `, with ${plural(census.initialTokens, 'token')}` : '';
    this.failed |= MUTUAL_EXCLUSION;
    this.report({
      property: 'mutual-exclusion',
      sites,
      edges: [],
      message: `${nameSites(scenario.sites, sites)} eat at once${tokens}.`,
    });
  }

  private reportTokens(): void {
    const { initialTokens, tokens, standings } = this.simulation.census;
    const message = `The run began with ${plural(initialTokens, 'token')}, and now has ${tokens} held or in flight.`;
    this.failed |= TOKEN_COUNT;
    this.report({
      property: 'token-count',
      sites: [...standings.keys()].filter((site) => standings[site] & HOLDING),
      edges: [],
      message,
    });
  }

  /** The hungry sites, given that nothing can happen any more. A crashed one would not be served even if it recovered. */
  starvingForGood(): number[] {
    const { census } = this.simulation;
    return this.simulation.sitesThatAre(HUNGRY, census.countsCrashed && census.inFlight === 0 && census.eating === 0);
  }

  /** Call it when nothing can happen any more. It does nothing unless a site is hungry. */
  reportDeadlock(): void {
    const { census, scenario } = this.simulation;
    const sites = this.starvingForGood();
    if (sites.length === 0 || this.failed & DEADLOCK) return;
    const eaters = census.eating > 0 ? 'no live site eats' : 'nobody eats';
    const messages = census.inFlight > 0 ? 'no message in flight can be delivered' : 'nothing is in flight';
    const message = `${nameSites(scenario.sites, sites)} ${sites.length === 1 ? 'is' : 'are'} hungry, but ${eaters} and ${messages}.`;
    this.failed |= DEADLOCK;
    this.report({ property: 'deadlock', sites, edges: [], message });
  }

  reportFault(fault: RuleFault | null, site: number): void {
    if (!fault) return;
    const name = this.simulation.scenario.sites[site];
    this.report({
      property: RULE_FAULT,
      sites: [site],
      edges: [],
      message: `${name} cannot finish its step. ${fault.message}`,
    });
  }

  checkInvariants(): void {
    const { machine, network, census, events, scenario, timed } = this.simulation;
    this.workLeft -= network.size + census.inFlight;
    if (this.workLeft < 0 || (timed && !this.traced && events > RUN_LIMITS.watchedEvents)) return this.giveUp();
    this.simulation.observe();
    try {
      for (const invariant of this.invariants) {
        if (machine.holds(invariant)) continue;
        this.invariants = this.invariants.filter((other) => other !== invariant);
        this.report(machine.explain(invariant, scenario.sites));
      }
    } catch (error) {
      if (!(error instanceof RuleFault)) throw error;
      this.giveUp();
    }
  }

  /** The algorithm's own properties are watched no further. */
  giveUp(): void {
    this.gaveUp = true;
    this.invariants = [];
  }

  report(breach: Breach): void {
    const { events, lastEventTime } = this.simulation;
    this.violations.push({ ...breach, cursor: events, time: lastEventTime / NS_PER_MS });
  }
}
