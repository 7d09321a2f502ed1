// Where the work of one file is, what would speed it up, and what stands in the way.
import type { FixLocation, LoopLocation, NestSummary, ObstacleSummary } from '../../../protocol/advice';
import { assumptions, purity, unseenCalls } from '../comments';
import { savingOf, TEAM_WORK } from '../cost/payoff';
import { chooseThreads, type Refusals } from '../directives/choice';
import { threadsOffer } from '../offers';
import type { FileVersion, Steps } from '../program/file-version';
import type { SourceLoop } from '../program/source-loop';
import type { Proposal } from '../proposal';
import { offered } from '../refusal';
import { addRestrict } from '../restrict';
import { bestTransformation } from '../transform';

/** Gains are worked out for this many. */
export const THREADS = 4;

/** Work is in the units of the cost model. */
export interface FileWork {
  /** In its own loops. */
  total: number;
  /** The `work` of a nest includes the functions that it calls. */
  nests: (Omit<NestSummary, 'share' | 'gain'> & { work: number; saved: number })[];
  blocks: Block[];
}

/** One obstacle in one loop. */
export interface Block extends Pick<ObstacleSummary, 'kind' | 'advice' | 'fix'> {
  /** Completes "… blocks 3 loops", and is equal for the same obstacle. */
  subject: string;
  loop: LoopLocation & { header: string };
  /** 0 if it blocks a loop around this one too. */
  work: number;
}

interface Remedy {
  proposal: Proposal;
  saved: number;
}

const workOf = ({ cost, node }: SourceLoop): number => cost.entriesOf(node) * cost.workOf(node);

export function* fileWork(version: FileVersion, path: string): Steps<FileWork> {
  const loops = yield* version.loopsNear();
  const heeded = loops.filter((loop) => !loop.isIgnored());
  const locate = ({ source, offset }: SourceLoop): LoopLocation => {
    const { line, column } = source.lines.rangeOf({ start: offset, end: offset });
    return { path, line, column };
  };
  const fixOf = (proposal?: Proposal): FixLocation | undefined =>
    proposal && { ...locate(proposal.loop), title: proposal.title };
  const headerOf = ({ source, node, routine }: SourceLoop): string =>
    source.lines.excerptOf(node.headerSpan, routine.origin).text;

  const refusals: Refusals = new Map();
  const threaded = new Set(chooseThreads(heeded, refusals).map(({ loop }) => loop));
  const remedies: Remedy[] = [];
  for (const loop of heeded) {
    remedies.push(...remediesFor(loop, threaded.has(loop), remedies));
    yield;
  }
  const tops = loops.filter(({ around }) => around.length === 0);
  const nests = tops.map((top) => {
    const own = remedies
      .filter(({ proposal: { loop } }) => (loop.around[0] ?? loop) === top)
      .sort((a, b) => b.saved - a.saved);
    const [best] = own;
    // Each remedy saves its share of what the others leave.
    const work = workOf(top);
    const saved = work && work * (1 - own.reduce((left, each) => left * (1 - Math.min(1, each.saved / work)), 1));
    const advice = best ? `${best.proposal.title}, on line ${best.proposal.loop.line}.` : whyNoRemedy(top, refusals);
    const { routine, findings } = top;
    return {
      ...locate(top),
      function: routine.ir.name,
      header: headerOf(top),
      verdict: findings.verdict,
      work,
      saved,
      advice,
      fix: fixOf(best?.proposal),
    };
  });

  const hasThreads = (loop: SourceLoop): boolean => threaded.has(loop) || loop.findings.race !== null;
  const isWorthFreeing = (loop: SourceLoop): boolean =>
    loop.findings.verdict !== 'parallel' &&
    ![loop, ...loop.around].some(hasThreads) &&
    loop.cost.isOverData(loop.node) &&
    loop.cost.workOf(loop.node) > TEAM_WORK;
  const obstacles = new Map(heeded.filter(isWorthFreeing).map((loop) => [loop, obstaclesOf(loop)]));
  const blocks = [...obstacles].flatMap(([loop, found]) =>
    found.map(({ proposal, ...obstacle }): Block => {
      const isInside = loop.around.some((outer) =>
        obstacles.get(outer)?.some(({ subject }) => subject === obstacle.subject),
      );
      const fix = fixOf(proposal ?? remedies.find((remedy) => remedy.proposal.loop === loop)?.proposal);
      return { ...obstacle, loop: { ...locate(loop), header: headerOf(loop) }, work: isInside ? 0 : workOf(loop), fix };
    }),
  );
  const total = tops.reduce((sum, { cost, node }) => sum + cost.entriesOf(node) * cost.workOf(node, 'own'), 0);
  return { total, nests, blocks };
}

function remediesFor(loop: SourceLoop, isThreaded: boolean, earlier: Remedy[]): Remedy[] {
  const isRewritten = earlier.some(({ proposal }) => proposal.isRestructuring && loop.around.includes(proposal.loop));
  const transformation = isRewritten ? undefined : bestTransformation(loop);
  const threads = isThreaded ? offered(() => threadsOffer(loop)) : [];
  return [
    ...(transformation ? [{ proposal: transformation, saved: workOf(loop) * (1 - 1 / transformation.speedUp) }] : []),
    ...threads.map((proposal) => ({ proposal, saved: workOf(loop) * savingOf(loop, THREADS) })),
  ];
}

function whyNoRemedy(top: SourceLoop, refusals: Refusals): string {
  const { findings, source } = top;
  if (findings.race !== null) return 'It has a directive already.';
  if (top.isIgnored()) return 'A comment says to ignore it.';
  if (findings.verdict !== 'parallel') return findings.reason;
  if (!source.isEditable) return 'It is parallel. Directives are written only in C, C++ and Fortran.';
  return refusals.get(top) ?? 'It runs inside a loop that is better for threads.';
}

type Obstacle = Pick<Block, 'kind' | 'subject' | 'advice'> & { proposal?: Proposal };

function obstaclesOf(loop: SourceLoop): Obstacle[] {
  const { verdict, conditions, dependences, reason } = loop.findings;
  const inFunction = `in \`${loop.routine.ir.name}\``;
  if (verdict === 'conditional') {
    const [proposal] = [...offered(() => addRestrict(loop)), ...offered(() => assumptions(loop)).flat()];
    return conditions.map(({ text, kind }) => ({
      kind: 'condition',
      subject: `Not knowing that ${text}, ${inFunction},`,
      advice: `If it holds, state it${kind === 'no-overlap' ? ', add `restrict`,' : ''} or test it at run time.`,
      proposal,
    }));
  }
  const calls = verdict === 'unknown' ? offered(() => unseenCalls(loop)).flat() : [];
  if (calls.length > 0) {
    return calls.map((name) => ({
      kind: 'call',
      subject: `\`${name}\``,
      advice: 'Analyse its source together with this file. If it changes nothing, state that it is pure.',
      proposal: offered(() => purity(loop))[0],
    }));
  }
  const [dependence] = dependences;
  if (dependence && dependence.kind !== 'control')
    return [
      { kind: 'dependence', subject: `The dependence on \`${dependence.variable}\` ${inFunction}`, advice: reason },
    ];
  return [
    {
      kind: 'other',
      subject: `${dependence ? 'An early exit' : 'Code that is not followed'} ${inFunction}`,
      advice: reason,
    },
  ];
}
