// What a condition calls an object. The walk names it after the first place that pointed to it, which after a swap
// points elsewhere.
import { inSameObject, isExposed, type Reference } from '../alias';
import { ENDLESS } from '../model/endless';
import {
  type Base,
  isPointer,
  type Location,
  objectKey,
  objectLength,
  objectName,
  prefixOf,
  shapeKey,
  type Value,
} from '../model/locations';
import type { Access, Event } from '../model/routine-model';
import { isStandIn, UNNAMED } from '../model/stand-ins';
import { spelling, variablesAt } from '../model/visible-variables';
import { accessesTo } from './coverage';
import type { Findings } from './findings';

/** By location and by object, since a loop of many pointers asks for each name once for every other. */
const known = new WeakMap<Findings, Map<Location | string, string>>();

/** Names that lead to the two objects while the loop runs. A pointer that may lead to either does not tell them apart. */
export function namesInLoop(findings: Findings, ...references: Reference[]): string[] {
  const names = references.map((each) => nameInLoop(findings, each));
  return names[0] === names[1] && !inSameObject(references[0].location, references[1].location)
    ? references.map(({ location }) => objectName(location))
    : names;
}

function nameInLoop(findings: Findings, { location }: Reference): string {
  const [, member] = location.path;
  if (objectName(location) === 'this' && member?.kind === 'field') return `this->${member.name}`;
  const names = known.get(findings) ?? known.set(findings, new Map()).get(findings)!;
  if (names.has(location)) return names.get(location)!;
  const versions = location.path.flatMap((step) => (step.kind === 'follow' ? step.version : []));
  const key = `${objectKey(location)} ${versions.join()}`;
  if (!names.has(key)) names.set(key, chooseName(findings, location));
  return names.set(location, names.get(key)!).get(key)!;
}

function chooseName(findings: Findings, location: Location): string {
  const first = objectName(location);
  // A cast keeps the name of what it was made from, for no condition could keep those two apart.
  const [source] = (objectLength(location) === 0 && location.base.castOf) || [];
  if (source && objectName(source) === first) return chooseName(findings, source);
  const isUnnamed = isStandIn(first);
  if (!isUnnamed && !mayBeOutdated(findings, location) && !isHidden(findings, location)) return first;
  const { loop } = findings;
  const variables = variablesAt(findings.model, loop);
  const isVisible = (base: Base): boolean =>
    base.madeAt < loop.start && variables.get(spelling(findings.model, base.name))?.base === base;
  const holders = [...loop.fixedValues()]
    .filter(([base, value]) => isVisible(base) && pointsInto(findings, value, location))
    .map(([{ name }]) => name);
  if (holders.includes(first)) return first;
  // The store that a condition is about may be elsewhere in the nest.
  const uses = (isUnnamed ? accessesTo(loop.trace, location.base) : findings.accesses).filter((access) =>
    isInSameVersion(access.location, location),
  );
  const written = uses
    .filter((access) => !isThroughMacro(findings, access))
    .map((access) => findings.nameOf(access))
    .filter((name) => name !== first || !isUnnamed);
  // A pointer that is set in the loop says less than the table that it is taken from.
  const isSetInLoop = (name: string): boolean =>
    findings.accesses.some(({ isWrite, location: { base, path } }) => isWrite && !path.length && base.name === name);
  const isOneRow = location.path
    .slice(0, objectLength(location))
    .every((step) => step.kind !== 'index' || step.index.isConstant);
  const steady = written.find((name) => holders.includes(name) || (isOneRow && !isSetInLoop(name)));
  return steady ?? holders.at(0) ?? (isUnnamed ? (written.at(0) ?? describe(findings, uses, first)) : first);
}

/** As in `ROWS(m)[i]`. `ROWS` would be the name of every `m`'s array. */
const isThroughMacro = ({ model }: Findings, { callee, span }: Access): boolean =>
  !callee && model.semantics.subscripts === 'brackets' && /^[\w$]+\s*\(/.test(model.textOf(span));

/** For an object that no plain name leads to: the expression that is subscripted, or else the function that uses it. */
function describe({ model }: Findings, uses: Access[], unnamed: string): string {
  const [array] = uses.flatMap(
    ({ callee, span }) => (!callee && /^\((\*[\w.>-]+)\)\[[^\]]*\]$/.exec(model.textOf(span))?.[1]) || [],
  );
  const callee = uses.find((access) => access.callee)?.callee;
  return array ?? (callee ? `${unnamed} in ${callee}` : unnamed);
}

