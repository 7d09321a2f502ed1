// Finding, following and renaming a name, whether it is a site's or one that rules declare.
import { analyseScenario, usedPath } from '..';
import type { ScenarioAnalysis } from '..';
import { describeLine } from '../../rules';
import type { Source } from '../../rules';
import type { Span } from '../syntax';
import { renameSite, renameTargetSite, siteDefinitionAt, siteMentionsAt } from './sites';
import type { Edit } from './sites';
import { occurrenceAt, occurrencesIn } from './symbols';
import type { Occurrence } from './symbols';

type Extent = Pick<Span, 'start' | 'end'>;

export function mentionsAt(analysis: ScenarioAnalysis, offset: number): Extent[] {
  const key = occurrenceAt(analysis, offset)?.key;
  return key ? occurrencesIn(analysis).filter((other) => other.key === key) : siteMentionsAt(analysis.syntax, offset);
}

/** With `file`, it is in that used file. The library's texts are in no file. */
export function definitionAt(
  analysis: ScenarioAnalysis,
  offset: number,
): (Extent & { file?: Pick<Source, 'name' | 'text'> }) | undefined {
  const { syntax } = analysis;
  const use = syntax.statements.find(({ kind, span }) => kind === 'use' && span.start <= offset && offset <= span.end);
  if (use?.kind === 'use') return { start: 0, end: 0, file: { name: usedPath(use.path.value), text: '' } };
  const definition = occurrenceAt(analysis, offset)?.definition;
  if (!definition) return siteDefinitionAt(syntax, offset);
  const { source, start, end } = definition;
  return source.origin === 'library' ? undefined : { start, end, ...(source.origin === 'file' && { file: source }) };
}

/** The name at an offset if it can be renamed, and otherwise why not. */
export function renameTargetAt(analysis: ScenarioAnalysis, offset: number): Extent | string {
  const target = occurrenceAt(analysis, offset);
  const broken = errorsIn(analysis)[0];
  // Names in a statement that does not parse would be missed.
  const refusal = broken && `Mend line ${broken.span.line} first.`;
  if (!target) return (isInRules(analysis, offset) && refusal) || renameTargetSite(analysis.syntax, offset);
  if (!target.definition) return 'This name belongs to the language.';
  if (target.definition.source.origin !== 'scenario')
    return `This name is declared on ${describeLine(target.definition)}.`;
  if (!target.key.startsWith('scenario')) return 'This replaces an inherited declaration, so it must keep its name.';
  return refusal ?? target;
}

const isInRules = ({ catalogue }: ScenarioAnalysis, offset: number): boolean =>
  catalogue.own.some(({ span }) => span.start <= offset && offset <= span.end);

const errorsIn = ({ problems }: ScenarioAnalysis): ScenarioAnalysis['problems'] =>
  problems.filter(({ severity, code }) => severity === 'error' && !code.startsWith('missing-'));

/** The edits, or why there are none. */
export function rename(analysis: ScenarioAnalysis, offset: number, newName: string): Edit[] | string {
  const target = occurrenceAt(analysis, offset);
  const refusal = renameTargetAt(analysis, offset);
  if (typeof refusal === 'string') return refusal;
  if (!target) return renameSite(analysis.syntax, offset, newName);
  const text = newName.trim();
  if (!/^[\p{L}_][-\p{L}\p{N}\p{M}_]*$/u.test(text)) return `'${text}' cannot be a name.`;
  const spans = [...mentionsAt(analysis, offset), ...complaintsAbout(analysis, target)].sort(
    (a, b) => a.start - b.start,
  );
  const before = analysis.syntax.text;
  const after = [...spans, undefined].map((next, at) => before.slice(spans[at - 1]?.end ?? 0, next?.start)).join(text);
  const files = Object.fromEntries(analysis.catalogue.used.map(({ path, syntax }) => [path, syntax!.text]));
  const renamed = analyseScenario(after, files);
  const [error] = errorsIn(renamed);
  if (error) return error.message;
  if (shapeOf(renamed) !== shapeOf(analysis)) return `'${text}' already means something here.`;
  return spans.map(({ start, end }) => ({ span: { start, end }, text }));
}

/** Which occurrences name the same thing. A new name that hides another changes this. */
function shapeOf(analysis: ScenarioAnalysis): string {
  const numbers = new Map<string, number>();
  return occurrencesIn(analysis)
    .map(({ key }) => numbers.get(key) ?? numbers.set(key, numbers.size).get(key))
    .join();
}

/** As the `{i}` in `all i in sites: … else "{i} has no token"`. */
function complaintsAbout({ catalogue, syntax }: ScenarioAnalysis, { definition, start, end }: Occurrence): Extent[] {
  const name = syntax.text.slice(start, end);
  const property = catalogue.own
    .flatMap(({ declarations }) => declarations)
    .find(
      (each) =>
        each.kind === 'property' &&
        each.complaint &&
        each.condition.span.start <= definition!.start &&
        definition!.end <= each.span.end,
    );
  if (!property) return [];
  const quote = syntax.text.lastIndexOf('"', property.span.end - 2);
  return [...syntax.text.slice(quote, property.span.end).matchAll(/\{([^{}]+)\}/g)]
    .filter((match) => match[1] === name)
    .map(({ index }) => ({ start: quote + index + 1, end: quote + index + 1 + name.length }));
}
