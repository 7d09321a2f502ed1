import { assign, integer, read, sequence, ZERO, type Expression, type Place, type Span } from '../../../ir';
import { probe, type Context } from '../model/context';
import {
  addressOf,
  arrayElement,
  computed,
  initialisation,
  isTemporary,
  lvalue,
  type Operand,
  placeAfter,
  rvalue,
  takenOver,
  unknownAction,
  valueOf,
} from '../model/operands';
import {
  CONSTRUCTOR,
  CONVERSION,
  DESTRUCTOR,
  type Field,
  type FunctionEntity,
  overloadsOf,
  type RecordType,
  Scope,
} from '../model/scope';
import {
  BOOL,
  type CType,
  derivesFrom,
  describeType,
  holdsPointer,
  holdsView,
  irType,
  isClass,
  isSmartPointer,
  isTemplateParameter,
  isTuple,
  isUnseenClass,
  pointerTo,
  sizeOf,
  somePart,
  typeKey,
} from '../model/types';
import { chooseOverload } from '../names/overloads';
import { child, childrenIn, namedChildren, type Node } from '../syntax/tree';
import { callChosen } from './calls';
import { argumentFor, castTo, valueFor } from './conversions';
import { endOfTemporary } from './destructors';
import { discarded, lowerArguments, lowerExpression } from './expressions';
import { storageOf } from './places';

/** Longer lists initialise their array as a whole. */
const MAX_LISTED_ELEMENTS = 32;

export const userDefined = (record: RecordType, name: string): FunctionEntity[] =>
  overloadsOf(record.scope.names.get(name)).filter(({ defaulted }) => !defaulted);

/** Whether `test` holds for each record that an object of this type is or holds. A class out of view fails. */
const everyPart = (type: CType, test: (record: RecordType) => boolean): boolean =>
  !somePart(type, (part) => (part.kind === 'record' ? !test(part.record) : part.kind === 'unknown' && !part.plain));

