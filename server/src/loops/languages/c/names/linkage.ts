// The ids of functions and static variables follow the linker: two files give the same id to just what it would join.
// `scale` in C or under `extern "C"` is `scale`; in C++ it is `la::scale(double*,i32)`; if `static`, `/src/a.c:scale`.
import { Context } from '../model/context';
import { Scope } from '../model/scope';
import { typeKey, type CType } from '../model/types';
import { hasAttribute } from '../syntax/attributes';
import { hasSpecifier, type Node } from '../syntax/tree';

/** The id of something that no other file can name. */
export const fileLocalId = (path: string, name: string): string =>
  name.includes(`${path}:`) ? name : `${path}:${name}`;

export const isFileLocal = ({ env }: Context, id: string): boolean => id.includes(`${env.path}:`);

function hasCLinkage(context: Context, declaration: Node, home: Scope): boolean {
  if (!context.env.cpp) return true;
  return !home.record && (context.scope.namespace.hasCLinkage || hasAttribute(context, declaration, 'extern "C"'));
}

export function functionId(context: Context, declaration: Node, home: Scope, name: string, signature: string): string {
  const isStatic = !home.record && hasSpecifier(declaration, 'static');
  const isPlain = name === 'main' && home.prefix === '';
  const inCpp = home.prefix + name + signature;
  if (isStatic) return fileLocalId(context.env.path, inCpp);
  return isPlain || hasCLinkage(context, declaration, home) ? name : inCpp;
}

export function variableId(context: Context, declaration: Node, home: Scope, name: string, type: CType): string {
  const says = (word: string): boolean => hasSpecifier(declaration, word);
  // In C++, a constant belongs to its file unless it says otherwise.
  const isConstant = context.env.cpp && type.const && !type.volatile && !says('extern') && !says('inline');
  if (!home.record && (says('static') || isConstant)) return fileLocalId(context.env.path, home.prefix + name);
  return hasCLinkage(context, declaration, home) ? name : home.prefix + name;
}

/** What tells C++ overloads apart. Unlike `typeKey`, it separates types that behave alike, as `long` and `long long` do. */
export function signatureOf(type: CType): string {
  const inner = (part: CType): string =>
    (part.const ? 'const ' : '') + (part.volatile ? 'volatile ' : '') + signatureOf(part);
  switch (type.kind) {
    case 'integer':
      return type.enumeration ?? type.spelling ?? typeKey(type);
    case 'pointer':
      return `${inner(type.target)}*${type.wrapper ?? ''}`;
    case 'reference':
      return `${inner(type.target)}${type.rvalue ? '&&' : '&'}`;
    case 'container':
      return `${type.name}<${signatureOf(type.element)}${type.extent?.kind === 'integer' ? `,${type.extent.value}` : ''}>`;
    case 'function': {
      const parameters = [...type.parameters.map((each) => signatureOf(each.type)), ...(type.variadic ? ['...'] : [])];
      return `(${parameters.join()})${type.const ? 'const' : ''}`;
    }
    default:
      return typeKey(type);
  }
}
