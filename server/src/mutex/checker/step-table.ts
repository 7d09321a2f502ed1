// What the search's innermost loop reads, in flat arrays: facts about parts, and the steps that are simple.
// A step is simple if it touches only its own site's state, and can go only one way.
import { EATING, HUNGRY } from '../../protocol/trace';
import { Stack } from './budget';
import type { Budget } from './budget';
import type { Outcome } from './local-steps';
import type { Parts } from './parts';
import type { System } from './system';

/** A site state's row: its census, and then by column its steps, each a place in `steps` or else 0. */
export enum Column {
  census,
  /** Its request or its release. */
  own,
  /** For the packets that have no column of their own. It stays 0. */
  other,
  firstPacket,
  count = 32,
}

/** Where each count lies in a census. Censuses can be added. */
export enum Census {
  hasOwnStep = 0,
  hungry = 6,
  eating = 12,
  tokens = 18,
}

export enum PacketField {
  to,
  column,
  sortKey,
  census,
  /** 0 if it is stranded. */
  hasRoute,
  count = 8,
}

/** A simple step's fields. Then come the packets that it sends. */
export enum Step {
  code,
  /** As bits. */
  receivers,
  sendsEnd,
  sends,
}

export class StepTable {
  /** The row of a site's state starts at (code * sites + site) * Column.count. */
  rows: Int32Array = new Int32Array(0);
  packets: Int32Array = new Int32Array(0);
  readonly steps: Stack;
  private readonly siteStatesListed: number[];
  private packetsListed = 1;
  private partsListed = 0;

  constructor(
    private readonly system: System,
    private readonly parts: Parts,
    private readonly budget: Budget,
  ) {
    this.steps = new Stack(budget);
    this.steps.push(0);
    this.siteStatesListed = parts.siteStates.map(() => 1);
  }

  /** Lists the parts that have been made since the last call. */
  catchUp(): void {
    if (this.partsListed !== this.parts.count) this.listNewParts();
  }

  private listNewParts(): void {
    const { parts, siteStatesListed } = this;
    const { size, requests } = this.system;
    parts.siteStates.forEach((states, site) => {
      this.rows = this.withRoom(this.rows, states.length * size * Column.count);
      for (; siteStatesListed[site] < states.length; siteStatesListed[site]++) {
        const { code, status, used, token } = states[siteStatesListed[site]];
        const own =
          status === HUNGRY
            ? 1 << Census.hungry
            : status === EATING
              ? 1 | (1 << Census.eating)
              : Number(used < requests);
        this.rows[(code * size + site) * Column.count + Column.census] = own | (token << Census.tokens);
      }
    });
    this.packets = this.withRoom(this.packets, parts.packets.length * PacketField.count);
    for (; this.packetsListed < parts.packets.length; this.packetsListed++) {
      const { code, to, ordinal, token, stranded } = parts.packets[this.packetsListed];
      const column = Column.firstPacket + ordinal < Column.count ? Column.firstPacket + ordinal : Column.other;
      this.packets.set(
        [to, column, parts.sortKeys[code], token << Census.tokens, Number(!stranded)],
        code * PacketField.count,
      );
    }
    this.partsListed = parts.count;
  }

  private withRoom(array: Int32Array, length: number): Int32Array {
    if (array.length >= length) return array;
    const larger = this.budget.allocate(2 * length);
    larger.set(array);
    this.budget.free(array);
    return larger;
  }

  /** Enters the step at its place in `rows`, if it is simple. */
  note(place: number, { isLocal, branches }: Outcome): void {
    if (!isLocal || branches.length !== 1 || place % Column.count === Column.other || this.rows[place] !== 0) return;
    const [{ changes, sends, receivers }] = branches;
    if (changes.length > 2) return;
    const start = this.steps.size;
    for (const word of [changes[1], receivers, start + Step.sends + sends.length, ...sends]) this.steps.push(word);
    this.rows[place] = start;
  }
}
