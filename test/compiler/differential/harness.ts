import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import type { Clauses, FileReport, LoopReport } from '../../../server/src/protocol/loops';
import { runs } from '../../runs';
import { temporaryFolder } from '../../temporary';
import { Choices } from './grammar';

export type Files = Record<string, string>;

export interface Judged<Case> {
  id: number;
  program: Case;
  clauses: Clauses;
}

/** A `Case` is a small program with one loop under test. Many go into one compilation, since starting is what costs. */
export interface Language<Case> {
  generate(choices: Choices, id: number): Case;
  /** The files to analyse, as one project. The first line of each loop under test has `mark(id)` in a comment. */
  sources(cases: { id: number; program: Case }[]): Files;
  /** More flags for `tokenloop loops`. */
  flags?: string[];
  /**
   * Runs each case on each input in each of `ORDERS`, and gives one line for each case and input: the id, then a
   * checksum of all memory for each order. An input that is not valid for a case, as when it throws, has no line.
   */
  run(cases: Judged<Case>[], folder: string): Promise<string>;
}

export const mark = (id: number) => `loop#${id}`;

/** Forwards, backwards and shuffled. A loop of fewer iterations skips the numbers that it lacks. */
export const ORDERS = [
  [0, 1, 2, 3, 4, 5, 6, 7],
  [7, 6, 5, 4, 3, 2, 1, 0],
  [3, 6, 0, 5, 2, 7, 1, 4],
];

/** Writes `files` into the folder and runs the command there. */
export async function execute(folder: string, files: Files, command: string, ...parameters: string[]) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return (await promisify(execFile)(command, parameters, { cwd: folder, maxBuffer: Infinity })).stdout;
}

/** The verdict on each marked loop, from this build or from the `cli.js` that TOKENLOOP_CLI names. */
async function judge(files: Files, flags: string[], folder: string) {
  const cli = resolve(process.env.TOKENLOOP_CLI ?? 'dist/cli.js');
  const json = await execute(folder, files, process.execPath, cli, 'loops', '.', '--format=json', '-j1', ...flags);
  const verdicts = new Map<number, LoopReport>();
  for (const { path, loops, problems } of JSON.parse(json).files as FileReport[]) {
    const lines = files[relative(folder, resolve(folder, path))].split('\n');
    expect(problems.map(({ line, message }) => `${message} ${lines[line - 1]}`)).toEqual([]);
    for (const loop of loops) {
      expect(loop.reason, lines[loop.line - 1]).not.toContain('analysis of this function failed');
      const marked = /loop#(\d+)/.exec(lines[loop.line - 1]);
      if (marked && !verdicts.has(Number(marked[1]))) verdicts.set(Number(marked[1]), loop);
    }
  }
  return verdicts;
}

/** For each case that ran: whether its result depends on the order. */
function orderMatters(output: string) {
  const results = new Map<number, boolean>();
  for (const line of output.split('\n').filter((text) => text.trim())) {
    const [id, ...checksums] = line.trim().split(/\s+/);
    expect(checksums, line).toHaveLength(ORDERS.length);
    results.set(Number(id), results.get(Number(id)) || new Set(checksums).size > 1);
  }
  return results;
}

/** Loops with other verdicts that run too, to show that the programs can tell one order from another. */
const CONTROLS = 25;
const BATCH = 2000;
const SHOWN = 8;

/**
 * Generates `usual` cases (times TOKENLOOP_EFFORT), and expects that no `parallel` loop among them computes anything
 * else when its iterations are reordered. Give the test a timeout of 0, so that long runs can finish.
 */
export async function expectParallelLoopsCommute<Case>(language: Language<Case>, usual: number) {
  const { seed, numRuns } = runs(usual);
  const wrong: string[] = [];
  const count = { generated: numRuns, parallel: 0, ran: 0, controlsThatDiffer: 0, wrongGuesses: 0 };
  for (let first = 0; first < numRuns; first += BATCH) {
    const ids = Array.from({ length: Math.min(BATCH, numRuns - first) }, (_, at) => first + at);
    const cases = ids.map((id) => ({ id, program: language.generate(new Choices(seed, id), id) }));
    const verdicts = await judge(language.sources(cases), language.flags ?? [], temporaryFolder());
    expect(ids.filter((id) => !verdicts.has(id))).toEqual([]);
    const judged = cases.map((each) => ({ ...each, ...verdicts.get(each.id)! }));
    const parallel = judged.filter(({ verdict }) => verdict === 'parallel');
    const controls = first > 0 ? [] : judged.filter(({ verdict }) => verdict === 'carried').slice(0, CONTROLS);
    const differs = orderMatters(await language.run([...parallel, ...controls], temporaryFolder()));
    count.parallel += parallel.length;
    count.ran += parallel.filter(({ id }) => differs.has(id)).length;
    count.controlsThatDiffer += controls.filter(({ id }) => differs.get(id)).length;
    const refuted = parallel.filter(({ id }) => differs.get(id));
    count.wrongGuesses += refuted.filter(({ guesses }) => guesses).length;
    // A verdict that states a guess promises nothing where the guess is wrong.
    for (const each of refuted.filter(({ guesses }) => !guesses))
      wrong.push(`${mark(each.id)}: ${each.reason}\n${describe(language, each)}`);
  }
  console.log(JSON.stringify({ seed, ...count, wrong: wrong.length }));
  const shortest = wrong.sort((a, b) => a.length - b.length).slice(0, SHOWN);
  expect(wrong.length, shortest.join('\n\n')).toBe(0);
  expect(count.ran).toBeGreaterThan(numRuns / 20);
  expect(count.controlsThatDiffer).toBeGreaterThan(0);
}

/** A case's own lines, without those that every batch has. */
function describe<Case>(language: Language<Case>, each: Judged<Case>) {
  const linesOf = (files: Files) => Object.values(files).flatMap((text) => text.split('\n'));
  const common = new Set(linesOf(language.sources([])));
  return linesOf(language.sources([each]))
    .filter((line) => !common.has(line))
    .join('\n');
}

/**
 * The assignments, as `[target, value]`, that make a reordered loop respect its clauses. `iteration` is the text of the
 * running iteration's number, from 0, and `trips` that of their count. A private variable or an integer reduction needs
 * none: if the clause is right, the order does not matter to it. The caller declares `saved(name)` for each of `saved`.
 */
export function clauseAssignments(clauses: Clauses, iteration: string, trips: string) {
  const { linear, linearSteps, lastprivate } = clauses;
  const last = lastprivate.filter((name) => !linear.includes(name));
  const after = (name: string, steps: string) => [name, `${saved(name)} + (${steps}) * (${linearSteps[name]})`];
  return {
    saved: [...linear, ...last],
    beforeLoop: linear.map((name) => [saved(name), name]),
    beforeIteration: linear.map((name) => after(name, iteration)),
    /** For the iteration that is last in the original order. */
    afterLastIteration: last.map((name) => [saved(name), name]),
    afterLoop: [...linear.map((name) => after(name, trips)), ...last.map((name) => [name, saved(name)])],
  };
}

export const saved = (name: string) => `saved_${name}`;
