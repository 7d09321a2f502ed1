import type { Access } from '../../../analysis/model/routine-model';
import type { Expression, Place, Variable } from '../../../ir';
import { visit } from '../../../ir/traverse';
import type { Polynomial } from '../../../math/polynomial';
import { refuse } from '../../refusal';
import type { SourceLoop } from '../../program/source-loop';

/** One variable in one clause. */
export interface Item {
  clause: string;
  name: string;
  operator?: string;
  /** As in `[k:1]`. */
  section?: string;
  step?: string;
}

/** A thread's copy is on its stack, which is often only a few megabytes. */
const MAX_COPIED_ELEMENTS = 65_536n;

/** The variable of this name, if a clause can give each thread a copy that all the loop's uses then reach. */
export function listable(loop: SourceLoop, name: string): { variable: Variable; uses: Access[] } {
  const { routine } = loop;
  const { base, uses } = loop.variableNamed(name);
  const variable = base.variable!;
  if (variable.clauseObstacle) refuse(`\`${name}\` cannot be in a clause: ${variable.clauseObstacle}.`);
  if (variable.constant || variable.threadPrivate || variable.synthetic) refuse(`\`${name}\` cannot be in a clause.`);
  if (
    variable.type.kind === 'unknown' &&
    (variable.storage === 'static' || routine.model.semantics.innerIndicesPrivate)
  )
    refuse(`The declaration of \`${name}\` is not in view.`);
  const word = routine.source.word(name);
  if (!uses.every(({ span }) => word.test(routine.textOf(span))))
    refuse(`The loop also reaches \`${name}\` under another name.`);
  if (variable.type.kind === 'aggregate') checkSize(loop, name, uses);
  if (keepsAddress(loop, variable)) refuse(`The loop keeps the address of \`${name}\`, which would be that of a copy.`);
  return { variable, uses };
}

/** A copy must fit on a thread's stack, and whatever size the loop gives it must not be needed afterwards. */
function checkSize({ routine, source, editor, node }: SourceLoop, name: string, uses: Access[]): void {
  if (editor.directives.isAllocatable(name, routine.span)) {
    const mayReallocate = source.word(name, '\\s*=(?!=)').test(routine.textOf(node.span));
    if (mayReallocate) refuse(`Assignment may give \`${name}\` another size, which would be lost with the copy.`);
    return;
  }
  const largest = (extent: Polynomial | undefined): bigint | null =>
    // In C++, what has no extent is a container, whose elements are on the heap.
    extent ? routine.model.symbols.interval(extent).max : editor.directives.hasClasses ? 1n : null;
  const fits = ({ location: { path } }: Access): boolean => {
    const extents = path.flatMap((step) => (step.kind === 'index' ? [largest(step.extent)] : []));
    return (
      extents.reduce<bigint>((count, extent) => count * (extent ?? MAX_COPIED_ELEMENTS + 1n), 1n) <= MAX_COPIED_ELEMENTS
    );
  };
  if (!uses.every(fits)) refuse(`A copy of \`${name}\` might not fit on a thread's stack.`);
}

/** How many elements the array has, if that is a constant. */
export function elementCount({ location: { path } }: Access): bigint | undefined {
  const extents = path.flatMap((step) => (step.kind === 'index' ? [step.extent] : []));
  return extents.every((extent) => extent?.isConstant)
    ? extents.reduce((count, extent) => count * extent!.constant, 1n)
    : undefined;
}

function rootOf(place: Place): Variable | undefined {
  if (place.kind === 'pointee') return undefined;
  return place.kind === 'variable' ? place.variable : rootOf(place.kind === 'field' ? place.record : place.array);
}

/** Whether a pointer to the variable is stored anywhere but in a pointer that dies with the iteration. */
function keepsAddress(loop: SourceLoop, variable: Variable): boolean {
  const pointsAtIt = (value: Expression): boolean =>
    value.kind === 'address' && rootOf(value.place)?.id === variable.id;
  let isTaken = false;
  visit(loop.node.body, { expression: (expression) => void (isTaken ||= pointsAtIt(expression)) });
  const { private: dying } = loop.findings.clauses;
  const outlives = ({ location: { base, path } }: Access): boolean =>
    base.kind !== 'variable' || (base.madeAt < loop.instance.start && (path.length > 0 || !dying.includes(base.name)));
  return (
    isTaken && loop.accesses.some((access) => access.isWrite && access.type.kind === 'pointer' && outlives(access))
  );
}
