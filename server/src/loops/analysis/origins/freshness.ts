// A store is fresh if it is the first and only one to take its new object. Cells that get only fresh stores, as the rows
// of a table often do, therefore all point at different objects.
import type { Assignment, Expression, Routine, Statement, Variable } from '../../ir';
import { visit } from '../../ir/traverse';

/** It is fresh if all these functions return fresh objects. `undefined`: it is not. */
export type FreshIf = string[] | undefined;

const both = (first: FreshIf, second: FreshIf): FreshIf => first && second && [...first, ...second];
export const withoutCasts = (value: Expression): Expression =>
  value.kind === 'convert' ? withoutCasts(value.operand) : value;

function localIn(value: Expression): Variable | undefined {
  const plain = withoutCasts(value);
  const variable = plain.kind === 'read' && plain.place.kind === 'variable' ? plain.place.variable : undefined;
  return variable?.storage === 'local' && variable.type.kind === 'pointer' && !variable.addressable
    ? variable
    : undefined;
}

export const assignmentIn = (statement: Statement): Assignment | undefined =>
  statement.kind === 'evaluate' && statement.expression.kind === 'assign' ? statement.expression : undefined;

export class Freshness {
  /** For each local pointer: whether all that is assigned to it is fresh. */
  private readonly locals = new Map<string, FreshIf>();
  /** The stores that take over what a local was just given: `row = malloc(n); table[i] = row;`. */
  private readonly handovers = new Map<Assignment, Variable>();
  private readonly returned: Expression[] = [];

  constructor(private readonly routine: Routine) {
    const blocks = [routine.body];
    for (const { id } of routine.parameters) this.locals.set(id, undefined);
    visit(routine.body, {
      statement: (statement) => {
        if (statement.kind === 'return' && statement.value) this.returned.push(statement.value);
        if (statement.kind === 'if') blocks.push(statement.then, statement.otherwise);
        if (statement.kind === 'loop') blocks.push(statement.body);
      },
      expression: (expression) => this.noteUse(expression),
    });
    blocks.forEach((block) => this.findHandovers(block));
  }

  private noteUse(expression: Expression): void {
    if (expression.kind === 'opaque') for (const { id } of expression.variables) this.locals.set(id, undefined);
    if ((expression.kind !== 'assign' && expression.kind !== 'address') || expression.place.kind !== 'variable') return;
    const { id, type } = expression.place.variable;
    if (type.kind !== 'pointer') return;
    const given = expression.kind === 'assign' && !expression.operator ? this.ofValue(expression.value) : undefined;
    this.locals.set(id, this.locals.has(id) ? both(this.locals.get(id), given) : given);
  }

  /** Only the first store after an assignment counts, and only with no label between, so that it cannot run twice. */
  private findHandovers(block: Statement[]): void {
    const waiting = new Set<string>();
    for (const statement of block) {
      const assignment = assignmentIn(statement);
      if (!assignment) {
        if (waiting.size > 0) visit([statement], { statement: ({ kind }) => kind === 'label' && waiting.clear() });
        // An inner block may assign it and hand it over by itself.
        if (waiting.size > 0) visit([statement], { expression: (part) => waiting.delete(assignedIn(part) ?? '') });
        continue;
      }
      const local = localIn(assignment.value);
      if (local && !assignment.operator && waiting.delete(local.id)) this.handovers.set(assignment, local);
      const assigned = assignedIn(assignment);
      if (assigned && this.locals.get(assigned)) waiting.add(assigned);
    }
  }

  /** Whether the value is null, or the start of an object that evaluating it makes. */
  ofValue(expression: Expression): FreshIf {
    const value = withoutCasts(expression);
    if (value.kind === 'allocate' || (value.kind === 'integer' && value.value === 0n)) return [];
    if (value.kind === 'call') return [value.callee];
    if (value.kind === 'select') return both(this.ofValue(value.then), this.ofValue(value.otherwise));
    if (value.kind !== 'sequence' || value.expressions.length === 0) return undefined;
    // `new T(…)` keeps the object in a variable of its own while it is constructed.
    const [first, last] = [value.expressions[0], value.expressions.at(-1)!];
    const kept = localIn(last);
    if (kept?.synthetic && first.kind === 'assign' && assignedIn(first) === kept.id) return this.ofValue(first.value);
    return this.ofValue(last);
  }

  ofStore(assignment: Assignment): FreshIf {
    const local = this.handovers.get(assignment);
    return local ? this.locals.get(local.id) : this.ofValue(assignment.value);
  }

  get ofResult(): FreshIf {
    if (this.routine.result || this.returned.length === 0) return undefined;
    const handedOver = new Set([...this.handovers.values()].map(({ id }) => id));
    return this.returned.reduce<FreshIf>((all, value) => {
      const local = localIn(value);
      return both(all, !local ? this.ofValue(value) : handedOver.has(local.id) ? undefined : this.locals.get(local.id));
    }, []);
  }
}

const assignedIn = (expression: Expression): string | undefined =>
  expression.kind === 'assign' && expression.place.kind === 'variable' ? expression.place.variable.id : undefined;
