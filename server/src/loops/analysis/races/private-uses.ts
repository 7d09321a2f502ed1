import type { Race } from '../../../protocol/loops';
import type { Span } from '../../ir';
import { accessesTo, readAfter } from '../dependences/coverage';
import type { Findings } from '../dependences/findings';
import { exposedReads, isNamedIn } from '../dependences/variables';
import type { Base } from '../model/locations';
import type { Access, RegionInstance } from '../model/routine-model';
import { clausesNamed, isConstruct, regionsAround, takesClauses } from './constructs';

/** Private scalars that are read before they are set, or whose last value is wanted after the loop. */
export function misusedPrivates(findings: Findings, directive: RegionInstance): Race<Span>[] {
  if (!takesClauses(directive.directive)) return [];
  const listedIn = (region: RegionInstance, ...names: string[]): Base[] =>
    clausesNamed(region, ...names).flatMap(({ bases }) => bases);
  const team = regionsAround({ region: directive }).find((region) => isConstruct(region, 'parallel'));
  const isSetInTeam = (base: Base): boolean =>
    accessesTo(findings.loop.trace, base).some(
      (access) =>
        (access.isWrite || access.type.kind === 'aggregate') &&
        access.time > team!.start &&
        access.time < directive.start,
    );
  const initialised = listedIn(directive, 'firstprivate', 'linear', 'reduction');
  const fromTeam = team && team !== directive ? listedIn(team, 'private').filter((base) => !isSetInTeam(base)) : [];
  const unset = [...listedIn(directive, 'private', 'lastprivate'), ...fromTeam].filter(
    (base) => !initialised.includes(base),
  );
  const index = isConstruct(directive, 'simd', 'loop') ? undefined : findings.loop.index?.base;
  const keptAfter = listedIn(directive, 'lastprivate', 'linear');
  const dropped = [...listedIn(directive, 'private', 'firstprivate'), ...(index ? [index] : [])].filter(
    (base) => !keptAfter.includes(base),
  );
  const scalars = (bases: Base[]): Base[] =>
    [...new Set(bases)].filter(
      (base) =>
        base.variable?.type.kind !== 'aggregate' && !findings.obstacles.some(({ touches }) => touches.includes(base)),
    );
  return [
    ...scalars(unset).flatMap((base) =>
      base === findings.loop.index?.base ? [] : readBeforeSet(findings, base, directive),
    ),
    ...scalars(dropped).flatMap((base) => neededAfter(findings, base)),
  ];
}

const usesOf = ({ accesses, loop }: Findings, base: Base): Access[] =>
  accesses.filter((access) => access.location.base === base && isNamedIn(loop, access));

function readBeforeSet(findings: Findings, base: Base, { directive }: RegionInstance): Race<Span>[] {
  const uses = usesOf(findings, base);
  const read = exposedReads(findings, uses).find(({ time }) => !uses.some((use) => use.isWrite && use.time < time));
  if (!read) return [];
  const cure = read.update ? `reduction(${read.update}:${base.name})` : `firstprivate(${base.name})`;
  const message = `\`${base.name}\` is private, so it has no value when this reads it. Set it first, or use \`${cure}\`.`;
  return [
    {
      kind: 'uninitialised-private',
      certain: true,
      variable: base.name,
      message,
      source: directive.span,
      sink: read.span,
      witness: null,
    },
  ];
}

function neededAfter(findings: Findings, base: Base): Race<Span>[] {
  const { model, loop } = findings;
  const write = usesOf(findings, base).findLast(({ isWrite }) => isWrite);
  const read = write && readAfter(model, base, loop, false);
  if (!read || read.time < loop.end || read.type.kind === 'aggregate') return [];
  const isSetBetween = accessesTo(loop.trace, base).some(
    (use) => (use.isWrite || use.type.kind === 'aggregate') && use.time > loop.end && use.time < read.time,
  );
  if (isSetBetween) return [];
  const cure =
    write.update && base !== loop.index?.base ? `reduction(${write.update}:${base.name})` : `lastprivate(${base.name})`;
  const message = `\`${base.name}\` is private to the loop, so this does not read what the loop stored in it. Use \`${cure}\`.`;
  return [
    {
      kind: 'lost-private',
      certain: true,
      variable: base.name,
      message,
      source: write.span,
      sink: read.span,
      witness: null,
    },
  ];
}
