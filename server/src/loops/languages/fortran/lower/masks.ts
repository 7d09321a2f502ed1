import type { SourceStatement } from '../source/statement';
import { afterBrackets, afterName, findOutside } from '../syntax/classify';
import type { Context } from './context';
import { isElementalIntrinsic } from './intrinsic-functions';

/** A designator as it is written, and its names alone, as in `grid%cells%`. */
interface Mention {
  text: string;
  names: string;
}

/**
 * Whether the statements of a WHERE construct use each array that they assign only element by element, and always as
 * the same section. Only then does a masked store supply what a later statement reads: `sum(t)` and `t(n:1:-1)` also
 * read elements that the mask left alone.
 */
export function areInStep(context: Context, statements: SourceStatement[]): boolean {
  const targets = statements.flatMap(({ kind, text, start, rest }) =>
    findOutside('=', text, start) < text.length
      ? [mentionAt(context, text, kind === 'where' ? afterBrackets(text, rest) : start)]
      : [],
  );
  return statements.every(({ text, start }) => {
    const brackets: ('elementwise' | 'mixing')[] = [];
    let previous = '';
    for (const { 0: word, index } of text.slice(start).matchAll(/[\w$]+|\(\/|./g)) {
      if (word === ')' || word === ']') brackets.pop();
      else if (/^[([]/.test(word))
        brackets.push(word === '(' && keepsElementsApart(context, previous) ? 'elementwise' : 'mixing');
      else if (/^[a-z]/.test(word) && previous !== '%') {
        const mention = mentionAt(context, text, start + index);
        const isInStep = (target: Mention): boolean => target.text === mention.text && !brackets.includes('mixing');
        if (targets.some((target) => overlap(target, mention) && !isInStep(target))) return false;
      }
      previous = word;
    }
    return true;
  });
}

const overlap = ({ names: one }: Mention, { names: other }: Mention): boolean =>
  one.startsWith(other) || other.startsWith(one);

/** Of the parentheses after this word. */
const keepsElementsApart = (context: Context, word: string): boolean =>
  /^(?:\W?|where|elsewhere)$/.test(word) || isElementalIntrinsic(context, word);

function mentionAt({ scope, aliases }: Context, text: string, start: number): Mention {
  const names: string[] = [];
  let end = start - 1;
  do {
    names.push(text.slice(end + 1, (end = afterName(text, end + 1))));
    while (text[end] === '(') end = afterBrackets(text, end);
  } while (text[end] === '%');
  const entity = scope.lookup(names[0]);
  const selector = entity && aliases.get(entity)?.data;
  return { text: text.slice(start, end), names: `${selector ? selector.root.name : names.join('%')}%` };
}
