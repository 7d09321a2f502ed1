// Fission, with what it may need: scalars expanded into arrays, and an interchange in some of the new loops.
import type { Edge } from '../../analysis/dependences/graph';
import type { Base } from '../../analysis/model/locations';
import type { Access } from '../../analysis/model/routine-model';
import { isWithin } from '../text/edits';
import type { SourceLoop } from '../program/source-loop';
import { refuse } from '../refusal';
import type { BodyStatement, Code, TypeOf } from '../text/editor';
import { linesOfAll, type Nest } from './nest';
import type { Rewriting } from './transformation';

/** A strip of this many doubles is 1 KB: long enough for vectors, and short enough for a stack and to share out. */
export const STRIP = 128;

/** Statements that stay in one loop. With `inner`, they are that loop alone, and it goes outside. */
export interface Group {
  statements: BodyStatement[];
  inner?: SourceLoop;
}

/** The body in groups: each of these inner loops by itself, and the statements between them. */
export function groupsAround(loop: SourceLoop, chosen: SourceLoop[]): Group[] {
  const groups: Group[] = [];
  for (const statement of loop.body) {
    const inner = chosen.find(({ offset }) => offset === statement.span.start);
    const last = groups.at(-1);
    if (inner || !last || last.inner) groups.push({ statements: [statement], inner });
    else last.statements.push(statement);
  }
  if (groups.filter(({ inner }) => inner).length < chosen.length)
    refuse('An inner loop is not a statement of the body.');
  return groups;
}

export class Distribution {
  constructor(
    private readonly nest: Nest,
    private readonly groups: Group[],
  ) {}

  groupOf(access: Access): number {
    return this.groups.findIndex(({ statements }) => statements.some(({ span }) => this.nest.isIn(access, span)));
  }

  /** A dependence from a later group to an earlier one, which fission would turn round. */
  get backwardEdge(): Edge | undefined {
    return this.nest.carried.find(({ source, sink }) => this.groupOf(source.access) > this.groupOf(sink.access));
  }

  /** The scalars that need one value for each iteration, as they are passed between the new loops. */
  get expanded(): Base[] {
    const { nest, groups } = this;
    const isPassed = ([base, uses]: [Base, Access[]]): boolean =>
      this.isDeclaredApart(base.name) ||
      groups.some(({ inner }, at) => {
        const own = uses.filter((use) => this.groupOf(use) === at);
        const within = inner && base !== inner.instance.index?.base ? inner : nest.loop;
        return !nest.graph.isSelfContained(own, within.instance);
      });
    return [...nest.temporaries].filter(isPassed).map(([base]) => base);
  }

  /** The names that one group declares and a later one uses. */
  get sharedDeclarations(): string[] {
    return this.groups
      .flatMap(({ statements }) => statements.flatMap(({ declares }) => declares))
      .filter((name) => this.isDeclaredApart(name));
  }

  private isDeclaredApart(name: string): boolean {
    const { source } = this.nest.loop;
    const at = this.groups.findIndex(({ statements }) => statements.some(({ declares }) => declares.includes(name)));
    const later = at < 0 ? [] : this.groups.slice(at + 1).flatMap(({ statements }) => statements);
    return later.some(({ span }) => source.word(name).test(source.slice(span)));
  }

