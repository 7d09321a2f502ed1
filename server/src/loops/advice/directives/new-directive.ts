import { atMost } from '../../math/formula';
import { CERTAINTY } from '../cost';
import { type Payoff, payoffOf } from '../cost/payoff';
import { hasFixedBounds, hasHarmlessBounds } from '../program/bounds';
import type { SourceLoop } from '../program/source-loop';
import { isRaceFree, type Proposal } from '../proposal';
import { refuse, unlessRefused } from '../refusal';
import { directiveLines } from '../text/directive-lines';
import { type Item, itemsOf, simdItemsOf, spell } from './clauses';
import { checkCanonical, checkLoop } from './legality';

/** A loop with fewer iterations leaves threads idle. */
const FEW_TRIPS = 16;
/** No vector has more lanes. */
const MAX_SAFELEN = 64;

/** Whether the loop is parallel, in a language with OpenMP, and under no directive yet. */
export function lacksDirective({ source, findings }: SourceLoop): boolean {
  return source.isEditable && findings.verdict === 'parallel' && findings.race === null;
}

/** How threads are to share a loop. */
export interface Worksharing {
  loop: SourceLoop;
  items: Item[];
  /** All its clauses but the run-time test. */
  clauses: string[];
  test?: string;
}

export function worksharingOf(loop: SourceLoop, payoff: Payoff = payoffOf(loop)): Worksharing {
  checkLoop(loop, 'parallel');
  const items = itemsOf(loop);
  const collapsed = unlessRefused(() => collapsible(loop, items));
  const listed = items.filter(({ name }) => name !== collapsed?.findings.index);
  const clauses = [...(collapsed ? ['collapse(2)'] : scheduleOf(loop)), ...spell(listed)];
  return { loop, items, clauses, test: payoff.pays ? payoff.test : undefined };
}

/** The loop inside a short one, if the iterations of both can be shared out together. */
function collapsible(loop: SourceLoop, items: Item[]): SourceLoop | undefined {
  const { cost, node } = loop;
  if (cost.sizeOf(node).certainty !== CERTAINTY.known || cost.tripsOf(node) >= FEW_TRIPS) return undefined;
  const inner = loop.onlyChild;
  // An innermost loop is left whole, for the compiler to make vectors of.
  if (inner?.findings.verdict !== 'parallel' || inner.children.length === 0) return undefined;
  checkCanonical(inner);
  loop.editor.directives.placeAbove(loop.routine.origin, inner.offset, []);
  const own = itemsOf(inner);
  const agrees = ({ clause, name, operator, section }: Item): boolean =>
    name === inner.findings.index
      ? clause === 'private'
      : /^(?:private|reduction)$/.test(clause) &&
        own.some(
          (item) =>
            item.name === name && item.clause === clause && item.operator === operator && item.section === section,
        );
  return items.every(agrees) && hasFixedBounds(inner, loop) && hasHarmlessBounds(inner, loop) ? inner : undefined;
}

/** Equal blocks of a triangle would leave most of the work to one thread, so its rows are dealt out in turn. */
function scheduleOf({ cost, node }: SourceLoop): string[] {
  if (!cost.isUneven(node)) return [];
  // Neighbouring iterations often write into one cache line.
  return [`schedule(static, ${cost.tripsOf(node) >= FEW_TRIPS * FEW_TRIPS ? 8 : 1})`];
}

export const testClause = ({ test }: Worksharing): string[] => (test ? [`if(${test})`] : []);

export const roundsDifferently = ({ findings }: SourceLoop): boolean => findings.reason.includes('round differently');

function directive(loop: SourceLoop, phrases: string[]): Proposal {
  const { routine, source, node, offset } = loop;
  const { directives } = source.editor;
  const lines = directiveLines(source, routine.inFile(node.keyword), phrases);
  return {
    title: `Add ${directives.sentinel} ${phrases.join(' ')}`,
    edits: [directives.placeAbove(routine.origin, offset, lines)],
    loop,
    rounds: roundsDifferently(loop),
    succeeds: ([moved]) => isRaceFree(moved),
  };
}

export function threadsDirective(sharing: Worksharing): Proposal {
  const { loop, clauses } = sharing;
  return directive(loop, [`parallel ${loop.editor.directives.loopWord}`, ...clauses, ...testClause(sharing)]);
}

/** For a parallel loop, or one whose dependences are all between iterations that are far enough apart. */
export function simdDirective(loop: SourceLoop): Proposal {
  checkLoop(loop, 'simd');
  const safelen = loop.findings.verdict === 'parallel' ? [] : [`safelen(${leastDistance(loop)})`];
  return directive(loop, ['simd', ...safelen, ...spell(simdItemsOf(loop))]);
}

function leastDistance({ graph }: SourceLoop): number {
  if (graph.incomplete) refuse(graph.incomplete);
  const carried = graph.edges.filter(({ role, directions }) => role === 'memory' && directions[0][0] === '<');
  let [safe, unsafe] = [1, MAX_SAFELEN + 1];
  while (unsafe - safe > 1) {
    const lanes = (safe + unsafe) >> 1;
    if (carried.some((edge) => graph.mayJoin(edge, ([distance]) => atMost(distance, BigInt(lanes - 1)))))
      unsafe = lanes;
    else safe = lanes;
  }
  return safe > 1 ? safe : refuse('One iteration needs the one just before it.');
}
