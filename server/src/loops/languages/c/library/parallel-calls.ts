// Parallel loops that are written as calls: `std::for_each`, `transform` and `generate` with a parallel policy, and Kokkos'.
import {
  assign,
  type Clause,
  evaluate,
  type Expression,
  input,
  integer,
  type Loop,
  ONE,
  read,
  type Span,
  type Statement,
  unfollowed,
  ZERO,
} from '../../../ir';
import { builtInBinary } from '../model/arithmetic';
import { overloadedOperator } from '../lower/calls';
import type { Context } from '../model/context';
import { lowerExpression } from '../lower/expressions';
import { callClosure } from '../lower/lambdas';
import { bindLocal } from '../lower/locals';
import { lvalue, type Operand, pointee, rvalue, unknownAction, valueOf } from '../model/operands';
import { lowerStatement } from '../lower/statements';
import { parameterNodes, readDeclarator, readSpecifiers } from '../names/declarators';
import { irType, isArithmetic, LONG, withoutReference } from '../model/types';
import { child, childOfType, namedChildren, type Node } from '../syntax/tree';

/** What a call does, as a nest of loops. */
interface Plan {
  ranges: { first: Expression; limit: Expression }[];
  function: Node;
  /** What the function is given in an iteration. */
  operands(indices: Expression[]): Operand[];
  /** Where its result goes. */
  result?(indices: Expression[]): Operand;
  /** What `parallel_reduce` stores its results in, or its reducers. */
  totals?: Node[];
}

