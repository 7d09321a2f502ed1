// What messages call an object that the source has no name for.

export const UNNAMED = { target: 'a pointer', allocation: 'a new object' };

export const isStandIn = (name: string): boolean =>
  name.startsWith(UNNAMED.target) || name.startsWith(UNNAMED.allocation);

/** For a sentence. A stand-in is no code, and says at most in which function the object is used. */
export function quoted(name: string): string {
  if (!isStandIn(name)) return `\`${name}\``;
  const [, owner, member] = /^([a-z ]+)(?:\[\])?(?:->|[.%])(.+)/.exec(name) ?? [];
  if (member) return `the \`${member}\` of ${owner}`;
  return name.includes(' in ') ? name.replace(/(?<= in ).+/, '`$&`') : `${name} that has no name here`;
}
