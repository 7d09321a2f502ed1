import type { Directive, Span, Statement, Variable } from '../../../ir';
import {
  associationOf,
  type DirectiveContext,
  isTransformation,
  nameIn,
  onTransformed,
  parseDirective,
} from '../../openmp/directive';
import { fromOpenAcc, isCompute } from '../../openmp/openacc';
import { Unreadable, Unsupported } from '../limits';
import { isProcedure } from '../names/entities';
import { spanIn } from '../source/lines';
import { compact, type SourceStatement } from '../source/statement';
import { Cursor } from '../syntax/cursor';
import { parseExpression } from '../syntax/expressions';
import { lowerBlock, lowerStatement } from './blocks';
import type { Context, Value } from './context';
import { lowerValue } from './expressions';
import type { Flow } from './flow';
import { lowerDo } from './loops';
import { storageOf } from './variables';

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

const isOpenAcc = ({ line }: SourceStatement): boolean => 'isOpenAcc' in line && line.isOpenAcc === true;

function readDirective(context: Context, statement: SourceStatement): Directive | undefined {
  const { line, form } = statement;
  const locate = ({ start, end }: Span): Span => context.span(spanIn(line, start, Math.max(0, end - 1)));
  const lowered = ({ start, end }: Span): Value | undefined => {
    const part = compact(line, form, start, end).statement;
    return part.text === '' ? undefined : tolerantly(() => lowerValue(context, parseExpression(new Cursor(part))));
  };
  const { end } = spanIn(line, 0, line.text.trimEnd().length - 1);
  const reader: DirectiveContext = {
    span: context.span({ start: line.start, end }),
    ignoresBlanks: true,
    locate,
    variables: (name) => variablesNamed(context, name),
    expression: (range) => lowered(range)?.expression,
    place: (range) => lowered(range)?.data?.place,
  };
  const directive = parseDirective(line.text, reader);
  // A module may have renamed `max`, or declared a reduction of that name.
  for (const clause of directive?.clauses ?? [])
    if (clause.name === 'reduction' && context.lookup(clause.modifier?.toLowerCase() ?? ''))
      clause.modifier = `(${clause.modifier})`;
  return directive;
}

const isEndOf = (directive: Directive, statement: SourceStatement | undefined): boolean =>
  statement?.kind === 'directive' &&
  statement.text.startsWith('end') &&
  isOpenAcc(statement) === (directive.dialect === 'openacc') &&
  nameIn(statement.text).slice(1).join() === directive.constructs.join();

export function lowerDirective(flow: Flow, statement: SourceStatement): void {
  const { context } = flow;
  if (/^(?:threadprivate|declare(?!variant)|enddeclare|requires|allocate(?!rs)|endmetadirective)/.test(statement.text))
    return;
  const written = readDirective(context, statement);
  const directive = written && isOpenAcc(statement) ? readOpenAcc(flow, written) : written;
  if (!directive) return written ? undefined : context.report('This directive has no name.', statement.span);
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

/** OpenACC's compute constructs are only noted, as they need not nest with the OpenMP ones of the same code. */
const openAccNests = new WeakMap<Flow, { compute: Directive; depth: number }>();

function readOpenAcc(flow: Flow, written: Directive): Directive | undefined {
  const [first, second] = written.constructs;
  if (first === 'end') return void (second !== 'loop' && second !== 'atomic' && openAccNests.delete(flow));
  const depth = flow.open.filter(({ opener }) => opener.kind === 'do').length;
  const outer = openAccNests.get(flow);
  // A combined construct needs no end directive: it ends with its loop.
  const compute = outer && (outer.compute.constructs.length === 1 || depth > outer.depth) ? outer.compute : undefined;
  if (isCompute(written)) openAccNests.set(flow, { compute: written, depth });
  // A statement with both kinds of directive is built for one or the other.
  return flow.next?.kind === 'directive' && !isOpenAcc(flow.next)
    ? undefined
    : fromOpenAcc(written, compute, depth === outer?.depth);
}

function lowerLoopDirective(flow: Flow, statement: SourceStatement, written: Directive): void {
  const inner: Directive[] = [];
  for (; flow.next?.kind === 'directive'; flow.at++) {
    if (isOpenAcc(flow.next)) continue;
    const transformation = readDirective(flow.context, flow.next);
    if (!transformation || !isTransformation(transformation)) break;
    inner.push(transformation);
  }
  const { next } = flow;
  if (next?.kind !== 'do') return flow.context.report('No DO loop follows this directive.', statement.span);
  flow.at++;
  flow.place(next.label);
  const directive = isTransformation(written) ? written : inner.reduce(onTransformed, written);
  lowerDo(flow, next, directive);
  for (const each of [...inner.reverse(), directive]) takeEnd(flow, each);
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

/** Any other directive with no end directive is taken to govern one statement. */
const NEED_ENDS =
  'parallel teams target task taskgroup sections single workshare scope master masked critical ordered'.split(' ');

function lowerGoverned(flow: Flow, opener: SourceStatement, directive: Directive): Statement[] {
  const { constructs } = directive;
  const { context, next, statements, at } = flow;
  const isAtomic = constructs[0] === 'atomic';
  const hasEnd = statements.slice(at).some((each) => isEndOf(directive, each));
  const isOneStatement = isAtomic
    ? !isEndOf(directive, statements[at + 2])
    : !hasEnd && !NEED_ENDS.includes(constructs[0]) && next?.kind !== 'end';
  const isBlock = next?.kind === 'block' && !hasEnd;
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
