// GNU attributes are dropped, but for the few that change what a variable is or does.
import type { Token } from '../../preprocessor/tokens';
import type { Node } from './tree';

/** The attribute that matters among these tokens of an attribute list, if one does. `cleanup` is followed by its function. */
export function attributeAmong(list: Token[]): string | undefined {
  const names = list.map(({ text }) => text.replace(/^__(\w+)__$/, '$1'));
  const cleanup = names.findIndex((name, at) => name === 'cleanup' && names[at + 1] === '(');
  if (cleanup >= 0) return `cleanup ${list[cleanup + 2]?.text}`;
  const takesArguments = /^(?:alias|weakref|vector_size|ext_vector_type|mode)$/;
  return (
    names.find((name, at) => takesArguments.test(name) && names[at + 1] === '(') ??
    names.find((name) => /^(?:may_alias|weak|constructor|destructor)$/.test(name))
  );
}

/** A node of another declaration has no attributes here. */
interface Reading {
  readsOwnTokens: boolean;
  unit: { attributes: { name: string; at: number }[] };
}

export function hasAttribute({ readsOwnTokens, unit }: Reading, declaration: Node, ...names: string[]): boolean {
  return (
    readsOwnTokens &&
    unit.attributes.some(
      ({ name, at }) =>
        names.includes(name.replace(/^cleanup .*/, 'cleanup')) && declaration.first <= at && at <= declaration.last,
    )
  );
}

/** Whether the linker may give a declared variable the storage of another, by an attribute or an `asm` label. */
export const isLinkerAlias = (context: Reading, declaration: Node): boolean =>
  hasAttribute(context, declaration, 'alias', 'weakref', 'asm');
