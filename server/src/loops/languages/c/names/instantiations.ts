import { NOWHERE, ZERO } from '../../../ir';
import { Context } from '../model/context';
import { rvalue } from '../model/operands';
import { child, type Node } from '../syntax/tree';
import { readDeclarator, readSpecifiers, readTypeName } from './declarators';
import { signatureOf } from './linkage';
import { resolveName } from './lookup';
import { overloadsOf, type Definition, type Entity } from '../model/scope';
import { instantiateFunction, templateArguments } from './templates';
import { withoutReference, type CType } from '../model/types';

/** Obeys `template class V<double>;` or `template void f(float *);`, whose first word has been taken away. */
export function declareInstantiation(context: Context, node: Node): void {
  const { explicitInstances } = context.env;
  if (node.type.endsWith('_specifier')) {
    const type = readTypeName(context, node);
    const members = type.kind === 'record' ? [...type.record.scope.names.values()].flatMap(overloadsOf) : [];
    explicitInstances.push(...members.filter(({ template }) => !template));
    return;
  }
  if (node.type !== 'declaration' || node.broken) return;
  const { name, type } = readDeclarator(context, child(node, 'declarator'), readSpecifiers(context, node));
  if (!name || type.kind !== 'function') return;
  const resolved = resolveName(context, name);
  const operands = type.parameters.map((each) => rvalue(ZERO, withoutReference(each.type), NOWHERE));
  const explicit = templateArguments(context, resolved.arguments);
  for (const declared of overloadsOf(resolved.entity)) {
    const instance = declared.template ? instantiateFunction(context, declared, explicit, operands) : declared;
    if (instance && signatureOf(instance.type) === signatureOf(type)) explicitInstances.push(instance);
  }
}

/** Whether it is read with a template's parameters, or some of them, not known. */
export const isGeneric = ({ scope }: Definition): boolean => scope.bindings.some(({ bindsUnknown }) => bindsUnknown);

/** What a definition's template parameters stand for, as in "T = double, N = 3". */
export function labelOf({ scope }: Definition): string {
  const bound = new Map(scope.bindings.flatMap(({ names }) => [...names]));
  const spelt = [...bound].filter(([name]) => name).map(([name, value]) => `${name} = ${spellArgument(value)}`);
  return spelt.join(', ');
}

const spellArgument = (value: Entity): string =>
  value.kind === 'type' ? spellType(value.type) : value.kind === 'constant' ? `${value.value}` : '?';

const INTEGERS: Record<number, string> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long', 128: '__int128' };

function spellType(type: CType): string {
  if (type.const) return `const ${spellType({ ...type, const: false })}`;
  switch (type.kind) {
    case 'integer':
      return type.enumeration ?? type.spelling ?? (type.signed ? '' : 'unsigned ') + INTEGERS[type.bits];
    case 'pointer':
    case 'reference':
      return `${spellType(type.target)} ${type.kind === 'pointer' ? '*' : '&'}`;
    case 'array':
      return `${spellType(type.element)}[]`;
    case 'container':
      return type.shape === 'string' ? type.name : `${type.name}<${spellType(type.element)}>`;
    case 'record': {
      const { name, instanceOf } = type.record;
      return instanceOf ? `${name}<${instanceOf.arguments.map(spellArgument).join(', ')}>` : name;
    }
    case 'closure':
      return 'a lambda';
    default:
      return 'name' in type ? type.name : type.kind;
  }
}
