// The line so far is matched against the start of each form, and what may come next is offered.
import { spellSite, STATEMENT_KEYWORDS } from '..';
import type { ScenarioAnalysis } from '..';
import { RULE_FAULT } from '../../rules';
import type { Algorithm, AlgorithmSyntax } from '../../rules';
import type { ScenarioSyntax } from '../syntax';
import { meaningOf, STATEMENTS, STEP_FORMS } from './reference';
import { ruleCompletionsAt } from './rule-completion';
import { siteNames } from './sites';

export interface Completion {
  label: string;
  kind: 'keyword' | 'site' | 'name' | 'value' | 'variable' | 'function';
  /** Its declaration, in short. */
  detail?: string;
  meaning?: string;
}

const MOST_SITES = 1000;
/** No form needs more of a line than this, bar a very long list. */
const LONGEST_LINE = 2000;

const WORD = String.raw`(?:"[^"]*"|[^\s,;(){}"<>=-]+)`;
const QUANTITY = String.raw`[\d.][^\s,;()]*`;
const NAME = String.raw`[\w-]+`;

type Offers = string[] | ((analysis: ScenarioAnalysis) => string[]);

/** The names that the scenario's algorithm gives. */
const its =
  (names: (algorithm: Algorithm) => string[]): Offers =>
  ({ algorithms }) =>
    algorithms.slice(0, 1).flatMap(names);

const SLOTS: Record<string, { pattern: string; offers: Offers; kind: Completion['kind'] }> = {
  SITE: { pattern: WORD, offers: [], kind: 'site' },
  LINKS: { pattern: '.*', offers: [], kind: 'site' },
  ALGORITHM: { pattern: NAME, offers: ({ catalogue }) => catalogue.names, kind: 'name' },
  MUTATION: { pattern: NAME, offers: its(({ mutationNames }) => mutationNames), kind: 'name' },
  PROPERTY: { pattern: NAME, offers: its(({ propertyNames }) => [...propertyNames, RULE_FAULT]), kind: 'name' },
  MESSAGE: { pattern: NAME, offers: its(({ messages }) => messages.map(({ name }) => name)), kind: 'name' },
  TIMER: {
    pattern: NAME,
    offers: its(({ variables }) => variables.filter(({ role }) => role === 'timer').map(({ name }) => name)),
    kind: 'name',
  },
  SENT: { pattern: String.raw`${NAME}(?:\s*\([^)]*\))?`, offers: [], kind: 'name' },
  COUNT: { pattern: QUANTITY, offers: [], kind: 'value' },
  TIME: { pattern: QUANTITY, offers: ['10ms'], kind: 'value' },
  LENGTH: { pattern: QUANTITY, offers: ['100m'], kind: 'value' },
  RATE: { pattern: QUANTITY, offers: ['50/s'], kind: 'value' },
  SPEED: { pattern: QUANTITY, offers: ['5m/s'], kind: 'value' },
  DURATION: {
    pattern: String.raw`(?:${QUANTITY}|\w+\s*\([^)]*\))`,
    offers: ['10ms', 'uniform(1ms, 5ms)', 'exponential(2ms)'],
    kind: 'value',
  },
};

const STATEMENT_FORMS = STATEMENT_KEYWORDS.flatMap((keyword) =>
  STATEMENTS[keyword].forms.map((form) => `${keyword} ${form}`),
);

export interface Completions {
  start: number;
  items: Completion[];
}

/**
 * What may stand at an offset, in place of the text from `start` to it. In many editors Enter takes the first item of
 * an open list, so there is none after a value that is valid as it stands, nor after a space that may end the line.
 */
export function completionsAt(analysis: ScenarioAnalysis, offset: number, afterSpace = false): Completions {
  const { syntax } = analysis;
  const block = blockAround(syntax, offset);
  // In rules nearly every space is followed by something, and a list at each would be in the way.
  if (block && afterSpace && !/\b(on|send|extends|of|by) $/.test(syntax.text.slice(Math.max(0, offset - 9), offset)))
    return { start: offset, items: [] };
  // The condition of a property may start on the next line.
  if (block && syntax.text[offset - 1] === ':') return { start: offset, items: [] };
  const { start, items } = block ? ruleCompletionsAt(analysis, block, offset) : candidatesAt(analysis, offset);
  const typed = syntax.text.slice(start, offset).toLowerCase();
  const isValid = /^[\d.]/.test(typed) || items.some(({ label }) => label.toLowerCase() === typed);
  return { start, items: isValid || (afterSpace && !block && mayEndLine(syntax, offset)) ? [] : items };
}

