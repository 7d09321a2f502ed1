import { test } from 'vitest';
import { type Grammar, Writer } from './grammar';
import {
  clauseAssignments,
  execute,
  expectParallelLoopsCommute,
  type Files,
  type Language,
  mark,
  ORDERS,
  saved,
} from './harness';

// Fortran checks nothing while it runs, so every program must be valid as written: each vector has at least 10 elements
// and starts at 0 or 1, and a pointer is made only from a vector that is long enough.
const GRAMMAR: Grammar = {
  // TARGETs of 24 elements.
  long: [...Array(6).fill('‹direct›'), '‹=view›', '‹=cells›%x', '‹=cells›%cell%y'],
  // For a call, gfortran copies what may be a component of each element, so a pointer that the callee kept would dangle.
  direct: [
    ...Array(4).fill('‹=own›'),
    ...Array(2).fill('‹=heap›'),
    '‹=grid›(:, ‹offset›)',
    '‹=grid›(‹offset›, :)',
    '‹=owner›%v',
    '‹=handle›%v',
    'global',
    'kept',
  ],
  // Anything of 24 elements that a pointer may be given.
  whole: ['‹long›', '‹long›', 'same(‹direct›)', 'held(‹=handle›)', 'recall()'],
  part: [
    '‹whole›',
    '‹=own›(‹offset›:)',
    '‹=heap›(‹offset›:)',
    '‹=view›(‹offset›:)',
    '‹=own›(::2)',
    '‹=own›(12:1:-1)',
    '‹=heap›(2:20)',
    '‹=cells›(2:)%x',
    '‹=handle›%v(2:)',
    'tail(‹direct›)',
    '‹=window›',
  ],
  offset: ['1', '1', '2', '3'],
  setup: [
    '‹+own› = 1',
    '‹+grid› = 2',
    '‹+cells› = big_cell(1, 2, 3)',
    'allocate(‹+heap:x›(24)); ‹:x› = 3',
    'allocate(‹+owner:x›%v(24)); ‹:x›%v = 4',
    'allocate(‹+handle:x›%v(24)); ‹:x›%v = 5',
    'allocate(‹+view:x›(24)); ‹:x› = 6',
    'allocate(‹+view›, source=‹=own›)',
    '‹+heap› = ‹long›',
    ...Array(2).fill('‹+view› => ‹whole›'),
    ...Array(3).fill('‹+window› => ‹part›'),
    '‹+window›(0:) => ‹part›',
    '‹+window›(0:19) => ‹=own›',
    '‹+window›(1:48) => ‹=grid›',
    '‹+sheet› => ‹=grid›',
    '‹+sheet› => ‹=grid›(2:, :)',
    '‹+sheet› => ‹=grid›(:, 2:)',
    '‹+sheet›(0:, 0:) => ‹=grid›',
    '‹+sheet›(1:12, 1:12) => pool',
    '‹+window› => pool',
    '‹+single› => ‹=own›(‹offset›)',
    '‹+single› => ‹=cells›(‹offset›)%x',
    '‹+handle›%v => ‹whole›',
    '‹+handle› = ‹=handle›',
    'allocate(‹+handle:x›%v(24)); ‹:x›%v = 5; ‹+handle› = ‹:x›',
    '‹+heap:x› = ‹=own›; ‹+view› => ‹:x›; call move_alloc(‹:x›, ‹+heap:y›); ‹:x› = ‹:y›',
    '‹+handle› = handle(‹whole›)',
    '‹+handle› = wrap(‹direct›)',
    '‹+handle› = merge(‹=handle›, ‹=handle›, n > 2)',
    '‹+handle› = transfer(‹=handle:x›, ‹:x›)',
    'handles = [‹=handle›, ‹=handle›]; ‹+handle› = handles(2)',
    'handles = ‹=handle›; handles = cshift(handles, 1); ‹+handle› = handles(1)',
    'allocate(‹+boxed:x›, source=‹=handle›); ‹+handle› = ‹:x›',
    'associate (other => (‹=handle›)); ‹+handle›%v => other%v; end associate',
    'associate (other => ‹long›); ‹+view› => other; end associate',
    '‹+owner› = ‹=owner›',
    'call move_alloc(‹=heap:x›, ‹+heap:y›); ‹:x› = ‹:y›',
    'call move_alloc(to=‹+heap:y›, from=‹=heap:x›); ‹:x› = ‹:y›',
    'call move_alloc(‹=owner:x›%v, ‹+heap:y›); ‹:x›%v = ‹:y›',
    'call hand_over(‹=heap:x›, ‹+heap:y›); ‹:x› = ‹:y›',
    'call c_f_pointer(c_loc(‹=own›), ‹+view›, [24])',
    'call c_f_pointer(c_loc(‹=heap›(2)), ‹+window›, [12])',
    'call point(‹+view›, ‹direct›)',
    'call remember(‹direct›)',
    'kept => ‹direct›',
    'if (n > 2) ‹=view› => ‹whole›',
    'spare => ‹=view:x›; ‹:x› => ‹=view:y›; ‹:y› => spare',
  ],
  index: ['i', 'i', 'i', 'i + 1', 'i + 1', 'i + 2'],
  cell: [
    ...['own', 'own', 'heap', 'heap', 'view', 'view', 'window', 'window', 'window'].map(
      (kind) => `‹=${kind}›(‹index›)`,
    ),
    '‹=grid›(‹index›, ‹offset›)',
    '‹=grid›(‹offset›, ‹index›)',
    '‹=sheet›(‹index›, ‹offset›)',
    '‹=sheet›(‹offset›, ‹index›)',
    '‹=cells›(‹index›)%x',
    '‹=cells›(‹index›)%y',
    '‹=owner›%v(‹index›)',
    '‹=handle›%v(‹index›)',
    '‹=handle›%v(‹index›)',
    '‹shared›(‹index›)',
  ],
  shared: ['global', 'kept', 'left', 'right', 'middle'],
  step: [
    ...Array(12).fill('‹cell› = 3 * ‹cell› + i + 1'),
    't = ‹cell›; ‹cell› = t + i + 1',
    's = s + ‹cell›; ‹cell› = i + 5',
    '‹cell› = ‹=single› + i',
    '‹cell› = sum(‹part›) + i',
    '‹cell› = peek(‹=handle›, ‹index›) + i',
    'associate (other => ‹long›); other(‹index›) = ‹cell› + i; end associate',
    'spare => ‹part›; spare(‹index›) = ‹cell› + i; nullify(spare)',
    't = ‹cell› + i; call store(‹long›, ‹index›, t)',
    't = ‹cell› + i; call store_from(‹=own›(‹offset›), ‹index›, t)',
    't = ‹cell› + i; call store_in_block(‹index›, t)',
    't = ‹cell› + i; call store_across_block(‹index›, t)',
    'j = j + 1; ‹=own›(j) = ‹cell› + i',
  ],
};

