// What a routine does with pointers, in no order and with no conditions. Values are numbered; each is a set of addresses.
import {
  type Assignment,
  type Expression,
  mayHoldPointer,
  type Place,
  type Routine,
  type Statement,
  staysInMembers,
  type Type,
  type Variable,
} from '../../ir';
import { eachInPlace, subexpressions } from '../../ir/traverse';
import { Freshness, type FreshIf } from './freshness';
import { type Step, stepsInto } from './steps';
import { swapsIn } from './swaps';

/** If `isRecord`, the value is what is stored at its addresses, with all its members. */
export interface Operand {
  value: number;
  isRecord?: boolean;
}

export type Source =
  | { kind: 'variable'; variable: Variable }
  /** Perhaps the id of a routine. */
  | { kind: 'literal'; text: string }
  | { kind: 'null' }
  | { kind: 'outside' }
  | { kind: 'new'; number: number }
  | { kind: 'step'; from: number; step: Step; recordType?: string }
  /** A cast gives a new object its first type. */
  | { kind: 'cast'; from: number; freshIf: FreshIf }
  | { kind: 'load'; from: number; isPointer: boolean }
  | { kind: 'either'; first: number; second: number }
  /** A number for `callee` is a pointer to it. The value is the address of the result. */
  | { kind: 'call'; callee: string | number; arguments: Operand[]; isSlot?: boolean; isLent?: boolean };

export type Action =
  | { kind: 'store'; at: number; stored: Operand; freshIf?: FreshIf }
  /** With `isLent`, to code that stays within the member that it is given. */
  | { kind: 'escape'; value: number; isLent?: boolean }
  /** The variable may have been built in the object that it is copied to. */
  | { kind: 'elision'; value: number; at: number }
  /** The places trade their pointers. */
  | { kind: 'swap'; places: number[] }
  /** A number is read or written there, which may be a pointer in disguise. */
  | { kind: 'bytes'; at: number; onlyIfCast: boolean };

export interface Flows {
  /** Equal for routines that do the same with pointers. */
  key: string;
  parameters: Variable[];
  result: Variable;
  returnsPointer: boolean;
  returnsFreshIf: FreshIf;
  /** How many sources and actions it has. */
  size: number;
  /** By the number of the value, with none for those that nothing uses. */
  sources: (Source | undefined)[];
  actions: Action[];
  /** The value of each call and allocation in the routine that these were read from. */
  results: Map<Expression, number>;
}

const known = new WeakMap<Routine, Flows>();

export function flowsOf(routine: Routine): Flows {
  return known.get(routine) ?? known.set(routine, new FlowReader(routine).flows()).get(routine)!;
}

const [NULL, OUTSIDE] = [0, 1];
const RESULT: Variable = { id: '<result>', name: '', type: { kind: 'unknown' }, storage: 'local' };
/** With only constants for operands, these `pure` values hold no pointer. */
const CLEARING = ['free', 'memset', '{}'];

const isWordOrByte = (type: Type): boolean => type.kind === 'integer' && (type.bits === 8 || type.bits === 64);

/** A number in a variable, or a real in an array that is named: no pointer is on the way to it, or can hide in it. */
function isPlainNumber(place: Place): boolean {
  if (place.kind === 'variable') return place.type.kind === 'integer' || place.type.kind === 'real';
  let array: Place = place;
  while (array.kind === 'element') array = array.array;
  return place.type.kind === 'real' && array.kind === 'variable';
}

class FlowReader {
  private readonly sources: Source[] = [{ kind: 'null' }, { kind: 'outside' }];
  private readonly numbers = new Map<string, number>();
  private readonly actions = new Map<string, Action>();
  private readonly results = new Map<Expression, number>();
  /** For each store of a swap, the addresses of all that swap's stores. */
  private readonly swaps = new Map<Assignment, number[]>();
  private readonly freshness: Freshness;
  private readonly result: Variable;
  private isUnreadable = false;
  private allocations = 0;

  private readonly visit = (part: Expression): unknown => this.evaluate(part);

  constructor(
    private readonly routine: Routine,
    private readonly skipsNumbers = true,
  ) {
    this.freshness = new Freshness(routine);
    this.result = routine.result ?? RESULT;
  }