const CALLEE = /^(?:::)?(?:Kokkos::(parallel_(?:for|reduce|scan))|(std::)?(\w+))$/;
/** Of the algorithms that are followed, without the policy. */
const ARGUMENT_COUNTS = new Map([
  ...['for_each', 'for_each_n', 'generate', 'generate_n'].map((name): [string, number[]] => [name, [3]]),
  ['transform', [4, 5]],
]);
const PARALLEL_POLICY = /(?:^|::)(?:par|par_unseq|unseq)$/;
const SERIAL_POLICY = /^(?:Kokkos::)?\w+Policy<[^(]*\bSerial\b/;
const REDUCERS: Record<string, string | undefined> = { Sum: '+', Prod: '*', Min: 'min', Max: 'max' };

const spelled = ({ unit }: Context, { first, last }: Node): string =>
  unit.tokens
    .slice(first, last + 1)
    .map(({ text }) => text)
    .join('');

/** False if the call is not one of these, or not in a form that is known. */
export function lowerParallelCall(context: Context, call: Node): boolean {
  const name = parallelNameOf(context, call);
  const callee = child(call, 'function')!;
  const given = namedChildren(child(call, 'arguments'));
  const isKokkos = name?.startsWith('parallel_');
  if (!name || !(isKokkos || (ARGUMENT_COUNTS.has(name) && isParallelPolicy(context, given[0])))) return false;
  let plan: Plan | undefined;
  const setup = context.collect(
    () => (plan = isKokkos ? planKokkos(context, name, given) : planAlgorithm(context, name, given)),
  );
  if (!plan) return false;
  context.block(() => {
    setup.forEach((each) => context.emit(each));
    emitLoops(context, plan!, callee, call);
  }, context.span(call));
  return true;
}

/** For a call that is not lowered as a loop: if it may run the program's code in parallel, no rule says that it is safe. */
export function noteParallelCall(context: Context, call: Node): void {
  const name = parallelNameOf(context, call);
  if (!name) return;
  const span = context.span(child(call, 'function')!);
  context.emit({
    kind: 'region',
    directive: { dialect: 'call', constructs: [`${name} in this form`], clauses: [], span },
    body: [],
  });
}

function parallelNameOf(context: Context, call: Node): string | undefined {
  if (!context.env.cpp || !context.readsOwnTokens || context.probes > 0) return undefined;
  const given = namedChildren(child(call, 'arguments'));
  if (given.length < 2) return undefined;
  const [, kokkos, qualifier, name] = CALLEE.exec(spelled(context, child(call, 'function')!)) ?? [];
  if (kokkos) return given.some((node) => SERIAL_POLICY.test(spelled(context, node))) ? undefined : kokkos;
  if (!name) return undefined;
  const takesCode =
    ARGUMENT_COUNTS.has(name) || name.startsWith('transform_') || given.at(-1)!.type === 'lambda_expression';
  if (takesCode && isParallelPolicy(context, given[0])) return name;
  // One argument more than the serial form takes is a policy that was chosen elsewhere.
  const isStandard = qualifier !== undefined || context.scope.lookup(name) === undefined;
  const hasPolicy = isStandard && given.length === (ARGUMENT_COUNTS.get(name)?.at(-1) ?? NaN) + 1;
  return hasPolicy && !/(?:^|::)seq$/.test(spelled(context, given[0])) ? name : undefined;
}

const isParallelPolicy = (context: Context, policy: Node): boolean => PARALLEL_POLICY.test(spelled(context, policy));

function kept(context: Context, operand: Operand, name: string): Operand {
  const place = context.temporary(operand.type, operand.span, name);
  context.evaluate(assign(place, valueOf(context, operand)), operand.span);
  return rvalue(read(place), operand.type, operand.span);
}

function planAlgorithm(context: Context, name: string, [, ...given]: Node[]): Plan | undefined {
  // The library chooses which iterations share a copy of a lambda that changes its captures.
  if (!ARGUMENT_COUNTS.get(name)!.includes(given.length) || isMutable(given.at(-1)!)) return undefined;
  const operands = given.slice(0, -1).map((node) => lowerExpression(context, node));
  const [first, end, ...others] = operands.map((operand) =>
    operand.type.kind === 'array'
      ? rvalue(valueOf(context, operand), { kind: 'pointer', target: operand.type.element }, operand.span)
      : operand,
  );
  const isCounted = name.endsWith('_n');
  if (![first, ...others, ...(isCounted ? [] : [end])].every(({ type }) => type.kind === 'pointer')) return undefined;
  const starts = [first, ...others].map((start, at) =>
    kept(context, start, spelled(context, given[at === 0 ? 0 : at + 1])),
  );
  const limit = valueOf(context, isCounted ? end : builtInBinary(context, '-', end, starts[0], end.span));
  const element = ({ value, type, span }: Operand, index: Expression): Operand => {
    const target = type.kind === 'pointer' ? type.target : type;
    return lvalue(pointee(value!, index, target, span), target);
  };
  const output = /^(?:transform|generate)/.test(name) ? starts.pop() : undefined;
  return {
    ranges: [{ first: ZERO, limit }],
    function: given.at(-1)!,
    operands: ([index]) => starts.map((start) => element(start, index)),
    result: output && (([index]) => element(output, index)),
  };
}

function planKokkos(context: Context, name: string, written: Node[]): Plan | undefined {
  if (name === 'parallel_scan') return undefined;
  const lambdaAt = written.findIndex(({ type }) => type === 'lambda_expression');
  const at = lambdaAt >= 0 ? lambdaAt : name === 'parallel_for' ? written.length - 1 : -1;
  const [policy, body, ...totals] = at > 0 ? written.slice(at - 1) : [];
  const ranges = policy && rangesOf(context, policy, body);
  if (!ranges || (lambdaAt >= 0 && parametersOf(body).length !== ranges.length + totals.length)) return undefined;
  if (totals.length > 0 && !canInline(body)) return undefined;
  const span = context.span(policy);
  return { ranges, function: body, totals, operands: (indices) => indices.map((index) => rvalue(index, LONG, span)) };
}

const parametersOf = (lambda: Node): Node[] => parameterNodes(child(child(lambda, 'declarator'), 'parameters'));

/** A count, a `RangePolicy` or an `MDRangePolicy`. Teams have their own ways to wait and share, which are not followed. */
function rangesOf(context: Context, policy: Node, body: Node): Plan['ranges'] | undefined {
  const number = (node: Node): Expression => valueOf(context, lowerExpression(context, node));
  const made =
    policy.type === 'call_expression'
      ? /^(?:Kokkos::)?(\w+Policy|\w+Range)\b/.exec(spelled(context, policy))?.[1]
      : undefined;
  const bounds = namedChildren(child(policy, 'arguments'));
  if (made === 'RangePolicy' && bounds.length >= 2) {
    const [first, limit] = bounds.filter((bound) => !/ChunkSize/.test(spelled(context, bound))).slice(-2);
    return [{ first: number(first), limit: number(limit) }];
  }
  if (made === 'MDRangePolicy') {
    const [firsts, limits] = bounds.filter(({ type }) => type === 'initializer_list').map(namedChildren) as [
      Node[]?,
      Node[]?,
    ];
    return limits?.length && limits.length === firsts?.length
      ? limits.map((limit, at) => ({ first: number(firsts[at]), limit: number(limit) }))
      : undefined;
  }
  if (made) return undefined;
  const count = lowerExpression(context, policy);
  if (isArithmetic(count.type)) return [{ first: ZERO, limit: valueOf(context, count) }];
  // A policy that was made elsewhere is a range if the lambda takes a number.
  const [parameter] = parametersOf(body);
  const isRange = parameter && readSpecifiers(context, parameter).kind === 'integer' && parametersOf(body).length === 1;
  return isRange ? [{ first: ZERO, limit: input(irType(LONG), count.span) }] : undefined;
}

/** A capture by value is constant, so reading the original is the same. */
const canInline = (lambda: Node): boolean =>
  lambda.type === 'lambda_expression' &&
  !childOfType(child(lambda, 'captures')!, 'lambda_capture_initializer') &&
  !isMutable(lambda);

const isMutable = (lambda: Node): boolean =>
  child(lambda, 'declarator')?.children.some(({ text }) => text === 'mutable') ?? false;

function emitLoops(context: Context, plan: Plan, callee: Node, call: Node): void {
  const [span, keyword] = [context.span(call), context.span(callee)];
  const indices = plan.ranges.map(() => context.temporary(LONG, keyword, 'index'));
  const clauses: Clause[] = [];
  if (indices.length > 1)
    clauses.push({ name: 'collapse', words: [], variables: [], value: integer(indices.length), span: keyword });
  const partials = (plan.totals ?? []).map((total, at) => {
    const node = parametersOf(plan.function)[indices.length + at];
    const declarator = readDeclarator(context, child(node, 'declarator'), readSpecifiers(context, node));
    const type = withoutReference(declarator.type);
    const variable = context.local(declarator.name?.text ?? 'total', type);
    context.emit({ kind: 'declare', variable });
    const reducer =
      total.type === 'call_expression' ? (/^(?:Kokkos::)?(\w+)</.exec(spelled(context, total))?.[1] ?? 'Sum') : 'Sum';
    clauses.push({
      name: 'reduction',
      modifier: REDUCERS[reducer] ?? reducer,
      words: [variable.name],
      variables: [variable],
      span: context.span(total),
    });
    return { kind: 'variable' as const, variable, type };
  });
  const [operands, result] = [plan.operands(indices.map(read)), plan.result?.(indices.map(read))];
  const inner = context.collect(() =>
    context.block(() => {
      if (!canInline(plan.function)) return callFunction(context, plan.function, operands, result);
      for (const partial of partials) context.scope.names.set(partial.variable.name, partial);
      inline(context, plan.function, operands, result);
    }, span),
  );
  const [loop] = plan.ranges.reduceRight((body, { first, limit }, level): Statement[] => {
    const header = { kind: 'range' as const, index: indices[level].variable, first, limit, exclusive: true, step: ONE };
    const own: Span = { ...keyword };
    const made: Loop = {
      kind: 'loop',
      header,
      body,
      span,
      keyword: own,
      headerSpan: own,
      directiveObstacle: 'It is a parallel call already.',
    };
    return [level > 0 || !context.listed ? { ...made, hidden: true } : made];
  }, inner);
  context.emit({
    kind: 'region',
    directive: { dialect: 'call', constructs: ['parallel', 'for'], clauses, span: keyword },
    body: [loop],
  });
  for (const total of plan.totals ?? []) {
    const isReducer = total.type === 'call_expression' && /^(?:Kokkos::)?\w+</.test(spelled(context, total));
    const target = lowerExpression(context, isReducer ? (namedChildren(child(total, 'arguments'))[0] ?? total) : total);
    const { place } = target;
    const isNumber = place && isArithmetic(target.type);
    context.evaluate(
      isNumber ? assign(place, unfollowed(place.type, span)) : unknownAction(context, 'this reducer', [target], span),
      span,
    );
  }
}

function callFunction(context: Context, node: Node, operands: Operand[], result: Operand | undefined): void {
  const span = context.span(node);
  const callee = lowerExpression(context, node);
  const { type } = callee;
  const value =
    type.kind === 'closure'
      ? callClosure(context, type.closure, operands, span, callee.value ? [callee.value] : [])
      : overloadedOperator(context, '()', [callee, ...operands], span);
  context.evaluate(result ? assign(result.place!, valueOf(context, value)) : valueOf(context, value), span);
}

/** Lowers the lambda's body as that of the loop, so that its accesses are marked where they stand. */
function inline(context: Context, lambda: Node, operands: Operand[], result: Operand | undefined): void {
  for (const [at, node] of parametersOf(lambda).slice(0, operands.length).entries())
    bindLocal(
      context,
      readDeclarator(context, child(node, 'declarator'), readSpecifiers(context, node)),
      operands[at],
      context.span(node),
    );
  const { resultType, breakTarget, continueTarget } = context;
  const cleanups = context.cleanups.splice(0);
  context.resultType = result?.type ?? { kind: 'void' };
  const body = context.collect(() => lowerStatement(context, child(lambda, 'body')!));
  Object.assign(context, { resultType, breakTarget, continueTarget });
  context.cleanups.push(...cleanups);

  const label = context.unique('return');
  const withoutReturns = (statements: Statement[]): Statement[] =>
    statements.flatMap((each): Statement | Statement[] => {
      if (each.kind === 'if')
        return { ...each, then: withoutReturns(each.then), otherwise: withoutReturns(each.otherwise) };
      if (each.kind === 'loop' || each.kind === 'region') return { ...each, body: withoutReturns(each.body) };
      if (each.kind !== 'return') return each;
      const { value, span } = each;
      const stored = value ? [evaluate(result ? assign(result.place!, value) : value, span)] : [];
      return [...stored, { kind: 'goto', label, span }];
    });
  for (const statement of [...withoutReturns(body), { kind: 'label' as const, label }]) context.emit(statement);
}
