import { type Expression, guessed, integer, not, select, sequence, type Span } from '../../../ir';
import { anyItem, contentsOf, elementsOf } from '../model/arrays';
import { lowerAssignment } from './assignments';
import { lowerCall } from './calls';
import type { Context } from '../model/context';
import { lowerComprehension } from './iteration';
import { allocation, computed, hasEffects, type Operand, unchosen } from '../model/operands';
import { arithmetic, commonShape, compare, COMPARISONS, logical, truthOf, unary } from '../model/operators';
import { lowerMember, lowerName, lowerSubscript, type Reference } from './places';
import { asReference, asScalar, containerOf, doubtsAbout } from '../model/scalars';
import {
  ANYTHING,
  asElement,
  isNumeric,
  isPlain,
  isVague,
  join,
  listOf,
  mayBeArray,
  NOTHING,
  OBJECT,
  REAL,
  TEXT,
  TRUTH,
  typeOf,
} from '../syntax/shapes';
import { lowerUnfollowed } from './statements';
import { partsOf, spanOf, type Term, type TermOf } from '../syntax/tree';
import { operandOfView } from '../model/views';

export function lower(context: Context, term: Term): Operand {
  const span = spanOf(term);
  switch (term.type) {
    case 'integer':
      return { value: integer(term.value), shape: term.shape };
    case 'constant':
      return { value: { kind: 'literal', text: term.text }, shape: term.shape };
    case 'name':
      return readName(context, term);
    case 'member':
      return referenceOf(context, term).operand;
    case 'subscript':
      return lookedUp(context, term, referenceOf(context, term).operand);
    case 'unary':
      if (term.operator === '!') return { value: not(lowerTest(context, term.operand)), shape: TRUTH };
      return unary(context, term.operator, asScalar(context, lower(context, term.operand), spanOf(term.operand)), span);
    case 'binary':
      return lowerBinary(context, term);
    case 'conditional':
      return choice(context, lowerTest(context, term.test), lower(context, term.then), lower(context, term.otherwise));
    case 'assign':
      return lowerAssignment(context, term);
    case 'call':
      return lookedUp(context, term, lowerCall(context, term));
    case 'keyword':
      return lower(context, term.value);
    case 'list':
      return lowerList(context, term);
    case 'new':
      return lowerNew(context, term);
    case 'comprehension':
      return lowerComprehension(context, term, false);
    case 'spread':
      return lowerSpread(context, term);
    case 'cast':
      return lowerCast(context, term);
    case 'derived': {
      const parts = term.parts.map((part) => contentsOf(context, lower(context, part), spanOf(part)));
      return computed(term.name, parts, term.shape, span);
    }
    case 'sequence': {
      const parts = term.parts.map((part) => lower(context, part));
      return { value: sequence([...parts.map(({ value }) => value)]), shape: parts.at(-1)?.shape ?? ANYTHING };
    }
    case 'code':
      return allocation(OBJECT, [], false, span);
    case 'opaque':
      if (term.body) lowerUnfollowed(context, term.body, term.reason, span);
      return context.opaque(term.reason, valuesOf(context, term.parts), span);
    default:
      return context.opaque(`\`${context.textOf(term)}\``, valuesOf(context, partsOf(term) as Term[]), span);
  }
}

/** Tables that lead into each other keep invariants, which a witness would break. */
function lookedUp(context: Context, term: Term, operand: Operand): Operand {
  const isScalar = isNumeric(operand.shape) || operand.shape.kind === 'unknown';
  return isScalar && context.facts.indices.isChained(term) ? unchosen(operand, spanOf(term)) : operand;
}

export const valuesOf = (context: Context, terms: Term[]): Expression[] =>
  terms.map((term) => lower(context, term).value);

