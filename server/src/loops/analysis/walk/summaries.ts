// Does at a call what the callee's summary says. The callee's frame is the walk's, with its parameters bound.
import { POINTER, type Span, type Type, UNBOUNDED_INT } from '../../ir';
import { and, conjuncts, FALSE, type Formula, mapPolynomials, TRUE } from '../../math/formula';
import { Polynomial } from '../../math/polynomial';
import type { Reference } from '../alias';
import {
  extend,
  FIRST_ELEMENT,
  type IndexStep,
  isRegister,
  type Location,
  locationIn,
  locationKey,
  mapSteps,
  marked,
  type Pointer,
  reachOf,
  type Step,
  type Value,
} from '../model/locations';
import { UNNAMED } from '../model/stand-ins';
import type {
  Summary,
  SummaryAccess,
  SummaryPlace,
  SummaryReference,
  SummarySymbol,
  SymbolTraits,
} from '../model/summary';
import type { SymbolDetails } from '../model/symbols';
import { branch, jump } from './paths';
import { contentsAt, onlyLocation, read, record, type Resolved, writeUnknown } from './places';
import { advance, advanceThroughRows, identityOf, targetsOf } from './pointers';
import { obstruct } from './unseen';
import { only, type Walk } from './walk';

/** A summary's symbols and places at one call. Ask for all that is needed before the call's first write. */
class Binding {
  private readonly values: Value[] = [];
  // The regions of a summary have most of their bounds, and of the pointers on their way, in common.
  private readonly numbers = new Map<string, Polynomial>();
  private readonly rows = new Map<string, Pointer>();

  constructor(
    private readonly walk: Walk,
    private readonly summary: Summary,
    private readonly span: Span,
  ) {}

  private symbol(at: number): Value {
    return (this.values[at] ??= this.bind(this.summary.symbols[at], at));
  }

  value(value: Polynomial): Value {
    return value.asUnknown === undefined ? this.number(value) : this.symbol(value.asUnknown);
  }

  readonly number = (value: Polynomial): Polynomial => {
    if (value.isConstant) return value;
    let bound = this.numbers.get(value.key);
    if (!bound) this.numbers.set(value.key, (bound = value.substitute((at) => identityOf(this.walk, this.symbol(at)))));
    return bound;
  };

  formula(formula: Formula): Formula {
    return mapPolynomials(formula, this.number);
  }

  private bind(symbol: SummarySymbol, at: number): Value {
    const { walk } = this;
    switch (symbol.kind) {
      case 'entry':
        return this.contents(this.targets(symbol.place), symbol.type);
      case 'address':
        return this.targets(symbol.place);
      case 'select':
        return walk.arithmetic.select(
          this.formula(symbol.condition),
          this.number(symbol.then),
          this.number(symbol.otherwise),
        );
      case 'function': {
        const details = detailsOfSymbol(symbol);
        details.operands = symbol.operands.map(this.number);
        const define = (self: Polynomial): Formula => {
          this.values[at] = self;
          return this.formula(symbol.constraint);
        };
        return walk.symbols.apply(
          symbol.name,
          symbol.origin,
          details,
          symbol.origin === 'defined' ? define : undefined,
        );
      }
      case 'free': {
        const details = detailsOfSymbol(symbol);
        details.depth = walk.depth + Number(symbol.varies);
        details.threaded = walk.region !== null && symbol.origin !== 'counter';
        return walk.symbols.fresh(symbol.origin, details);
      }
    }
  }

  private contents(targets: Pointer, type: Type): Value {
    return contentsAt(this.walk, { place: { type, span: this.span }, targets, constraint: TRUE, sections: [] });
  }

  private follow(cells: Pointer): Pointer {
    const cell = onlyLocation({ targets: cells, sections: [] });
    const key = cell && locationKey(cell);
    let targets = key ? this.rows.get(key) : undefined;
    if (!targets) targets = targetsOf(this.walk, this.contents(cells, POINTER));
    if (key) this.rows.set(key, targets);
    return targets;
  }

  targets({ root, path, approximate, synchronised, unwrittenIf }: SummaryPlace): Pointer {
    const { walk } = this;
    let targets = 'pointer' in root ? targetsOf(walk, this.value(root.pointer)) : only(walk.locate(root.variable));
    if ('variable' in root && root.effect) {
      targets[0].location.base.effect = root.effect;
      walk.effects++;
    }
    const each = (change: (location: Location) => Location): Pointer =>
      targets.map(({ when, location }) => ({ when, location: location.approximate ? location : change(location) }));
    const steps = mapSteps(path, this.number);
    let isPointedAt = 'pointer' in root;
    // An array parameter that was handed an element counts on from there, through the rows.
    if (!isPointedAt && steps[0]?.kind === 'index' && targets[0].location.path.at(-1)?.kind === 'index') {
      const offset = this.flattened(steps);
      targets = each((location) => advanceThroughRows(walk, location, offset));
    }
    for (const step of steps) {
      if (step.kind === 'follow') targets = this.follow(targets);
      else if (step.kind === 'index' && isPointedAt)
        targets = each((location) => advance(walk, location, step.index, detailsOf(step)));
      else targets = each((location) => extend(location, [step]));
      isPointedAt = step.kind === 'follow';
    }
    // A path that ends at a pointer, or at an array parameter, stands for all of the array there.
    const isWhole = isPointedAt || (path.length === 0 && 'variable' in root && approximate);
    return targets.map(({ when, location }) => {
      const reached = isWhole ? reachOf(location) : location;
      const isApproximate = reached.approximate || (approximate && !isRegister(reached)) || undefined;
      return { when, location: marked(reached, { synchronised, unwrittenIf, approximate: isApproximate }) };
    });
  }

