// The small part of C that random programs use. All data is `int`, so any value may steer a guard or a subscript.

/** A scalar, a pointer, or with subscripts an element. */
export interface Place {
  kind: 'place';
  name: string;
  subscripts: Expression[];
  /** Whether `p[e]` is spelled `*(p + e)`. */
  starred?: boolean;
}

export type Expression =
  | Place
  | { kind: 'number'; value: number }
  | { kind: 'address'; place: Place }
  | { kind: 'binary'; operator: string; left: Expression; right: Expression }
  | { kind: 'choice'; test: Expression; yes: Expression; no: Expression }
  | { kind: 'narrow'; type: 'unsigned char' | 'signed char'; value: Expression }
  | { kind: 'call'; name: string; values: Expression[] }
  /** `operator` is empty for plain `=`. */
  | { kind: 'assign'; target: Place; operator: string; value: Expression }
  /** `x++` or `x--`. */
  | { kind: 'bump'; target: Place; by: 1 | -1 };

export interface Loop {
  kind: 'loop';
  form: 'for-declaring' | 'for' | 'while';
  index: string;
  first: Expression;
  test: Expression;
  step: number;
  body: Statement[];
}

export type Statement =
  | Loop
  | { kind: 'evaluate'; expression: Expression }
  | { kind: 'declare'; name: string; type: 'int' | 'int *' | 'unsigned char'; value: Expression }
  | { kind: 'if'; test: Expression; body: Statement[]; otherwise: Statement[] }
  /** Cases 0, 1, ..., of which the last is the default. */
  | { kind: 'switch'; value: Expression; cases: { body: Statement[]; fallsThrough: boolean }[] }
  /** `next` is a goto to the end of the loop's body, and `done` one to the function's last statement. */
  | { kind: 'jump'; to: 'break' | 'continue' | 'next' | 'done' | 'return' };

export interface Routine {
  /** As C declares them. */
  parameters: string[];
  body: Statement[];
  result: Expression;
}

/** The loops under test are in `kernel`. If there is an `entry`, it is the kernel's only caller. */
export type Program = Record<'lookup' | 'update' | 'kernel', Routine> & { entry?: Routine };

/** The extents of the global variables. The second subscript of `pairs` picks member `x` or `y`. */
export const GLOBALS: Record<string, number[]> = { g: [], a: [300], b: [300], grid: [24, 24], pairs: [40, 2] };
/** Every routine has a local array `w` of this length, which starts as zeros. */
export const WORK_LENGTH = 4;

export const nameOf = (declaration: string) => /\w+$/.exec(declaration)![0];
export const number = (value: number): Expression => ({ kind: 'number', value });
export const place = (name: string, ...subscripts: Expression[]): Place => ({ kind: 'place', name, subscripts });
export const address = (place: Place): Expression => ({ kind: 'address', place });
export const call = (name: string, ...values: Expression[]): Expression => ({ kind: 'call', name, values });
export const evaluate = (expression: Expression): Statement => ({ kind: 'evaluate', expression });

export function binary(left: Expression, operator: string, right: Expression): Expression {
  return { kind: 'binary', operator, left, right };
}

export function assign(target: Place, operator: string, value: Expression): Statement {
  return evaluate({ kind: 'assign', target, operator, value });
}

export function when(test: Expression, body: Statement[], otherwise: Statement[] = []): Statement {
  return { kind: 'if', test, body, otherwise };
}
