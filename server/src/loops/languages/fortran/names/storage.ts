import type { BlockPart } from '../../../ir';
import { gcd } from '../../../math/integers';
import type { Designator } from '../syntax/expressions';
import { constantOf, constantShapeOf, sizeOf } from './constants';
import { type Entity, typeOf } from './entities';
import type { Scope } from './scope';

/** The bytes that a variable takes in a COMMON block, or in a group of EQUIVALENCEd names. NaN stands for unknown. */
export interface Cell {
  area: string;
  start: number;
  size: number;
  elementSize: number;
  /** It starts no earlier than this, even if `start` is unknown. */
  earliest: number;
  /** Equal for the members of different units that are the same variable under another name. */
  key: string;
}

/** Gives a cell to each variable that is in COMMON or EQUIVALENCE. */
export function layOut(scope: Scope): void {
  for (const [block, members] of scope.commons) {
    let [start, earliest, layout] = [0, 0, ''];
    for (const [position, member] of members.entries()) {
      const cell = (member.cell = cellOf(member, `/${block}/`, start));
      // Past a member of unknown size, only the same declarations are known to give the same place.
      if (Number.isNaN(start + cell.size)) cell.key = `${(layout ||= declarationsOf(scope, members))} ${position}`;
      cell.earliest = earliest;
      start += cell.size;
      earliest = start || earliest;
    }
  }
  const groups = new Map<Entity, Entity[]>();
  for (const list of scope.equivalences) for (const other of list.slice(1)) join(scope, list[0], other, groups);
}

const declarationsOf = (scope: Scope, members: Entity[]): string =>
  JSON.stringify(
    members.map((member) => [member.name, { ...typeOf(member), scope: undefined }, member.dimensions]),
    (key, value: unknown) => (/span|spelling/i.test(key) ? undefined : typeof value === 'bigint' ? `${value}` : value),
  ) + scope.uses.map(({ module }) => module).join();

function cellOf(entity: Entity, area: string, start: number): Cell {
  const type = typeOf(entity);
  const elementSize = (entity.attributes.has('pointer') ? undefined : sizeOf(type)) ?? NaN;
  const extents = constantShapeOf(entity)?.map(({ extent }) => extent) ?? [NaN];
  const size = extents.reduce((product, extent) => product * extent, elementSize);
  return {
    area,
    start,
    size,
    elementSize,
    earliest: -Infinity,
    key: `${start} ${type.base}*${elementSize}(${extents.join()})`,
  };
}

/** Moves the group of one name so that the two designators start at the same byte. A COMMON block never moves. */
function join(scope: Scope, first: Designator, second: Designator, groups: Map<Entity, Entity[]>): void {
  const [anchor, moved] = [first, second]
    .map(({ parts: [part] }) => {
      const entity = scope.declare(part);
      const cell = (entity.cell ??= cellOf(entity, `${scope.id}=${entity.name}`, 0));
      if (!cell.key.startsWith('=')) cell.key = `=${scope.id} ${entity.name}`;
      if (!groups.has(entity)) groups.set(entity, [entity]);
      return { cell, group: groups.get(entity)!, at: cell.start + offsetIn(entity, part) };
    })
    .sort((one, other) => Number(isCommon(other.cell)) - Number(isCommon(one.cell)));
  if (anchor.group === moved.group) return;
  for (const entity of moved.group) {
    Object.assign(entity.cell!, { area: anchor.cell.area, start: entity.cell!.start + anchor.at - moved.at });
    anchor.group.push(entity);
    groups.set(entity, anchor.group);
  }
}

export const isCommon = ({ area }: Cell): boolean => area.startsWith('/');

function offsetIn(entity: Entity, { lists: [subscripts, substring] }: Designator['parts'][0]): number {
  if (!subscripts) return 0;
  const shape = constantShapeOf(entity);
  if (substring || shape?.length !== subscripts.length) return NaN;
  const position = shape.reduceRight(
    (sum, { lower, extent }, at) => sum * extent + Number(constantOf(subscripts[at].node, entity.scope)) - lower,
    0,
  );
  return position * entity.cell!.elementSize;
}

export const cellsOf = (scope: Scope): Cell[] => [...scope.entities.values()].flatMap(({ cell }) => cell ?? []);

/** The declarations that place a cell, if its offset cannot be worked out. */
const layoutOf = ({ key }: Cell): string | undefined =>
  key.startsWith('[') ? key.slice(0, key.lastIndexOf(' ')) : undefined;

function bytesOf({ start, size, earliest }: Cell): [number, number] {
  const first = Number.isNaN(start) ? Math.max(0, earliest) : start;
  return [first, Number.isNaN(start + size) ? Number.MAX_SAFE_INTEGER : start + size];
}

function overlap(first: Cell, second: Cell): boolean {
  if (first.key === second.key) return false;
  if (layoutOf(first) !== undefined && layoutOf(first) === layoutOf(second)) return false;
  const isBefore = (one: Cell, other: Cell): boolean =>
    one.start + one.size <= (Number.isNaN(other.start) ? other.earliest : other.start);
  return !isBefore(first, second) && !isBefore(second, first);
}

/**
 * All the views of each area. A cell that no other overlaps is a variable of its own. The rest are ranges of one array,
 * whose elements are the greatest number of bytes that divides all their sizes and offsets. The file that is analysed
 * adds its cells first: one of another file that overlaps them comes too late to be followed.
 */
export class Areas {
  private readonly cells = new Map<string, Map<string, Cell>>();
  private readonly units = new WeakMap<Cell, number | 'alone' | 'unknown'>();

  /** Takes all the cells of some areas, as a new version of their unit lays them out. */
  replace(cells: Cell[]): void {
    for (const { area } of cells) this.cells.delete(area);
    cells.forEach((cell) => this.add(cell));
  }

  add(cell: Cell): void {
    if (!this.cells.has(cell.area)) this.cells.set(cell.area, new Map());
    this.cells.get(cell.area)!.set(cell.key, cell);
  }

  unitOf(cell: Cell): number | 'alone' | 'unknown' {
    if (!this.units.has(cell)) this.units.set(cell, this.measure(cell));
    return this.units.get(cell)!;
  }

  /** What the cell's variable takes of its COMMON block, for other files to compare their layouts with. */
  blockPartOf(cell: Cell): BlockPart {
    if (this.unitOf(cell) === 'alone') return { block: cell.area, bytes: [bytesOf(cell)], layout: layoutOf(cell) };
    return { block: cell.area, bytes: [cell, ...this.overlappingIn(cell.area)].map(bytesOf) };
  }

  private overlappingIn(area: string): Cell[] {
    const cells = [...this.cells.get(area)!.values()];
    return cells.filter((one) => cells.some((other) => overlap(one, other)));
  }

  private measure(cell: Cell): number | 'alone' | 'unknown' {
    const cells = [...(this.cells.get(cell.area)?.values() ?? [])];
    if (!cells.some((other) => overlap(cell, other))) {
      this.add(cell);
      return 'alone';
    }
    if (!this.cells.get(cell.area)!.has(cell.key) || Number.isNaN(cell.start + cell.size)) return 'unknown';
    const shared = this.overlappingIn(cell.area);
    const sizes = shared.flatMap(({ start, elementSize }) => [start, elementSize]).filter(Number.isSafeInteger);
    return Number(sizes.map(BigInt).reduce(gcd, 0n));
  }
}
