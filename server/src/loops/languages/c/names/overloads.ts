import type { Context } from '../model/context';
import type { Operand } from '../model/operands';
import { signatureOf } from './linkage';
import { CONSTRUCTOR, CONVERSION, overloadsOf, type Entity, type FunctionEntity } from '../model/scope';
import { instantiateFunction } from './templates';
import {
  decayed,
  derivesFrom,
  holdsPointer,
  isArithmetic,
  isClass,
  isTemplateParameter,
  promoted,
  typeKey,
  withoutReference,
  type CType,
  isUnseenClass,
  mayBeNumber,
} from '../model/types';

/** How well an argument fits a parameter; lower is better. */
const EXACT = 0;
const ADJUSTED = 1;
const PROMOTED = 2;
const CONVERTED = 3;
const USER_CONVERTED = 4;
/** One of the types is not known, so no other candidate can be said to be better. */
const UNSURE = 5;
const UNFIT = 6;

interface Candidate {
  entity: FunctionEntity | undefined;
  isTemplate: boolean;
  ranks: number[];
}

export interface Arguments {
  /** The object that a member is called on. For an operator, it is the first operand of a function that is no member. */
  self?: Operand;
  operands: Operand[];
  explicit?: Entity[];
  isOperator?: boolean;
}

export const operandsFor = (entity: FunctionEntity, { self, operands, isOperator }: Arguments): Operand[] =>
  isOperator && self && !entity.record ? [self, ...operands] : operands;

/** The function that C++ would call: `undefined` if none fits, and `unsure` if that is beyond what is known here. */
export function chooseOverload(
  context: Context,
  overloads: FunctionEntity[],
  given: Arguments,
): FunctionEntity | 'unsure' | undefined {
  if (!context.env.cpp) return overloads.length === 1 ? overloads[0] : 'unsure';
  const fitting = overloads
    .flatMap((each) => candidate(context, each, given) ?? [])
    .filter(({ ranks }) => !ranks.includes(UNFIT));
  if (fitting.some(({ entity }) => entity && mayLoseToCopy(entity, given.operands))) return 'unsure';
  if (fitting.length <= 1) return fitting.length === 0 ? undefined : (fitting[0].entity ?? 'unsure');
  const beats = (a: Candidate, b: Candidate): boolean => {
    if (a.ranks.some((rank, at) => rank > b.ranks[at] || (b.ranks[at] === UNSURE && rank !== UNSURE && rank > EXACT)))
      return false;
    return (
      a.ranks.some((rank, at) => rank < b.ranks[at]) || (!a.isTemplate && b.isTemplate && !a.ranks.includes(UNSURE))
    );
  };
  return fitting.find((a) => fitting.every((b) => a === b || beats(a, b)))?.entity ?? 'unsure';
}

/**
 * An operand whose class is not known may be, or turn into, one of the class that it initialises or is assigned to. It
 * is then copied by a function that need not be declared, or built in place.
 */
function mayLoseToCopy({ name, record, type }: FunctionEntity, operands: Operand[]): boolean {
  if (!record || operands.length !== 1 || (name !== record.name && name !== 'operator=')) return false;
  const [{ type: given }] = operands;
  const own: CType = { kind: 'record', record };
  const wanted = type.parameters[0] && withoutReference(type.parameters[0].type);
  if (name === 'operator=' && wanted?.kind === 'record' && wanted.record === record) return false;
  if (given.kind === 'library') return given.name === 'atomic' && wanted?.kind !== 'library';
  if (given.kind === 'record')
    return (wanted?.kind !== 'record' || !isOrDerives(given, wanted)) && mayConvertTo(given, own);
  if (given.kind !== 'unknown' || !isUnseenClass(given)) return false;
  // The guess that it is a number would not be stated on the loops that then take the pointers for new ones.
  if (mayBeNumber(given) && (given.parameter || !holdsPointer(own))) return false;
  return given.name === '' || (wanted?.kind !== 'unknown' && wanted?.kind !== 'library');
}

const isOrDerives = (type: CType, base: CType): boolean => typeKey(type) === typeKey(base) || derivesFrom(type, base);

function mayConvertTo(from: CType & { kind: 'record' }, to: CType): boolean {
  if (isOrDerives(from, to)) return false;
  return overloadsOf(from.record.scope.member(CONVERSION)).some(
    ({ template, type }) => template !== undefined || isOrDerives(withoutReference(type.result), to),
  );
}

function candidate(context: Context, declared: FunctionEntity, given: Arguments): Candidate | undefined {
  const operands = operandsFor(declared, given);
  const { parameters, variadic } = declared.type;
  const required =
    parameters.filter(({ fallback }) => !fallback).length - Number(variadic && declared.template !== undefined);
  if (operands.length < required || (operands.length > parameters.length && !variadic)) return undefined;
  const isTemplate = declared.template !== undefined;
  const entity = isTemplate ? instantiateFunction(context, declared, given.explicit ?? [], operands) : declared;
  const ranks = operands.map((operand, at) => {
    const parameter = (entity ?? declared).type.parameters[at] as { type: CType } | undefined;
    return parameter ? rank(operand, parameter.type) : USER_CONVERTED;
  });
  if (given.self && declared.record)
    ranks.unshift(Boolean(given.self.type.const) === Boolean(declared.type.const) ? EXACT : ADJUSTED);
  else if (given.self && !given.isOperator) ranks.unshift(EXACT);
  return { entity, isTemplate, ranks };
}

