import {
  type Expression,
  mayHoldPointer,
  type Place,
  type Section,
  type Span,
  type Subscript,
  UNBOUNDED_INT,
} from '../../ir';
import { and, atLeast, atMost, FALSE, type Formula, less, or, TRUE } from '../../math/formula';
import { Polynomial } from '../../math/polynomial';
import { isExposed, isInUnion } from '../alias';
import { narrowed } from '../model/guards';
import {
  type Alternative,
  type Base,
  extend,
  followCount,
  type IndexStep,
  isAtStart,
  isPointer,
  isRegister,
  type Location,
  locationKey,
  marked,
  pathName,
  type Pointer,
  type Step,
  type Value,
} from '../model/locations';
import { UNNAMED } from '../model/stand-ins';
import type { SectionCounter } from '../model/routine-model';
import { evaluate, evaluateNumber } from './expressions';
import { storeTo } from './memory';
import { nameAfter } from './paths';
import { advance, advanceThroughRows, selectValue, targetsOf } from './pointers';
import { only, type Walk } from './walk';

const NO_LOCKS: Pointer = [];

/** A place with its subscripts evaluated. */
export interface Resolved {
  place: Pick<Place, 'type' | 'span'>;
  targets: Pointer;
  constraint: Formula;
  sections: SectionCounter[];
}

export function resolve(walk: Walk, place: Place): Resolved {
  const resolved: Resolved = { place, targets: [], constraint: TRUE, sections: [] };
  resolved.targets = targetsOfPlace(walk, place, resolved);
  return resolved;
}

export function wholeOf(location: Location, place: Resolved['place']): Resolved {
  return { place, targets: [{ when: TRUE, location }], constraint: TRUE, sections: [] };
}

/** The address of a section is that of some unknown part of the array that it is cut from. */
export function addressOf({ targets, sections }: Resolved): Pointer {
  if (sections.length === 0) return targets;
  const isSection = (step: Step): boolean =>
    step.kind === 'index' && sections.some(({ counter }) => step.index.unknowns().has(counter.asUnknown!));
  return targets.map(({ when, location }) => {
    const path = location.path.slice(0, Math.max(0, location.path.findIndex(isSection)));
    return { when, location: marked(location, { path, approximate: true }) };
  });
}

const each = (targets: Pointer, change: (location: Location) => Location): Pointer =>
  targets.map(({ when, location }) => ({ when, location: location.approximate ? location : change(location) }));

function targetsOfPlace(walk: Walk, place: Place, resolved: Resolved): Pointer {
  if (place.synchronised || place.unwrittenIf) {
    const { synchronised, unwrittenIf, ...plain } = place;
    if (synchronised) walk.usesRuntime = true;
    const targets = targetsOfPlace(walk, plain, resolved);
    return targets.map(({ when, location }) => ({ when, location: marked(location, { synchronised, unwrittenIf }) }));
  }
  switch (place.kind) {
    case 'variable': {
      if (place.variable.guess) walk.noteGuess(place.variable.guess);
      const location = walk.locate(place.variable, place.namedWith);
      if (place.namedWith && !walk.frame.caller) location.namedAt = walk.baseOf(place.namedWith).madeAt;
      return [{ when: TRUE, location }];
    }
    case 'field':
      return each(targetsOfPlace(walk, place.record, resolved), (location) =>
        extend(location, [{ kind: 'field', name: place.name, union: place.union }]),
      );
    case 'pointee': {
      const targets = targetsOf(walk, evaluate(walk, place.pointer));
      nameByPointer(targets, place.pointer);
      const { index, lower, checked, signed } = indexStep(walk, place, resolved);
      const isOpen = place.index.kind === 'section' && !place.index.last;
      const details: Partial<IndexStep> = {};
      if (isOpen) details.loose = true;
      if (checked) details.checked = checked;
      if (signed) details.signed = signed;
      if (place.lower) details.lower = lower;
      return each(targets, (location) => advance(walk, location, index, details));
    }
    case 'element': {
      const associated = associatedElement(walk, place, resolved);
      if (associated) return [{ when: TRUE, location: associated }];
      const dimensions: Subscript[] = [place];
      let { array } = place;
      for (; array.kind === 'element' && !array.synchronised && !array.unwrittenIf; array = array.array)
        dimensions.push(array);
      const targets = targetsOfPlace(walk, array, resolved);
      const steps = dimensions.reverse().map((dimension) => indexStep(walk, dimension, resolved));
      return each(targets, (location) => extend(location, steps));
    }
  }
}