  flows(): Flows {
    const { parameters, body, linkage } = this.routine;
    this.run(body);
    if (this.isUnreadable || linkage?.obstacle) {
      // All that it names escapes, so nothing may be left out.
      if (this.skipsNumbers) return new FlowReader(this.routine, false).flows();
      for (const variable of [...parameters, this.result]) this.addressOfVariable(variable);
      this.sources.forEach(({ kind }, value) => kind === 'variable' && this.escape({ value }));
    }
    const actions = [...this.actions.values()];
    const result = this.numbers.get(`variable ${this.result.id}`);
    const returnsPointer = actions.some(
      (each) => each.kind === 'store' && each.at === result && each.stored.value > OUTSIDE,
    );
    const sources = withoutUnused(this.sources, actions);
    const size = 1 + sources.filter(Boolean).length + actions.length;
    const flows = {
      parameters,
      result: this.result,
      returnsPointer,
      returnsFreshIf: this.freshness.ofResult,
      size,
      sources,
      actions,
    };
    return {
      ...flows,
      results: this.results,
      key: JSON.stringify(flows, (name, part: unknown) => (name === 'declaredAt' ? 0 : part)),
    };
  }

  private run(statements: readonly Statement[]): void {
    const swaps = swapsIn(statements).map((stores) => {
      const places: number[] = [];
      for (const store of stores) this.swaps.set(store, places);
      return places;
    });
    for (const statement of statements) {
      if (statement.kind === 'evaluate') this.evaluate(statement.expression);
      else if (statement.kind === 'return' && statement.value)
        this.store(this.addressOfVariable(this.result), this.evaluate(statement.value));
      else if (statement.kind === 'if') {
        this.evaluate(statement.condition);
        [statement.then, statement.otherwise].forEach((branch) => this.run(branch));
      } else if (statement.kind === 'region') {
        for (const { value } of statement.directive.clauses) if (value) this.evaluate(value);
        this.run(statement.body);
      } else if (statement.kind === 'loop') {
        const { header } = statement;
        this.isUnreadable ||= statement.unreadable !== undefined;
        if (header.kind === 'test') this.run(header.initial);
        const parts =
          header.kind === 'range' ? [header.first, header.limit, header.step] : [header.condition, ...header.update];
        for (const part of parts) if (part) this.evaluate(part);
        this.run(statement.body);
      }
    }
    for (const places of swaps) this.act({ kind: 'swap', places });
  }

  private add(source: Source, key?: string): number {
    const number = (key === undefined ? undefined : this.numbers.get(key)) ?? this.sources.push(source) - 1;
    if (key !== undefined) this.numbers.set(key, number);
    return number;
  }

  private act(action: Action): void {
    this.actions.set(JSON.stringify(action), action);
  }

  private addressOfVariable(variable: Variable): number {
    return this.add({ kind: 'variable', variable }, `variable ${variable.id}`);
  }

  private load(from: number, isPointer: boolean): number {
    return this.add({ kind: 'load', from, isPointer }, `load ${from} ${isPointer}`);
  }

  /** The pointers in it; one that is made of a number may point at anything that has escaped. */
  private pointersIn(operand: Operand | undefined): number {
    return !operand ? OUTSIDE : operand.isRecord ? this.load(operand.value, false) : operand.value;
  }

  private escape(operand: Operand | undefined, isLent?: boolean): void {
    if (operand && operand.value > OUTSIDE) this.act({ kind: 'escape', value: this.pointersIn(operand), isLent });
  }

  private store(at: number, stored: Operand = { value: OUTSIDE }, freshIf?: FreshIf): void {
    this.act({ kind: 'store', at, stored, freshIf: stored.value === NULL ? [] : freshIf });
  }

