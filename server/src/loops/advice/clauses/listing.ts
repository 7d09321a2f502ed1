import type { Access } from '../../analysis/model/routine-model';
import type { Expression, Place, Variable } from '../../ir';
import { visit } from '../../ir/traverse';
import { refuse } from '../refusal';
import type { Site } from '../site';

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
export function listable(site: Site, name: string): { variable: Variable; uses: Access[] } {
  const { scene } = site;
  const { base, uses } = site.variableNamed(name);
  const variable = base.variable!;
  if (variable.clauseObstacle) refuse(`\`${name}\` cannot be in a clause: ${variable.clauseObstacle}.`);
  if (variable.constant || variable.threadPrivate || variable.synthetic) refuse(`\`${name}\` cannot be in a clause.`);
  if (variable.type.kind === 'unknown' && (variable.storage === 'static' || scene.source.isFortran))
    refuse(`The declaration of \`${name}\` is not in view.`);
  const word = scene.source.word(name);
  if (!uses.every(({ span }) => word.test(scene.textOf(span))))
    refuse(`The loop also reaches \`${name}\` under another name.`);
  if (uses.some((use) => (elementCount(use) ?? 0n) > MAX_COPIED_ELEMENTS))
    refuse(`A copy of \`${name}\` might not fit on a thread's stack.`);
  if (keepsAddress(site, variable)) refuse(`The loop keeps the address of \`${name}\`, which would be that of a copy.`);
  return { variable, uses };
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
function keepsAddress(site: Site, variable: Variable): boolean {
  const pointsAtIt = (value: Expression): boolean =>
    value.kind === 'address' && rootOf(value.place)?.id === variable.id;
  let isTaken = false;
  visit(site.node.body, { expression: (expression) => void (isTaken ||= pointsAtIt(expression)) });
  const { private: dying } = site.findings.clauses;
  const outlives = ({ location: { base, path } }: Access): boolean =>
    base.kind !== 'variable' || (base.madeAt < site.instance.start && (path.length > 0 || !dying.includes(base.name)));
  return (
    isTaken && site.accesses.some((access) => access.isWrite && access.type.kind === 'pointer' && outlives(access))
  );
}
