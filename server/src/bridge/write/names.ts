import { FUNCTIONS, KEYWORDS } from '../../loops/for-bridge';

/** Gives each thing a name of its own that a loop block accepts, as near to the program's as it can. */
export class Names {
  private readonly byKey = new Map<string, string>();
  private readonly taken = new Set<string>();

  of(key: string, wanted: string): string {
    const known = this.byKey.get(key);
    if (known) return known;
    const plain =
      wanted
        .normalize()
        .match(/[\p{L}_][\p{L}\p{M}\p{N}_]*|\p{N}+/gu)
        ?.join('_') ?? 't';
    const stem = /^\p{N}/u.test(plain) ? `t${plain}` : plain;
    const isReserved = KEYWORDS.has(stem.toLowerCase()) || FUNCTIONS.has(stem.toLowerCase());
    let name = isReserved ? `${stem}_` : stem;
    for (let copy = 2; this.taken.has(name); copy++) name = `${stem}${copy}`;
    this.taken.add(name);
    this.byKey.set(key, name);
    return name;
  }
}

/** The same for a name in a loop block and in a witness: `a_length` and `len(a)`, or `s_n` and `s->n`. */
export function likenessOf(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words
    .filter((word) => word !== 'this')
    .map((word) => (word === 'len' || word === 'size' ? 'length' : word))
    .sort()
    .join(' ');
}
