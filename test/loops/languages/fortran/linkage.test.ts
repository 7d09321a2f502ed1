import { expect, test } from 'vitest';
import { type Call, linkObstacle, type Program, shareBlock, type Variable } from '../../../../server/src/loops/ir';
import { visit } from '../../../../server/src/loops/ir/traverse';
import { readerOf } from './reader';

const read = (name: string, ...lines: string[]) => readerOf(`${name}.f90`)(lines.join('\n'));

function contentsOf({ routines }: Program) {
  const calls: Call[] = [];
  const written: Variable[] = [];
  visit(
    routines.flatMap(({ routine }) => routine.body),
    {
      expression(expression) {
        if (expression.kind === 'call') calls.push(expression);
        let place = expression.kind === 'assign' ? expression.place : undefined;
        while (place?.kind === 'element') place = place.array;
        if (place?.kind === 'variable' && place.variable.storage === 'static') written.push(place.variable);
      },
    },
  );
  return { calls, written };
}

test.each([
  ['real(8) :: v(5)', 'v', 'real(8) :: x(5)', undefined],
  ['real(8) :: v(5, 5)', 'v(1, 2)', 'real(8) :: x(*)', undefined],
  ['real(8) :: v(5)', 'v(2)', 'real(8) :: x', undefined],
  ['real(8) :: v', 'v + 1', 'real(8) :: x', undefined],
  ['complex(8) :: v(5)', 'v', 'real(8) :: x(10)', 'another type or rank'],
  ['real(4) :: v(6)', 'v', 'real(8) :: x(3)', 'another type or rank'],
  ['real :: v', 'v', 'real :: x(2)', 'another type or rank'],
  ['character(8) :: v(2)', 'v', 'character(4) :: x(4)', 'another type or rank'],
  ['real :: v(5)', 'v, v', 'real :: x(5)', 'do not match'],
  ['real :: v(5)', 'v', 'real, pointer :: x(:)', 'explicit interface'],
  ['real :: v', 'v', 'real :: x\nentry other(x)', 'ENTRY'],
])('%s, handed over as (%s) to %s in another file', (declaration, actuals, dummy, obstacle) => {
  const [call] = contentsOf(read('a', 'subroutine caller', declaration, `call Fill(${actuals})`, 'end')).calls;
  const [{ routine }] = read('b', 'subroutine FILL(x)', dummy, 'end').routines;
  expect(call.callee).toBe(routine.id);
  expect(linkObstacle(call, routine)).toEqual(obstacle && expect.stringContaining(obstacle));
});

test('a call names the body of a separate module procedure', () => {
  const header = 'module subroutine step(x)\nreal :: x(:)\nend subroutine';
  const module = `module m\ninterface\n${header}\nend interface\nend module`;
  const [call] = contentsOf(read('a', module, 'use m', 'real :: v(3)', 'call step(v)', 'end')).calls;
  const [{ routine }] = read('b', 'submodule (m:middle) leaf', 'contains', header, 'end submodule').routines;
  expect([call.callee, call.arguments.length]).toEqual([routine.id, routine.parameters.length]);
});

test('dummy procedures, C functions and twins are bound to no external procedure', () => {
  const binding = 'interface\nsubroutine g() bind(c, name="h")\nend subroutine\nend interface';
  const twins = 'subroutine k\nend\nsubroutine k\nend';
  const { calls } = contentsOf(read('a', 'subroutine s(f)', binding, 'call f()', 'call g()', 'call k()', 'end', twins));
  expect(calls.map(({ callee }) => callee)).toEqual(['?f', '?g', '?k']);
});

test('main programs of one name have variables of their own', () => {
  const text = 'program main\ncontains\nsubroutine set\nx = 1\nend subroutine\nend';
  const [first, second] = ['a', 'b'].map((name) => read(name, text.replace('contains', 'real x\ncontains')));
  expect(contentsOf(first).written[0].id).not.toBe(contentsOf(second).written[0].id);
});

test.each([
  ['real x(4), y(4)\ncommon /c/ x, y\ny = 0', 'same'],
  ['real x(4), y(4)\ncommon /c/ x, y\nx = 0', 'apart'],
  ['real x(8)\ncommon /d/ x\nx = 0', 'apart'],
  ['real x(8)\ncommon /c/ x\nx = 0', 'overlap'],
  ['real x(4), y(2, 2)\ncommon /c/ x, y\ny = 0', 'overlap'],
  ['real x(4), y(8)\ncommon /c/ x\nequivalence (x, y)\ny = 0', 'overlap'],
  ['use absent\nreal x(n), y(4)\ncommon /c/ x, y\ny = 0', 'overlap'],
])('the second half of a COMMON block, and what another file writes in %j', (body, relation) => {
  const [own] = contentsOf(read('a', 'subroutine s\nreal a(4), b(4)\ncommon /c/ a, b\nb = 0\nend')).written;
  const [other] = contentsOf(read('b', 'subroutine t', body, 'end')).written;
  expect(own.id === other.id ? 'same' : shareBlock(own, other) ? 'overlap' : 'apart').toBe(relation);
});
