// What loops cost. A unit of work is one access to memory in the cache, about a tenth of a nanosecond in a vector loop.
import type { Expression, Loop, Place, Routine, Statement } from '../../ir';
import { subexpressions, visit } from '../../ir/traverse';
import { countingOf, variableRead } from './counting';
import { type Context, loopsAround, ProgramOutline } from './outline';
import type { Measured } from './profile';
import { Strides } from './strides';
import { CERTAINTY, type Estimate, LikelyValues } from './values';

export { CERTAINTY } from './values';

/**
 * What stands for a size that is not known: a small one, a likely one, or the largest that its array allows. `own` is
 * `likely` without the loops of the functions that are called, so that the work of all nests adds up.
 */
export type Outlook = 'least' | 'likely' | 'most' | 'own';

const WORK = { access: 1, arithmetic: 0.5, division: 8, mathematics: 30, unseenCall: 50, effect: 200 };
const SMALL_SIZE = 3;
/** A loop over the axes or the species adds no dimension to the problem. */
const FEW_COMPONENTS = 8;
/** An access that strides further takes a cache line of its own. */
const ELEMENTS_OF_A_LINE = 8;
/** A floating-point sum in one cell makes each iteration wait for the last. */
const WAIT_FOR_SUM = 3;
/** For each access: itself and a few sums and products, but no division. */
const MAX_LIGHT_WORK = 2.5;

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/** An access, as it is written. */
export interface Use {
  place: Place;
  isWrite: boolean;
  context: Context;
}

/** Estimates from the text of one version of a program. */
export class CostModel {
  private readonly outline: ProgramOutline;
  private readonly values: LikelyValues;
  private readonly strides: Strides;
  private readonly works = { least: new Map(), likely: new Map(), most: new Map(), own: new Map() } as Record<
    Outlook,
    Map<Loop | Routine, number>
  >;
  private readonly entries = { least: new Map<Routine, number>(), likely: new Map<Routine, number>() };
  private readonly nestings = new Map<Routine, number>();
  private readonly uses = new Map<Loop, Use[]>();

  constructor(
    routines: readonly Routine[],
    private readonly measured: ReadonlyMap<Loop, Measured> = new Map(),
  ) {
    this.outline = new ProgramOutline(routines);
    this.values = new LikelyValues(this.outline);
    this.strides = new Strides(this.outline, this.values);
  }

  sizeOf(loop: Loop): Estimate {
    const measured = this.measured.get(loop);
    return measured ? { value: measured.trips, certainty: CERTAINTY.known } : this.values.tripsOf(loop);
  }

  tripsOf(loop: Loop, outlook: Outlook = 'likely'): number {
    const { value, certainty } = this.sizeOf(loop);
    if (certainty === CERTAINTY.known) return value;
    const room = this.roomFor(loop);
    if (outlook === 'most') return room;
    return Math.min(room, outlook === 'least' && certainty === CERTAINTY.guessed ? Math.min(value, SMALL_SIZE) : value);
  }

  /** The work of one whole run of the loop. */
  workOf(loop: Loop, outlook: Outlook = 'likely'): number {
    return this.remembered(loop, outlook, () => {
      const trips = this.tripsOf(loop, outlook);
      return trips && trips * Math.max(WORK.arithmetic, this.workIn(loop.body, outlook));
    });
  }

  workIn(statements: readonly Statement[], outlook: Outlook = 'likely'): number {
    return sum(statements.map((statement) => this.workOfStatement(statement, outlook)));
  }

  /** How often the loop starts in one run of the program, or in one call of a function that nothing in view calls. */
  entriesOf(loop: Loop, outlook: 'least' | 'likely' = 'likely'): number {
    return this.measured.get(loop)?.entries ?? this.visitsOf(this.outline.bodies.get(loop)!.loop!.outside, outlook);
  }

  /** How many loops over data stand around the loop, in its function and its callers. A loop over time steps is none. */
  dataLoopsAround(loop: Loop): number {
    return this.nestingAt(this.outline.bodies.get(loop)!.loop!.outside);
  }

  /** Whether the loop's index chooses the data that it works on, be it through a bound such as `start[i]`. */
  isOverData(loop: Loop): boolean {
    const startsByIndex = (inner: Statement): boolean => {
      const first = inner.kind === 'loop' && countingOf(inner)?.first;
      return !!first && this.strides.slope(first, loop, this.outline.bodies.get(loop)!) !== 0;
    };
    return this.usesIn(loop).some((use) => this.strideOf(use, loop) !== 0) || loop.body.some(startsByIndex);
  }

