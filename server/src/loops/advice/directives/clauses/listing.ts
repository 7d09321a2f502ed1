import type { Clauses } from '../../../../protocol/loops';
import type { Base } from '../../../analysis/model/locations';
import type { Access } from '../../../analysis/model/routine-model';
import type { Expression, Place, Variable } from '../../../ir';
import { visit } from '../../../ir/traverse';
import type { Polynomial } from '../../../math/polynomial';
import { refuse, unlessRefused } from '../../refusal';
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

/** A thread's copies are on its stack, which has only 2 MB under glibc if `ulimit -s` is unlimited. */
const MAX_COPIED_BYTES = 1_250_000n;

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
  if (variable.type.kind === 'aggregate') checkSize(loop, name);
  if (keepsAddress(loop, variable)) refuse(`The loop keeps the address of \`${name}\`, which would be that of a copy.`);
  return { variable, uses };
}

/** The copies must fit on a thread's stack together, and no size that the loop gives one may be needed afterwards. */
function checkSize(loop: SourceLoop, name: string): void {
  const { routine, source, editor, findings, text } = loop;
  const isOnHeap = (each: string): boolean => editor.directives.isAllocatable(each, routine.span);
  if (isOnHeap(name)) {
    if (source.word(name, '\\s*=(?!=)').test(text))
      refuse(`Assignment may give \`${name}\` another size, which would be lost with the copy.`);
    return;
  }
  const sizeOf = (each: string): bigint =>
    isOnHeap(each) ? 0n : (unlessRefused(() => bytesOf(loop, loop.variableNamed(each))) ?? 0n);
  const own = sizeOf(name);
  const others = variablesIn(findings.clauses).filter((each) => each !== name);
  // The largest takes the blame.
  const total = others.map(sizeOf).reduce((sum, size) => (size <= own ? sum + size : sum), own);
  if (total > MAX_COPIED_BYTES) refuse(`A copy of \`${name}\` might not fit on a thread's stack.`);
}

/** A guess for a record, of which only the members that the loop uses are known. */
function bytesOf({ routine, editor }: SourceLoop, { base, uses }: { base: Base; uses: Access[] }): bigint {
  if (base.variable!.type.kind !== 'aggregate') return 0n;
  const largest = (extent: Polynomial | undefined): bigint | null =>
    // In C++, what has no extent is a container, whose elements are on the heap.
    extent ? routine.model.symbols.interval(extent).max : editor.directives.hasClasses ? 1n : null;
  const members = new Map<string, bigint>();
  for (const { location, type } of uses) {
    const member = location.path.flatMap((step) => (step.kind === 'field' ? step.name : [])).join();
    const isNarrow = type.kind === 'integer' || (type.kind === 'real' && !/complex|long|16/i.test(type.name));
    const bytes = location.path.reduce(
      (count, step) => (step.kind === 'index' ? count * (largest(step.extent) ?? MAX_COPIED_BYTES) : count),
      isNarrow && member === '' ? 8n : 16n,
    );
    if (bytes > (members.get(member) ?? 0n)) members.set(member, bytes);
  }
  return [...members.values()].reduce((sum, bytes) => sum + bytes, 0n);
}

export function variablesIn({ reduction, linear, ...lists }: Clauses): string[] {
  const copied = [...lists.private, ...lists.firstprivate, ...lists.lastprivate];
  return [...new Set([...copied, ...linear, ...reduction.map(({ variable }) => variable)])];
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
