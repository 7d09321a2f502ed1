// What a directive's name and clauses say. Section numbers, here and in the rest of this folder, are those of OpenMP 5.2.
import type { Clause, Directive, Loop, Semantics, Statement, Type } from '../../ir';
import type { Event, LoopInstance, RegionInstance, RoutineModel } from '../model/routine-model';

const words = (list: string): Set<string> => new Set(list.split(' '));

const LOOP_CONSTRUCTS = ['for', 'simd', 'distribute', 'taskloop', 'loop'];

/** Directives whose name has several words, and is no combination of constructs. */
const ONE_CONSTRUCT =
  /^(?:target (?:data|update|enter data|exit data)|cancel|cancellation|metadirective|begin|declare)\b/;

const CONSTRUCTS_WITH_RULES = new Set([
  ...LOOP_CONSTRUCTS,
  ...words('caller parallel teams target task sections section single workshare scope master masked'),
  ...words('barrier taskwait taskgroup critical atomic ordered flush scan queue-wait'),
  // These neither start nor order anything.
  ...words('taskyield nothing error assume tile unroll reverse interchange allocators depobj'),
  ...['target data', 'target update', 'target enter data', 'target exit data'],
]);

const CLAUSES_WITH_RULES = new Set([
  ...words('shared private firstprivate lastprivate linear reduction in_reduction task_reduction default'),
  ...words('copyin copyprivate map defaultmap if final num_threads num_teams num_tasks filter bind order'),
  ...words('collapse ordered schedule dist_schedule safelen doacross tile-size async wait gangs every-gang'),
  ...words('critical atomic flush threads simd seq_cst acq_rel acquire release relaxed mergeable'),
  // These choose where and how fast the work runs, and not what may run at once.
  ...words('proc_bind simdlen aligned nontemporal allocate allocator uses_allocators device thread_limit hint'),
  ...words('grainsize priority affinity untied weak fail inclusive exclusive sizes partial full permutation'),
  ...words('is_device_ptr has_device_addr use_device_ptr use_device_addr to from at severity message'),
  ...words('holds absent contains no_openmp no_openmp_routines no_parallelism depobj destroy update'),
]);

const DEPENDENCE_TYPES = words('in out inout mutexinoutset inoutset source sink');

/** The leaf constructs of a combined directive, outermost first (17.3). */
export function leavesOf({ constructs }: Directive): string[] {
  const name = constructs.join(' ');
  return ONE_CONSTRUCT.test(name) ? [name] : constructs;
}

/** The first part of the directive that there is no rule for, as it is written. */
export function unruledPartOf(directive: Directive): string | undefined {
  const construct = leavesOf(directive).find((leaf) => !CONSTRUCTS_WITH_RULES.has(leaf) && !leaf.startsWith('cancel'));
  if (construct) return construct.replace(/(?<=metadirective) .*/, '');
  // A copy that goes on beside the code after it reads one memory and writes another, and the walk has only one.
  const [leaf] = leavesOf(directive);
  if (/^target (?:update|enter|exit)/.test(leaf) && clauseOf(directive, 'nowait')) return `${leaf} nowait`;
  const clause = directive.clauses.find((each) => !hasRule(each));
  if (clause?.name !== 'depend' && clause?.name !== 'nowait') return clause?.name;
  return `${clause.name}(${clause.modifier ? `${clause.modifier}: ` : ''}${clause.words.join(', ')})`;
}

function hasRule({ name, modifier = '', words: listed, items }: Clause): boolean {
  if (name === 'nowait' || name === 'nogroup') return listed.length === 0;
  if (name !== 'depend') return CLAUSES_WITH_RULES.has(name);
  const type = (modifier || (listed[0] ?? '')).toLowerCase();
  const isRead = (word: string, at: number): boolean => /^omp_all_memory$/i.test(word) || items?.[at] !== undefined;
  return DEPENDENCE_TYPES.has(type) && (type === 'source' || type === 'sink' || listed.every(isRead));
}

export const isLoopDirective = ({ constructs }: Directive): boolean =>
  !constructs[0].startsWith('cancel') && constructs.some((word) => LOOP_CONSTRUCTS.includes(word));

export const clauseOf = ({ clauses }: Directive, name: string): Clause | undefined =>
  clauses.find((clause) => clause.name === name);

/** The keyword of a clause such as `default(none)` or `schedule(static, 4)`. */
export const keywordOf = (directive: Directive, name: string): string | undefined =>
  clauseOf(directive, name)?.words[0]?.toLowerCase();

/** The operator of an update, as a `reduction` clause spells it (5.5.3). */
export function operatorAsWritten({ spellings }: Semantics, operator: string, type: Type): string {
  return spellings?.[`${type.kind} ${operator}`] ?? spellings?.[operator] ?? operator;
}

/** The first `count` loops of the nest in the statements, outermost first. */
export function nestIn(statements: readonly Statement[], count: number): Loop[] {
  const next = statements.find(({ kind }) => kind === 'loop' || kind === 'region');
  if (count <= 0 || !next || !('body' in next)) return [];
  return next.kind === 'loop' ? [next, ...nestIn(next.body, count - 1)] : nestIn(next.body, count);
}

export const isConstruct = ({ directive }: RegionInstance, ...names: string[]): boolean =>
  directive.constructs.some((construct) => names.includes(construct));

export const clausesNamed = (region: RegionInstance, ...names: string[]): RegionInstance['clauses'] =>
  region.clauses.filter(({ clause }) => names.includes(clause.name));

export function constantClause(region: RegionInstance, name: string): bigint | undefined {
  const value = clausesNamed(region, name)[0]?.value;
  return value?.isConstant ? value.constant : undefined;
}

/** The regions around a point, innermost first. */
export function regionsAround({ region }: Pick<Event, 'region'>): RegionInstance[] {
  return region ? [region, ...regionsAround({ region: region.parent })] : [];
}

/** The directive that stands on the loop, if it lets iterations run at the same time. */
export function directiveOn({ region, parent }: LoopInstance): RegionInstance | undefined {
  return region && region.loop === parent && isLoopDirective(region.directive) ? region : undefined;
}

/** The loops whose iterations the directive deals out, outermost first (4.4.3). */
export function associatedLoops(model: RoutineModel, region: RegionInstance): LoopInstance[] {
  const count = Number(constantClause(region, 'collapse') ?? 1n);
  const depth = region.loop?.depth ?? 0;
  const loops: LoopInstance[] = [];
  for (const loop of model.loops) {
    if (loop.region === region && loop.depth === depth + loops.length + 1 && loops.length < count) loops.push(loop);
  }
  return loops;
}
