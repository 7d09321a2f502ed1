import type { Arrow, Edge, Explanation, Point } from '../../../protocol/explain';
import type { DependenceKind, LoopFindings } from '../../../protocol/loops';
import type { Loop, Span } from '../../ir';
import { visit } from '../../ir/traverse';
import type { Unknown } from '../../math/polynomial';
import { kindOf } from '../dependences/findings';
import { isOwned } from '../model/aliasing';
import { elementText, objectName, shapeKey } from '../model/locations';
import { type Access, during, type LoopInstance, type RoutineModel } from '../model/routine-model';
import { SmallRun, type Touch } from './small-run';

const SHOWN = 'iterations shown';
const DEFAULT_SIZE = 6;
const MAX_SHOWN = 40;
const MAX_ARROWS = 1500;

/** The iteration space, statement graph and Bernstein sets of a loop, for small sizes that hold its first witness. */
export function explain(
  model: RoutineModel,
  loop: LoopInstance,
  findings: LoopFindings<Span>,
  wanted: Record<string, number>,
): Explanation<Span> {
  const accesses = accessesThatMatter(loop, findings);
  const witness = findings.dependences.find((dependence) => dependence.witness)?.witness;
  const sizes = new Map<string, number>();
  const size = (name: string, byDefault: number): number => {
    if (!sizes.has(name))
      sizes.set(name, Object.hasOwn(wanted, name) && Number.isSafeInteger(wanted[name]) ? wanted[name] : byDefault);
    return sizes.get(name)!;
  };
  const ends = model.symbols.behind(
    model.loops.filter(({ nest }) => nest.includes(loop)).flatMap(({ last }) => last ?? []),
  );
  const valueOfInput = (unknown: Unknown): bigint => {
    const { name = '', origin } = model.symbols.info(unknown);
    const seen = Number((origin === 'counter' ? witness?.source[name] : witness?.parameters[name]) ?? NaN);
    const isBound = origin !== 'counter' && ends.has(unknown);
    return BigInt(
      size(
        name,
        isBound
          ? Math.max(Number.isSafeInteger(seen) ? seen + 2 : 0, DEFAULT_SIZE)
          : Number.isSafeInteger(seen)
            ? seen
            : 1,
      ),
    );
  };
  const inner = busiestInnerLoop(loop, accesses);
  const shown = Math.min(MAX_SHOWN, Math.max(1, size(SHOWN, inner ? 8 : 16)));
  sizes.set(SHOWN, shown);
  const run = new SmallRun(model, loop, accesses, shown, valueOfInput);

  const nameOf = ({ access, subscripts }: Touch): string =>
    elementText(
      model.semantics,
      objectName(access.location),
      access.location,
      subscripts.map(({ written }) => written),
    );
  const iterations = run.iterations.map((index) => {
    const own = run.touches.filter(({ indices }) => indices[0] === index);
    const set = (isWrite: boolean): string[] => [
      ...new Set(own.filter(({ access }) => access.isWrite === isWrite).map(nameOf)),
    ];
    return { index: Number(index), reads: set(false), writes: set(true) };
  });

  const points = new Numbering<Point>();
  const pointOf = ({ access, indices }: Touch): number => {
    const point = { x: Number(indices[0]), y: inner && access.loop!.nest.includes(inner) ? Number(indices[1]) : null };
    return points.numberOf(`${point.x} ${point.y}`, point);
  };
  run.touches.forEach(pointOf);
  const statements = statementsOf(loop.node);
  const arrows = new Numbering<Arrow<Span>>();
  const edges = new Numbering<Edge>();
  const addEdge = (source: Span, sink: Span, kind: DependenceKind, variable: string, isCarried: boolean): void => {
    const [from, to] = [source, sink].map((span) =>
      statements.findLastIndex(({ start, end }) => start <= span.start && span.start < end),
    );
    if (from >= 0 && to >= 0 && (isCarried || from !== to))
      edges.numberOf(`${from} ${to} ${kind} ${variable} ${isCarried}`, { from, to, kind, variable, isCarried });
  };
  for (const { source, sink, kind, variable } of findings.dependences) addEdge(source, sink, kind, variable, true);
  for (const [source, sink] of nearestCollisions(run.touches)) {
    const [from, to, kind] = [pointOf(source), pointOf(sink), kindOf(source.access, sink.access)];
    const [variable, isCarried] = [objectName(source.access.location), source.indices[0] !== sink.indices[0]];
    if (!isCarried) addEdge(source.access.span, sink.access.span, kind, variable, false);
    const arrow = {
      from,
      to,
      kind,
      variable,
      isCarried,
      element: nameOf(source),
      source: source.access.span,
      sink: sink.access.span,
    };
    if (from !== to && arrows.items.length < MAX_ARROWS) arrows.numberOf(`${from} ${to} ${kind}`, arrow);
  }
  return {
    sizes: [...sizes]
      .map(([name, value]) => ({ name, value }))
      .sort((a, b) => Number(a.name === SHOWN) - Number(b.name === SHOWN)),
    axes: [loop, ...(inner ? [inner] : [])].map(({ index }) =>
      index?.value && !index.base.variable?.synthetic ? index.base.name : 'iteration',
    ),
    iterations,
    points: points.items,
    arrows: arrows.items,
    statements,
    edges: edges.items,
    notes: notesOn(model, run, findings, arrows.items),
  };
}

