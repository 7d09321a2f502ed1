import {
  AGGREGATE,
  assign,
  BOOLEAN,
  effect,
  input,
  INT,
  read,
  select,
  sequence,
  unfollowed,
  ZERO,
  type Expression,
  type Place,
  type Span,
} from '../../../ir';
import { discarded, valuesOf } from '../lower/expressions';
import { isComparison } from '../model/arithmetic';
import type { Context } from '../model/context';
import {
  action,
  addressOf,
  atomicEffect,
  computed,
  constant,
  lvalue,
  placeAfter,
  placeOf,
  repeatablePlace,
  repeatableValue,
  rvalue,
  update,
  valueOf,
  type Operand,
} from '../model/operands';
import type { Resolved } from '../model/scope';
import { targetOf } from '../model/sections';
import {
  BOOL,
  C_INT,
  decayed,
  DOUBLE,
  INERT,
  irType,
  SIZE,
  SOME_NUMBER,
  STREAM,
  STRING,
  type CType,
  type TypeOf,
} from '../model/types';
import { words } from '../syntax/dialect';
import { containerMethod, wrapperMethod } from './containers';
import { contents } from './handlers';

const STREAMS = words('cout cerr clog cin');
const MANIPULATORS = words('endl flush fixed scientific hex dec left right boolalpha');

const isLibrary = ({ type }: Operand, name: string): boolean => type.kind === 'library' && type.name === name;

export function libraryObject(
  context: Context,
  { name, standard, qualifier }: Resolved,
  span: Span,
): Operand | undefined {
  if (context.env.cuda && name === 'warpSize') return constant(32, span);
  if (name === 'npos' && qualifier) return constant((1n << 64n) - 1n, span, SIZE);
  if (!standard) return undefined;
  const type = STREAMS.has(name)
    ? STREAM
    : MANIPULATORS.has(name) || name.startsWith('memory_order')
      ? INERT
      : qualifier?.name === 'numbers'
        ? DOUBLE
        : undefined;
  return type && rvalue({ kind: 'literal', text: name }, type, span);
}

const atomicUse = (context: Context, operands: Operand[], span: Span): Operand =>
  rvalue(atomicEffect(valuesOf(context, operands), SOME_NUMBER, span), SOME_NUMBER, span);

/** Runs on the state of an object that the program owns, and gives a value that depends on it. */
function changeState(context: Context, object: Operand, name: string, parts: Expression[], steps: Expression[]): Place {
  const place = repeatablePlace(context, object, steps);
  steps.push(update(place, name, parts, object.type));
  return place;
}

export function libraryMethod(
  context: Context,
  self: Operand,
  name: string,
  operands: Operand[],
  span: Span,
): Operand | undefined {
  const { type } = self;
  if (type.kind === 'container') return containerMethod(context, self, name, operands, span);
  if (type.kind === 'pointer' && type.wrapper) return wrapperMethod(context, self, name, operands, span);
  const query = (of: CType): Operand | undefined =>
    operands.length === 0 ? rvalue(computed(name, [valueOf(context, self)], of, span), of, span) : undefined;
  if (type.kind === 'real') return name === 'real' || name === 'imag' ? query(DOUBLE) : undefined;
  if (type.kind !== 'library') return undefined;
  if (type.name === 'atomic' && name.startsWith('compare_exchange') && operands.length >= 2) {
    // A comparison that fails stores what it found in its first operand.
    const steps: Expression[] = [];
    const expected = lvalue(repeatablePlace(context, operands[0], steps), operands[0].type);
    const found = atomicUse(context, [self, expected, ...operands.slice(1)], span).value!;
    return rvalue(sequence([...steps, assign(expected.place!, found), unfollowed(BOOLEAN, span)]), BOOL, span);
  }
  if (type.name === 'atomic') return atomicUse(context, [self, ...operands], span);
  if (type.name === 'value') return query(DOUBLE);
  if (type.name === 'string-stream') return name === 'str' ? query(STRING) : undefined;
  if (type.name === 'mutex' && (name === 'lock' || name === 'unlock')) {
    return action(
      [{ kind: 'runtime', operation: name, operand: addressOf(context, placeOf(context, self)), span }],
      span,
    );
  }
  const storesNothing = /^(?:write|put|flush|open|close|is_open|good|eof|fail|precision|width|setf)$/.test(name);
  return type.name === 'stream' && storesNothing
    ? rvalue(effect('a stream', valuesOf(context, [self, ...operands]), INT, span), C_INT, span)
    : undefined;
}

