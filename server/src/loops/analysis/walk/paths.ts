import type { Span } from '../../ir';
import { FALSE, type Formula, or, polynomialsOf, TRUE } from '../../math/formula';
import { commonAncestor, formulaBelow, narrowed, split } from '../model/guards';
import type { Value } from '../model/locations';
import { joinLocks } from './locks';
import { isSameValue, selectValue } from './pointers';
import { copyOf, type Frame, type State, type Walk } from './walk';

/** Past this size, the condition for having come one way or another becomes a bare symbol. */
const MAX_ATOMS = 24;

/** Runs each alternative under its side of the condition, and joins the paths. */
export function branch(
  walk: Walk,
  condition: Formula,
  span: Span | undefined,
  then: () => void,
  otherwise: () => void,
): void {
  const before = walk.state;
  walk.spend(before.values.pageCount >> 2);
  const isDecided = !before.live || condition === TRUE || condition === FALSE;
  const [thenGuard, otherwiseGuard] = isDecided ? [before.guard, before.guard] : split(before.guard, condition, span);
  walk.state = copyOf(before, thenGuard, before.live && condition !== FALSE);
  then();
  const afterThen = walk.state;
  walk.state = {
    guard: otherwiseGuard,
    values: before.values,
    live: before.live && condition !== TRUE,
    locks: before.locks,
  };
  otherwise();
  walk.state = join(walk, afterThen, walk.state);
}

export function join(walk: Walk, first: State, second: State): State {
  if (!first.live || !second.live) return first.live ? first : second;
  const ancestor = commonAncestor(first.guard, second.guard);
  const cameFirstWay = formulaBelow(ancestor, first.guard);
  const values = second.values.copy();
  for (const base of first.values.differingFrom(second.values)) {
    const [one, other] = [walk.valueOf(base, first), walk.valueOf(base, second)];
    const joined: Value = isSameValue(one, other)
      ? one
      : selectValue(walk, cameFirstWay, one, other, base.variable!.type.kind === 'pointer');
    if (joined !== one) [one, other].forEach((value) => walk.noteUse(value));
    values.set(base, joined);
    nameAfter(walk, joined, base.variable!.synthetic ? undefined : base.name);
  }
  const locks = joinLocks(cameFirstWay, first.locks, second.locks);
  const share = first.guard.share + second.guard.share;
  if (share === ancestor.share && share > 0n) return { guard: ancestor, values, live: true, locks };
  const eitherWay = or(cameFirstWay, formulaBelow(ancestor, second.guard));
  const formula = polynomialsOf(eitherWay).length > MAX_ATOMS ? walk.anyCondition() : eitherWay;
  return { guard: narrowed(ancestor, formula, share), values, live: true, locks };
}

/** A symbol takes the name of the first variable to hold it, unless it has a plain name or is a varying element. */
export function nameAfter(walk: Walk, value: Value, name: string | undefined): void {
  const info = 'terms' in value ? walk.symbols.infoOf(value) : undefined;
  if (!info || !name || walk.frame.caller) return;
  if (!info.name || (info.depth === 0 && /[^\p{L}\p{N}_$]/u.test(info.name)))
    [info.loadedAs, info.name] = [info.name, name];
}

export function jump(walk: Walk, frame: Frame | null, label: string, span: Span): void {
  if (!walk.state.live) return;
  walk.jumps.push({ frame, label, state: walk.state, span: walk.frame.site?.span ?? span });
  walk.state = copyOf(walk.state, walk.state.guard, false);
}

/** Joins in the paths that have jumped to this label. */
export function arrive(walk: Walk, label: string): void {
  const arriving = walk.jumps.filter((waiting) => waiting.frame === walk.frame && waiting.label === label);
  if (arriving.length === 0) return;
  walk.jumps = walk.jumps.filter((waiting) => !arriving.includes(waiting));
  walk.state = arriving.reduceRight((state, waiting) => join(walk, waiting.state, state), walk.state);
}