const DECLARATIONS: Record<string, string> = {
  own: 'integer, target :: #(24)',
  grid: 'integer, target :: #(24, 24)',
  heap: 'integer, allocatable, target :: #(:)',
  view: 'integer, pointer :: #(:)',
  window: 'integer, pointer :: #(:)',
  sheet: 'integer, pointer :: #(:, :)',
  single: 'integer, pointer :: #',
  cells: 'type(big_cell), target :: #(24)',
  owner: 'type(owner), target :: #',
  handle: 'type(handle) :: #',
  boxed: 'type(handle), allocatable :: #',
};
const CONTENTS: Record<string, string> = { cells: '#%x, #%y', owner: '#%v', handle: '#%v', boxed: '#%v' };

const CELLS: Record<string, string> = {
  ...{ grid: '#(@, 1)', sheet: '#(@, 1)', single: '#', cells: '#(@)%x' },
  ...{ owner: '#%v(@)', handle: '#%v(@)', boxed: '#%v(@)' },
};

/** The cases see these only across files. */
const LIBRARY: Files = {
  'helpers.f90': `module helpers
  implicit none
  type cell
    integer :: x, y
  end type
  type, extends(cell) :: big_cell
    integer :: z
  end type
  type owner
    integer, allocatable :: v(:)
  end type
  type handle
    integer, pointer :: v(:)
  end type
  integer, target :: global(24), pool(144)
  integer, pointer :: kept(:)
contains
  function same(x)
    integer, target :: x(:)
    integer, pointer :: same(:)
    same => x
  end function
  function tail(x)
    integer, target :: x(:)
    integer, pointer :: tail(:)
    tail => x(2:)
  end function
  function held(h)
    type(handle), intent(in) :: h
    integer, pointer :: held(:)
    held => h%v
  end function
  function recall()
    integer, pointer :: recall(:)
    recall => kept
  end function
  type(handle) function wrap(x)
    integer, target :: x(:)
    wrap%v => x
  end function
  pure integer function peek(h, at)
    type(handle), intent(in) :: h
    integer, intent(in) :: at
    peek = h%v(at)
  end function
  subroutine point(p, x)
    integer, pointer :: p(:)
    integer, target :: x(:)
    p => x
  end subroutine
  subroutine remember(x)
    integer, target :: x(:)
    kept => x
  end subroutine
  subroutine hand_over(from, to)
    integer, allocatable, target :: from(:), to(:)
    call move_alloc(from, to)
  end subroutine
  subroutine store(x, at, value)
    integer :: x(:), at, value
    x(at) = value
  end subroutine
end module
`,
  'externals.f90': `subroutine store_from(x, at, value)
  integer :: x(*), at, value
  x(at) = value
end subroutine
subroutine store_in_block(at, value)
  integer :: at, value, first(12), second(12)
  common /block/ first, second
  second(at) = value
end subroutine
`,
  'overlaid.f90': `subroutine store_across_block(at, value)
  integer :: at, value, all(24)
  common /block/ all
  all(at + 11) = value
end subroutine
`,
};

