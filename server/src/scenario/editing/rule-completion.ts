// What may stand at a place in an `algorithm` block. The text is seldom whole, so this goes by the tokens before it.
import type { ScenarioAnalysis } from '..';
import { DECLARATION_KEYWORDS, EVENTS, GIVENS, STATEMENT_KEYWORDS } from '../../rules';
import type { AlgorithmSyntax, DeclarationSyntax, RuleToken } from '../../rules';
import type { Completion, Completions } from './completion';
import { BEFORE_OPERAND } from './rule-format';
import { ruleMeaningOf } from './rule-reference';
import { declarationsIn, lineageOf, occurrencesIn } from './symbols';

const TYPES = ['bool', 'counter', 'site', 'set', 'queue', 'map'];
const OPERAND_WORDS = ['not', 'if', 'all', 'some', 'count'];
const OPERATOR_WORDS = 'and or implies in not subset mod to from then else when after leads carried by held'.split(' ');
/** A new name follows these. */
const DECLARING =
  'algorithm var const enum message timer procedure relation invariant property mutation let choose for all some count suspect meet';

const keywords = (words: readonly string[]): Completion[] =>
  words.map((label) => ({ label, kind: 'keyword', meaning: ruleMeaningOf(label) }));

export function ruleCompletionsAt(analysis: ScenarioAnalysis, block: AlgorithmSyntax, offset: number): Completions {
  const current = block.tokens.find(({ start, end }) => start < offset && offset <= end);
  const isTyping = current !== undefined && current.kind !== 'symbol';
  if (isTyping && current.kind !== 'word') return { start: offset, items: [] };
  const start = isTyping ? current.start : offset;
  const before = block.tokens.filter(({ kind, end }) => kind !== 'comment' && end <= start);
  const base = /\bextends\s+([-\w]*)$/.exec(analysis.syntax.text.slice(block.span.start, offset));
  if (base)
    return {
      start: offset - base[1].length,
      items: analysis.catalogue.names.map((label) => ({ label, kind: 'name' })),
    };
  const items = new Place(analysis, block, before, start).offers();
  return { start, items: [...new Map(items.map((item) => [item.label, item])).values()] };
}

class Place {
  /** For each brace that is still open, whether it holds declarations. */
  private readonly braces: boolean[] = [];
  /** The tokens of the declaration or statement so far. */
  private phrase: RuleToken[] = [];
  /** Where the handler, procedure or property began. */
  private declarationStart = 0;

  constructor(
    private readonly analysis: ScenarioAnalysis,
    private readonly block: AlgorithmSyntax,
    before: RuleToken[],
    private readonly offset: number,
  ) {
    for (const [index, token] of before.entries()) {
      if (index > 0 && this.endsPhrase(before[index - 1], token.start)) this.phrase = [];
      if (this.phrase.length === 0 && this.braces.at(-1)) this.declarationStart = token.start;
      if (token.text === '{') this.braces.push(['algorithm', 'mutation'].includes(this.phrase[0]?.text.toLowerCase()));
      if (token.text === '}') this.braces.pop();
      this.phrase.push(token);
    }
    if (before.length > 0 && this.endsPhrase(before.at(-1)!, offset)) this.phrase = [];
  }

