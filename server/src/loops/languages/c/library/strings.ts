import {
  assign,
  BOOLEAN,
  input,
  INT,
  integer,
  ONE,
  POINTER,
  read,
  select,
  sequence,
  unfollowed,
  ZERO,
  type Expression,
  type Place,
} from '../../../ir';
import { operate } from '../model/arithmetic';
import type { Context } from '../model/context';
import {
  addressOf,
  computed,
  pointee,
  repeatableValue,
  rvalue,
  update,
  valueOf,
  type Operand,
} from '../model/operands';
import { BOOL, C_INT, decayed, DOUBLE, FLOAT, irType, LONG, LONG_DOUBLE, SIZE, type CType } from '../model/types';
import { words } from '../syntax/dialect';
import { countedInto, printed } from './formats';
import { block, contents, target, withoutCast, type Handler, type HandlerRow, type LibraryCall } from './handlers';
import { elementCount, endsInsideElement, pointerIn, signed, targetOf } from '../model/sections';

const reader =
  (type: CType): Handler =>
  (call) =>
    rvalue(
      { ...computed(call.name, contents(call.context, call.operands), type, call.span), nonNegative: type === SIZE },
      type,
      call.span,
    );

/** `memcpy`, `memmove` and `memset`. */
const blockStore: Handler = (call) => {
  const { context, name, operands, span } = call;
  const [destination, source] = operands.map((each) => withoutCast(each));
  const steps: Expression[] = [];
  const bytes = valueOf(context, operands[2]);
  const type = targetOf(destination);
  const isWhole = elementCount(bytes, type, span) !== undefined && !endsInsideElement(bytes, type);
  const pointer = pointerIn(context, destination, steps);
  const place = block(call, destination, pointer, bytes, steps);
  const stored =
    name === 'memset'
      ? valueOf(context, source)
      : read(block(call, source, pointerIn(context, source, steps), bytes, steps));
  const store = isWhole ? assign(place, computed(name, [stored], type, span)) : update(place, name, [stored], type);
  return rvalue(sequence([...steps, store, pointer]), decayed(destination.type), span);
};

const blockComparison: Handler = (call) => {
  const { context, name, operands, span } = call;
  const steps: Expression[] = [];
  const bytes = valueOf(context, operands[2]);
  const blocks = operands
    .slice(0, 2)
    .map(withoutCast)
    .map((each) => read(block(call, each, pointerIn(context, each, steps), bytes, steps)));
  return rvalue(sequence([...steps, computed(name, [...blocks, bytes], C_INT, span)]), C_INT, span);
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
      // `strcpy` returns its destination, so it counts only as a statement.
      if (text === '(')
        calls.push(
          /^strn?c(?:py|at)$/.test(tokens[at - 1]?.text) && !/^(?:[;{})]|else)$/.test(tokens[at - 2]?.text)
            ? ''
            : tokens[at - 1]?.text,
        );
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
  const length = { ...computed(`the length that ${name} writes`, parts, LONG, span), nonNegative: true };
  const needed = operate('+', length, ONE, LONG);
  const count = repeatableValue(context, room ? operate('min', needed, room, LONG) : needed, LONG, span, steps);
  return target(call, at, steps, count);
}

/** Evaluates the operands once, and gives a value that depends on all that they hold. */
function digest(call: LibraryCall, operands: Operand[], type: CType, steps: Expression[]): Expression {
  const { context, name, span } = call;
  return repeatableValue(context, computed(name, contents(call.context, operands), type, span), type, span, steps);
}

