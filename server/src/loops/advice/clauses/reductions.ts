import type { Clauses } from '../../../protocol/loops';
import { encloses, guardsBelow } from '../../analysis/model/guards';
import { indicesOf, locationKey } from '../../analysis/model/locations';
import type { Access } from '../../analysis/model/routine-model';
import { outlineOf } from '../../analysis/walk/outline';
import type { Expression, Type, Variable } from '../../ir';
import { visit } from '../../ir/traverse';
import { refuse } from '../refusal';
import type { Site } from '../site';
import { isWithin } from '../text/edits';
import { elementCount, type Item, listable } from './listing';

type Reduction = Clauses['reduction'][number];

const ORDERED = { '+': '+', '*': '*', min: 'min', max: 'max' };
const FORTRAN_OPERATORS: Partial<Record<Type['kind'], Record<string, string>>> = {
  boolean: { '&&': '.and.', '&': '.and.', '||': '.or.', '|': '.or.', '^': '.neqv.' },
  integer: { ...ORDERED, '&': 'iand', '|': 'ior', '^': 'ieor' },
  real: ORDERED,
};

export function reductionItem(site: Site, reduction: Reduction): Item {
  const { variable: name, element } = reduction;
  if (element !== undefined && site.scene.source.isFortran) return wholeArray(site, reduction);
  if (element !== undefined) return arraySection(site, reduction, element);
  const { variable } = listable(site, name);
  return { clause: 'reduction', name, operator: spellOperator(site, reduction, variable.type, variable) };
}

function spellOperator(site: Site, { operator, variable: name }: Reduction, type: Type, scalar?: Variable): string {
  const { source } = site.scene;
  if (source.isFortran) {
    const spelled = FORTRAN_OPERATORS[type.kind]?.[operator];
    if (!spelled) refuse(`Fortran has no such reduction for \`${name}\`.`);
    if (site.instance.trace.accesses.some(({ location }) => source.isSameName(location.base.name, spelled)))
      refuse(`A variable hides the intrinsic \`${spelled}\`, which the reduction must name.`);
    return spelled;
  }
  if (source.language === 'cpp' && (type.kind === 'unknown' || isComplex(type)))
    refuse(`\`${name}\` may be of a class type, which needs a \`declare reduction\`.`);
  // Joining the copies turns any true value into 1, even if no iteration touched it.
  if ((operator === '&&' || operator === '||') && type.kind !== 'boolean' && !(scalar && holdsOnlyTruth(site, scalar)))
    refuse(`\`reduction(${operator}:${name})\` would change a value other than 0 and 1.`);
  return operator;
}

export const isComplex = (type: Type): boolean => type.kind === 'real' && /complex/i.test(type.name);

function isTruth(value: Expression): boolean {
  if (value.kind === 'convert') return isTruth(value.operand);
  if (value.kind === 'integer') return value.value === 0n || value.value === 1n;
  return (value.kind === 'unary' || value.kind === 'binary') && /^(?:!|[<>]=?|[=!]=|&&|\|\|)$/.test(value.operator);
}

function holdsOnlyTruth({ scene }: Site, variable: Variable): boolean {
  const { routine } = scene.placed;
  let holds =
    variable.storage === 'local' && ![...routine.parameters, ...outlineOf(routine).handedOut].includes(variable);
  visit(routine.body, {
    expression(each) {
      if (each.kind === 'address' && each.place.kind === 'variable' && each.place.variable === variable) holds = false;
      if (each.kind === 'assign' && each.place.kind === 'variable' && each.place.variable === variable)
        holds &&= !each.operator && isTruth(each.value);
    },
  });
  return holds;
}

/** gfortran reduces no element or section, but it does a whole array, if the loop does nothing else with it. */
function wholeArray(site: Site, reduction: Reduction): Item {
  const { variable: name, element, operator } = reduction;
  const cannot = `The reduction into \`${element}\` cannot be listed. Accumulate into a scalar.`;
  if (name.includes('%')) refuse(cannot);
  const { variable, uses } = listable(site, name);
  const isFolded = (use: Access): boolean =>
    use.update === operator &&
    use.location.path.every(({ kind }) => kind === 'index') &&
    elementCount(use) !== undefined;
  if (variable.type.kind !== 'aggregate' || variable.storage === 'reference' || !uses.every(isFolded)) refuse(cannot);
  return { clause: 'reduction', name, operator: spellOperator(site, reduction, uses[0].type) };
}

/** In the loop, the array's name then reaches only the thread's copy of that one element. */
function arraySection(site: Site, reduction: Reduction, element: string): Item {
  const { scene, accesses } = site;
  const cannot = `The reduction into \`${element}\` cannot be listed. Accumulate into a local variable.`;
  const [, star, name, subscripts] = /^(\*?) ?([\w$]+) ?((?:\[[^[\]]+\] ?)*)$/.exec(element) ?? refuse(cannot);
  const folds = accesses.filter(({ span }) => scene.model.textOf(span) === element);
  const write = folds.find(({ isWrite }) => isWrite) ?? refuse(cannot);
  const { location } = write;
  const isReference = !star && !subscripts;
  // In C++ a subscript may be an operator of a class, which has no sections.
  if ((scene.source.language === 'cpp' && !isReference) || (star && subscripts)) refuse(cannot);
  const { base, uses } = site.variableNamed(name);
  if (base.variable!.threadPrivate || base.variable!.type.kind === 'unknown') refuse(cannot);
  const isInFold = ({ span }: Access): boolean => folds.some((fold) => isWithin(span, fold.span));
  const sameCell = accesses.filter((access) => locationKey(access.location) === locationKey(location));
  const isPlain = (access: Access): boolean =>
    !access.callee && access.location.path.every(({ kind }) => kind === 'index');
  const isOneCell = folds.every((fold) => fold.location.base === base || sameCell.includes(fold));
  if (![...uses, ...sameCell].every((use) => isInFold(use) && isPlain(use)) || !isOneCell) refuse(cannot);
  const indices = star ? ['0'] : [...subscripts.matchAll(/\[(.*?)\]/g)].map(([, index]) => index.trim());
  const isArray = (access: Access): boolean => sameCell.includes(access) || (uses.includes(access) && !access.isWrite);
  if (!folds.every(({ span }) => indices.every((index) => site.isInvariant(index, span, isArray)))) refuse(cannot);
  if (!isReference && !surelyExists(site, write, base === location.base))
    refuse(`The reduction would touch \`${element}\` even when the loop does not.`);
  const operator = spellOperator(site, reduction, write.type);
  return { clause: 'reduction', name, operator, section: indices.map((index) => `[${index}:1]`).join('') };
}

/** Whether the element is there to be updated whenever the loop is reached. */
function surelyExists(site: Site, write: Access, isNamedArray: boolean): boolean {
  const { instance } = site;
  if (isNamedArray && indicesOf(write.location).every(({ isConstant }) => isConstant)) return true;
  const isAlways = write.loop === instance && guardsBelow(instance.bodyGuard, write.guard).length === 0;
  const key = locationKey(write.location);
  return (
    (isAlways && site.surelyRuns) ||
    instance.trace.accesses.some(
      ({ guard, location }) => encloses(guard, instance.entryGuard) && locationKey(location) === key,
    )
  );
}
