import {
  type BinaryOperator,
  BOOLEAN,
  type Expression,
  integer,
  ONE,
  pure,
  read,
  select,
  type Span,
  unfollowed,
  ZERO,
} from '../../../ir';
import { kindOf, sizeOf } from '../names/constants';
import { ANY, CHARACTER, COMPLEX, DOUBLE, INTEGER, isDeferred, LOGICAL, REAL, type TypeSpec } from '../names/entities';
import { checkDepth } from '../syntax/expressions';
import { handOver, presenceOf } from './arguments';
import { inquiry, shapeOf } from './bounds';
import { folded, irType, WHOLE } from './build';
import type { Context, Value } from './context';
import { extentAlong } from './data';
import { asInteger, combined, scalar, widerOf } from './expressions';
import { kindOfResult, table } from './intrinsic-kinds';
import type { Actual } from './procedures';

/** `same` is the type of the first argument, and `part` that of its real part. */
type Result = TypeSpec | 'same' | 'part';

const ELEMENTAL = table<Result>([
  [
    'same',
    `sqrt exp log log10 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sind cosd tand asind acosd atand
    atan2d cotan aint anint sign dim conjg erf erfc erfc_scaled gamma log_gamma lgamma algama hypot fraction nearest scale
    spacing rrspacing set_exponent not ishft ishftc ibset ibclr ibits shiftl shiftr shifta lshift rshift dshiftl dshiftr
    merge_bits merge adjustl adjustr bessel_j0 bessel_j1 bessel_y0 bessel_y1 alog alog10 amod dmod dsqrt dexp dlog dlog10
    dsin dcos dtan dasin dacos datan datan2 dsinh dcosh dtanh dint dnint dsign ddim derf derfc dgamma dlgama isign idim
    csqrt cexp clog csin ccos cdsqrt cdexp cdlog zsqrt zexp zlog zsin zcos dconjg mod modulo ieee_value ieee_copy_sign`,
  ],
  ['part', 'abs aimag imag dimag dreal cabs cdabs zabs'],
  [REAL, 'real float sngl amax0 amin0'],
  [DOUBLE, 'dble dfloat dprod'],
  [COMPLEX, 'cmplx complex'],
  [{ base: 'complex', kind: 8 }, 'dcmplx'],
  [
    INTEGER,
    `int ifix idint int2 int8 nint idnint floor ceiling exponent ichar iachar index scan verify len_trim lnblnk leadz trailz
    popcnt poppar maskl maskr max1 min1 selected_int_kind selected_real_kind selected_char_kind`,
  ],
  [
    LOGICAL,
    `logical btest lge lgt lle llt bge bgt ble blt isnan is_iostat_end is_iostat_eor ieee_is_nan ieee_is_finite
    ieee_is_normal ieee_is_negative c_associated`,
  ],
  [CHARACTER, 'char achar trim repeat'],
]);

const OPERATORS = table<BinaryOperator>([
  ['max', 'max max0 amax1 dmax1'],
  ['min', 'min min0 amin1 dmin1'],
  ['%', 'mod'],
  ['floor-modulo', 'modulo'],
  ['&', 'iand and'],
  ['|', 'ior or'],
  ['^', 'ieor xor'],
]);

/** These look at the type of their argument, and not at its value. */
const TYPE_INQUIRIES = table<Result>([
  ['same', 'epsilon huge tiny new_line'],
  [INTEGER, 'kind digits precision range radix maxexponent minexponent bit_size storage_size sizeof c_sizeof rank len'],
  [LOGICAL, 'is_contiguous'],
]);

/** With DIM these take away one dimension; without, all of them. */
const REDUCTIONS = table<Result>([
  ['same', 'sum product maxval minval iall iany iparity norm2 any all parity'],
  [INTEGER, 'count'],
]);

const ARRAY_FUNCTIONS = table<(ranks: number[]) => number>([
  [() => 0, 'dot_product'],
  [() => 1, 'pack'],
  [([rank]) => rank, 'transpose cshift eoshift'],
  [([rank]) => rank + 1, 'spread'],
  [([, rank]) => rank, 'unpack'],
  [([, rank]) => Math.min(rank, 1), 'transfer'],
  [([first, second]) => first + second - 2, 'matmul'],
]);

const RESOURCES = table<string>([['the state of the random number generator', 'rand irand ran']]);
const INPUTS = new Set(['command_argument_count', 'iargc', 'this_image', 'num_images']);

export const INTRINSIC_FUNCTIONS = [ELEMENTAL, OPERATORS, TYPE_INQUIRIES, REDUCTIONS, ARRAY_FUNCTIONS].flatMap(
  (names) => [...names.keys()],
);