/** An object that has no name yet takes that of the first variable or member through which it is used. */
function nameByPointer(targets: Pointer, pointer: Expression): void {
  const location = targets.length === 1 ? targets[0].location : undefined;
  if (location?.base.name !== UNNAMED.target && location?.base.name !== UNNAMED.allocation) return;
  const place = pointer.kind === 'read' && followCount(location) === 0 ? pointer.place : undefined;
  if (place?.kind === 'variable' && !place.variable.synthetic) location.base.name = place.variable.name;
  else if (place?.kind === 'field') location.base.name = place.name;
}

/** An element of a callee's array parameter that was handed an element: it counts on from there, through the rows. */
function associatedElement(walk: Walk, place: Place, resolved: Resolved): Location | undefined {
  if (walk.frame.references.size === 0) return undefined;
  const dimensions: Subscript[] = [];
  let root = place;
  for (; root.kind === 'element'; root = root.array) dimensions.unshift(root);
  const start = root.kind === 'variable' ? walk.frame.references.get(root.variable.id) : undefined;
  if (start?.path.at(-1)?.kind !== 'index') return undefined;
  const offset = dimensions.reduce((sum, dimension) => {
    const { index, extent } = indexStep(walk, dimension, resolved);
    return (sum.isZero ? sum : sum.times(extent ?? walk.anyValue('lost', UNBOUNDED_INT))).plus(index);
  }, Polynomial.ZERO);
  return start.approximate ? start : advanceThroughRows(walk, start, offset);
}

function indexStep(walk: Walk, subscript: Subscript, resolved: Resolved): IndexStep {
  const known = walk.stencil?.stepFor(subscript);
  if (known) return known;
  const lower = subscript.lower ? evaluateSilently(walk, subscript.lower) : Polynomial.ZERO;
  const extent = subscript.extent && evaluateSilently(walk, subscript.extent);
  const written =
    subscript.index.kind === 'section'
      ? sectionIndex(walk, subscript.index, resolved)
      : evaluateInteger(walk, subscript.index);
  const step: IndexStep = {
    kind: 'index',
    index: subscript.lower ? written.minus(lower) : written,
    lower,
    extent,
    checked: subscript.checked,
    loose: undefined,
    movable: undefined,
    word: undefined,
    signed: undefined,
  };
  if (
    subscript.negativeFromEnd &&
    extent &&
    subscript.index.kind !== 'section' &&
    !walk.arithmetic.isNonNegative(written)
  ) {
    step.signed = written;
    step.index = written.plus(walk.arithmetic.select(less(written, 0n), extent, Polynomial.ZERO));
  }
  // A section's open ends stop at the ends of the dimension.
  const isOpen = subscript.index.kind === 'section' && !(subscript.index.first && subscript.index.last);
  if (extent && (subscript.checked || isOpen)) {
    resolved.constraint = and(resolved.constraint, atLeast(step.index, 0n), less(step.index, extent));
  }
  if (subscript.movable) step.movable = true;
  if (subscript.packed) step.word = walk.arithmetic.floorDivide(step.index, BigInt(subscript.packed));
  walk.stencil?.noteStep(walk, subscript, step);
  return step;
}

