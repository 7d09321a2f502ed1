// Modifications 1 and 2 of Oubbati's thesis: sites remember other holders, and turn to one when their father is taken.
import { FATHER, listAppend, listIndexOf, listTake } from './algorithm';
import type { Algorithm } from './algorithm';
import { MANET_1_RULES, Manet1, manet1 } from './manet-1';
import { declareRules, ruleBits } from './rules';
import type { RuleTexts } from './rules';

export const REJECT = 3;

export const MANET_2_RULES = {
  ...MANET_1_RULES,
  reenter: ['request', 'if father = nil: broadcast Reject(self); eat'],
  grant: ['on Request(j)', 'else: hasToken := false; send Token to j; broadcast Reject(self)'],
  token: ['on Token', 'hasToken := true; if hungry: broadcast Reject(self); eat'],
  remember: ['on Information(j)', 'else if j is neither father nor a spare: append j to spares'],
  forget: ['on Reject(j)', 'if father ≠ j: remove j from spares'],
} satisfies RuleTexts;
const RULES = {
  ...MANET_2_RULES,
  swap: ['on Reject(j)', 'else if there are spares: father := take the first of spares'],
} satisfies RuleTexts;
const RULE = ruleBits(RULES);

export class Manet2 extends Manet1 {
  /** The slot of `spares` in a row. */
  protected readonly spares: number = 4;

  override receive(site: number, type: number, first: number): void {
    if (type === REJECT) this.onReject(site, first);
    else super.receive(site, type, first);
  }

  protected onReject(site: number, holder: number): void {
    const { slots } = this;
    const row = site * this.width;
    if (slots[row + FATHER] !== holder) return this.forget(site, holder);
    if (slots[row + this.spares] === 0) return;
    this.fired |= RULE.swap;
    slots[row + FATHER] = listTake(slots, row + this.spares, 0);
  }

  protected forget(site: number, holder: number): void {
    const spares = site * this.width + this.spares;
    const index = listIndexOf(this.slots, spares, holder);
    this.fired |= RULE.forget;
    if (index >= 0) listTake(this.slots, spares, index);
  }

  protected override hearOfHolder(site: number, holder: number): void {
    const { slots } = this;
    const row = site * this.width;
    if (holder === site || holder === slots[row + FATHER] || listIndexOf(slots, row + this.spares, holder) >= 0) return;
    this.fired |= RULE.remember;
    listAppend(slots, row + this.spares, holder);
  }

  protected override grant(site: number, requester: number): void {
    super.grant(site, requester);
    this.broadcast(site, REJECT, site);
  }

  protected override enter(site: number): void {
    this.broadcast(site, REJECT, site);
    super.enter(site);
  }
}

export const manet2: Algorithm = {
  ...manet1,
  fields: [...manet1.fields, { name: 'spares', type: 'sites' }],
  messages: [...manet1.messages, { name: 'Reject', parameters: ['j'] }],
  rules: (mutation) => declareRules(RULES, mutation),
  create: (rows, effects, mutation) => new Manet2(rows, effects, mutation),
};
