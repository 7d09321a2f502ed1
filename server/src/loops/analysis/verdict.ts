import type { Condition, LoopFindings, Verdict } from '../../protocol/loops';
import type { Span } from '../ir';
import { isLoopDirective, regionsAround } from './concurrency/directives';
import { judgeAliases } from './dependences/aliases';
import { judgeExits, judgeTest } from './dependences/control';
import type { Explained, Findings } from './dependences/findings';
import { grouped, inWords } from './dependences/grouping';
import { judgeObject } from './dependences/memory';
import { isStaticScratch } from './dependences/scratch';
import { judgeVariable } from './dependences/variables';
import { isOwned } from './alias';
import { indicesOf, objectKey } from './model/locations';
import { type Access, during, nestOf } from './model/routine-model';

/** Judges a loop as if it ran in order, whatever directive stands on it. */
export function judgeLoop(findings: Findings): LoopFindings<Span> {
  const { loop } = findings;
  if (!loop.node.unreadable) {
    judgeExits(findings);
    judgeObjects(findings);
    judgeTest(findings);
  }
  if (loop.isSketched && !findings.isCarried)
    loop.trace.lacksDetail ||= findings.accesses.some(({ isRough }) => isRough);
  if (!findings.isCarried && findings.obstacles.length === 0) judgeAliases(findings);
  const mathDoubt = !findings.isCarried && findings.model.mathDoubtIn?.(loop.node);
  if (mathDoubt) findings.doubts.push(mathDoubt);
  if (findings.dependences.size === 0 && findings.obstacles.length === 0) findings.dropNeedlessConditions();
  const dependences = [...findings.dependences.values()].sort((a, b) => weightOf(b) - weightOf(a));
  for (const { name } of during(loop.trace.trustedCalls, loop)) findings.assumptions.add(`pure(${name})`);
  const { verdict, reason, conditions = [] } = decide(findings, dependences[0]);
  const isFree = verdict === 'parallel' || verdict === 'conditional';
  const guesses = isFree
    ? [...new Set([...during(loop.trace.guesses, loop).map(({ text }) => text), ...findings.guesses])]
    : [];
  // A pair that collides only for some values has a condition instead of a dependence, and a carried loop shows none.
  const omitsPairs =
    verdict === 'carried' && [...findings.conditions.values()].some(({ kind }) => kind !== 'no-overlap');
  return {
    depth: loop.depth,
    index: loop.index && !loop.index.base.variable?.synthetic ? loop.index.base.name : null,
    header: loop.node.headerSpan,
    verdict,
    reason: guesses.length > 0 ? `${reason} This rests on a guess: ${guesses.join('; ')}.` : reason,
    ...(guesses.length > 0 && { guesses }),
    conditions,
    assumptions: isFree ? [...findings.assumptions] : [],
    clauses: findings.clauses,
    dependences: dependences.map(({ dependence }) => dependence),
    ...((findings.isSettled || findings.isListCut || omitsPairs) && { isListCut: true }),
    independent: findings.independences,
    race: null,
    races: [],
    subscripted: isSubscripted(findings),
  };
}

function judgeObjects(findings: Findings): void {
  const { region, isSketched } = findings.loop;
  const isDirected = regionsAround(findings.loop).some(({ directive }) => isLoopDirective(directive));
  const judge = (accesses: Access[]): void => {
    if (!judgeVariable(findings, accesses[0].location.base, accesses)) judgeObject(findings, accesses);
  };
  const postponed: Access[][] = [];
  for (const accesses of writtenObjects(findings)) {
    // The clauses that a directive lacks are wanted even if the loop is not parallel.
    if (region && accesses[0].location.path.length === 0) judge(accesses);
    else if (findings.isSettled || findings.marksCallsOf(accesses)) findings.isListCut = true;
    else if (isSketched && accesses.some(({ isRough }) => isRough)) findings.isListCut = true;
    else if (!isDirected && isStaticScratch(findings, accesses)) postponed.push(accesses);
    else judge(accesses);
  }
  // Whether the rest of the program needs their values is the dearest question, and of no use to a loop that is carried.
  for (const accesses of postponed) {
    if (findings.isSettled || findings.isCarried) findings.isListCut = true;
    else judge(accesses);
  }
}

