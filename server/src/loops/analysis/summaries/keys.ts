// Texts that are equal for parts of summaries that say the same.
import type { Variable } from '../../ir';
import { type Formula, formulaKey } from '../../math/formula';
import { Polynomial } from '../../math/polynomial';
import type { Summary, SummaryAccess } from '../model/summary';

/** Each caller's result keeps it, and the whole text of a routine near `main` runs to megabytes. */
export const keyOfSummary = (summary: Omit<Summary, 'key'>): string =>
  digest(textOf({ ...summary, accesses: summary.accesses.map(keyOfRegion) }));

export function keyOfRegion({ place, type, isWrite, update, escapes, when, sections }: SummaryAccess): string {
  const { root, path, approximate, synchronised, unwrittenIf } = place;
  const steps = path.map((step) => {
    if (step.kind !== 'index') return textOf(step);
    const { index, lower, extent, word, signed, checked, loose, movable } = step;
    return [index.key, lower.key, extent?.key, word?.key, signed?.key, checked, loose, movable].join();
  });
  const ends = sections.map(({ counter, first, last }) => `${counter.key} ${first.key} ${last?.key}`);
  const marks = [isWrite, update, escapes, approximate, synchronised, unwrittenIf];
  return [textOf(root), textOf(type), steps, marks, ends, formulaKey(when)].join(';');
}

/** It is `JSON.stringify` with a replacer, at a fraction of the cost. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Polynomial) return value.key;
  if (Array.isArray(value)) return `[${value.map(textOf).join()}]`;
  if ('polynomial' in value) return formulaKey(value as Formula);
  return 'storage' in value ? textOfVariable(value as Variable) : textOfMembers(value);
}

function textOfMembers(value: object): string {
  let text = '{';
  for (const name in value) {
    const part: unknown = value[name as keyof typeof value];
    if (part !== undefined) text += `${name}:${textOf(part)},`;
  }
  return `${text}}`;
}

const variableTexts = new WeakMap<Variable, string>();

/** Many regions and symbols name one variable, in the summaries of all its users' callers. */
const textOfVariable = (variable: Variable): string =>
  variableTexts.get(variable) ?? variableTexts.set(variable, digest(textOfMembers(variable))).get(variable)!;

/** 128 bits, in four lanes that each multiply by an odd number of their own and fold the high bits down. */
function digest(text: string): string {
  let [a, b, c, d] = [1, 2, 3, 4];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    a = mixed(a ^ code, 0x9e3779b1);
    b = mixed(b ^ code, 0x85ebca77);
    c = mixed(c ^ code, 0xc2b2ae3d);
    d = mixed(d ^ code, 0x27d4eb2f);
  }
  return [a, b, c, d].map((lane) => (lane >>> 0).toString(36)).join('.');
}

function mixed(lane: number, factor: number): number {
  const product = Math.imul(lane, factor);
  return product ^ (product >>> 15);
}
