// The values of each type, numbered from 0. Counters and queues have no end, so only their smallest values are here.
import { NIL, NONE } from '../../../protocol/trace';
import { everythingIn, isCounter, partsOf, toSet } from '../../../rules';
import type { Program, Type, Value } from '../../../rules';

const LEAST_COUNTER_TRIED = 3;
const MOST_COUNTER_TRIED = 20;
/** No search gets further, and sums stay exact. */
const MOST_VALUES = 2 ** 40;

export const isEndless = (type: Type): boolean =>
  isCounter(type) || type.kind === 'queue' || partsOf(type).some(isEndless);

export class Domains {
  readonly mostCounter: number;
  /** What a `site?` can be besides a site. */
  private readonly blanks: number[];

  constructor(
    program: Program,
    private readonly size: number,
  ) {
    const literals = everythingIn(program).filter((node) => node.kind === 'literal');
    const numbers = literals.flatMap(({ type, value }) => (type.kind === 'number' ? [(value as number) + 1] : []));
    this.mostCounter = Math.min(MOST_COUNTER_TRIED, Math.max(LEAST_COUNTER_TRIED, ...new Set(numbers)));
    this.blanks = literals.some(({ type, value }) => type.kind === 'site' && value === NONE) ? [NIL, NONE] : [NIL];
  }

  count(type: Type): number {
    return Math.min(MOST_VALUES, this.exactCount(type));
  }

  private exactCount(type: Type): number {
    const { size } = this;
    switch (type.kind) {
      case 'number':
        return isCounter(type) ? this.mostCounter + 1 : type.high - type.low + 1;
      case 'site':
        return size + (type.optional ? this.blanks.length : 0);
      case 'enum':
        return type.members.length;
      case 'set':
        return 2 ** this.count(type.item);
      case 'map':
        return this.count(type.item) ** size;
      case 'queue': {
        // Of up to one item a site: 1 + c + c² + … + cⁿ.
        const items = this.count(type.item);
        return Array.from({ length: size }).reduce((sum: number) => 1 + items * sum, 1);
      }
      case 'tuple':
        return type.items.reduce((product, item) => product * this.count(item), 1);
      default:
        return 2;
    }
  }

  valueAt(type: Type, index: number): Value {
    const digit = (base: number): number => {
      const lowest = index % base;
      index = (index - lowest) / base;
      return lowest;
    };
    const next = (item: Type): Value => this.valueAt(item, digit(this.count(item)));
    const items: Value[] = [];
    switch (type.kind) {
      case 'number':
        return type.low + index;
      case 'site':
        return type.optional ? (this.blanks[index] ?? index - this.blanks.length) : index;
      case 'set':
        for (let item = 0; index > 0; item++) if (digit(2)) items.push(this.valueAt(type.item, item));
        return type.item.kind === 'site' && !type.item.optional ? items : toSet(items);
      case 'queue':
        while (index-- > 0) items.push(next(type.item));
        return items;
      case 'map':
        return Array.from({ length: this.size }, () => next(type.item));
      case 'tuple':
        return type.items.map(next);
      default:
        return index;
    }
  }
}
