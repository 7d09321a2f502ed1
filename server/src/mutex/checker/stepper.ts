// Lists the steps of one state, and packs every state that they lead to.
import { EATING, NIL } from '../../protocol/trace';
import { toSet } from '../../rules';
import { ActionKind, actionOf, kindOf, siteOf, subjectOf } from './actions';
import type { Branch, LocalSteps } from './local-steps';
import { lowestMember } from './parts';
import type { Parts } from './parts';
import { DELIVERIES, renameSleepers, sleepersAfter, SLEEPY_SITES } from './sleepers';
import { State, StateList, widened } from './state';
import { Census, Column, PacketField, Step } from './step-table';
import type { StepTable } from './step-table';
import type { StateBatch } from './store';
import type { Symmetry } from './symmetry';
import type { System } from './system';

const NO_PICKS: number[] = [];

/** In the list of steps to take: a site, the place of the message or NIL, and the place of the step in the table's rows. */
const DUE = 3;

export class Stepper implements StateBatch {
  /** The state whose steps are listed. Set it, then call `expand`. */
  readonly state = new State();
  /** Of the state: see Census. Crashed sites neither hunger nor eat. */
  census = 0;
  /** How many enabled steps fairness insists on: deliveries, releases, timeouts and true suspicions. */
  owedCount = 0;
  /** The first step that went wrong. */
  fault: { action: number; picks: number[] } | null = null;
  /** Why some successor, of any state so far, was dropped. */
  overflow: string | null;

  readonly successors = new StateList();
  // By successor. This one is for the search.
  sleepers: Int32Array = new Int32Array(64);
  // And these only `expand` fills.
  readonly actions: number[] = [];
  readonly picks: number[][] = [];
  readonly owed: number[] = [];
  /** Under `check timeouts last`, the timeouts that only other steps hold off. */
  readonly heldOff: number[] = [];
  /** Under symmetry, site s of the state is site names[k * sites + s] of successor k. */
  private readonly names: number[] = [];

  private readonly parts: Parts;
  private readonly table: StepTable;
  private readonly next = new State();
  private readonly due: Int32Array;
  private readonly timers: number[];
  /** The causes of a site's steps are numbered: its request or release, timers, suspects, and then packets. */
  private readonly firstPacketCause: number;
  private readonly detectsCrashes: boolean;
  /** So many codes surely leave room in every channel. */
  private readonly roomyLength: number;
  /** NIL in `expand`. */
  private id = NIL;
  private crashed = 0;
  private asleep = 0;
  private skipped = 0;

  constructor(
    private readonly system: System,
    private readonly local: LocalSteps,
    private readonly symmetry: Symmetry | null,
  ) {
    this.parts = local.parts;
    this.table = local.table;
    this.overflow = local.initialOverflow;
    this.due = new Int32Array(DUE * (system.size + system.mostMessages + 1));
    this.timers = system.program.variables.filter(({ role }) => role === 'timer').map(({ slot }) => slot);
    this.detectsCrashes = system.hasFaults && system.algorithm.handles('suspect');
    this.firstPacketCause = 1 + this.timers.length + (this.detectsCrashes ? system.size : 0);
    this.roomyLength = this.parts.owners + Math.min(system.channelRoom, system.mostMessages);
  }

  get count(): number {
    return this.successors.count;
  }

  /** It is overwritten by the next step. */
  successor(index: number): State {
    const { words, width } = this.successors;
    return this.next.unpack(words, index * width, width);
  }

  siteIn(successor: number, site: number): number {
    return this.symmetry ? this.names[successor * this.system.size + site] : site;
  }

  namesIn(successor: number): Uint8Array {
    return Uint8Array.from(this.system.scenario.sites, (_, site) => this.siteIn(successor, site));
  }

