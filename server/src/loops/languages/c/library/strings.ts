import type { Expression, Place } from '../../../ir';
import { operate } from '../lower/arithmetic';
import type { Context } from '../lower/context';
import { words } from '../syntax/dialect';
import {
  address,
  assign,
  input,
  integer,
  ONE,
  pointee,
  pure,
  read,
  repeatableValue,
  rvalue,
  sequence,
  valueOf,
  ZERO,
  type Operand,
} from '../lower/operands';
import { BOOL, C_INT, decayed, DOUBLE, irType, LONG, SIZE, SOME_NUMBER, type CType } from '../names/types';
import { contents, target, withoutCast, type Handler, type HandlerRow, type LibraryCall } from './handlers';
import { elementCount, endsInsideElement, pointerIn, section, signed, targetOf, update } from './sections';

const reader =
  (type: CType): Handler =>
  (call) =>
    rvalue(
      { ...pure(call.name, contents(call, call.operands), type, call.span), nonNegative: type === SIZE },
      type,
      call.span,
    );

/** `memcpy`, `memmove` and `memset`. */
const blockStore: Handler = (call) => {
  const { context, name, operands, span } = call;
  const [destination, source] = operands.map((each) => withoutCast(each));
  const steps: Expression[] = [];
  const bytes = valueOf(context, operands[2]);
  const extent = (operand: Operand): Expression | undefined => {
    const count = elementCount(bytes, targetOf(operand), span);
    return count && repeatableValue(context, count, LONG, span, steps);
  };
  const pointer = pointerIn(context, destination, steps);
  // Without a count, the block may run on into the next row.
  const block = (start: Expression, operand: Operand, count: Expression | undefined): Place =>
    section(
      start,
      count ?? { ...pure('count', [bytes], LONG, span), nonNegative: true },
      targetOf(operand),
      operand.span,
    );
  const count = extent(destination);
  const place = block(pointer, destination, count);
  const stored =
    name === 'memset'
      ? valueOf(context, source)
      : read(block(pointerIn(context, source, steps), source, extent(source)));
  const type = targetOf(destination);
  const isWhole = count && !endsInsideElement(bytes, type);
  const store = isWhole ? assign(place, pure(name, [stored], type, span)) : update(place, name, [stored], type);
  return rvalue(sequence([...steps, store, pointer]), decayed(destination.type), span);
};

/** These read no further than a terminator, and keep no pointer to the text. */
const TEXT_FUNCTIONS = words(`
  sizeof strlen strnlen strspn strcspn strcmp strncmp strcasecmp strncasecmp atoi atol atoll atof strdup strcpy strcat
  strncat sprintf snprintf sscanf printf fprintf puts fputs fopen perror`);

/** Whether it is a local array that is only ever handed whole to those, so that nothing past its terminator matters. */
function isOnlyText({ unit: { tokens }, readsOwnTokens }: Context, { place, type }: Operand): boolean {
  if (!readsOwnTokens || type.kind !== 'array' || place?.kind !== 'variable') return false;
  const { name, storage } = place.variable;
  const calls: string[] = [];
  let isDeclared = false;
  return (
    storage === 'local' &&
    tokens.every(({ text }, at) => {
      if (text === '(') calls.push(tokens[at - 1]?.text);
      else if (text === ')') calls.pop();
      if (text !== name) return true;
      if (!isDeclared) return (isDeclared = true);
      const [before, after] = [tokens[at - 1].text, tokens[at + 1]?.text];
      return before === 'sizeof' || (/^[(,][,)]$/.test(before + after) && TEXT_FUNCTIONS.has(calls.at(-1)!));
    })
  );
}

/** Where text that is made of `parts` goes: the terminator and what stands before it, `room` characters at most. */
function textAt(call: LibraryCall, at: number, parts: Expression[], steps: Expression[], room?: Expression): Place {
  const { context, name, operands, span } = call;
  if (isOnlyText(context, operands[at])) return target(call, at, steps);
  const length = { ...pure(`the length that ${name} writes`, parts, LONG, span), nonNegative: true };
  const needed = operate('+', length, ONE, LONG);
  const count = repeatableValue(context, room ? operate('min', needed, room, LONG) : needed, LONG, span, steps);
  return target(call, at, steps, count);
}

