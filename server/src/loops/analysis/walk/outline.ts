import type { Call, Expression, Loop, Routine, Statement, Variable } from '../../ir';
import { visit } from '../../ir/traverse';

/** What can be seen in a routine or a loop without running it. */
export interface Outline {
  /** The number of statements and expressions. */
  size: number;
  /** The same, with each counted once more for every loop around it: about what a walk costs. */
  weight: number;
  hasLoops: boolean;
  hasDirectives: boolean;
  /** It has something that is not understood, other than a call through a pointer. */
  isOpaque: boolean;
  /** Scalars that it assigns and does not declare. */
  assigned: Set<Variable>;
  /** Scalars whose address it takes, or that something not understood may change. */
  handedOut: Set<Variable>;
  /** The ids of the global `restrict` pointers that it points at anything but a new object. */
  retargeted: Set<string>;
  labels: Set<string>;
  /** Labels that a later jump leads back to. */
  reentries: Set<string>;
  /** How many jumps lead to each label. */
  jumps: Map<string, number>;
  callees: Set<string>;
  calls: Call[];
  /** The callees of the calls that stand under a directive. */
  calledInRegions: Set<string>;
  /** The ids of the variables of which it assigns some part by name. */
  written: Set<string>;
  /** The static variables that it names, by id. */
  statics: Map<string, Variable>;
}

const outlines = new WeakMap<Routine | Loop | Statement[], Outline>();

/** For a loop: of what runs in each iteration. */
export function outlineOf(owner: Routine | Loop | Statement[]): Outline {
  let outline = outlines.get(owner);
  if (!outline)
    outlines.set(
      owner,
      (outline = draw(Array.isArray(owner) ? owner : 'header' in owner ? repeatedPart(owner) : owner.body)),
    );
  return outline;
}

function repeatedPart({ header, body, span }: Loop): Statement[] {
  if (header.kind === 'range') return body;
  const expressions = header.condition ? [header.condition, ...header.update] : header.update;
  return [...body, { kind: 'evaluate', expression: { kind: 'sequence', expressions }, span }];
}

export function variablesNamedBy(expression: Expression): Variable[] {
  if (expression.kind === 'opaque') return expression.variables;
  if (!('place' in expression)) return [];
  let root = expression.place;
  while (root.kind === 'field' || root.kind === 'element') root = root.kind === 'field' ? root.record : root.array;
  return root.kind === 'variable' ? [root.variable] : [];
}

function draw(statements: Statement[]): Outline {
  const outline: Outline = {
    size: 0,
    weight: 0,
    calls: [],
    hasLoops: false,
    hasDirectives: false,
    isOpaque: false,
    assigned: new Set(),
    handedOut: new Set(),
    retargeted: new Set(),
    labels: new Set(),
    reentries: new Set(),
    jumps: new Map(),
    callees: new Set(),
    calledInRegions: new Set(),
    written: new Set(),
    statics: new Map(),
  };
  const declared = new Set<string>();
  const note = (set: Set<Variable>, variable: Variable): void => {
    if (variable.type.kind !== 'aggregate' && !declared.has(variable.id)) set.add(variable);
  };
  visit(statements, {
    statement(statement: Statement) {
      outline.size++;
      if (statement.kind === 'declare') declared.add(statement.variable.id);
      if (statement.kind === 'label') outline.labels.add(statement.label);
      if (statement.kind === 'loop') {
        outline.hasLoops = true;
        outline.weight += outlineOf(statement).size;
      }
      if (statement.kind === 'region') {
        outline.hasDirectives = true;
        for (const id of outlineOf(statement.body).callees) outline.calledInRegions.add(id);
      }
      if (statement.kind === 'loop' && statement.header.kind === 'range')
        note(outline.assigned, statement.header.index);
      if (statement.kind !== 'goto') return;
      outline.jumps.set(statement.label, (outline.jumps.get(statement.label) ?? 0) + 1);
      if (outline.labels.has(statement.label)) outline.reentries.add(statement.label);
    },
    expression(expression: Expression) {
      outline.size++;
      if (expression.kind === 'assign' && expression.place.kind === 'variable' && !expression.operator) {
        const { id, restrict, storage } = expression.place.variable;
        const value = expression.value.kind === 'convert' ? expression.value.operand : expression.value;
        if (restrict && storage === 'static' && (value.kind === 'address' || value.kind === 'read'))
          outline.retargeted.add(id);
      }
      for (const variable of variablesNamedBy(expression)) {
        if (variable.storage === 'static') outline.statics.set(variable.id, variable);
        if (expression.kind === 'assign') outline.written.add(variable.id);
      }
      if (expression.kind === 'call') outline.calls.push(expression);
      if (expression.kind === 'opaque' && !expression.isCall && !expression.slot) outline.isOpaque = true;
      if (expression.kind === 'opaque') expression.variables.forEach((variable) => note(outline.handedOut, variable));
      if ((expression.kind === 'assign' || expression.kind === 'address') && expression.place.kind === 'variable') {
        note(expression.kind === 'assign' ? outline.assigned : outline.handedOut, expression.place.variable);
      }
    },
  });
  outline.weight += outline.size;
  outline.callees = new Set(outline.calls.map(({ callee }) => callee));
  return outline;
}