/** Calls each case with arguments that share nothing, and then with ones that share all they can. */
const DRIVER = `module driver
  use helpers
  integer, parameter :: orders(8, 0:${ORDERS.length - 1}) = reshape(${JSON.stringify(ORDERS.flat())}, [8, ${ORDERS.length}])
  integer :: order
contains
  subroutine compare(id, run)
    interface
      subroutine run(n, a, b, p, results)
        import
        integer, target :: a(:)
        integer, pointer :: b(:)
        type(handle) :: p
        integer, allocatable :: results(:)
      end subroutine
    end interface
    integer, target :: memory(96)
    integer, pointer :: b(:)
    type(handle) :: p
    integer, allocatable :: results(:)
    integer(8) :: sums(0:${ORDERS.length - 1})
    integer :: block(24), gap
    common /block/ block
    do gap = 1, 24, 23
      do order = 0, ${ORDERS.length - 1}
        pool = [(mod(k * 37, 61), k = 1, 144)]
        memory = pool(:96); global = pool(7:30); block = pool(9:32)
        b => memory(1 + gap:24 + gap); p%v => memory(1 + 2 * gap:24 + 2 * gap); kept => memory(1 + 3 * gap:24 + 3 * gap)
        call run(6, memory(:24), b, p, results)
        results = [results, memory, global, pool, block]
        sums(order) = 0
        do k = 1, size(results)
          sums(order) = modulo(sums(order) * 1009 + results(k), 1000000007_8)
        end do
      end do
      print '(*(i0, 1x))', id, sums
    end do
  end subroutine
end module
`;

interface Case {
  declarations: string[];
  setup: string[];
  body: string[];
  results: string[];
}

