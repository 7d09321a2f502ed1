import type { Call, Expression, Loop, Routine, Statement, Variable } from '../../ir';
import { eachSubexpression } from '../../ir/traverse';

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
  callsOutsideLoops: boolean;
  /** The callees of the calls that stand under a directive. */
  calledInRegions: Set<string>;
  /** The ids of the variables of which it assigns some part by name. */
  written: Set<string>;
  /** The static variables that it names, by id. */
  statics: Map<string, Variable>;
}

const FLAGS = ['hasLoops', 'hasDirectives', 'isOpaque'] as const;
const NAME_SETS = ['retargeted', 'labels', 'reentries', 'calledInRegions', 'written'] as const;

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

/** The statement that stands for the loop's test and update, and the sequence in it, are not in the text. */
const addedTo = ({ header }: Loop): number => (header.kind === 'range' ? 0 : 2);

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
    callsOutsideLoops: false,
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
  const addExpression = (expression: Expression): void => {
    outline.size++;
    const { kind } = expression;
    if (kind === 'assign' && expression.place.kind === 'variable' && !expression.operator) {
      const { id, restrict, storage } = expression.place.variable;
      const value = expression.value.kind === 'convert' ? expression.value.operand : expression.value;
      if (restrict && storage === 'static' && (value.kind === 'address' || value.kind === 'read'))
        outline.retargeted.add(id);
    }
    if (kind === 'read' || kind === 'assign' || kind === 'address' || kind === 'opaque')
      variablesNamedBy(expression).forEach((variable) => {
        if (variable.storage === 'static') outline.statics.set(variable.id, variable);
        if (kind === 'assign') outline.written.add(variable.id);
      });
    if (kind === 'call') outline.calls.push(expression);
    outline.callsOutsideLoops ||= kind === 'call';
    if (kind === 'opaque' && !expression.isCall && !expression.slot) outline.isOpaque = true;
    if (kind === 'opaque') expression.variables.forEach((variable) => note(outline.handedOut, variable));
    if ((kind === 'assign' || kind === 'address') && expression.place.kind === 'variable')
      note(kind === 'assign' ? outline.assigned : outline.handedOut, expression.place.variable);
    eachSubexpression(expression, addExpression);
  };
  const addJumps = (count: number, label: string): void => {
    outline.jumps.set(label, (outline.jumps.get(label) ?? 0) + count);
    if (outline.labels.has(label)) outline.reentries.add(label);
  };
  // A loop or a region has an outline of its own, so a deep nest is not gone through again at each level.
  const addPart = (part: Outline): void => {
    outline.size += part.size;
    outline.weight += part.weight - part.size;
    for (const flag of FLAGS) outline[flag] ||= part[flag];
    part.jumps.forEach(addJumps);
    for (const names of NAME_SETS) part[names].forEach((name) => outline[names].add(name));
    part.assigned.forEach((variable) => note(outline.assigned, variable));
    part.handedOut.forEach((variable) => note(outline.handedOut, variable));
    part.statics.forEach((variable, id) => outline.statics.set(id, variable));
    part.calls.forEach((call) => outline.calls.push(call));
  };
  const addLoop = (loop: Loop): void => {
    const { header } = loop;
    if (header.kind === 'test') header.initial.forEach(addStatement);
    else {
      note(outline.assigned, header.index);
      [header.first, header.limit, header.step].forEach(addExpression);
    }
    addPart(outlineOf(loop));
    outline.hasLoops = true;
    outline.size -= addedTo(loop);
    outline.weight += outlineOf(loop).size;
  };
  const addStatement = (statement: Statement): unknown => {
    outline.size++;
    switch (statement.kind) {
      case 'declare':
        return declared.add(statement.variable.id);
      case 'label':
        return outline.labels.add(statement.label);
      case 'goto':
        return addJumps(1, statement.label);
      case 'evaluate':
        return addExpression(statement.expression);
      case 'return':
        return statement.value && addExpression(statement.value);
      case 'if':
        addExpression(statement.condition);
        return [statement.then, statement.otherwise].forEach((part) => part.forEach(addStatement));
      case 'loop':
        return addLoop(statement);
      case 'region':
        outline.hasDirectives = true;
        outline.callsOutsideLoops ||= outlineOf(statement.body).callsOutsideLoops;
        outlineOf(statement.body).callees.forEach((id) => outline.calledInRegions.add(id));
        return addPart(outlineOf(statement.body));
      case 'stop':
        return undefined;
    }
  };
  statements.forEach(addStatement);
  outline.weight += outline.size;
  outline.callees = new Set(outline.calls.map(({ callee }) => callee));
  return outline;
}