function sectionIndex(walk: Walk, section: Section, resolved: Resolved): Polynomial {
  const [first, last, given] = [section.first, section.last, section.step].map(
    (end) => end && evaluateInteger(walk, end),
  );
  const step = given ?? Polynomial.ONE;
  const counter = walk.symbols.fresh('counter', { depth: walk.depth + 1 });
  resolved.sections.push({
    counter,
    first: Polynomial.ZERO,
    last: first && last && !given ? last.minus(first) : undefined,
  });
  if (!first && !step.equals(Polynomial.ONE)) return walk.anyValue('lost', UNBOUNDED_INT).plus(counter.times(step));
  const index = first ? first.plus(counter.times(step)) : counter;
  resolved.constraint = and(
    resolved.constraint,
    first ? atLeast(counter, 0n) : TRUE,
    last ? isWithin(index, last, step) : TRUE,
  );
  return index;
}

/** Whether an index that moves by `step` has not passed `limit`. */
export function isWithin(index: Polynomial, limit: Polynomial, step: Polynomial): Formula {
  return or(and(atLeast(step, 1n), atMost(index, limit)), and(atMost(step, -1n), atLeast(index, limit)));
}

/** Evaluates what only an integer can be, and so learns that its symbols are integers. */
export function evaluateInteger(walk: Walk, expression: Expression): Polynomial {
  if (expression.kind === 'integer') return Polynomial.of(expression.value);
  const value = evaluateNumber(walk, expression);
  const term = value.terms.length === 1 ? value.terms[0] : undefined;
  const info = term?.coefficient === 1n && term.unknowns.length === 1 && walk.symbols.info(term.unknowns[0]);
  if (info && info.origin !== 'data' && expression.kind !== 'literal') info.integral = true;
  return value;
}

/** For a bound of a dimension, which the program does not read at this point. */
function evaluateSilently(walk: Walk, expression: Expression): Polynomial {
  if (expression.kind === 'integer') return Polynomial.of(expression.value);
  const { recording } = walk;
  walk.recording = false;
  const value = evaluateNumber(walk, expression);
  walk.recording = recording;
  return value;
}

/** A scalar that dies with the call, and that nothing points to, links no two iterations of a caller's loop. */
function isCalleesBusiness({ frame, summarises, threading }: Walk, location: Location): boolean {
  if (threading || !(frame.caller || summarises) || !isRegister(location)) return false;
  const { base } = location;
  return base.variable!.storage === 'local' && base.madeAt >= frame.startedAt && !isExposed(base);
}

export function record(walk: Walk, resolved: Resolved, isWrite: boolean, update?: string, stored?: Polynomial): void {
  if (!walk.recording) return void walk.clock++;
  const { place, constraint, sections, targets } = resolved;
  for (let at = 0; at < targets.length; at++) {
    const { when, location } = targets[at];
    if (when === FALSE || (!isWrite && isCalleesBusiness(walk, location))) continue;
    const { state, frame } = walk;
    walk.trace.accesses.push({
      time: walk.clock++,
      guard: when === TRUE ? state.guard : narrowed(state.guard, when, 0n),
      loop: walk.loop,
      region: walk.region,
      span: frame.site?.span ?? place.span,
      callee: frame.site?.name,
      location,
      type: place.type,
      isWrite,
      update,
      stored,
      constraint,
      sections,
      locks: state.locks ?? NO_LOCKS,
      isRough: frame.isRough,
    });
  }
}

export function read(walk: Walk, resolved: Resolved, update?: string): Value {
  record(walk, resolved, false, update);
  const value = contentsAt(walk, resolved);
  if (walk.recording && resolved.place.type.kind === 'pointer') notePointerLoad(walk, resolved, value);
  return value;
}

function notePointerLoad(walk: Walk, { targets, place }: Resolved, value: Value): void {
  const from = isPointer(value) || targets.length !== 1 ? undefined : walk.symbols.infoOf(value)?.loadedFrom;
  if (!from || (from.location.base.variable?.storage === 'local' && from.location.path.length === 0)) return;
  if (locationKey(from.location) !== locationKey(targets[0].location)) return;
  walk.trace.pointerLoads.push(
    Object.assign(walk.event(place.span), { location: from.location, version: from.version }),
  );
}

