import {
  address,
  sequence,
  variablePlace,
  ZERO,
  type Expression,
  type Routine,
  type Span,
  type Variable,
} from '../../../ir';
import { Context } from '../model/context';
import {
  lvalue,
  opaqueNode,
  referred,
  rvalue,
  unknownAction,
  unknownResult,
  valueOf,
  variableOperand,
  type Operand,
} from '../model/operands';
import { Scope, type Closure, type VariableEntity } from '../model/scope';
import { BOOL, decayed, irType, isArithmetic, VOID, withoutReference, type CType } from '../model/types';
import { readDeclarator } from '../names/declarators';
import { child, childOfType, namedChildren, type Node } from '../syntax/tree';
import { passedAs } from './conversions';
import { endOfTemporary } from './destructors';
import { lowerExpression } from './expressions';
import { construct } from './objects';
import { withDirectives } from './pragmas';
import { declareParameters } from './routines';
import { lowerReturn, lowerStatement } from './statements';

/** Reads a body as a routine of its own. `source` gives the object that a captured variable stands for. */
function makeClosure(
  maker: Context,
  scope: Scope,
  source: (outer: VariableEntity) => VariableEntity,
  fill: (inner: Context) => Variable[],
): Closure {
  const inner = new Context(
    maker.env,
    maker.unit,
    new Scope(scope),
    maker.listed,
    `${maker.id}::${maker.unique('lambda')}`,
    maker.lowered,
    maker,
  );
  const top = inner.output;
  const captured: VariableEntity[] = [];
  const proxies = new Map<Variable, VariableEntity>();
  inner.resultType = { kind: 'auto' };
  inner.capture = (outer) => {
    if (!proxies.has(outer.variable)) {
      const entity = source(outer);
      const variable: Variable = {
        ...outer.variable,
        id: inner.unique(outer.variable.name),
        storage: 'reference',
        addressable: entity.variable.type.kind === 'aggregate' || undefined,
      };
      // Whether the maker takes the variable's address is known only at its end.
      for (let owner: Context | undefined = maker; owner; owner = owner.maker)
        owner.captures.push(
          { proxy: variable, variable: entity.variable },
          { proxy: variable, variable: outer.variable },
        );
      inner.locals.set(variable, top);
      captured.push(entity);
      proxies.set(outer.variable, { kind: 'variable', variable, type: entity.type });
    }
    return proxies.get(outer.variable)!;
  };
  let declared: Variable[] = [];
  inner.body(() => (declared = fill(inner)), { start: 0, end: 0 });
  const parameters = [...declared, ...[...proxies.values()].map(({ variable }) => variable)];
  const routine: Routine = {
    id: inner.id,
    name: 'lambda',
    parameters,
    body: inner.output,
    allCallsInView: true,
    length: maker.lowered.length,
  };

  const escape = (): void => {
    if (!routine.allCallsInView) return;
    routine.allCallsInView = false;
    for (const { variable, type } of captured) {
      variable.addressable = true;
      if (type.kind === 'closure') type.closure.escape();
    }
  };
  return {
    routine,
    parameters: [],
    result: inner.resultType.kind === 'auto' ? VOID : inner.resultType,
    captured,
    maker,
    escape,
  };
}

export function lowerLambda(context: Context, node: Node): Operand {
  if (!context.readsOwnTokens || context.probes > 0 || child(node, 'template_parameters'))
    return opaqueNode(context, 'this lambda', node);
  const span = context.span(node);
  const captures = child(node, 'captures')!;
  const { tokens } = context.unit;
  const steps: Expression[] = [];
  const copyOf = (name: string, operand: Operand, type: CType): VariableEntity => {
    const copy = context.temporary(type, span, name);
    steps.push(...construct(context, copy, type, [operand], span), ...endOfTemporary(context, type, span));
    return { kind: 'variable', variable: copy.variable, type };
  };

  const scope = new Scope(context.scope);
  const listed = new Map<string, boolean>();
  for (const capture of namedChildren(captures)) {
    const isReference = capture.text === '&' || tokens[capture.first - 1].text === '&';
    if (capture.type === 'identifier') listed.set(capture.text, isReference);
    if (capture.type !== 'lambda_capture_initializer') continue;
    const name = child(capture, 'left')!.text;
    const operand = lowerExpression(context, child(capture, 'right')!);
    listed.set(name, true);
    scope.names.set(
      name,
      copyOf(name, operand, isReference ? { kind: 'reference', target: operand.type } : decayed(operand.type)),
    );
  }
  if (
    tokens
      .slice(captures.first, captures.last)
      .some(({ text }, at, all) => text === '*' && all[at + 1]?.text === 'this')
  ) {
    steps.push(unknownAction(context, 'a lambda that copies `*this`', [], span));
  }
  const byDefault = childOfType(captures, 'lambda_default_capture')?.text !== '=';
  const source = (outer: VariableEntity): VariableEntity => {
    const { name, synthetic } = outer.variable;
    const entity = context.reach(outer);
    if (name === 'this' || synthetic || (listed.get(name) ?? byDefault)) return entity;
    const type = withoutReference(entity.type);
    const operand = variableOperand(context, entity, span);
    return copyOf(
      name,
      type.kind === 'array' ? rvalue({ kind: 'read', place: operand.place! }, type, span) : operand,
      type,
    );
  };

  const declarator = child(node, 'declarator');
  let parameters: CType[] = [];
  const closure = makeClosure(context, scope, source, (inner) => {
    const { type } = readDeclarator(inner, declarator, { kind: 'auto' });
    if (type.kind === 'function') inner.resultType = type.result;
    const declared = declareParameters(inner, child(declarator, 'parameters'));
    parameters = declared.map((each) => each.type);
    lowerStatement(inner, child(node, 'body')!);
    return declared.map(({ variable }) => variable);
  });
  context.lowered.routines.push(closure.routine);
  closure.parameters = parameters;
  closure.isMutable = tokens.slice(captures.last, child(node, 'body')!.first).some(({ text }) => text === 'mutable');
  closure.birthmark = context.temporary(BOOL, span).variable;
  return rvalue(sequence([...steps, ZERO]), { kind: 'closure', closure }, span);
}

