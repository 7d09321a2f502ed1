import {
  assign,
  BOOLEAN,
  type Clause,
  type Directive,
  type Expression,
  integer,
  type Loop,
  ONE,
  read,
  sequence,
  type Span,
  type Statement,
  unfollowed,
  type Variable,
  variablePlace,
  when,
} from '../../../ir';
import { visit } from '../../../ir/traverse';
import { INTEGER } from '../names/entities';
import type { Scope } from '../names/scope';
import type { SourceStatement } from '../source/statement';
import { Cursor } from '../syntax/cursor';
import { type Control, parseConcurrentHeader, parseCondition, parseControl } from '../syntax/expressions';
import { once } from './actions';
import { close, lowerBlock } from './blocks';
import { folded, irType, WHOLE } from './build';
import type { Context } from './context';
import { variablesNamed } from './directives';
import { lowerCondition, lowerInteger, lowerTarget, lowerValue } from './expressions';
import { type Construct, type Flow, terminalOf } from './flow';
import { isPure } from './procedures';

/** How a DO statement repeats. */
interface Plan {
  /** More than one for a DO CONCURRENT with several indices, outermost first. */
  headers: { header: Loop['header']; span?: Span }[];
  /** What starts each iteration. */
  preamble?: Statement[];
  mask?: Expression;
  scope?: Scope;
  directive?: Directive;
  obstacle?: string;
}

const ENDLESS: Loop['header'] = { kind: 'test', initial: [], update: [] };
const NOT_COUNTED = 'only a DO loop with an integer index can take a directive';

export function unreadableLoop({ context }: Flow, statement: SourceStatement, unreadable: string): Loop {
  return { ...outline(context, statement), header: ENDLESS, body: [], unreadable };
}

function outline(context: Context, statement: SourceStatement): Omit<Loop, 'header' | 'body'> {
  const headerSpan = context.span(statement.spanOf(statement.start, statement.text.length));
  const keyword = context.span(statement.spanOf(statement.start, statement.rest));
  return { kind: 'loop', span: headerSpan, keyword, headerSpan, hidden: statement.line.isIncluded };
}

/** `governing` is the OpenMP directive that stands before it. */
export function lowerDo(flow: Flow, opener: SourceStatement, governing?: Directive): void {
  const { context } = flow;
  const terminal = terminalOf(opener);
  const construct: Construct = {
    opener,
    terminal,
    closes: ({ kind, label }) => kind === 'enddo' && (!terminal || label === terminal),
  };
  const obstacle = obstacleAround(flow, construct);
  const { faults } = flow;
  const before = marksOf(context);
  const plan = context.attempt(opener, () => planLoop(flow, construct));
  // The bounds of a range are evaluated before the loop, and a test within it.
  const marks = plan?.headers[0].header.kind === 'range' && !plan.mask ? marksOf(context) : before;
  const { headers, preamble = [], mask, scope = context.scope, directive } = plan ?? { headers: [{ header: ENDLESS }] };
  flow.inside(construct, () => {
    const indices = headers.flatMap(({ header }) => (header.kind === 'range' ? [header.index] : []));
    context.indices.push(...indices);
    const statements = context.within(scope, undefined, () => lowerBody(flow, construct));
    context.indices.length -= indices.length;
    closeLoop(context, marks);
    const resizes = [...new Set(context.resized.slice(marks.resized))];
    const common = { ...outline(context, opener), directiveObstacle: plan?.obstacle ?? obstacle, resizes };
    common.span = { start: common.keyword.start, end: context.span(flow.statements[flow.at - 1].span).end };
    const body = [...preamble, ...(mask ? [when(mask, statements, common.headerSpan)] : statements)];
    const [loop] = headers.reduceRight((inner, { header, span }, at): Statement[] => {
      const own = at > 0 && { keyword: span!, headerSpan: span!, span: { start: span!.start, end: common.span.end } };
      return [{ ...common, ...own, header, body: inner }];
    }, body) as Loop[];
    if (!plan) loop.unreadable = 'The DO statement could not be read';
    if (flow.faults > faults) markUnreadable(loop);
    const regions = [directive, governing].filter((each) => each !== undefined);
    context.out.push(
      regions.reduce<Statement>((inner, each) => ({ kind: 'region', directive: each, body: [inner] }), loop),
    );
  });
}

