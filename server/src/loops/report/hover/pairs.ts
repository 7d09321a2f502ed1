// The working of the dependence tests on one pair of accesses, as Markdown.
import {
  banerjeeRows,
  constantOutcome,
  describeIndependence,
  describeWitness,
  gcdOutcome,
  type Pair,
  unknownOf,
  workingOf,
} from '../working';
import type { Dependence, LoopReport, Working } from '../../../protocol/loops';
import type { Markup } from './markup';

export function describePair(markup: Markup, pair: Pair, loop: LoopReport): string[] {
  const { accesses, dependences, independent } = pair;
  const findings = [...dependences, ...independent];
  const working = workingOf(pair);
  const [first, second] = accesses.map(({ text }) => markup.code(text));
  const isWrites = findings[0].kind === 'output';
  const heading = `Write ${first} against ${isWrites ? 'write' : 'read'} ${second}`;
  const outcomes = [
    ...dependences.map((dependence) => describeDependence(markup, dependence)),
    ...independent.map(describeIndependence),
  ];
  return [
    findings[0].kind === 'control' ? '' : `**${heading}**`,
    outcomes.map((outcome) => `- ${outcome}`).join('\n'),
    ...working.flatMap((subscript) => describeSubscript(markup, subscript, unknownOf(loop, working), isWrites)),
  ];
}

function describeDependence(
  { code, prose }: Markup,
  { message, certain, tests, direction, distance, witness, guards }: Dependence,
): string {
  const vector = (items: string[]): string => code(`(${items.join(', ')})`);
  const sentences = [prose(message).replace(/\.?$/, '.')];
  if (tests.length > 0) {
    const names = { gcd: 'GCD', banerjee: 'Banerjee', exact: 'the exact test' };
    const settling = tests.find(({ result }) => result === 'dependent');
    sentences.push(settling ? `Settled by ${names[settling.name]}.` : 'No test could settle it.');
  }
  if (direction.length > 1) sentences.push(`Direction ${vector(direction)}, distance ${vector(distance)}.`);
  if (certain && witness && describeWitness(witness)) sentences.push(prose(`Witness: ${describeWitness(witness)}.`));
  if (guards.length > 0) sentences.push(`It depends on ${guards.map(({ text }) => code(text)).join(' and ')}.`);
  return sentences.join(' ');
}

function describeSubscript(
  { code, prose, table }: Markup,
  subscript: Working,
  index: string,
  isWrites: boolean,
): string[] {
  const constant = constantOutcome(subscript);
  if (constant) return [constant];
  const [formula, note] = subscript.equation.split(/(?=, where )/);
  const rows = banerjeeRows(subscript, index, isWrites).map(({ order, meaning, low, high, outcome }) => [
    `${code(order)} ${meaning}`,
    low,
    high,
    outcome,
  ]);
  return [
    `Same element when ${code(formula)}${prose(note ?? '')}. GCD ${gcdOutcome(subscript).text}.`,
    rows.length > 0 ? table(['Banerjee', 'Lower', 'Upper', `Holds ${subscript.constant}?`], rows) : '',
  ];
}
