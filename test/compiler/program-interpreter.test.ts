import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { programs } from '../loops/properties/programs/generate';
import { INPUTS } from '../loops/properties/programs/inputs';
import { ifValid, Interpreter } from '../loops/properties/programs/interpreter';
import { printRoutines } from '../loops/properties/programs/print';
import { runs } from '../runs';
import { temporaryFolder } from '../temporary';
import { callOf, HARNESS, renamed } from './program-harness';

test('the interpreter that judges random programs computes what gcc does', () => {
  const lines = [HARNESS];
  const calls: string[] = [];
  const expected: number[] = [];
  for (const [id, program] of fc.sample(programs, runs(400)).entries()) {
    const routines = printRoutines(program, (_, text) => text);
    lines.push(...routines.map((line) => renamed(line, id)));
    for (const input of INPUTS) {
      const hash = ifValid(() => new Interpreter(program).run(input));
      if (hash === undefined) continue;
      calls.push(callOf(`${program.entry ? 'entry' : 'kernel'}${id}`, input));
      expected.push(hash);
    }
  }
  const executable = join(temporaryFolder(), 'programs');
  execFileSync('gcc', ['-w', '-x', 'c', '-o', executable, '-'], {
    input: [...lines, 'int main(void) {', ...calls, '}'].join('\n'),
  });
  const actual = execFileSync(executable, { encoding: 'utf8', maxBuffer: Infinity }).trim().split('\n').map(Number);
  expect(calls.length).toBeGreaterThan(1000);
  expect(calls.filter((_, at) => actual[at] !== expected[at])).toEqual([]);
});
