// The parts of which states are made: a site's variables, a message in flight, and the record of faults.
// Millions of states share a few thousand parts, so each part is kept once and known by a small code.
import { NIL } from '../../protocol/trace';
import { BOOL, COUNTER, ghostsInUse, OPTIONAL_SITE, payloadType, SITE, SITES, STATUS } from '../../rules';
import type { InFlight, Type, Value } from '../../rules';
import type { Budget } from './budget';
import { SearchStopped } from './budget';
import type { Outcome } from './local-steps';
import type { State } from './state';
import type { System } from './system';

/** So that a code fits in an action, and in a sort key. */
const MOST_CODES = 2 ** 22;
const FAULTS_TYPE: Type = { kind: 'tuple', items: [SITES, COUNTER, COUNTER] };

/** What kind of part it is. A packet's tag is the type of its message. */
enum Tag {
  siteState = -1,
  ghostRow = -2,
  faultRecord = -3,
}

export interface Part {
  /** From 1. */
  code: number;
  tag: number;
  valueType: Type;
  value: Value[];
}

/** Its value is the site, its row but for the ghosts, the requests that it has used, and the sites that it suspects. */
export interface SiteState extends Part {
  row: Value[];
  status: number;
  used: number;
  /** As bits. */
  suspected: number;
  /** 1 if it holds the token. */
  token: number;
  /** By cause, what each step does here, as far as that is known. See LocalSteps. */
  outcomes: (Outcome | undefined)[];
  rareOutcomes: Map<number, Outcome> | null;
}

/** Its value is the site and its ghost variables. They are kept apart, or they would multiply the sites' states. */
export type GhostRow = Part;

/** Its value is the receiver, the sender (nil where that makes no difference), whether it is stranded, and the payload. */
export interface Packet extends Part, InFlight {
  /** It found no route, and never will. */
  stranded: boolean;
  /** 1 if it carries the token. */
  token: number;
  /** Its place among the packets for the same receiver. */
  ordinal: number;
  channel: number;
}

/** Its value is the crashed sites, the messages lost and the false suspicions. */
export interface FaultRecord extends Part {
  /** As bits. */
  crashed: number;
  losses: number;
  suspicions: number;
}

export const bitsOf = (sites: Value): number => (sites as number[]).reduce((bits, site) => bits | (1 << site), 0);
export const lowestMember = (set: number): number => 31 - Math.clz32(set & -set);
export const membersOf = (set: number): number[] =>
  set === 0 ? [] : [lowestMember(set), ...membersOf(set & (set - 1))];

/** The owners of parts are the sites; then, if there are faults, their record; then, if there are ghosts, each site again. */
export class Parts {
  count = 0;
  readonly owners: number;
  readonly firstGhostRow: number;
  /** The slots of a machine's row that a SiteState and a GhostRow hold. */
  readonly plainSlots: number[];
  readonly ghostSlots: number[];
  /** By site and code. */
  readonly siteStates: SiteState[][];
  readonly ghostRows: GhostRow[][];
  readonly packets: Packet[] = [null!];
  readonly faultRecords: FaultRecord[] = [null!];
  /** By owner, and last the packets. */
  readonly tables: Part[][];
  /** By packet. A state keeps its messages sorted by this, and otherwise in sending order. */
  readonly sortKeys: number[] = [0];
  private readonly codes = new Map<string, number>();
  private readonly packetsTo: number[];
  private readonly siteType: Type;
  private readonly ghostType: Type;
  private readonly packetTypes: Type[];

  constructor(
    private readonly system: System,
    private readonly budget: Budget,
    private readonly holdsToken: (site: number, row: Value[]) => boolean,
  ) {
    const { size, program, scenario, hasFaults } = system;
    const tuple = (...items: Type[]): Type => ({ kind: 'tuple', items });
    const rowType = (slots: number[]): Type => tuple(...slots.map((slot) => program.variables[slot].type));
    this.plainSlots = program.variables.filter(({ role }) => role !== 'ghost').map(({ slot }) => slot);
    this.ghostSlots = ghostsInUse(program).map(({ slot }) => slot);
    this.siteStates = scenario.sites.map(() => [null!]);
    this.ghostRows = this.ghostSlots.length > 0 ? scenario.sites.map(() => [null!]) : [];
    this.tables = [...this.siteStates, ...(hasFaults ? [this.faultRecords] : []), ...this.ghostRows, this.packets];
    this.firstGhostRow = size + Number(hasFaults);
    this.owners = this.tables.length - 1;
    this.packetsTo = scenario.sites.map(() => 0);
    this.siteType = tuple(SITE, rowType(this.plainSlots), COUNTER, SITES);
    this.ghostType = tuple(SITE, rowType(this.ghostSlots));
    this.packetTypes = program.messages.map((message) => tuple(SITE, OPTIONAL_SITE, BOOL, payloadType(message)));
  }

