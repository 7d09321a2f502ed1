// A loop's findings in words, for the hover and the Explain Loop panel alike. The only markup is `code` in backticks.
import type { Clauses, Dependence, Excerpt, Independence, LoopReport, Witness, Working } from '../../protocol/loops';

export const RACE_LABELS = { none: 'no race', proven: 'race', possible: 'possible race', unknown: 'race unknown' };

export function clauseTexts(clauses: Clauses): string[] {
  const sharing = (['private', 'firstprivate', 'lastprivate'] as const).filter((name) => clauses[name].length > 0);
  return [
    ...sharing.map((name) => `${name}(${clauses[name].join(', ')})`),
    ...(clauses.threadprivate ? [`threadprivate(${clauses.threadprivate.join(', ')})`] : []),
    ...clauses.linear.map((name) => `linear(${name}: ${clauses.linearSteps[name] || '…'})`),
    ...clauses.reduction.map(({ operator, variable, element }) => `reduction(${operator}: ${element ?? variable})`),
  ];
}

export function reasonOf({ verdict, reason, races }: LoopReport): string {
  return races.length > 0 && verdict === 'parallel' ? 'With the right clauses, the loop is parallel.' : reason;
}

/** All that one loop found about two accesses, whichever comes first. */
export interface Pair {
  accesses: Excerpt[];
  dependences: Dependence[];
  independent: Independence[];
}

/** The most telling first. */
export function pairsOf({ dependences, independent }: LoopReport): Pair[] {
  const pairs = new Map<string, Pair>();
  const pairOf = ({ kind, variable, source, sink }: Dependence | Independence): Pair => {
    const accesses = kind === 'anti' ? [sink, source] : [source, sink];
    const places = accesses.map(({ line, column, endColumn }) => `${line}:${column}-${endColumn}`);
    // `a[i] += x` is a write and a read in one place, and two writes are the same pair either way round.
    const key = kind === 'output' ? `writes ${variable} ${places.sort()}` : `${variable} ${places}`;
    if (!pairs.has(key)) pairs.set(key, { accesses, dependences: [], independent: [] });
    return pairs.get(key)!;
  };
  for (const found of dependences) pairOf(found).dependences.push(found);
  for (const found of independent) pairOf(found).independent.push(found);
  return [...pairs.values()].sort((a, b) => interest(b) - interest(a));
}

function interest({ accesses: [first, second], dependences }: Pair): number {
  if (dependences.length > 0) return dependences.some(({ certain }) => certain) ? 3 : 2;
  return first.text === second.text ? 0 : 1;
}

export function workingOf({ dependences, independent }: Pair): Working[] {
  return [...dependences, ...independent].find(({ working }) => working?.length)?.working ?? [];
}

/** A loop with a step is solved for the count of its iterations, which is written #i. */
export function unknownOf(loop: LoopReport, working: Working[]): string {
  const index = loop.index ?? 'i';
  return working.some(({ equation }) => equation.includes(`#${index}`)) ? `#${index}` : index;
}

/** Empty if the loop has no index to name. */
export function describeWitness({ source, sink, parameters }: Witness): string {
  const values = (record: Record<string, string>): string => {
    const pairs = Object.entries(record).map(([name, value]) => `${name} = ${value}`);
    return `\`${pairs.join(', ')}\``;
  };
  if (Object.keys(source).length === 0) return '';
  const given = Object.keys(parameters).length > 0 ? `, with ${values(parameters)}` : '';
  return `${values(source)}, then ${values(sink)}${given}`;
}

/** It quotes only numbers. */
export function describeIndependence({ kind, test, constant, bounds, gcd }: Independence): string {
  if (test === 'gcd' && gcd === '0')
    return `No ${kind} dependence: the GCD test rules it out, as a subscript always differs.`;
  const reasons = {
    gcd: `the GCD test rules it out${gcd && constant ? `, as ${gcd} does not divide ${constant}` : ''}`,
    banerjee: `Banerjee rules it out${bounds && constant ? `, as ${constant} lies outside [${ends(bounds).join(', ')}]` : ''}`,
    exact: 'the exact test rules it out, as no two iterations within the bounds meet',
  };
  return `No ${kind} dependence: ${reasons[test]}.`;
}

/** What to say of a subscript whose equation has no unknown, which leaves nothing to test. */
export function constantOutcome({ gcd, constant }: Working): string | undefined {
  if (gcd !== '0') return undefined;
  return constant === '0' ? 'One subscript is the same in both.' : `One subscript always differs, by ${constant}.`;
}

/** For a subscript that has no `constantOutcome`. */
export function gcdOutcome({ gcd, constant }: Working): { text: string; divides: boolean } {
  const divides = BigInt(constant) % BigInt(gcd) === 0n;
  return { text: `${gcd}, which ${divides ? 'divides' : 'does not divide'} ${constant}`, divides };
}

export interface BanerjeeRow {
  /** As in `i < i'`. */
  order: string;
  meaning: string;
  low: string;
  high: string;
  /** Whether the constant lies within the bounds. */
  outcome: 'yes' | 'no: ruled out' | 'no such iterations';
}

export function banerjeeRows({ constant, banerjee }: Working, index: string, isWrites: boolean): BanerjeeRow[] {
  const meanings = { '<': isWrites ? 'output' : 'flow', '=': 'same iteration', '>': isWrites ? 'output' : 'anti' };
  const holds = ([low, high]: [string, string]): boolean =>
    (low === '*' || BigInt(low) <= BigInt(constant)) && (high === '*' || BigInt(constant) <= BigInt(high));
  return banerjee.map(({ direction, bounds }) => {
    const [low, high] = bounds ? ends(bounds) : ['', ''];
    const outcome = !bounds ? 'no such iterations' : holds(bounds) ? 'yes' : 'no: ruled out';
    return { order: `${index} ${direction} ${index}'`, meaning: meanings[direction], low, high, outcome };
  });
}

function ends([low, high]: [string, string]): string[] {
  return [low === '*' ? '-∞' : low, high === '*' ? '+∞' : high];
}