export function contentsAt(walk: Walk, resolved: Resolved): Value {
  const { type } = resolved.place;
  if (resolved.targets.length === 1) return contentsOf(walk, resolved.targets[0].location, resolved);
  const values = resolved.targets.map(({ location }) => contentsOf(walk, location, resolved));
  if (values.length === 0) return walk.anyValue('lost', type);
  return values.reduceRight((otherwise, value, at) =>
    selectValue(walk, resolved.targets[at].when, value, otherwise, type.kind === 'pointer'),
  );
}

function contentsOf(walk: Walk, location: Location, { place, sections }: Resolved): Value {
  const { base } = location;
  if (location.approximate || sections.length > 0 || place.type.kind === 'aggregate') {
    if (mayHoldPointer(place.type)) {
      if (isRegister(location)) walk.escape(walk.valueOf(base));
      else walk.shareRows(base, followCount(location));
    }
    return walk.anyValue('lost', place.type);
  }
  const contended = walk.threading?.contendedValue(walk, location, place.type);
  if (contended) return contended;
  if (!isRegister(location)) {
    if (isInUnion(location)) walk.shareRows(base, followCount(location));
    const name = place.type.kind === 'real' ? base.name : nameOfLoad(walk, place.span, location);
    return walk.memory.load({ location, type: place.type }, walk.state.guard, name, walk.depth);
  }
  const value = walk.valueOf(base);
  if (!walk.recording) walk.noteUse(value);
  if (isPunned(location, place)) {
    walk.escape(value);
    return walk.anyValue('lost', place.type);
  }
  // What a callee's own pointers promise ends when it returns.
  if (!base.variable!.restrict || (walk.frame.caller && base.madeAt > 0)) return value;
  // An assignment in view overrides the promise.
  if (
    !isPointer(value) &&
    (value.isConstant || walk.environment.isRetargeted(base.variable!) || walk.retargeted.has(base))
  )
    return value;
  return targetsOf(walk, value).map(({ when, location: target }) => ({
    when,
    location: target.restrict ? target : marked(target, { restrict: base }),
  }));
}

const isPunned = ({ base }: Location, { type }: Resolved['place']): boolean =>
  type.kind !== base.variable!.type.kind && type.kind !== 'unknown' && base.variable!.type.kind !== 'unknown';

interface Writing {
  update?: string;
  /** The value is an allocation that nothing else points to. */
  isNew?: boolean;
  /** The aggregate that it is a copy of. */
  copied?: Resolved;
  moves?: boolean;
  /** It may not happen, so the old value may still be there. */
  isUnsure?: boolean;
}

/** Whether the walk has seen every store to the object, so that it holds no pointer from elsewhere. */
function isBornInView(walk: Walk, { kind, variable }: Base): boolean {
  if (!variable) return kind === 'allocation';
  return variable.storage === 'local' && !walk.root.parameters.some(({ id }) => id === variable.id);
}

/** For a new object. Where there is no raw memory, only a `deep` one starts without pointers from elsewhere. */
function holdsOldPointers(walk: Walk, allocation: Value): boolean {
  const [{ location }] = targetsOf(walk, allocation);
  const { hasFreshRows, rowsSharedAt } = location.base;
  return rowsSharedAt !== undefined || (!hasFreshRows && walk.environment.semantics.noInteriorPointers === true);
}

/** Whether the value points at the object that holds the location, or at one on the way to it. */
function pointsAtHolder(walk: Walk, value: Value, location: Location): boolean {
  if (!isPointer(value) && value.key === location.base.pointer?.key) return true;
  const isHolder = (target: Location, further: number): boolean =>
    target.base === location.base && followCount(target) + further <= followCount(location);
  if (isPointer(value)) return value.some(({ location: target }) => isHolder(target, 0));
  const from = walk.symbols.infoOf(value)?.loadedFrom?.location;
  return from !== undefined && from.path.length > 0 && isHolder(from, 1);
}

