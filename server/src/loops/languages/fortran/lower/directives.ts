import type { Directive, Expression, Span, Statement, Variable } from '../../../ir';
import { associationOf, parseDirective } from '../../openmp/directive';
import { Unreadable, Unsupported } from '../limits';
import { isProcedure } from '../names/entities';
import { spanIn } from '../source/lines';
import { compact, type SourceStatement } from '../source/statement';
import { Cursor } from '../syntax/cursor';
import { parseExpression } from '../syntax/expressions';
import { lowerBlock, lowerStatement } from './blocks';
import type { Context } from './context';
import { lowerValue } from './expressions';
import type { Flow } from './flow';
import { lowerDo } from './loops';
import { storageOf } from './variables';

const WORDS =
  'end|parallel|do|simd|sections|section|workshare|single|master|masked|critical|atomic|ordered|target|teams|distribute|' +
  'taskloop|taskgroup|task|loop|data|enter|exit|update|declare|scope|nowait';
/** Blanks are optional between the words of a directive's name. */
const JOINED_WORDS = new RegExp(`(?<=^[a-z\\s]*)\\b(?:${WORDS}){2,}\\b`, 'gi');
const WORD = new RegExp(WORDS, 'gi');
const NAME = new RegExp(`^(?:${WORDS.replace('|nowait', '')})*`);

/** The variables that a name in a clause stands for: for `/block/`, all that it holds. */
export function variablesNamed(context: Context, written: string): Variable[] {
  const name = written.toLowerCase();
  if (name.startsWith('/')) {
    let scope: Context['scope'] | undefined = context.scope;
    while (scope && !scope.commons.has(name.slice(1, -1))) scope = scope.host;
    return scope?.commons.get(name.slice(1, -1))!.map((entity) => storageOf(context, entity)) ?? [];
  }
  const entity = tolerantly(() => context.entityOf({ name, spelling: written }, true));
  return entity && !isProcedure(entity) ? [storageOf(context, context.aliases.get(entity)?.data?.root ?? entity)] : [];
}

/** A clause that is half typed, or names what is not declared, is read as far as it goes. */
function tolerantly<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable || error instanceof Unsupported) return undefined;
    throw error;
  }
}

function readDirective(context: Context, { line, form }: SourceStatement): Directive | undefined {
  // All blanks that are put in stand in the name, before anything whose position matters.
  const text = line.text.replace(JOINED_WORDS, (words) => words.match(WORD)!.join(' '));
  const shift = text.length - line.text.length;
  const locate = ({ start, end }: Span): Span =>
    context.span(spanIn(line, Math.max(0, start - shift), Math.max(0, end - shift - 1)));
  const expression = ({ start, end }: Span): Expression | undefined => {
    const { statement } = compact(line, form, Math.max(0, start - shift), end - shift);
    return statement.text === ''
      ? undefined
      : tolerantly(() => lowerValue(context, parseExpression(new Cursor(statement))).expression);
  };
  const { end } = spanIn(line, 0, line.text.trimEnd().length - 1);
  const span = context.span({ start: line.start, end });
  return parseDirective(text, { span, locate, expression, variables: (name) => variablesNamed(context, name) });
}

const nameOf = ({ constructs }: Directive): string => constructs.map((word) => (word === 'for' ? 'do' : word)).join('');

const isEndOf = (directive: Directive, statement: SourceStatement | undefined): boolean =>
  statement?.kind === 'directive' && NAME.exec(statement.text)![0] === `end${nameOf(directive)}`;

export function lowerDirective(flow: Flow, statement: SourceStatement): void {
  const { context } = flow;
  if (/^(?:threadprivate|declare|enddeclare|requires|allocate)/.test(statement.text)) return;
  const directive = readDirective(context, statement);
  if (!directive) return context.report('This directive has no name.', statement.span);
  if (statement.line.fault) context.report(`This directive ${statement.line.fault}.`, statement.span);
  if (directive.constructs[0] === 'end')
    return context.report('Nothing is open that this directive could end.', statement.span);
  const association = associationOf(directive);
  if (association === 'declarative') return;
  context.regions++;
  if (association === 'standalone') context.out.push({ kind: 'region', directive, body: [] });
  else if (association === 'loop') lowerLoopDirective(flow, statement, directive);
  else context.out.push({ kind: 'region', directive, body: lowerGoverned(flow, statement, directive) });
  context.regions++;
}

function lowerLoopDirective(flow: Flow, statement: SourceStatement, directive: Directive): void {
  const { next } = flow;
  if (next?.kind !== 'do') return flow.context.report('No DO loop follows this directive.', statement.span);
  flow.at++;
  flow.place(next.label);
  lowerDo(flow, next, directive);
  takeEnd(flow, directive);
}

/** Takes the end directive, if it is next. Its clauses belong to the directive that it ends. */
function takeEnd(flow: Flow, directive: Directive): boolean {
  const { next } = flow;
  if (!next || !isEndOf(directive, next)) return false;
  flow.at++;
  const clauses = readDirective(flow.context, next)?.clauses ?? [];
  directive.clauses.push(...clauses.filter(({ name }) => name === 'nowait' || name === 'copyprivate'));
  return true;
}

const isSection = ({ kind, text }: SourceStatement): boolean => kind === 'directive' && text === 'section';

function lowerGoverned(flow: Flow, opener: SourceStatement, directive: Directive): Statement[] {
  const { constructs } = directive;
  const { context, next, statements, at } = flow;
  const isAtomic = constructs[0] === 'atomic';
  const isOneStatement = isAtomic ? !isEndOf(directive, statements[at + 2]) : constructs[0] === 'dispatch';
  const isBlock = next?.kind === 'block' && !statements.slice(at).some((each) => isEndOf(directive, each));
  let body: Statement[] = [];
  flow.inside(
    { opener, closes: (each) => isEndOf(directive, each) || (isSection(each) && constructs.at(-1) === 'sections') },
    () => {
      if (next && (isOneStatement || isBlock)) {
        flow.at++;
        flow.place(next.label);
        body = context.collect(() => lowerStatement(flow, next));
        flow.ended = next.label ? next : undefined;
        takeEnd(flow, directive);
      } else {
        body = constructs.at(-1) === 'sections' ? lowerSections(flow, directive) : lowerBlock(flow);
        if (!takeEnd(flow, directive)) flow.fault('This directive has no end directive.', opener);
      }
    },
  );
  return body;
}

/** The first section needs no directive of its own. */
function lowerSections(flow: Flow, sections: Directive): Statement[] {
  const section = (span: Span): Statement => ({
    kind: 'region',
    directive: { dialect: 'openmp', constructs: ['section'], clauses: [], span },
    body: lowerBlock(flow),
  });
  const body = flow.next && isSection(flow.next) ? [] : [section(sections.span)];
  while (flow.next && isSection(flow.next)) body.push(section(flow.context.span(flow.statements[flow.at++].span)));
  return body;
}
