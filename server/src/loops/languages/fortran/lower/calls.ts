import {
  type Call,
  type Expression,
  guessed,
  isLibraryFunction,
  POINTER,
  read,
  sequence,
  type Span,
  WHOLE_DIMENSION,
  ZERO,
} from '../../../ir';
import { Unsupported } from '../limits';
import { ANY, type Entity, holdsPointers, isProcedure, rankOf, typeOf, type TypeSpec } from '../names/entities';
import type { Scope } from '../names/scope';
import type { Argument, Part } from '../syntax/expressions';
import { handOver, passAll } from './arguments';
import { irType } from './build';
import type { Context, Value } from './context';
import type { Data } from './data';
import { combined, lowerValue, scalar, valueIn } from './expressions';
import { intrinsicFunction } from './intrinsic-functions';
import { intrinsicSubroutine, openMpRoutine } from './intrinsic-subroutines';
import { formOf, obstacleIn } from './linkage';
import {
  type Actual,
  associate,
  boundProcedures,
  candidatesAmong,
  isElemental,
  isPure,
  type Procedure,
  procedureOf,
  specificsOf,
} from './procedures';
import { construct } from './constructors';

interface Site {
  name: string;
  span: Span;
  isFunction: boolean;
  /** What the caller takes the result to be. */
  type: TypeSpec;
}

function lowerActuals(context: Context, list: Argument[] = []): Actual[] {
  return list.map(({ keyword, node }) => {
    if (node.kind === 'star') return scalar(ZERO, ANY);
    if (node.kind === 'parentheses' && node.inner.kind === 'conditional')
      throw new Unsupported('a conditional argument, which the callee may change');
    const { expression, type, rank, data } = lowerValue(context, node);
    // No callee may change the index of a running loop.
    const isIndex = data?.place.kind === 'variable' && context.indices.includes(data.place.variable);
    return { expression, type, rank, keyword, data: isIndex ? undefined : data };
  });
}

/** `name(…)`, in an expression or after CALL. */
export function callNamed(context: Context, part: Part, isFunction: boolean): Value {
  const { name, spelling, lists } = part;
  const entity = context.lookup(name);
  const span = context.span(part.span);
  const isLibrary = entity?.attributes.has('library');
  const mayBeIntrinsic = !entity || isLibrary || !(entity.doubt || isOwnProcedure(entity));
  const doubt = (entity ?? context.scope.all(name)[0])?.doubt;
  if (doubt && lists[0]?.some(({ node }) => node.kind === 'range'))
    throw new Unsupported(`\`${spelling}\`, which ${doubt}`);
  const actuals = lowerActuals(context, lists[0]);
  const type = (isFunction && (entity?.type ?? context.scope.implicitType(name))) || ANY;
  const site: Site = { name: spelling, span, isFunction, type };

  const candidates = entity?.specifics ? candidatesAmong(specificsOf(context, name), actuals) : [];
  if (candidates.length > 0)
    return callOneOf(
      context,
      site,
      candidates.map((procedure) => ({ procedure, actuals })),
    );
  if (entity?.definition)
    return construct(context, actuals, { base: 'derived', name: entity.name, scope: entity.scope }, span);
  const intrinsic = isFunction ? intrinsicFunction : intrinsicSubroutine;
  const known =
    (entity?.unit?.isInterface === false ? undefined : openMpRoutine(context, name, actuals, span)) ??
    (mayBeIntrinsic ? intrinsic(context, entity?.name ?? name, actuals, span) : undefined);
  if (known) return known;
  // The name only starts like those of a library's module, so it may be a procedure of the program's own.
  if (isLibrary && !isLibraryFunction(entity!.name) && (!isFunction || context.scope.implicitType(name)))
    return call(context, site, procedureOf(context, name, undefined), actuals);
  const sources = context.scope.all(name).map(({ missingInclude }) => missingInclude);
  if (!isFunction && sources.length > 0 && !sources.includes(undefined)) {
    // Such a file holds constants and COMMON blocks far more often than a generic interface.
    const { expression } = call(context, site, procedureOf(context, name, undefined), actuals);
    return scalar(
      sequence([guessed(`\`${spelling}\` is not declared in ${sources[0]}, which was not found`, ZERO), expression]),
      ANY,
    );
  }
  if (doubt && isFunction) throw new Unsupported(`\`${spelling}\`, which ${doubt}`);
  if (doubt || entity?.specifics) {
    return call(
      context,
      site,
      { obstacle: doubt ? `it ${doubt}` : 'none of its procedures fits the arguments' },
      actuals,
    );
  }
  return call(context, site, procedureOf(context, name, entity), actuals);
}

const isOwnProcedure = ({ attributes, unit }: Entity): boolean =>
  unit !== undefined || attributes.has('external') || attributes.has('dummy');

