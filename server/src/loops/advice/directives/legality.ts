// What OpenMP asks of a loop and its surroundings, beyond independent iterations.
import { isNamedIn } from '../../analysis/dependences/reductions';
import { isPointer, shapeKey } from '../../analysis/model/locations';
import { type Access, during } from '../../analysis/model/routine-model';
import { clausesNamed, isConstruct, regionsAround } from '../../analysis/concurrency';
import { outlineOf } from '../../analysis/walk/outline';
import { less } from '../../math/formula';
import { refuse } from '../refusal';
import type { SourceLoop } from '../program/source-loop';
import type { SourceRoutine } from '../program/source-routine';
import { isWithin } from '../text/edits';

export type Construct = 'parallel' | 'simd';

/** Refuses a loop of which our picture may not be the compiler's. */
export function checkTrusted({ routine, findings }: SourceLoop): void {
  if (!routine.parsesCleanly) refuse('Part of its function did not parse.');
  const [guess] = findings.guesses ?? [];
  if (guess) refuse(`Its verdict rests on a guess: ${guess}.`);
}

/** Refuses a loop whose text cannot be relied on, or whose header OpenMP would not take. */
export function checkCanonical(loop: SourceLoop): void {
  const { directiveObstacle } = loop.node;
  checkTrusted(loop);
  if (directiveObstacle) refuse(directiveObstacle.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, '.'));
  if (variesByBuild(loop)) refuse('It holds preprocessor lines, so another build may compile another loop.');
  checkJumps(loop);
  checkHeader(loop);
}

const BUILD_LINE = /^[ \t]*#[ \t]*(?:if|el|endif|include|define|undef).*/gm;
const OPENMP_TEST = /^\s*#\s*if(?:n?def\s+|\s+!?\s*defined[\s(]+)_OPENMP[\s)]*(?:\/\*.*\*\/\s*|\/\/.*)?$/;