  /** As bits. */
  crashedIn({ codes }: State): number {
    return this.system.hasFaults ? this.faultRecords[codes[this.system.size]].crashed : 0;
  }

  packetsIn({ codes, length }: State): Packet[] {
    return Array.from(codes.subarray(this.owners, length), (code) => this.packets[code]);
  }

  private intern<Kind extends Part>(table: Kind[], tag: number, value: Value[], make: (code: number) => Kind): number {
    const key = `${tag}${JSON.stringify(value)}`;
    const known = this.codes.get(key);
    if (known) return known;
    if (this.count >= MOST_CODES) throw new SearchStopped('its sites and messages took too many different values');
    this.budget.spendOnHeap(400 + 10 * key.length);
    const code = table.push(make(table.length)) - 1;
    this.codes.set(key, code);
    this.count++;
    return code;
  }

  siteState(site: number, row: Value[], used: number, suspected: Value): number {
    const value = [site, row, used, suspected];
    return this.intern(this.siteStates[site], Tag.siteState, value, (code) => ({
      code,
      valueType: this.siteType,
      value,
      tag: Tag.siteState,
      row,
      status: row[STATUS] as number,
      used,
      suspected: bitsOf(suspected),
      token: Number(this.holdsToken(site, row)),
      outcomes: [],
      rareOutcomes: null,
    }));
  }

  ghostRow(site: number, row: Value[]): number {
    const value = [site, row];
    return this.intern(this.ghostRows[site], Tag.ghostRow, value, (code) => ({
      code,
      valueType: this.ghostType,
      value,
      tag: Tag.ghostRow,
    }));
  }

  packet(type: number, from: number, to: number, stranded: boolean, payload: Value): number {
    const { fifo, size, keepsSender, program } = this.system;
    const sender = keepsSender[type] || stranded ? from : NIL;
    const value = [to, sender, Number(stranded), payload];
    return this.intern(this.packets, type, value, (code) => {
      const channel = fifo ? to * size + from : to;
      this.sortKeys.push(fifo ? channel : to * MOST_CODES + code);
      const token = Number(program.messages[type].carriesToken);
      return {
        code,
        valueType: this.packetTypes[type],
        value,
        tag: type,
        type,
        from: sender,
        to,
        payload,
        stranded,
        token,
        ordinal: this.packetsTo[to]++,
        channel,
      };
    });
  }

  faultRecord(crashed: Value, losses: number, suspicions: number): number {
    const value = [crashed, losses, suspicions];
    return this.intern(this.faultRecords, Tag.faultRecord, value, (code) => ({
      code,
      valueType: FAULTS_TYPE,
      value,
      tag: Tag.faultRecord,
      crashed: bitsOf(crashed),
      losses,
      suspicions,
    }));
  }

  codeOf(tag: number, [a, b, c, d]: Value[]): number {
    if (tag === Tag.siteState) return this.siteState(a as number, b as Value[], c as number, d);
    if (tag === Tag.ghostRow) return this.ghostRow(a as number, b as Value[]);
    if (tag === Tag.faultRecord) return this.faultRecord(a, b as number, c as number);
    return this.packet(tag, b as number, a as number, c === 1, d);
  }

  /** Puts a message in its place. */
  insert(state: State, packet: number): void {
    const { sortKeys, owners } = this;
    const { codes } = state;
    const key = sortKeys[packet];
    let at = state.length++;
    for (; at > owners && sortKeys[codes[at - 1]] > key; at--) codes[at] = codes[at - 1];
    codes[at] = packet;
  }
}
