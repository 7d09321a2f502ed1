import type { Clauses } from '../../../../protocol/loops';
import { encloses, guardsBelow } from '../../../analysis/model/guards';
import { indicesOf, locationKey } from '../../../analysis/model/locations';
import type { Access } from '../../../analysis/model/routine-model';
import { outlineOf } from '../../../analysis/walk/outline';
import type { Expression, Type, Variable } from '../../../ir';
import { visit } from '../../../ir/traverse';
import { refuse } from '../../refusal';
import type { SourceLoop } from '../../program/source-loop';
import { isWithin } from '../../text/edits';
import { checkOrderFree } from './fold-order';
import { elementCount, type Item, listable } from './listing';

type Reduction = Clauses['reduction'][number];

export function reductionItem(loop: SourceLoop, reduction: Reduction): Item {
  const { variable: name, element } = reduction;
  checkOrderFree(loop, reduction);
  if (element !== undefined && loop.editor.directives.elementReduction === 'whole array')
    return wholeArray(loop, reduction);
  if (element !== undefined) return arraySection(loop, reduction, element);
  const { variable } = listable(loop, name);
  return { clause: 'reduction', name, operator: spellOperator(loop, reduction, variable.type, variable) };
}

function spellOperator(
  loop: SourceLoop,
  { operator, variable: name }: Reduction,
  type: Type,
  scalar?: Variable,
): string {
  const { source } = loop;
  const { directives } = source.editor;
  const spelled = directives.reductionOperator(operator, type) ?? refuse(`No such reduction takes \`${name}\`.`);
  const isHidden = ({ location }: Access): boolean => source.isSameName(location.base.name, spelled);
  if (directives.elementReduction === 'whole array' && loop.instance.trace.accesses.some(isHidden))
    refuse(`A variable hides the intrinsic \`${spelled}\`, which the reduction must name.`);
  if (directives.hasClasses && (type.kind === 'unknown' || isComplex(type)))
    refuse(`\`${name}\` may be of a class type, which needs a \`declare reduction\`.`);
  // Joining the copies turns any true value into 1, even if no iteration touched it.
  if ((operator === '&&' || operator === '||') && type.kind !== 'boolean' && !(scalar && holdsOnlyTruth(loop, scalar)))
    refuse(`\`reduction(${operator}:${name})\` would change a value other than 0 and 1.`);
  return spelled;
}

export const isComplex = (type: Type): boolean => type.kind === 'real' && /complex/i.test(type.name);

function isTruth(value: Expression): boolean {
  if (value.kind === 'convert') return isTruth(value.operand);
  if (value.kind === 'integer') return value.value === 0n || value.value === 1n;
  return (value.kind === 'unary' || value.kind === 'binary') && /^(?:!|[<>]=?|[=!]=|&&|\|\|)$/.test(value.operator);
}

function holdsOnlyTruth({ routine }: SourceLoop, variable: Variable): boolean {
  const { ir } = routine;
  let holds = variable.storage === 'local' && ![...ir.parameters, ...outlineOf(ir).handedOut].includes(variable);
  visit(ir.body, {
    expression(each) {
      if (each.kind === 'address' && each.place.kind === 'variable' && each.place.variable === variable) holds = false;
      if (each.kind === 'assign' && each.place.kind === 'variable' && each.place.variable === variable)
        holds &&= !each.operator && isTruth(each.value);
    },
  });
  return holds;
}

/** gfortran reduces no element or section, but it does a whole array, if the loop does nothing else with it. */
function wholeArray(loop: SourceLoop, reduction: Reduction): Item {
  const { variable: name, element, operator } = reduction;
  const cannot = `The reduction into \`${element}\` cannot be listed. Accumulate into a scalar.`;
  if (name.includes('%')) refuse(cannot);
  const { variable, uses } = listable(loop, name);
  const isFolded = (use: Access): boolean =>
    use.update === operator &&
    use.location.path.every(({ kind }) => kind === 'index') &&
    elementCount(use) !== undefined;
  if (variable.type.kind !== 'aggregate' || variable.storage === 'reference' || !uses.every(isFolded)) refuse(cannot);
  return { clause: 'reduction', name, operator: spellOperator(loop, reduction, uses[0].type) };
}

/** In the loop, the array's name then reaches only the thread's copy of that one element. */
function arraySection(loop: SourceLoop, reduction: Reduction, element: string): Item {
  const { routine, accesses } = loop;
  const cannot = `The reduction into \`${element}\` cannot be listed. Accumulate into a local variable.`;
  const [, star, name, subscripts] = /^(\*?) ?([\w$]+) ?((?:\[[^[\]]+\] ?)*)$/.exec(element) ?? refuse(cannot);
  const folds = accesses.filter(({ span }) => routine.model.textOf(span) === element);
  const write = folds.find(({ isWrite }) => isWrite) ?? refuse(cannot);
  const { location } = write;
  const isReference = !star && !subscripts;
  if ((loop.editor.directives.elementReduction === 'reference' && !isReference) || (star && subscripts)) refuse(cannot);
  const { base, uses } = loop.variableNamed(name);
  if (base.variable!.threadPrivate || base.variable!.type.kind === 'unknown') refuse(cannot);
  const isInFold = ({ span }: Access): boolean => folds.some((fold) => isWithin(span, fold.span));
  const sameCell = accesses.filter((access) => locationKey(access.location) === locationKey(location));
  const isPlain = (access: Access): boolean =>
    !access.callee && access.location.path.every(({ kind }) => kind === 'index');
  const isOneCell = folds.every((fold) => fold.location.base === base || sameCell.includes(fold));
  if (![...uses, ...sameCell].every((use) => isInFold(use) && isPlain(use)) || !isOneCell) refuse(cannot);
  const indices = star ? ['0'] : [...subscripts.matchAll(/\[(.*?)\]/g)].map(([, index]) => index.trim());
  const isArray = (access: Access): boolean => sameCell.includes(access) || (uses.includes(access) && !access.isWrite);
  if (!folds.every(({ span }) => indices.every((index) => loop.isInvariant(index, span, isArray)))) refuse(cannot);
  if (!isReference && !surelyExists(loop, write, base === location.base))
    refuse(`The reduction would touch \`${element}\` even when the loop does not.`);
  const operator = spellOperator(loop, reduction, write.type);
  return { clause: 'reduction', name, operator, section: indices.map((index) => `[${index}:1]`).join('') };
}

/** Whether the element is there to be updated whenever the loop is reached. */
function surelyExists(loop: SourceLoop, write: Access, isNamedArray: boolean): boolean {
  const { instance } = loop;
  if (isNamedArray && indicesOf(write.location).every(({ isConstant }) => isConstant)) return true;
  const isAlways = write.loop === instance && guardsBelow(instance.bodyGuard, write.guard).length === 0;
  const key = locationKey(write.location);
  return (
    (isAlways && loop.surelyRuns) ||
    instance.trace.accesses.some(
      ({ guard, location }) => encloses(guard, instance.entryGuard) && locationKey(location) === key,
    )
  );
}
