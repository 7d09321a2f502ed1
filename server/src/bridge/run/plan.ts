// What the analysis of a loop block means for the sites that share it.
import { LoopDocument } from '../../loops';
import {
  LineMap,
  type Loop,
  ntReader,
  type Place,
  type RangeHeader,
  type Span,
  type Statement,
  type Variable,
  visit,
} from '../../loops/for-bridge';
import { type LoopFindings, MAX_DEPENDENCES } from '../../protocol/loops';
import { type Access, accessesIn, ownAccesses, subscriptsOf } from './accesses';
import { LoopFault } from './limits';
import { commutingAccesses } from './updates';

/** One statement that runs freely, or neighbours that share one entry into the critical section. */
export interface Part {
  statements: Statement[];
  needsToken: boolean;
  /** How many assignments are written in it. */
  assignments: number;
  line: number;
}

export class LoopPlan {
  readonly loop: Loop;
  readonly header: RangeHeader;
  readonly findings: LoopFindings<Span>;
  /** The accesses to the scalars and arrays that each site has its own copy of. */
  readonly copied: Set<Place>;
  /** The accesses that fold values into a reduction, whose order does not matter. */
  readonly accumulations: Set<Place>;
  /** For each access of an update that commutes with others, the family of those. */
  readonly families: Map<Place, string>;
  /** The names whose values end up in a subscript or a bound. */
  readonly steering: Set<string>;
  private readonly statements: Statement[] = [];
  private readonly accesses: Access[];
  private readonly guarded: Set<Place>;
  private readonly parts = new Map<Statement[], Part[]>();
  private readonly lines: LineMap;
  private readonly origin: number;

  /** The block starts at offset `start` of the scenario. Throws a LoopFault if it cannot be run. */
  constructor(text: string, start: number) {
    const file = { path: 'scenario.nt', language: 'nt' as const, text };
    this.lines = new LineMap(text);
    const line = this.lines.lineAt(start);
    const found = new LoopDocument(ntReader).loopAt(file, {}, line, start - this.lines.startOf(line) + 1);
    const [problem] = (found?.program ?? ntReader.read(file, {})).problems;
    if (problem)
      throw new LoopFault(problem.message, { start: problem.span.start - start, end: problem.span.end - start });
    if (!found) throw new LoopFault('This loop cannot be read.');
    this.origin = start;
    this.loop = found.node;
    this.header = found.node.header as RangeHeader;
    this.findings = found.findings;
    visit(this.loop.body, { statement: (statement) => this.statements.push(statement) });
    this.accesses = this.statements.flatMap(ownAccesses);
    this.refuseSymbolicSizes();
    this.copied = this.findCopied();
    this.accumulations = this.findAccumulations();
    this.families = this.findFamilies();
    this.guarded = new Set([...this.accumulations, ...this.findDependent()]);
    this.steering = this.findSteering();
  }

  /** Whether no contents can make the order of iterations matter: `ok = ok and …` is carried, and yet it cannot. */
  get isRightInAnyOrder(): boolean {
    const { verdict, dependences } = this.findings;
    const commutes = (name: string): boolean => {
      const own = this.accesses.filter(({ variable }) => variable.name === name);
      const families = new Set(own.map(({ place }) => this.families.get(place)));
      return families.size === 1 && !families.has(undefined);
    };
    const areAllListed = verdict === 'carried' && !this.findings.isListCut;
    return verdict === 'parallel' || (areAllListed && dependences.every(({ variable }) => commutes(variable)));
  }

  partsOf(block: Statement[]): Part[] {
    const known = this.parts.get(block);
    if (known) return known;
    const parts: Part[] = [];
    for (const statement of block) {
      const needsToken = ownAccesses(statement).some(({ place }) => this.guarded.has(place));
      const line = 'span' in statement ? this.lines.lineAt(this.origin + statement.span.start) : 0;
      const joins = parts.at(-1)?.needsToken && (needsToken || statement.kind === 'declare');
      if (!joins) parts.push({ statements: [], needsToken, assignments: 0, line });
      const part = parts.at(-1)!;
      part.statements.push(statement);
      visit([statement], { statement: ({ kind }) => (part.assignments += Number(kind === 'evaluate')) });
    }
    this.parts.set(block, parts);
    return parts;
  }