export function referenceOf(context: Context, term: Term): Reference {
  if (term.type === 'name') return lowerName(context, term);
  if (term.type === 'subscript') return lowerSubscript(context, term);
  if (term.type !== 'member')
    return { operand: lower(context, term), obstacle: `the store to \`${context.textOf(term)}\`` };
  const name = context.libraryName(term);
  const shape = name === undefined ? undefined : context.dialect.library.constants.get(name);
  if (shape)
    return { operand: { value: { kind: 'literal', text: name! }, shape }, obstacle: `the store to \`${name}\`` };
  return lowerMember(context, lower(context, term.object), term.name, term);
}

function readName(context: Context, term: TermOf<'name'>): Operand {
  const { operand } = lowerName(context, term);
  const binding = context.bindingOf(term);
  const kept = binding && context.kept.get(binding);
  if (binding && !kept && binding.writes - binding.updates === 1 && !binding.isParameter)
    context.inference.readEarly.add(binding);
  if (!kept) return { ...operand, ...doubtsAbout(context, term, operand) };
  if (kept.view) return operandOfView(context, { ...kept.view, pointer: operand.value }, operand.shape, spanOf(term));
  // A row can be resized without its list being handed on.
  const keepsRowSizes = operand.shape.kind === 'matrix' || kept.resizes === context.resizes;
  const sizes = kept.sizes?.slice(0, keepsRowSizes ? undefined : 1);
  return { ...operand, ...doubtsAbout(context, term, operand), sizes, repeatsRow: kept.repeatsRow };
}

/** A term whose truth is all that matters. */
export function lowerTest(context: Context, term: Term): Expression {
  if (term.type === 'binary' && (term.operator === '&&' || term.operator === '||'))
    return logical(term.operator, lowerTest(context, term.left), lowerTest(context, term.right));
  return truthOf(
    context,
    term.type === 'binary' ? lowerBinary(context, term, true) : lower(context, term),
    spanOf(term),
  );
}

function choice(context: Context, condition: Expression, then: Operand, otherwise: Operand): Operand {
  const isPromoted =
    context.dialect.machineArithmetic &&
    [then, otherwise].every(({ shape }) => isNumeric(shape) && shape.kind !== 'boolean');
  const shape = isPromoted ? commonShape(context, then.shape, otherwise.shape) : join(then.shape, otherwise.shape);
  const guessedFor = then.guessedFor ?? otherwise.guessedFor;
  return { value: select(condition, then.value, otherwise.value, typeOf(shape)), shape, guessedFor };
}

/** An array has no truth value, so what `isTest` is made of scalars. */
function lowerBinary(context: Context, term: TermOf<'binary'>, isTest = false): Operand {
  const { operator } = term;
  const spans: [Span, Span, Span] = [spanOf(term), spanOf(term.left), spanOf(term.right)];
  const isOnScalars = !isTest && !['&&', '||', '??', '@', 'is', 'in', 'typeof'].includes(operator);
  const [left, right] = [term.left, term.right].map((side) =>
    isOnScalars ? asScalar(context, lower(context, side), spanOf(side)) : lower(context, side),
  );
  if (COMPARISONS.has(operator)) return compare(context, operator, left, right, spans);
  if (operator === 'is') return computed(operator, [left.value, right.value], TRUTH, spans[0]);
  if (operator === 'typeof') return computed(operator, [left.value], TEXT, spans[0]);
  if (operator === 'in')
    return computed(
      operator,
      [contentsOf(context, left, spans[1]), elementsOf(context, right, spans[2])],
      TRUTH,
      spans[0],
    );
  if (operator !== '&&' && operator !== '||' && operator !== '??')
    return arithmetic(context, operator, left, right, spans);
  if (operator !== '??' && left.shape.kind === 'boolean' && right.shape.kind === 'boolean')
    return { value: logical(operator, left.value, right.value), shape: TRUTH };
  // These give one of their operands, and not a truth value.
  const setup: Expression[] = [];
  const first = context.repeatable(left, setup);
  const test =
    operator === '??' ? computed('defined', [first.value], TRUTH, spans[1]).value : truthOf(context, first, spans[1]);
  const [then, otherwise] = operator === '&&' ? [right, first] : [first, right];
  return choice(context, sequence([...setup, test]), then, otherwise);
}

