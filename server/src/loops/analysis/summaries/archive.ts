// Summaries that are kept between runs. One is used again only if every question that it asked gets the same answer.
import type { Routine } from '../../ir';
import { FALSE, TRUE } from '../../math/formula';
import { Polynomial, type Term } from '../../math/polynomial';
import type { Linker } from '../linker';
import type { Grain, Summary } from '../model/summary';
import { comparable, type Inquiry, type Question, type Remembered } from '../questions';
import { outlineOf } from '../walk';

/** A lighter routine is walked again sooner than its summary is read. */
const MIN_WEIGHT = 300;

/** In its questions, each routine is replaced by a `Mention`. */
type Archived = Remembered<Summary>;

interface Mention {
  id: string;
  /** Of the file that defines it. */
  stamp: string | undefined;
}

const isRoutine = (value: unknown): value is Routine => typeof value === 'object' && value !== null && 'body' in value;
const isMention = (value: unknown): value is Mention => typeof value === 'object' && value !== null && 'stamp' in value;
const mention = (linker: Linker, routine: Routine): Mention => ({
  id: routine.id,
  stamp: linker.archiveOf?.(routine)?.stamp,
});
const entryOf = ({ id }: Routine, grain: Grain): string => `${grain} ${id}`;
const keyOf = ({ id, stamp }: Mention): string => `${stamp} ${id}`;

/** The summary from an earlier run, or else what `work` gives, which asks through `inquiry`. */
export function archived(
  linker: Linker,
  routine: Routine,
  grain: Grain,
  inquiry: Inquiry,
  work: () => Summary | string,
): Summary | string {
  if (outlineOf(routine).weight < MIN_WEIGHT) return work();
  const known = fromArchive(linker, routine, grain, inquiry);
  const summary = known ?? work();
  if (!known && typeof summary === 'object') keep(linker, routine, inquiry.remember(summary));
  return summary;
}

function keep(linker: Linker, routine: Routine, { value, questions }: Remembered<Summary>): void {
  const plain = (part: unknown): unknown => (isRoutine(part) ? mention(linker, part) : part);
  const kept = questions.map(({ topic, operands, answer }) => ({
    topic,
    operands: operands.map(plain),
    answer: plain(answer),
  }));
  const isUnstamped = ({ operands, answer }: Question): boolean =>
    [...operands, answer].some((part) => isMention(part) && part.stamp === undefined);
  if (!kept.some(isUnstamped))
    linker.archiveOf?.(routine)?.set(entryOf(routine, value.grain), { value, questions: kept } satisfies Archived);
}

/** Asks the kept summary's questions again through `inquiry`. */
function fromArchive(linker: Linker, routine: Routine, grain: Grain, inquiry: Inquiry): Summary | undefined {
  const archived = linker.archiveOf?.(routine)?.get(entryOf(routine, grain)) as Archived | undefined;
  if (!archived) return undefined;
  // A question is about the routine itself, or about one that an earlier question found.
  const routines = new Map([[keyOf(mention(linker, routine)), routine]]);
  for (const { topic, operands, answer } of archived.questions) {
    if (operands.some((operand) => isMention(operand) && !routines.has(keyOf(operand)))) return undefined;
    const live = operands.map((operand) => (isMention(operand) ? routines.get(keyOf(operand)) : operand));
    const now = comparable(inquiry.ask(topic, ...(live as [])));
    if (!isMention(answer) && now !== answer) return undefined;
    if (!isMention(answer)) continue;
    if (!isRoutine(now) || keyOf(mention(linker, now)) !== keyOf(answer)) return undefined;
    routines.set(keyOf(answer), now);
  }
  return revived(archived.value) as Summary;
}

/** A stored copy has lost its classes, and the identity of true and false. */
function revived(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(revived);
  if ('terms' in value && 'constant' in value)
    return (value.terms as Term[]).reduce(
      (sum, { unknowns, coefficient }) => sum.plus(Polynomial.term(unknowns, coefficient)),
      Polynomial.of(value.constant as bigint),
    );
  if ('parts' in value && 'kind' in value && (value.parts as unknown[]).length === 0)
    return value.kind === 'and' ? TRUE : FALSE;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, revived(part)]));
}
