import type { Expression, Place, Span } from '../../../ir';
import { converted, truthOf } from './arithmetic';
import { callChosen } from './calls';
import type { Context } from './context';
import { endOfTemporary } from './destructors';
import { discarded, lowerArguments, lowerExpression, probe, valuesOf } from './expressions';
import { constructContainer, firstElement } from '../library/containers';
import { constructLibraryObject, libraryScalar } from '../library/classes';
import {
  address,
  assign,
  elementPlace,
  integer,
  lvalue,
  opaque,
  placeAfter,
  placeOf,
  pointee,
  pure,
  read,
  rvalue,
  sequence,
  valueOf,
  ZERO,
  type Operand,
} from './operands';
import { chooseOverload } from '../names/overloads';
import { storageOf } from './places';
import {
  CONSTRUCTOR,
  CONVERSION,
  overloadsOf,
  Scope,
  type Field,
  type FunctionEntity,
  type RecordType,
} from '../names/scope';
import { namedChildren, type Node } from '../syntax/tree';
import {
  BOOL,
  decayed,
  derivesFrom,
  describeType,
  irType,
  isClass,
  pointerTo,
  typeKey,
  withoutReference,
  type CType,
} from '../names/types';

/** Longer lists initialise their array as a whole. */
const MAX_LISTED_ELEMENTS = 32;

export const userDefined = (record: RecordType, name: string): FunctionEntity[] =>
  overloadsOf(record.scope.names.get(name)).filter(({ defaulted }) => !defaulted);

/** Whether `test` holds for each record that an object of this type is or holds. A class out of view fails. */
function everyPart(type: CType, test: (record: RecordType) => boolean, seen = new Set<RecordType>()): boolean {
  if ('element' in type) return everyPart(type.element, test, seen);
  if (type.kind !== 'record') return type.kind !== 'unknown' || type.plain;
  const { record } = type;
  if (seen.has(record)) return true;
  seen.add(record);
  return (
    test(record) &&
    [...record.bases, ...record.fields.map((field) => field.type)].every((part) => everyPart(part, test, seen))
  );
}

/** Whether a copy, by construction or by assignment, runs none of the program's code. */
export function copiesAsBytes(type: CType, by: typeof CONSTRUCTOR | 'operator='): boolean {
  if (by === 'operator=' && type.kind === 'library') return type.name === 'value' || type.name === 'random';
  return everyPart(type, (record) => {
    const takesOwnType = ({ type: { parameters } }: FunctionEntity): boolean =>
      parameters.length > 0 && typeKey(withoutReference(parameters[0].type)) === record.id;
    return !userDefined(record, by).some((each) => by !== CONSTRUCTOR || takesOwnType(each));
  });
}

/** Whether an initialiser changes something or makes a call. Even the library's may have effects, as `std::rand` does. */
const runsCode = (node: Node): boolean =>
  /^(?:update|assignment|call|new)_expression$/.test(node.type) || node.children.some(runsCode);

export const needsNoConstructor = (type: CType): boolean =>
  everyPart(
    type,
    (record) =>
      userDefined(record, CONSTRUCTOR).length === 0 &&
      !record.fields.some(({ initialiser }) => initialiser && runsCode(initialiser)),
  );

export const isBracedList = ({ type }: Operand): boolean => type.kind === 'unknown' && type.name === '{}';

const isSameClass = (from: CType, to: CType): boolean => typeKey(from) === typeKey(to) || derivesFrom(from, to);

/** The number or pointer that an object converts to, if there is just one way. */
export function scalarOf(context: Context, operand: Operand): Operand | undefined {
  if (operand.type.kind !== 'record') return libraryScalar(context, operand);
  const conversions = overloadsOf(operand.type.record.scope.member(CONVERSION));
  if (conversions.length !== 1 || conversions[0].template || isClass(withoutReference(conversions[0].type.result)))
    return undefined;
  return callChosen(context, conversions[0], 'a conversion', { self: operand, operands: [] }, operand.span);
}

