// Working out a template's parameters from the types that it is used with.
import { isTemporary, type Operand } from '../model/operands';
import type { Entity } from '../model/scope';
import { C_INT, type CType, decayed, isTemplateParameter, isTuple, type Parameter } from '../model/types';

/** The values of a function template's parameters that these arguments give, by name. */
export function deduceFromCall(parameters: Parameter[], operands: Operand[]): Map<string, Entity> {
  const deduced = new Map<string, Entity>();
  parameters.forEach(({ type }, at) => {
    const operand = operands[at] as Operand | undefined;
    if (!operand || operand.elements) return;
    if (type.kind !== 'reference') return deduce(type, decayed(operand.type), deduced);
    // `T &&` takes an object that has a name with `T` a reference.
    const forwards = type.rvalue && isTemplateParameter(type.target) && !type.target.const;
    const isNamed = !isTemporary(operand) && !operand.expiring;
    deduce(type.target, forwards && isNamed ? { kind: 'reference', target: operand.type } : operand.type, deduced);
  });
  return deduced;
}

/** As `deduce`, for lists of template arguments. */
export function deduceFromArguments(
  patterns: Entity[],
  values: Entity[],
  deduced = new Map<string, Entity>(),
): Map<string, Entity> {
  patterns.forEach((each, at) => {
    const value = values[at] as Entity | undefined;
    if (each.kind === 'type' && value?.kind === 'type') deduce(each.type, value.type, deduced);
    else if (each.kind === 'variable' && value) deduced.set(each.variable.name, value);
  });
  return deduced;
}

/** Whether a template's argument is, or is made of, something that is not known. */
export function isUnknown(value: Entity): boolean {
  if (value.kind !== 'type') return value.kind !== 'constant';
  const { type } = value;
  if (type.kind === 'record') return type.record.scope.bindings.some(({ bindsUnknown }) => bindsUnknown);
  const inner = 'target' in type ? type.target : 'element' in type ? type.element : undefined;
  return inner ? isUnknown({ kind: 'type', type: inner }) : type.kind === 'unknown';
}

function deduce(pattern: CType, actual: CType, deduced: Map<string, Entity>): void {
  if (pattern.kind === 'unknown') {
    if (pattern.parameter && !deduced.has(pattern.name))
      deduced.set(pattern.name, {
        kind: 'type',
        type: { ...actual, const: actual.const && !pattern.const, restrict: false },
      });
  } else if ('target' in pattern && 'target' in actual && pattern.kind === actual.kind)
    deduce(pattern.target, actual.target, deduced);
  else if ('element' in pattern && 'element' in actual) {
    deduce(pattern.element, actual.element, deduced);
    const name =
      pattern.extent?.kind === 'read' && pattern.extent.place.kind === 'variable' && pattern.extent.place.variable.name;
    if (name && actual.extent?.kind === 'integer')
      deduced.set(name, { kind: 'constant', value: actual.extent.value, type: C_INT });
  } else if (pattern.kind === 'record' && actual.kind === 'record') {
    const [wanted, found] = [pattern.record.instanceOf, actual.record.instanceOf];
    const isPair = isTuple(pattern) && isTuple(actual) && pattern.record.fields.length === actual.record.fields.length;
    if (isPair) pattern.record.fields.forEach(({ type }, at) => deduce(type, actual.record.fields[at].type, deduced));
    if (!wanted) return;
    if (wanted.template !== found?.template)
      return actual.record.bases.forEach((base) => deduce(pattern, base, deduced));
    deduceFromArguments(wanted.arguments, found.arguments, deduced);
  }
}
