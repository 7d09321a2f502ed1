import { assign, effect, literal, read, sequence, ZERO, type Expression, type Place, type Span } from '../../../ir';
import { callMethod } from '../lower/calls';
import { argumentFor } from '../lower/conversions';
import { endOfTemporary, runsDestructor } from '../lower/destructors';
import { discarded, either, valuesOf } from '../lower/expressions';
import { allocateObjects } from '../lower/heap';
import { construct, copiesAsBytes, needsNoConstructor } from '../lower/objects';
import { builtInBinary, operate } from '../model/arithmetic';
import type { Context } from '../model/context';
import {
  action,
  addressOf,
  computed,
  constant,
  isTemporary,
  lvalue,
  placeAfter,
  placeOf,
  pointee,
  referred,
  repeatablePlace,
  rvalue,
  update,
  valueOf,
  type Operand,
} from '../model/operands';
import { CONSTRUCTOR, type Resolved } from '../model/scope';
import { distance, pointerIn, section, signed, targetOf } from '../model/sections';
import {
  BOOL,
  C_INT,
  commonType,
  complexOf,
  decayed,
  DOUBLE,
  INERT,
  irType,
  isArithmetic,
  isClass,
  LONG,
  SIZE,
  SOME_NUMBER,
  STRING,
  typeKey,
  unknownType,
  type CType,
} from '../model/types';
import { templateArguments } from '../names/templates';
import { extreme, pureCall } from './c';
import { ALGORITHMS_WITH_FUNCTIONS, OPERATOR_OBJECTS } from './callbacks';
import { swap } from './containers';
import { handlerTable, type Handler, type LibraryCall } from './handlers';
import { getPart, TUPLE_FUNCTIONS } from './tuples';

/** The elements between a pair of iterators, and how many they are. */
function range(
  { context, operands }: LibraryCall,
  steps: Expression[],
): { place: Place; start: Expression; count: Expression; type: CType } | undefined {
  const [first, last] = operands;
  const type = targetOf(first);
  const isPlain = isArithmetic(type) || type.kind === 'pointer';
  if (!isPlain || decayed(first.type).kind !== 'pointer') return undefined;
  const start = pointerIn(context, first, steps);
  const end = pointerIn(context, last, steps);
  const count = decayed(last.type).kind === 'pointer' ? distance(start, end) : signed(end);
  return { place: section(start, count, type, first.span), start, count, type };
}

type Range = NonNullable<ReturnType<typeof range>>;

/** An algorithm over a range of numbers, with no function to call. */
const overRange =
  (arity: number, run: (call: LibraryCall, of: Range, steps: Expression[]) => Operand | undefined): Handler =>
  (call) => {
    const steps: Expression[] = [];
    const isPlain = call.operands.length === arity && !call.operands.some(({ type }) => isClass(type));
    const elements = isPlain ? range(call, steps) : undefined;
    const result = elements && run(call, elements, steps);
    return result && rvalue(sequence([...steps, valueOf(call.context, result)]), result.type, call.span);
  };

/** `fill_n` returns the end of what it filled. */
const fill = overRange(3, ({ context, name, operands, span }, { place, start, count, type }, steps) => {
  steps.push(assign(place, computed(name, [valueOf(context, operands[2])], type, span)));
  if (name !== 'fill_n') return action([], span);
  return rvalue(
    addressOf(context, pointee(start, operate('max', count, ZERO, LONG), type, span)),
    decayed(operands[0].type),
    span,
  );
});

const copy = overRange(3, ({ context, operands, span }, { place, count, type }, steps) => {
  const destination = operands[2];
  if (decayed(destination.type).kind !== 'pointer' || isClass(targetOf(destination))) return undefined;
  const start = pointerIn(context, destination, steps);
  steps.push(
    assign(section(start, count, targetOf(destination), destination.span), computed('copy', [read(place)], type, span)),
  );
  return rvalue(
    addressOf(context, pointee(start, count, targetOf(destination), span)),
    decayed(destination.type),
    span,
  );
});

const reorder = overRange(2, ({ name, span }, { place, type }) => action([update(place, name, [], type)], span));

/** `nth_element(first, middle, last)` may reorder the whole range. */
const reorderAround: Handler = (call) => {
  const [first, middle, ...last] = call.operands;
  const result = reorder({ ...call, operands: [first, ...last] });
  return result && action([discarded(call.context, middle), valueOf(call.context, result)], call.span);
};

const fold = overRange(3, ({ context, name, operands, span }, { place }) => {
  const type = name === 'count' ? LONG : name === 'binary_search' ? BOOL : decayed(operands[2].type);
  return rvalue(computed(name, [read(place), valueOf(context, operands[2])], type, span), type, span);
});