/** An unclosed block also takes in the blank space after it. */
function blockAround({ text, tokens }: ScenarioSyntax, offset: number): AlgorithmSyntax | undefined {
  const { block, start, end } = tokens.findLast((token) => token.kind !== 'newline' && token.start < offset) ?? {};
  if (!block || offset <= start! + 'algorithm'.length) return undefined;
  const depth = block.tokens.reduce((open, token) => open + Number(token.text === '{') - Number(token.text === '}'), 0);
  return offset < end! || depth > 0 || text[end! - 1] !== '}' ? block : undefined;
}

function mayEndLine({ text, tokens, problems }: ScenarioSyntax, offset: number): boolean {
  const last = tokens.findLast(({ end }) => end <= offset);
  if (!last || last.kind === 'newline') return true;
  // A block that is not closed yet is no fault of the line that opens it.
  return !problems.some(({ span }) => span.line === last.line && text[span.start] !== '{');
}

function candidatesAt(analysis: ScenarioAnalysis, offset: number): Completions {
  const { syntax } = analysis;
  const isCovered = syntax.tokens.some(
    ({ kind, start, end }) =>
      start < offset && offset <= end && (kind === 'comment' || (kind === 'raw' && offset > start + 4)),
  );
  if (isCovered) return { start: offset, items: [] };

  const line = syntax.text
    .slice(Math.max(0, offset - LONGEST_LINE), offset)
    .split(/[\r\n]/)
    .at(-1)!;
  const inSteps = isInSteps(syntax, offset);
  const phrase = inSteps ? line.split(/[{;](?=[^"]*(?:"[^"]*"[^"]*)*$)/).at(-1)! : line;
  const typed = typedWord(phrase);
  const before = phrase.slice(0, phrase.length - typed.length);
  const start = offset - typed.length;
  if (!inSteps && before.trim() === '') {
    return {
      start,
      items: STATEMENT_KEYWORDS.map((label) => ({ label, kind: 'keyword', meaning: STATEMENTS[label].meaning })),
    };
  }
  const next = new Set((inSteps ? STEP_FORMS : STATEMENT_FORMS).flatMap((form) => partsAfter(before, form.split(' '))));
  const items = [...next].flatMap((part) => offersFor(part, analysis));
  return { start, items: [...new Map(items.map((item) => [item.label, item])).values()] };
}

/** A hyphen is part of a name such as `manet-1`, but parts the two sites of a link. */
function typedWord(phrase: string): string {
  if (phrase.split('"').length % 2 === 0) return phrase.slice(phrase.lastIndexOf('"'));
  return phrase.split(/\b(cut|join|links|latency)\s/i.test(phrase) ? /[\s,;()-]/ : /[\s,;()]/).at(-1)!;
}

function isInSteps({ tokens }: ScenarioSyntax, offset: number): boolean {
  const braces = tokens.filter(({ text, end }) => end <= offset && (text === '{' || text === '}'));
  return braces.reduce((depth, { text }) => Math.max(0, depth + (text === '{' ? 1 : -1)), 0) > 0;
}

function partsAfter(before: string, parts: string[]): string[] {
  let prefix = String.raw`^\s*`;
  return parts.flatMap((written) => {
    const part = written.replace('…', '');
    const isWord = /^\w/.test(part);
    const one = `(?:${SLOTS[part]?.pattern ?? part.replace('(', '\\(')})${isWord ? String.raw`(?![^\s,(-])` : ''}\\s*`;
    if (written.endsWith('…')) prefix += String.raw`(?:${one},\s*)*`;
    if (part === 'LINKS') prefix += String.raw`(?:.*[,-]\s*)?`;
    const fits = new RegExp(`${prefix}$`, 'i').test(before);
    prefix += one;
    return fits ? [part] : [];
  });
}

function offersFor(part: string, analysis: ScenarioAnalysis): Completion[] {
  const { offers, kind } = SLOTS[part] ?? { offers: /^[-,(]$/.test(part) ? [] : part.split('|'), kind: 'keyword' };
  const labels = Array.isArray(offers) ? offers : offers(analysis);
  if (kind !== 'site')
    return labels.map((label) => ({ label, kind, meaning: meaningOf(label.split('(')[0], analysis.algorithms) }));
  return siteNames(analysis.syntax)
    .slice(0, MOST_SITES)
    .map((name) => ({ label: spellSite(name), kind }));
}
