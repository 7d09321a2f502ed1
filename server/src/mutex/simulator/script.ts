// Follows a `steps` block, and judges the cycle that it may end in.
import { HUNGRY, STATUSES } from '../../protocol/trace';
import { errorAt, FILE_START, ScenarioError, spellSite } from '../../scenario';
import type { MessageStep, ScriptStep, Span } from '../../scenario';
import { STATUS } from '../algorithms';
import { nameSites } from '../properties/catalogue';
import { sitesWhere } from '../properties/census';
import { spellStep } from '../step-text';
import { Kind } from './agenda';
import type { Occurrence } from './agenda';
import {
  contentOf,
  deliverableMessages,
  enabledSteps,
  mayRequest,
  messageStep,
  pendingReleases,
  performNow,
  travellingMessages,
} from './choices';
import { fieldValue } from './recorder';
import type { Simulation } from './simulation';

interface Cycle {
  span: Span;
  cursor: number;
  fingerprint: string;
  /** A delivery or a release stays enabled until it is taken, so a cycle is fair if it takes all those enabled at its start. */
  owed: Set<Occurrence>;
  starving: number[];
}

export class Script {
  private position = 0;
  private cycle: Cycle | null = null;

  constructor(
    private readonly simulation: Simulation,
    private readonly steps: ScriptStep[],
  ) {}

  get cycleStart(): number | null {
    return this.cycle?.cursor ?? null;
  }

  /** Takes at most `most` steps, and none beyond event `cursor`. False if none is left. */
  advance(most: number, cursor: number): boolean {
    for (let left = most; left > 0 && this.simulation.events < cursor; left--) {
      if (this.position === this.steps.length) return false;
      const step = this.steps[this.position++];
      this.take(step);
      if (this.cycle && 'site' in step && this.simulation.statusOf(step.site) !== HUNGRY)
        this.cycle.starving = this.cycle.starving.filter((site) => site !== step.site);
    }
    return true;
  }

  private take(step: ScriptStep): void {
    const { simulation } = this;
    if (step.kind === 'cycle') return void (this.cycle = this.cycleFromHere(step.span));
    const via = 'via' in step ? step.via : null;
    let picked = false;
    simulation.chooseNeighbour = (contacts) => {
      picked = true;
      if (via !== null && !contacts.includes(via))
        this.refuse(step, `${this.name(via)} is not a neighbour of ${this.name(step.site)}.`);
      return via ?? undefined;
    };
    const occurrence = this.occurrenceOf(step);
    occurrence.line = step.span.line;
    this.cycle?.owed.delete(occurrence);
    performNow(simulation, occurrence);
    simulation.chooseNeighbour = null;
    if (via !== null && !picked)
      this.refuse(step, `${this.name(step.site)} picks no neighbour in this step, so 'via' does not apply.`);
  }

  private occurrenceOf(step: Exclude<ScriptStep, { kind: 'cycle' }>): Occurrence {
    const { simulation } = this;
    const { site } = step;
    const condition = `${this.name(site)} ${simulation.network.crashed[site] ? 'has crashed' : `is ${STATUSES[simulation.statusOf(site)]}`}`;
    switch (step.kind) {
      case 'request':
        if (!mayRequest(simulation, site)) this.refuse(step, `${condition}, so it cannot request.`);
        return simulation.createRequest(site, null, 0, false);
      case 'release':
        return (
          pendingReleases(simulation).find((release) => release.site === site) ??
          this.refuse(step, `${condition}, so it cannot release.`)
        );
      case 'deliver':
      case 'lose': {
        const message = this.messageOf(step);
        if (step.kind === 'lose') message.kind = Kind.lose;
        return message;
      }
      default:
        return simulation.disturbances.createFault(step, 0);
    }
  }

  private messageOf(step: MessageStep & { span: Span }): Occurrence {
    const { simulation } = this;
    const matches = (message: Occurrence): boolean => {
      if (message.site !== step.site || (step.from ?? message.from) !== message.from) return false;
      const { message: name, parameters } = messageStep(simulation, message, null);
      return name === step.message && parameters.every((site, index) => site === step.parameters[index]);
    };
    const travelling = travellingMessages(simulation).filter(matches);
    if (travelling.length === 0) {
      const isStranded = simulation.transport.waiting.some(matches);
      this.refuse(
        step,
        isStranded ? 'This message has no route.' : `No such message is in flight. ${this.alternatives()}`,
      );
    }
    if (simulation.scenario.channels === 'unordered') return travelling[0];
    const heads = deliverableMessages(simulation).filter(matches);
    if (heads.length === 0)
      this.refuse(step, `Channels are FIFO, and an earlier message is ahead of this one. ${this.alternatives()}`);
    if (heads.length > 1)
      this.refuse(
        step,
        `Several sites sent such a message. Say which, as in '${spellStep({ ...step, from: heads[0].from }, simulation.scenario.sites)}'.`,
      );
    return heads[0];
  }

  private alternatives(): string {
    const labels = enabledSteps(this.simulation).flatMap(({ choice, label }) =>
      choice.kind === 'deliver' ? [label] : [],
    );
    return labels.length === 0 ? 'Nothing can be delivered here.' : `Possible here: ${labels.slice(0, 5).join('; ')}.`;
  }

  private cycleFromHere(span: Span): Cycle {
    const { simulation } = this;
    return {
      span,
      cursor: simulation.events,
      fingerprint: this.fingerprint(),
      owed: new Set([...deliverableMessages(simulation), ...pendingReleases(simulation)]),
      starving: sitesWhere(simulation.rows, STATUS, HUNGRY),
    };
  }

  private fingerprint(): string {
    const { network, scenario, transport } = this.simulation;
    const messages = [...travellingMessages(this.simulation), ...transport.waiting];
    const contents =
      scenario.channels === 'fifo'
        ? messages
            .sort((a, b) => a.from - b.from || a.site - b.site)
            .map((message) => `${message.from} ${contentOf(message)}`)
        : messages.map(contentOf).sort();
    const { fields } = this.simulation.algorithm;
    const values = scenario.sites.map((_, site) => fields.map((_, field) => fieldValue(this.simulation, site, field)));
    return JSON.stringify([values, contents, network.crashed.join(), network.links(), network.cutLinks()]);
  }

  /** With no `cycle`, the last state stands still for ever, which is fair only if nothing is owed. */
  judgeProgress(): void {
    const { simulation } = this;
    const cycle = this.cycle ?? this.cycleFromHere(FILE_START);
    if (cycle.fingerprint !== this.fingerprint())
      this.refuse(cycle, "The steps after 'cycle' do not lead back to the state in which they start.");
    if (cycle.owed.size > 0 || cycle.starving.length === 0) return;
    const cause =
      cycle.cursor === simulation.events
        ? 'no delivery or release is left'
        : 'the cycle is fair, and can repeat for ever';
    const message = `${nameSites(simulation.scenario.sites, cycle.starving)} may never eat: ${cause}.`;
    simulation.watcher.report({ property: 'progress', sites: cycle.starving, edges: [], message });
  }

  private name(site: number): string {
    return spellSite(this.simulation.scenario.sites[site]);
  }

  private refuse({ span }: { span: Span }, message: string): never {
    throw new ScenarioError(errorAt(span, 'impossible-step', message));
  }
}
