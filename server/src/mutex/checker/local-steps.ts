// Runs the rules. What a step does depends on its site's state and its cause, and seldom on anything else.
// So each is run once and its outcome is kept, and the search hardly ever runs a rule.
import { NIL } from '../../protocol/trace';
import { copyValue, describeLine, isCounter, itemType, Machine, RuleFault, toSet } from '../../rules';
import type { Type, Value, World } from '../../rules';
import { firstHop } from '../layout';
import { NO_ROUTE } from '../network/network';
import type { Network } from '../network/network';
import { ActionKind, kindOf, siteOf, subjectOf } from './actions';
import type { Budget } from './budget';
import { Parts } from './parts';
import type { Packet, Part, SiteState } from './parts';
import { Renaming } from './renaming';
import { State } from './state';
import { StepTable } from './step-table';
import type { System } from './system';

/** Outcomes with a higher cause are kept in a map, which wastes no room on gaps. */
const COMMON_CAUSES = 96;
const MOST_BRANCHES = 4096;

/** One way that a step can go. */
export interface Branch {
  /** Pairs of an owner and its new code. */
  changes: number[];
  sends: number[];
  /** What `choose` took, where it had a choice. */
  picks: number[];
  /** As bits, the sites whose variables it reads or changes, and those that it sends to. */
  touched: number;
  receivers: number;
  /** The rule went wrong, and there is no next state. */
  fault: RuleFault | null;
  /** The next state would not fit. This completes "Some runs were left out, because ...". */
  overflow: string | null;
}

/** A decision tree: the step either reads one more owner, or is known. */
export interface Outcome {
  reads: number;
  /** By the code of the owner that it reads. */
  next: Map<number, Outcome> | null;
  /** None if a guard holds the message back. */
  branches: Branch[];
  /** It reads and changes only its own site, and every branch has a next state. */
  isLocal: boolean;
}

const rowIn = ({ value }: Part): Value[] => value[1] as Value[];

export class LocalSteps implements World {
  readonly size: number;
  readonly holders: readonly number[];
  readonly parts: Parts;
  readonly renaming: Renaming;
  readonly table: StepTable;
  readonly machine: Machine;
  readonly initial: State;
  /** Why the first state does not fit, if it does not. */
  readonly initialOverflow: string | null;
  /** By owner, the code of the part whose arrays the machine shares, for properties to read; or 0. */
  private readonly shown: Int32Array;
  private readonly flight: Packet[] = [];
  /** The state being stepped or observed; null while the first is being made. */
  private state: State | null = null;
  // The run in progress.
  private running = false;
  private opened: number[] = [];
  private sent: number[] = [];
  private picks: number[] = [];
  /** The candidate to take at each `choose`, and how many there were. */
  private choices: [taken: number, among: number][] = [];
  private choicesMade = 0;

  /** Throws a RuleFault if the system cannot even start. */
  constructor(
    private readonly system: System,
    private readonly budget: Budget,
  ) {
    const { scenario, algorithm, properties } = system;
    this.size = system.size;
    this.holders = scenario.holders;
    const parts = (this.parts = new Parts(system, budget, (site, row) => {
      this.fill(site, row, 0);
      return this.machine.steps.holdsToken(site);
    }));
    this.renaming = new Renaming(parts, this.size, budget);
    this.table = new StepTable(system, parts, budget);
    this.shown = new Int32Array(parts.owners);
    this.machine = new Machine(algorithm, this, { properties });
    for (const site of scenario.sites.keys()) this.machine.steps.start(site);
    const initial = (this.initial = new State());
    for (const site of scenario.sites.keys())
      initial.codes[initial.length++] = parts.siteState(site, this.rowOf(site), 0, []);
    if (system.hasFaults) initial.codes[initial.length++] = parts.faultRecord([], 0, 0);
    for (const site of parts.ghostRows.keys())
      initial.codes[initial.length++] = parts.ghostRow(site, this.rowOf(parts.firstGhostRow + site));
    this.initialOverflow =
      this.sent.length > system.mostMessages ? `more than ${system.mostMessages} messages are sent at the start` : null;
    for (const packet of this.sent.slice(0, system.mostMessages)) parts.insert(initial, packet);
  }

