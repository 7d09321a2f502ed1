// The messages in flight, and the links. The messages stand in one array, sorted by receiver and sender; on FIFO
// channels they otherwise keep the order of sending, and on unordered ones they are sorted by their contents too.
import { partsOf } from '../../rules';
import type { Message, Type } from '../../rules';
import type { System } from '../checker/system';
import { firstHop } from '../layout';
import { NO_ROUTE } from '../network/network';
import type { Network } from '../network/network';
import type { Lines } from './code';
import { cellTypeOf, sum, times, widthOf } from './places';
import type { Place } from './places';

/** About how many statements `post` and `take` expand to. */
export const POST_STATEMENTS = 70;
export const TAKE_STATEMENTS = 25;

const contentType = ({ parameters }: Message): Type => ({ kind: 'tuple', items: parameters.map(({ type }) => type) });

/** The arguments of the message at a position in flight, or of the one about to be posted. */
export function contentOf(message: Message, position: string | null): Place {
  const offset = sum(position === null ? '0' : times(position, 'SLOT'), 'HEADER');
  return { array: position === null ? 'outgoing' : 'flight', offset, type: contentType(message) };
}

export function networkDeclarations(system: System): Lines {
  const { program, fifo, keepsDeadLetters, faults } = system;
  const contents = program.messages.map(contentType);
  // Spin takes no maximum in the size of an array. The widest argument at each position is a bound too.
  const widths = contents.map((type) => partsOf(type).map(widthOf));
  const widest = widths
    .reduce((all, own) => [...all, ...withoutEach(own, all)], [])
    .reduce((total, width) => sum(total, width), '0');
  const dropsDeadLetters = faults.crashes > 0 && !keepsDeadLetters;
  return [
    '/* A message is a header and then its arguments. */',
    '#define HEADER 4',
    `#define SLOT (${sum('HEADER', widest)})`,
    '#define TO(at) flight[(at) * SLOT]',
    '#define FROM(at) flight[(at) * SLOT + 1]',
    '#define KIND(at) flight[(at) * SLOT + 2]',
    '#define HAS_ROUTE(at) flight[(at) * SLOT + 3]',
    fifo
      ? '#define IS_FIRST(at) (at == 0 || TO(at - 1) != TO(at) || FROM(at - 1) != FROM(at))'
      : '#define IS_FIRST(at) true',
    '#define CAN_ARRIVE(at) (IS_FIRST(at) && HAS_ROUTE(at) && !CRASHED(TO(at)))',
    `${cellTypeOf(contents)} flight[MESSAGES * SLOT];`,
    'short in_flight;',
    'hidden int outgoing[SLOT], new_place, cell_at, difference;',
    '',
    ...linkDeclarations(system),
    '',
    'inline post() {',
    [
      'if',
      ...(dropsDeadLetters ? [':: CRASHED(outgoing[0]);'] : []),
      `:: ${dropsDeadLetters ? '!CRASHED(outgoing[0]) && ' : ''}in_flight >= MESSAGES -> out_of_room = true`,
      ':: else;',
      [
        'new_place = in_flight;',
        'do',
        ':: new_place == 0 -> break',
        ':: else;',
        [
          'difference = 0;',
          `for (cell_at : 0 .. ${fifo ? '1' : 'SLOT - 1'}) {`,
          [
            'difference = (difference != 0 -> difference : flight[(new_place - 1) * SLOT + cell_at] - outgoing[cell_at])',
          ],
          '};',
          'if :: difference <= 0 -> break :: else fi;',
          'for (cell_at : new_place * SLOT .. (new_place + 1) * SLOT - 1) { flight[cell_at] = flight[cell_at - SLOT] };',
          'new_place--',
        ],
        'od;',
        'for (cell_at : 0 .. SLOT - 1) { flight[new_place * SLOT + cell_at] = outgoing[cell_at] };',
        'in_flight++',
      ],
      'fi',
    ],
    '}',
    '',
    'inline take(at) {',
    [
      'in_flight--;',
      'for (cell_at : at * SLOT .. in_flight * SLOT - 1) { flight[cell_at] = flight[cell_at + SLOT] };',
      'for (cell_at : 0 .. SLOT - 1) { flight[in_flight * SLOT + cell_at] = 0 }',
    ],
    '}',
  ];
}

/** `own`, less one of its items for each equal item of `all`. */
function withoutEach(own: string[], all: string[]): string[] {
  return all.reduce((rest, width) => (rest.includes(width) ? rest.toSpliced(rest.indexOf(width), 1) : rest), own);
}

/** Routes change only when a site crashes, so there is one table for each set of sites that may be down. */
function linkDeclarations(system: System): Lines {
  if (system.isComplete())
    return ['#define LINKED(a, b) ((a) != (b))', '#define TOWARD(a, b) (b)', '#define ROUTE_EXISTS(a, b) true'];
  const sites = [...system.scenario.sites.keys()];
  const crashSets = system.crashSets();
  const table = (name: string, sets: number[], entry: (network: Network, a: number, b: number) => number): string => {
    const entries = sets.flatMap((down) =>
      sites.flatMap((a) => sites.map((b) => entry(system.networkWithout(down), a, b))),
    );
    return `hidden byte ${name}[${entries.length}] = {${entries.join(', ')}};`;
  };
  const which = crashSets.slice(1).map((down, index) => ` + (crashed_sites == ${down}) * ${index + 1}`);
  return [
    table('links', [0], (network, a, b) => Number(network.linked(a, b))),
    table('first_hops', crashSets, firstHop),
    table('routes', crashSets, (network, a, b) => Number(network.hops(a, b) !== NO_ROUTE)),
    `#define PAIR(a, b) (((0${which.join('')}) * N + (a)) * N + (b))`,
    '#define LINKED(a, b) links[(a) * N + (b)]',
    '#define TOWARD(a, b) first_hops[PAIR(a, b)]',
    '#define ROUTE_EXISTS(a, b) routes[PAIR(a, b)]',
  ];
}
