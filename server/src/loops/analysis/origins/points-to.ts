// Where each pointer of a program may point. A routine is taken afresh for each call, as far as a budget allows, so that
// two calls of one allocator give two objects.
import { DESTRUCTORS, mayHoldPointer, type Variable } from '../../ir';
import type { Action, Flows, Operand, Source } from './flows';
import type { FreshIf } from './freshness';
import { type Address, Addresses, type Cell, cellsLike, Heap, type HeapObject } from './heap';

/** Past these numbers of sources, in all copies of one routine and of all, further calls share one copy. */
const MAX_IN_COPIES = 3_000;
const MAX_IN_ALL = 40_000;

/** The routines in view, and what code out of view can name. */
export interface FlowGraph {
  /** By id. A build may choose among several definitions. */
  routines: Map<string, Flows[]>;
  /** The ids of the routines that it may call. */
  open: Set<string>;
  /** The ids of the static variables that it cannot name. */
  closed: Set<string>;
  /** The ids of all the routines that a call of each slot may run. */
  slots: Map<string, Set<string>>;
}

/** A routine, as some of its calls run it. */
export interface Context {
  name: string;
  flows: Flows;
  caller?: Context;
  /** The addresses of its variables, by id. */
  variables: Map<string, Addresses>;
  /** By their numbers in its flows. */
  values: Addresses[];
}

export class PointsTo {
  readonly heap = new Heap();
  readonly contexts = new Map<string, Context[]>();
  private readonly shared = new Map<Flows, Context>();
  private readonly globals = new Map<string, Addresses>();
  private readonly unnamed = new Map<string, Address>();
  private readonly opened = new Set<string>();
  private readonly fresh = new Map<string, boolean>();
  private readonly unbuilt: Context[] = [];
  /** The objects whose destructors are not known by their type. */
  private readonly ending = new Addresses();
  private readonly destroyed = new Addresses();
  private readonly swaps: Addresses[][] = [];
  private size = 0;
  private views = 0;

  /** If it `isFrugal`, only allocators are taken afresh for each call. */
  constructor(
    private readonly graph: FlowGraph,
    private readonly isFrugal: boolean,
  ) {
    const ids = [...graph.routines.keys()];
    for (const id of ids) if (graph.open.has(id)) this.open(id);
    for (const id of graph.slots.get(DESTRUCTORS) ?? [])
      this.call(id, { arguments: [{ value: 0 }] }, [this.destroyed], undefined, new Addresses());
    this.propagate();
    // What nothing calls is an initialiser, or is still being written and may come to be called with anything.
    const sources = [...graph.routines.values()].flat().flatMap((flows) => flows.sources);
    const called = new Set(sources.map((source) => source?.kind === 'call' && source.callee));
    for (const id of [...ids.filter((each) => !called.has(each)), ...ids]) {
      if (this.contexts.has(id)) continue;
      this.open(id);
      this.propagate();
    }
    this.solve();
    this.settleSwaps();
  }

  /** Cells that trade pointers keep them to themselves only if all of them do. */
  private settleSwaps(): void {
    const rings = this.swaps.map((places) =>
      places.flatMap(({ all }) => [...all].flatMap(({ object, path }) => cellsLike(object, path))),
    );
    for (const cell of rings.flat()) cell.isSwapped = true;
    const isMixed = (cells: Cell[]): boolean => cells.some(({ isShared }) => isShared !== cells[0].isShared);
    for (let mixed; (mixed = rings.find(isMixed));) for (const cell of mixed) cell.isShared = true;
  }

  private propagate(): void {
    do {
      while (this.unbuilt.length > 0) this.build(this.unbuilt.shift()!);
      this.heap.propagate();
    } while (this.unbuilt.length > 0);
  }

  private solve(): void {
    do this.propagate();
    while (this.runDestructors() || this.heap.distrust());
  }

  private open(id: string): void {
    if (this.opened.size === this.opened.add(id).size) return;
    const { heap } = this;
    for (const flows of this.graph.routines.get(id)!) {
      const context = this.newContext(id, flows);
      for (const parameter of flows.parameters) this.bind(context, parameter, heap.anywhere, false);
      this.escapeContents(this.variable(context, flows.result));
    }
  }

  private newContext(id: string, flows: Flows, caller?: Context): Context {
    const contexts = this.contexts.get(id) ?? this.contexts.set(id, []).get(id)!;
    const context = { name: `${id} ${contexts.length}`, flows, caller, variables: new Map(), values: [] };
    contexts.push(context);
    this.unbuilt.push(context);
    this.size += flows.size;
    return context;
  }