/** Writes text through its first operand. */
const textStore: Handler = (call) => {
  const { context, name, operands, span } = call;
  const steps: Expression[] = [];
  const type = targetOf(operands[0]);
  const isFormatted = name.endsWith('printf');
  const sizeAt = name === 'snprintf' ? 1 : name === 'strncpy' ? 2 : -1;
  const size =
    operands[sizeAt] && repeatableValue(context, signed(valueOf(context, operands[sizeAt])), LONG, span, steps);
  const sources = operands.filter((_, at) => at > 0 && at !== sizeAt);
  const counts: Expression[] = [];
  const parts = isFormatted ? printed(call, sources, counts) : contents(call.context, sources);
  if (!parts) return countedInto(call);
  const text = repeatableValue(context, computed(name, parts, LONG, span), LONG, span, steps);
  const pointer = pointerIn(context, operands[0], steps);
  const destination = isOnlyText(context, operands[0])
    ? operands[0]
    : rvalue(pointer, decayed(operands[0].type), operands[0].span);
  const into = { ...call, operands: [destination] };
  if (name.endsWith('cat')) steps.push(update(target(into, 0, steps), name, [text], type));
  else {
    // `strncpy` fills just its count, padding with zeros, and may leave no terminator.
    const place = name === 'strncpy' ? target(into, 0, steps, size) : textAt(into, 0, [text], steps, size);
    steps.push(assign(place, computed(name, [text], type, span)));
  }
  return isFormatted
    ? rvalue(sequence([...steps, ...counts, unfollowed(INT, span)]), C_INT, span)
    : rvalue(sequence([...steps, pointer]), decayed(operands[0].type), span);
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
    const then = assign(place, computed(`sscanf ${position}`, [result], type, span));
    // `%n` sets its target without being counted.
    const isSet = operate('||', operate('>', result, integer(position), C_INT), input(BOOLEAN, span), BOOL);
    steps.push(select(isSet, then, ZERO, irType(type)));
  });
  return rvalue(sequence([...steps, result]), C_INT, span);
};

/** Some place in the text that `pointer` leads to, which depends on `parts`. */
function placeInText({ context, name, span }: LibraryCall, text: Operand, parts: Expression[]): Expression {
  const offset = { ...computed(name, parts, LONG, span), nonNegative: true };
  return addressOf(context, pointee(valueOf(context, text), offset, targetOf(text), span));
}

/** The first operand, evaluated once. */
function firstText({ context, operands: [first] }: LibraryCall, steps: Expression[]): Operand {
  return rvalue(pointerIn(context, first, steps), decayed(first.type), first.span);
}

const search: Handler = (call) => {
  const { context, name, operands, span } = call;
  const steps: Expression[] = [];
  const text = firstText(call, steps);
  const parts =
    name === 'memchr' && operands.length === 3
      ? [read(block(call, text, text.value!, valueOf(context, operands[2]), steps)), valueOf(context, operands[1])]
      : contents(call.context, [text, ...operands.slice(1)]);
  const found = select(input(BOOLEAN, span), placeInText(call, text, parts), ZERO, POINTER);
  return rvalue(sequence([...steps, found]), text.type, span);
};

/** `strtod` and its kin leave a pointer into their text. */
const parser =
  (type: CType): Handler =>
  (call) => {
    const { operands, span } = call;
    const steps: Expression[] = [];
    const text = firstText(call, steps);
    const value = digest(call, [text, ...operands.slice(2)], type, steps);
    if (operands[1].value?.kind !== 'integer')
      steps.push(
        assign(
          target(call, 1, steps, ONE),
          placeInText({ ...call, name: `the end of ${call.name}` }, text, contents(call.context, [text])),
        ),
      );
    return rvalue(sequence([...steps, value]), type, span);
  };

export const STRING_FUNCTIONS: HandlerRow[] = [
  ['strlen strnlen strspn strcspn', 1, reader(SIZE)],
  ['strcmp strncmp strcasecmp strncasecmp atoi', 1, reader(C_INT)],
  ['atol atoll', 1, reader(LONG)],
  ['strtod', 2, parser(DOUBLE)],
  ['strtold', 2, parser(LONG_DOUBLE)],
  ['strtof', 2, parser(FLOAT)],
  ['strtol strtoll', 2, parser(LONG)],
  ['strtoul strtoull', 2, parser(SIZE)],
  ['memcmp', 3, blockComparison],
  ['atof', 1, reader(DOUBLE)],
  ['strchr strrchr strstr strpbrk memchr', 2, search],
  ['memcpy memmove memset', 3, blockStore],
  ['strcpy strcat sprintf', 2, textStore],
  ['strncpy strncat snprintf', 3, textStore],
  ['sscanf', 2, scanText],
];