class Numbering<Item> {
  readonly items: Item[] = [];
  private readonly numbers = new Map<string, number>();

  numberOf(key: string, item: Item): number {
    if (!this.numbers.has(key)) this.numbers.set(key, this.items.push(item) - 1);
    return this.numbers.get(key)!;
  }
}

const freedByClauses = ({ clauses }: LoopFindings<Span>): string[] => [
  ...new Set([...clauses.private, ...clauses.firstprivate, ...clauses.lastprivate, ...clauses.linear]),
];

/** Without indices, sizes, and what each iteration has its own copy of. */
function accessesThatMatter(loop: LoopInstance, findings: LoopFindings<Span>): Access[] {
  const all = during(loop.trace.accesses, loop);
  const written = new Set(all.filter(({ isWrite }) => isWrite).map(({ location }) => location.base));
  const freed = freedByClauses(findings);
  return all.filter(({ location }) => {
    const { base, path } = location;
    const isOwn =
      base === loop.index?.base ||
      (base.variable && freed.includes(base.name)) ||
      (base.madeAt > loop.start && isOwned(location, Infinity));
    return !isOwn && !base.variable?.synthetic && (path.length > 0 || written.has(base));
  });
}

function busiestInnerLoop(loop: LoopInstance, accesses: Access[]): LoopInstance | undefined {
  const inner = accesses.flatMap((access) => access.loop!.nest[loop.depth] ?? []).filter(({ inCallee }) => !inCallee);
  const count = (candidate: LoopInstance): number => inner.filter((other) => other === candidate).length;
  return [...new Set(inner)].sort((a, b) => count(b) - count(a))[0];
}

/** The statements of the body, each branch's test counting as one. */
function statementsOf(loop: Loop): Span[] {
  const spans = new Map<number, Span>();
  visit(loop.body, {
    statement(statement) {
      if (statement.kind !== 'evaluate' && statement.kind !== 'if' && statement.kind !== 'return') return;
      const [inner] =
        statement.kind === 'if'
          ? statement.then.flatMap((part) =>
              'span' in part && part.span.start > statement.span.start ? part.span.start : [],
            )
          : [];
      spans.set(statement.span.start, { start: statement.span.start, end: inner ?? statement.span.end });
    },
  });
  return [...spans.values()].sort((a, b) => a.start - b.start);
}

/** Each touch with the last write of its element before it, and each write with the reads since. */
function* nearestCollisions(touches: Touch[]): Generator<[Touch, Touch]> {
  const history = new Map<string, { write?: Touch; reads: Touch[] }>();
  for (const touch of touches) {
    // Where rows have a known length, a subscript that overruns one lands in the next.
    const position = touch.subscripts.reduce(
      (at: string | bigint, { offset, extent }, level) =>
        level === 0 ? offset : extent && typeof at === 'bigint' ? at * extent + offset : `${at},${offset}`,
      0n,
    );
    const key = `${shapeKey(touch.access.location)} ${position}`;
    const { write, reads } = history.get(key) ?? { reads: [] };
    if (write) yield [write, touch];
    if (touch.access.isWrite) for (const read of reads) yield [read, touch];
    else reads.push(touch);
    history.set(key, touch.access.isWrite ? { write: touch, reads: [] } : { write, reads });
  }
}

function notesOn(model: RoutineModel, run: SmallRun, findings: LoopFindings<Span>, arrows: Arrow<Span>[]): string[] {
  const freed = freedByClauses(findings);
  const unsettled = [...new Set([...run.unsettled].map(({ span }) => model.textOf(span)))];
  const isUnseen =
    findings.verdict === 'carried' &&
    !arrows.some(({ isCarried }) => isCarried) &&
    findings.dependences[0].kind !== 'control';
  return [
    run.isCutOff && 'Only the first iterations are shown.',
    isUnseen && 'The dependence does not show at these sizes.',
    run.hasDataTests && 'Both sides of each test on data are shown.',
    unsettled.length > 0 && `Left out, as their subscripts depend on data: ${unsettled.join(', ')}.`,
    freed.length > 0 && `Left out, as each iteration can have its own copy: ${freed.join(', ')}.`,
    findings.clauses.reduction.length > 0 &&
      "A reduction's arrows do not stand in the way: its updates may run in any order.",
    findings.conditions.some(({ kind }) => kind === 'no-overlap') &&
      'Arrays with different names are drawn as not overlapping.',
    arrows.length >= MAX_ARROWS && `Only the first ${MAX_ARROWS} arrows are drawn.`,
  ].filter((note) => note !== false);
}