  private addressOf(place: Place): number {
    if (place.kind === 'variable') return this.addressOfVariable(place.variable);
    let value =
      place.kind === 'pointee'
        ? this.pointersIn(this.evaluate(place.pointer))
        : this.addressOf(place.kind === 'field' ? place.record : place.array);
    if (place.kind !== 'field') {
      const { index } = place;
      for (const part of index.kind === 'section' ? [index.first, index.last, index.step] : [index])
        if (part) this.evaluate(part);
    }
    const recordType = place.kind === 'field' ? place.of : undefined;
    for (const step of stepsInto(place))
      value = this.add({ kind: 'step', from: value, step, recordType }, `${value} ${step} ${recordType}`);
    if (place.kind === 'field' && place.isPreset) this.store(value);
    return value;
  }

  /** The address of a place that is read, written or pointed at. */
  private use(place: Place, isPointedAt = false): number {
    const at = this.addressOf(place);
    const isInUnion = place.kind === 'field' && place.union === true;
    const isReached = isPointedAt || place.kind === 'pointee' || place.kind === 'element';
    if (place.type.kind === 'integer' && (isReached || isInUnion))
      this.act({ kind: 'bytes', at, onlyIfCast: !isWordOrByte(place.type) });
    else if (place.type.kind === 'real' && isInUnion) this.act({ kind: 'bytes', at, onlyIfCast: false });
    return at;
  }

  /** `undefined` for a number that is not a constant. */
  private evaluate(expression: Expression): Operand | undefined {
    switch (expression.kind) {
      case 'integer':
        return expression.value === 0n ? { value: NULL } : undefined;
      case 'literal':
        if (/^[\d.]/.test(expression.text)) return undefined;
        return { value: this.add({ kind: 'literal', text: expression.text }, `literal ${expression.text}`) };
      case 'address':
        return { value: this.use(expression.place, true) };
      case 'read':
        if (this.skipsNumbers && isPlainNumber(expression.place)) return void eachInPlace(expression.place, this.visit);
        return this.contents(this.use(expression.place), expression.place.type);
      case 'assign':
        return this.assign(expression);
      case 'convert':
        return this.convert(expression);
      case 'select': {
        const [, ...arms] = this.parts(expression);
        if (!mayHoldPointer(expression.type)) return void arms.forEach((arm) => this.escape(arm));
        const isRecord = arms.some((arm) => arm?.isRecord) && arms.every((arm) => arm?.isRecord ?? !arm?.value);
        const [first, second] = arms.map((arm) => (isRecord ? (arm?.value ?? OUTSIDE) : this.pointersIn(arm)));
        return { value: this.add({ kind: 'either', first, second }), isRecord };
      }
      case 'sequence':
      case 'guess':
        return this.parts(expression).at(-1);
      case 'escape': {
        const [operand] = this.parts(expression);
        // A member that takes over a container's elements gives no access to its neighbours.
        const { operand: given } = expression;
        this.escape(operand, given.kind === 'address' && given.place.type.kind === 'aggregate');
        return operand;
      }
      case 'allocate': {
        const copied = this.parts(expression).filter((operand) => operand && operand.value !== NULL);
        const value = this.add({ kind: 'new', number: this.allocations++ });
        this.results.set(expression, value);
        copied.forEach((operand) => this.escape(operand));
        if (copied.length > 0 || expression.deep) this.store(value);
        return { value };
      }
      case 'call': {
        const value = this.call(expression.callee, this.parts(expression), { isLent: staysInMembers(expression) });
        this.results.set(expression, value);
        return this.contents(value, expression.type);
      }
      case 'opaque': {
        const operands = this.parts(expression);
        if (expression.isCall)
          return { value: this.call(this.pointersIn(operands[0]), operands.slice(1)), isRecord: true };
        if (expression.slot) return { value: this.call(expression.slot, operands, { isSlot: true }), isRecord: true };
        const { isOnLibraryObject, variables } = expression;
        operands.forEach((operand, at) => this.escape(operand, isOnLibraryObject && at === 0));
        if (!isOnLibraryObject) for (const each of variables) this.escape({ value: this.addressOfVariable(each) });
        return undefined;
      }
      default:
        return this.compute(expression);
    }
  }

  private parts(expression: Expression): (Operand | undefined)[] {
    return subexpressions(expression).map((part) => this.evaluate(part));
  }

