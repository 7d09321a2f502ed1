// Promela has only numbers and arrays of them, so every value is laid out as a run of cells. A set or a queue is its
// size and then room for ITEMS items. Cells that are not in use are 0, so that equal values give equal states.
import { isCounter, isScalar, partsOf } from '../../rules';
import type { Type } from '../../rules';
import type { Code } from './code';

export interface Place {
  array: string;
  offset: string;
  type: Type;
}

export const isList = ({ kind }: Type): boolean => kind === 'set' || kind === 'queue';
export const scalarsIn = (type: Type): Type[] => (isScalar(type) ? [type] : partsOf(type).flatMap(scalarsIn));

export function sum(...terms: string[]): string {
  const constant = terms.reduce((total, term) => total + (Number(term) || 0), 0);
  const rest = terms.filter((term) => Number.isNaN(Number(term)));
  return [...rest, ...(constant !== 0 || rest.length === 0 ? [constant] : [])].join(' + ');
}

export function times(count: string, width: string): string {
  const factor = (term: string): string => (/^\w+$/.test(term) ? term : `(${term})`);
  return width === '1' ? count : `${factor(count)} * ${factor(width)}`;
}

export function widthOf(type: Type): string {
  if (isScalar(type)) return '1';
  const width = sum(...partsOf(type).map(widthOf));
  return type.kind === 'tuple' ? width : type.kind === 'map' ? times('N', width) : sum('1', times('ITEMS', width));
}

/** The narrowest Promela type for the cells of all these. */
export function cellTypeOf(types: Type[]): string {
  const bounds = types.flatMap(scalarsIn).flatMap((type) => {
    if (type.kind === 'number') return isCounter(type) ? [-1] : [type.low, type.high];
    return type.kind === 'enum' ? [type.members.length] : type.kind === 'site' && type.optional ? [-2] : [];
  });
  if (bounds.every((bound) => bound >= 0 && bound < 2 ** 8)) return 'byte';
  return bounds.every((bound) => Math.abs(bound) < 2 ** 15) ? 'short' : 'int';
}

/** The value of a scalar, or the size of a set or a queue. */
export const cellOf = ({ array, offset }: Place, further = '0'): string => `${array}[${sum(offset, further)}]`;

/** For a tuple, `index` must be a numeral. */
export function itemOf({ array, offset, type }: Place, index: string): Place {
  const parts = partsOf(type);
  if (type.kind === 'tuple')
    return { array, offset: sum(offset, ...parts.slice(0, Number(index)).map(widthOf)), type: parts[Number(index)] };
  return { array, offset: sum(offset, isList(type) ? '1' : '0', times(index, widthOf(parts[0]))), type: parts[0] };
}

export class Places {
  constructor(private readonly code: Code) {}

  temporary(name: string, type: Type): Place {
    return { array: this.code.temporary(name, widthOf(type)), offset: '0', type };
  }

  private eachCell(type: Type, write: (index: string) => string): void {
    if (isScalar(type)) this.code.say(write('0'));
    else this.code.repeat(widthOf(type), (index) => this.code.say(write(index)));
  }

  copy(to: Place, from: Place): void {
    this.eachCell(to.type, (index) => `${cellOf(to, index)} = ${cellOf(from, index)}`);
  }

  clear(place: Place): void {
    this.eachCell(place.type, (index) => `${cellOf(place, index)} = 0`);
  }

  eachItem(place: Place, visit: (item: Place, index: string) => void): void {
    const { type } = place;
    const at = (index: string): void => visit(itemOf(place, index), index);
    if (type.kind === 'tuple') type.items.forEach((_, index) => at(String(index)));
    else this.code.repeat(isList(type) ? cellOf(place) : 'N', at);
  }

  /** Visits the cells whose type is `wanted`. */
  eachScalar(place: Place, wanted: (type: Type) => boolean, visit: (cell: string, type: Type) => void): void {
    if (!scalarsIn(place.type).some(wanted)) return;
    if (isScalar(place.type)) visit(cellOf(place), place.type);
    else this.eachItem(place, (item) => this.eachScalar(item, wanted, visit));
  }

  /** Copies a value into the state. */
  keep(to: Place, from: Place): void {
    this.eachScalar({ ...from, type: to.type }, isCounter, (cell) =>
      this.code.say(`out_of_room = out_of_room || ${cell} > MOST_COUNTER`),
    );
    this.copy(to, from);
  }

  /** A number that is below, at or above 0 as `a` comes before, equals or follows `b` in a dictionary. */
  compare(a: Place, b: Place): string {
    const { code } = this;
    if (isScalar(a.type)) return `(${cellOf(a)} - ${cellOf(b)})`;
    const order = code.keep('order', '0');
    const decide = (left: Place, right: Place): void => {
      const { type } = left;
      if (!isScalar(type)) {
        const next = (item: Place, index: string): void => decide(item, itemOf(right, index));
        this.eachItem(left, (item, index) =>
          isList(type) ? code.when(`${index} < ${cellOf(right)}`, () => next(item, index)) : next(item, index),
        );
      }
      if (isScalar(type) || isList(type))
        code.say(`${order} = (${order} != 0 -> ${order} : ${cellOf(left)} - ${cellOf(right)})`);
    };
    decide(a, { ...b, type: a.type });
    return order;
  }

  /** Where the item first stands in a set or a queue, or -1. */
  find(list: Place, item: Place): string {
    const { code } = this;
    const found = code.keep('found', '-1');
    this.eachItem(list, (other, index) =>
      code.say(`${found} = (${found} < 0 && ${this.compare(item, other)} == 0 -> ${index} : ${found})`),
    );
    return found;
  }

  /** To the end of a queue, or to its place in a set. The item must not be a part of the list. */
  insert(list: Place, item: Place): void {
    const { code } = this;
    const size = cellOf(list);
    const putAt = (position: string): void =>
      code.ifRoom(`${size} < ITEMS`, () => {
        if (position !== size)
          code.repeat(`${size} - ${position}`, (index) =>
            this.copy(itemOf(list, `${size} - ${index}`), itemOf(list, `${size} - ${index} - 1`)),
          );
        this.keep(itemOf(list, position), item);
        code.say(`${size}++`);
      });
    if (list.type.kind === 'queue') return putAt(size);
    code.when(`${this.find(list, item)} < 0`, () => {
      const position = code.keep('position', '0');
      this.eachItem(list, (other) => code.say(`${position} = ${position} + (${this.compare(item, other)} > 0)`));
      putAt(position);
    });
  }

  removeAt(list: Place, position: string): void {
    const size = cellOf(list);
    this.code.say(`${size}--`);
    this.code.repeat(`${size} - ${position}`, (index) =>
      this.copy(itemOf(list, `${position} + ${index}`), itemOf(list, `${position} + ${index} + 1`)),
    );
    this.clear(itemOf(list, size));
  }
}
