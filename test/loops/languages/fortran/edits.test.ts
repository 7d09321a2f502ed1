import { describe, expect, test } from 'vitest';
import type { Program } from '../../../../server/src/loops/ir';
import { readerOf } from './reader';

const TEXT = `module own
  use m
  integer, parameter :: shift = 1
contains
  subroutine first(a)
    real a(9)
    common /c/ x, y
    do i = 1, 9
      a(i + shift) = x + width
    end do
  end subroutine
  subroutine second(a)
    real a(9)
    call third(a(1))
    call far
  end subroutine
end module
subroutine third(z)
  common /c/ u, v
  z = 0 +
end
`;
const MODULE = 'module m\ninteger, parameter :: width = 2\ncontains\nsubroutine far\nend subroutine\nend module';

/** The routines that are lowered again after the edit. What comes of it must be what a new reader makes. */
function changedBy(edit: (text: string) => string, module = MODULE) {
  const files = { '/project/m.f90': MODULE };
  const read = readerOf('f90', files);
  const before = new Set(read(TEXT).routines.map(({ routine }) => routine));
  files['/project/m.f90'] = module;
  const after: Program = read(edit(TEXT));
  expect(after).toEqual(readerOf('f90', files)(edit(TEXT)));
  expect(after.dependencies).toEqual(['/project/m.f90']);
  return after.routines.filter(({ routine }) => !before.has(routine)).map(({ routine }) => routine.name);
}

describe('an edit lowers again', () => {
  const all = ['first', 'second', 'third', 'far'];
  test('nothing that only moves', () => expect(changedBy((text) => `! note\n${text}`)).toEqual([]));
  test('the edited routine', () => expect(changedBy((text) => text.replace('= x +', '= y +'))).toEqual(['first']));
  test('its callers', () => expect(changedBy((text) => text.replace('z = 0', 'z = 1'))).toEqual(['second', 'third']));
  test('all, if a module changes', () =>
    expect(changedBy((text) => text.replace('shift = 1', 'shift = 2'))).toEqual(all));
  test("all, if another file's does", () => expect(changedBy((text) => text, MODULE.replace('2', '3'))).toEqual(all));
  test('all, if a layout changes', () => expect(changedBy((text) => text.replace('u, v', 'u(2)'))).toEqual(all));
});

test("a host's constant moves what its internal procedure has in COMMON", () => {
  const text = (size: number) =>
    `subroutine host\nparameter (n = ${size})\ncontains\nsubroutine inner\ncommon /c/ a(n), b\nend subroutine\nend\n` +
    'subroutine other\ncommon /c/ x(2), y\ny = 0\nend\n';
  const read = readerOf('f90', {});
  const before = read(text(2));
  const after = read(text(3));
  expect(after).not.toEqual(before);
  expect(after).toEqual(readerOf('f90', {})(text(3)));
});