  private contents(at: number, type: Type): Operand | undefined {
    if (type.kind === 'pointer') return { value: this.load(at, true) };
    return mayHoldPointer(type) ? { value: at, isRecord: true } : undefined;
  }

  private call(
    callee: string | number,
    operands: (Operand | undefined)[],
    manner?: { isSlot?: boolean; isLent?: boolean },
  ): number {
    const given = operands.map((operand) => operand ?? { value: OUTSIDE });
    return this.add({ kind: 'call', callee, arguments: given, ...manner });
  }

  /** An operation that is not followed. Unless it only looks at its pointers, they escape. */
  private compute(expression: Expression): Operand | undefined {
    const operands = this.parts(expression);
    if (!('type' in expression)) return undefined;
    if (expression.kind === 'binary' && /^(?:[<>=!]=|[<>]|&&|\|\|)$/.test(expression.operator)) return undefined;
    if (expression.kind === 'binary' && expression.operator === '-' && expression.type.kind === 'pointer')
      return undefined;
    const isCleared =
      expression.kind === 'pure' &&
      CLEARING.includes(expression.name) &&
      expression.operands.every(({ kind }) => kind === 'integer');
    if (isCleared) return { value: NULL };
    for (const operand of operands) {
      if (!operand) continue;
      if (mayHoldPointer(expression.type) || expression.kind === 'binary' || expression.kind === 'unary')
        this.escape(operand, expression.kind === 'effect');
      // What is written out, or copied as bytes, may come back as a pointer.
      else if (expression.kind === 'effect' || (operand.isRecord && isWordOrByte(expression.type)))
        this.escape({ ...operand, isRecord: true });
    }
    return undefined;
  }

  private convert({ operand, type }: Expression & { kind: 'convert' }): Operand | undefined {
    const given = this.evaluate(operand);
    if (type.kind === 'pointer') {
      const freshIf = this.freshness.ofValue(operand);
      return { value: this.add({ kind: 'cast', from: this.pointersIn(given), freshIf }) };
    }
    if (mayHoldPointer(type) || given?.value === NULL) return given;
    if (type.kind !== 'boolean') this.escape(given);
    return undefined;
  }

  private assign(assignment: Assignment): Operand | undefined {
    const { place, operator, moves } = assignment;
    const stored = this.evaluate(assignment.value);
    const at = this.use(place);
    if (moves && place.type.kind !== 'pointer') this.escape({ value: at }, true);
    if (!mayHoldPointer(place.type)) {
      if (place.type.kind !== 'boolean') this.escape(stored);
      return undefined;
    }
    if (assignment.isElided && stored?.isRecord) this.act({ kind: 'elision', value: stored.value, at });
    const old = this.contents(at, place.type);
    const isSwap = this.swaps.get(assignment)?.push(at) !== undefined;
    if (!operator) this.store(at, stored, isSwap ? [] : this.freshness.ofStore(assignment));
    else if (place.type.kind === 'pointer')
      this.store(at, { value: this.add({ kind: 'step', from: old!.value, step: 'shift' }) });
    else {
      [old, stored].forEach((operand) => this.escape(operand));
      this.store(at);
    }
    // After `a = b = 0`, `a` holds nothing that `b` is given elsewhere.
    return operator || assignment.yieldsOld ? old : (stored ?? old);
  }
}

function withoutUnused(sources: Source[], actions: Action[]): Flows['sources'] {
  const used = new Set<number>();
  for (const action of actions) {
    if (action.kind !== 'swap') used.add('value' in action ? action.value : action.at);
    if (action.kind === 'store') used.add(action.stored.value);
  }
  // A source mentions only earlier ones.
  for (let value = sources.length - 1; value >= 0; value--) {
    const source = sources[value];
    if (source.kind === 'call') {
      used.add(value);
      if (typeof source.callee === 'number') used.add(source.callee);
      for (const operand of source.arguments) used.add(operand.value);
    } else if (source.kind === 'load' && source.isPointer) used.add(value).add(source.from);
    else if (!used.has(value)) continue;
    else if ('from' in source) used.add(source.from);
    else if (source.kind === 'either') used.add(source.first).add(source.second);
  }
  return sources.map((source, value) => (used.has(value) ? source : undefined));
}