function asScalar(context: Context, operand: Operand, type: CType): Operand {
  if (!isClass(operand.type) || operand.type.kind === 'unknown' || operand.type.kind === 'closure') return operand;
  return (
    scalarOf(context, operand) ??
    opaque(context, `the conversion of ${describeType(operand.type)}`, [operand], operand.span, type)
  );
}

export const conditionOf = (context: Context, operand: Operand): Expression =>
  truthOf(context, asScalar(context, operand, BOOL));

/** What is stored when an object or a parameter of `type` is initialised from `operand`. */
export function argumentFor(context: Context, operand: Operand, type: CType): Expression {
  const { span } = operand;
  if (type.kind === 'reference') {
    const { target } = type;
    const isAlike =
      isSameClass(operand.type, target) ||
      [operand.type, target].some(({ kind }) => /unknown|array|library/.test(kind));
    if (operand.type.kind === 'closure') operand.type.closure.escape();
    const binds = (isAlike && !(isBracedList(operand) && target.kind === 'record')) || (operand.place && !target.const);
    return address(
      context,
      placeOf(context, binds ? operand : rvalue(argumentFor(context, operand, target), target, span)),
    );
  }
  if (type.kind === 'pointer' && operand.type.kind === 'container') return firstElement(context, operand);
  if (type.kind === 'pointer' && type.target.kind === 'array' && type.target.extent?.kind !== 'integer') {
    // A parameter's variable extents must agree with its argument's.
    const from = decayed(operand.type);
    if (from.kind === 'pointer' && from.target.kind === 'array') return valueOf(context, operand);
  }
  if (type.kind === 'unknown' && type.plain) return valueOf(context, operand);
  if (!isClass(type)) return converted(context, asScalar(context, operand, type), type);
  const isCopy = isSameClass(operand.type, type) || !context.env.cpp;
  if (isCopy && (!operand.place || copiesAsBytes(type, CONSTRUCTOR))) return valueOf(context, operand);
  const temporary = context.temporary(type, span);
  const steps = construct(context, temporary, type, [operand], span);
  return sequence([...steps, ...endOfTemporary(context, type, span), read(temporary)]);
}

/** As `argumentFor`, for a copy that then ends: a parameter, or the result of a cast. */
export const passedAs = (context: Context, operand: Operand, type: CType): Expression =>
  sequence([...endOfTemporary(context, type, operand.span), argumentFor(context, operand, type)]);

/** As `argumentFor`, from an expression or a braced list. */
export function valueFor(context: Context, node: Node, type: CType): Expression {
  if (node.type !== 'initializer_list') return argumentFor(context, lowerExpression(context, node), type);
  const temporary = context.temporary(withoutReference(type), context.span(node));
  const steps = initialise(context, temporary, withoutReference(type), node);
  steps.push(...endOfTemporary(context, withoutReference(type), temporary.span));
  return sequence([...steps, type.kind === 'reference' ? address(context, temporary) : read(temporary)]);
}

export function castTo(context: Context, operand: Operand, type: CType, span: Span): Operand {
  if (type.kind === 'reference') {
    const pointer = rvalue(address(context, placeOf(context, operand)), pointerTo(operand.type), span);
    return lvalue(pointee(converted(context, pointer, pointerTo(type.target)), ZERO, type.target, span), type.target);
  }
  if (type.kind === 'pointer' && !isClass(operand.type))
    return { ...rvalue(converted(context, operand, type), type, span), beforeCast: operand };
  const isUnknownCast = type.kind === 'unknown' && type.plain && !type.parameter;
  return rvalue(
    isUnknownCast ? pure(`(${type.name})`, [valueOf(context, operand)], type, span) : passedAs(context, operand, type),
    type,
    span,
  );
}

