// The classic algorithm. The ad hoc variants override its protected steps, and so share its mutations.
import { EATING, HUNGRY, NIL, PROPERTY_NAMES, THINKING } from '../../protocol/trace';
import { FATHER, HAS_TOKEN, NEXT, REQUEST, STATUS, TOKEN } from './algorithm';
import type { Algorithm, Effects, Handlers, Mutation, SiteRows } from './algorithm';
import { declareRules, ruleBits } from './rules';
import type { RuleTexts } from './rules';

export const CLASSIC_RULES = {
  reenter: ['request', 'if father = nil: eat'],
  ask: ['request', 'else: be hungry; send Request(self) to father; father := nil'],
  forward: ['on Request(j)', 'if father ≠ nil: send Request(j) to father'],
  queue: ['on Request(j)', 'else if busy: next := j'],
  grant: ['on Request(j)', 'else: hasToken := false; send Token to j'],
  reverse: ['on Request(j)', 'father := j'],
  token: ['on Token', 'hasToken := true; if hungry: eat'],
  pass: ['release', 'if next ≠ nil: think; send Token to next; hasToken := false; next := nil'],
  keep: ['release', 'else: think'],
} satisfies RuleTexts;
const RULE = ruleBits(CLASSIC_RULES);

/** Mutations as numbers, which the handlers compare much faster than names. */
enum Broken {
  nothing,
  'forget-next',
  'no-reversal',
  'keep-father',
  'keep-next',
  'grant-while-busy',
  'drop-token',
}

export class NaimiTrehel implements Handlers {
  fired = 0;
  protected readonly slots: Int32Array;
  protected readonly width: number;
  private readonly mutation: Broken;

  constructor(
    rows: SiteRows,
    protected readonly effects: Effects,
    mutation: Mutation | null,
  ) {
    this.slots = rows.slots;
    this.width = rows.width;
    this.mutation = mutation === null ? Broken.nothing : Broken[mutation];
  }

  request(site: number): void {
    const { slots } = this;
    const row = site * this.width;
    if (slots[row + FATHER] === NIL) {
      this.fired |= RULE.reenter;
      return this.enter(site);
    }
    this.fired |= RULE.ask;
    slots[row + STATUS] = HUNGRY;
    this.ask(site);
    if (this.mutation !== Broken['keep-father']) slots[row + FATHER] = NIL;
  }

  receive(site: number, type: number, first: number): void {
    if (type === REQUEST) return this.onRequest(site, first);
    const row = site * this.width;
    this.fired |= RULE.token;
    this.slots[row + HAS_TOKEN] = 1;
    if (this.slots[row + STATUS] === HUNGRY) this.enter(site);
  }

  private onRequest(site: number, requester: number): void {
    const { slots, mutation } = this;
    const row = site * this.width;
    if (slots[row + FATHER] !== NIL) {
      this.fired |= RULE.forward;
      this.forward(site, requester);
      if (mutation === Broken['no-reversal']) return;
    } else if (slots[row + STATUS] !== THINKING) {
      this.fired |= RULE.queue;
      if (mutation === Broken['grant-while-busy']) this.grant(site, requester);
      else if (mutation !== Broken['forget-next']) slots[row + NEXT] = requester;
    } else {
      this.fired |= RULE.grant;
      this.grant(site, requester);
    }
    this.fired |= RULE.reverse;
    slots[row + FATHER] = requester;
  }

  release(site: number): void {
    const { slots, mutation } = this;
    const row = site * this.width;
    slots[row + STATUS] = THINKING;
    if (slots[row + NEXT] === NIL) {
      this.fired |= RULE.keep;
      return this.keepToken?.(site);
    }
    this.fired |= RULE.pass;
    if (mutation !== Broken['drop-token']) this.effects.send(site, slots[row + NEXT], TOKEN, 0, 0);
    slots[row + HAS_TOKEN] = 0;
    if (mutation !== Broken['keep-next']) slots[row + NEXT] = NIL;
  }

  protected keepToken?(site: number): void;

  protected ask(site: number): void {
    this.forward(site, site);
  }

  protected forward(site: number, requester: number): void {
    this.effects.send(site, this.slots[site * this.width + FATHER], REQUEST, requester, 0);
  }

  protected grant(site: number, requester: number): void {
    this.slots[site * this.width + HAS_TOKEN] = 0;
    this.effects.send(site, requester, TOKEN, 0, 0);
  }

  protected enter(site: number): void {
    this.slots[site * this.width + STATUS] = EATING;
    this.effects.enter(site);
  }
}

export const naimiTrehel: Algorithm = {
  fields: [
    { name: 'father', type: 'site' },
    { name: 'next', type: 'site' },
    { name: 'hasToken', type: 'flag' },
    { name: 'status', type: 'status' },
  ],
  messages: [
    { name: 'Request', parameters: ['j'], asksForToken: true },
    { name: 'Token', parameters: [] },
  ],
  rules: (mutation) => declareRules(CLASSIC_RULES, mutation),
  properties: PROPERTY_NAMES,
  adHoc: false,
  create: (rows, effects, mutation) => new NaimiTrehel(rows, effects, mutation),
};
