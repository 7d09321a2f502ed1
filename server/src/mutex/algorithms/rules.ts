// The words that the replay shows for the handlers.
import type { RuleDeclaration } from '../../protocol/trace';
import type { Mutation } from './algorithm';

/** By rule id: the handler that it belongs to, and its text. A rule's bit is its position. */
export type RuleTexts = Record<string, [handler: string, text: string]>;

const MUTATED_TEXT: Record<Mutation, [rule: string, from: string, to: string]> = {
  'forget-next': ['queue', 'next := j', 'do nothing'],
  'no-reversal': ['reverse', 'father := j', 'if it did not forward: father := j'],
  'keep-father': ['ask', '; father := nil', ''],
  'keep-next': ['pass', '; next := nil', ''],
  'grant-while-busy': ['queue', 'next := j', 'give the token to j at once'],
  'drop-token': ['pass', 'send Token to next; ', ''],
};

export function declareRules(texts: RuleTexts, mutation: Mutation | null): RuleDeclaration[] {
  const change = mutation && MUTATED_TEXT[mutation];
  return Object.entries(texts).map(([id, [handler, text]]) =>
    change?.[0] === id
      ? { id, handler, text: text.replace(change[1], change[2]), mutated: true }
      : { id, handler, text },
  );
}

export function ruleBits<Texts extends RuleTexts>(texts: Texts): Record<keyof Texts, number> {
  return Object.fromEntries(Object.keys(texts).map((id, position) => [id, 1 << position])) as Record<
    keyof Texts,
    number
  >;
}