/** What the whole program stores in the place then tells what the pointer may be. */
function noteHolder({ symbols, root }: Walk, value: Value, holder: Location): void {
  if (!isPointer(value)) {
    const info = symbols.infoOf(value);
    if (info) info.heldIn ??= holder;
  } else if (value.length === 1 && isAtStart(value[0].location) && value[0].location.base.kind === 'allocation') {
    const { base } = value[0].location;
    const known = base.heldIn?.base;
    // An allocator's own variable holds the objects of all its calls.
    if (!known || (known.variable?.storage === 'local' && known.owner !== root)) base.heldIn = holder;
  }
}

export function onlyLocation({ targets, sections }: Pick<Resolved, 'targets' | 'sections'>): Location | undefined {
  const isExact = targets.length === 1 && targets[0].when === TRUE && sections.length === 0;
  return isExact && !targets[0].location.approximate ? targets[0].location : undefined;
}

/** Stores a value that is not worked out. An element that holds a real needs no symbol for that: a load makes its own. */
export function writeUnknown(walk: Walk, resolved: Resolved, update?: string, isUnsure = false): void {
  const { type } = resolved.place;
  const isRealElement = ({ location }: Alternative): boolean => location.path.length > 0 && !isInUnion(location);
  if (type.kind === 'real' && resolved.targets.every(isRealElement))
    write(walk, resolved, Polynomial.ZERO, { update, isUnsure: true });
  else write(walk, resolved, walk.anyValue('lost', type), { update, isUnsure });
}

export function write(
  walk: Walk,
  resolved: Resolved,
  value: Value,
  { update, isNew, copied, moves, isUnsure }: Writing = {},
): void {
  const isWhole =
    !isPointer(value) && (resolved.place.type.kind === 'integer' || resolved.place.type.kind === 'boolean');
  record(walk, resolved, true, update, isWhole ? value : undefined);
  const { place, targets, sections } = resolved;
  for (let at = 0; at < targets.length; at++) {
    const { when, location } = targets[at];
    if (when === FALSE) continue;
    const { base } = location;
    const isExact = !isUnsure && when === TRUE && !location.approximate && sections.length === 0;
    if (isExact && place.type.kind === 'pointer') noteHolder(walk, value, location);
    if (moves) {
      walk.escape(only(location));
      walk.loseMovable();
    }
    if (isRegister(location)) {
      if (isExact && !isPunned(location, place)) walk.setValue(base, value);
      else {
        walk.escape(value);
        walk.forget(base);
      }
      if (!base.variable!.synthetic) nameAfter(walk, value, base.name);
      continue;
    }
    const isFreshRow =
      isNew && isExact && (base.hasFreshRows || (walk.environment.semantics.typedAliasing && isBornInView(walk, base)));
    if (isFreshRow) {
      base.hasFreshRows = true;
      if (holdsOldPointers(walk, value)) walk.shareRows(base, followCount(location) + 1);
    } else if (mayHoldPointer(place.type) || isInUnion(location)) {
      walk.escape(value);
      walk.shareRows(base, followCount(location));
      if (pointsAtHolder(walk, value, location)) base.holdsItself = true;
    }
    const last = location.path.at(-1);
    const strided = last?.kind === 'index' && walk.symbols.depthOf(last.index) > 0;
    const store = storeTo(location, place.type, strided);
    if (isExact && !isFreshRow) {
      store.guard = walk.state.guard;
      if (place.type.kind !== 'aggregate') store.value = value;
      else if (copied?.place.type.kind === 'aggregate') store.copyOf = onlyLocation(copied);
    }
    walk.store([store]);
  }
}

/** As it is written. The text of a member that a macro reads is the macro's, which may stand for much more. */
function nameOfLoad({ environment: { textOf, semantics }, frame }: Walk, span: Span, location: Location): string {
  const text = frame.caller ? '' : textOf(span);
  const last = location.path.at(-1);
  const isFromMacro =
    last?.kind === 'field' &&
    !semantics.noInteriorPointers &&
    !text.split(/[^\p{L}\p{N}_$]+/u).includes(last.name) &&
    /^\w+(?:\(.*\))?$/s.test(text);
  return text && !isFromMacro ? text : pathName(location, semantics);
}
