// What completion offers and hover explains.
import { LIBRARY } from '../../rules';
import type { Algorithm } from '../../rules';
import { CHECKED_FAULTS, type StatementKeyword, TOPOLOGY_KINDS } from '../vocabulary';

export interface Entry {
  /** Capitals stand for a value, `…` for a list of them, `|` for a choice. A form may stop short of an optional end. */
  forms: string[];
  meaning: string;
  example: string;
}

const entry = (meaning: string, example: string, ...forms: string[]): Entry => ({ forms, meaning, example });

const FAULTS = ['crash|recover SITE', 'cut|join SITE - SITE', 'SITE suspects SITE'];

export const STATEMENTS: Record<StatementKeyword, Entry> = {
  algorithm: entry(
    'The algorithm that the sites run; with a block after the name, its rules. Default: `naimi-trehel`.',
    'algorithm manet-repaired',
    'ALGORITHM',
  ),
  use: entry(
    'Brings in the algorithms of another file. The path starts from the folder of this file.',
    'use "mine.nt"',
  ),
  sites: entry('The sites: their names, or how many, numbered from 0.', 'sites A, B, C'),
  token: entry(
    'Who starts with a token; several need an algorithm that allows them, such as `manet-repaired`. Default: the first site.',
    'token at A',
    'at SITE…',
  ),
  father: entry(
    'Where a site first sends its requests. Default: the holder; under `manet`, nowhere.',
    'father C is B',
    'SITE is SITE',
  ),
  fathers: entry('Gives every site the holder fewest hops away as its father.', 'fathers nearest', 'nearest'),
  channels: entry(
    'Whether messages between two sites keep their order. Default: `fifo`.',
    'channels unordered',
    'fifo|unordered',
  ),
  latency: entry(
    'How long a message takes for each hop, or on one link, or between clusters. Default: `1ms`.',
    'latency uniform(1ms, 5ms)\nlatency A-B 20ms',
    'DURATION',
    'between clusters DURATION',
    'SITE - SITE DURATION',
  ),
  hold: entry('How long a site stays in the critical section. Default: `10ms`.', 'hold exponential(10ms)', 'DURATION'),
  seed: entry('Decides every random choice: the same seed gives the same run. Default: `1`.', 'seed 7'),
  until: entry('When the run stops. Default: when nothing is left to do.', 'until 10s', 'TIME'),
  at: entry(
    'A request or a fault at a given time. A site that is busy asks again once it has released.',
    'at 5ms B requests for 20ms\nat 9ms cut A-B\nat 9ms lose next Token',
    ...['SITE requests for DURATION', ...FAULTS, 'lose next MESSAGE'].map((action) => `TIME ${action}`),
  ),
  loss: entry('The chance that a message is lost. Default: none.', 'loss 1%'),
  detection: entry(
    'How long after a crash each site suspects it, if the algorithm has `on suspect`. Default: `20ms`.',
    'detection uniform(10ms, 50ms)',
    'DURATION',
  ),
  workload: entry(
    'Requests made for you: one at a time by a random site, by every site between spells of thinking, or at random times whoever is waiting.',
    'workload sequential 1000 requests\nworkload think exponential(50ms), 30 requests each\nworkload poisson 50/s, 1000 requests',
    'sequential COUNT requests',
    'think DURATION , COUNT requests each',
    'poisson RATE , COUNT requests',
  ),
  warmup: entry(
    "Requests that come before the workload's own, and count in no figure.",
    'warmup 20000 requests',
    'COUNT requests',
  ),
  topology: entry(
    'Who neighbours whom. A message takes a shortest path. Default: `complete`.',
    'topology links A-B, B-C',
    TOPOLOGY_KINDS.join('|'),
    'links LINKS',
  ),
  area: entry('The ground that `radio` sites stand on.', 'area 500m by 500m', 'LENGTH by LENGTH'),
  range: entry('How far a `radio` site reaches.', 'range 175m', 'LENGTH'),
  place: entry(
    'Where a `radio` site starts. Sites with no place fall at random.',
    'place A at 10m, 20m',
    'SITE at LENGTH , LENGTH',
  ),
  mobility: entry(
    'Each `radio` site goes to a random point, pauses, and goes on. Default: sites stand still.',
    'mobility waypoint 5m/s pause 2s',
    'waypoint SPEED pause DURATION',
  ),
  mutate: entry('Breaks one rule of the algorithm, to see which property notices.', 'mutate forget-next', 'MUTATION'),
  check: entry(
    'Bounds a check: how often each site may request (default `1`), and how many faults may strike (default `0`).',
    'check requests 2\ncheck crashes 1',
    'requests unbounded',
    CHECKED_FAULTS.join('|'),
    'timeouts anytime|last',
  ),
  state: entry(
    'Where the steps start, if not at the beginning: values of variables, and messages in flight.',
    'state {\n  A.next = B\n  Request(C) from C to A\n}',
  ),
  steps: entry('One exact interleaving, a step a line.', 'steps {\n  B requests\n  deliver Request(B) to A\n}'),
  sweep: entry(
    'Repeats the scenario for each value. Several sweeps give every combination.',
    'sweep sites 8, 64',
    'algorithm ALGORITHM…',
    'latency|hold|think DURATION…',
    'sites|tokens|requests|rate|loss|range|speed',
    `topology ${TOPOLOGY_KINDS.join('|')}…`,
  ),
  runs: entry(
    'How many seeds a sweep tries at each point. With `independent`, the sweeps of two seeds share no run.',
    'runs 100',
    'COUNT independent',
  ),
  expect: entry(
    'What must come of it. A run judges these, except `holds` and `violation`, which are for the checker.',
    'expect order A, B\nexpect messages <= 8\nexpect all served\nexpect violation deadlock',
    'order SITE…',
    'messages|entries <=|<|=|>|>= COUNT',
    'messages per entry <=|<|=|>|>= COUNT',
    'wait mean|p95|max <=|<|=|>|>= TIME',
    'wait <=|<|=|>|>= TIME',
    'all served',
    'holds PROPERTY',
    'violation PROPERTY',
  ),
  loop: entry('A loop whose iterations the sites share.', 'loop i from 1 to 12 {\n  a[i + 3] = a[i] + 1\n}'),
  distribute: entry(
    'Whether sites get runs of iterations, or take turns. Default: `block`.',
    'distribute cyclic',
    'block|cyclic',
  ),
};

