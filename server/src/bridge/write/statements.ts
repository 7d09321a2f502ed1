// Loops, tests and forward jumps as the statements of a loop block.
import { type Expression, type Loop, type Statement, visit } from '../../loops/for-bridge';
import { effectsOf, termOf } from './expressions';
import { type Bounds, type CountedLoop, countedForm, narrowed } from './headers';
import { atom, binary, constantOf, greatest, Inexpressible, least, number, type Term, unary } from './terms';
import { type Role, shapeOf, type Translation } from './translation';

const NAMES_A_LINE = 12;

/** A shared loop as short as this is left as it is. */
const SHORT = 32n;

export function writeBlock(translation: Translation, statements: Statement[]): void {
  for (let at = 0; at < statements.length; at++) {
    const statement = statements[at];
    const landing = (label: string): number => {
      const found = statements.findIndex(
        (other, later) => later > at && other.kind === 'label' && other.label === label,
      );
      if (found >= 0) return found;
      throw new Inexpressible(
        'it leaves a loop early, or jumps back, and sites cannot call off what others have begun',
      );
    };
    try {
      if (statement.kind === 'goto') at = landing(statement.label);
      else if (statement.kind !== 'if') writeStatement(translation, statement);
      else {
        // What a jump out of a branch would skip moves into the branches, where the jump then passes it by.
        const end = Math.max(at, ...jumpsOutOf(statement).map(landing));
        writeIf(translation, statement, statements.slice(at + 1, end + 1));
        at = end;
      }
    } catch (error) {
      if (error instanceof Inexpressible && 'span' in statement) error.offset ??= statement.span.start;
      throw error;
    }
  }
}

function jumpsOutOf(statement: Statement): string[] {
  const [jumps, labels]: string[][] = [[], []];
  visit([statement], {
    statement: (inner) => 'label' in inner && (inner.kind === 'goto' ? jumps : labels).push(inner.label),
  });
  return jumps.filter((label) => !labels.includes(label));
}

function writeStatement(translation: Translation, statement: Statement): void {
  if (statement.kind === 'evaluate') effectsOf(translation, [statement.expression]);
  else if (statement.kind === 'declare') translation.frame.declared.add(statement.variable.id);
  else if (statement.kind === 'region') writeBlock(translation, statement.body);
  else if (statement.kind === 'loop') {
    const counted = countedForm(statement);
    if (counted.continues) throw new Inexpressible('an inner loop does not set its own index', statement.span.start);
    writeBlock(translation, counted.before);
    translation.emit(...loopLines(translation, statement, counted));
  } else if (statement.kind !== 'label')
    throw new Inexpressible('it can return or stop early, and sites cannot call off what others have begun');
}

function writeIf(translation: Translation, statement: Statement & { kind: 'if' }, rest: Statement[]): void {
  const condition = termOf(translation, statement.condition, 'test');
  const [then, otherwise] = [statement.then, statement.otherwise].map((branch) =>
    translation.collect(() => writeBlock(translation, [...branch, ...rest])),
  );
  if (then.length > 0)
    translation.emit(
      `if ${condition.text} {`,
      ...then,
      ...(otherwise.length > 0 ? ['} else {', ...otherwise] : []),
      '}',
    );
  else if (otherwise.length > 0) translation.emit(`if ${unary('!', condition).text} {`, ...otherwise, '}');
}

export function loopLines(translation: Translation, { unreadable, span }: Loop, counted: CountedLoop): string[] {
  if (unreadable) throw new Inexpressible('it does not parse', span.start);
  const { frame, privates, uses } = translation;
  const { index } = counted;
  if (index.type.kind === 'real')
    throw new Inexpressible(`its index \`${index.name}\` is not a whole number`, span.start);
  const { first, last, step } = boundsOf(translation, counted);
  const path = translation.pathOf(index);
  // Loops side by side may share an index's name, though each declares its own.
  const name = translation.names.of(
    `index ${index.synthetic ? path.key : index.name}${frame.prefix}`,
    index.synthetic ? 'i' : index.name,
  );
  const isTaken = [...frame.bindings.values()].some((bound) => 'term' in bound && bound.term.text === name);
  const spelled = isTaken ? translation.names.of(translation.fresh(), name) : name;
  const ends = first.range && last.range && [...first.range, ...last.range];
  frame.bindings.set(index.id, { term: atom(spelled, ends && [least(...ends), greatest(...ends)]) });
  privates.push(new Set());
  const body = translation.collect(() => writeBlock(translation, counted.body));
  const own = [...privates.pop()!];
  frame.bindings.delete(index.id);
  if (privates.length > 0) uses.innerIndices.add(shapeOf(path));
  return [
    `loop ${spelled} from ${first.text} to ${last.text}${constantOf(step) === 1n ? '' : ` step ${step.text}`} {`,
    ...own.flatMap((_, at) => (at % NAMES_A_LINE ? [] : `  private ${own.slice(at, at + NAMES_A_LINE).join(', ')}`)),
    ...body,
    '}',
  ];
}

function boundsOf(translation: Translation, counted: CountedLoop): Bounds {
  const { sizes, privates } = translation;
  const bound = (expression: Expression, role: Role): Term =>
    translation.withoutStatements(() => termOf(translation, expression, role));
  const step = bound(counted.step, 'step');
  const falls = step.text.startsWith('-');
  const first = bound(counted.first, falls ? 'end' : 'start');
  const limit = bound(counted.limit, falls ? 'start' : 'end');
  const last = counted.exclusive ? binary('+', limit, number(falls ? 1n : -1n)) : limit;
  const bounds = { first, last, step };
  if (!sizes) return bounds;
  const kept = sizes.kept.get(counted.index.name) ?? [];
  const isShort = privates.length === 0 && narrowed(bounds, SHORT, kept) === bounds;
  const result = isShort ? bounds : narrowed(bounds, privates.length === 0 ? sizes.outer : sizes.inner, kept);
  translation.isNarrowed ||= result.first.text !== first.text || result.last.text !== last.text;
  return result;
}