export function libraryScalar(context: Context, operand: Operand): Operand | undefined {
  if (isLibrary(operand, 'atomic')) return atomicUse(context, [operand], operand.span);
  const isTestable = isLibrary(operand, 'stream') || isLibrary(operand, 'string-stream');
  return isTestable
    ? rvalue(sequence([discarded(context, operand), input(BOOLEAN, operand.span)]), BOOL, operand.span)
    : undefined;
}

export function libraryOperator(
  context: Context,
  operator: string,
  operands: Operand[],
  span: Span,
): Operand | undefined {
  const [left, right] = operands;
  if (operands.some(({ type }) => type.kind === 'record' || (type.kind === 'unknown' && !type.plain))) return undefined;
  if (right && (operator === '<<' || operator === '>>') && left.type.kind === 'library')
    return streamOperator(context, operator, left, right, span);
  if (isLibrary(left, 'atomic') && !isComparison(operator) && /=|\+\+|--/.test(operator))
    return atomicUse(context, operands, span);
  const steps: Expression[] = [];
  const values = (): Expression[] => contents(context, operands);
  if ((isLibrary(left, 'random') || isLibrary(left, 'distribution')) && operator === '()' && operands.length <= 2) {
    if (right && isLibrary(right, 'value')) steps.push(effect('the random device', [], INT, span));
    const parameters =
      right &&
      (isLibrary(left, 'random') ? read(changeState(context, left, 'next', [], steps)) : valueOf(context, left));
    const state = changeState(context, right ?? left, 'next', parameters ? [parameters] : [], steps);
    return rvalue(sequence([...steps, computed('draw', [read(state)], SOME_NUMBER, span)]), SOME_NUMBER, span);
  }
  if (isLibrary(left, 'value')) {
    const type = isComparison(operator) ? BOOL : INERT;
    if (operator === '()') return rvalue(effect('the random device', [], INT, span), C_INT, span);
    return /^[-+]$/.test(operator) || isComparison(operator)
      ? rvalue(computed(operator, values(), type, span), type, span)
      : undefined;
  }
  if (!operands.some(({ type }) => type.kind === 'container' && type.shape === 'string')) return undefined;
  if (operator === '+=') {
    const place = changeState(context, left, 'append', contents(context, [right]), steps);
    return lvalue(placeAfter(context, steps, place), left.type);
  }
  const type = operator === '+' ? STRING : isComparison(operator) ? BOOL : undefined;
  return type && rvalue(computed(operator, values(), type, span), type, span);
}

function streamOperator(
  context: Context,
  operator: string,
  stream: Operand,
  operand: Operand,
  span: Span,
): Operand | undefined {
  const isOutput = operator === '<<';
  if (!isOutput && (!operand.place || decayed(operand.type).kind === 'pointer')) return undefined;
  // A function that is put into a stream is called with it.
  if (operand.type.kind === 'closure' || targetOf(operand).kind === 'function') return undefined;
  const extracted = (): Expression => assign(operand.place!, input(irType(operand.type), span));
  // At the end of its text a stream stores nothing.
  const transfer = isOutput
    ? contents(context, [operand])[0]
    : isLibrary(stream, 'stream')
      ? extracted()
      : select(input(BOOLEAN, span), extracted(), ZERO, irType(operand.type));
  if (isLibrary(stream, 'stream')) {
    return rvalue(
      effect(
        isOutput ? 'the output stream' : 'the input stream',
        [discarded(context, stream), transfer],
        irType(STREAM),
        span,
      ),
      STREAM,
      span,
    );
  }
  if (!isLibrary(stream, 'string-stream')) return undefined;
  const steps: Expression[] = [];
  const place = changeState(context, stream, operator, [transfer], steps);
  return lvalue(placeAfter(context, steps, place), stream.type);
}

export function constructLibraryObject(
  context: Context,
  place: Place,
  type: TypeOf<'library'>,
  operands: Operand[],
): Expression[] {
  const { span } = place;
  if (type.name === 'stream') return [effect('the file system', valuesOf(context, operands), irType(type), span)];
  if (type.name !== 'guard') {
    const values =
      type.name === 'atomic' ? operands.map((each) => valueOf(context, each)) : contents(context, operands);
    return [assign(place, computed(type.name, values, type, span))];
  }
  // `std::defer_lock` and its kin say that the guard does not take the lock here.
  if (!operands.every((each) => isLibrary(each, 'mutex')))
    return [effect('a lock', valuesOf(context, operands), AGGREGATE, span)];
  const steps: Expression[] = [];
  for (const mutex of operands) {
    const operand = repeatableValue(
      context,
      addressOf(context, placeOf(context, mutex)),
      { kind: 'pointer', target: mutex.type },
      span,
      steps,
    );
    steps.push({ kind: 'runtime', operation: 'lock', operand, span });
    context.cleanups.push({ kind: 'runtime', operation: 'unlock', operand, span });
  }
  return steps;
}