/** `T(…)`, `T{…}` or C's `(T){…}`. */
export function constructTemporary(context: Context, type: CType, list: Node, span: Span): Operand {
  const elements = namedChildren(list);
  if (irType(type).kind !== 'aggregate' && !isClass(type) && elements.length <= 1 && context.env.cpp) {
    return castTo(context, elements[0] ? lowerExpression(context, elements[0]) : rvalue(ZERO, BOOL, span), type, span);
  }
  if (list.type === 'argument_list' && !context.env.cpp && elements.length === 1)
    return castTo(context, lowerExpression(context, elements[0]), type, span);
  const temporary = context.temporary(type, span);
  const steps = initialise(context, temporary, type, list);
  steps.push(...endOfTemporary(context, type, span));
  return context.env.cpp
    ? rvalue(sequence([...steps, read(temporary)]), type, span)
    : lvalue(placeAfter(context, steps, temporary), type);
}

/** What runs when the object at `place` is made. `place` may be evaluated several times. */
export function initialise(context: Context, place: Place, type: CType, node: Node | undefined): Expression[] {
  const { span } = place;
  if (!node) return construct(context, place, type, [], span);
  if (node.type !== 'initializer_list' && node.type !== 'argument_list')
    return construct(context, place, type, [lowerExpression(context, node)], span);
  const elements = namedChildren(node);
  const isBraced = node.type === 'initializer_list';
  if (isBraced && (type.kind === 'array' || (type.kind === 'container' && type.extent)))
    return initialiseArray(context, place, type, node);
  if (isBraced && type.kind === 'record' && userDefined(type.record, CONSTRUCTOR).length === 0 && elements.length > 0) {
    return initialiseFields(context, place, type.record, node);
  }
  if (isBraced && type.kind === 'container' && elements.length > 0)
    return constructContainer(context, place, type, [lowerExpression(context, node)]);
  const cleared =
    elements.length === 0 && type.kind !== 'container'
      ? [assign(place, irType(type).kind === 'aggregate' ? pure('{}', [], type, span) : ZERO)]
      : [];
  return [...cleared, ...construct(context, place, type, lowerArguments(context, node), span)];
}

/** An aggregate whose parts are not told apart: all of it gets a value made of the list's. */
function initialiseWhole(context: Context, place: Place, type: CType, list: Node): Expression[] {
  const listed = lowerExpression(context, list);
  if (needsNoConstructor(type)) return [assign(place, listed.value!)];
  return [
    opaque(
      context,
      context.withNote(`the constructors of ${context.quote(list)}`),
      [lvalue(place, type), listed],
      place.span,
    ).value!,
  ];
}

function initialiseArray(
  context: Context,
  place: Place,
  type: CType & { element: CType; extent?: Expression },
  list: Node,
): Expression[] {
  const elements = namedChildren(list);
  const isFlat =
    irType(type.element).kind !== 'aggregate' && elements.every((each) => !each.type.startsWith('initializer_'));
  if (!isFlat || type.kind !== 'array' || elements.length > MAX_LISTED_ELEMENTS)
    return initialiseWhole(context, place, type, list);
  const element = (index: Parameters<typeof elementPlace>[2]): Place => elementPlace(place, type, index, place.span);
  const stores = elements.map((each, at) => assign(element(integer(at)), valueFor(context, each, type.element)));
  const isFull = type.extent?.kind === 'integer' && type.extent.value === BigInt(elements.length);
  return isFull ? stores : [assign(place, pure('{}', [], type, place.span)), ...stores];
}

function initialiseFields(context: Context, place: Place, record: RecordType, list: Node): Expression[] {
  const type: CType = { kind: 'record', record };
  const elements = namedChildren(list);
  const isPositional = record.bases.length === 0 && elements.length <= record.fields.length;
  const isSimple = (each: Node, at: number): boolean =>
    each.type !== 'initializer_pair' &&
    (each.type === 'initializer_list' || irType(record.fields[at].type).kind !== 'aggregate');
  const isCopy = (): boolean =>
    elements.length === 1 &&
    context.env.cpp &&
    probe(context, () => lowerExpression(context, elements[0])).type.kind === 'record';
  if (!isPositional || !elements.every(isSimple) || isCopy()) return initialiseWhole(context, place, type, list);
  const stores = record.fields.flatMap((field, at) =>
    elements[at]
      ? initialise(context, storageOf(place, field, place.span), field.type, elements[at])
      : initialiseField(context, place, field),
  );
  return [assign(place, pure('{}', [], type, place.span)), ...stores];
}