/** Whether a container of such items shares nothing with any other object. */
export const holdsOnlyItsOwn = (items: Operand[]): boolean =>
  items.every(({ shape, fresh }) => isPlain(shape) || fresh === 'deep');

function lowerList(context: Context, term: TermOf<'list'>): Operand {
  const items = term.items.map((item) => lower(context, item));
  const isCounted = term.items.every(({ type }) => type !== 'spread');
  const held = items.map((item) => asReference(item, spanOf(term)));
  const element = asElement(held.map(({ shape }) => shape).reduce(join, NOTHING));
  const isOpen = term.shape.kind === 'list' && term.shape.element === ANYTHING;
  const shape = isOpen && term.shape.kind === 'list' ? listOf(element, term.shape.form) : term.shape;
  const list = allocation(
    shape,
    held.map(({ value }) => value),
    holdsOnlyItsOwn(held),
    spanOf(term),
  );
  if (!isCounted) return list;
  const parts = items.map((item, at) =>
    isPlain(item.shape) || (isVague(item.shape) && !mayBeArray(item.shape))
      ? item.value
      : contentsOf(context, item, spanOf(term.items[at])),
  );
  const contents =
    items.every(({ shape }) => shape.kind !== 'object') && !parts.some(hasEffects)
      ? computed(
          'list',
          parts.map((part, at) => onGuess(context, items[at], part)),
          ANYTHING,
          spanOf(term),
        ).value
      : undefined;
  return { ...list, items, contents, sizes: [integer(items.length)] };
}

/** The guess counts only if the contents are read, as by `np.hstack([v])`. */
const onGuess = ({ dialect }: Context, { guessedFor }: Operand, value: Expression): Expression =>
  guessedFor && dialect.overloadsOperators ? guessed(`\`${guessedFor}\` is no array`, value) : value;

function lowerNew(context: Context, term: TermOf<'new'>): Operand {
  const setup: Expression[] = [];
  const sizes = term.sizes.map((size) => context.repeatable(lower(context, size), setup).value);
  const parts = term.parts.map((part) => lower(context, part));
  const operands = [...sizes, ...parts.map(({ value }) => value)];
  const created = allocation(
    containerOf(term.shape, parts),
    operands,
    term.shape.kind === 'list' && holdsOnlyItsOwn(parts),
    spanOf(term),
    setup,
  );
  return sizes.length > 0 ? { ...created, sizes: sizes.slice(0, 1) } : created;
}

/** Any one of the items that are spread out. */
function lowerSpread(context: Context, term: TermOf<'spread'>): Operand {
  const span = spanOf(term);
  const setup: Expression[] = [];
  const source = context.repeatable(lower(context, term.operand), setup);
  if (source.shape.kind !== 'list' && source.shape.kind !== 'matrix')
    return context.opaque(
      `\`${context.textOf(term)}\`, which may run an iterator or getters`,
      [...setup, source.value],
      span,
    );
  const item = anyItem(context, source, span);
  return { ...item, value: sequence([...setup, item.value]) };
}

function lowerCast(context: Context, term: TermOf<'cast'>): Operand {
  const operand = lower(context, term.operand);
  const { shape } = term;
  if (!context.dialect.machineArithmetic) return operand.shape.kind === 'unknown' ? { ...operand, shape } : operand;
  if (!isNumeric(shape) || shape.kind === 'number') return { ...operand, shape };
  const value =
    isNumeric(operand.shape) && operand.shape.kind !== 'number'
      ? operand.value
      : computed('cast', [operand.value], shape, spanOf(term)).value;
  return { value: { kind: 'convert', operand: value, type: typeOf(shape) }, shape };
}

/** A test that may go either way, whatever came before. */
export const eitherWay = (span: Span): Expression => ({ kind: 'input', type: typeOf(REAL), span });