  /** Whether the loops inside grow or shrink with its index, as in a triangle. */
  isUneven(loop: Loop): boolean {
    let unevenWork = 0;
    visit(loop.body, {
      statement: (inner) => {
        const counting = inner.kind === 'loop' && countingOf(inner);
        if (!counting || !counting.first) return;
        const { outside } = this.outline.bodies.get(inner)!.loop!;
        const slopeOf = (bound: Expression): number => this.strides.slope(bound, loop, outside);
        const growth = Math.abs(slopeOf(counting.limit) - slopeOf(counting.first)) / this.stepOf(loop);
        // A bound that is looked up has no trend.
        if (growth === 0 || growth >= ELEMENTS_OF_A_LINE) return;
        const around = loopsAround(outside).map(({ node }) => node);
        const between = around.slice(around.indexOf(loop) + 1);
        unevenWork += between.reduce((work, each) => work * this.tripsOf(each), this.workOf(inner));
      },
    });
    return 2 * unevenWork > this.workIn(loop.body);
  }

  /** How far the index moves in one iteration, if that is written as a number; else 1. */
  stepOf(loop: Loop): number {
    const step = countingOf(loop)?.step;
    return (step?.kind === 'integer' && Math.abs(Number(step.value))) || 1;
  }

  /** How many elements the access reaches in one run of the loop, and how many loops move it. */
  reachOf(use: Use, loop: Loop): { elements: number; dimensions: number } {
    const around = loopsAround(use.context).map(({ node }) => node);
    const moving = around.slice(around.indexOf(loop)).filter((each) => this.strideOf(use, each) !== 0);
    const elements = moving.reduce((count, each) => count * this.tripsOf(each) * this.stepOf(each), 1);
    return { elements, dimensions: moving.length };
  }

  /** Whether its innermost loops do little but move data, so that the way in which they do sets their speed. */
  isLight(loop: Loop): boolean {
    const inner = loop.body.filter((each) => each.kind === 'loop');
    if (inner.length > 0) return inner.every((each) => this.isLight(each));
    return this.workIn(loop.body) <= MAX_LIGHT_WORK * this.usesIn(loop).length;
  }

  strideOf({ place, context }: Use, loop: Loop): number {
    return this.strides.of(place, loop, context);
  }

  /** What the accesses of `loop` cost in one iteration, if `innermost` is the loop that runs fastest. */
  trafficOf(loop: Loop, innermost?: Loop): number {
    return sum(
      this.usesIn(loop).map((use) => {
        const stride = this.strideOf(use, innermost ?? use.context.loop!.node);
        const waits = stride === 0 && use.isWrite && use.place.type.kind === 'real';
        const cost = stride === 0 ? (waits ? WAIT_FOR_SUM : 0) : Math.min(Math.max(stride, 1), ELEMENTS_OF_A_LINE);
        const inside = loopsAround(use.context).map(({ node }) => node);
        return inside.slice(inside.indexOf(loop) + 1).reduce((total, inner) => total * this.tripsOf(inner), cost);
      }),
    );
  }

  /** Whether the access takes a new cache line in each iteration of the loop. */
  isStrided(use: Use, loop: Loop): boolean {
    return this.strideOf(use, loop) >= ELEMENTS_OF_A_LINE;
  }

  /** The accesses to arrays that are written in the loop's body. */
  usesIn(loop: Loop): Use[] {
    if (!this.uses.has(loop)) this.uses.set(loop, this.collect(loop.body, this.outline.bodies.get(loop)!));
    return this.uses.get(loop)!;
  }

  private collect(statements: readonly Statement[], context: Context): Use[] {
    const inExpression = (expression: Expression): Use[] => [
      ...('place' in expression && expression.place.kind !== 'variable'
        ? [{ place: expression.place, isWrite: expression.kind === 'assign', context }]
        : []),
      ...subexpressions(expression).flatMap(inExpression),
    ];
    return statements.flatMap((statement) => {
      if (statement.kind === 'loop') return this.usesIn(statement);
      if (statement.kind === 'region') return this.collect(statement.body, context);
      if (statement.kind === 'evaluate') return inExpression(statement.expression);
      if (statement.kind !== 'if') return [];
      return [
        ...inExpression(statement.condition),
        ...this.collect([...statement.then, ...statement.otherwise], context),
      ];
    });
  }

  /** The shortest dimension of a fixed size that the index runs along. */
  private roomFor(loop: Loop): number {
    const index = countingOf(loop)?.index.id;
    const extents = (place: Place): number[] => {
      if (place.kind === 'variable' || place.kind === 'pointee') return [];
      if (place.kind === 'field') return extents(place.record);
      const isAlong = place.index.kind !== 'section' && variableRead(place.index)?.id === index;
      // Old code declares `A(1)` for an array of any size.
      const size =
        isAlong && place.extent?.kind === 'integer' && place.extent.value > 1n ? [Number(place.extent.value)] : [];
      return [...size, ...extents(place.array)];
    };
    if (index === undefined) return Infinity;
    return this.usesIn(loop).reduce((room, { place }) => Math.min(room, ...extents(place)), Infinity);
  }

