// Any well-typed state: each of its values is decided when the rules or the properties first read it.
import { EATING, NIL, THINKING } from '../../../protocol/trace';
import { argumentsOf, Machine, payloadType, readsSender, RuleFault, STATUS } from '../../../rules';
import type { InFlight, Type, Value, World } from '../../../rules';
import type { StartState, StepAction } from '../../../scenario';
import { firstHop } from '../../layout';
import { NO_ROUTE } from '../../network/network';
import { membersOf } from '../parts';
import type { System } from '../system';
import { Cases } from './cases';
import { Domains, isEndless } from './domains';

/** A message's type and receiver. */
export interface Header {
  type: number;
  to: number;
}

export type Move =
  | { kind: 'request' | 'release' | 'crash'; site: number }
  /** Its subject is the timer's slot, or the suspect. */
  | { kind: 'timeout' | 'suspect'; site: number; subject: number }
  | { kind: 'deliver' | 'lose'; site: number; message: OpenMessage };

/** More than any state of the search has. */
const MOST_MESSAGES = 64;

/** Its sender and its payload are the cells `cell` and `cell + 1`. */
export class OpenMessage implements InFlight {
  private readonly payloadType: Type | null;

  constructor(
    private readonly state: OpenState,
    readonly type: number,
    readonly to: number,
    readonly cell: number,
  ) {
    const message = state.system.program.messages[type];
    this.payloadType = message.parameters.length > 0 ? payloadType(message) : null;
  }

  get from(): number {
    return this.state.cases.pick(this.cell, this.state.size);
  }

  get payload(): Value {
    const { state, payloadType } = this;
    return payloadType ? state.decide(this.cell + 1, payloadType, state.system.program.messages[this.type].name) : 0;
  }
}

export class OpenState implements World {
  readonly size: number;
  readonly holders: readonly number[];
  readonly cases = new Cases();
  readonly domains: Domains;
  /** The first variable or message that was read, and that has more values than were tried. */
  endless: string | null = null;
  /** The messages of the types that the properties can see. */
  messages: OpenMessage[] = [];
  /** The same, after a step. */
  flight: InFlight[] = [];
  private readonly machine: Machine;
  /** A variable's cell is its place in the machine's rows. Then come the crashed sites, the messages and the choices. */
  private readonly crashedCell: number;
  private readonly crashSets: number[];
  /** By cell, the `epoch` in which the machine was last given its value. */
  private readonly loaded: Float64Array;
  /** 0 while the first values are worked out. */
  private epoch = 0;
  private justCrashed = 0;
  private picks: number[] = [];
  /** By property of the system, its place in the program. */
  private readonly invariants: number[];
  /** By type of message. */
  private readonly readsSender: boolean[];

  constructor(
    readonly system: System,
    private readonly isSeen: boolean[],
  ) {
    const { size, scenario, program, algorithm, properties } = system;
    this.size = size;
    this.holders = scenario.holders;
    this.domains = new Domains(program, size);
    this.crashedCell = size * program.variables.length;
    this.crashSets = system.crashSets();
    this.loaded = new Float64Array(this.crashedCell);
    this.invariants = properties.map((name) => program.properties.findIndex((property) => property.name === name));
    this.readsSender = program.messages.map((message) => readsSender(program, message));
    this.machine = new Machine(algorithm, this, { properties, lazy: true });
  }

  /** `place` tells it from the other messages of the state. */
  message({ type, to }: Header, place: number): OpenMessage {
    return new OpenMessage(this, type, to, this.crashedCell + 1 + 2 * place);
  }

  decide(cell: number, type: Type, name: string): Value {
    if (this.endless === null && isEndless(type)) this.endless = name;
    return this.domains.valueAt(type, this.cases.pick(cell, this.domains.count(type)));
  }

  /** Undoes any step, and forgets what has been read. */
  rewind(): void {
    this.epoch++;
    this.justCrashed = 0;
    this.machine.observe((this.flight = this.messages));
  }

  /** `property` is a place among the system's. */
  holds(property: number): boolean {
    const { system, machine, size } = this;
    if (this.invariants[property] >= 0) return machine.holds(this.invariants[property]);
    const tokens = system.program.tokenHeld ? this.holders.length : 1;
    let count = 0;
    if (system.properties[property] === 'mutual-exclusion') {
      for (let site = 0; site < size && count <= tokens; site++)
        if (this.read(site, STATUS) === EATING && !this.isCrashed(site)) count++;
      return count <= tokens;
    }
    for (const { type } of this.flight) if (system.program.messages[type].carriesToken) count++;
    try {
      for (let site = 0; site < size && count <= tokens; site++) if (machine.steps.holdsToken(site)) count++;
    } catch (error) {
      if (error instanceof RuleFault && error.kind === 'wrong') return false;
      throw error;
    }
    return count === tokens;
  }

