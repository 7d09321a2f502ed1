// Judges what the steps of a scenario show about "eventually": they end in a cycle, or in a state that stays for ever.
import { HUNGRY } from '../../protocol/trace';
import { RuleFault } from '../../rules';
import { errorAt, ScenarioError } from '../../scenario';
import type { Span } from '../../scenario';
import { isMessage, Kind } from './agenda';
import type { Occurrence } from './agenda';
import { contentOf, deliverableMessages, pendingReleases, queueOf } from './choices';
import type { Simulation } from './simulation';
import { nameSites } from './words';

interface Cycle {
  span: Span;
  cursor: number;
  fingerprint: string;
  /** The steps that have been enabled all the way round so far, and never taken. It is fair if none is left. */
  neglected: Set<string>;
  /** Under `check timeouts last`, whether nothing but timeouts was left somewhere on it. If not, no timer is owed. */
  hadLull: boolean;
  /** The sites that have been hungry all the way round. */
  starving: number[];
}

/** One `leads to`, for one site. */
interface Obligation {
  property: number;
  site: number;
  /** Its condition has held, and its goal has not since. */
  isOpen: boolean;
  isMetInCycle: boolean;
}

const isTimeout = ({ kind }: Occurrence): boolean => kind === Kind.timeout;

export class Liveness {
  private cycle: Cycle | null = null;
  private obligations: Obligation[];

  constructor(private readonly simulation: Simulation) {
    const everySite = [...simulation.scenario.sites.keys()];
    this.obligations = simulation.machine.program.properties.flatMap(({ kind, site }, property) =>
      kind === 'leads-to'
        ? (site ? everySite : [0]).map((each) => ({ property, site: each, isOpen: false, isMetInCycle: false }))
        : [],
    );
  }

  get cycleStart(): number | null {
    return this.cycle?.cursor ?? null;
  }

  beginCycle(span: Span): void {
    const { simulation } = this;
    this.cycle = {
      span,
      cursor: simulation.events,
      fingerprint: this.fingerprint(),
      neglected: new Set(this.owedSteps().map((step) => this.keyOf(step))),
      hadLull: this.owedSteps().every(isTimeout),
      starving: simulation.sitesThatAre(HUNGRY),
    };
  }

  /** Call it just before the step. */
  taking(occurrence: Occurrence): void {
    this.cycle?.neglected.delete(this.keyOf(occurrence));
  }

  /** Call it in the first state, and after each step. */
  look(): void {
    const { simulation, cycle } = this;
    if (this.obligations.length > 0) this.followObligations();
    if (!cycle) return;
    const owed = this.owedSteps();
    const keys = new Set(owed.map((step) => this.keyOf(step)));
    for (const step of cycle.neglected) if (!keys.has(step)) cycle.neglected.delete(step);
    cycle.hadLull ||= owed.every(isTimeout);
    cycle.starving = cycle.starving.filter((site) => simulation.statusOf(site) === HUNGRY);
  }

  private followObligations(): void {
    const { machine, watcher } = this.simulation;
    this.simulation.observe();
    try {
      for (const obligation of this.obligations) {
        const isMet = machine.goal(obligation.property, obligation.site);
        obligation.isOpen = !isMet && (obligation.isOpen || machine.condition(obligation.property, obligation.site));
        obligation.isMetInCycle ||= isMet && this.cycle !== null;
      }
    } catch (error) {
      if (!(error instanceof RuleFault)) throw error;
      this.obligations = [];
      watcher.giveUp();
    }
  }

  private keyOf(occurrence: Occurrence): string {
    const { kind, site, subject } = occurrence;
    if (isMessage(occurrence)) return `message ${queueOf(this.simulation, occurrence)}`;
    return `${kind} ${site} ${this.simulation.reactions.find(kind, site, subject) ? subject : ''}`;
  }

  /** What fairness demands in the end: deliveries to live sites, releases, timeouts and true suspicions. */
  private owedSteps(): Occurrence[] {
    const { simulation } = this;
    const deliveries = deliverableMessages(simulation).filter(({ site }) => !simulation.network.crashed[site]);
    return [...deliveries, ...pendingReleases(simulation), ...simulation.reactions.enabled()];
  }

  /** Call it at the end of the cycle. */
  private isFair({ neglected, hadLull }: Cycle): boolean {
    const excusesTimers = this.simulation.scenario.checkTimeouts === 'last' && !hadLull;
    return this.owedSteps().every((step) => !neglected.has(this.keyOf(step)) || (excusesTimers && isTimeout(step)));
  }

  /** Ghosts change nothing that happens, so they need not come back to where they were. Nor need mail for the dead. */
  private fingerprint(): string {
    const { simulation } = this;
    const { network, scenario, machine, algorithm } = simulation;
    const messages = simulation.messagesInFlight().filter(({ site }) => !network.crashed[site]);
    const contents =
      scenario.channels === 'fifo'
        ? messages
            .sort((a, b) => a.from - b.from || a.site - b.site || a.subject - b.subject)
            .map((message) => `${message.from} ${contentOf(simulation, message)}`)
        : messages.map((message) => contentOf(simulation, message)).sort();
    const values = machine.rows.filter((_, slot) => algorithm.variables[slot % machine.width].role !== 'ghost');
    return JSON.stringify([values, contents, network.crashed.join(), network.links(), network.cutLinks()]);
  }

  conclude(): void {
    const { simulation, cycle } = this;
    const { watcher, scenario, machine, events } = simulation;
    if (cycle && cycle.fingerprint !== this.fingerprint()) {
      const message = "The steps after 'cycle' do not lead back to the state in which they start.";
      throw new ScenarioError(errorAt(cycle.span, 'impossible-step', message));
    }
    const isStill = this.owedSteps().length === 0;
    if (isStill) watcher.reportDeadlock();
    const repeats = cycle !== null && cycle.cursor < events;
    if (repeats ? !this.isFair(cycle) : !isStill) return;
    const cause = repeats ? 'the cycle is fair, and can repeat for ever' : 'no delivery or release is left';
    const report = (property: string, sites: number[], what: string): void =>
      watcher.report({ property, sites, edges: [], message: `${what}: ${cause}.` });
    const starving = repeats ? cycle.starving : watcher.starvingForGood();
    if (starving.length > 0) report('progress', starving, `${nameSites(scenario.sites, starving)} may never eat`);
    const unmet = this.obligations.filter(({ isOpen, isMetInCycle }) => isOpen && !isMetInCycle);
    for (const [index, { name, site }] of machine.program.properties.entries()) {
      const sites = unmet.filter(({ property }) => property === index).map((obligation) => obligation.site);
      const whose = site ? ` for ${nameSites(scenario.sites, sites)}` : '';
      if (sites.length > 0) report(name, site ? sites : [], `What follows 'leads to' may never come true${whose}`);
    }
  }
}
