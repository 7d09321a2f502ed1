import { runInThisContext } from 'node:vm';
import { type Nest, printHeader, SIZES } from './generate';

const MAX_STEPS = 5000;
const ENDLESS = new Error('The nest does not end');

/**
 * A function that runs the nest at some sizes. It tells, for each loop, whether two of its iterations collided in an
 * execution that began with its condition true; `undefined` if the nest does not end.
 */
export function runnerOf({ preamble, headers, writes, read }: Nest, conditions: string[]) {
  const opened = headers.map(
    (header, at) => `begin(${at}, ${conditions[at]}); ${printHeader(header, 'let')} { next(${at});`,
  );
  const touches = [...(read ? [`touch(${read}, false);`] : []), ...writes.map((write) => `touch(${write}, true);`)];
  const nest = runInThisContext(`(begin, next, touch, MIN, DIV, ${SIZES}) => {
    let w = nx; ${preamble.join(';')}; ${opened.join('')} ${touches.join('')} ${'}'.repeat(headers.length)} }`);

  return (sizes: number[]) => {
    const collided = headers.map(() => false);
    const running: { counts: boolean; iteration: number; read: Map<number, number>; written: Map<number, number> }[] =
      [];
    let steps = 0;
    const begin = (at: number, counts: boolean) =>
      (running[at] = { counts, iteration: 0, read: new Map(), written: new Map() });
    const next = (at: number) => {
      if (++steps > MAX_STEPS) throw ENDLESS;
      running[at].iteration++;
    };
    const touch = (element: number, isWrite: boolean) =>
      running.forEach(({ counts, iteration, read, written }, at) => {
        const rivals = isWrite ? [read, written] : [written];
        collided[at] ||= counts && rivals.some((first) => (first.get(element) ?? iteration) < iteration);
        const own = isWrite ? written : read;
        if (!own.has(element)) own.set(element, iteration);
      });
    try {
      nest(begin, next, touch, Math.min, (a: number, b: number) => Math.trunc(a / b), ...sizes);
    } catch (error) {
      if (error === ENDLESS) return undefined;
      throw error;
    }
    return collided;
  };
}
