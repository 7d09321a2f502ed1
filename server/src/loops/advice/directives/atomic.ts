import type { Race } from '../../../protocol/loops';
import { inSameObject } from '../../analysis/alias';
import { shapeKey } from '../../analysis/model/locations';
import type { Access, RegionInstance } from '../../analysis/model/routine-model';
import { isConstruct } from '../../analysis/concurrency';
import type { Assignment, Expression, Span } from '../../ir';
import { someExpression } from '../../ir/traverse';
import { isComplex } from './clauses/reductions';
import type { Fix } from '../proposal';
import { refuse } from '../refusal';
import type { SourceLoop } from '../program/source-loop';
import { directiveLines } from '../text/directive-lines';
import { isWithin } from '../text/edits';

/** `atomic` keeps the serial result only where the order cannot matter: every access folds in a value, by one operator. */
export function atomicUpdates(loop: SourceLoop, region: RegionInstance, races: Race<Span>[], name: string): Fix {
  const { routine, accesses } = loop;
  const own = races.filter(({ variable }) => variable === name);
  if (isConstruct(region, 'simd', 'loop') || own.some(({ kind }) => kind !== 'data-race'))
    refuse('`atomic` does not apply.');
  const spans = own.flatMap(({ source, sink }) => [source, sink]);
  const racing = accesses.filter(
    ({ isWrite, span }) => isWrite && spans.some(({ start, end }) => start === span.start && end === span.end),
  );
  const uses = accesses.filter(({ location }) =>
    racing.some((write) => inSameObject(write.location, location) && shapeKey(write.location) === shapeKey(location)),
  );
  const operator = uses[0]?.update;
  if (!operator || uses.some(({ update, callee }) => update !== operator || callee))
    refuse('The order of the accesses matters.');
  const bare = uses.filter((use) => use.isWrite && !(use.region && isConstruct(use.region, 'atomic')));
  const statements = new Set(bare.map((write) => atomicStatement(loop, write)));
  const edits = [...statements].map((span) =>
    loop.editor.directives.placeAbove(
      routine.origin,
      span.start + routine.origin,
      directiveLines(routine.source, routine.inFile(span), ['atomic']),
    ),
  );
  if (edits.length === 0) refuse('The updates are atomic already.');
  return { title: `Make the ${edits.length > 1 ? 'updates' : 'update'} of ${name} atomic`, edits };
}

/** The statement of the write, if it has one of the forms that `atomic` takes. */
function atomicStatement({ routine, statements, editor: { directives } }: SourceLoop, write: Access): Span {
  const { type, location, update, region } = write;
  const [statement, ...others] = statements.filter(
    (each) => each.kind === 'evaluate' && isWithin(write.span, each.span),
  );
  const isScalar = ['integer', 'real', 'boolean'].includes(type.kind) && !isComplex(type);
  const isPart =
    write.sections.length > 0 ||
    location.path.some((step) => (step.kind === 'field' ? step.union : 'word' in step && step.word));
  if (!isScalar || isPart || !directives.takesAtomic(update!, type) || (region && isConstruct(region, 'simd')))
    refuse('`atomic` does not take this update.');
  if (statement?.kind !== 'evaluate' || statement.expression.kind !== 'assign' || others.length > 0)
    refuse('The update is not a statement of its own.');
  const compact = (span: Span): string => routine.textOf(span).replace(/\s+/g, '').toLowerCase();
  const [text, target] = [compact(statement.span), compact(write.span)];
  const hasAssignment = someExpression(statement.expression.value, ({ kind }) => kind === 'assign');
  if (
    hasAssignment ||
    !hasAtomicForm(text.replaceAll(target, '@'), statement.expression, directives.atomicForm, compact)
  )
    refuse('The update is not in a form that `atomic` takes.');
  return statement.span;
}

/** `shape` is the statement without blanks, and with `@` for its target. */
function hasAtomicForm(
  shape: string,
  { operator, value, place }: Assignment,
  form: RegExp,
  compact: (span: Span) => string,
): boolean {
  if (operator) return /^(?:(?:\+\+|--)@|@(?:\+\+|--|[-+*&|^]=.+));$/.test(shape);
  const bare = (part: Expression): Expression => (part.kind === 'convert' ? bare(part.operand) : part);
  const isTarget = (part: Expression): boolean =>
    part.kind === 'read' && compact(part.place.span) === compact(place.span);
  const top = bare(value);
  if (top.kind !== 'binary' || ![top.left, top.right].map(bare).some(isTarget)) return false;
  return form.test(shape);
}
