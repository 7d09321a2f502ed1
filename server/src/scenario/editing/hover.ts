import type { ScenarioAnalysis } from '..';
import type { ScenarioSyntax, Span, Token } from '../syntax';
import type { StatementKeyword } from '../vocabulary';
import { meaningOf, STATEMENTS } from './reference';
import { ruleMeaningOf } from './rule-reference';
import { nameOf, siteNames, wordAt } from './sites';
import { occurrenceAt } from './symbols';

export interface Explanation {
  span: Pick<Span, 'start' | 'end'>;
  /** Plain text, as `meaning` is but for its code in backticks. */
  title: string;
  meaning: string;
  example?: string;
}

export function explainAt(analysis: ScenarioAnalysis, offset: number): Explanation | undefined {
  const { syntax } = analysis;
  const token = wordAt(syntax, offset);
  const named = occurrenceAt(analysis, offset);
  if (named) {
    const known = token || named.signature.startsWith('algorithm') ? meaningOf(syntax.text.slice(named.start, named.end), analysis.algorithms) : undefined;
    const isLibrary = named.definition?.source.origin === 'library';
    return { span: named, title: named.signature, meaning: (isLibrary && known) || (named.description ?? '') };
  }
  if (!token) return explainRuleKeyword(syntax, offset);
  if (token.role === 'site') return explainSite(analysis, token);
  const meaning = meaningOf(token.text, analysis.algorithms);
  if (meaning) return { span: token, title: token.text, meaning };
  const keyword = keywordOf(syntax, token);
  return keyword && { span: token, title: keyword, ...STATEMENTS[keyword] };
}

function explainRuleKeyword({ tokens }: ScenarioSyntax, offset: number): Explanation | undefined {
  const block = tokens.find(({ start, end }) => start <= offset && offset <= end)?.block;
  const word = block?.tokens.find(({ keyword, start, end }) => keyword && start <= offset && offset <= end);
  const meaning = word && ruleMeaningOf(word.text);
  return meaning ? { span: { start: word.start, end: word.end }, title: word.text, meaning } : undefined;
}

/** Of the statement that holds the token, or of its line if that did not parse. */
function keywordOf({ statements, tokens }: ScenarioSyntax, token: Token): StatementKeyword | undefined {
  const statement = statements.find(({ span }) => span.start <= token.start && token.end <= span.end);
  const word = statement?.kind ?? tokens.find(({ line }) => line === token.line)!.text.toLowerCase();
  return Object.hasOwn(STATEMENTS, word) ? (word as StatementKeyword) : undefined;
}

function explainSite({ syntax, scenario }: ScenarioAnalysis, token: Token): Explanation | undefined {
  const names = siteNames(syntax);
  const site = names.indexOf(nameOf(token));
  if (site < 0) return undefined;
  const sentences = [`One of ${names.length} sites.`];
  if (scenario?.holders.includes(site)) sentences.push('It starts with a token.');
  const father = scenario?.fathers.get(site);
  if (father !== undefined) sentences.push(`Its first father is ${names[father]}.`);
  const requests = scenario?.actions.flatMap((action) =>
    action.kind === 'request' && action.site === site ? [`${action.time}ms`] : [],
  );
  if (requests?.length)
    sentences.push(`It requests at ${requests.slice(0, 10).join(', ')}${requests.length > 10 ? '…' : '.'}`);
  return { span: token, title: names[site], meaning: sentences.join(' ') };
}