/** `before` makes the closure, and its copies, if it is called on the spot. */
export function callClosure(
  context: Context,
  closure: Closure,
  operands: Operand[],
  span: Span,
  before: Expression[] = [],
): Operand {
  const { routine, parameters, result, captured } = closure;
  let reacher: Context | undefined = context;
  while (reacher && reacher !== closure.maker) reacher = reacher.maker;
  // An `auto` parameter was read as a number.
  const fits = (type: CType, at: number): boolean => {
    const wanted = withoutReference(type);
    return wanted.kind !== 'unknown' || !wanted.parameter || isArithmetic(operands[at].type);
  };
  if (closure.isCopied) {
    closure.escape();
    return unknownResult(context, 'a call of a `mutable` lambda that has been copied', operands, span, result);
  }
  if ((!reacher && captured.length > 0) || operands.length !== parameters.length || !parameters.every(fits)) {
    closure.escape();
    return unknownResult(
      context,
      reacher ? 'a call of a generic lambda' : 'a call of a lambda from another function',
      operands,
      span,
      result,
    );
  }
  if (!reacher) closure.escape();
  const passed = operands.map((operand, at) => passedAs(context, operand, parameters[at]));
  const namedWith = context === closure.maker ? closure.birthmark : undefined;
  const shared = captured.map((entity) =>
    address({ ...variablePlace(context.reach(entity).variable, span), ...(namedWith && { namedWith }) }),
  );
  const call: Expression = {
    kind: 'call',
    callee: routine.id,
    name: routine.name,
    arguments: [...passed, ...shared],
    type: irType(result),
    span,
  };
  return referred(rvalue(sequence([...before, ...endOfTemporary(context, result, span), call]), result, span));
}

/** GNU's `({ …; value; })` is a lambda that is called on the spot, unless it may jump out. */
export function lowerStatementExpression(context: Context, block: Node): Operand {
  const jumps = ({ type, children }: Node): boolean =>
    /^(?:return|goto|break|continue)_statement$/.test(type) || children.some(jumps);
  if (!context.readsOwnTokens || context.probes > 0 || jumps(block))
    return opaqueNode(context, 'a statement expression with a jump in it', block);
  const items = namedChildren(block);
  const closure = makeClosure(
    context,
    context.scope,
    (outer) => context.reach(outer),
    (inner) => {
      items.forEach((item, at) => {
        if (at < items.length - 1 || item.type !== 'expression_statement') lowerStatement(inner, item);
        else withDirectives(inner, item.first, () => lowerReturn(inner, namedChildren(item)[0], item));
      });
      return [];
    },
  );
  closure.routine.name = '({ … })';
  context.lowered.routines.push(closure.routine);
  return callClosure(context, closure, [], context.span(block));
}

/** Calls a routine that stands for a library function. `fill` emits its body, and gives its result if it has one. */
export function callHelper(
  context: Context,
  name: string,
  operands: Operand[],
  span: Span,
  fill: (inner: Context, parameters: Operand[]) => Operand | undefined,
): Operand | undefined {
  if (!context.readsOwnTokens || context.probes > 0) return undefined;
  const types = operands.map(({ type }) => decayed(type));
  const closure = makeClosure(
    context,
    context.scope,
    (outer) => context.reach(outer),
    (inner) => {
      const parameters = types.map((type) => Object.assign(inner.local(name, type), { synthetic: true }));
      const result = fill(
        inner,
        parameters.map((each, at) => lvalue(variablePlace(each, operands[at].span), types[at])),
      );
      if (result) {
        inner.resultType = decayed(result.type);
        inner.emit({ kind: 'return', value: valueOf(inner, result), span });
      }
      return parameters;
    },
  );
  closure.routine.name = name;
  context.lowered.helpers.push(closure.routine);
  return callClosure(context, { ...closure, parameters: types }, operands, span);
}