function resultOf(result: Result, { type }: Value): TypeSpec {
  if (result === 'part') return type.base === 'complex' ? { ...type, base: 'real' } : type;
  return result === 'same' ? type : result;
}

export function intrinsicFunction(context: Context, name: string, actuals: Actual[], span: Span): Value | undefined {
  const value = valueOfIntrinsic(context, name, actuals, span);
  const kind = value && kindOfResult(name, actuals);
  return kind === undefined ? value : { ...value!, type: { ...value!.type, kind } };
}

function valueOfIntrinsic(context: Context, name: string, actuals: Actual[], span: Span): Value | undefined {
  const resource = RESOURCES.get(name);
  const operands = actuals.map(({ expression }) => expression);
  const drawn = name === 'irand' ? INTEGER : REAL;
  if (resource)
    return scalar({ kind: 'effect', resource, operands, threadSafe: true, type: irType(drawn), span }, drawn);
  if (INPUTS.has(name)) return actuals.length === 0 ? scalar(pure(name, [], WHOLE, span), INTEGER) : undefined;
  if (name === 'null') return scalar(ZERO, ANY);
  if (actuals.length === 0 || isOutOfOrder(name, actuals[0])) return undefined;
  const inquired = objectInquiry(context, name, actuals, span) ?? typeInquiry(context, name, actuals[0], span);
  if (name === 'same_type_as' || name === 'extends_type_of') return combined(actuals, LOGICAL, 0);
  // A function of a derived type with one of these names is the user's own.
  if (inquired || (actuals[0].type.base === 'derived' && !ARRAY_FUNCTIONS.has(name) && name !== 'merge'))
    return inquired;
  return elemental(name, actuals, span) ?? transformational(name, actuals);
}

/** The type and rank of a result are taken from the first argument, so that must be the function's own first. */
function isOutOfOrder(name: string, { keyword }: Actual): boolean {
  if (keyword === 'mask') return !/^(?:any|all|count|parity)$/.test(name);
  return !!keyword && !/^(?:a1?|[cilxz]|array|source|tsource|pointer|(?:string|matrix)(?:_a)?|vector_a)$/.test(keyword);
}

export const isElementalIntrinsic = ({ scope }: Context, name: string): boolean =>
  (ELEMENTAL.has(name) || OPERATORS.has(name)) && !scope.lookup(name);

function elemental(name: string, actuals: Actual[], span: Span): Value | undefined {
  const [first] = actuals;
  checkDepth(actuals.length);
  const rank = Math.max(...actuals.map((actual) => actual.rank));
  const operands = actuals.map(({ expression }) => expression);
  const operator = OPERATORS.get(name);
  const widest = actuals.map(({ type }) => type).reduce(widerOf);
  const isInOrder = actuals.every(({ keyword }) => !keyword);
  if (
    operator &&
    isInOrder &&
    (widest.base === 'integer' || (/^m(?:ax|in)$/.test(operator) && widest.base === 'real'))
  ) {
    return {
      expression: operands.reduce((left, right) => folded(operator, left, right, irType(widest))),
      type: widest,
      rank,
    };
  }
  if (/^[id]?abs$/.test(name) && first.type.base !== 'complex') {
    return {
      expression: { kind: 'unary', operator: 'abs', operand: operands[0], type: irType(first.type) },
      type: first.type,
      rank,
    };
  }
  const result = ELEMENTAL.get(name) ?? (operator && widest);
  if (!result) return undefined;
  const type = resultOf(name === 'real' && first.type.base === 'complex' ? 'part' : result, first);
  if (/^int[28]?$/.test(name)) return { expression: asInteger(first), type, rank };
  if (name === 'merge' && operands.length === 3 && isInOrder && type.base === 'integer' && rank === 0) {
    const [then, otherwise, condition] = operands;
    return scalar({ kind: 'select', condition, then, otherwise, type: WHOLE }, type);
  }
  return {
    expression: pure(actuals.map(({ keyword }) => keyword ?? '').join() + name, operands, irType(type), span),
    type,
    rank,
  };
}

const dimensionIn = (actuals: Actual[], position = 1): Actual | undefined =>
  actuals.find(
    ({ keyword, type }, at) => keyword === 'dim' || (at === position && !keyword && type.base === 'integer'),
  );