  /** False if it is not enabled. It may throw a RuleFault. */
  take(move: Move): boolean {
    const { machine, system } = this;
    const { site } = move;
    this.picks = [];
    if (move.kind !== 'lose' && this.isCrashed(site)) return false;
    this.flight = this.messages.filter((message) => !('message' in move) || message !== move.message);
    switch (move.kind) {
      case 'request':
      case 'release':
        if (this.read(site, STATUS) !== (move.kind === 'request' ? THINKING : EATING)) return false;
        machine.steps[move.kind](site);
        break;
      case 'timeout':
        if (this.read(site, move.subject) !== 1) return false;
        machine.steps.timeout(site, move.subject);
        break;
      case 'suspect':
        if (system.faults.suspicions === 0 && !this.isCrashed(move.subject)) return false;
        machine.steps.suspect(site, move.subject);
        break;
      case 'crash':
        if (membersOf(this.crashed()).length === system.faults.crashes) return false;
        this.justCrashed = 1 << site;
        break;
      default:
        if (!this.receive(move.message, move.kind === 'lose')) return false;
    }
    machine.observe(this.flight);
    return true;
  }

  private receive(message: OpenMessage, isLost: boolean): boolean {
    const { machine, system } = this;
    const { type, to } = message;
    if (system.mayStrand && system.networkWithout(0).hops(message.from, to) === NO_ROUTE) return false;
    if (isLost) return system.faults.losses > 0 || this.isCrashed(to);
    const [from, { payload }] = [this.readsSender[type] ? message.from : NIL, message];
    if (!machine.accepts(to, type, from, payload)) return false;
    machine.steps.receive(to, type, from, payload);
    return true;
  }

  /** The present case and its move, as a scenario has them. What was not read keeps its first value. */
  describe(move: Move): { start: StartState; steps: StepAction[] } {
    const { system, cases, machine } = this;
    const { variables, messages: types } = system.program;
    const values = system.scenario.sites.flatMap((_, site) =>
      variables.flatMap(({ name, type, slot }) => {
        const cell = site * machine.width + slot;
        return cases.isDecided(cell) ? [{ site, variable: name, value: this.decide(cell, type, name) }] : [];
      }),
    );
    const spell = (message: OpenMessage): StartState['messages'][number] => {
      const { type, to, cell } = message;
      const from = cases.isDecided(cell) ? message.from : system.someSenderTo(to);
      const payload = cases.isDecided(cell + 1) ? message.payload : this.domains.valueAt(payloadType(types[type]), 0);
      return { message: types[type].name, parameters: argumentsOf(types[type], payload), from, to };
    };
    // The message of the step comes first, so that it heads its channel.
    const messages = [...new Set([...('message' in move ? [move.message] : []), ...this.messages])].map(spell);
    const crashed = cases.isDecided(this.crashedCell) ? membersOf(this.crashed() & ~this.justCrashed) : [];
    const common = { site: move.site, via: this.picks };
    const step: StepAction =
      'message' in move
        ? { kind: move.kind, ...messages[0], ...common }
        : !('subject' in move)
          ? { kind: move.kind, ...common }
          : move.kind === 'timeout'
            ? { kind: 'timeout', timer: variables[move.subject].name, ...common }
            : { kind: 'suspect', other: move.subject, ...common };
    const crashes = crashed.map((site): StepAction => ({ kind: 'crash', site, via: [] }));
    return { start: { values, messages }, steps: [...crashes, step] };
  }

  private read(site: number, slot: number): Value {
    this.touch(site, slot);
    return this.machine.rows[site * this.machine.width + slot];
  }

  /** As bits. */
  private crashed(): number {
    const { crashSets } = this;
    if (crashSets.length === 1 || this.epoch === 0) return 0;
    return crashSets[this.cases.pick(this.crashedCell, crashSets.length)] | this.justCrashed;
  }

  touch(site: number, slot: number): void {
    const { variables } = this.system.program;
    const { role, type, name } = variables[slot];
    if (role === 'const' || this.epoch === 0) return;
    const cell = site * variables.length + slot;
    if (this.loaded[cell] === this.epoch) return void this.cases.pick(cell, 0);
    this.loaded[cell] = this.epoch;
    this.machine.rows[cell] = this.decide(cell, type, name);
  }

  parent(site: number): number {
    return this.system.parents[site];
  }

  neighbours(site: number): readonly number[] {
    return this.system.networkWithout(this.crashed()).neighbours(site);
  }

  toward(site: number, target: number): number {
    return firstHop(this.system.networkWithout(this.crashed()), site, target);
  }

  isCrashed(site: number): boolean {
    return ((this.crashed() >> site) & 1) === 1;
  }

  send(from: number, to: number, type: number, payload: Value): void {
    if (this.isSeen[type]) this.flight.push({ type, from, to, payload });
  }

  choose(_site: number, candidates: readonly number[]): number {
    if (candidates.length === 1) return candidates[0];
    const cell = this.crashedCell + 1 + 2 * MOST_MESSAGES + this.picks.length;
    this.picks.push(candidates[this.cases.pick(cell, candidates.length)]);
    return this.picks.at(-1)!;
  }

  // The row itself says who eats and which timers run.
  enter(): void {}
  startTimer(): void {}
  cancelTimer(): void {}
}
