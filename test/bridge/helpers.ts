import { loopWorkload, scenarioFor } from '../../server/src/bridge';
import { languageOfPath } from '../../server/src/loops';
import { simulate } from '../../server/src/mutex';
import { analyser } from '../loops/check';
import { ok } from '../mutex/helpers';

export const attempt = (text: string, trace = false) => simulate({ text, trace }, { loopWorkload });
export const run = (text: string) => ok(attempt(text)).report;

/** The loop on that line: what the analysis says of it, and its scenario or the refusal. */
export async function translate(path: string, text: string, line: number, sites?: number) {
  const file = { path: `/project/${path}`, language: languageOfPath(path)!, text };
  const found = (await analyser.open(file.language)).loopAt(file, {}, line)!;
  return { report: found.report, scenario: scenarioFor(found, file, sites) };
}

/** The same scenario, dealt and timed another way. */
export const shuffled = (text: string, seed: number) =>
  text
    .replace(/^seed .*\n/m, '')
    .replace('distribute block', `distribute ${seed % 2 ? 'block' : 'cyclic'}`)
    .concat(`seed ${seed}\nlatency uniform(1ms, 9ms)\nhold exponential(5ms)\n`);