const innerProduct = overRange(4, ({ context, name, operands, span }, { place, count }, steps) => {
  if (!isArithmetic(targetOf(operands[2]))) return undefined;
  const other = section(pointerIn(context, operands[2], steps), count, targetOf(operands[2]), operands[2].span);
  const type = decayed(operands[3].type);
  return rvalue(computed(name, [read(place), read(other), valueOf(context, operands[3])], type, span), type, span);
});

/** A pointer into the range, at a place that depends on the `inputs`. */
function positionIn(
  { context, name, operands, span }: LibraryCall,
  { start, type }: Range,
  inputs: Expression[],
): Operand {
  const offset = { ...computed(name, inputs, LONG, span), nonNegative: true };
  return rvalue(addressOf(context, pointee(start, offset, type, span)), decayed(operands[0].type), span);
}

const locate = (arity: number): Handler =>
  overRange(arity, (call, elements) =>
    positionIn(call, elements, [read(elements.place), ...valuesOf(call.context, call.operands.slice(2))]),
  );

/** `unique` and `remove` move the elements that they keep to the front, and give the end of those. */
const compact = (arity: number): Handler =>
  overRange(arity, (call, elements, steps) => {
    const { place, type } = elements;
    steps.push(update(place, call.name, valuesOf(call.context, call.operands.slice(2)), type));
    return positionIn(call, elements, [read(place)]);
  });

const pointerStep =
  (operator: '+' | '-'): Handler =>
  ({ context, operands, span }) =>
    decayed(operands[0].type).kind === 'pointer'
      ? builtInBinary(context, operator, operands[0], operands[1] ?? constant(1, span), span)
      : undefined;

const asMethod: Handler = ({ context, name, operands: [self], span }) => {
  const { type } = self;
  if (type.kind !== 'array') return callMethod(context, name.replace('ssize', 'size'), { self, operands: [] }, span);
  if (!type.extent) return undefined;
  if (name === 'empty') return constant(0, span, BOOL);
  if (name.endsWith('size')) return rvalue(type.extent, SIZE, span);
  return builtInBinary(
    context,
    '+',
    self,
    name.endsWith('end') ? rvalue(type.extent, LONG, span) : constant(0, span),
    span,
  );
};

/** Some hand over what they own; the rest go through a temporary. */
const swapsAsBytes = (type: CType): boolean =>
  type.kind === 'pointer' ||
  (type.kind === 'container' && !type.extent) ||
  (copiesAsBytes(type, CONSTRUCTOR) && copiesAsBytes(type, 'operator=') && !runsDestructor(type));

const exchange: Handler = ({ context, operands: [left, right], span }) =>
  swapsAsBytes(left.type) ? action(swap(context, left, right, span), span) : undefined;

/** Only a cast: whoever takes the value does the moving. */
const move: Handler = ({ context, operands: [operand, ...others] }) => {
  if (others.length > 0) return undefined;
  return isTemporary(operand) ? operand : { ...lvalue(placeOf(context, operand), operand.type), expiring: true };
};

/** `std::min` and `std::max` return a reference to one of their operands: to the first, if neither is better. */
function extremeOf(call: LibraryCall, type: CType): Operand | undefined {
  const { context, name, operands, span } = call;
  const result = extreme(call, type);
  if (!result || operands.every(isTemporary)) return result;
  const bind = (): Place => {
    const steps: Expression[] = [];
    const [a, b] = operands.map((each) => {
      const object = referred(
        rvalue(
          argumentFor(context, each, { kind: 'reference', target: { ...type, const: true } }),
          { kind: 'reference', target: type },
          span,
        ),
      );
      return lvalue(repeatablePlace(context, object, steps), type);
    });
    const isSecond = builtInBinary(context, name === 'min' ? '>' : '<', a, b, span).value!;
    return placeAfter(context, steps, placeOf(context, either(context, isSecond, b, a, span)));
  };
  return { value: result.value!, type, span, bind };
}

const clamp: Handler = (call) => {
  const [value, low, high] = call.operands;
  const type = decayed(value.type);
  const raised =
    call.operands.length === 3 ? extremeOf({ ...call, name: 'max', operands: [value, low] }, type) : undefined;
  return raised && extremeOf({ ...call, name: 'min', operands: [raised, high] }, type);
};

const inert: Handler = ({ context, name, operands, span }) =>
  rvalue(
    computed(
      name,
      operands.map((each) => valueOf(context, each)),
      INERT,
      span,
    ),
    INERT,
    span,
  );

