// Cures for a racy directive. Each clause is one that the loop's own, serial, analysis asks for.
import type { Race } from '../../../protocol/loops';
import type { RegionInstance } from '../../analysis/model/routine-model';
import {
  associatedLoops,
  clausesNamed,
  directiveOn,
  isConstruct,
  isSharedByThreads,
  regionsAround,
} from '../../analysis/concurrency';
import type { Span } from '../../ir';
import { atomicUpdates } from './atomic';
import { type Item, itemsFor, spell } from './clauses';
import { listable } from './clauses/listing';
import { type Fix, isRaceFree, type Proposal } from '../proposal';
import { attempt, Refusal, refuse, unlessRefused } from '../refusal';
import { checkTrusted } from './legality';
import { roundsDifferently } from './new-directive';
import type { SourceLoop } from '../program/source-loop';
import { appendClauses, removeClause, removeNames } from '../text/directive-lines';
import { isWithin } from '../text/edits';

const SHARING = ['shared', 'private', 'firstprivate', 'lastprivate'];

/** The best first. Without `mayUseAtomic` it changes only directives. */
export function repairsOf(loop: SourceLoop, mayUseAtomic: boolean): Proposal[] {
  const region = loop.findings.races.length > 0 ? unlessRefused(() => directiveOn(loop.instance)) : undefined;
  if (region?.directive.dialect !== 'openmp' || attempt(() => checkTrusted(loop)) instanceof Refusal) return [];
  const isInside = ({ source, sink, kind }: Race<Span>): boolean =>
    kind !== 'data-race' || (isWithin(source, loop.node.span) && isWithin(sink, loop.node.span));
  const races = loop.findings.races.filter(isInside);
  const barriers = unlessRefused(() =>
    restoredBarriers(
      loop,
      loop.findings.races.filter((race) => !isInside(race)),
    ),
  );
  if (!barriers) return [];
  const cures = [...new Set(races.map(({ variable }) => variable))].map((name) => ({
    items: unlessRefused(() => clauseCure(loop, region, name)),
    atomic: mayUseAtomic ? unlessRefused(() => atomicUpdates(loop, region, races, name)) : undefined,
  }));
  const propose = (prefersAtomic: boolean): Proposal => {
    const byAtomic = cures.filter(({ items, atomic }) => atomic && (prefersAtomic || !items));
    const items = cures.flatMap((cure) => (byAtomic.includes(cure) ? [] : (cure.items ?? refuse('Nothing cures it.'))));
    const parts = [...barriers, ...relisted(loop, region, items), ...byAtomic.map(({ atomic }) => atomic!)];
    const title = parts.map((part, at) => (at > 0 ? part.title[0].toLowerCase() + part.title.slice(1) : part.title));
    const edits = parts.flatMap((part) => part.edits);
    const rounds = items.some(({ clause }) => clause === 'reduction') && roundsDifferently(loop);
    const succeeds: Proposal['succeeds'] = ([moved]) => isRaceFree(moved);
    return { title: title.join(', and '), edits, isPreferred: !prefersAtomic, loop, rounds, succeeds };
  };
  const hasChoice = cures.some(({ items, atomic }) => items && atomic);
  return (hasChoice ? [false, true] : [false]).flatMap(
    (prefersAtomic) => unlessRefused(() => propose(prefersAtomic)) ?? [],
  );
}

/** Takes `nowait` off the loops that these races start in. */
function restoredBarriers({ routine }: SourceLoop, races: Race<Span>[]): Fix[] {
  const earlier = routine.loops.filter(
    ({ node, findings }) => findings.race !== null && races.some(({ source }) => isWithin(source, node.span)),
  );
  const clauses = earlier.flatMap(({ instance }) => {
    const region = directiveOn(instance);
    return region ? clausesNamed(region, 'nowait') : [];
  });
  if (races.length > 0 && clauses.length === 0) refuse('No `nowait` is behind the race.');
  return clauses.map(({ clause }) => {
    const span = routine.inFile(clause.span);
    if (!/^nowait$/i.test(routine.source.slice(span))) refuse('The clause is made by a macro.');
    return { title: 'Remove nowait', edits: [removeClause(routine.source, span)] };
  });
}