function transformational(name: string, actuals: Actual[]): Value | undefined {
  const [first, second = first] = actuals;
  const remaining = Math.max(0, first.rank - 1);
  const reduction = REDUCTIONS.get(name);
  if (reduction) return combined(actuals, resultOf(reduction, first), dimensionIn(actuals) ? remaining : 0);
  if (/^(?:max|min|find)loc$/.test(name))
    return combined(actuals, INTEGER, dimensionIn(actuals, name === 'findloc' ? 2 : 1) ? remaining : 1);
  // The rank of RESHAPE is the length of its second argument, so its type is left open for generic names to match.
  if (name === 'reshape') return combined(actuals, ANY, 2);
  const rank = ARRAY_FUNCTIONS.get(name)?.([first.rank, second.rank]);
  const type =
    name === 'transfer' ? second.type : /dot|matmul/.test(name) ? widerOf(first.type, second.type) : first.type;
  return rank === undefined
    ? undefined
    : combined(actuals, type, name === 'transfer' && actuals[2] ? 1 : Math.max(0, rank));
}

function typeInquiry(context: Context, name: string, operand: Actual, span: Span): Value | undefined {
  const result = TYPE_INQUIRIES.get(name);
  if (!result) return undefined;
  const type = resultOf(result, operand);
  const { data } = operand;
  const isFixed = result === 'same' || /^(?:kind|digits|precision|range|radix|m..exponent|bit_size)$/.test(name);
  const known =
    name === 'kind' ? kindOf(operand.type) : name === 'len' && data?.holder ? sizeOf(operand.type) : undefined;
  if (known !== undefined) return scalar(integer(known), type);
  if (!data) return combined([operand], type, 0);
  if (isFixed)
    return scalar(pure(`${name} of ${data.entity.scope.id}.${data.entity.name}`, [], irType(type), span), type);
  // Assignment gives an allocatable scalar its length and its type.
  const isAssigned = data.entity.attributes.has('allocatable') && !data.entity.dimensions;
  const reads = [isAssigned ? operand.expression : shapeOf(context, operand, span)];
  return scalar(unfollowed(irType(type), span, reads), type);
}

/** Questions about an object that do not read its elements. */
function objectInquiry(context: Context, name: string, actuals: Actual[], span: Span): Value | undefined {
  const [{ data, rank }] = actuals;
  if (name === 'present') return scalar(presenceOf(context, actuals[0], span), LOGICAL);
  if (name === 'associated' || name === 'allocated') {
    const holders = actuals.flatMap((actual) => actual.data?.holder ?? []);
    // Reading an allocatable's status must be seen to depend on ALLOCATE, but not on its elements.
    const operands = holders.filter(({ type }) => type.kind === 'pointer').map(read);
    if (actuals[1]) return scalar(unfollowed(BOOLEAN, span, actuals.map(handOver)), LOGICAL);
    if (name === 'allocated' && data?.holder) operands.push(inquiry(context, name, data!, span));
    return scalar(holders.length > 0 ? pure(name, operands, BOOLEAN, span) : unfollowed(BOOLEAN, span), LOGICAL);
  }
  if (!/^(?:size|[lu]bound|shape)$/.test(name)) return undefined;
  const dimension = name === 'shape' ? undefined : dimensionIn(actuals);
  const subject = { ...actuals[0], expression: shapeOf(context, actuals[0], span) };
  const unknown = combined(actuals.with(0, subject), INTEGER, name === 'size' || dimension ? 0 : 1);
  const along = dimension?.expression.kind === 'integer' ? Number(dimension.expression.value) - 1 : NaN;
  if (!data || (dimension ? !data.bounds[along] : name !== 'size' || rank === 0)) return unknown;
  const extents = (dimension ? [along] : [...data.bounds.keys()]).map((at) => extentAlong(context, data, at, span));
  const isSet = data.holder && isDeferred(data.entity) && name !== 'size';
  const lower: Expression = isSet ? inquiry(context, `first ${along}`, data, span) : data.bounds[along]?.lower;
  const [extent] = extents;
  // An empty dimension runs from 1 to 0, whatever was declared.
  const unlessEmpty = (end: Expression, otherwise: Expression): Expression =>
    isSet || !extent || end === otherwise ? end : ifPositive(extent, end, otherwise);
  if (name === 'lbound') return scalar(unlessEmpty(lower, ONE), INTEGER);
  if (!extents.every((extent) => extent !== undefined)) return unknown;
  if (name === 'ubound') return scalar(unlessEmpty(folded('-', folded('+', lower, extents[0]), ONE), ZERO), INTEGER);
  return scalar(
    extents.map(atLeastZero).reduce((left, right) => folded('*', left, right)),
    INTEGER,
  );
}

function ifPositive(test: Expression, then: Expression, otherwise: Expression): Expression {
  if (test.kind === 'integer') return test.value > 0n ? then : otherwise;
  return select(folded('>', test, ZERO), then, otherwise, WHOLE);
}

/** An extent that is computed from bounds is negative where the array is empty. */
const atLeastZero = (extent: Expression): Expression =>
  extent.kind === 'binary' ? folded('max', extent, ZERO) : extent;