function lowerBody(flow: Flow, construct: Construct): Statement[] {
  const { opener, terminal } = construct;
  flow.ended = undefined;
  const body = lowerBlock(flow);
  return flow.context.collect(() => {
    const isOver = terminal !== undefined && flow.ended?.label === terminal;
    if (!isOver && (!terminal || flow.next?.label === terminal)) close(flow, 'enddo', opener, 'DO');
    else if (!isOver) flow.fault(`This DO ends at the label ${terminal}, which does not follow it.`, opener);
    flow.place(construct.cycle);
  }, body);
}

function markUnreadable(loop: Loop): void {
  const unreadable = 'The constructs in or around this loop are not closed in order';
  visit([loop], {
    statement: (statement) => void (statement.kind === 'loop' && (statement.unreadable ??= unreadable)),
  });
}

function obstacleAround({ open, context }: Flow, { opener, terminal }: Construct): string | undefined {
  if (isPure(context.unitScope) || (context.unitScope.host && isPure(context.unitScope.host)))
    return 'it is in a PURE procedure';
  if (open.some((outer) => outer.opener.kind === 'do' && /^\d*,?concurrent\(/.test(outer.opener.tail)))
    return 'it is inside DO CONCURRENT';
  if (terminal && open.some((outer) => outer.terminal === terminal))
    return 'it ends at the same label as the loop around it';
  if (opener.label) return 'its DO statement has a label, so a jump could enter it';
  if (opener.isFromMacro) return 'it is written by a macro';
  return opener.isFirstOnLine ? undefined : 'it does not start its line';
}

function planLoop(flow: Flow, construct: Construct): Plan {
  const { context } = flow;
  const cursor = new Cursor(construct.opener);
  cursor.match(/\d*,?/y);
  if (cursor.isAtEnd) return { headers: [{ header: ENDLESS }], obstacle: NOT_COUNTED };
  const word = cursor.match(/(?:while|concurrent)(?=\()/y)?.[0];
  const plan =
    word === 'while'
      ? planWhile(flow, construct, cursor)
      : word
        ? planConcurrent(context, cursor)
        : planCounted(context, cursor);
  cursor.expectEnd();
  return plan;
}

function planWhile(flow: Flow, construct: Construct, cursor: Cursor): Plan {
  const { context } = flow;
  const { opener } = construct;
  const node = parseCondition(cursor);
  let condition = ONE;
  const before = context.collect(
    () => (condition = context.expression(opener, BOOLEAN, () => lowerCondition(context, node))),
  );
  if (before.length === 0)
    return { headers: [{ header: { ...ENDLESS, condition } as Loop['header'] }], obstacle: NOT_COUNTED };
  const span = context.span(opener.span);
  const fails: Expression = { kind: 'unary', operator: '!', operand: condition, type: BOOLEAN };
  const leave = when(fails, [{ kind: 'goto', label: flow.labelOf(construct, 'exit'), span }], span);
  return { headers: [{ header: ENDLESS }], preamble: [...before, leave], obstacle: NOT_COUNTED };
}

function rangeOf(
  context: Context,
  statement: SourceStatement,
  index: Variable,
  control: Control,
): Loop['header'] & { kind: 'range' } {
  const [first, limit, step] = [control.first, control.last, control.step].map((node) =>
    node ? context.expression(statement, WHOLE, () => lowerInteger(context, node)) : ONE,
  );
  return { kind: 'range', index, first, limit, step };
}

function planCounted(context: Context, cursor: Cursor): Plan {
  const { statement } = cursor;
  const control = parseControl(cursor, ',');
  const { place, type, root } = lowerTarget(context, control.index, true);
  if (place.kind === 'variable' && type.base === 'integer') {
    const obstacle = root.attributes.has('threadprivate') ? 'its index is threadprivate' : undefined;
    return { headers: [{ header: rangeOf(context, statement, place.variable, control) }], obstacle };
  }
  // An index that is real, or is no variable of its own, is set from a counter.
  const span = context.span(statement.span);
  const counter = context.temporary();
  const count = read(variablePlace(counter, span));
  if (type.base === 'integer') {
    const header = rangeOf(context, statement, counter, control);
    return {
      headers: [{ header }],
      preamble: [{ kind: 'evaluate', expression: assign(place, count), span }],
      obstacle: 'its index shares its storage',
    };
  }
  const [first, last, step] = [control.first, control.last, control.step].map((node) =>
    node ? once(context, lowerValue(context, node), span) : ONE,
  );
  const real = irType(type);
  const limit: Expression = { kind: 'pure', name: 'trips', operands: [first, last, step], type: WHOLE, span };
  const value = folded('+', first, folded('*', count, step, real), real);
  const header: Loop['header'] = { kind: 'range', index: counter, first: integer(0), limit, step: ONE };
  return {
    headers: [{ header }],
    preamble: [{ kind: 'evaluate', expression: assign(place, value), span }],
    obstacle: NOT_COUNTED,
  };
}

const LOCALITY = new Map(
  Object.entries({ local: 'private', local_init: 'firstprivate', shared: 'shared', reduce: 'reduction' }),
);

function planConcurrent(context: Context, cursor: Cursor): Plan {
  const { statement } = cursor;
  const { controls, mask } = parseConcurrentHeader(cursor);
  const span = context.span(statement.spanOf(statement.start, statement.text.length));
  const scope = context.scope.construct(context.fresh());
  const headers = controls.map((control) => {
    const [part] = control.index.parts;
    const variable: Variable = {
      id: `${scope.id}.${part.name}`,
      name: part.spelling,
      type: WHOLE,
      storage: 'local',
      addressable: false,
    };
    context.out.push({ kind: 'declare', variable });
    Object.assign(scope.declare(part), { type: INTEGER, variable });
    return { header: rangeOf(context, statement, variable, control), span: context.span(part.span) };
  });
  const clauses: Clause[] = [];
  if (controls.length > 1)
    clauses.push({
      name: 'collapse',
      words: [`${controls.length}`],
      variables: [],
      value: integer(controls.length),
      span,
    });
  for (
    let start = cursor.at, match;
    (match = cursor.match(/(local_init|local|shared|reduce|default)(?=\()/y));
    start = cursor.at
  ) {
    const [list, modifier] = cursor.brackets().split(':').reverse();
    const words = list.split(',');
    const variables = match[1] === 'default' ? [] : words.flatMap((word) => variablesNamed(context, word));
    clauses.push({
      name: LOCALITY.get(match[1]) ?? match[1],
      modifier,
      words,
      variables,
      span: context.span(cursor.spanFrom(start)),
    });
  }
  const plan: Plan = { headers, scope, obstacle: 'it is a DO CONCURRENT already' };
  const lowerMask = (): void =>
    void (plan.mask = mask && context.expression(statement, BOOLEAN, () => lowerCondition(context, mask)));
  plan.preamble = context.collect(() => context.within(scope, undefined, lowerMask));
  return { ...plan, directive: { dialect: 'do-concurrent', constructs: ['parallel', 'for'], clauses, span } };
}

type Marks = Record<'reshaped' | 'resized' | 'inquiries', number>;

function marksOf({ reshaped, resized, inquiries }: Context): Marks {
  return { reshaped: reshaped.length, resized: resized.length, inquiries: inquiries.length };
}

/** Takes back what was assumed of the loop's earlier statements, now that its later ones are known. */
function closeLoop(context: Context, marks: Marks): void {
  const reshaped = new Set(context.reshaped.slice(marks.reshaped));
  for (const entity of reshaped) if (entity) context.reshapedInLoops.add(entity);
  for (const { node, entity, holder } of context.inquiries.slice(marks.inquiries)) {
    const mayChange = reshaped.has(entity) || reshaped.has(undefined);
    if (mayChange)
      node.operands[1] = sequence([...(reshaped.has(entity) ? [read(holder)] : []), unfollowed(WHOLE, node.span)]);
  }
}
