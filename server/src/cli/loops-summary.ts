import type { LoopLocation, LoopSummary } from '../protocol/advice';
import { printable } from './loops-text';

const SHOWN = 10;

const place = ({ path, line, column }: LoopLocation): string => `${path}:${line}:${column}`;

function percent(share: number): string {
  const whole = Math.round(share * 100);
  return (whole === 0 && share > 0 ? '<1%' : `${whole}%`).padStart(5);
}

export function summaryAsText({ basis, threads, functions, nests, obstacles, omitted }: LoopSummary): string {
  if (nests.length === 0) return 'No loops to rank.\n';
  const section = <T>(title: string, entries: T[], more: number, describe: (entry: T) => string[]): string[] => {
    const rest = Math.max(0, entries.length - SHOWN) + more;
    return entries.length === 0
      ? []
      : ['', title, ...entries.slice(0, SHOWN).flatMap(describe), ...(rest > 0 ? [`  and ${rest} more`] : [])];
  };
  const lines = [
    basis === 'profile'
      ? "Work is from gcov's counts."
      : 'Work is estimated from the source; --profile takes counts from a run.',
    `Gain is the part of all the work that fixes would likely save, on ${threads} threads.`,
    ...section(' Gain  Work  Function', functions, omitted.functions, (each) => [
      `${percent(each.gain)} ${percent(each.share)}  ${place(each)}: ${each.name}`,
    ]),
    ...section(' Gain  Work  Loop nest', nests, omitted.nests, (each) => [
      `${percent(each.gain)} ${percent(each.share)}  ${place(each)}: ${each.verdict}: ${each.header}`,
      `${' '.repeat(15)}${each.advice}`,
    ]),
    ...section(' Work  Obstacle', obstacles, omitted.obstacles, (each) => [
      `${percent(each.share)}  ${place(each.loops[0])}: ${each.title}`,
      `${' '.repeat(9)}${each.advice}`,
    ]),
  ];
  return `${lines.map(printable).join('\n')}\n`;
}