  private refuseSymbolicSizes(): void {
    const isSet = (variable: Variable): boolean =>
      variable.storage === 'local' || this.accesses.some((access) => access.isWrite && access.variable === variable);
    const inner = this.statements.filter(({ kind }) => kind === 'loop').flatMap(ownAccesses);
    const size = [...ownAccesses(this.loop), ...inner.filter(({ variable }) => !isSet(variable))].find(
      ({ place }) => place.kind === 'variable',
    );
    if (!size) return;
    const advice = 'write one in its place, or let Simulate Loop on Sites choose';
    throw new LoopFault(`To run this loop, '${size.variable.name}' must be a number: ${advice}.`, size.place.span);
  }

  private findCopied(): Set<Place> {
    const { firstprivate, lastprivate, linear } = this.findings.clauses;
    const names = new Set([...firstprivate, ...lastprivate, ...linear]);
    return new Set(this.shared().flatMap(({ place, variable }) => (names.has(variable.name) ? place : [])));
  }

  private findAccumulations(): Set<Place> {
    const normal = (text: string): string => text.replaceAll('][', ',').replace(/[\s()]/g, '');
    const accumulates = ({ variable: { name }, place }: Access): boolean =>
      this.findings.clauses.reduction.some(({ variable, element }) => {
        const isOneElement = element !== undefined && !element.includes(':');
        return isOneElement ? normal(element) === normal(this.textOf(place)) : variable === name;
      });
    return new Set(
      this.shared()
        .filter(accumulates)
        .map(({ place }) => place),
    );
  }

  private findFamilies(): Map<Place, string> {
    return new Map(
      this.statements.flatMap((statement) =>
        statement.kind === 'evaluate' && statement.expression.kind === 'assign'
          ? commutingAccesses(statement.expression, (place) => this.textOf(place).replace(/\s/g, ''))
          : [],
      ),
    );
  }

  private textOf({ span }: Place): string {
    return this.lines.text.slice(this.origin + span.start, this.origin + span.end).normalize();
  }

  /** The accesses in a carried dependence, and those that the analysis could not clear of one. */
  private findDependent(): Place[] {
    const { verdict, dependences, independent } = this.findings;
    if (verdict === 'parallel') return [];
    const listed = new Set(dependences.flatMap(({ source, sink }) => [source.start, sink.start]));
    const cleared = new Set(independent.map(({ source, sink }) => `${source.start} ${sink.start}`));
    const dependent = new Set(dependences.map(({ variable }) => variable));
    const isIncomplete = verdict === 'unknown' || dependences.length >= MAX_DEPENDENCES || this.findings.isListCut;
    const indices = new Set([this.loop, ...this.statements].flatMap(indexOf));
    const hangsOnData = ({ place }: Access): boolean =>
      subscriptsOf(place).some((index) => accessesIn(index).some(({ variable }) => !indices.has(variable)));
    const mayCollide = (one: Access, other: Access): boolean => {
      if (one.variable !== other.variable || !(one.isWrite || other.isWrite)) return false;
      // Of a scalar's dependences, only enough are listed to explain the verdict.
      if (one.place.kind === 'variable') return isIncomplete || dependent.has(one.variable.name);
      const [first, second] = [one.place.span.start, other.place.span.start];
      if (cleared.has(`${first} ${second}`) && cleared.has(`${second} ${first}`)) return false;
      return isIncomplete || verdict === 'conditional' || hangsOnData(one) || hangsOnData(other);
    };
    const candidates = this.shared().filter(({ place }) => !this.copied.has(place));
    return candidates
      .filter((one) => listed.has(one.place.span.start) || candidates.some((other) => mayCollide(one, other)))
      .map(({ place }) => place);
  }

  private findSteering(): Set<string> {
    const bounds = [this.loop, ...this.statements].filter(({ kind }) => kind === 'loop').flatMap(ownAccesses);
    const subscripts = this.accesses.flatMap(({ place }) => subscriptsOf(place).flatMap(accessesIn));
    const names = new Set([...bounds, ...subscripts].map(({ variable }) => variable.name));
    const assignments = this.statements.filter(({ kind }) => kind === 'evaluate').map(ownAccesses);
    // A set's iteration takes in what is added to it on the way.
    for (const name of names)
      for (const accesses of assignments)
        if (accesses.at(-1)!.variable.name === name) accesses.forEach(({ variable }) => names.add(variable.name));
    return names;
  }

  private shared(): Access[] {
    return this.accesses.filter(({ variable }) => variable.storage !== 'local');
  }
}

function indexOf(statement: Statement): Variable[] {
  return statement.kind === 'loop' && statement.header.kind === 'range' ? [statement.header.index] : [];
}
