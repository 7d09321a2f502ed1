import { Random } from '../../../server/src/mutex/random';

/** The random choices of one case, which depend only on the seed and its id. */
export class Choices {
  private readonly random: Random;

  constructor(seed: number, id: number) {
    this.random = new Random(seed * 2 ** 32 + id, 'workload');
  }

  below(count: number) {
    return this.random.below(count);
  }

  chance(probability: number) {
    return this.random.fraction() < probability;
  }

  pick<Item>(items: readonly Item[]) {
    return items[this.below(items.length)];
  }
}

/**
 * For each kind of phrase, its forms. In a form, `‹kind›` is a phrase of that kind, `‹=kind›` a variable of that kind,
 * and `‹+kind›` a new variable, which later phrases may use. `‹=kind:x›` and its kin also name what they chose, and
 * `‹:x›` repeats it.
 */
export type Grammar = Record<string, string[]>;

const HOLE = /‹([=+]?)(\w*)(?::(\w+))?›/g;
const MAX_DEPTH = 3;

/** Writes phrases of a grammar, and keeps track of the variables in scope. */
export class Writer {
  readonly variables: { kind: string; name: string }[];
  private made = 0;

  constructor(
    private readonly grammar: Grammar,
    private readonly choices: Choices,
    given: Record<string, string[]> = {},
  ) {
    this.variables = Object.entries(given).flatMap(([kind, names]) => names.map((name) => ({ kind, name })));
  }

  /** From `least` to `most` phrases of a kind. */
  several(kind: string, least: number, most: number) {
    return Array.from({ length: least + this.choices.below(most - least + 1) }, () => this.phrase(kind));
  }

  /** The variables that `write` makes are out of scope after it. */
  inBlock<Result>(write: () => Result) {
    const outer = this.variables.length;
    const result = write();
    this.variables.length = outer;
    return result;
  }

  /** The deeper a phrase is, the likelier it is a variable, or else one of the simplest forms of its kind. */
  phrase(kind: string, depth = 0): string {
    const ends = this.choices.chance(depth / MAX_DEPTH + (depth > 0 ? 0.2 : 0));
    if (this.has(kind) && (ends || !this.grammar[kind])) return this.variable(kind);
    let height = ends ? 0 : MAX_DEPTH;
    while (this.formsWithin(kind, height).length === 0) if (++height > 9) throw new Error(`No form for ${kind}`);
    return this.fill(this.choices.pick(this.formsWithin(kind, height)), depth);
  }

  /** The forms that can be completed with phrases nested at most so deep. */
  private formsWithin(kind: string, height: number) {
    return (this.grammar[kind] ?? []).filter((form) => this.completes(form, height));
  }

  private completes(form: string, height: number): boolean {
    return [...form.matchAll(HOLE)].every(([, sign, kind]) => {
      if (!kind || sign === '+' || this.has(kind)) return true;
      return sign === '' && height > 0 && !!this.grammar[kind]?.some((inner) => this.completes(inner, height - 1));
    });
  }

  fill(form: string, depth = 0) {
    const fresh: Writer['variables'] = [];
    const named = new Map<string, string>();
    const make = (kind: string) => fresh[fresh.push({ kind, name: `${kind}${this.made++}` }) - 1].name;
    const text = form.replace(HOLE, (_, sign: string, kind: string, label?: string) => {
      if (!kind) return named.get(label!)!;
      const chosen = sign === '+' ? make(kind) : sign === '=' ? this.variable(kind) : this.phrase(kind, depth + 1);
      if (label) named.set(label, chosen);
      return chosen;
    });
    this.variables.push(...fresh);
    return text;
  }

  private has(kind: string) {
    return this.variables.some((variable) => variable.kind === kind);
  }

  /** Recent variables are likelier, so that chains of copies and views form. */
  private variable(kind: string) {
    const candidates = this.variables.filter((variable) => variable.kind === kind);
    const [first, second] = [0, 1].map(() => this.choices.below(candidates.length));
    return candidates[Math.max(first, second)].name;
  }
}
