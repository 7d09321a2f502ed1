// A program asks the same questions over and over with other unknowns, and after an edit it asks nearly all of them again.
import { decide, type DecideOptions, type Decision } from './exact';
import type { Formula } from './formula';
import type { Unknown } from './polynomial';

/** In characters of their keys. */
const CAPACITY = 1_500_000;
const KINDS = { 'non-negative': 0, zero: 1, 'non-zero': 2, and: 3, or: 4 };
const SHORT = 10_000n;
const LONG = 0xffff;

/** A model gives the values of the unknowns in the order of their first appearance. */
type Answer = Exclude<Decision['result'], 'possible'> | bigint[];

let recent = new Map<string, Answer>();
let older = new Map<string, Answer>();
let used = 0;

/** Gives just what `decide` would. */
export function recallOrDecide(formula: Formula, options: DecideOptions): Decision {
  const question = new Spelling(formula, options);
  const { key, unknowns } = question;
  let answer = recent.get(key);
  if (!answer) {
    answer = older.get(key) ?? answerOf(decide(formula, options), unknowns);
    if ((used += key.length) > CAPACITY) [older, recent, used] = [recent, new Map(), key.length];
    recent.set(key, answer);
  }
  if (typeof answer === 'string') return { result: answer };
  const model = new Map<Unknown, bigint>();
  answer.forEach((value, at) => model.set(unknowns[at], value));
  return { result: 'possible', model };
}

const answerOf = (decision: Decision, unknowns: Unknown[]): Answer =>
  decision.result === 'possible' ? unknowns.map((unknown) => decision.model.get(unknown)!) : decision.result;

/** A call can take only so many arguments. */
const textOf = (codes: number[]): string => (codes.length < 20_000 ? String.fromCharCode(...codes) : codes.join());

/** All that the search can tell of a question: its unknowns are numbered as they appear. */
class Spelling {
  readonly key: string;
  readonly unknowns: Unknown[] = [];
  private readonly codes: number[] = [];
  private longNumbers = '';
  private hasProducts = false;

  constructor(formula: Formula, { small, parameters, budget }: DecideOptions) {
    const { codes, unknowns } = this;
    this.spell(formula);
    codes.push(small ? small.length + 1 : 0);
    small?.forEach((unknown) => codes.push(unknowns.indexOf(unknown) + 1));
    // Only for products does it matter which unknowns are parameters, and how they are ordered.
    if (this.hasProducts)
      for (const unknown of unknowns.toSorted((one, other) => one - other))
        codes.push(2 * unknowns.indexOf(unknown) + Number(parameters?.(unknown) ?? false));
    this.key = `${budget}${this.longNumbers} ${textOf(codes)}`;
  }

  private spell(formula: Formula): void {
    const { codes } = this;
    if ('parts' in formula) {
      codes.push(KINDS[formula.kind], formula.parts.length);
      for (let at = 0; at < formula.parts.length; at++) this.spell(formula.parts[at]);
      return;
    }
    const { terms, constant } = formula.polynomial;
    codes.push(KINDS[formula.kind], terms.length, this.codeOf(constant));
    for (let at = 0; at < terms.length; at++) {
      const { coefficient, unknowns } = terms[at];
      if (unknowns.length > 1) this.hasProducts = true;
      codes.push(this.codeOf(coefficient), unknowns.length);
      for (let factor = 0; factor < unknowns.length; factor++) {
        const number = this.unknowns.indexOf(unknowns[factor]);
        codes.push(number < 0 ? this.unknowns.push(unknowns[factor]) - 1 : number);
      }
    }
  }

  private codeOf(value: bigint): number {
    if (value === 1n || value === -1n) return value === 1n ? 2 : 3;
    if (value < SHORT && value > -SHORT) return value < 0n ? 1 - 2 * Number(value) : 2 * Number(value);
    this.longNumbers += `,${value}`;
    return LONG;
  }
}
