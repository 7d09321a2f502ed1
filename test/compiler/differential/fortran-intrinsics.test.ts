// The type and rank of an intrinsic's result decide which procedure of a generic name runs. gfortran says what they are.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { visit } from '../../../server/src/loops/ir/traverse';
import { fortranFrontEnd } from '../../../server/src/loops/languages/fortran';
import { INTRINSIC_FUNCTIONS } from '../../../server/src/loops/languages/fortran/lower/intrinsic-functions';
import { NodeHost } from '../../../server/src/host';
import { temporaryFolder } from '../../temporary';
import { execute } from './harness';

const TYPES = {
  i: 'integer',
  k: 'integer(8)',
  r: 'real',
  d: 'real(8)',
  c: 'complex',
  z: 'complex(8)',
  l: 'logical',
  s: 'character(1)',
};
const SHAPES = ['', '(2)', '(2, 2)'];
/** `d1` is a vector of `real(8)`. */
const VARIABLES = Object.entries(TYPES).flatMap(([letter, type]) =>
  SHAPES.map((shape, rank) => ({ name: `${letter}${rank}`, declaration: `${type} :: ${letter}${rank}${shape}` })),
);

const ARGUMENTS =
  `i0; k1; r0; d1; c0; z1; l1; s0; d2; i0, i1; k0, k0; r0, r0; d0, d1; r0, d0; s0, s0; d0, i0; k0, i0; s0, i0; l0, l0;
  r0, 8; i0, 8; c0, 8; s0, 8; d2, 1; l2, 1; i2, l2; d1, d2; c1, d1; d2, kind=8; l1, kind=8; i0, kind=8; s0, s0, kind=8;
  r0, r0, 8; k0, i0, i0; k0, k0, i0; d1, d1, l1; d1, 1, 2; i2, i0, 1; d2, 1, 8; d1, l2, d0; d1, [2]; d1, i0, 2; d2, l2, 8; d1, d0, 1`.split(
    /;\s*/,
  );
const OTHER_NAMES = 'size shape lbound ubound maxloc minloc findloc reshape'.split(' ');

const program = (calls: string[]) => [
  'module kinds',
  'interface which',
  ...VARIABLES.map(({ name }) => `module procedure is_${name}`),
  'end interface',
  'contains',
  ...VARIABLES.map(({ name, declaration }) => `subroutine is_${name}(${name}); ${declaration}; end subroutine`),
  'end module',
  `subroutine calls(${VARIABLES.map(({ name }) => name).join()})`,
  'use kinds; use iso_c_binding; use ieee_arithmetic',
  ...VARIABLES.map(({ declaration }) => declaration),
  ...calls.map((call) => `call which(${call})`),
  'end',
];

async function compile(lines: string[], ...flags: string[]) {
  const cwd = temporaryFolder();
  await execute(cwd, { 'main.f90': lines.join('\n') }, 'true');
  const words = ['-fsyntax-only', '-w', '-fimplicit-none', '-fmax-errors=0', '-fdiagnostics-plain-output', ...flags];
  return spawnSync('gfortran', [...words, 'main.f90'], { cwd, encoding: 'utf8', maxBuffer: Infinity });
}

test('each intrinsic function gives the type and rank that gfortran gives', async () => {
  const tried = [...INTRINSIC_FUNCTIONS, ...OTHER_NAMES].flatMap((name) => ARGUMENTS.map((list) => `${name}(${list})`));
  const { stderr } = await compile(program(tried));
  const refused = new Set([...stderr.matchAll(/^main\.f90:(\d+)/gm)].map(([, line]) => Number(line)));
  const calls = tried.filter((_, at) => !refused.has(program([]).length + at));
  const { stdout } = await compile(program(calls), '-fdump-fortran-original');
  const expected = [...stdout.matchAll(/CALL is_(\w+)/g)].map(([, name]) => name);
  expect(expected).toHaveLength(calls.length);
  const called = new Set(calls.map((call) => call.split('(')[0]));
  // These take or give types that have no procedure here.
  expect(INTRINSIC_FUNCTIONS.filter((name) => !called.has(name))).toEqual(['ieee_value', 'int2', 'c_associated']);

  const reader = (await fortranFrontEnd(new NodeHost({ roots: () => [] }), 'fortran'))();
  const { routines } = reader.read({ path: '/main.f90', language: 'fortran', text: program(calls).join('\n') }, {});
  const chosen: string[] = [];
  visit(routines.at(-1)!.routine.body, {
    expression: (node) => void (node.kind === 'call' && node.name === 'which' && chosen.push(node.callee)),
  });
  expect(chosen).toHaveLength(calls.length);
  // A call that is not resolved is not followed, which is safe.
  const wrong = calls.flatMap((call, at) =>
    [`kinds::is_${expected[at]}`, '?which'].includes(chosen[at]) ? [] : `${call} is ${expected[at]}, not ${chosen[at]}`,
  );
  expect(wrong).toEqual([]);
  expect(chosen.filter((callee) => callee === '?which').length).toBeLessThan(calls.length / 10);
});
