// Follows a `steps` block.
import { EATING, STATUSES, THINKING } from '../../protocol/trace';
import { copyValue, payloadOf, sameValue } from '../../rules';
import { errorAt, ScenarioError, spellSite } from '../../scenario';
import type { MessageStep, ScriptStep, Span, StartState } from '../../scenario';
import { spellStep } from '../step-text';
import { Kind } from './agenda';
import type { Occurrence } from './agenda';
import {
  contentOf,
  enabledSteps,
  frontMessages,
  mayRequest,
  messageStep,
  pendingReleases,
  performNow,
  travellingMessages,
} from './choices';
import { Liveness } from './liveness';
import type { Simulation } from './simulation';

type Action = Exclude<ScriptStep, { kind: 'cycle' }>;

/** Puts the simulation in the state that a `state` block gives. Call it before the simulation starts. */
export function adoptState(simulation: Simulation, { values, messages }: StartState): void {
  const { algorithm, machine, requests, world, network } = simulation;
  for (const { site, variable, value } of values)
    machine.rows[site * machine.width + algorithm.variables.findIndex(({ name }) => name === variable)] =
      copyValue(value);
  for (let site = 0; site < network.size; site++) {
    if (simulation.statusOf(site) !== THINKING) requests.begin(requests.create(site));
    if (simulation.statusOf(site) === EATING) requests.enter(site);
    for (const { role, slot } of algorithm.variables)
      if (role === 'timer' && machine.rows[site * machine.width + slot] === 1) world.startTimer(site, slot, 1);
  }
  for (const { message, parameters, from, to } of messages)
    world.send(
      from,
      to,
      algorithm.messages.findIndex(({ name }) => name === message),
      payloadOf(parameters),
    );
}

export class Script {
  readonly liveness: Liveness;
  private position = 0;

  /** The simulation must have started. */
  constructor(
    private readonly simulation: Simulation,
    private readonly steps: ScriptStep[],
  ) {
    this.liveness = new Liveness(simulation);
    if (!simulation.halted) this.liveness.look();
  }

  /** Takes at most `most` steps, and none beyond event `cursor`. False if none is left. */
  advance(most: number, cursor: number): boolean {
    const { simulation } = this;
    for (let left = most; left > 0 && simulation.events < cursor; left--) {
      if (this.position === this.steps.length || simulation.halted) return false;
      const step = this.steps[this.position++];
      if (step.kind === 'cycle') this.liveness.beginCycle(step.span);
      else this.take(step);
    }
    return true;
  }

  private take(step: Action): void {
    const { simulation, liveness } = this;
    const via = [...step.via];
    const forced = new Set<number>();
    simulation.world.chooser = (candidates) => {
      if (candidates.length === 1) return void forced.add(candidates[0]);
      if (via.length > 0 && !candidates.includes(via[0]))
        this.refuse(step, `${this.name(step.site)} cannot choose ${this.name(via[0])} in this step.`);
      return via.shift();
    };
    const occurrence = this.occurrenceOf(step);
    occurrence.line = step.span.line;
    liveness.taking(occurrence);
    performNow(simulation, occurrence);
    simulation.world.chooser = null;
    if (simulation.halted) return;
    const unused = via.find((site) => !forced.has(site));
    if (unused !== undefined)
      this.refuse(
        step,
        `${this.name(step.site)} has no choice to make here, so 'via ${this.name(unused)}' does not apply.`,
      );
    liveness.look();
  }

  private occurrenceOf(step: Action): Occurrence {
    const { simulation } = this;
    const { network, reactions, algorithm } = simulation;
    const { site } = step;
    const condition = `${this.name(site)} ${network.crashed[site] ? 'has crashed' : `is ${STATUSES[simulation.statusOf(site)]}`}`;
    switch (step.kind) {
      case 'request':
        if (!mayRequest(simulation, site)) this.refuse(step, `${condition}, so it cannot request.`);
        return simulation.requests.create(site);
      case 'release':
        return (
          pendingReleases(simulation).find((release) => release.site === site) ??
          this.refuse(step, `${condition}, so it cannot release.`)
        );
      case 'timeout': {
        if (network.crashed[site]) this.refuse(step, `${condition}, so it cannot time out.`);
        const slot = algorithm.variables.findIndex(({ name }) => name === step.timer);
        return (
          reactions.find(Kind.timeout, site, slot) ??
          this.refuse(step, `The timer ${step.timer} of ${this.name(site)} is not running.`)
        );
      }
      case 'suspect':
        if (network.crashed[site]) this.refuse(step, `${condition}, so it cannot suspect.`);
        if (reactions.suspects(site, step.other))
          this.refuse(step, `${this.name(site)} suspects ${this.name(step.other)} already.`);
        return reactions.find(Kind.suspect, site, step.other) ?? simulation.disturbances.createFault(step, 0);
      case 'deliver':
      case 'lose': {
        const message = this.messageOf(step);
        if (step.kind === 'lose') message.kind = Kind.lose;
        if (simulation.guards?.admits(message) === false)
          this.refuse(step, `The guard of this message is false, so it must wait. ${this.alternatives()}`);
        return message;
      }
      default:
        return simulation.disturbances.createFault(step, 0);
    }
  }

  private messageOf(step: MessageStep & Action): Occurrence {
    const { simulation } = this;
    const matches = (message: Occurrence): boolean => {
      if (message.site !== step.site || (step.from ?? message.from) !== message.from) return false;
      const { message: name, parameters } = messageStep(simulation, message, null);
      return name === step.message && sameValue(parameters, step.parameters);
    };
    const travelling = travellingMessages(simulation).filter(matches);
    if (travelling.length === 0) {
      const isStranded = simulation.transport.waiting.some(matches);
      this.refuse(
        step,
        isStranded ? 'This message has no route.' : `No such message is in flight. ${this.alternatives()}`,
      );
    }
    const isFifo = simulation.scenario.channels === 'fifo';
    const fronts = isFifo ? frontMessages(simulation).filter(matches) : travelling;
    if (fronts.length === 0)
      this.refuse(step, `Channels are FIFO, and an earlier message is ahead of this one. ${this.alternatives()}`);
    const admitted = fronts.filter((message) => step.kind === 'lose' || (simulation.guards?.admits(message) ?? true));
    const [first = fronts[0], ...others] = admitted;
    if (others.some((other) => isFifo || contentOf(simulation, other) !== contentOf(simulation, first)))
      this.refuse(
        step,
        `Several sites sent such a message. Say which, as in '${spellStep({ ...step, from: first.from }, simulation.scenario)}'.`,
      );
    return first;
  }

  private alternatives(): string {
    const labels = enabledSteps(this.simulation).flatMap(({ choice, label }) =>
      choice.kind === 'deliver' ? [label] : [],
    );
    return labels.length === 0 ? 'Nothing can be delivered here.' : `Possible here: ${labels.slice(0, 5).join('; ')}.`;
  }

  private name(site: number): string {
    return spellSite(this.simulation.scenario.sites[site]);
  }

  private refuse({ span }: { span: Span }, message: string): never {
    throw new ScenarioError(errorAt(span, 'impossible-step', message));
  }
}
