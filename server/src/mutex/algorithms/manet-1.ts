// Modification 1 of Oubbati's thesis: idle holders announce themselves, and orphans adopt them.
import { NIL, NONE } from '../../protocol/trace';
import { FATHER, HAS_TOKEN, REQUEST } from './algorithm';
import type { Algorithm } from './algorithm';
import { CLASSIC_RULES, NaimiTrehel, naimiTrehel } from './naimi-trehel';
import { declareRules, ruleBits } from './rules';
import type { RuleTexts } from './rules';

export const INFORMATION = 2;

export const MANET_1_RULES = {
  ...CLASSIC_RULES,
  ask: ['request', 'else: be hungry; send Request(self) to father (an orphan: to a neighbour); father := nil'],
  forward: ['on Request(j)', 'if father ≠ nil: send Request(j) to father (an orphan: to a neighbour)'],
  keep: ['release', 'else: think; broadcast Information(self)'],
  adopt: ['on Information(j)', 'if orphan: father := j'],
} satisfies RuleTexts;
const RULE = ruleBits(MANET_1_RULES);

export class Manet1 extends NaimiTrehel {
  start(site: number): void {
    if (this.slots[site * this.width + HAS_TOKEN]) this.keepToken(site);
  }

  override receive(site: number, type: number, first: number): void {
    if (type !== INFORMATION) super.receive(site, type, first);
    else if (this.isOrphan(site)) this.adopt(site, first);
    else this.hearOfHolder?.(site, first);
  }

  protected hearOfHolder?(site: number, holder: number): void;

  protected adopt(site: number, father: number): void {
    this.fired |= RULE.adopt;
    this.slots[site * this.width + FATHER] = father;
  }

  protected override keepToken(site: number): void {
    this.broadcast(site, INFORMATION, site);
  }

  protected override forward(site: number, requester: number): void {
    if (this.isOrphan(site)) this.effects.send(site, this.effects.pickNeighbour(site), REQUEST, requester, 0);
    else super.forward(site, requester);
  }

  protected isOrphan(site: number): boolean {
    return this.slots[site * this.width + FATHER] === NONE;
  }

  protected broadcast(site: number, type: number, subject: number, except = NIL): void {
    for (const neighbour of this.effects.neighbours(site))
      if (neighbour !== except) this.effects.send(site, neighbour, type, subject, 0);
  }
}

export const manet1: Algorithm = {
  fields: naimiTrehel.fields,
  messages: [...naimiTrehel.messages, { name: 'Information', parameters: ['j'] }],
  rules: (mutation) => declareRules(MANET_1_RULES, mutation),
  properties: ['mutual-exclusion', 'token-count', 'deadlock', 'progress'],
  adHoc: true,
  create: (rows, effects, mutation) => new Manet1(rows, effects, mutation),
};