  /** Takes the leading subscripts off, and gives their offset in elements. */
  private flattened(steps: Step[]): Polynomial {
    let offset = Polynomial.ZERO;
    for (let step = steps.at(0); step?.kind === 'index'; steps.shift(), step = steps.at(0)) {
      const rows = offset.isZero ? offset : offset.times(step.extent ?? this.walk.anyValue('lost', UNBOUNDED_INT));
      offset = rows.plus(step.index);
    }
    return offset;
  }

  references({ place, type }: SummaryReference): Reference[] {
    return this.targets(place).map(({ location }) => ({ location, type }));
  }

  resolve({ place, type, when, sections }: SummaryAccess): Resolved {
    const { walk } = this;
    const parts = conjuncts(walk.recording ? this.formula(when) : TRUE);
    const isOnSections = (part: Formula): boolean =>
      sections.length > 0 && walk.symbols.depthOfFormula(part) > walk.depth;
    const condition = and(...parts.filter((part) => !isOnSections(part)));
    return {
      place: { type, span: this.span },
      targets: this.targets(place).map(({ when: own, location }) => ({ when: and(own, condition), location })),
      constraint: and(...parts.filter(isOnSections)),
      sections: sections.map(({ counter, first, last }) => ({
        counter: this.number(counter),
        first: this.number(first),
        last: last && this.number(last),
      })),
    };
  }
}

/** Spelt out, since a spread gives each copy a layout of its own. */
const detailsOfSymbol = ({ range, integral, isLoose, wrapBits, mayBeUnique }: SymbolTraits): SymbolDetails => ({
  range,
  integral,
  isLoose,
  wrapBits,
  mayBeUnique,
});

const detailsOf = ({ checked, signed, lower, movable }: IndexStep): Partial<IndexStep> => ({
  ...(checked && { checked }),
  ...(signed && { signed }),
  ...(movable && { movable }),
  ...(!lower.isZero && { lower }),
});

/** Gives the call's value; or `undefined`, having done nothing, if the arguments overlap where the summary presumes not. */
export function applySummary(walk: Walk, summary: Summary, values: Value[], type: Type, span: Span): Value | undefined {
  const binding = new Binding(walk, summary, span);
  walk.appliesSummaries = true;
  for (const { store, read: loaded } of summary.presumed) {
    for (const one of binding.references(store))
      for (const other of binding.references(loaded)) if (!walk.memory.presumeIfPossible(one, other)) return undefined;
  }
  // An obstacle may change all that the callee can, so beside one the accesses are only recorded.
  const accesses = summary.accesses
    .filter(({ isWrite, escapes }) => walk.recording || (!summary.obstacle && (isWrite || escapes)))
    .map((access) => ({ access, resolved: binding.resolve(access) }));
  const outputs = summary.outputs.map(({ variable, value }) => ({
    location: walk.locate(variable),
    value: binding.number(value),
  }));
  const result = resultOf(walk, summary, binding, type);
  const stops = binding.formula(summary.stops);
  summary.escapes.map((pointer) => binding.value(pointer)).forEach((value) => walk.escape(value));

  for (const { access, resolved } of accesses) {
    walk.frame.isRough = access.isRough;
    if (summary.obstacle) record(walk, resolved, access.isWrite, access.update);
    else if (access.isWrite) writeUnknown(walk, resolved, access.update, true);
    else if (access.escapes) walk.escape(read(walk, resolved, access.update));
    else record(walk, resolved, false, access.update);
  }
  noteEffects(walk, summary, span);
  if (summary.moves) walk.loseMovable();
  if (summary.obstacle) obstruct(walk, summary.obstacle.reason, values, span, summary.obstacle.catches);
  for (const { location, value } of outputs) {
    const isWhole = isRegister(location) && !location.approximate && location.base.variable!.type.kind !== 'real';
    if (isWhole) walk.setValue(location.base, value);
  }
  const stop = (): void => jump(walk, null, '', span);
  if (stops !== FALSE) branch(walk, stops, walk.frame.site!.span, stop, () => {});
  return result;
}

function resultOf(walk: Walk, { result }: Summary, binding: Binding, type: Type): Value {
  if (result.kind !== 'new')
    return result.kind === 'value' ? binding.number(result.value) : walk.anyValue('lost', type);
  const contents = result.deep ? { hasFreshRows: true } : { rowsSharedAt: [0] };
  return only(locationIn(walk.newBase('allocation', UNNAMED.allocation, contents), [FIRST_ELEMENT]));
}

function noteEffects(walk: Walk, summary: Summary, span: Span): void {
  walk.usesRuntime ||= summary.usesRuntime;
  if (!walk.recording) return;
  const { trace, region: parent, loop, state } = walk;
  for (const text of summary.guesses) walk.noteGuess(text);
  for (const name of summary.trustedCalls) trace.trustedCalls.push({ time: walk.clock++, name });
  if (summary.unseenRead) trace.unseenReads.push({ ...walk.event(span), reason: summary.unseenRead, touches: [] });
  for (const directive of summary.directives) {
    const [start, end] = [walk.clock++, walk.clock++];
    trace.regions.push({ directive, parent, loop, guard: state.guard, clauses: [], inCallee: true, start, end });
  }
}
