// The working of the dependence tests on one pair of accesses, as Markdown.
import type { Dependence, Excerpt, Independence, LoopReport, Witness, Working } from '../../protocol/loops';
import { code, prose, table } from '../markdown';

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

export function describePair({ accesses, dependences, independent }: Pair, loop: LoopReport): string[] {
  const findings = [...dependences, ...independent];
  const working = findings.find(({ working }) => working?.length)?.working ?? [];
  const [first, second] = accesses.map(({ text }) => code(text));
  const isWrites = findings[0].kind === 'output';
  const heading = `Write ${first} against ${isWrites ? 'write' : 'read'} ${second}`;
  // A loop with a step is solved for the count of its iterations, which is written #i.
  const index = loop.index ?? 'i';
  const unknown = working.some(({ equation }) => equation.includes(`#${index}`)) ? `#${index}` : index;
  const outcomes = [...dependences.map(describeDependence), ...independent.map(describeIndependence)];
  return [
    findings[0].kind === 'control' ? '' : `**${heading}**`,
    outcomes.map((outcome) => `- ${outcome}`).join('\n'),
    ...working.flatMap((subscript) => describeSubscript(subscript, unknown, isWrites)),
  ];
}

function describeDependence({ message, certain, tests, direction, distance, witness, guards }: Dependence): string {
  const sentences = [prose(message).replace(/\.?$/, '.')];
  if (tests.length > 0) {
    const names = { gcd: 'GCD', banerjee: 'Banerjee', exact: 'the exact test' };
    const settling = tests.find(({ result }) => result === 'dependent');
    sentences.push(settling ? `Settled by ${names[settling.name]}.` : 'No test could settle it.');
  }
  if (direction.length > 1) sentences.push(`Direction ${vector(direction)}, distance ${vector(distance)}.`);
  if (certain && witness) sentences.push(describeWitness(witness));
  if (guards.length > 0) sentences.push(`It depends on ${guards.map(({ text }) => code(text)).join(' and ')}.`);
  return sentences.join(' ');
}

function describeWitness({ source, sink, parameters }: Witness): string {
  const values = (record: Record<string, string>): string =>
    code(
      Object.entries(record)
        .map(([name, value]) => `${name} = ${value}`)
        .join(', '),
    );
  if (Object.keys(source).length === 0) return '';
  const given = Object.keys(parameters).length > 0 ? `, with ${values(parameters)}` : '';
  return `Witness: ${values(source)}, then ${values(sink)}${given}.`;
}

function describeIndependence({ kind, test, constant, bounds, gcd }: Independence): string {
  if (test === 'gcd' && gcd === '0')
    return `No ${kind} dependence: the GCD test rules it out, as a subscript always differs.`;
  const reasons = {
    gcd: `the GCD test rules it out${gcd && constant ? `, as ${prose(gcd)} does not divide ${prose(constant)}` : ''}`,
    banerjee: `Banerjee rules it out${bounds && constant ? `, as ${prose(constant)} lies outside ${interval(bounds)}` : ''}`,
    exact: 'the exact test rules it out, as no two iterations within the bounds meet',
  };
  return `No ${kind} dependence: ${reasons[test]}.`;
}

function describeSubscript({ equation, gcd, constant, banerjee }: Working, index: string, isWrites: boolean): string[] {
  const [divisor, target] = [gcd, constant].map(integer);
  if (divisor === 0n && target !== undefined) {
    return [
      target === 0n ? 'One subscript is the same in both.' : `One subscript always differs, by ${prose(constant)}.`,
    ];
  }
  const outcome =
    divisor && target !== undefined
      ? `, which ${target % divisor === 0n ? 'divides' : 'does not divide'} ${constant}`
      : '';
  const [formula, note] = equation.split(/(?=, where )/);
  const kinds = { '<': isWrites ? 'output' : 'flow', '=': 'same iteration', '>': isWrites ? 'output' : 'anti' };
  const rows = banerjee.map(({ direction, bounds }) => [
    `${code(`${index} ${direction} ${index}'`)} ${kinds[direction]}`,
    ...(bounds ? ends(bounds) : ['', '']),
    bounds ? verdictOf(target, bounds) : 'no such iterations',
  ]);
  return [
    `Same element when ${code(formula)}${prose(note ?? '')}. GCD ${prose(gcd)}${outcome}.`,
    rows.length > 0 ? table(['Banerjee', 'Lower', 'Upper', `Holds ${prose(constant)}?`], rows) : '',
  ];
}

function verdictOf(constant: bigint | undefined, bounds: [string, string]): string {
  const [low, high] = bounds.map(integer);
  if (constant === undefined) return 'maybe';
  if ((low !== undefined && constant < low) || (high !== undefined && constant > high)) return 'no: ruled out';
  return bounds.every((bound) => bound === '*' || integer(bound) !== undefined) ? 'yes' : 'maybe';
}

function integer(text: string): bigint | undefined {
  return /^-?\d+$/.test(text) ? BigInt(text) : undefined;
}

function ends([low, high]: [string, string]): string[] {
  return [low === '*' ? '-∞' : prose(low), high === '*' ? '+∞' : prose(high)];
}

function interval(bounds: [string, string]): string {
  return `[${ends(bounds).join(', ')}]`;
}

function vector(items: string[]): string {
  return code(`(${items.join(', ')})`);
}