  /** With `wantsStrips`, the new loops stand in one over strips, which is parallel if the loop was. */
  build(
    wantsStrips: boolean,
    width = STRIP,
  ): Pick<Rewriting, 'edits' | 'rounds'> & { expanded: string[]; hasStrips: boolean } {
    const { nest, groups } = this;
    const { loop } = nest;
    this.check();
    const { expanded } = this;
    const stray = this.sharedDeclarations.find((name) => !expanded.some((base) => base.name === name));
    if (stray) refuse(`\`${stray}\` is declared in one part of the body, and used in another.`);
    const { writer } = nest;
    const hasStrips = wantsStrips || expanded.length > 0;
    if (hasStrips) nest.checkIndexDies(loop);
    const strip = hasStrips ? nest.stripMine(loop, width) : undefined;
    const control = strip?.within ?? loop.source.slice(loop.control.span);
    const arrays = expanded.map((base) => ({
      name: base.name,
      type: this.typeOf(base),
      array: writer.freshName(`${base.name}_at`),
    }));
    const linesOf = (statements: BodyStatement[]): Code =>
      arrays.reduce(
        (code, { name, array }) =>
          writer.rename(code, name, writer.element(array, `${loop.findings.index} - ${strip!.start}`)),
        linesOfAll(statements.map((statement) => withoutDeclaration(statement, expanded))),
      );
    const loopOver = (statements: BodyStatement[]): Code => {
      const body = linesOf(statements);
      const isSingle = statements.length === 1 && statements[0].declares.length === 0;
      return body.some((line) => line.trim() !== '') ? writer.loop(control, body, isSingle) : [];
    };
    const pieces = groups.flatMap(({ statements, inner }) =>
      inner
        ? [...statements[0].above, ...writer.loop(loop.source.slice(inner.control.span), loopOver(inner.body), true)]
        : loopOver(statements),
    );
    const declarations = arrays.flatMap(({ array, type }) => writer.array(array, type, width));
    const code = strip ? writer.loop(strip.strips, [...strip.preamble, ...declarations, ...pieces]) : pieces;
    const edits = nest.finish(code, hasStrips || groups.length === 1);
    return { edits, rounds: nest.hasRealSum, expanded: expanded.map(({ name }) => name), hasStrips };
  }

  private check(): void {
    const { nest, groups } = this;
    const { loop } = nest;
    if (loop.statements.some(({ kind }) => kind === 'goto')) refuse('It holds a jump, such as `continue`.');
    // A destructor runs at the end of the body, in none of its statements.
    if (loop.accesses.some((access) => this.groupOf(access) < 0 && !isWithin(access.span, loop.node.headerSpan)))
      refuse('Its statements cannot be told apart in the text.');
    for (const { inner } of groups) if (inner) nest.checkPair(inner);
    nest.forbid(this.backwardEdge);
    for (const { inner } of groups) if (inner) nest.checkInterchange(inner);
  }

  /** Refuses a scalar that cannot be replaced by an element wherever its name stands. */
  private typeOf(base: Base): TypeOf {
    const { loop, temporaries } = this.nest;
    const { name, type, synthetic, clauseObstacle } = base.variable!;
    const isNamed = ({ span }: Access): boolean => loop.source.isSameName(loop.routine.textOf(span), name);
    const isIndex = loop.routine.model.loops.some(
      ({ index, start }) => index?.base === base && start > loop.instance.start,
    );
    const hasNamesake = loop.accesses.some(
      ({ location, callee }) => !callee && location.base !== base && location.base.name === name,
    );
    const isNumber =
      type.kind === 'integer' || type.kind === 'boolean' || (type.kind === 'real' && !/complex/i.test(type.name));
    if (!isNumber || synthetic || clauseObstacle || isIndex || hasNamesake || !temporaries.get(base)!.every(isNamed))
      refuse(`\`${name}\` is passed from one part of the body to another, and cannot be made an array.`);
    if (base.madeAt < loop.instance.start) return { variable: name, kind: type.kind };
    const statement = this.groups
      .flatMap(({ statements }) => statements)
      .find(({ declares }) => declares.includes(name));
    return {
      written: statement?.declaration?.type ?? refuse(`\`${name}\` needs a declaration of its own, with its type.`),
    };
  }
}

function withoutDeclaration(statement: BodyStatement, expanded: Base[]): BodyStatement {
  const { declaration, declares } = statement;
  const isExpanded = declaration && expanded.some(({ name }) => name === declares[0]);
  return isExpanded ? { ...statement, code: declaration.assignment } : statement;
}