  /** What an action that was not taken is called in a successor. */
  actionIn(successor: number, action: number): number {
    if (!this.symmetry) return action;
    const kind = kindOf(action);
    let subject = subjectOf(action);
    if (kind === ActionKind.suspect) subject = this.siteIn(successor, subject);
    if (kind === ActionKind.deliver)
      subject = this.local.renaming.part(this.parts.owners, subject, this.namesIn(successor));
    return actionOf(kind, this.siteIn(successor, siteOf(action)), subject);
  }

  expand(): void {
    this.successors.count = this.owed.length = this.heldOff.length = 0;
    this.appendSuccessors(NIL, 0);
  }

  /** Keeps the successors of earlier states. Returns how many transitions there are. */
  appendSuccessors(id: number, sleepers: number): number {
    const { system, due, table } = this;
    const earlier = this.successors.count;
    this.id = id;
    this.fault = null;
    this.crashed = this.parts.crashedIn(this.state);
    table.catchUp();
    this.asleep = this.overflow === null && !system.timeoutsLast ? sleepers : 0;
    const isQuick = id !== NIL && this.crashed === 0;
    for (let at = 0, end = this.listDue(this.asleep); at < end; at += DUE) {
      const step = isQuick ? table.rows[due[at + 2]] : 0;
      if (step !== 0) this.takeSimple(step, due[at], due[at + 1]);
      else this.takeDue(due[at], due[at + 1], due[at + 2]);
    }
    if (system.hasFaults) this.faultSteps();
    if (this.timers.length > 0) this.timeouts();
    return this.successors.count - earlier + this.skipped;
  }

  /**
   * Takes the census, and lists the requests, releases and deliveries that are not known to sleep. Returns where that list ends.
   * Flags are multiplied, not tested: a wrongly guessed branch costs as much as twenty operations.
   */
  private listDue(sleepers: number): number {
    const { due, crashed } = this;
    const { rows, packets } = this.table;
    const { codes, length } = this.state;
    const { size } = this.system;
    let census = 0;
    let end = 0;
    let skipped = 0;
    let deliveries = 0;
    for (let site = 0; site < size; site++) {
      const row = (codes[site] * size + site) * Column.count;
      const own = rows[row + Column.census] & (-1 << (Census.tokens * ((crashed >> site) & 1)));
      const sleeps = ((sleepers & SLEEPY_SITES) >> site) & own & ((0 - rows[row + Column.own]) >>> 31);
      census += own;
      skipped += sleeps;
      due[end] = site;
      due[end + 1] = NIL;
      due[end + 2] = row + Column.own;
      end += DUE * ((own & 1) - sleeps);
    }
    for (let at = this.parts.owners, previous = NIL; at < length; at++) {
      const packet = codes[at] * PacketField.count;
      const site = packets[packet + PacketField.to];
      const key = packets[packet + PacketField.sortKey];
      const place = (codes[site] * size + site) * Column.count + packets[packet + PacketField.column];
      // Only the first of a run can go: the head of a FIFO channel, or one of several equal messages.
      const canGo = ((previous - key) >>> 31) & packets[packet + PacketField.hasRoute] & ~(crashed >> site);
      const sleeps = ((sleepers >> DELIVERIES) >> site) & canGo & ((0 - rows[place]) >>> 31);
      previous = key;
      census += packets[packet + PacketField.census];
      deliveries += canGo;
      skipped += sleeps;
      due[end] = site;
      due[end + 1] = at;
      due[end + 2] = place;
      end += DUE * (canGo - sleeps);
    }
    this.census = census;
    this.skipped = skipped;
    this.owedCount = deliveries + ((census >> Census.eating) & 63);
    return end;
  }

  /** `delivered` is the message's place in the state, or NIL. */
  private takeSimple(step: number, site: number, delivered: number): void {
    const steps = this.table.steps.items;
    this.without(delivered).codes[site] = steps[step + Step.code];
    for (let at = step + Step.sends; at < steps[step + Step.sendsEnd]; at++) if (!this.post(steps[at])) return;
    this.keep(
      sleepersAfter(
        this.asleep,
        delivered === NIL ? ActionKind.request : ActionKind.deliver,
        site,
        1 << site,
        steps[step + Step.receivers],
      ),
    );
  }

