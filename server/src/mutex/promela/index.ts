// A scenario's bounded system and its safety properties as a model for Spin. It is a second translation of the rules,
// and shares no code with the search, so that each can vouch for the other.
import type { CheckOptions } from '../../protocol/check';
import { everythingIn, isScalar, listOf, partsOf, plural } from '../../rules';
import type { Type } from '../../rules';
import type { Scenario } from '../../scenario';
import { systemOf } from '../checker/system';
import type { System } from '../checker/system';
import { describeBounds, ignoredIn, ignoredLines } from '../checker/verdict';
import { Code, commentOf, indented } from './code';
import type { Lines } from './code';
import { networkDeclarations } from './network';
import { cellTypeOf, isList, times, widthOf } from './places';
import { ProcessWriter } from './process';
import { RuleWriter } from './statements';

export interface PromelaModel {
  model: string;
  /** What it covers, in sentences. */
  summary: string;
}

export function promelaOf(scenario: Scenario, options: CheckOptions): PromelaModel {
  const { properties, propertyNames } = scenario.algorithm;
  const eventual = ['progress', ...properties.filter(({ kind }) => kind === 'leads-to').map(({ name }) => name)];
  const system = systemOf(
    scenario,
    options,
    propertyNames.filter((name) => !eventual.includes(name)),
    'is about what happens later, and a model for Spin has only safety properties',
  );
  const summary = [
    `Asserts ${listOf(system.properties, 'and')}, and that no rule goes wrong. Leaves out ${listOf(eventual, 'and')}.`,
    describeBounds(system),
    ...ignoredLines({ ignored: ignoredIn(scenario, []) }),
  ];
  const rules = new RuleWriter(system, new Code());
  const process = new ProcessWriter(system, rules).write();
  const parts: Lines[] = [
    ['Written by tokenloop check --promela.', ...summary, ...USAGE].map(commentOf),
    room(system),
    constants(system, rules),
    variables(system, rules),
    networkDeclarations(system),
    rules.code.declarations(),
    process,
  ];
  return { model: `${parts.map((part) => indented(part).join('\n')).join('\n\n')}\n`, summary: summary.join('\n') };
}

const USAGE = [
  'Run: spin -a FILE && gcc -O2 -DSAFETY -o pan pan.c && ./pan -m1000000',
  'A failed assertion is a violation, and names the property.',
  'An invalid end state is a run that outgrew the room below. Give it more, as in: spin -DMESSAGES=200 -a FILE',
];

/** Every state has all this room, so it is a guess at what is enough, and less than the checker's. */
function room({ program, size, requests, counterRoom, faults }: System): Lines {
  const nodes = everythingIn(program);
  const rounds = (requests === Infinity ? 2 : requests) + faults.crashes + faults.suspicions;
  const broadcasts = nodes.some((node) => node.kind === 'for' || (node.kind === 'send' && node.to.type.kind === 'set'));
  const mayOutgrowSites = (type: Type): boolean =>
    (isList(type) && (type.kind === 'queue' || !partsOf(type).every(isPlainSite))) ||
    partsOf(type).some(mayOutgrowSites);
  const needsItems = [...program.variables, ...nodes].some((node) => 'type' in node && mayOutgrowSites(node.type));
  const define = (name: string, value: number, meaning: string): Lines => [
    `#ifndef ${name}`,
    `#define ${name} ${value} /* ${meaning} */`,
    '#endif',
  ];
  return [
    ...define('MESSAGES', Math.min(1023, (broadcasts ? size : 1) * size * (2 * rounds + 1)), 'in flight at once'),
    ...define('ITEMS', needsItems ? Math.min(255, size * rounds + 2) : size, 'in a set or a queue; from N to 255'),
    ...define('MOST_COUNTER', Math.min(2 ** 15 - 1, counterRoom), 'up to 32767'),
    'c_decl {',
    '\\#ifndef VECTORSZ',
    '\\#define VECTORSZ 65000',
    '\\#endif',
    '}',
  ];
}

const isPlainSite = (type: Type): boolean =>
  isScalar(type) && (type.kind === 'any' || (type.kind === 'site' && !type.optional));

function constants({ scenario, size, requests, faults }: System, { messageNames }: RuleWriter): Lines {
  const values = {
    N: size,
    ...(requests !== Infinity && { REQUESTS: requests }),
    CRASHES: faults.crashes,
    LOSSES: faults.losses,
    SUSPICIONS: faults.suspicions,
    THINKING: 0,
    HUNGRY: 1,
    EATING: 2,
    NIL: '(-1)',
    NONE: '(-2)',
    ...Object.fromEntries(messageNames.map((name, index) => [name, index])),
  };
  return [
    commentOf(`${plural(size, 'site')}, numbered from 0: ${scenario.sites.join(', ')}`),
    ...Object.entries(values).map(([name, value]) => `#define ${name} ${value}`),
  ];
}

function variables(system: System, rules: RuleWriter): Lines {
  const { program, requests, hasFaults, timeoutsLast } = system;
  const cells = (type: Type): string => `[${times('N', widthOf(type))}]`;
  return [
    '/* The variables of all the sites. A set or a queue is its size, and then its items. */',
    ...program.variables.map(({ slot, type }) => `${cellTypeOf([type])} ${rules.variableNames[slot]}${cells(type)};`),
    ...[...rules.firstValues].map(([{ type }, name]) => `hidden int ${name}${cells(type)};`),
    ...(requests === Infinity ? [] : [`${requests < 256 ? 'byte' : 'short'} requests_made[N];`]),
    ...(hasFaults
      ? [
          'int crashed_sites, suspects[N];',
          'byte crashes_made, losses_made, suspicions_made;',
          '#define CRASHED(site) (crashed_sites >> (site) & 1)',
          '#define SUSPECTS(site, other) (suspects[site] >> (other) & 1)',
        ]
      : ['#define CRASHED(site) false']),
    `bool started, out_of_room${timeoutsLast ? ', only_timers_left' : ''};`,
    '/* The site that takes the step, and its message or its suspect. Both are 0 between steps. */',
    'byte me;',
    'short subject;',
    '/* Always 0. It gives its name to the assertions that guard a rule, such as against a send to nil. */',
    'hidden byte rule_fault;',
  ];
}