  /** A line break does, unless the line stops in the middle of an expression. */
  private endsPhrase(last: RuleToken, next: number): boolean {
    const opensSet = last.text === '{' && BEFORE_OPERAND.test(this.phrase.at(-2)?.text ?? '');
    if (last.text === ';' || (last.text === '{' && !opensSet)) return true;
    const isOpen = /^(:=?|[-+*=,(]|and|or|implies|not)$/.test(last.text);
    return !isOpen && /[\r\n]/.test(last.source.text.slice(last.end, next));
  }

  offers(): Completion[] {
    const words = this.phrase.map(({ text }) => text);
    const last = words.at(-1) ?? '';
    const isDeclaration = this.braces.at(-1);
    if (isDeclaration === undefined) return words.length > 1 ? keywords(['extends']) : [];
    if (words.length === 0)
      return isDeclaration
        ? keywords(DECLARATION_KEYWORDS)
        : [...keywords([...STATEMENT_KEYWORDS, 'else']), ...this.declared('procedure', 'var'), ...this.locals()];
    if (last === 'ghost') return keywords(['var', 'on']);
    if (last === 'on') return [...keywords(EVENTS), ...this.declared('message')];
    if (last === 'send' || (words[0] === 'token' && words.includes('by'))) return this.declared('message');
    if (['start', 'cancel', 'timeout'].includes(last) && words.at(-2) !== (last === 'start' ? 'on' : ''))
      return this.declared('timer');
    if (last === '.') return [...this.declared('var', 'timer'), ...givens(['thinking', 'hungry', 'eating', 'crashed'])];
    if (DECLARING.split(' ').includes(last)) return [];
    const isHeading = isDeclaration && !words.some((word) => ['=', ':=', 'when'].includes(word));
    if (isHeading && ['var', 'const', 'message', 'procedure'].includes(words[words[0] === 'ghost' ? 1 : 0]))
      return last === ':' || last === 'of'
        ? [...keywords(TYPES), ...this.declared('enum')]
        : keywords(TYPES.slice(3).includes(last) ? ['of'] : []);
    if (isHeading && words.includes('on'))
      return last === 'from' || words.lastIndexOf('(') > words.lastIndexOf(')') ? [] : keywords(['from', 'when']);
    const { kind } = this.phrase.at(-1)!;
    const endsOperand =
      kind === 'symbol'
        ? /^[)\]}]$/.test(last)
        : ![...OPERATOR_WORDS, ...OPERAND_WORDS, ...STATEMENT_KEYWORDS].includes(last);
    if (endsOperand || (isDeclaration && last === 'enter')) return keywords(OPERATOR_WORDS);
    return [
      ...this.locals(),
      ...this.declared('var', 'timer', 'relation'),
      ...this.members(),
      ...givens([...GIVENS.keys()]),
      ...keywords(OPERAND_WORDS),
    ];
  }

  private declarations(): DeclarationSyntax[] {
    return lineageOf(this.analysis, this.block).flatMap(declarationsIn);
  }

  private declared(...kinds: DeclarationSyntax['kind'][]): Completion[] {
    return this.declarations().flatMap((declaration) => {
      if (!kinds.includes(declaration.kind) || !('name' in declaration)) return [];
      const { source, start, end } = declaration.span;
      const [detail] = source.text.slice(start, end).split(/\s*(?:[{=#\r\n]|:=)/);
      return [
        {
          label: declaration.name.text,
          kind: declaration.kind === 'procedure' ? 'function' : declaration.kind === 'var' ? 'variable' : 'name',
          detail,
        },
      ];
    });
  }

  private members(): Completion[] {
    return this.declarations().flatMap((declaration) =>
      declaration.kind === 'enum'
        ? declaration.members.map(({ text }): Completion => ({
            label: text,
            kind: 'name',
            detail: declaration.name.text,
          }))
        : [],
    );
  }

  /** Those bound earlier in this declaration. One that does not parse yet has them as plain words. */
  private locals(): Completion[] {
    const isEarlier = ({ start, end }: { start: number; end: number }): boolean =>
      start > this.declarationStart && end <= this.offset;
    const typed = new Map(
      occurrencesIn(this.analysis)
        .filter(isEarlier)
        .map(({ start, signature }) => [start, signature]),
    );
    const tokens = this.block.tokens.filter(isEarlier);
    const body = tokens.findIndex(({ text }) => text === '{');
    return tokens.flatMap(({ kind, text, start }, at): Completion[] => {
      const previous = tokens[at - 1]?.text ?? '';
      const isBound =
        /^(let|choose|for|all|some|count)$/.test(previous) ||
        (at < body && /^(\(|,|from|suspect|meet)$/.test(previous));
      return kind === 'word' && isBound ? [{ label: text, kind: 'variable', detail: typed.get(start) }] : [];
    });
  }
}

function givens(names: string[]): Completion[] {
  return names.map((label) => {
    const [detail, meaning] = GIVENS.get(label)!;
    return { label, kind: detail.includes('(') ? 'function' : 'value', detail, meaning };
  });
}