const isInSameVersion = (one: Location, other: Location): boolean =>
  inSameObject(one, other) &&
  one.path.every((step, at) => step.kind !== 'follow' || step.version === (other.path[at] as typeof step).version);

function pointsInto({ model }: Findings, value: Value, location: Location): boolean {
  if (isPointer(value)) return value.length === 1 && isInSameVersion(value[0].location, location);
  const length = objectLength(location);
  const step = location.path[length - 1];
  if (step?.kind !== 'follow') return location.base.pointer?.equals(value) ?? false;
  const from = model.symbols.infoOf(value)?.loadedFrom;
  return from?.version === step.version && shapeKey(from.location) === shapeKey(location, length - 1);
}

/** What became of the place after which an object is named, by the time of the loop. */
interface NameHistory {
  /** When it was first seen to lead to the object. */
  since: number;
  /** When code out of view could first set it again. */
  doubtedAt?: number;
  isSetAgain?: boolean;
}

function historyOf({ model, loop }: Findings, location: Location): NameHistory {
  const { base } = location;
  const length = objectLength(location);
  const info = base.pointer && model.symbols.infoOf(base.pointer);
  const holder =
    length > 0 ? prefixOf(location, length - 1) : (info?.loadedFrom?.location ?? info?.heldIn ?? base.heldIn);
  if (!holder) return { since: base.madeAt };
  const key = shapeKey(holder);
  const step = location.path[length - 1];
  const version = step?.kind === 'follow' ? step.version : info?.loadedFrom?.version;
  const loads = loop.trace.pointerLoads.filter(
    (load) => load.time < loop.end && load.version === version && shapeKey(load.location) === key,
  );
  const isSince = ({ time }: Event): boolean => time > (loads.at(-1)?.time ?? -1) && time < loop.end;
  const isReachable = holder.path.length > 0 || isExposed(holder.base);
  return {
    since: loads.at(0)?.time ?? base.madeAt,
    doubtedAt: isReachable ? loop.trace.obstacles.find(isSince)?.time : undefined,
    isSetAgain: accessesTo(loop.trace, holder.base).some(
      (access) => access.isWrite && isSince(access) && key.startsWith(shapeKey(access.location)),
    ),
  };
}

function mayBeOutdated(findings: Findings, location: Location): boolean {
  const { doubtedAt, isSetAgain = false } = historyOf(findings, location);
  return isSetAgain || doubtedAt !== undefined;
}

/** Whether the name of the pointer that first led to the object belongs to another variable at the loop. */
function isHidden(findings: Findings, location: Location): boolean {
  const { model, loop } = findings;
  const { name, pointer } = location.base;
  const first = pointer && objectLength(location) === 0 && model.symbols.infoOf(pointer)?.loadedFrom?.location.base;
  const meaning = first && variablesAt(model, loop).get(spelling(model, name));
  return !!meaning && !!meaning.value && meaning.base !== first && !pointsInto(findings, meaning.value, location);
}

function isFromCall({ model }: Findings, location: Location): boolean {
  const { kind, pointer } = location.base;
  return kind === 'target' && objectLength(location) === 0 && !(pointer && model.symbols.infoOf(pointer)?.name);
}

/**
 * Other names by which a fact may keep two objects apart: those that led to both at one moment, if no code in view has
 * set them since; and "a pointer", for one that the routine got from a call.
 */
export function otherNames(findings: Findings, ...references: Reference[]): string[][] {
  const locations = references.map(({ location }) => location);
  const names = locations.map(objectName);
  const histories = locations.map((location) => historyOf(findings, location));
  const latest = Math.max(...histories.map(({ since }) => since));
  const wereTogether =
    !locations.some((location) => isHidden(findings, location)) &&
    histories.every(({ doubtedAt = ENDLESS, isSetAgain }) => !isSetAgain && latest < doubtedAt);
  const inLoop = namesInLoop(findings, ...references);
  const unnamed = locations.flatMap((location, at) =>
    isFromCall(findings, location) ? [inLoop.with(at, UNNAMED.target)] : [],
  );
  return [...(wereTogether ? [names] : []), ...unnamed].filter(([first, second]) => first !== second);
}