  private takeDue(site: number, delivered: number, place: number): void {
    const { parts, state } = this;
    const part = parts.siteStates[site][state.codes[site]];
    const packet = delivered === NIL ? null : parts.packets[state.codes[delivered]];
    const kind = packet ? ActionKind.deliver : part.status === EATING ? ActionKind.release : ActionKind.request;
    const action = actionOf(kind, site, packet?.code);
    const outcome = this.local.outcomeOf(state, part, packet ? this.firstPacketCause + packet.ordinal : 0, action);
    const { branches, isLocal } = outcome;
    this.table.note(place, outcome);
    // A guard holds the message back.
    if (branches.length === 0) return void this.owedCount--;
    if (this.id === NIL && kind !== ActionKind.request) this.owed.push(action);
    if (isLocal && site < DELIVERIES && (this.asleep >> (packet ? DELIVERIES + site : site)) & 1)
      this.skipped += branches.length;
    else for (const branch of branches) this.take(branch, action, delivered, NIL);
  }

  /** For a timeout or a suspicion. `faults` is the new record of faults, or NIL for a step that is owed. */
  private attempt(cause: number, action: number, faults: number): void {
    const site = siteOf(action);
    const part = this.parts.siteStates[site][this.state.codes[site]];
    if (faults === NIL) this.owedCount++;
    if (faults === NIL && this.id === NIL) this.owed.push(action);
    for (const branch of this.local.outcomeOf(this.state, part, cause, action).branches)
      this.take(branch, action, NIL, faults);
  }

  private timeouts(): void {
    const { parts, state, timers } = this;
    const areDue = this.owedCount === 0 || !this.system.timeoutsLast;
    for (let site = 0; site < this.system.size && (areDue || this.id === NIL); site++)
      for (let index = 0; index < timers.length && !((this.crashed >> site) & 1); index++) {
        if (parts.siteStates[site][state.codes[site]].row[parts.plainSlots.indexOf(timers[index])] !== 1) continue;
        const action = actionOf(ActionKind.timeout, site, timers[index]);
        if (areDue) this.attempt(1 + index, action, NIL);
        else this.heldOff.push(action);
      }
  }

  private take(branch: Branch, action: number, delivered: number, faults: number): void {
    const { changes, sends, picks, touched, receivers } = branch;
    if (branch.fault !== null) return void (this.fault ??= { action, picks });
    if (branch.overflow !== null) return void (this.overflow ??= branch.overflow);
    const next = this.without(delivered);
    for (let at = 0; at < changes.length; at += 2) next.codes[changes[at]] = changes[at + 1];
    for (let at = 0; at < sends.length; at++) if (!this.post(sends[at])) return;
    if (faults !== NIL) next.codes[this.system.size] = faults;
    this.keepAs(action, picks, sleepersAfter(this.asleep, kindOf(action), siteOf(action), touched, receivers));
  }

  /** Starts the next state as a copy of this one. It copies more than it needs, so that the loop's length seldom changes. */
  private without(place: number): State {
    const { next } = this;
    const { codes, length } = this.state;
    const copy = next.codes;
    const end = Math.max(length, 4 * this.successors.width);
    const lastUnmoved = (place & 0xffff) - 1;
    for (let at = 0; at < end; at++) copy[at] = codes[at + ((lastUnmoved - at) >>> 31)];
    next.length = length + (~place >> 31);
    return next;
  }

  /** False if there is no room for it. */
  private post(code: number): boolean {
    const { next, parts } = this;
    if (this.crashed !== 0 && (this.crashed >> parts.packets[code].to) & 1 && !this.system.keepsDeadLetters)
      return true;
    parts.insert(next, code);
    return next.length <= this.roomyLength || this.hasRoom(parts.packets[code].channel);
  }

