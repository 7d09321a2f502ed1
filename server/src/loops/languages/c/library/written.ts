// The parts of the C++ library that are simplest to describe in C++. They are read like a header, when first named.
import { NOWHERE, type Span } from '../../../ir';
import { finish } from '../../../steps';
import { tokenize } from '../../preprocessor/tokens';
import { callChosen } from '../lower/calls';
import { declareFile } from '../lower/file-scope';
import type { Context, Environment } from '../model/context';
import type { Operand } from '../model/operands';
import { overloadsOf, type Entity, type Resolved } from '../model/scope';
import { scopeOf } from '../names/lookup';
import { chooseOverload } from '../names/overloads';
import { templateArguments } from '../names/templates';
import { words } from '../syntax/dialect';
import { splitDeclarations } from '../syntax/split';
import { UnitCache } from '../syntax/units';
import { isReferenceWrapper } from '../model/types';

const NAMESPACE = '__standard';

const TEXT = `namespace ${NAMESPACE} {
  template <class T> struct reference_wrapper {
    T *target;
    reference_wrapper(T &object) : target(&object) {}
    operator T &() const { return *target; }
    T &get() const { return *target; }
  };
  template <class T> reference_wrapper<T> ref(T &object) { return reference_wrapper<T>(object); }
  template <class T> reference_wrapper<const T> cref(const T &object) { return reference_wrapper<const T>(object); }

  template <class T> struct optional {
    T held;
    bool engaged;
    optional() : engaged(false) {}
    optional(const T &given) : held(given), engaged(true) {}
    optional(T &&given) : held(std::move(given)), engaged(true) {}
    explicit operator bool() const { return engaged; }
    bool has_value() const { return engaged; }
    T &operator*() { return held; }
    T *operator->() { return &held; }
    T &value() { return held; }
    T value_or(const T &other) { return engaged ? held : other; }
  };

  template <class T> const T &as_const(T &object) { return object; }
  template <class T> T *addressof(T &object) { return &object; }
  template <class T, class U> T exchange(T &object, U &&next) {
    T old = std::move(object);
    object = std::forward<U>(next);
    return old;
  }
  template <class T, class Less> const T &min(const T &a, const T &b, Less less) { return less(b, a) ? b : a; }
  template <class T, class Less> const T &max(const T &a, const T &b, Less less) { return less(a, b) ? b : a; }
  template <class T, class U> void fill(T *first, T *last, const U &value) {
    for (long i = 0; i < last - first; i++) first[i] = value;
  }
  template <class T, class U> U *copy(T *first, T *last, U *to) {
    for (long i = 0; i < last - first; i++) to[i] = first[i];
    return to + (last - first);
  }
  template <class T> std::pair<const T &, const T &> minmax(const T &a, const T &b) {
    return {b < a ? b : a, b < a ? a : b};
  }
}`;

const NAMES = words('reference_wrapper ref cref optional as_const addressof exchange min max minmax fill copy');

export function writtenEntity(env: Environment, name: string): Entity | undefined {
  if (!NAMES.has(name)) return undefined;
  if (!env.global.member(NAMESPACE)) {
    const items = splitDeclarations([{ tokens: tokenize(TEXT), include: NOWHERE }]);
    declareFile(env, finish(new UnitCache(env.syntax).entriesOf(items, '')));
  }
  return scopeOf(env.global.member(NAMESPACE))!.member(name);
}

export function callWritten(context: Context, callee: Resolved, operands: Operand[], span: Span): Operand | undefined {
  // The forms that take a braced list or an unknown type are not written above, and neither is `ref` of a wrapper.
  const isCovered = ({ type }: Operand): boolean => type.kind !== 'unknown' && !isReferenceWrapper(type);
  if (!operands.every(isCovered)) return undefined;
  const given = { operands, explicit: templateArguments(context, callee.arguments) };
  const chosen = chooseOverload(context, overloadsOf(writtenEntity(context.env, callee.name)), given);
  return typeof chosen === 'object' ? callChosen(context, chosen, callee.name, given, span) : undefined;
}