function print(id: number, { declarations, setup, results }: Case, loop: string[], more: string[] = []) {
  const lines = [
    'use iso_c_binding',
    'integer, target :: a(:)',
    'integer, pointer :: b(:), spare(:)',
    'type(handle) :: p, handles(2)',
    'integer, allocatable :: results(:)',
    'integer :: n, i, j, s, t, left(12), right(12), middle(12)',
    'common /block/ left, right',
    ...declarations,
    ...more,
    's = 0; t = 0; j = 0',
    ...setup,
    ...loop,
    `results = [${results.join(', ')}]`,
  ];
  return `subroutine case${id}(n, a, b, p, results)\n  ${lines.join('\n  ')}\nend subroutine`;
}

const moduleOf = (uses: string, routines: string[]) =>
  ['module cases', `use ${uses}`, 'contains', ...routines, 'end module', ''].join('\n');

const fortran: Language<Case> = {
  generate(choices) {
    const writer = new Writer(GRAMMAR, choices, choices.chance(0.3) ? { view: ['b'], handle: ['p'] } : {});
    const given = writer.variables.length;
    const fromArgument = given > 0 ? [writer.fill('‹+view› => a')] : [];
    const setup = ['middle = 1', ...fromArgument, writer.fill('‹+own› = 7'), ...writer.several('setup', 1, 5)];
    // From the newest name to an older one, a step apart: wrong in any order but one if the two share memory.
    const cells = writer.variables.map(({ kind, name }) => (CELLS[kind] ?? '#(@)').replace('#', name));
    const shift = `${choices.pick(cells.slice(-3)).replace('@', 'i + 1')} = 3 * ${cells.at(-1)!.replace('@', 'i')} + i`;
    const body = choices.chance(0.4) ? [shift] : writer.several('step', 1, choices.chance(0.2) ? 2 : 1);
    const declared = writer.variables.slice(given).map(({ kind, name }) => DECLARATIONS[kind].replace('#', name));
    const equivalence = choices.chance(0.1) ? ['equivalence (middle(2), right(1))'] : [];
    const contents = writer.variables.map(({ kind, name }) => (CONTENTS[kind] ?? '#').replaceAll('#', name));
    const results = [choices.chance(0.5) ? 's, t, j' : 's', 'middle', ...contents];
    return { declarations: [...declared, ...equivalence], setup, body, results };
  },

  sources(cases) {
    const routines = cases.map(({ id, program }) =>
      print(id, program, [`do i = 1, n ! ${mark(id)}`, ...program.body, 'end do']),
    );
    return { ...LIBRARY, 'cases.f90': moduleOf('helpers', routines) };
  },

  async run(cases, folder) {
    const routines = cases.map(({ id, program, clauses }) => {
      // Every iteration leaves this pointer null, so there is no last value to keep.
      const lastprivate = clauses.lastprivate.filter((name) => name !== 'spare');
      const steps = clauseAssignments({ ...clauses, lastprivate }, 'i - 1', 'n');
      const reordered = (pairs: string[][], when = 'order > 0') =>
        pairs.map(([target, value]) => `if (${when}) ${target} = ${value}`);
      const loop = [
        ...reordered(steps.beforeLoop),
        'do k = 1, 8',
        'i = orders(k, order) + 1; if (i > n) cycle',
        ...reordered(steps.beforeIteration),
        ...program.body,
        ...reordered(steps.afterLastIteration, 'i == n'),
        'end do',
        ...reordered(steps.afterLoop),
      ];
      const copies = steps.saved.map((name) => `integer :: ${saved(name)}`);
      return print(id, program, loop, copies);
    });
    const main = ['use cases', ...cases.map(({ id }) => `call compare(${id}, case${id})`), 'end'].join('\n');
    const files = { ...LIBRARY, 'main.f90': DRIVER + moduleOf('driver', routines) + main };
    await execute(folder, files, 'gfortran', '-w', '-ffree-line-length-none', '-o', 'run', ...Object.keys(files));
    return execute(folder, {}, './run');
  },
};

test('parallel Fortran loops compute the same in any order', () => expectParallelLoopsCommute(fortran, 400), 0);