  private hasRoom(channel: number): boolean {
    const { next, parts, system } = this;
    const inFlight = next.length - parts.owners;
    let queued = 0;
    for (let at = parts.owners; at < next.length; at++) if (parts.packets[next.codes[at]].channel === channel) queued++;
    if (queued <= system.channelRoom && inFlight <= system.mostMessages) return true;
    this.overflow ??= `they put more than ${queued > system.channelRoom ? `${system.channelRoom} messages in a channel` : `${system.mostMessages} messages in flight`}`;
    return false;
  }

  private faultSteps(): void {
    const { packets, sortKeys, owners } = this.parts;
    const { codes, length } = this.state;
    for (let at = owners; at < length; at++) {
      const { to, stranded, code } = packets[codes[at]];
      if (!stranded && (at === owners || sortKeys[codes[at - 1]] !== sortKeys[code]))
        this.lose(at, !((this.crashed >> to) & 1));
    }
    this.crashesAndSuspicions();
  }

  /** A message to a crashed site can always be lost, and counts as no fault. */
  private lose(place: number, counts: boolean): void {
    const { parts, system } = this;
    const { codes } = this.state;
    const { value, losses, suspicions } = parts.faultRecords[codes[system.size]];
    if (counts && losses >= system.faults.losses) return;
    const next = this.without(place);
    if (counts) next.codes[system.size] = parts.faultRecord(value[0], losses + 1, suspicions);
    this.keepAs(actionOf(ActionKind.lose, parts.packets[codes[place]].to, codes[place]), NO_PICKS, 0);
  }

  private crashesAndSuspicions(): void {
    const { parts, system, crashed } = this;
    const { size, faults } = system;
    const { codes } = this.state;
    const { value, losses, suspicions } = parts.faultRecords[codes[size]];
    const down = value[0] as number[];
    const suspects = !this.detectsCrashes ? 0 : suspicions < faults.suspicions ? ~(-1 << size) : crashed;
    for (let site = 0; site < size; site++) {
      if ((crashed >> site) & 1) continue;
      const part = parts.siteStates[site][codes[site]];
      for (let rest = suspects & ~part.suspected & ~(1 << site); rest !== 0; rest &= rest - 1) {
        const suspect = lowestMember(rest);
        const action = actionOf(ActionKind.suspect, site, suspect);
        const isTrue = down.includes(suspect);
        this.attempt(
          1 + this.timers.length + suspect,
          action,
          isTrue ? NIL : parts.faultRecord(down, losses, suspicions + 1),
        );
      }
      if (down.length < faults.crashes) this.crash(site, parts.faultRecord(toSet([...down, site]), losses, suspicions));
    }
  }

  private crash(site: number, record: number): void {
    const { parts, system } = this;
    const next = this.without(NIL);
    const { codes, length } = next;
    codes[system.size] = record;
    next.length = parts.owners;
    for (let at = parts.owners; at < length; at++)
      if (system.keepsDeadLetters || parts.packets[codes[at]].to !== site) codes[next.length++] = codes[at];
    this.keepAs(actionOf(ActionKind.crash, site), NO_PICKS, 0);
  }

  private keepAs(action: number, picks: number[], sleepers: number): void {
    const { symmetry, count } = this;
    this.keep(sleepers);
    if (this.id !== NIL) return;
    this.actions[count] = action;
    this.picks[count] = picks;
    if (symmetry)
      for (let site = 0; site < symmetry.names.length; site++)
        this.names[count * symmetry.names.length + site] = symmetry.names[site];
  }

  private keep(sleepers: number): void {
    const { symmetry, successors } = this;
    const { count } = successors;
    successors.push(symmetry === null ? this.next : symmetry.reduce(this.next));
    if (count === this.sleepers.length) this.sleepers = widened(this.sleepers, count, 1, 1, new Int32Array(2 * count));
    this.sleepers[count] = symmetry === null ? sleepers : renameSleepers(sleepers, symmetry.names);
  }
}