/** A test of `_OPENMP` alone comes out the same in every build that heeds a directive. */
function variesByBuild({ source, routine, written: { span } }: SourceLoop): boolean {
  const open: boolean[] = [];
  for (const { index, 0: line } of source.text.slice(routine.origin, span.end).matchAll(BUILD_LINE)) {
    if (/#\s*if/.test(line)) open.push(OPENMP_TEST.test(line));
    const isFixed = /#\s*(?:if|else|endif)/.test(line) && open.at(-1);
    if (/#\s*endif/.test(line)) open.pop();
    if (routine.origin + index >= span.start && !isFixed) return true;
  }
  return false;
}

/** Refuses a loop that cannot take the directive, or that would then compute something else. */
export function checkLoop(loop: SourceLoop, construct: Construct): void {
  checkFunction(loop.routine);
  checkCanonical(loop);
  if (!loop.mayRepeat) refuse('It has fewer than two iterations.');
  checkExceptions(loop);
  if (construct === 'parallel') checkThreads(loop);
  else checkLanes(loop);
}

const CHECKED_CALL = /(?:\.|->)(?:at|value|substr)\s*\(|\bsto(?:i|u?ll?|f|l?d)\s*\(/;

/** An exception cannot leave a construct. If nothing catches it, the program ends either way. */
function checkExceptions({ source, text, accesses }: SourceLoop): void {
  const reach = accesses.some(({ callee }) => callee) ? source.text : text;
  if (source.editor.directives.hasClasses && CHECKED_CALL.test(reach) && /\bcatch\s*\(/.test(source.text))
    refuse('A call such as `at` may throw, and the exception could no longer be caught.');
}

export function checkFunction(routine: SourceRoutine): void {
  const { source, text } = routine;
  source.editor.directives.checkFunction(routine.span);
  if (mayBeConstantLambda(routine))
    refuse('The compiler may run this lambda itself, to work out a constant, so it cannot hold a directive.');
  const read = routine.directiveSpans;
  const regionStart = /^[ \t]*(?:#[ \t]*pragma[ \t]+|[!c*]\$)omp[ \t]+(?:parallel|target|teams)/gim;
  for (const { index, 0: written } of text.matchAll(regionStart)) {
    const last = routine.origin + index + written.length - 1;
    if (!read.some(({ start, end }) => start <= last && last < end))
      refuse('The function has a directive that is not part of this build.');
  }
}

/** Every C++ lambda is `constexpr` if it can be. One that captures a variable of an ordinary function cannot. */
function mayBeConstantLambda({ ir, source }: SourceRoutine): boolean {
  const nesting = ir.id.match(/::lambda/g)?.length ?? 0;
  const captures = ir.parameters.some(({ storage }) => storage === 'reference');
  return source.editor.directives.hasClasses && nesting > 0 && (nesting > 1 || !captures);
}

/** Even a jump that is never taken does not compile. */
function checkJumps({ node, instance, routine, statements }: SourceLoop): void {
  const { labels, jumps } = outlineOf(node);
  const leaves = statements.some(
    (each) => each.kind === 'return' || each.kind === 'stop' || (each.kind === 'goto' && !labels.has(each.label)),
  );
  if (leaves || instance.exits.length > 0) refuse('A jump leaves it.');
  const all = outlineOf(routine.ir).jumps;
  if ([...labels].some((label) => all.get(label) !== jumps.get(label))) refuse('A jump enters it.');
}

/** OpenMP counts the iterations before it starts, and may evaluate the header any number of times, on any thread. */
function checkHeader(loop: SourceLoop): void {
  const { node, instance } = loop;
  const index = instance.index?.base;
  if (instance.counting !== 'counted' || !index?.variable) refuse('Its iterations cannot be counted before it starts.');
  if (index.variable.synthetic) {
    if (loop.routine.textOf(node.headerSpan).includes(';')) refuse('OpenMP takes no statement before the range.');
    return;
  }
  const { type } = index.variable;
  if (type.kind === 'real' || index.variable.threadPrivate || index.variable.clauseObstacle)
    refuse(`\`${index.name}\` cannot be the index of an OpenMP loop.`);
  if (type.kind === 'unknown') refuse(`The type of \`${index.name}\` is not known, and OpenMP needs an integer.`);
  const isInHeader = ({ span }: Access): boolean => isWithin(span, node.headerSpan);
  const isOwn = ({ callee, location: { base, namedAt } }: Access): boolean =>
    !!base.variable?.synthetic || (!!callee && namedAt === undefined && base.variable?.storage === 'local');
  const writes = loop.accesses.filter((access) => access.isWrite && !isInHeader(access));
  if (writes.some(({ location }) => location.base === index)) refuse(`The body changes \`${index.name}\`.`);
  const word = loop.source.word(index.name);
  const uses = loop.accesses.filter(({ location }) => location.base === index);
  if (uses.some((use) => !isInHeader(use) && !isIndexOfMacro(loop, use) && !word.test(loop.routine.textOf(use.span))))
    refuse(`The loop also reaches \`${index.name}\` under another name.`);
  const written = writes.map(({ location }) => `${shapeKey(location)} `);
  for (const access of during(instance.trace.accesses, { start: 0, end: instance.end }).filter(isInHeader)) {
    const { location, isWrite, time } = access;
    const isIndex = location.base === index && location.path.length === 0;
    if (isOwn(access) || (isIndex && (isWrite || time > instance.start))) continue;
    if (isWrite) refuse('Its header has a side effect.');
    if (isIndex || written.includes(`${shapeKey(location)} `))
      refuse(`Its header reads \`${location.base.name}\`, which the loop changes.`);
  }
  if (!keepsItsBound(loop)) refuse(`OpenMP would convert the bound to the type of \`${index.name}\`.`);
}

/** A macro that names the index is expanded under the directive, and so names the private one. Fortran's aliases do not. */
const isIndexOfMacro = ({ instance, routine }: SourceLoop, use: Access): boolean =>
  !routine.model.semantics.innerIndicesPrivate && isNamedIn(instance, use);

/**
 * OpenMP compares in the index's type. That changes a real bound, a negative bound under an unsigned index, and the
 * test of a negative index against an unsigned bound, which C takes for a huge number.
 */
function keepsItsBound(loop: SourceLoop): boolean {
  const { header } = loop.node;
  if (header.kind !== 'test' || header.condition?.kind !== 'binary') return true;
  const { type, left, right } = header.condition;
  const { base } = loop.instance.index!;
  const own = base.variable!.type;
  if (type.kind !== 'integer' || own.kind !== 'integer' || type.signed === own.signed) return type.kind !== 'real';
  if (type.signed) return [left, right].some((side) => side.kind === 'integer' && side.value >= 0n);
  const first = loop.instance.initialValues.get(base);
  const rises = (loop.instance.inductions.get(base)?.constant ?? 0n) > 0n;
  return rises && first !== undefined && !isPointer(first) && loop.rulesOut(less(first, 0n));
}

function checkThreads({ instance, routine, accesses, text, node }: SourceLoop): void {
  if (instance.region) refuse('It is inside a parallel construct already.');
  if (routine.isCalledInParallel) refuse('Its function is called from a parallel region.');
  const inside = instance.trace.regions.filter(({ start }) => instance.start < start && start < instance.end);
  if (inside.some(({ directive }) => !/^(?:simd|atomic|critical)$/.test(directive.constructs.join())))
    refuse('It holds a parallel construct already.');
  const own = accesses.find(({ location }) => location.base.variable?.threadPrivate);
  if (own) refuse(`Each thread has its own \`${own.location.base.name}\`.`);
  if (/\bomp_\w+\s*\(/i.test(text) || (routine.model.threadNumber && accesses.some(({ callee }) => callee)))
    refuse('It asks which thread it runs on.');
  const [before, after] = [routine.text.slice(0, node.span.start), routine.text.slice(node.span.end)];
  if ((/\berrno\s*=\s*0/.test(before) && /\berrno\b/.test(after)) || /\b(?:fetestexcept|ieee_get_flag)\b/i.test(after))
    refuse('The function tests `errno` or a floating-point flag afterwards, and each thread has its own.');
}

function checkLanes(loop: SourceLoop): void {
  const { instance, node, statements, around } = loop;
  if (
    loop.editor.directives.hasClasses &&
    (!loop.findings.index || instance.index?.base.variable?.type.kind !== 'integer')
  )
    refuse('`simd` does not take a loop over iterators.');
  if (statements.some((each) => each.kind === 'loop' && !each.hidden)) refuse('It is not an innermost loop.');
  if (instance.trace.regions.some(({ start }) => instance.start < start && start < instance.end))
    refuse('It holds a directive.');
  const regions = regionsAround(instance);
  const forbids = regions.some(
    (region) =>
      region.directive.dialect !== 'openmp' ||
      isConstruct(region, 'simd', 'loop', 'workshare') ||
      clausesNamed(region, 'ordered').some(({ value }) => value),
  );
  if (forbids || regions[0]?.directive.constructs.at(-1) === 'teams')
    refuse('The construct around it cannot hold `simd`.');
  if (
    regions.length > 0 &&
    loop.routine.model.semantics.innerIndicesPrivate &&
    around.at(-1)?.node.span.end === node.span.end
  )
    refuse('It shares its last statement with the loop around it.');
}