export const STEP_FORMS = [
  'SITE requests via SITE',
  'SITE releases',
  'SITE times out TIMER',
  'deliver|lose MESSAGE ( SITE…',
  'deliver|lose SENT to SITE via SITE',
  'deliver|lose SENT from SITE to SITE via SITE',
  ...FAULTS,
  'cycle',
];

const NAMES = {
  'forget-next': 'A busy root does not record who asked.',
  'no-reversal': 'A site that forwards a request keeps its father.',
  'keep-father': 'A site that requests keeps its father.',
  'keep-next': 'A site that releases does not clear `next`.',
  'grant-while-busy': 'A busy root sends the token at once.',
  'drop-token': 'A site that releases gives up the token without sending it.',
  'mutual-exclusion': 'No more sites are in the critical section than there are tokens.',
  'token-count': 'No token appears or disappears.',
  deadlock: 'Broken when a live site is hungry, and no delivery, release or timeout is left.',
  progress: 'Every hungry site eats in the end, if releases and deliveries are not put off for ever.',
  'rule-fault': 'Broken by a step that cannot be finished, such as a send to nil.',
};

const WORDS = new Map(
  Object.entries({
    ...NAMES,
    uniform: 'Any duration between the two, all equally likely.',
    exponential: 'A random duration with this mean.',
    poisson: 'Requests arrive at random times, at this mean rate, each at a random site.',
    tree: 'Each site has this many children, or two. The first site is the root.',
    star: 'The first site is linked to every other.',
    clusters: 'This many groups, each fully linked. The first sites of the groups are linked to each other.',
    crash: 'The site stops.',
    recover: 'The crashed site starts again.',
    cut: 'The link goes down.',
    join: 'The link comes up.',
    lose: 'The message never arrives.',
    deliver: 'The message arrives, and its receiver handles it.',
    via: 'The sites that the step picks where its rules say `choose`.',
    suspects: 'The site thinks that the other has crashed, rightly or not.',
    cycle: 'The steps after this repeat for ever.',
  }),
);

/** The comment that a text of the library starts with. */
export function summaryOf(text: string): string {
  return (/^(?:#.*\n)*/.exec(text)?.[0] ?? '').replace(/^# ?/gm, '').replace(/\s+/g, ' ').trim();
}

export function meaningOf(word: string, algorithms: Algorithm[]): string | undefined {
  const lower = word.toLowerCase();
  const own = algorithms.flatMap(({ properties }) => properties).find(({ name }) => name.toLowerCase() === lower);
  const text = LIBRARY.get(lower);
  return own?.statement ?? (text === undefined ? WORDS.get(lower) : summaryOf(text));
}
