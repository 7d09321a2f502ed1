import {
  AGGREGATE,
  assign,
  BOOLEAN,
  endScope,
  type Expression,
  type Place,
  type Span,
  type Statement,
  unfollowed,
  variablePlace,
  ZERO,
} from '../../../ir';
import { Unsupported } from '../limits';
import { declareAll } from '../names/declarations';
import { finalisedIn, isDeferred, isProcedure, REAL, type TypeSpec } from '../names/entities';
import { parseTypeSpec } from '../names/type-specs';
import type { SourceStatement } from '../source/statement';
import { Cursor, type Name } from '../syntax/cursor';
import { type Node, parseArguments, parseCondition, parseExpression, plainName } from '../syntax/expressions';
import { once } from './actions';
import { close, lowerBlock, takeBranch } from './blocks';
import { declareBounds } from './bounds';
import { folded, irType, WHOLE } from './build';
import type { Context, Value } from './context';
import { variableData } from './data';
import { lowerValue, valueIn } from './expressions';
import { type Branch, emitBranches, type Flow } from './flow';
import { returnedPointer } from './pointers';
import { storageOf } from './variables';
import { pin, selected } from './selectors';

function emitAll({ out }: Context, statements: Statement[]): void {
  for (const statement of statements) out.push(statement);
}

export function lowerBlockConstruct(flow: Flow, opener: SourceStatement): void {
  const { context } = flow;
  const scope = context.scope.construct(context.fresh());
  const span = context.span(opener.span);
  declareAll(scope, flow.statements, flow.at);
  for (const problem of scope.problems) context.notes.problems.push(problem);
  flow.inside({ opener, closes: ({ kind }) => kind === 'endblock' }, () => {
    const from = context.out.length;
    for (const entity of scope.entities.values()) {
      if (isProcedure(entity) || entity.definition) continue;
      context.out.push({ kind: 'declare', variable: storageOf(context, entity) });
      if (!isDeferred(entity)) context.attempt(opener, () => declareBounds(context, entity, span, true));
    }
    emitAll(
      context,
      context.within(scope, undefined, () => lowerBlock(flow)),
    );
    const variables = [finalisedIn(scope)].flatMap((entity) => (entity ? storageOf(context, entity) : []));
    const reason = `the end of this BLOCK, where the type of \`${variables[0]?.name}\` runs procedures of its own`;
    if (variables.length > 0) context.emit({ kind: 'opaque', reason, operands: [], variables, span }, span);
    endScope(context.out.slice(from), context.span((flow.next ?? opener).span).end);
    close(flow, 'endblock', opener, 'BLOCK');
  });
}

interface Association {
  name: Name;
  value?: Value;
}

/** `a => x(i), b => y + 1`. Subscripts and expressions are evaluated here, once. */
function lowerAssociations(context: Context, statement: SourceStatement): Association[] {
  const span = context.span(statement.span);
  const written = context.attempt(statement, () => {
    const cursor = new Cursor(statement);
    return cursor.parenthesised(() => {
      const name = /^[\w$]+=>/.test(cursor.rest) ? cursor.name() : undefined;
      cursor.accept('=>');
      const node = parseExpression(cursor);
      return { name: name ?? plainName(node) ?? cursor.fail('`=>`'), node };
    });
  });
  return (written ?? []).map(({ name, node }) => ({
    name,
    value: context.attempt(statement, () => selectorOf(context, name, node, span)),
  }));
}

function selectorOf(context: Context, name: Name, node: Node, span: Span): Value {
  const scope = context.scope.construct(context.fresh());
  const value = selected(context, node, span);
  if (value.data) return value;
  if (returnedPointer(value)) throw new Unsupported(`\`${name.spelling}\`, which stands for the target of a function`);
  const entity = scope.declare(name);
  const dimensions = value.rank > 0 ? Array.from({ length: value.rank }, () => ({ isColon: false })) : undefined;
  const variable = context.temporary(dimensions ? AGGREGATE : irType(value.type), name.spelling);
  const place: Place = variablePlace(variable, span);
  context.emit(assign(place, value.expression), span);
  return valueIn(variableData(context, Object.assign(entity, { type: value.type, dimensions, variable }), span));
}

