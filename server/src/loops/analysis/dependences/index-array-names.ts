// What a condition or a fact calls an array of indices. The name must lead to all that the loop reads of the array, and
// do so just before the loop: with `row = table[k]` in its body, it is `table` that must repeat no value.
import { mayHoldPointer, type Span } from '../../ir';
import {
  type Base,
  isMember,
  isPointer,
  type Location,
  objectLength,
  objectName,
  pathName,
  type Value,
} from '../model/locations';
import { during, type LoopInstance, type RoutineModel } from '../model/routine-model';
import { isStandIn } from '../model/stand-ins';
import { spelling, variablesAt } from '../model/visible-variables';
import { SUBSCRIPTS } from '../written-sums';
import { keepsItsPointers } from './sizes-in-words';

const FIRST_WORD = /^[\p{L}\p{N}_$]*/u;
const BEFORE_MEMBER = /(?=\[\](?:\.|->)|(?<!\])(?:\.|->)|%)/;

/** For the load that was first written as `text`. Of an array of records it is one member: `cells[].id`, or `cells%id`. */
export function indexArrayName(
  model: RoutineModel,
  loop: LoopInstance,
  text: string,
  location: Location,
): string | undefined {
  const stands = (name: string): boolean =>
    !isStandIn(name) && !isSetIn(model, loop, name) && startsRight(model, loop, name, location.base);
  const written = withoutSubscripts(text, location);
  const whole = pathName(location, model.semantics);
  const isReached = keepsItsPointers(loop, location);
  if (stands(written) && (isReached || written !== whole) && !isMacro(model, loop, written, whole)) return written;
  if (!isReached) return undefined;
  if (stands(whole)) return whole;
  const holder = holderOf(model, loop, location.base);
  return holder && holder + whole.slice(location.base.name.length);
}

/** `cells[c].ids[i]` reads `cells[].ids`, and `cells(c)%id` reads `cells%id`. */
function withoutSubscripts(text: string, location: Location): string {
  const outline = text.replace(new RegExp(SUBSCRIPTS, 'g'), (group) => (group[0] === '[' ? '[]' : '()'));
  // Not `*(p + i)`, nor `COLUMNS(m)[i]`, where the macro's name would stand for every `m`'s.
  if (/^[^[(*]+[[(]/.test(outline) && !outline.includes('()[]'))
    return outline
      .replace(/\s/g, '')
      .replace(/(\[\]|\(\))+/g, '[]')
      .replace(/\[\](?=%|$)/g, '');
  const path = location.path.slice(objectLength(location));
  const row = path.findLastIndex((step) => step.kind === 'index');
  const [outer, inner] = [path.slice(0, Math.max(row, 0)), path.slice(row + 1)].map((steps) =>
    steps
      .filter(isMember)
      .map(({ name }) => `.${name}`)
      .join(''),
  );
  return objectName(location) + outer + (inner && `[]${inner}`);
}

/** A macro or a statement function, as `NODE(i)` for `nodes[4 * cell + i]`, may stand for a part of the `whole` that moves with the loop. */
function isMacro(model: RoutineModel, loop: LoopInstance, name: string, whole: string): boolean {
  const { subscripts, noInteriorPointers } = model.semantics;
  if ((subscripts === 'brackets' && noInteriorPointers) || name.includes('::')) return false;
  const word = spelling(model, FIRST_WORD.exec(name)![0]);
  if (associatedIn(model, { start: 0, end: loop.node.span.end }).includes(word)) return false;
  return (
    !variablesAt(model, loop).has(word) &&
    !spelling(model, whole)
      .split(/[^\p{L}\p{N}_$]+/u)
      .includes(word)
  );
}

/** The names that Fortran's ASSOCIATE gives there. They are no variables, and nothing is stored. */
function associatedIn(model: RoutineModel, span: Span): string[] {
  const names = model.semantics.subscripts === 'parentheses' && model.textOf(span).match(/\w+(?=\s*=>)/g);
  return (names || []).map((name) => spelling(model, name));
}

const namesSet = new WeakMap<LoopInstance, Set<string>>();

/** Whether the loop gives the name, or a part on the way to it, a meaning of its own. */
function isSetIn(model: RoutineModel, loop: LoopInstance, name: string): boolean {
  if (!namesSet.has(loop)) {
    const isCallees = ({ owner, variable }: Base): boolean => variable?.storage === 'local' && owner !== model.routine;
    const stores = during(loop.trace.accesses, loop).filter(
      ({ isWrite, type, location }) => isWrite && mayHoldPointer(type) && !isCallees(location.base),
    );
    const names = stores.map(({ location }) => spelling(model, pathName(location, model.semantics)));
    namesSet.set(loop, new Set([...names, ...associatedIn(model, loop.node.span)]));
  }
  const parts = spelling(model, name).split(BEFORE_MEMBER);
  return parts.some((_, at) => namesSet.get(loop)!.has(parts.slice(0, at + 1).join('')));
}

/** False if the name starts with a variable that leads elsewhere at the loop, or that hides the one that is meant. */
function startsRight(model: RoutineModel, loop: LoopInstance, name: string, base: Base): boolean {
  const word = spelling(model, FIRST_WORD.exec(name)![0]);
  const meaning = variablesAt(model, loop).get(word);
  const value = meaning?.value;
  if (word !== spelling(model, base.name))
    return !value || meaning.variable.type.kind !== 'pointer' || !!base.castOf || mayLeadTo(model, value, base);
  if (base.variable) return !meaning || meaning.variable.id === base.variable.id || isAtStart(value, base);
  if (value && isPointer(value) && !isAtStart(value, base))
    return value.every(({ location }) => location.base === base) && !holderOf(model, loop, base);
  if (value) return !base.pointer || isAtStart(value, base);
  const from = base.pointer && model.symbols.infoOf(base.pointer)?.loadedFrom;
  if (!from || from.location.base.name !== base.name) return true;
  const isHidden = meaning && meaning.variable.id !== from.location.base.variable?.id;
  return !isHidden && (loop.isCurrent?.(from, from.version) ?? true);
}

function mayLeadTo(model: RoutineModel, value: Value, base: Base): boolean {
  if (isPointer(value)) return value.some(({ location }) => location.base === base);
  const from = model.symbols.infoOf(value)?.loadedFrom?.location;
  return !!base.pointer?.equals(value) || (from?.base === base && from.path.length > 0);
}

function isAtStart(value: Value | undefined, base: Base): boolean {
  if (!value || !isPointer(value)) return !!value && !!base.pointer?.equals(value);
  return value.every(
    ({ location }) =>
      location.base === base && location.path.every((step) => step.kind === 'index' && step.index.isZero),
  );
}

/** A variable that points to the object's start. After `p = ix; ix = jx;`, that is `p`. */
function holderOf(model: RoutineModel, loop: LoopInstance, base: Base): string | undefined {
  const steady = [...variablesAt(model, loop).values()].find((meaning) => isAtStart(meaning?.value, base));
  const moved = [...loop.initialValues].find(([{ variable }, value]) => !variable?.synthetic && isAtStart(value, base));
  return steady?.variable.name ?? moved?.[0].name;
}