/** `object%name(…)`. */
export function callBound(context: Context, object: Data, part: Part, isFunction: boolean): Value {
  const actuals = lowerActuals(context, part.lists[0]);
  const site: Site = { name: part.spelling, span: context.span(part.span), isFunction, type: ANY };
  const candidates = boundProcedures(context, valueIn(object), part.name, actuals);
  if (candidates.length > 0) return callOneOf(context, site, candidates);
  const obstacle = 'it is a procedure pointer, or its type is not in view';
  return call(context, site, { obstacle }, [valueIn(object), ...actuals]);
}

/** The procedures that may implement an operator or assignment on these operands. */
export function definedBy(
  context: Context,
  name: string,
  operands: Value[],
): { procedure: Procedure; actuals: Actual[] }[] {
  const bound = operands.flatMap((object, at) =>
    object.type.base === 'derived' && (at === 0 || operands[0].type.name !== object.type.name)
      ? boundProcedures(context, object, name, operands.toSpliced(at, 1))
      : [],
  );
  return [
    ...bound,
    ...candidatesAmong(specificsOf(context, name), operands).map((procedure) => ({ procedure, actuals: operands })),
  ];
}

export function callDefined(context: Context, name: string, operands: Value[]): Value {
  const candidates = definedBy(context, name, operands);
  if (candidates.length === 0) throw new Unsupported(`\`${name}\`, whose definition for these operands is not in view`);
  const span = operands.find(({ data }) => data)?.data!.place.span ?? context.span(context.unitScope.unit.first.span);
  return callOneOf(context, { name, span, isFunction: name.startsWith('operator'), type: ANY }, candidates);
}

function callOneOf(context: Context, site: Site, candidates: { procedure: Procedure; actuals: Actual[] }[]): Value {
  const [{ procedure, actuals }] = candidates;
  if (candidates.length === 1) return call(context, site, procedure, actuals);
  const areAlike =
    site.isFunction && candidates.every(({ procedure: { signature } }) => signature && isPure(signature));
  const obstacle = 'the types of the arguments do not tell which of its procedures runs';
  return call(context, site, { signature: areAlike ? procedure.signature : undefined, obstacle }, actuals);
}

function call(context: Context, site: Site, procedure: Procedure, actuals: Actual[]): Value {
  const { name, span, isFunction } = site;
  const { signature } = procedure;
  const ordered =
    signature && isFunction === (signature.result !== undefined) ? associate(signature, actuals) : undefined;
  const obstacle = procedure.obstacle ?? (signature && ordered && obstacleIn(signature, ordered));
  if (obstacle ?? (signature && !ordered)) context.notes.unfollowed.add(signature?.unit.name ?? name.toLowerCase());
  if (!isFunction) context.reshaped.push(undefined);
  if (!signature || !ordered) {
    const note = signature ? 'the arguments do not match its dummies' : procedure.obstacle;
    const linked = !signature && procedure.linkName && { callee: procedure.linkName, passes: actuals.map(formOf) };
    const handed = actuals.map(handOver);
    const type = irType(site.type);
    return scalar(
      { kind: 'call', callee: `?${name}`, name, arguments: handed, note, type, span, ...linked },
      site.type,
    );
  }
  const { result } = signature;
  const type = result ? typeOf(result) : ANY;
  const isPointer = result?.attributes.has('pointer');
  const after: Expression[] = [];
  const node: Call = {
    kind: 'call',
    callee: obstacle ? `?${name}` : (procedure.linkName ?? signature.id),
    name,
    arguments: passAll(context, signature, ordered, span, isFunction ? undefined : after),
    note: obstacle ?? (procedure.linkName && 'only its interface is'),
    type: isPointer ? POINTER : irType(type),
    span,
  };
  if (!obstacle && !procedure.linkName) context.notes.callees.add(signature.unit);
  if (isPure(signature)) trustAsPure(node, signature);
  if (!result) return scalar(after.length > 0 ? sequence([node, ...after]) : node, type);
  const rank = isElemental(signature) ? Math.max(0, ...actuals.map(({ rank }) => rank)) : rankOf(result);
  const target =
    isPointer &&
    read({ kind: 'pointee', pointer: node, index: rank > 0 ? WHOLE_DIMENSION : ZERO, type: irType(type), span });
  if (target) return { expression: target, type, rank };
  return rank > 0 ? combined([scalar(node, type)], type, rank) : scalar(node, type);
}

/** A PURE procedure writes only through its arguments. */
function trustAsPure(node: Call, { dummies, result }: Scope): void {
  const leadsFurther = (dummy: Entity): boolean =>
    isProcedure(dummy) || dummy.attributes.has('pointer') || holdsPointers(typeOf(dummy));
  if (dummies.some((dummy) => dummy && leadsFurther(dummy))) return;
  const isWritten = ({ attributes }: Entity): boolean => !result && !attributes.has('in') && !attributes.has('value');
  node.reach = { writtenArguments: dummies.flatMap((dummy, at) => (dummy && isWritten(dummy) ? [at] : [])) };
}