  private contextFor(id: string, flows: Flows, caller: Context | undefined): Context {
    let isRecursive = false;
    for (let outer = caller; outer; outer = outer.caller) isRecursive ||= outer.flows === flows;
    // One copy of an allocator would make all its objects one, so it goes on being copied after the others.
    const isAffordable =
      flows.returnsPointer && this.isFresh(flows.returnsFreshIf)
        ? this.size < 2 * MAX_IN_ALL
        : !this.isFrugal && (this.contexts.get(id)?.length ?? 0) * flows.size < MAX_IN_COPIES && this.size < MAX_IN_ALL;
    const differsByCall =
      flows.returnsPointer || flows.parameters.some(({ type, storage }) => mayHoldPointer(type) || storage !== 'local');
    if (differsByCall && isAffordable && !isRecursive) return this.newContext(id, flows, caller);
    return this.shared.get(flows) ?? this.shared.set(flows, this.newContext(id, flows)).get(flows)!;
  }

  /** A variable that no flow names is an object to which nothing in view points. */
  addressesOf(context: Context, variable: Variable): Address[] {
    const { storage, addressable } = variable;
    const id = nameIn(context, variable);
    const known = mayBeAnything(variable) ? this.heap.anywhere : this.knownVariable(context, variable);
    if (known || storage === 'reference') return [...(known?.all ?? [])];
    const isOpen = addressable === true || (storage === 'static' && !this.graph.closed.has(id));
    const unnamed = this.unnamed.get(id) ?? this.unnamed.set(id, this.heap.newObject(id)).get(id)!;
    unnamed.object.hasEscaped ||= isOpen;
    return [unnamed];
  }

  private knownVariable(context: Context, { id, storage }: Variable): Addresses | undefined {
    return (storage === 'static' ? this.globals : context.variables).get(id);
  }

  private variable(context: Context, variable: Variable): Addresses {
    const known = this.knownVariable(context, variable);
    if (known) return known;
    const { heap } = this;
    const { id, storage, addressable } = variable;
    if (mayBeAnything(variable)) return heap.anywhere;
    const addresses = storage === 'reference' ? new Addresses() : heap.only(heap.newObject(nameIn(context, variable)));
    (storage === 'static' ? this.globals : context.variables).set(id, addresses);
    if (addressable || (storage === 'static' && !this.graph.closed.has(id))) heap.flow(addresses, heap.escaping);
    return addresses;
  }

  private literal(text: string): Addresses {
    const { heap, globals } = this;
    if (!this.graph.routines.has(text)) return heap.anywhere;
    if (!globals.has(text)) {
      const address = heap.newObject(text);
      address.object.isFunction = true;
      heap.whenExposed(address.object, () => this.open(text));
      globals.set(text, heap.only(address));
    }
    return globals.get(text)!;
  }

  private isFresh(freshIf: FreshIf): boolean {
    const returnsFresh = (id: string): boolean => {
      if (!this.fresh.has(id)) {
        this.fresh.set(id, false);
        this.fresh.set(id, this.graph.routines.get(id)?.every((each) => this.isFresh(each.returnsFreshIf)) ?? false);
      }
      return this.fresh.get(id)!;
    };
    return freshIf?.every(returnsFresh) ?? false;
  }

  private build(context: Context): void {
    const { values } = context;
    context.flows.sources.forEach((source, at) => {
      if (source) values[at] = this.valueOf(source, context, values);
    });
    for (const action of context.flows.actions) this.perform(action, context);
  }

  private valueOf(source: Source, context: Context, values: Addresses[]): Addresses {
    const { heap } = this;
    if (source.kind === 'variable') return this.variable(context, source.variable);
    if (source.kind === 'literal') return this.literal(source.text);
    if (source.kind === 'outside') return heap.anywhere;
    if (source.kind === 'new') return heap.only(heap.newObject(`${context.name} new ${source.number}`));
    const value = new Addresses();
    if (source.kind === 'step') {
      const view = { id: this.views++, type: source.recordType, objects: values[source.from] };
      heap.watch(view.objects, (from) => heap.add(value, heap.step(from, source.step, view)));
    } else if (source.kind === 'cast') {
      const isCast = !this.isFresh(source.freshIf);
      heap.watch(values[source.from], (from) => heap.add(value, heap.cast(from, isCast)));
    } else if (source.kind === 'load') {
      heap.watch(values[source.from], (from) => {
        const cell = heap.cellAt(from);
        cell.isLoaded ||= source.isPointer;
        heap.flow(cell.loaded, value);
      });
    } else if (source.kind === 'either') for (const arm of [source.first, source.second]) heap.flow(values[arm], value);
    else if (source.kind === 'call') {
      const called = new Set<string>();
      const call = (id: string): unknown =>
        called.size < called.add(id).size && this.call(id, source, values, context, value);
      if (source.isSlot) this.dispatch(source.callee as string, values[source.arguments[0].value], call);
      else if (typeof source.callee === 'string') call(source.callee);
      else heap.watch(values[source.callee], ({ object }) => call(object.isFunction ? object.name : ''));
    }
    return value;
  }

