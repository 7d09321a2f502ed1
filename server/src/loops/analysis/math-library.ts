// A math function counts as a pure function of its operands. It is none if the program tests the `errno` that it may set,
// or defines a function of that name itself.
import { DESTRUCTORS, type Expression, type Loop, MATH_NAME, type Routine, type Span } from '../ir';
import { visit } from '../ir/traverse';
import type { Linker } from './linker';

const MATH = new RegExp(`^${MATH_NAME}$`);
const MAY_FAIL =
  /^(?:strto(?:u?ll?|l?d|f)|ll?r(?:ound|int)[fl]?|ilogb[fl]?|c(?:exp|log|pow|sqrt|a?(?:sin|cos|tan)h?)[fl]?)$/;
const NEVER_FAILS = /^(?:ceil|floor|round|trunc|rint|nearbyint|copysign|cbrt|creal|cimag)[fl]?$/;

/** By where a loop's keyword starts: why it cannot be called parallel. */
export interface MathDoubts {
  key: string;
  reasons: ReadonlyMap<number, string>;
}

const NO_MATH_DOUBTS: MathDoubts = { key: '', reasons: new Map() };

const overlap = (one: Span, other: Span): boolean => one.start < other.end && other.start < one.end;

type CallOrMath = Expression & { kind: 'call' | 'pure' };

/** Whether one of these stretches calls through a pointer or a virtual function, which may lead to any loop. */
function callsIndirectly({ body }: Routine, within?: Span[]): boolean {
  let isFound = false;
  visit(body, {
    expression(part) {
      if (part.kind === 'opaque' && (part.isCall || (part.slot && part.slot !== DESTRUCTORS)))
        isFound ||= within?.some((span) => overlap(span, part.span)) ?? true;
    },
  });
  return isFound;
}

const known = new WeakMap<Routine | Loop, CallOrMath[]>();

function callsIn(code: Routine | Loop): CallOrMath[] {
  if (known.has(code)) return known.get(code)!;
  const calls: CallOrMath[] = [];
  visit('header' in code ? [code] : code.body, {
    expression(part) {
      if (part.kind === 'call' || (part.kind === 'pure' && (MATH.test(part.name) || MAY_FAIL.test(part.name))))
        calls.push(part);
    },
  });
  return known.set(code, calls).get(code)!;
}

export class MathLibrary {
  private readonly testers: readonly Routine[];
  private readonly redefined: readonly string[];
  /** The ids of the routines that run between a tester's `errno = 0` and its test. */
  private readonly watched = new Map<string, Routine>();
  /** A tester that calls code which cannot be named, after its `errno = 0`. */
  private readonly watchingAll?: Routine;
  private readonly doubts = new Map<Routine, MathDoubts>();

  constructor(private readonly linker: Linker) {
    const routines = linker.mathMeddlers();
    this.testers = routines.filter(({ errno }) => errno);
    this.redefined = routines.flatMap(({ id }) => (MATH.test(id) ? id : []));
    for (const tester of this.testers)
      for (const { id } of this.reachedFrom(tester, tester, tester.errno!.tests).callees) this.watched.set(id, tester);
    this.watchingAll = this.testers.find((tester) => {
      const cleared = tester.errno!.tests.filter(({ start }) => start > 0);
      const { callees } = this.reachedFrom(tester, tester, cleared);
      return callsIndirectly(tester, cleared) || [...callees].some((callee) => callsIndirectly(callee));
    });
  }

  doubtsIn(routine: Routine): MathDoubts {
    if (this.testers.length + this.redefined.length === 0) return NO_MATH_DOUBTS;
    if (this.doubts.has(routine)) return this.doubts.get(routine)!;
    const reasons = new Map<number, string>();
    visit(this.reachedFrom(routine, routine).functions.length > 0 ? routine.body : [], {
      statement: (loop) => {
        const reason = loop.kind === 'loop' && this.doubtIn(routine, loop);
        if (reason) reasons.set(loop.keyword.start, reason);
      },
    });
    return this.doubts.set(routine, { key: [...reasons].join(), reasons }).get(routine)!;
  }

  private doubtIn(routine: Routine, loop: Loop): string | undefined {
    const { functions } = this.reachedFrom(routine, loop);
    const own = functions.find((name) => this.redefined.includes(name));
    if (own) return `Another file defines \`${own}\`, so it may not be the math library's.`;
    const failing = functions.find((name) => !NEVER_FAILS.test(name));
    const tester =
      failing &&
      (this.watched.get(routine.id) ?? this.testers.find((each) => this.sees(each, routine, loop)) ?? this.watchingAll);
    return tester
      ? `\`${failing}\` may set \`errno\`, which \`${tester.name}\` relies on. Each thread has its own.`
      : undefined;
  }

  private sees({ id, errno }: Routine, routine: Routine, { span }: Loop): boolean {
    const mayBeClearedElsewhere = this.testers.some((tester) => tester.errno!.isLeftCleared);
    return errno!.tests.some((test) =>
      id === routine.id ? overlap(test, span) : test.start < 0 || (test.start === 0 && mayBeClearedElsewhere),
    );
  }

  /** What the code calls, directly or not; with `within`, only those of its calls that stand there. */
  private reachedFrom(
    owner: Routine,
    code: Routine | Loop,
    within?: Span[],
  ): { functions: string[]; callees: Set<Routine> } {
    const [functions, callees] = [new Set<string>(), new Set<Routine>()];
    const note = (from: Routine, part: CallOrMath): void => {
      if (part.kind === 'pure') return void functions.add(part.name);
      const callee = this.linker.definitionOf(part.callee, from);
      if (callee && !('unclear' in callee)) callees.add(callee);
    };
    for (const part of callsIn(code)) if (within?.some((span) => overlap(span, part.span)) ?? true) note(owner, part);
    for (const callee of callees) for (const part of callsIn(callee)) note(callee, part);
    return { functions: [...functions], callees };
  }
}