/** Lowers a block in which the names stand for their selectors, perhaps with a more exact type. */
function lowerAssociated(flow: Flow, associations: Association[], type?: TypeSpec): Statement[] {
  const { context } = flow;
  const scope = context.scope.construct(context.fresh());
  for (const { name, value } of associations) {
    const entity = scope.declare(name);
    if (value?.data) context.aliases.set(entity, valueIn({ ...value.data, type: type ?? value.type }));
    else entity.doubt = 'stands for something that could not be followed';
  }
  return context.within(scope, undefined, () => lowerBlock(flow));
}

export function lowerAssociate(flow: Flow, opener: SourceStatement): void {
  const associations = lowerAssociations(flow.context, opener);
  pin(
    flow.context,
    associations.map(({ value }) => value?.data),
  );
  flow.inside({ opener, closes: ({ kind }) => kind === 'endassociate' }, () => {
    emitAll(flow.context, lowerAssociated(flow, associations));
    close(flow, 'endassociate', opener, 'ASSOCIATE');
  });
}

export function lowerSelect(flow: Flow, opener: SourceStatement): void {
  const { context } = flow;
  const word = opener.text.slice(opener.rest - 4, opener.rest);
  const selector = word === 'case' ? context.attempt(opener, () => lowerSelector(context, opener)) : undefined;
  const associations = word === 'case' ? [] : lowerAssociations(context, opener);
  flow.inside({ opener, closes: ({ kind }) => kind === 'case' || kind === 'endselect' }, () => {
    const branches: Branch[] = [];
    emitAll(context, lowerBlock(flow));
    for (let head; (head = takeBranch(flow, ['case']));) {
      const statement = head;
      const span = context.span(head.span);
      const isDefault = head.tail.startsWith('default');
      const test = (): Expression => (selector ? caseTest(context, selector, statement) : unfollowed(BOOLEAN, span));
      const condition = isDefault ? undefined : context.expression(head, BOOLEAN, test);
      const type =
        word === 'type' && !isDefault ? context.attempt(head, () => guardedType(context, statement)) : undefined;
      const known = word === 'rank' ? associations.map(({ name }) => ({ name })) : associations;
      branches.push({ before: [], condition, body: lowerAssociated(flow, known, type), span });
    }
    emitBranches(
      flow,
      branches.toSorted((one, other) => Number(!one.condition) - Number(!other.condition)),
    );
    close(flow, 'endselect', opener, 'SELECT');
  });
}

function lowerSelector(context: Context, opener: SourceStatement): Value {
  const value = lowerValue(context, parseCondition(new Cursor(opener)));
  return { ...value, expression: once(context, value, context.span(opener.span)) };
}

function caseTest(context: Context, selector: Value, head: SourceStatement): Expression {
  const type = selector.type.base === 'integer' || selector.type.base === 'logical' ? WHOLE : irType(REAL);
  const compare = (operator: '==' | '>=' | '<=', node: Node | undefined): Expression[] =>
    node ? [folded(operator, selector.expression, lowerValue(context, node).expression, type)] : [];
  const tests = parseArguments(new Cursor(head)).map(({ node }) =>
    joined(
      '&&',
      node.kind === 'range' ? [...compare('>=', node.first), ...compare('<=', node.last)] : compare('==', node),
    ),
  );
  return joined('||', tests);
}

/** As a balanced tree, since a list may be long. */
function joined(operator: '&&' | '||', tests: Expression[]): Expression {
  if (tests.length <= 1) return tests[0] ?? ZERO;
  const half = tests.length >> 1;
  return folded(operator, joined(operator, tests.slice(0, half)), joined(operator, tests.slice(half)), BOOLEAN);
}

/** `TYPE IS (t)` reads like the declaration `TYPE (t)`. */
function guardedType({ scope }: Context, head: SourceStatement): TypeSpec {
  const cursor = new Cursor(head);
  cursor.expect('(');
  if (/^(?:integer|real|doubleprecision|complex|logical|character)[(*)]/.test(cursor.rest))
    return parseTypeSpec(cursor, scope);
  return { base: 'derived', name: cursor.name().name, isPolymorphic: head.text.startsWith('class', head.start), scope };
}