/** Evaluates the operands once, and gives a value that depends on all that they hold. */
function digest(call: LibraryCall, operands: Operand[], type: CType, steps: Expression[]): Expression {
  const { context, name, span } = call;
  return repeatableValue(context, pure(name, contents(call, operands), type, span), type, span, steps);
}

/** Writes text through its first operand. */
const textStore: Handler = (call) => {
  const { context, name, operands, span } = call;
  const steps: Expression[] = [];
  const type = targetOf(operands[0]);
  const sizeAt = name === 'snprintf' ? 1 : name === 'strncpy' ? 2 : -1;
  const size =
    operands[sizeAt] && repeatableValue(context, signed(valueOf(context, operands[sizeAt])), LONG, span, steps);
  const text = digest(
    call,
    operands.filter((_, at) => at > 0 && at !== sizeAt),
    LONG,
    steps,
  );
  if (name.endsWith('cat')) steps.push(update(target(call, 0, steps), name, [text], type));
  else {
    // `strncpy` fills just its count, padding with zeros, and may leave no terminator.
    const place = name === 'strncpy' ? target(call, 0, steps, size) : textAt(call, 0, [text], steps, size);
    steps.push(assign(place, pure(name, [text], type, span)));
  }
  return rvalue(sequence([...steps, input(SOME_NUMBER, span)]), SOME_NUMBER, span);
};

/** `sscanf` stops at the first mismatch: a target is surely set only if the result counts it. */
const scanText: Handler = (call) => {
  const { context, operands, span } = call;
  const steps: Expression[] = [];
  const result = digest(call, operands.slice(0, 2), C_INT, steps);
  operands.slice(2).forEach((operand, position) => {
    if (decayed(operand.type).kind !== 'pointer') return steps.push(valueOf(context, operand));
    const type = targetOf(operand);
    const isLone = operand.value?.kind === 'address' && /variable|field/.test(operand.value.place.kind);
    const isText = type.kind === 'integer' && type.bits === 8 && !isLone;
    const place = isText ? textAt(call, position + 2, [result], steps) : target(call, position + 2, steps, ONE);
    const then = assign(place, pure(`sscanf ${position}`, [result], type, span));
    // `%n` sets its target without being counted.
    const isSet = operate('||', operate('>', result, integer(position), C_INT), input(BOOL, span), BOOL);
    steps.push({ kind: 'select', condition: isSet, then, otherwise: ZERO, type: irType(type) });
  });
  return rvalue(sequence([...steps, result]), C_INT, span);
};

const search: Handler = (call) => {
  const { context, name, operands, span } = call;
  const steps: Expression[] = [];
  const type = decayed(operands[0].type);
  const pointer = pointerIn(context, operands[0], steps);
  const offset = pure(
    name,
    contents(call, [rvalue(pointer, type, operands[0].span), ...operands.slice(1)]),
    LONG,
    span,
  );
  const found = address(context, pointee(pointer, offset, targetOf(operands[0]), span));
  return rvalue(
    sequence([
      ...steps,
      { kind: 'select', condition: input(C_INT, span), then: found, otherwise: ZERO, type: irType(type) },
    ]),
    type,
    span,
  );
};

export const STRING_FUNCTIONS: HandlerRow[] = [
  ['strlen strnlen strspn strcspn', 1, reader(SIZE)],
  ['strcmp strncmp strcasecmp strncasecmp memcmp atoi', 1, reader(C_INT)],
  ['atol atoll', 1, reader(LONG)],
  ['atof', 1, reader(DOUBLE)],
  ['strchr strrchr strstr strpbrk memchr', 2, search],
  ['memcpy memmove memset', 3, blockStore],
  ['strcpy strcat sprintf', 2, textStore],
  ['strncpy strncat snprintf', 3, textStore],
  ['sscanf', 2, scanText],
];
