// The simulation as the rules see it.
import { HUNGRY, NIL } from '../../protocol/trace';
import type { Message, Value, World } from '../../rules';
import { firstHop, parentsOf } from '../layout';
import { Random } from '../random';
import { Kind } from './agenda';
import type { Simulation } from './simulation';

/** As `serves`: the step has nothing to do with any request. */
export const NO_REQUEST = -2;

/** Where a type of message names the site that it is about, if not at an index of its payload. */
enum Place {
  receiver = -1,
  nowhere = -2,
  wholePayload = -3,
}

function placeOfSite({ carriesToken, parameters }: Message): number {
  const index = parameters.findIndex(({ type }) => type.kind === 'site');
  return carriesToken
    ? Place.receiver
    : index < 0
      ? Place.nowhere
      : parameters.length === 1
        ? Place.wholePayload
        : index;
}

export class SimulatedWorld implements World {
  readonly size: number;
  readonly holders: readonly number[];
  /** The hungry site whose request led to the step in progress, or NIL. */
  serves = NO_REQUEST;
  /** Overrides a seeded choice. */
  chooser: ((candidates: readonly number[]) => number | undefined) | null = null;
  private readonly parents: number[];
  private readonly places: number[];
  private readonly random: Random;

  constructor(private readonly simulation: Simulation) {
    const { scenario, network } = simulation;
    this.size = network.size;
    this.holders = scenario.holders;
    this.parents = parentsOf(scenario, network);
    this.places = scenario.algorithm.messages.map(placeOfSite);
    this.random = new Random(scenario.seed, 'choice');
  }

  parent(site: number): number {
    return this.parents[site];
  }

  neighbours(site: number): readonly number[] {
    return this.simulation.network.neighbours(site);
  }

  toward(site: number, target: number): number {
    return firstHop(this.simulation.network, site, target);
  }

  isCrashed(site: number): boolean {
    return this.simulation.network.crashed[site] === 1;
  }

  send(from: number, to: number, type: number, payload: Value): void {
    const place = this.places[type];
    const requester = place === Place.receiver ? to : this.requesterOf(from, to, place, payload);
    this.simulation.transport.send(from, to, type, payload, requester, place === Place.receiver ? 1 : 0);
  }

  /**
   * Whose request a message serves, so that a run can say what became of it. A token serves its receiver. A message
   * that names a site serves that one, if the step does or if it is the hungry sender. Any other serves whom the step does.
   */
  private requesterOf(from: number, to: number, place: number, payload: Value): number {
    const { serves } = this;
    if (serves === NO_REQUEST) return NIL;
    if (place === Place.nowhere) return serves === NIL ? to : serves;
    const named = (place === Place.wholePayload ? payload : (payload as Value[])[place]) as number;
    if (named === from) return this.simulation.statusOf(from) === HUNGRY ? from : NIL;
    return named === serves ? serves : NIL;
  }

  enter(site: number): void {
    this.simulation.requests.enter(site);
  }

  choose(_site: number, candidates: readonly number[]): number {
    const picked = this.chooser?.(candidates) ?? candidates[this.random.below(candidates.length)];
    if (candidates.length > 1) this.simulation.recorder?.picked(picked);
    return picked;
  }

  startTimer(site: number, timer: number, milliseconds: number): void {
    this.simulation.reactions.startTimer(site, timer, milliseconds);
  }

  cancelTimer(site: number, timer: number): void {
    this.simulation.reactions.callOff(Kind.timeout, site, timer);
  }

  touch(site: number): void {
    this.simulation.recorder?.touched.add(site);
  }
}