function clauseCure(loop: SourceLoop, region: RegionInstance, name: string): Item[] {
  const wanted = itemsFor(loop, name);
  const items = wanted.length > 0 ? wanted : [readOnlyCopy(loop, name)];
  const isIndex = name === loop.findings.index;
  const accepted = items.every(({ clause }) => accepts(region, clause, isIndex));
  if (!accepted || (items.length > 1 && isConstruct(region, 'distribute')))
    refuse('The construct does not take the clause.');
  if (items.some(({ clause }) => clause !== 'private')) checkOriginal(loop, region, name);
  checkCollapsed(loop, region, items[0]);
  // The header would read the copy.
  if (!isIndex && loop.routine.source.word(name).test(loop.routine.textOf(loop.node.headerSpan)))
    refuse('The header reads it.');
  return items;
}

/** For a private variable that the loop only reads. */
function readOnlyCopy(loop: SourceLoop, name: string): Item {
  const isRaced = loop.findings.races.some(({ kind, variable }) => kind === 'data-race' && variable === name);
  if (isRaced || listable(loop, name).uses.some(({ isWrite }) => isWrite)) refuse('No clause cures it.');
  return { clause: 'firstprivate', name };
}

/** Which clauses each construct takes, by OpenMP 5.0. */
function accepts(region: RegionInstance, clause: string, isIndex: boolean): boolean {
  const has = (...constructs: string[]): boolean => isConstruct(region, ...constructs);
  if (clause === 'firstprivate') return has('parallel', 'for', 'taskloop', 'distribute', 'teams', 'target');
  if (clause === 'lastprivate') return isIndex || !has('loop');
  if (clause === 'reduction') return has('parallel', 'for', 'simd', 'teams', 'taskloop', 'loop');
  if (clause !== 'linear') return true;
  return (
    has('for', 'simd') && !has('distribute', 'taskloop') && clausesNamed(region, 'ordered', 'collapse').length === 0
  );
}

/** A clause that reads or sets the original needs one that the team shares, and that `default(none)` knows of. */
function checkOriginal(loop: SourceLoop, region: RegionInstance, name: string): void {
  const { base, uses } = loop.variableNamed(name);
  const outer = regionsAround({ region: region.parent });
  const isUnlisted = (around: RegionInstance): boolean =>
    base.madeAt < around.start &&
    clausesNamed(around, 'default').some(({ clause }) => /^none$/i.test(clause.words[0])) &&
    !around.clauses.some(({ bases }) => bases.includes(base));
  if (outer.some(isUnlisted)) refuse('The region around it does not list the variable.');
  if (isConstruct(region, 'parallel', 'teams') || !isConstruct(region, 'for', 'distribute', 'loop')) return;
  if (!isSharedByThreads(loop.routine.model, uses[0].location, region.parent))
    refuse('The variable is private to each thread already.');
}

/** Under `collapse` the inner loops' iterations are dealt out too, so none of them may pass the value on. */
function checkCollapsed({ routine }: SourceLoop, region: RegionInstance, { clause, name }: Item): void {
  for (const { node } of associatedLoops(routine.model, region).slice(1)) {
    const inner = routine.loops.find((loop) => loop.node === node)!.findings.clauses;
    const agrees =
      clause === 'reduction'
        ? inner.reduction.some(({ variable }) => variable === name)
        : clause === 'private' && inner.private.includes(name);
    if (!agrees || routine.source.word(name).test(routine.textOf(node.headerSpan)))
      refuse('An inner loop needs its value.');
  }
}

/** Moves variables from the clauses that list them now to those that should. */
function relisted({ routine }: SourceLoop, { directive }: RegionInstance, items: Item[]): Fix[] {
  if (items.length === 0) return [];
  const { source } = routine;
  const isWanted = (clause: string, name: string): boolean =>
    items.some((item) => item.clause === clause && source.isSameName(item.name, name));
  const added = new Set(items);
  const removals = directive.clauses.flatMap((clause) => {
    const listed = items.filter((item) => clause.variables.some(({ name }) => source.isSameName(name, item.name)));
    if (listed.length === 0 || ['aligned', 'nontemporal', 'map'].includes(clause.name)) return [];
    if (!SHARING.includes(clause.name)) refuse(`It is in a \`${clause.name}\` clause.`);
    for (const item of listed) if (item.clause === clause.name) added.delete(item);
    const names = [...new Set(listed.map(({ name }) => name))].filter((name) => !isWanted(clause.name, name));
    return names.length > 0 ? removeNames(source, clause, routine.inFile(clause.span), names) : [];
  });
  if (added.size === 0) refuse('The directive has the clauses already.');
  const clauses = spell([...added]);
  const edits = [...removals, ...appendClauses(source, routine.inFile(directive.span), clauses)];
  return [{ title: `${removals.length > 0 ? 'Change to' : 'Add'} ${clauses.join(' ')}`, edits }];
}
