import fc from 'fast-check';
import type { Clauses } from '../../../../server/src/protocol/loops';
import { analyse } from '../analyse';
import { INPUTS } from './inputs';
import { ifValid, Interpreter, InvalidRun } from './interpreter';
import { BrokenPromise, DataRace, ParallelRun } from './parallel-run';
import { printProgram } from './print';
import type { Loop, Program } from './tree';

type Sharing = 'shared' | 'private' | 'firstprivate' | 'lastprivate' | 'reduction';

const copied = fc.constantFrom<Sharing>('shared', 'private', 'firstprivate', 'firstprivate', 'lastprivate');
const scalar = fc.oneof(copied, copied, fc.constant<Sharing>('reduction'));
export const sharings = fc.record({ s: scalar, t: scalar, k: scalar, j: copied, u: copied, w: copied });

/** Puts the kernel's first `for` under a directive. If it is said to have no race, no run may show one. */
export async function checkRace(program: Program, sharing: Record<string, Sharing>) {
  const { text, places } = printProgram(program);
  const loop = program.kernel.body.find((node): node is Loop => node.kind === 'loop' && node.form !== 'while');
  // Output is locked by the library, which the interpreter does not model.
  if (!loop || text.split('putchar').length > 2) return undefined;
  const kernel = text.slice(text.indexOf('int kernel'));
  const named = (kind: Sharing) =>
    Object.keys(sharing).filter((name) => sharing[name] === kind && new RegExp(`int (\\* )?${name}\\b`).test(kernel));
  const written = (['private', 'firstprivate', 'lastprivate', 'reduction'] as const).flatMap((kind) =>
    named(kind).map((name) => `${kind}(${kind === 'reduction' ? '+: ' : ''}${name})`),
  );
  const { line } = places.get(loop)!;
  const annotated = text
    .split('\n')
    .toSpliced(line - 1, 0, `#pragma omp parallel for ${written.join(' ')}`)
    .join('\n');
  const { race } = (await analyse('program.c', annotated)).loops.find((candidate) => candidate.line === line + 1)!;
  const seen = firstRace(program, loop, {
    private: named('private'),
    firstprivate: named('firstprivate'),
    lastprivate: named('lastprivate'),
    reduction: named('reduction').map((variable) => ({ operator: '+', variable })),
    linear: [],
    linearSteps: {},
  });
  const faults = seen && race === 'none' ? [`The loop at line ${line + 1} is said to have no race, but ${seen}`] : [];
  return { faults, text: annotated, race, isSeen: seen !== undefined };
}

function firstRace(program: Program, loop: Loop, clauses: Clauses) {
  // A directive is its author's word that the arguments are apart.
  for (const input of INPUTS.filter(({ p, q }) => p[0] === 'own' && q[0] === 'own')) {
    if (ifValid(() => new Interpreter(program).run(input)) === undefined) continue;
    try {
      new ParallelRun(program, loop, clauses).run(input);
    } catch (error) {
      if (error instanceof DataRace) return `${error.message} on ${JSON.stringify(input)}`;
      if (!(error instanceof BrokenPromise || error instanceof InvalidRun)) throw error;
    }
  }
  return undefined;
}