function rank(operand: Operand, parameter: CType): number {
  if (parameter.kind !== 'reference') return rankTypes(operand, parameter);
  const { target, rvalue } = parameter;
  const fit = rankTypes(operand, target.kind === 'array' ? decayed(target) : target);
  if (fit !== EXACT) return fit;
  const isLvalue = (operand.place ?? operand.bind) !== undefined && !operand.expiring;
  const keepsConst = Boolean(target.const) === Boolean(operand.type.const);
  const isPreferred = isLvalue ? !rvalue && keepsConst : rvalue && (keepsConst || !operand.place);
  return isPreferred ? EXACT : isLvalue && rvalue ? PROMOTED : target.const ? ADJUSTED : PROMOTED;
}

function rankTypes({ type, value }: Operand, to: CType): number {
  const from = decayed(type);
  if (signatureOf(from) === signatureOf(to)) return EXACT;
  // Which of `long` and `long long` a name such as `int64_t` stands for depends on the system.
  if (typeKey(from) === typeKey(to) && from.kind !== 'pointer') return to.enumeration ? UNFIT : ADJUSTED;
  if (from.kind === 'unknown' || to.kind === 'unknown') {
    return (isArithmetic(from) && to.kind === 'container') || (isArithmetic(to) && from.kind === 'container')
      ? UNFIT
      : UNSURE;
  }
  if (isArithmetic(from) && isArithmetic(to)) {
    return typeKey(promoted(from)) === typeKey(to) || (typeKey(from) === 'float' && typeKey(to) === 'double')
      ? PROMOTED
      : CONVERTED;
  }
  if (from.kind === 'pointer' && to.kind === 'pointer') return rankTargets(from.target, to.target);
  if (to.kind === 'pointer' && (value?.kind === 'integer' || (to.wrapper && from.kind === 'container')))
    return CONVERTED;
  if ((from.kind === 'pointer' && to.kind === 'bool') || derivesFrom(from, to)) return CONVERTED;
  if (from.kind === 'library' && (to.kind === 'library' || from.name === 'atomic')) return CONVERTED;
  if (to.kind === 'container' && to.shape === 'string' && from.kind === 'pointer') return USER_CONVERTED;
  if (from.kind === 'record' && (!from.record.complete || from.record.bases.some(({ kind }) => kind !== 'record')))
    return UNSURE;
  const constructors = to.kind === 'record' ? overloadsOf(to.record.scope.names.get(CONSTRUCTOR)) : [];
  // Only one conversion is made, so a constructor that takes another record than this, as a copy's does, is no way.
  const takesIt = (wanted: CType): boolean =>
    wanted.kind !== 'record' || typeKey(from) === typeKey(wanted) || derivesFrom(from, wanted);
  const converts = constructors.some(
    ({ type: { parameters }, template }) =>
      parameters.length > 0 &&
      (parameters.length === 1 || parameters[1].fallback) &&
      (template || takesIt(withoutReference(parameters[0].type))),
  );
  return converts || (from.kind === 'record' && from.record.scope.member(CONVERSION)) ? USER_CONVERTED : UNFIT;
}

function rankTargets(from: CType, to: CType): number {
  if (typeKey(from) === typeKey(to))
    return from.const && !to.const ? UNFIT : to.const && !from.const ? ADJUSTED : EXACT;
  if (from.kind === 'pointer' && to.kind === 'pointer') return Math.max(ADJUSTED, rankTargets(from.target, to.target));
  if (from.kind === 'void' || to.kind === 'void' || derivesFrom(from, to)) return CONVERTED;
  return isArithmetic(from) && isArithmetic(to) && from.kind !== 'unknown' && to.kind !== 'unknown' ? UNFIT : UNSURE;
}

/** Whether `operator` may be something other than the built-in one on these operands. */
export function mayBeOverloaded(context: Context, operator: string, operands: Operand[]): boolean {
  const isOverloadedHere = ({ type }: Operand): boolean =>
    type.kind === 'unknown' && type.parameter === true && context.env.overloadedOperators.has(`operator${operator}`);
  return (
    operands.some((each) => isClass(each.type) || isOverloadedHere(each)) || isRedefined(context, operator, operands)
  );
}

/**
 * Whether a declaration in view may replace an operator that these operands have built in: any on an enumeration, and
 * `,`, `&&`, `||` and unary `&` on a class.
 */
export function isRedefined({ env }: Context, operator: string, operands: Operand[]): boolean {
  const takes = (declared: FunctionEntity): boolean => {
    const { record, type } = declared;
    const own: CType[] = record ? [{ kind: 'record', record }] : [];
    const wanted = [...own, ...type.parameters.map((parameter) => withoutReference(parameter.type))];
    if (wanted.length !== operands.length) return false;
    const isOwnType = (given: CType, at: number): boolean =>
      given.enumeration !== undefined
        ? given.enumeration === wanted[at].enumeration || isTemplateParameter(wanted[at])
        : isClass(given) && rankTypes(operands[at], wanted[at]) !== UNFIT;
    const needsClass = (parameter: CType, at: number): boolean =>
      isClass(parameter) && rankTypes(operands[at], parameter) === UNFIT;
    return operands.some((each, at) => isOwnType(each.type, at)) && !wanted.some(needsClass);
  };
  return env.declaredOperators.get(`operator${operator}`)?.some(takes) ?? false;
}
