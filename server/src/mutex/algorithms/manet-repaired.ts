// manet-2 without its deadlocks: a spare is only a hint, and an orphan waits for a father instead of guessing.
import { HUNGRY, THINKING } from '../../protocol/trace';
import { FATHER, HAS_TOKEN, listTake, REQUEST, STATUS } from './algorithm';
import type { Algorithm } from './algorithm';
import { INFORMATION, manet1 } from './manet-1';
import { MANET_2_RULES, Manet2, manet2 } from './manet-2';
import { declareRules, ruleBits } from './rules';
import type { RuleTexts } from './rules';

const PINNED = 4;
const TRY = 4;

const RULES = {
  ...MANET_2_RULES,
  ask: [
    'request',
    'else: be hungry; send Request(self) to father, unless trying a spare; father := nil; pinned := false',
  ],
  forward: ['on Request(j)', 'if father ≠ nil: send Request(j) to father; pinned := true'],
  adopt: ['on Information(j)', 'if orphan: father := j; pass Information(j) on; if hungry: request'],
  remember: ['on Information(j)', 'else if j is not self, father or a spare: append j to spares'],
  forget: ['on Reject(j)', 'remove j from spares'],
  try: ['request', 'to try a spare, if not pinned: send Try(self, father) to the first, taken from spares'],
  wait: ['request', 'an orphan only becomes hungry, and waits for a father'],
  accept: [
    'on Try(j, fallback)',
    'if hasToken and thinking: hasToken := false; send Token to j; broadcast Reject(self); father := j',
  ],
  decline: ['on Try(j, fallback)', 'else: send Request(j) to fallback'],
  greet: ['on a new neighbour', 'if not an orphan: send it Information(self)'],
} satisfies RuleTexts;
const RULE = ruleBits(RULES);

class ManetRepaired extends Manet2 {
  protected override readonly spares = 5;

  override start(site: number): void {
    super.start(site);
    if (this.slots[site * this.width + FATHER] < 0) return;
    for (const neighbour of this.effects.neighbours(site)) if (this.isOrphan(neighbour)) this.meet(site, neighbour);
  }

  meet(site: number, neighbour: number): void {
    if (this.isOrphan(site)) return;
    this.fired |= RULE.greet;
    this.effects.send(site, neighbour, INFORMATION, site, 0);
  }

  override request(site: number): void {
    const row = site * this.width;
    if (this.isOrphan(site)) {
      this.fired |= RULE.wait;
      this.slots[row + STATUS] = HUNGRY;
    } else {
      super.request(site);
      this.slots[row + PINNED] = 0;
    }
  }

  override receive(site: number, type: number, first: number, second = 0): void {
    const waitsForFather = this.isOrphan(site) && this.slots[site * this.width + STATUS] === HUNGRY;
    if (type === TRY) this.onTry(site, first, second);
    else super.receive(site, type, first);
    if (waitsForFather && !this.isOrphan(site)) this.request(site);
  }

  private onTry(site: number, requester: number, fallback: number): void {
    const { slots } = this;
    const row = site * this.width;
    if (slots[row + HAS_TOKEN] && slots[row + STATUS] === THINKING) {
      this.fired |= RULE.accept;
      this.grant(site, requester);
      slots[row + FATHER] = requester;
    } else {
      this.fired |= RULE.decline;
      this.effects.send(site, fallback, REQUEST, requester, 0);
    }
  }

  protected override ask(site: number): void {
    const { slots } = this;
    const row = site * this.width;
    const father = slots[row + FATHER];
    const target =
      slots[row + this.spares] > 0 && !slots[row + PINNED] ? listTake(slots, row + this.spares, 0) : father;
    if (target === father) return this.effects.send(site, father, REQUEST, site, 0);
    this.fired |= RULE.try;
    this.effects.send(site, target, TRY, site, father);
  }

  /** A site that has forwarded a request must queue behind it, or two sites could swap the token past it for ever. */
  protected override forward(site: number, requester: number): void {
    super.forward(site, requester);
    this.slots[site * this.width + PINNED] = 1;
  }

  protected override adopt(site: number, father: number): void {
    super.adopt(site, father);
    this.broadcast(site, INFORMATION, father, father);
  }

  protected override onReject(site: number, holder: number): void {
    this.forget(site, holder);
  }
}

export const manetRepaired: Algorithm = {
  ...manet2,
  fields: [...manet1.fields, { name: 'pinned', type: 'flag' }, { name: 'spares', type: 'sites' }],
  messages: [...manet2.messages, { name: 'Try', parameters: ['j', 'fallback'], asksForToken: true }],
  rules: (mutation) => declareRules(RULES, mutation),
  create: (rows, effects, mutation) => new ManetRepaired(rows, effects, mutation),
};
