import type { DependenceGraph, Edge } from '../../analysis/dependences/graph';
import type { Base } from '../../analysis/model/locations';
import type { Access } from '../../analysis/model/routine-model';
import type { Span } from '../../ir';
import { checkCanonical, checkFunction } from '../directives/legality';
import { hasFixedBounds, hasHarmlessBounds, rangeOf } from '../program/bounds';
import type { SourceLoop } from '../program/source-loop';
import { refuse } from '../refusal';
import type { BodyStatement, Code, CodeWriter, LoopRange, TypeOf } from '../text/editor';
import { deletion, type Edit, isWithin } from '../text/edits';
import { Forbidden } from './transformation';

const STATED = /^\s*(?:\/\/|\/\*|!|[c*])\s*(tokenloop:.*?)\s*(?:\*\/)?\s*$/i;

/** A loop that may be rewritten: its text is what the compiler sees, and no directive speaks of it. */
export class Nest {
  private knownWriter?: CodeWriter;

  constructor(readonly loop: SourceLoop) {
    const { routine, instance, findings, offset } = loop;
    checkFunction(routine);
    checkCanonical(loop);
    if (/^[ \t]*#[ \t]*(?:if|el|endif)/m.test(loop.text))
      refuse('It holds preprocessor lines, so a build without OpenMP compiles another loop.');
    const isTied = (region = instance.region): boolean =>
      region !== null &&
      (region.clauses.some(({ clause }) => /^(?:collapse|ordered)$/.test(clause.name)) || isTied(region.parent));
    if (findings.race !== null || isTied() || loop.statements.some(({ kind }) => kind === 'region'))
      refuse('It has a directive already.');
    loop.editor.directives.placeAbove(routine.origin, offset, []);
  }

  /** Legality is proved on a complete graph alone. */
  get graph(): DependenceGraph {
    const { graph } = this.loop;
    return graph.incomplete
      ? refuse(`Not all its dependences are known. ${graph.incomplete.replace(/\.?$/, '.')}`)
      : graph;
  }

  get writer(): CodeWriter {
    const { editor, written, routine, instance } = this.loop;
    const { hiddenIntrinsics, hasIntegerKinds } = routine.ir;
    const place = { hiddenIntrinsics, hasIntegerKinds, isInConstruct: instance.region !== null };
    return (this.knownWriter ??= editor.loops.writerFor({ ...written, ...place }));
  }

  /** The dependences between two of its iterations that a new order must keep. */
  get carried(): Edge[] {
    return this.graph.edges.filter(({ directions, role }) => directions[0][0] === '<' && role === 'memory');
  }

  get hasRealSum(): boolean {
    return this.graph.edges.some(({ role, source }) => role === 'reduction' && source.access.type.kind === 'real');
  }

  /** The uses of each scalar that no iteration passes on. */
  get temporaries(): Map<Base, Access[]> {
    const bases = new Set(
      this.graph.edges.flatMap(({ role, source }) => (role === 'temporary' ? source.access.location.base : [])),
    );
    return new Map(
      [...bases].map((base) => [base, this.loop.accesses.filter(({ location }) => location.base === base)]),
    );
  }

  isIn({ span }: Access, statement: Span): boolean {
    return isWithin(this.loop.routine.inFile(span), statement);
  }

  forbid(edge: Edge | undefined): void {
    if (edge) throw new Forbidden(this.loop, edge);
  }

  /** Refuses unless the iterations of `inner`, in its body, can be visited with either loop outermost. */
  checkPair(inner: SourceLoop, mayBeTriangle = false): void {
    const { loop } = this;
    checkCanonical(inner);
    const [own, other] = [rangeOf(loop), rangeOf(inner)];
    if (!hasFixedBounds(inner, loop, mayBeTriangle))
      refuse(`The bounds of the \`${other.index}\` loop change from one \`${own.index}\` to the next.`);
    if (!hasHarmlessBounds(inner, loop))
      refuse(
        `The bounds of the \`${other.index}\` loop may be safe to work out only inside the \`${own.index}\` loop.`,
      );
    if (loop.source.word(other.index).test(loop.source.slice(loop.control.span)))
      refuse(`Both headers use the name \`${other.index}\`.`);
    loop.editor.directives.placeAbove(loop.routine.origin, inner.offset, []);
    this.checkIndexDies(loop);
    this.checkIndexDies(inner);
  }

  checkIndexDies({ instance }: SourceLoop): void {
    const { base } = instance.index!;
    if (this.graph.isLiveAfter(base))
      refuse(`\`${base.name}\` may be read after the loop, and would have another value.`);
  }

  /** Refuses unless each iteration of `inner`, which is all of the body, sets its own scalars. */
  checkTemporaries(inner: SourceLoop): void {
    for (const [base, uses] of this.temporaries) {
      if (base !== inner.instance.index?.base && !this.graph.isSelfContained(uses, inner.instance))
        refuse(`One iteration of the inner loop passes \`${base.name}\` to the next.`);
    }
  }

  /** Refuses an edge between two iterations of `inner` that points backwards in it. */
  checkInterchange(inner: SourceLoop): void {
    const span = inner.written.span;
    const isReversed = ({ source, sink, directions }: Edge): boolean =>
      this.isIn(source.access, span) && this.isIn(sink.access, span) && (directions[1]?.includes('>') ?? true);
    this.forbid(this.carried.find(isReversed));
  }

  /** For a loop that counts up or down by one, in a type wide enough to run a little past its bound. */
  unitRange(loop: SourceLoop, steps = ['1']): LoopRange & { type: TypeOf } {
    const range = rangeOf(loop);
    const { type } = loop.instance.index!.base.variable!;
    if (!steps.includes(range.step))
      refuse(`\`${range.index}\` does not ${steps.length > 1 ? 'move' : 'go up'} by one.`);
    if (type.kind !== 'integer' || (type.bits ?? Infinity) < 32)
      refuse(`\`${range.index}\` is not a whole number of 32 bits or more.`);
    return {
      ...range,
      type: range.declaredAs ? { written: range.declaredAs } : { variable: range.index, kind: 'integer' },
    };
  }

  /** Cuts a loop into strips. It gives the loop over them, what starts its body, and the loop over one strip. */
  stripMine(loop: SourceLoop, width: number): { start: string; strips: string; preamble: Code; within: string } {
    const { writer } = this;
    const range = this.unitRange(loop);
    const { index, bound, isInclusive, type, declaredAs } = range;
    const start = writer.freshName(index.length === 1 ? index + index : `${index}_start`);
    const end = writer.freshName(`${index}_${isInclusive ? 'last' : 'end'}`);
    return {
      start,
      strips: writer.control({ ...range, index: start, step: `${width}` }, type),
      preamble: writer.constant(end, type, writer.minimum(`${start} + ${width - Number(isInclusive)}`, bound)),
      within: writer.control({ ...range, first: start, bound: end }, declaredAs ? type : undefined),
    };
  }

  /** The `tokenloop:` comments above the loop, and the edits that take them away. */
  private get comments(): { stated: Code; removals: Edit[] } {
    const { source, offset } = this.loop;
    const stated: Code = [];
    const removals: Edit[] = [];
    for (let line = source.lineAround(offset); line.start > 1;) {
      const next = line.start;
      line = source.lineAround(next - 1);
      const text = source.slice(line);
      if (!/^\s*(?:$|\/\/|\/\*|\*|!)/.test(text) && !(source.isFixedForm && /^c/i.test(text))) break;
      const content = STATED.exec(text)?.[1];
      if (!content) continue;
      stated.unshift(...this.writer.comment(content));
      removals.push(deletion(line.start, next));
    }
    return { stated, removals };
  }

  get stated(): Code {
    return this.comments.stated;
  }

  /** Puts the code in the loop's place. What comments state of the loop is stated of each loop that replaces it. */
  finish(code: Code, isSingle: boolean): Edit[] {
    const { stated, removals } = this.comments;
    const lines = code.flatMap((line) => (/^(?:for|do)\b/i.test(line) ? [...stated, line] : line));
    return [...removals, ...this.writer.finish(lines, isSingle)];
  }
}

export const linesOfAll = (statements: BodyStatement[]): Code =>
  statements.flatMap(({ above, code }) => [...above, ...code]);