  private remembered(owner: Loop | Routine, outlook: Outlook, work: () => number): number {
    const known = this.works[outlook];
    // Set first, for a function that calls itself.
    if (!known.has(owner)) known.set(owner, WORK.unseenCall).set(owner, work());
    return known.get(owner)!;
  }

  private workOfStatement(statement: Statement, outlook: Outlook): number {
    switch (statement.kind) {
      case 'evaluate':
        return this.workOfExpression(statement.expression, outlook);
      case 'return':
        return statement.value ? this.workOfExpression(statement.value, outlook) : 0;
      case 'loop':
        return this.workOf(statement, outlook);
      case 'region':
        return this.workIn(statement.body, outlook);
      case 'if': {
        const branches = [statement.then, statement.otherwise].map((branch) => this.workIn(branch, outlook));
        const taken = outlook === 'most' ? Math.max(...branches) : sum(branches) / 2;
        return WORK.access + this.workOfExpression(statement.condition, outlook) + taken;
      }
      default:
        return 0;
    }
  }

  private workOfExpression(expression: Expression, outlook: Outlook): number {
    const parts = sum(subexpressions(expression).map((part) => this.workOfExpression(part, outlook)));
    switch (expression.kind) {
      case 'read':
        return parts + this.workOfAccess(expression.place, outlook);
      case 'assign':
        return parts + this.workOfAccess(expression.place, outlook) + (expression.operator ? 2 * WORK.arithmetic : 0);
      case 'binary':
        if (expression.operator === '/' || expression.operator === '%')
          return parts + (expression.right.kind === 'integer' && expression.type.kind !== 'real' ? 2 : WORK.division);
        // Integer arithmetic is mostly that of subscripts, which a compiler turns into steps of a pointer.
        return (
          parts + (expression.type.kind === 'integer' && /^[-+*]$/.test(expression.operator) ? 0 : WORK.arithmetic)
        );
      case 'pure':
        return parts + (expression.type.kind === 'real' ? WORK.mathematics : WORK.arithmetic);
      case 'effect':
      case 'allocate':
        return parts + WORK.effect;
      case 'opaque':
        return parts + WORK.unseenCall;
      case 'call': {
        const callee = this.outline.routines.get(expression.callee);
        if (!callee) return parts + WORK.unseenCall;
        const body = outlook === 'own' ? withoutLoops(callee.body) : callee.body;
        return parts + this.remembered(callee, outlook, () => this.workIn(body, outlook));
      }
      default:
        return parts;
    }
  }

  /** A section, as in `a(:, j)`, is as many accesses as it has elements. */
  private workOfAccess(place: Place, outlook: Outlook): number {
    const elements = (part: Place): number => {
      if (part.kind === 'variable') return 1;
      if (part.kind === 'field') return elements(part.record);
      const outer = part.kind === 'element' ? elements(part.array) : 1;
      if (part.index.kind !== 'section') return outer;
      const { first, last } = part.index;
      if (first?.kind === 'integer' && last?.kind === 'integer')
        return outer * Math.max(1, Number(last.value - first.value) + 1);
      return outer * (part.extent?.kind === 'integer' ? Number(part.extent.value) : SECTION_SIZES[outlook]);
    };
    return place.kind === 'variable' ? 0 : WORK.access * elements(place);
  }

  private visitsOf(context: Context, outlook: 'least' | 'likely'): number {
    const { routine } = context;
    const entries = this.entries[outlook];
    if (!entries.has(routine)) {
      const calls = this.outline.calls.get(routine.id) ?? [];
      entries.set(routine, 1).set(routine, Math.max(1, sum(calls.map((call) => this.visitsOf(call, outlook)))));
    }
    return loopsAround(context).reduce((count, { node }) => count * this.tripsOf(node, outlook), entries.get(routine)!);
  }

  private nestingAt(context: Context): number {
    const { routine } = context;
    if (!this.nestings.has(routine)) {
      const calls = this.outline.calls.get(routine.id) ?? [];
      this.nestings.set(routine, 0).set(
        routine,
        calls.reduce((most, call) => Math.max(most, this.nestingAt(call)), 0),
      );
    }
    return (
      this.nestings.get(routine)! +
      loopsAround(context).filter(({ node }) => this.isOverData(node) && this.tripsOf(node, 'most') > FEW_COMPONENTS)
        .length
    );
  }
}

const withoutLoops = (statements: Statement[]): Statement[] =>
  statements.flatMap((each): Statement | Statement[] => {
    if (each.kind === 'if') return { ...each, then: withoutLoops(each.then), otherwise: withoutLoops(each.otherwise) };
    return each.kind === 'region' ? withoutLoops(each.body) : each.kind === 'loop' ? [] : each;
  });

const SECTION_SIZES = { least: SMALL_SIZE, likely: 100, most: Infinity, own: 100 };