const HANDLERS = handlerTable([
  ['fill fill_n iota', 3, fill],
  ['copy copy_n', 3, copy],
  ['sort stable_sort reverse', 2, reorder],
  ['nth_element partial_sort', 3, reorderAround],
  ['accumulate reduce count binary_search', 3, fold],
  ['inner_product', 4, innerProduct],
  ['min_element max_element', 2, locate(2)],
  ['find lower_bound upper_bound', 3, locate(3)],
  ['unique', 2, compact(2)],
  ['remove', 3, compact(3)],
  ['next', 1, pointerStep('+')],
  ['prev', 1, pointerStep('-')],
  ['distance', 2, (call) => pointerStep('-')({ ...call, operands: call.operands.toReversed() })],
  ['begin end cbegin cend size ssize data empty', 1, asMethod],
  ['swap', 2, exchange],
  ['move', 1, move],
  ['clamp', 3, clamp],
  ...TUPLE_FUNCTIONS,
  ['real imag norm arg', 1, pureCall(DOUBLE)],
  [
    'gcd lcm midpoint lerp',
    2,
    pureCall(({ operands }) => operands.map(({ type }) => decayed(type)).reduce(commonType)),
  ],
  ['polar', 1, pureCall(({ operands }) => complexOf(decayed(operands[0].type)))],
  ['popcount countl_zero countr_zero bit_width', 1, pureCall(C_INT)],
  ['to_string', 1, pureCall(STRING)],
  ['setw setprecision setfill duration_cast', 1, inert],
  ['now', 0, ({ span }) => rvalue(effect('the clock', [], irType(INERT), span), INERT, span)],
]);

export function callCppLibrary(
  context: Context,
  resolved: Resolved,
  operands: Operand[],
  span: Span,
): Operand | undefined {
  const { name, qualifier } = resolved;
  if (qualifier?.name === 'numeric_limits') return numericLimit(context, qualifier, name, span);
  const [explicit] = templateArguments(context, resolved.arguments);
  const stated = explicit?.kind === 'type' ? explicit.type : undefined;
  if (name === 'min' || name === 'max') {
    const listed = operands.length === 1 ? operands[0].elements : undefined;
    const compared = listed ?? (operands.length === 2 ? operands : []);
    if (compared.length === 0 || compared.some(({ type }) => decayed(type).kind === 'pointer')) return undefined;
    const types = compared.map(({ type }) => decayed(type));
    const type = stated ?? types.reduce((a, b) => (typeKey(a) === typeKey(b) ? a : commonType(a, b)));
    // CUDA's own `min` and `max` return values.
    return (listed || !resolved.standard ? extreme : extremeOf)({ context, name, operands: compared, span }, type);
  }
  if (name === 'forward' && stated && operands.length === 1)
    return stated.kind === 'reference' && !stated.rvalue ? operands[0] : move({ context, name, operands, span });
  if (stated && /^make_(?:unique|shared)$/.test(name)) return makeOwned(context, stated, operands, span);
  if (name === 'get' && explicit && operands.length === 1) return getPart(context, explicit, operands[0], span);
  if (operands.length === 0 && OPERATOR_OBJECTS.has(`std::${name}`) && (!stated || isArithmetic(stated)))
    return rvalue(literal(`std::${name}`), unknownType(`std::${name}`, false), span);
  const call = { context, name, operands, span };
  return HANDLERS.get(name)?.(call) ?? ALGORITHMS_WITH_FUNCTIONS.get(name)?.(call);
}

function makeOwned(context: Context, stated: CType, operands: Operand[], span: Span): Operand | undefined {
  const target = stated.kind === 'array' ? stated.element : stated;
  if (stated.kind === 'array' && !needsNoConstructor(target)) return undefined;
  const made =
    stated.kind === 'array'
      ? allocateObjects(context, target, valuesOf(context, operands), span, () => [])
      : allocateObjects(context, target, [], span, (place) => construct(context, place, target, operands, span));
  const type: CType = { kind: 'pointer', target, wrapper: 'smart' };
  return rvalue(sequence([...endOfTemporary(context, type, span), valueOf(context, made)]), type, span);
}

function numericLimit(context: Context, limits: Resolved, name: string, span: Span): Operand {
  const [argument] = templateArguments(context, limits.arguments);
  const type = argument?.kind === 'type' ? argument.type : SOME_NUMBER;
  if (type.kind !== 'integer')
    return rvalue({ kind: 'literal', text: `${name} of ${'name' in type ? type.name : ''}` }, type, span);
  const bound = 1n << BigInt(type.signed ? type.bits - 1 : type.bits);
  return constant(name === 'max' ? bound - 1n : type.signed && /min|lowest/.test(name) ? -bound : 0n, span, type);
}
