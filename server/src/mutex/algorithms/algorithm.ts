// What an algorithm declares, and all that it may do. The simulator and the checker both run on this alone.
import type { FieldDeclaration, MessageDeclaration, PropertyName, RuleDeclaration } from '../../protocol/trace';

// Every algorithm's fields and messages start with these, which the properties read.
export const FATHER = 0;
export const NEXT = 1;
export const HAS_TOKEN = 2;
export const STATUS = 3;
export const REQUEST = 0;
export const TOKEN = 1;

export const MUTATION_NAMES = [
  'forget-next',
  'no-reversal',
  'keep-father',
  'keep-next',
  'grant-while-busy',
  'drop-token',
] as const;
export type Mutation = (typeof MUTATION_NAMES)[number];

export interface Effects {
  /** Parameters that the message does not have are 0. */
  send(from: number, to: number, type: number, first: number, second: number): void;
  neighbours(site: number): readonly number[];
  /** A seeded choice in the simulator, and every choice in the checker. */
  pickNeighbour(site: number): number;
  /** The site has begun to eat. */
  enter(site: number): void;
}

/** Each is one atomic step. It changes the row of its own site only, and must not depend on how sites are numbered. */
export interface Handlers {
  /** A bit is set for each rule that fires; whoever wants to know clears it first. */
  fired: number;
  /** Sends what is in flight at the start. */
  start?(site: number): void;
  request(site: number): void;
  receive(site: number, type: number, first: number, second: number): void;
  release(site: number): void;
  meet?(site: number, neighbour: number): void;
}

/** The variables of all sites: a row of `width` slots each. */
export interface SiteRows {
  slots: Int32Array;
  width: number;
}

export interface Algorithm {
  /** Field f is slot f of a row. Only the last may be a list: its length, then its items, then zeros. */
  fields: FieldDeclaration[];
  messages: MessageDeclaration[];
  rules(mutation: Mutation | null): RuleDeclaration[];
  properties: readonly PropertyName[];
  /** It allows several tokens and orphans, and what it does depends on who neighbours whom. */
  adHoc: boolean;
  create(rows: SiteRows, effects: Effects, mutation: Mutation | null): Handlers;
}

export function rowWidth({ fields }: Algorithm, sites: number): number {
  return fields.length + (fields.at(-1)?.type === 'sites' ? sites : 0);
}

/** The list whose length is in slot `at`. */
export function listAt(slots: Int32Array, at: number): Int32Array {
  return slots.subarray(at + 1, at + 1 + slots[at]);
}

export function listIndexOf(slots: Int32Array, at: number, item: number): number {
  for (let index = 0; index < slots[at]; index++) if (slots[at + 1 + index] === item) return index;
  return -1;
}

export function listAppend(slots: Int32Array, at: number, item: number): void {
  slots[at + ++slots[at]] = item;
}

export function listTake(slots: Int32Array, at: number, index: number): number {
  const item = slots[at + 1 + index];
  const last = at + slots[at]--;
  for (let slot = at + 1 + index; slot < last; slot++) slots[slot] = slots[slot + 1];
  slots[last] = 0;
  return item;
}