  /** An object that code out of view can reach may be of a class that is not in view either. */
  private dispatch(slot: string, receivers: Addresses, call: (id: string) => unknown): void {
    const { heap } = this;
    const ids = this.graph.slots.get(slot) ?? new Set(['']);
    if (slot === DESTRUCTORS && !ids.has('')) return heap.flow(receivers, this.ending);
    for (const id of ids) call(id);
    heap.watch(receivers, ({ object }) => heap.whenExposed(object, () => call('')));
  }

  /** Any destructor may run on the records among what ends, and among all that it points to. False if none is new. */
  private runDestructors(): boolean {
    const { heap, destroyed } = this;
    const { size } = destroyed.all;
    const reached = new Set(this.ending.all);
    const seen = new Set<HeapObject>();
    for (const address of reached) {
      const { object } = address;
      if (object.types.size > 0) heap.add(destroyed, address);
      if (seen.size === seen.add(object).size || object.isOutside) continue;
      for (const { stored } of object.cells.values()) for (const target of stored.all) reached.add(target);
    }
    return destroyed.all.size > size;
  }

  private call(
    id: string,
    { arguments: given, isLent }: { arguments: Operand[]; isLent?: boolean },
    values: Addresses[],
    caller: Context | undefined,
    result: Addresses,
  ): void {
    const { heap } = this;
    const definitions = this.graph.routines.get(id);
    const sink = !definitions && isLent ? heap.lent : heap.escaping;
    const escape = ({ value, isRecord }: Operand): void =>
      isRecord ? this.escapeContents(values[value]) : heap.flow(values[value], sink);
    if (!definitions?.every(({ parameters }) => parameters.length <= given.length)) {
      if (definitions) this.open(id);
      given.forEach(escape);
      return heap.flow(heap.anywhere, result);
    }
    for (const flows of definitions) {
      const callee = this.contextFor(id, flows, caller);
      given.forEach((operand, at) => {
        const parameter = flows.parameters.at(at);
        if (!parameter || (parameter.storage !== 'reference' && !mayHoldPointer(parameter.type))) escape(operand);
        else this.bind(callee, parameter, values[operand.value], operand.isRecord);
      });
      heap.flow(this.variable(callee, flows.result), result);
    }
  }

  private bind(callee: Context, parameter: Variable, value: Addresses, isRecord = false): void {
    const addresses = this.variable(callee, parameter);
    if (parameter.storage !== 'reference') return this.store(addresses, value, isRecord, false);
    this.heap.flow(value, addresses === this.heap.anywhere ? this.heap.escaping : addresses);
  }

  private store(places: Addresses, value: Addresses, isRecord: boolean, isFresh: boolean): void {
    const { heap } = this;
    const copy = (to: Address): void => heap.watch(value, (from) => heap.copy(from, to));
    heap.watch(places, isRecord ? copy : (at) => heap.store(at, value, isFresh));
  }

  private escapeContents(records: Addresses): void {
    const { heap } = this;
    heap.watch(records, (record) => heap.flow(heap.cellAt(record).loaded, heap.escaping));
  }

  private perform(action: Action, { values, flows }: Context): void {
    const { heap } = this;
    if (action.kind === 'escape') heap.flow(values[action.value], action.isLent ? heap.lent : heap.escaping);
    else if (action.kind === 'elision')
      heap.watch(values[action.value], ({ object }) => heap.elide(object, values[action.at]));
    else if (action.kind === 'swap') this.swaps.push(action.places.map((at) => values[at]));
    else if (action.kind === 'bytes')
      heap.watch(values[action.at], (at) => (at.isCast || !action.onlyIfCast) && (heap.cellAt(at).holdsBytes = true));
    else {
      const { value, isRecord = false } = action.stored;
      this.store(values[action.at], values[value], isRecord, this.isFresh(action.freshIf));
      const place = flows.sources[action.at];
      if (!isRecord && !(place?.kind === 'variable' && place.variable.storage === 'local'))
        heap.kept.add(values[value]);
    }
  }
}

const nameIn = (context: Context, { id, storage }: Variable): string =>
  storage === 'static' ? id : `${context.name} ${id}`;

/** Another file may lay its storage out under other names, or it may be a macro. */
const mayBeAnything = ({ blockPart, undeclared }: Variable): boolean =>
  blockPart !== undefined || undeclared !== undefined;
