// What OpenMP asks of a loop and its surroundings, beyond independent iterations.
import { shapeKey } from '../analysis/model/locations';
import { type Access, during } from '../analysis/model/routine-model';
import { clausesNamed, isConstruct, regionsAround } from '../analysis/races/constructs';
import { outlineOf } from '../analysis/walk/outline';
import type { Expression } from '../ir';
import { refuse } from './refusal';
import type { Scene, Site } from './site';
import { isWithin } from './text/edits';

export type Construct = 'parallel' | 'simd';

/** Refuses a loop that cannot take the directive, or that would then compute something else. */
export function checkLoop(site: Site, construct: Construct): void {
  const { node, scene } = site;
  if (node.directiveObstacle)
    refuse(node.directiveObstacle.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, '.'));
  checkFunction(scene);
  if (/^[ \t]*#[ \t]*(?:if|el|endif|include|define|undef)/m.test(site.text))
    refuse('It holds preprocessor lines, so another build may compile another loop.');
  checkJumps(site);
  checkHeader(site);
  if (!site.mayRepeat) refuse('It has fewer than two iterations.');
  if (construct === 'parallel') checkThreads(site);
  else checkLanes(site);
}

function checkFunction(scene: Scene): void {
  const { source, text } = scene;
  if (!source.isFortran && /^[^{]*\bconst(?:expr|eval)\b/.test(text))
    refuse('A `constexpr` function cannot hold a directive.');
  const above = source.text.slice(Math.max(0, scene.origin - 300), scene.origin);
  if (/omp\s+declare\s+simd[^;{}]*$/.test(above) || /\$omp\s+declare\s+simd/i.test(text))
    refuse('The function is compiled for SIMD lanes.');
  const read = scene.directiveSpans;
  const regionStart = /^[ \t]*(?:#[ \t]*pragma[ \t]+|[!c*]\$)(?:acc\b|omp[ \t]+(?:parallel|target|teams))/gim;
  for (const { index, 0: written } of text.matchAll(regionStart)) {
    const last = scene.origin + index + written.length - 1;
    if (!read.some(({ start, end }) => start <= last && last < end))
      refuse('The function has a directive that is not part of this build.');
  }
}

/** Even a jump that is never taken does not compile. */
function checkJumps({ node, instance, scene, statements }: Site): void {
  const { labels, jumps } = outlineOf(node);
  const leaves = statements.some(
    (each) => each.kind === 'return' || each.kind === 'stop' || (each.kind === 'goto' && !labels.has(each.label)),
  );
  if (leaves || instance.exits.length > 0) refuse('A jump leaves it.');
  const all = outlineOf(scene.placed.routine).jumps;
  if ([...labels].some((label) => all.get(label) !== jumps.get(label))) refuse('A jump enters it.');
}

/** OpenMP counts the iterations before it starts, and may evaluate the header any number of times, on any thread. */
function checkHeader(site: Site): void {
  const { node, instance } = site;
  const index = instance.index?.base;
  if (instance.counting !== 'counted' || !index?.variable) refuse('Its iterations cannot be counted before it starts.');
  if (index.variable.synthetic) {
    if (site.scene.textOf(node.headerSpan).includes(';')) refuse('OpenMP takes no statement before the range.');
    return;
  }
  const { type } = index.variable;
  if (type.kind === 'real' || index.variable.threadPrivate || index.variable.clauseObstacle)
    refuse(`\`${index.name}\` cannot be the index of an OpenMP loop.`);
  const isInHeader = ({ span }: Access): boolean => isWithin(span, node.headerSpan);
  const isOwn = ({ callee, location: { base, namedAt } }: Access): boolean =>
    !!base.variable?.synthetic || (!!callee && namedAt === undefined && base.variable?.storage === 'local');
  const writes = site.accesses.filter((access) => access.isWrite && !isInHeader(access));
  if (writes.some(({ location }) => location.base === index)) refuse(`The body changes \`${index.name}\`.`);
  const written = writes.map(({ location }) => `${shapeKey(location)} `);
  for (const access of during(instance.trace.accesses, { start: 0, end: instance.end }).filter(isInHeader)) {
    const { location, isWrite, time } = access;
    const isIndex = location.base === index && location.path.length === 0;
    if (isOwn(access) || (isIndex && (isWrite || time > instance.start))) continue;
    if (isWrite) refuse('Its header has a side effect.');
    if (isIndex || written.includes(`${shapeKey(location)} `))
      refuse(`Its header reads \`${location.base.name}\`, which the loop changes.`);
  }
  if (node.header.kind === 'test' && !keepsItsValue(node.header.condition, type.kind === 'integer' && !type.signed))
    refuse(`OpenMP would convert the bound to the type of \`${index.name}\`.`);
}

/** Whether the bound survives conversion to the index's type: a real does not, nor a negative one if that is unsigned. */
function keepsItsValue(test: Expression | undefined, isIndexUnsigned: boolean): boolean {
  if (test?.kind !== 'binary') return true;
  const { type, left, right } = test;
  const isConstant = [left, right].some((side) => side.kind === 'integer' && side.value >= 0n);
  return type.kind !== 'real' && (!isIndexUnsigned || type.kind !== 'integer' || !type.signed || isConstant);
}

function checkThreads({ instance, scene, accesses, text }: Site): void {
  if (instance.region) refuse('It is inside a parallel construct already.');
  if (scene.isCalledInParallel) refuse('Its function is called from a parallel region.');
  const inside = instance.trace.regions.filter(({ start }) => instance.start < start && start < instance.end);
  if (inside.some(({ directive }) => !/^(?:simd|atomic|critical)$/.test(directive.constructs.join())))
    refuse('It holds a parallel construct already.');
  const own = accesses.find(({ location }) => location.base.variable?.threadPrivate);
  if (own) refuse(`Each thread has its own \`${own.location.base.name}\`.`);
  if (/\bomp_\w+\s*\(/i.test(text) || (scene.model.threadNumber && accesses.some(({ callee }) => callee)))
    refuse('It asks which thread it runs on.');
}

function checkLanes(site: Site): void {
  const { instance, node, statements, around } = site;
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
  if (regions.length > 0 && site.scene.source.isFortran && around.at(-1)?.node.span.end === node.span.end)
    refuse('It shares its last statement with the loop around it.');
}