  /** Makes the machine ready for questions about this state's properties. */
  observe(state: State): Machine {
    const { parts, shown, flight } = this;
    const { codes, length } = (this.state = state);
    for (let owner = 0; owner < parts.owners; owner++)
      if (shown[owner] !== codes[owner] && this.siteOf(owner) !== NIL)
        this.fill(owner, rowIn(parts.tables[owner][codes[owner]]), codes[owner]);
    while (flight.length > length - parts.owners) flight.pop();
    for (let at = parts.owners; at < length; at++) flight[at - parts.owners] = parts.packets[codes[at]];
    this.machine.observe(flight);
    return this.machine;
  }

  /** `cause` numbers the action among those of its site. */
  outcomeOf(state: State, part: SiteState, cause: number, action: number): Outcome {
    let outcome = cause < COMMON_CAUSES ? part.outcomes[cause] : part.rareOutcomes?.get(cause);
    while (outcome !== undefined && outcome.next !== null) outcome = outcome.next.get(state.codes[outcome.reads]);
    return outcome ?? this.learn(state, part, cause, action);
  }

  private learn(state: State, part: SiteState, cause: number, action: number): Outcome {
    const branches: Branch[] = [];
    const owners = new Set<number>();
    this.state = state;
    this.choices = [];
    do {
      const branch = this.run(action);
      for (const owner of this.opened.slice(1)) owners.add(owner);
      if (branch) branches.push(branch);
      if (branches.length < MOST_BRANCHES) continue;
      branch!.overflow = `one step has more than ${MOST_BRANCHES} ways to choose`;
      break;
    } while (this.nextChoices());
    const isLocal =
      [...owners].every((owner) => this.siteOf(owner) === siteOf(action)) &&
      branches.every(({ fault, overflow }) => !fault && !overflow);
    const leaf: Outcome = { reads: NIL, next: null, branches, isLocal };
    this.budget.spendOnHeap(150 + 300 * branches.length + 250 * owners.size);

    const path = [...owners];
    const nodeAt = (depth: number): Outcome =>
      depth === path.length ? leaf : { reads: path[depth], next: new Map(), branches: [], isLocal: false };
    let node = (cause < COMMON_CAUSES ? part.outcomes[cause] : part.rareOutcomes?.get(cause)) ?? nodeAt(0);
    if (cause < COMMON_CAUSES) part.outcomes[cause] = node;
    else (part.rareOutcomes ??= new Map()).set(cause, node);
    path.forEach((owner, depth) => {
      const child = node.next!.get(state.codes[owner]) ?? nodeAt(depth + 1);
      node.next!.set(state.codes[owner], child);
      node = child;
    });
    return leaf;
  }

  /** Counts through the choices as an odometer does. False after the last. */
  private nextChoices(): boolean {
    const { choices } = this;
    while (choices.length > 0 && ++choices.at(-1)![0] === choices.at(-1)![1]) choices.pop();
    return choices.length > 0;
  }

  /** Null if a guard holds the message back. */
  private run(action: number): Branch | null {
    this.running = true;
    this.choicesMade = 0;
    [this.opened, this.sent, this.picks] = [[], [], []];
    const branch: Branch = {
      changes: [],
      sends: this.sent,
      picks: this.picks,
      touched: 0,
      receivers: 0,
      fault: null,
      overflow: null,
    };
    try {
      if (!this.perform(action)) return null;
      this.collect(action, branch);
    } catch (error) {
      if (!(error instanceof RuleFault)) throw error;
      if (error.kind === 'wrong') branch.fault = error;
      else branch.overflow = error.message.replace(/^On(.*)\.$/, 'on$1');
    } finally {
      this.running = false;
    }
    return branch;
  }

  private perform(action: number): boolean {
    const { machine } = this;
    const [kind, site, subject] = [kindOf(action), siteOf(action), subjectOf(action)];
    this.open(site);
    if (kind === ActionKind.request) machine.steps.request(site);
    else if (kind === ActionKind.release) machine.steps.release(site);
    else if (kind === ActionKind.timeout) machine.steps.timeout(site, subject);
    else if (kind === ActionKind.suspect) machine.steps.suspect(site, subject);
    else {
      const { type, from, payload } = this.parts.packets[subject];
      if (!machine.accepts(site, type, from, payload)) return false;
      machine.steps.receive(site, type, from, payload);
    }
    return true;
  }

