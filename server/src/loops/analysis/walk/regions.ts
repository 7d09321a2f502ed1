import type { Expression, Statement, Type, Variable } from '../../ir';
import { ENDLESS } from '../model/endless';
import { type Base, indicesOf, isPointer, type Location, type Value } from '../model/locations';
import type { RegionInstance } from '../model/routine-model';
import { evaluateNumber } from './expressions';
import { isExclusive } from './locks';
import { resolve } from './places';
import { execute } from './statements';
import type { Walk } from './walk';

/** Makes a walk run directives as threads do. Without it, a walk runs their statements in order. */
export interface Threading {
  /** Some construct may outlast its statement, or maps arrays to a device, so what happens to arrays after it matters too. */
  readonly followsArraysOut: boolean;
  /** Whether anything may run beside this point. */
  hasCompany(walk: Walk): boolean;
  runRoutine(walk: Walk): void;
  runRegion(walk: Walk, region: Statement & { kind: 'region' }): void;
  /** The private copy that the name stands for, if any. `namedWith` is that of the place. */
  copyOf(walk: Walk, variable: Variable, namedWith?: Variable): Location | undefined;
  /** What a read gives, if other threads may have stored there. */
  contendedValue(walk: Walk, location: Location, type: Type): Value | undefined;
  /** Runs `apply` for a callee that ends its barrier phase, if the call also begins one. */
  inOwnPhases(walk: Walk, apply: () => Value | string | undefined): Value | string | undefined;
  callRuntime(walk: Walk, call: Expression & { kind: 'runtime' }): Value;
}

export function executeRegion(walk: Walk, { directive, body }: Statement & { kind: 'region' }): void {
  const { region: parent, loop, state, written } = walk;
  const start = walk.clock++;
  walk.upheavals++;
  const clauses = directive.clauses.map((clause) => ({
    clause,
    bases: clause.variables.map((variable) => walk.locate(variable).base),
    parts: (clause.places ?? []).flatMap((place) => resolve(walk, place).targets.map(({ location }) => location)),
    value: clause.value && state.live ? evaluateNumber(walk, clause.value) : undefined,
  }));
  const inCallee = walk.frame.caller !== undefined;
  const region: RegionInstance = {
    directive,
    parent,
    loop,
    guard: walk.state.guard,
    clauses,
    inCallee,
    start,
    end: ENDLESS,
  };
  if (walk.recording) walk.trace.regions.push(region);
  if (directive.constructs.includes('parallel') && !parent) forgetThreadNumbers(walk);
  walk.region = region;
  walk.written = new Set();
  execute(walk, body);
  // Several threads, or private copies, leave other values behind than one run does.
  const inside = walk.written;
  walk.written = written;
  walk.region = parent;
  for (const base of inside) {
    if (isExclusive(region) || base.madeAt > start) written.add(base);
    else walk.forget(base);
    if (isExclusive(region) && parent?.directive.constructs.at(-1) === 'parallel') takeTicket(walk, base);
  }
  region.end = walk.clock++;
}

function isThreaded({ symbols }: Walk, value: Value): boolean {
  const numbers = isPointer(value) ? value.flatMap(({ location }) => indicesOf(location)) : [value];
  return numbers.some((number) => symbols.isThreaded(number));
}

/** A thread number from before a team starts is the same for all the team. */
function forgetThreadNumbers(walk: Walk): void {
  if (!walk.threadNumber) return;
  for (const [base, value] of walk.state.values.entries()) {
    if (base.variable!.threadPrivate || !isThreaded(walk, value)) continue;
    walk.escape(value);
    walk.state.values.set(base, walk.anyValueOf(base));
  }
}

/** What each thread of a team takes for itself in its turn, as with `id = next++`, is not what the first takes. */
function takeTicket(walk: Walk, base: Base): void {
  if (base.variable!.type.kind !== 'integer' || isThreaded(walk, walk.valueOf(base))) return;
  const ticket = walk.anyValueOf(base);
  if (isThreaded(walk, ticket)) walk.setValue(base, walk.markUnique(ticket));
}