/** The accesses to each object that the loop writes and that outlives an iteration. */
export function writtenObjects({ accesses, loop, view }: Findings): Access[][] {
  const objects = new Map<string, Access[]>();
  for (let at = 0; at < accesses.length; at++) {
    const access = accesses[at];
    const { location } = access;
    if (location.base.madeAt > loop.start && isOwned(location, view.horizon)) continue;
    const key = objectKey(location);
    const group = objects.get(key);
    if (group) group.push(access);
    else objects.set(key, [access]);
  }
  return [...objects.values()].filter((group) => group.some((access) => access.isWrite));
}

/** The dependence that explains the verdict best comes first: a certain one, and one that no renaming removes. */
function weightOf({ dependence: { certain, kind } }: Explained): number {
  return (certain ? 10 : 0) + { flow: 3, control: 2, anti: 1, output: 0 }[kind];
}

function decide(
  findings: Findings,
  strongest: Explained | undefined,
): { verdict: Verdict; reason: string; conditions?: Condition[] } {
  if (strongest?.dependence.certain) return { verdict: 'carried', reason: strongest.reason };
  const doubt = findings.obstacles[0]?.reason ?? findings.doubts[0] ?? strongest?.reason;
  if (doubt) return { verdict: 'unknown', reason: doubt.endsWith('.') ? doubt : `${doubt}.` };
  const conditions = grouped([...findings.conditions.values()]);
  const sentences = [conditions.length > 0 ? `Parallel if ${inWords(conditions)}.` : 'No two iterations collide.'];
  const { reduction } = findings.clauses;
  if (reduction.length > 0) {
    const names = reduction.map(({ variable, element }) => element ?? variable);
    const rounds = findings.accesses.some(
      ({ update, type }) => (update === '+' || update === '*') && type.kind !== 'integer',
    );
    const note = rounds ? '; in another order, floating-point results round differently' : '';
    sentences.push(`${names.join(', ')} ${names.length > 1 ? 'are reductions' : 'is a reduction'}${note}.`);
  }
  const { threadprivate } = findings.clauses;
  if (threadprivate)
    sentences.push(`Called functions use ${threadprivate.join(', ')} as working space, which must be threadprivate.`);
  sentences.push(...findings.grounds);
  if (findings.assumptions.size > 0)
    sentences.push(`This rests on what you stated: ${[...findings.assumptions].join('; ')}.`);
  return { verdict: conditions.length > 0 ? 'conditional' : 'parallel', reason: sentences.join(' '), conditions };
}

function isSubscripted({ accesses, loop, space, model }: Findings): boolean {
  // Going through a collection's items is everyday code in the languages that have no pointers.
  if (loop.index?.base.variable?.synthetic && model.semantics.noInteriorPointers) return false;
  const isCounter = (unknown: number): boolean => unknown === loop.counter.asUnknown;
  if (
    accesses.some(({ location }) =>
      location.path.some((step) => step.kind === 'index' && step.index.mentions(isCounter)),
    )
  )
    return true;
  const indices = accesses.flatMap(({ location }) => (location.path.length > 0 ? indicesOf(location) : []));
  // A loop over strips subscripts through the loop inside it, which starts at its index.
  const inner = [...new Set(accesses.flatMap((access) => nestOf(access.loop).slice(loop.depth)))];
  const used = space.symbols.behind(indices);
  const starts = inner.flatMap(({ counter, first }) => (used.has(counter.asUnknown!) ? first : []));
  const isIndex = (unknown: number): boolean =>
    space.symbols.info(unknown).depth === loop.depth && space.symbols.info(unknown).name === loop.index?.base.name;
  return [...space.symbols.behind(starts, used)].some(
    (unknown) => isCounter(unknown) || (loop.index !== undefined && isIndex(unknown)),
  );
}