/** Whether a copy, by construction or by assignment, runs none of the program's code. */
export function copiesAsBytes(type: CType, by: typeof CONSTRUCTOR | 'operator='): boolean {
  if (by === 'operator=' && type.kind === 'library') return /^(?:value|random|distribution)$/.test(type.name);
  return everyPart(type, (record) => {
    // Assigning a tuple of references stores through them.
    if (by === 'operator=' && record.fields.some((field) => field.type.kind === 'reference')) return false;
    // A constructor template that takes `T &&` or `T &` is a better match than the implicit copy.
    const takesOwnType = ({ type: { parameters }, template }: FunctionEntity): boolean => {
      const [first] = parameters;
      if (first?.type.kind !== 'reference') return false;
      const { target } = first.type;
      return typeKey(target) === record.id || (template !== undefined && isTemplateParameter(target) && !target.const);
    };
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
      // `int *next = buffer;` points into the object itself.
      !record.fields.some(
        (field) =>
          field.initialiser &&
          (runsCode(field.initialiser) || (holdsPointer(field.type) && holdsName(field.initialiser))),
      ),
  );

/**
 * Whether the constructor of a parameter, which its caller runs, may have kept the parameter's address: in the object
 * itself, which must then see to its own copies; or elsewhere, until a destructor takes it out.
 */
export function mayBeBuiltPointedAt(type: CType): boolean {
  if (type.kind !== 'record' || needsNoConstructor(type)) return false;
  const isDestroyed = somePart(
    type,
    (part) => part.kind === 'record' && userDefined(part.record, DESTRUCTOR).length > 0,
  );
  return [holdsPointer(type), !copiesAsBytes(type, CONSTRUCTOR), isDestroyed].filter(Boolean).length > 1;
}

export const isBracedList = ({ type }: Operand): boolean => type.kind === 'unknown' && type.name === '{}';

/** Whether making something else of the operand may run the program's code. */
export function convertsByCode({ type, elements }: Operand): boolean {
  if (elements) return elements.some(convertsByCode);
  return type.kind === 'record' ? type.record.scope.member(CONVERSION) !== undefined : isUnseenClass(type);
}

/** Whether an object of this type can be put together from just the operands' values. */
export const isMadeOfValues = (type: CType, operands: Operand[]): boolean =>
  needsNoConstructor(type) && !holdsView(type) && !operands.some(convertsByCode);

export const isSameClass = (from: CType, to: CType): boolean => typeKey(from) === typeKey(to) || derivesFrom(from, to);

/** `T(…)`, `T{…}` or C's `(T){…}`. */
export function constructTemporary(context: Context, type: CType, list: Node, span: Span): Operand {
  const elements = namedChildren(list);
  if (irType(type).kind !== 'aggregate' && !isClass(type) && elements.length <= 1 && context.env.cpp) {
    return castTo(context, elements[0] ? lowerExpression(context, elements[0]) : rvalue(ZERO, BOOL, span), type, span);
  }
  if (list.type === 'argument_list' && !context.env.cpp && elements.length === 1)
    return castTo(context, lowerExpression(context, elements[0]), type, span);
  const temporary = context.temporary(type, span);
  const { length } = context.cleanups;
  const steps = initialise(context, temporary, type, list);
  // A lock guard with no name lets go at once.
  steps.push(...context.cleanups.splice(length), ...endOfTemporary(context, type, span));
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
    return context.env.library.constructContainer(context, place, type, [lowerExpression(context, node)]);
  const cleared =
    elements.length === 0 && type.kind !== 'container'
      ? [assign(place, irType(type).kind === 'aggregate' ? computed('{}', [], type, span) : ZERO)]
      : [];
  return [...cleared, ...construct(context, place, type, lowerArguments(context, node), span)];
}

/** An aggregate whose parts are not told apart: all of it gets a value made of the list's. */
function initialiseWhole(context: Context, place: Place, type: CType, list: Node): Expression[] {
  const listed = lowerExpression(context, list);
  if (!context.env.cpp || isMadeOfValues(type, [listed]))
    return [assign(place, listed.value!), ...takenOver(context, place, listed)];
  return [
    unknownAction(
      context,
      context.withNote(`the constructors of ${context.quote(list)}`),
      [lvalue(place, type), listed],
      place.span,
    ),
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
  const element = (index: Parameters<typeof arrayElement>[2]): Place => arrayElement(place, type, index, place.span);
  const stores = elements.map((each, at) => assign(element(integer(at)), valueFor(context, each, type.element)));
  const isFull = type.extent?.kind === 'integer' && type.extent.value === BigInt(elements.length);
  return isFull ? stores : [assign(place, computed('{}', [], type, place.span)), ...stores];
}

function initialiseFields(context: Context, place: Place, record: RecordType, list: Node): Expression[] {
  const type: CType = { kind: 'record', record };
  const elements = namedChildren(list);
  const values = valuesByField(record, elements);
  const isCopy = (): boolean =>
    elements.length === 1 &&
    context.env.cpp &&
    elements[0].type !== 'initializer_pair' &&
    probe(context, () => lowerExpression(context, elements[0])).type.kind === 'record';
  if (!values || isCopy()) return initialiseWhole(context, place, type, list);
  // The members of a union share their storage, and only the first is set.
  const stores = record.fields
    .slice(0, record.isUnion ? 1 : undefined)
    .flatMap((field) =>
      values.has(field)
        ? initialise(context, storageOf(place, field, place.span), field.type, values.get(field))
        : initialiseField(context, place, field),
    );
  return [assign(place, computed('{}', [], type, place.span)), ...stores];
}

/** `undefined` unless each element is plainly for one whole field, by its position or as `.name = value`. */
function valuesByField({ fields, bases, isUnion }: RecordType, elements: Node[]): Map<Field, Node> | undefined {
  const values = new Map<Field, Node>();
  let at = -1;
  for (const element of elements) {
    const isNamed = element.type === 'initializer_pair';
    const [designator, ...further] = isNamed ? childrenIn(element, 'designator') : [];
    const name = designator?.type === 'field_designator' && further.length === 0 && namedChildren(designator)[0]?.text;
    at = isNamed ? fields.findIndex((field) => field.name === name) : at + 1;
    const [field, value] = [fields[at], isNamed ? child(element, 'value') : element];
    if (!field || !value || bases.length > 0 || values.has(field)) return undefined;
    // Setting the other members of a union would undo this one.
    if (isNamed && (isUnion || fields.some(({ path }) => path.length > 1))) return undefined;
    const isText = value.type === 'string_literal' && field.type.kind === 'array' && sizeOf(field.type.element) === 1n;
    if (value.type !== 'initializer_list' && irType(field.type).kind === 'aggregate' && !isText) return undefined;
    values.set(field, value);
  }
  return values;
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
    steps.push(assign(self, addressOf(context, object)));
    scope.names.set('this', { kind: 'variable', variable: self.variable, type });
  }
  return [...steps, ...context.borrow(scope, span, () => initialise(context, place, field.type, field.initialiser))];
}

const holdsName = (node: Node): boolean =>
  node.type === 'identifier' || node.type === 'this' || node.children.some(holdsName);

export function construct(context: Context, place: Place, type: CType, operands: Operand[], span: Span): Expression[] {
  const [first] = operands;
  const unknownConstructor = (): Expression[] => [
    unknownAction(
      context,
      context.withNote(`the constructor of ${describeType(type)}`, type),
      [lvalue(place, { ...type, const: false }), ...operands],
      span,
    ),
  ];
  if (type.kind === 'array') {
    if (first && (!context.env.cpp || copiesAsBytes(type, CONSTRUCTOR))) {
      const values = operands.map((each) =>
        each.place && each.type.kind === 'array' ? read(each.place) : valueOf(context, each),
      );
      return [assign(place, computed('{}', values, type, span))];
    }
    return !first && needsNoConstructor(type) ? [] : unknownConstructor();
  }
  if (!isClass(type) || !context.env.cpp) {
    if (operands.length <= 1) return first ? [assign(place, argumentFor(context, first, type))] : [];
    // A second operand of a smart pointer is a deleter, or what it points to in place of what it owns.
    if (isSmartPointer(type)) return unknownConstructor();
    if (type.kind === 'pointer')
      return [
        ...operands.slice(1).map((each) => discarded(context, each)),
        assign(place, argumentFor(context, first, type)),
      ];
    return [
      assign(
        place,
        computed(
          typeKey(type),
          operands.map((each) => valueOf(context, each)),
          type,
          span,
        ),
      ),
    ];
  }
  const view = context.env.library.constructView(context, place, type, operands);
  if (view) return view;
  const isCopy = operands.length === 1 && isSameClass(first.type, type);
  if (isCopy && type.kind === 'closure') {
    if (first.place && type.closure.isMutable) type.closure.isCopied = true;
    return [assign(place, first.value ?? read(first.place))];
  }
  if (isCopy && (isTemporary(first) || copiesAsBytes(type, CONSTRUCTOR)))
    return [initialisation(context, place, first), ...takenOver(context, place, first)];
  if (type.kind === 'container') return context.env.library.constructContainer(context, place, type, operands);
  if (type.kind === 'library' && !operands.some(convertsByCode))
    return context.env.library.constructObject(context, place, type, operands);
  if (type.kind === 'library' && type.name === 'guard')
    context.cleanups.push(unknownAction(context, 'the end of a guard on a lock that is not followed', [], span));
  if (type.kind !== 'record' || !type.record.complete) return unknownConstructor();

  if (isTuple(type) && operands.length === type.record.fields.length && !operands.some(isBracedList)) {
    const parts = type.record.fields.flatMap((field, at) =>
      construct(context, storageOf(place, field, span), field.type, [operands[at]], span),
    );
    return [assign(place, computed('{}', [], type, span)), ...parts];
  }
  const constructors = userDefined(type.record, CONSTRUCTOR);
  // The elements of a list that is an argument are no longer told apart, so they cannot choose a constructor.
  if (constructors.length > 0 && operands.length === 1 && isBracedList(first)) return unknownConstructor();
  const given = { self: lvalue(place, { ...type, const: false }), operands };
  const chosen = constructors.length > 0 ? chooseOverload(context, constructors, given) : undefined;
  if (chosen) return [discarded(context, callChosen(context, chosen, type.record.name, given, span, true))];
  if (first)
    return isMadeOfValues(type, operands)
      ? [
          assign(
            place,
            computed(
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
