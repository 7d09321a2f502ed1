// What the scenario commands share: reading the file, writing others, and progress.
import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { isSameFile, readText, readTextIfFile, writeWhole } from '../host';
import type { Outcome, ScenarioProblem, ScenarioSource } from '../protocol/simulation';
import { analyseScenario, gatherFiles, locate, SCENARIO_LIMITS } from '../scenario';
import { InputError } from './exit';

const MOST_BYTES = 3 * SCENARIO_LIMITS.characters;

export function withFile<Result>(path: string, verb: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw reason ? new InputError(`${path}: cannot ${verb}: ${reason}`) : error;
  }
}

const placed = (path: string, { line, column, message }: ScenarioProblem): string =>
  `${path}:${line}:${column}: ${message}`;

/** The file, and those that it uses. */
export function readSource(path: string): ScenarioSource {
  const text = withFile(path, 'read', () => {
    if (statSync(path).size > MOST_BYTES) throw new InputError(`${path}:1:1: This file is too large to be a scenario.`);
    return readText(path);
  });
  return { text, files: gatherFiles(text, (used) => readTextIfFile(resolve(dirname(path), used))) };
}

/** Its warnings go to stderr. */
export function readScenario(path: string): ScenarioSource {
  const source = readSource(path);
  for (const warning of warningsOf(path, source)) console.error(warning);
  return source;
}

export function warningsOf(path: string, { text, files }: ScenarioSource): string[] {
  return analyseScenario(text, files)
    .problems.filter(({ severity }) => severity === 'warning')
    .map((problem) => placed(path, locate(text, { ...problem, message: `warning: ${problem.message}` })));
}

export function unwrap<Result>(path: string, outcome: Outcome<Result>): Result {
  if (outcome.ok) return outcome;
  throw new InputError(outcome.problems.map((problem) => placed(path, problem)).join('\n'));
}

/** Refuses, before the work is done, an output that would replace the scenario, a file that it uses, or another output. */
export function protectScenario(path: string, outputs: (string | undefined)[], noun = 'scenario'): void {
  const used = Object.keys((noun === 'scenario' && readSource(path).files) || {}).map((file) =>
    resolve(dirname(path), file),
  );
  const named = outputs.filter((candidate) => candidate !== undefined);
  for (const [index, output] of named.entries()) {
    const replaces = (other: string): boolean => withFile(output, 'write', () => isSameFile(other, output));
    if (replaces(path))
      throw new InputError(`${output}: this is the ${noun} itself; choose another name for the output`);
    if (used.some(replaces))
      throw new InputError(`${output}: the scenario uses this file; choose another name for the output`);
    if (named.slice(0, index).some(replaces))
      throw new InputError(`${output}: two outputs have this name; give each its own`);
  }
}

export function writeOutput(path: string, text: string): void {
  withFile(path, 'write', () => writeWhole(path, text));
}
