import type { ForbiddingDependence, TransformationReport } from '../../../protocol/advice';
import { takesThreads } from '../cost/payoff';
import type { SourceLoop } from '../program/source-loop';
import type { Proposal } from '../proposal';
import { attempt, offered, Refusal, unlessRefused } from '../refusal';
import { applyEdits, offsetAfter } from '../text/edits';
import { blocking } from './blocking';
import { fission } from './fission';
import { interchange } from './interchange';
import { draw } from './picture';
import { tiling } from './tiling';
import { Forbidden, type Rewriting, type Transformation } from './transformation';
import { unrolling } from './unrolling';
import { versioning } from './versioning';
import { wavefront } from './wavefront';

export { gainOfInterchange } from './interchange';
export type { Transformation } from './transformation';

/** In the order in which `--restructure` tries them. */
const KINDS = [versioning, interchange, tiling, unrolling, blocking, wavefront, fission];

/** Those that fit the shape of the loop, legal or not. */
export function transformationsOf(loop: SourceLoop): Transformation[] {
  if (!loop.source.isEditable || loop.findings.index === null) return [];
  return KINDS.flatMap((kind) => offered(() => kind(loop)).flatMap((each) => each ?? []));
}

const isParallel = (loop?: SourceLoop): boolean => loop?.findings.verdict === 'parallel';

export function proposalOf({ title, loop }: Transformation, { edits, needsParallelLoop, rounds }: Rewriting): Proposal {
  return {
    title,
    edits,
    loop,
    rounds,
    isRestructuring: true,
    succeeds: (loops) =>
      loops.length > 0 &&
      loops[0].routine.parsesCleanly &&
      loop.around.every((outer, at) => !isParallel(outer) || isParallel(loops[0].around[at])) &&
      (!needsParallelLoop || loops.some(isParallel)),
  };
}

/** The first that is legal and likely to pay. */
export function bestTransformation(
  loop: SourceLoop,
): (Proposal & Pick<Transformation, 'speedUp' | 'comesLast'>) | undefined {
  for (const transformation of transformationsOf(loop).filter(({ speedUp }) => speedUp > 1)) {
    const rewriting = unlessRefused(transformation.build);
    const { speedUp, comesLast } = transformation;
    if (!rewriting) continue;
    const proposal = proposalOf(transformation, rewriting);
    const succeeds = (loops: SourceLoop[]): boolean =>
      proposal.succeeds(loops) && (!transformation.needsThreads || loops.some(takesThreads));
    return { ...proposal, succeeds, speedUp, comesLast };
  }
  return undefined;
}

export function reportOf(transformation: Transformation): TransformationReport {
  const { name, title, loop, build, reordering } = transformation;
  const outcome = attempt(build);
  const isJudged = outcome instanceof Forbidden || !(outcome instanceof Refusal);
  const space = isJudged && reordering ? draw(reordering()) : undefined;
  if (outcome instanceof Refusal) {
    const forbiddenBy = outcome instanceof Forbidden ? describe(loop, outcome) : undefined;
    return { name, title, isLegal: false, reason: outcome.message, forbiddenBy, space };
  }
  const { source, written } = loop;
  const span = { start: source.lineAround(written.span.start).start, end: source.lineAround(written.span.end).end };
  const after = applyEdits(source.text, outcome.edits).slice(
    offsetAfter(span.start, outcome.edits),
    offsetAfter(span.end, outcome.edits),
  );
  const reason = outcome.reason + (outcome.rounds ? ' A floating-point sum will round differently.' : '');
  return { name, title, isLegal: true, reason, preview: { before: source.slice(span), after }, space };
}

function describe({ source: { lines }, routine }: SourceLoop, { edge }: Forbidden): ForbiddingDependence {
  const [source, sink] = [edge.source, edge.sink].map(({ access }) => lines.excerptOf(access.span, routine.origin));
  return {
    kind: edge.kind,
    variable: edge.variable,
    source,
    sink,
    directions: edge.directions.map((set) => set.join('')),
  };
}
