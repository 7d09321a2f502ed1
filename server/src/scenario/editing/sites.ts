// Finding, following and renaming sites.
import { analyseScenario, parseScenario, spellSite } from '..';
import { numberedSites } from '../model';
import type { ScenarioSyntax, Span, StatementOf, Token } from '../syntax';

export interface Edit {
  span: Pick<Span, 'start' | 'end'>;
  text: string;
}

export function nameOf({ text }: Pick<Token, 'text'>): string {
  return text.replace(/^"|"$/g, '').normalize();
}

/** The word at an offset, or just before it. */
export function wordAt({ tokens }: ScenarioSyntax, offset: number): Token | undefined {
  return tokens.find(({ role, start, end }) => role && start <= offset && offset <= end);
}

export function siteNames(syntax: ScenarioSyntax): string[] {
  const declaration = declarationOf(syntax);
  return declaration?.count
    ? numberedSites(declaration.count.value)
    : (declaration?.names.map(({ value }) => value) ?? []);
}

/** Every mention of the site at an offset. */
export function siteMentionsAt(syntax: ScenarioSyntax, offset: number): Token[] {
  const site = wordAt(syntax, offset);
  if (site?.role !== 'site') return [];
  return syntax.tokens.filter((token) => token.role === 'site' && nameOf(token) === nameOf(site));
}

/** Its name in the `sites` statement, or the number there. */
export function siteDefinitionAt(syntax: ScenarioSyntax, offset: number): Span | undefined {
  const site = wordAt(syntax, offset);
  if (site?.role !== 'site' || !siteNames(syntax).includes(nameOf(site))) return undefined;
  const { count, names } = declarationOf(syntax)!;
  return (count ?? names.find(({ value }) => value === nameOf(site)))?.span;
}

/** The site at an offset if it can be renamed, and otherwise why not. */
export function renameTargetSite(syntax: ScenarioSyntax, offset: number): Token | string {
  const site = wordAt(syntax, offset);
  if (site?.role !== 'site') return 'Only a site, or a name that your rules declare, can be renamed.';
  return declarationOf(syntax)?.count ? "These sites are numbered. Name them first, as in 'sites A, B, C'." : site;
}

/** The edits, or why there are none. */
export function renameSite(syntax: ScenarioSyntax, offset: number, newName: string): Edit[] | string {
  const site = renameTargetSite(syntax, offset);
  if (typeof site === 'string') return site;
  const name = nameOf({ text: newName.trim() });
  if (/["\r\n]/.test(name)) return "A site's name cannot hold a double quote or a line break.";
  const [objection] = analyseScenario(`sites "${name}"`).problems;
  if (objection) return objection.message;
  if (name !== nameOf(site) && siteNames(syntax).includes(name)) return `There is already a site '${name}'.`;
  // The parser stops at a fault, so it does not know the sites in the rest of that line.
  const hidden = syntax.tokens.find((token) => !token.role && token.kind === 'word' && nameOf(token) === nameOf(site));
  if (hidden && syntax.problems.some(({ span }) => span.line === hidden.line)) return `Mend line ${hidden.line} first.`;

  const mentions = siteMentionsAt(syntax, offset);
  // A bare name may read as something else where it lands: `sites 5` is a count, `at 5 s requests` has a unit.
  const sitesAfter = (text: string): number => {
    const pieces = [...mentions, undefined].map((next, i) => syntax.text.slice(mentions[i - 1]?.end ?? 0, next?.start));
    return countSites(parseScenario(pieces.join(text)));
  };
  const text = sitesAfter(spellSite(name)) === countSites(syntax) ? spellSite(name) : `"${name}"`;
  return mentions.map((span) => ({ span, text }));
}

function countSites({ tokens }: ScenarioSyntax): number {
  return tokens.filter(({ role }) => role === 'site').length;
}

function declarationOf({ statements }: ScenarioSyntax): StatementOf<'sites'> | undefined {
  return statements.find((statement) => statement.kind === 'sites');
}