/** Gives a field the value that its class gives it, if any. */
export function initialiseField(context: Context, object: Place, field: Field): Expression[] {
  const { span } = object;
  const place = storageOf(object, field, span);
  if (!field.initialiser) return construct(context, place, field.type, [], span);
  // The initialiser may name other fields, through `this`.
  const type = pointerTo({ kind: 'record', record: field.owner });
  const steps: Expression[] = [];
  const scope = new Scope(field.owner.scope);
  if (holdsName(field.initialiser)) {
    const self = context.temporary(type, span, 'this');
    steps.push(assign(self, address(context, object)));
    scope.names.set('this', { kind: 'variable', variable: self.variable, type });
  }
  return [...steps, ...context.borrow(scope, span, () => initialise(context, place, field.type, field.initialiser))];
}

const holdsName = (node: Node): boolean =>
  node.type === 'identifier' || node.type === 'this' || node.children.some(holdsName);

export function construct(context: Context, place: Place, type: CType, operands: Operand[], span: Span): Expression[] {
  const [first] = operands;
  const unknownConstructor = (): Expression[] => [
    opaque(
      context,
      context.withNote(`the constructor of ${describeType(type)}`, type),
      [lvalue(place, { ...type, const: false }), ...operands],
      span,
    ).value!,
  ];
  if (type.kind === 'array') {
    if (first) return [assign(place, pure('{}', valuesOf(context, operands), type, span))];
    return needsNoConstructor(type) ? [] : unknownConstructor();
  }
  if (!isClass(type) || !context.env.cpp) {
    if (operands.length <= 1) return first ? [assign(place, argumentFor(context, first, type))] : [];
    if (type.kind === 'pointer')
      return [
        ...operands.slice(1).map((each) => discarded(context, each)),
        assign(place, argumentFor(context, first, type)),
      ];
    return [
      assign(
        place,
        pure(
          typeKey(type),
          operands.map((each) => valueOf(context, each)),
          type,
          span,
        ),
      ),
    ];
  }
  const isCopy = operands.length === 1 && isSameClass(first.type, type);
  if (isCopy && type.kind === 'closure') return [assign(place, first.value ?? read(first.place))];
  if (isCopy && (!first.place || copiesAsBytes(type, CONSTRUCTOR))) return [assign(place, valueOf(context, first))];
  if (type.kind === 'container') return constructContainer(context, place, type, operands);
  if (type.kind === 'library') return constructLibraryObject(context, place, type, operands);
  if (type.kind !== 'record' || !type.record.complete) return unknownConstructor();

  const constructors = userDefined(type.record, CONSTRUCTOR);
  // The elements of a list that is an argument are no longer told apart, so they cannot choose a constructor.
  if (constructors.length > 0 && operands.length === 1 && isBracedList(first)) return unknownConstructor();
  const given = { self: lvalue(place, { ...type, const: false }), operands };
  const chosen = constructors.length > 0 ? chooseOverload(context, constructors, given) : undefined;
  if (chosen) return [discarded(context, callChosen(context, chosen, type.record.name, given, span, true))];
  if (first)
    return needsNoConstructor(type)
      ? [
          assign(
            place,
            pure(
              '{}',
              operands.map((each) => valueOf(context, each)),
              type,
              span,
            ),
          ),
        ]
      : unknownConstructor();
  const { bases, fields, isUnion } = type.record;
  return [
    ...bases.flatMap((base) => construct(context, place, base, [], span)),
    ...(isUnion ? [] : fields.flatMap((field) => initialiseField(context, place, field))),
  ];
}