  private collect(action: number, branch: Branch): void {
    const { parts, system } = this;
    for (const owner of this.opened) {
      const site = this.siteOf(owner);
      if (site === NIL) continue;
      const row = this.rowOf(owner);
      branch.touched |= 1 << site;
      branch.changes.push(owner, owner === site ? this.siteStateAfter(action, site, row) : parts.ghostRow(site, row));
      this.slotsOf(owner).forEach((slot, at) => {
        const { name, type, span } = system.program.variables[slot];
        const excess = this.excessIn(type, row[at]);
        if (excess) branch.overflow ??= `${name} (${describeLine(span)}) came to hold ${excess}`;
      });
    }
    for (const { to, type, valueType, value } of branch.sends.map((code) => parts.packets[code])) {
      const excess = this.excessIn(valueType, value);
      branch.receivers |= 1 << to;
      if (excess) branch.overflow ??= `a message ${system.program.messages[type].name} came to hold ${excess}`;
    }
  }

  private siteStateAfter(action: number, site: number, row: Value[]): number {
    const { parts, system } = this;
    const { used, value } = parts.siteStates[site][this.state!.codes[site]];
    const kind = site === siteOf(action) ? kindOf(action) : null;
    const suspected = kind === ActionKind.suspect ? toSet([...(value[3] as number[]), subjectOf(action)]) : value[3];
    return parts.siteState(
      site,
      row,
      used + Number(kind === ActionKind.request && system.requests !== Infinity),
      suspected,
    );
  }

  private excessIn(type: Type, value: Value): string | null {
    const { counterRoom, queueRoom } = this.system;
    if (typeof value === 'number')
      return isCounter(type) && value > counterRoom ? `a counter above ${counterRoom}` : null;
    if (type.kind === 'queue' && value.length > queueRoom) return `a queue of more than ${queueRoom} items`;
    return value.reduce<string | null>((found, item, at) => found ?? this.excessIn(itemType(type, at), item), null);
  }

  /** NIL for the record of faults. */
  private siteOf(owner: number): number {
    return owner < this.size ? owner : owner < this.parts.firstGhostRow ? NIL : owner - this.parts.firstGhostRow;
  }

  private slotsOf(owner: number): number[] {
    return owner < this.size ? this.parts.plainSlots : this.parts.ghostSlots;
  }

  private rowOf(owner: number): Value[] {
    const { rows, width } = this.machine;
    return this.slotsOf(owner).map((slot) => rows[this.siteOf(owner) * width + slot]);
  }

  private fill(owner: number, row: Value[], shown: number): void {
    const { rows, width } = this.machine;
    const [slots, start] = [this.slotsOf(owner), this.siteOf(owner) * width];
    for (let at = 0; at < slots.length; at++) rows[start + slots[at]] = row[at];
    this.shown[owner] = shown;
  }

  /** Notes that the step depends on an owner's part, and gives the machine a copy of it to change. */
  private open(owner: number): void {
    if (!this.running || this.opened.includes(owner)) return;
    this.opened.push(owner);
    if (this.siteOf(owner) !== NIL)
      this.fill(owner, rowIn(this.parts.tables[owner][this.state!.codes[owner]]).map(copyValue), 0);
  }

  /** A step that asks about the links depends on who has crashed. */
  private network(): Network {
    if (this.system.faults.crashes > 0) this.open(this.size);
    return this.system.networkWithout(this.state ? this.parts.crashedIn(this.state) : 0);
  }

  touch(site: number, slot: number): void {
    this.open(this.system.program.variables[slot].role === 'ghost' ? this.parts.firstGhostRow + site : site);
  }

  parent(site: number): number {
    return this.system.parents[site];
  }

  neighbours(site: number): readonly number[] {
    return this.network().neighbours(site);
  }

  toward(site: number, target: number): number {
    return firstHop(this.network(), site, target);
  }

  isCrashed(site: number): boolean {
    return ((this.parts.crashedIn(this.state!) >> site) & 1) === 1;
  }

  send(from: number, to: number, type: number, payload: Value): void {
    if (this.sent.length > this.system.mostMessages) return;
    const stranded = this.system.mayStrand && this.network().hops(from, to) === NO_ROUTE;
    this.sent.push(this.parts.packet(type, from, to, stranded, payload));
  }

  choose(_site: number, candidates: readonly number[]): number {
    if (candidates.length === 1) return candidates[0];
    const [taken] = (this.choices[this.choicesMade++] ??= [0, candidates.length]);
    this.picks.push(candidates[taken]);
    return candidates[taken];
  }

  // The row itself says who eats and which timers run.
  enter(): void {}
  startTimer(): void {}
  cancelTimer(): void {}
}
