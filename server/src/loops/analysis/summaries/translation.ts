import { type Type, UNKNOWN } from '../../ir';
import { atLeast, type Formula, mapPolynomials, TRUE } from '../../math/formula';
import { Polynomial, type Unknown } from '../../math/polynomial';
import { isOwned, type Reference } from '../alias';
import { ENDLESS } from '../model/endless';
import {
  type Base,
  indicesOf,
  type Location,
  locationIn,
  locationKey,
  mapSteps,
  objectLength,
} from '../model/locations';
import type { RoutineModel } from '../model/routine-model';
import type { SummaryPlace, SummaryReference, SummarySymbol, SymbolTraits } from '../model/summary';
import { AT_ENTRY, type SymbolInfo } from '../model/symbols';
import { textOf } from './keys';

/** A value with more symbols behind it than this becomes a bare one, which costs only precision. */
const MAX_SYMBOLS_BEHIND = 24;
const ANYTHING: SymbolTraits = { origin: 'lost', range: { min: null, max: null }, integral: false };

/** Restates a routine's symbols and locations in the terms that its callers know. */
export class Translation {
  readonly symbols: SummarySymbol[] = [];
  private readonly numbers = new Map<string, Polynomial>();
  private readonly fixed = new Map<Unknown, Polynomial>();
  /** The symbols that vary within a call. They are numbered afresh for each region, so that like regions come out equal. */
  private varying = new Map<Unknown, Polynomial>();
  private varyingCount = 0;

  constructor(private readonly model: RoutineModel) {}

  beginRegion(): void {
    this.varying = new Map();
    this.varyingCount = 0;
  }

  /** Whether the caller knows the variable. Of a record passed by value, it knows what was in it. */
  isInterface({ variable, madeAt }: Base): boolean {
    const isParameter = madeAt === 0 && this.model.routine.parameters.some(({ id }) => id === variable?.id);
    return variable?.storage === 'static' || isParameter;
  }

  /** Whether it is memory that was there before the call. */
  isOutside(location: Location): boolean {
    const { base } = location;
    if (objectLength(location) > 0 || !base.variable) return !isOwned(location, ENDLESS);
    return base.variable.storage !== 'local' && this.isInterface(base);
  }

  /** How many steps lead to the last pointer on the way that the caller cannot follow; 0 if there is none. */
  lostAt({ base, path }: Location): number {
    const isKnown = base.kind === 'target' || this.isInterface(base);
    return path.findLastIndex((step) => step.kind === 'follow' && (!isKnown || step.version !== AT_ENTRY)) + 1;
  }

  readonly value = (value: Polynomial): Polynomial => value.substitute((unknown) => this.symbol(unknown));

  formula(formula: Formula): Formula {
    return mapPolynomials(formula, this.value);
  }

  /** A condition that may differ each time, so that nothing under it is sure to happen. */
  sometimes(): Formula {
    return atLeast(this.free({ ...ANYTHING, origin: 'data' }, true, ''), 1n);
  }

  anyCondition(): Formula {
    return atLeast(this.free({ ...ANYTHING, origin: 'data' }, false, `@${this.symbols.length}`), 1n);
  }

  place(location: Location): SummaryPlace {
    const { base, path, approximate, synchronised, unwrittenIf } = location;
    const lostAt = this.lostAt(location);
    let root: SummaryPlace['root'];
    if (lostAt > 0) {
      const cell = locationIn(base, path.slice(0, lostAt));
      const varies =
        base.depth > 0 ||
        cell.path.some((step) => step.kind === 'follow' && step.depth > 0) ||
        indicesOf(cell).some((index) => this.model.symbols.depthOf(index) > 0);
      root = { pointer: this.free(ANYTHING, varies, locationKey(cell)) };
    } else if (base.pointer) root = { pointer: this.value(base.pointer) };
    else root = { variable: base.variable!, effect: base.effect };
    const steps = mapSteps(path.slice(lostAt), this.value).map((step) =>
      step.kind === 'follow' ? { kind: step.kind, name: '', version: step.version, depth: step.depth } : step,
    );
    return { root, path: steps, approximate, synchronised, unwrittenIf };
  }

  reference({ location, type }: Reference): SummaryReference {
    // The caller does not see the cast, so the type must promise it nothing.
    const isCast = location.base.castOf !== undefined && objectLength(location) === 0;
    return { place: this.place(location), type: isCast ? UNKNOWN : type };
  }

  entry(location: Location, type: Type): Polynomial {
    return this.add({ kind: 'entry', ...this.reference({ location, type }) });
  }

  address(location: Location): Polynomial {
    return this.add({ kind: 'address', place: this.place(location) });
  }

  private isNameable(location: Location): boolean {
    return location.base.kind === 'target' || this.isInterface(location.base);
  }

  private symbol(unknown: Unknown): Polynomial {
    const info = this.model.symbols.info(unknown);
    const known = info.depth > 0 ? this.varying : this.fixed;
    let symbol = known.get(unknown);
    if (!symbol) known.set(unknown, (symbol = this.restate(unknown, info)));
    return symbol;
  }

  private restate(unknown: Unknown, info: SymbolInfo): Polynomial {
    const { origin, range, integral, isLoose, wrapBits, mayBeUnique, loadedFrom, addressOf, selection, operands } =
      info;
    const traits = { origin, range, integral, isLoose, wrapBits, mayBeUnique };
    const isPlain = origin !== 'data' && this.model.symbols.behind(operands).size <= MAX_SYMBOLS_BEHIND;
    if (isPlain && loadedFrom?.version === AT_ENTRY && this.isNameable(loadedFrom.location))
      return this.entry(loadedFrom.location, loadedFrom.type);
    if (isPlain && addressOf && this.isNameable(addressOf)) return this.address(addressOf);
    if (isPlain && selection) {
      const [then, otherwise] = [selection.then, selection.otherwise].map(this.value);
      return this.add({ kind: 'select', condition: this.formula(selection.condition), then, otherwise });
    }
    if (isPlain && info.function !== undefined) {
      const described = {
        kind: 'function',
        name: info.function,
        operands: operands.map(this.value),
        ...traits,
      } as const;
      return this.add({ ...described, constraint: TRUE }, (self) => ({
        ...described,
        constraint: mapPolynomials(info.constraint, (value) =>
          value.substitute((other) => (other === unknown ? self : this.symbol(other))),
        ),
      }));
    }
    const isKept = origin === 'counter' || origin === 'data' || (origin === 'input' && !loadedFrom);
    if (!isKept) traits.origin = 'lost';
    return this.free(traits, info.depth > 0, `${unknown}`);
  }

  private free(traits: SymbolTraits, varies: boolean, identity: string): Polynomial {
    const { origin, range, integral, isLoose, mayBeUnique } = traits;
    const key = `${varies ? `#${this.varyingCount++}` : identity} ${[varies, origin, range.min, range.max, integral, isLoose, mayBeUnique].join()}`;
    return this.add({ kind: 'free', varies, origin, range, integral, isLoose, mayBeUnique }, undefined, key);
  }

  private add(symbol: SummarySymbol, complete?: (self: Polynomial) => SummarySymbol, key = textOf(symbol)): Polynomial {
    let self = this.numbers.get(key);
    if (self) return self;
    this.numbers.set(key, (self = Polynomial.unknown(this.symbols.length)));
    const at = this.symbols.push(symbol) - 1;
    if (complete) this.symbols[at] = complete(self);
    return self;
  }
}
