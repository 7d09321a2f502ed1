import {
  endScope,
  escaping,
  evaluate,
  type Expression,
  type Loop,
  not,
  type Opaque,
  sequence,
  type Span,
  type Statement,
  type Variable,
  when,
} from '../../../ir';
import { visit } from '../../../ir/traverse';
import { assignTo, lowerAssignment } from './assignments';
import type { Context, JumpTarget } from '../model/context';
import { eitherWay, lower, lowerTest } from './expressions';
import { declarationsOf, headerOf, iterationOver } from './iteration';
import { compare } from '../model/operators';
import { spanOf, type Step, type StepOf } from '../syntax/tree';

const jump = (label: string, span: Span): Statement => ({ kind: 'goto', label, span: spanOf(span) });

export function lowerSteps(context: Context, steps: readonly Step[], labels: string[] = []): Statement[] {
  return steps.flatMap((step) => withPrelude(context, () => lowerStep(context, step, labels)));
}

function withPrelude(context: Context, run: () => Statement[]): Statement[] {
  const outer = context.prelude;
  context.prelude = [];
  const statements = run();
  const { prelude } = context;
  context.prelude = outer;
  return [...prelude, ...statements];
}

function lowerStep(context: Context, step: Step, labels: string[]): Statement[] {
  switch (step.type) {
    case 'evaluate':
      return [
        evaluate(
          (step.term.type === 'assign' ? lowerAssignment(context, step.term, false) : lower(context, step.term)).value,
          spanOf(step),
        ),
      ];
    case 'declare':
      return lowerDeclaration(context, step);
    case 'block':
      return endScope(lowerSteps(context, step.body), spanOf(step).end);
    case 'if':
      return [
        when(
          lowerTest(context, step.test),
          lowerSteps(context, step.then),
          spanOf(step.test),
          lowerSteps(context, step.otherwise),
        ),
      ];
    case 'while':
    case 'each':
      return breakable(context, labels, true, (target) => lowerLoop(context, step, target));
    case 'labelled':
      return breakable(context, [step.label], false, () => lowerSteps(context, step.body, [...labels, step.label]));
    case 'break':
    case 'continue':
      return [lowerJump(context, step)];
    case 'return':
      return [{ kind: 'return', value: step.value && lower(context, step.value).value, span: spanOf(step) }];
    case 'throw':
      return [
        ...(step.value ? [evaluate(escaping(lower(context, step.value).value), spanOf(step))] : []),
        { kind: 'stop', span: spanOf(step) },
      ];
    case 'try':
      return lowerTry(context, step);
    case 'switch':
      return breakable(context, [], true, (target) => lowerSwitch(context, step, target));
  }
}

function lowerDeclaration(context: Context, step: StepOf<'declare'>): Statement[] {
  if (step.isFunction) return [];
  const value = step.value && assignTo(context, step.target, lower(context, step.value));
  return [
    ...(step.hoisted ? [] : declarationsOf(context, step.target)),
    ...(value ? [evaluate(value, spanOf(step))] : []),
  ];
}

const labelIfUsed = ({ used }: JumpTarget, label: string | undefined): Statement[] =>
  label && used.has(label) ? [{ kind: 'label', label }] : [];

function breakable(
  context: Context,
  labels: string[],
  takesBreak: boolean,
  run: (target: JumpTarget) => Statement[],
): Statement[] {
  const target: JumpTarget = { labels, takesBreak, exit: context.label(), used: new Set() };
  context.jumpTargets.push(target);
  const statements = run(target);
  context.jumpTargets.pop();
  return [...statements, ...labelIfUsed(target, target.exit)];
}

function lowerJump(context: Context, step: StepOf<'break' | 'continue'>): Statement {
  const isBreak = step.type === 'break';
  const target = context.jumpTargets.findLast(
    ({ labels, takesBreak, next }) => (isBreak || next) && (step.label ? labels.includes(step.label) : takesBreak),
  );
  if (!target) return { kind: 'stop', span: spanOf(step) };
  const label = isBreak ? target.exit : target.next!;
  target.used.add(label);
  return jump(label, step);
}

function lowerLoop(context: Context, step: StepOf<'while' | 'each'>, target: JumpTarget): Statement[] {
  target.next = context.label();
  const { before, header, start, end } =
    step.type === 'each' ? eachHeader(context, step) : whileHeader(context, step, target);
  const body = [...start, ...lowerSteps(context, step.body), ...labelIfUsed(target, target.next), ...end()];
  body.unshift(...context.takeGuesses(step.keyword));
  context.leaveLoop();
  const { problem } = context.facts.code;
  const loop: Loop = {
    kind: 'loop',
    header,
    body,
    span: spanOf(step),
    keyword: step.keyword,
    headerSpan: { start: step.keyword.start, end: step.headerEnd },
    unreadable: problem && `Cannot read the code around this loop. ${problem.message}`,
    directiveObstacle: 'this language has no OpenMP directives',
  };
  const wrapped = step.type === 'each' ? context.dialect.parallelLoop?.(context, loop, step) : undefined;
  // A jump in the `else` part belongs to the loop further out.
  context.jumpTargets.pop();
  const otherwise = lowerSteps(context, step.otherwise ?? []);
  context.jumpTargets.push(target);
  return [...before, wrapped ?? loop, ...otherwise];
}

interface LoweredHeader {
  before: Statement[];
  header: Loop['header'];
  /** What begins and what ends the body. */
  start: Statement[];
  end(): Statement[];
}

function eachHeader(context: Context, step: StepOf<'each'>): LoweredHeader {
  const iteration = iterationOver(context, step.source);
  const before = iteration.setup.length > 0 ? [evaluate(sequence(iteration.setup), spanOf(step.source))] : [];
  context.enterLoop(step);
  let header!: Loop['header'];
  const start = withPrelude(context, () => {
    const lowered = headerOf(context, iteration, step.target);
    const isIndex = (statement: Statement): boolean =>
      statement.kind === 'declare' && statement.variable.id === lowered.header.index.id;
    const declared = [...context.prelude.splice(0), ...lowerSteps(context, step.declares)];
    before.unshift(...declared.filter(isIndex));
    header = lowered.header;
    return [...declared.filter((statement) => !isIndex(statement)), ...lowered.start];
  });
  return { before, header, start, end: () => [] };
}

function whileHeader(context: Context, step: StepOf<'while'>, target: JumpTarget): LoweredHeader {
  const initial = lowerSteps(context, step.initial);
  context.enterLoop(step);
  const lowerCondition = (): Expression | undefined => {
    context.inLoopTest = true;
    const condition = step.test && lowerTest(context, step.test);
    context.inLoopTest = false;
    return condition?.kind === 'integer' && condition.value !== 0n ? undefined : condition;
  };
  const header: Loop['header'] = {
    kind: 'test',
    initial,
    condition: step.testsLast ? undefined : lowerCondition(),
    update: [],
  };
  const end = (): Statement[] => {
    header.update = step.update.map((term) => lower(context, term).value);
    const condition = step.testsLast && lowerCondition();
    if (!condition) return [];
    target.used.add(target.exit);
    return [when(not(condition), [jump(target.exit, step.test!)], spanOf(step.test!))];
  };
  return { before: [], header, start: [], end };
}

function lowerSwitch(context: Context, step: StepOf<'switch'>, target: JumpTarget): Statement[] {
  const setup: Expression[] = [];
  const subject = context.repeatable(lower(context, step.subject), setup);
  const labels = step.cases.map(() => context.label());
  const tests = step.cases.flatMap((each, at) =>
    each.labels.map((label) => {
      const span = spanOf(label);
      return when(
        compare(context, '==', subject, lower(context, label), [span, span, span]).value,
        [jump(labels[at], label)],
        span,
      );
    }),
  );
  const fallback = labels[step.cases.findIndex((each) => each.labels.length === 0)] ?? target.exit;
  target.used.add(fallback);
  const bodies = step.cases.flatMap((each, at): Statement[] => [
    { kind: 'label', label: labels[at] },
    ...lowerSteps(context, each.body),
  ]);
  return [
    evaluate(sequence([...setup, subject.value]), spanOf(step.subject)),
    ...tests,
    jump(fallback, step.subject),
    ...bodies,
  ];
}

/** The variables that the statements assign and do not declare. */
export function assignedIn(statements: Statement[]): Variable[] {
  const assigned = new Map<string, Variable>();
  const declared = new Set<string>();
  visit(statements, {
    statement(statement) {
      if (statement.kind === 'declare') declared.add(statement.variable.id);
      if (statement.kind === 'loop' && statement.header.kind === 'range')
        assigned.set(statement.header.index.id, statement.header.index);
    },
    expression(expression) {
      if (expression.kind === 'assign' && expression.place.kind === 'variable')
        assigned.set(expression.place.variable.id, expression.place.variable);
    },
  });
  return [...assigned.values()].filter(({ id }) => !declared.has(id));
}

/** A handler may start after any part of the body, so it starts with all that the body sets unknown. */
function lowerTry(context: Context, step: StepOf<'try'>): Statement[] {
  const keyword = { start: step.start, end: step.start + 'try'.length };
  const reason = '`try`: an exception may cut its body short anywhere';
  const catches = step.handlers.length > 0;
  const unseen = (statements: Statement[]): Statement =>
    evaluate({ ...(context.opaque(reason, [], keyword, assignedIn(statements)).value as Opaque), catches }, keyword);
  const body = lowerSteps(context, step.body);
  const otherwise = lowerSteps(context, step.otherwise);
  const [caught, done] = [context.label(), context.label()];
  const mayThrow = when(eitherWay(keyword), [jump(caught, keyword)], keyword);
  const handlers = step.handlers.map((handler) =>
    when(eitherWay(keyword), [...lowerSteps(context, [handler]), jump(done, keyword)], keyword),
  );
  const cleanup = lowerSteps(context, step.cleanup);
  const onThrow: Statement[] = [{ kind: 'label', label: caught }, unseen(body), ...handlers];
  return [
    unseen(cleanup),
    mayThrow,
    ...withoutStops(body, caught),
    mayThrow,
    ...otherwise,
    jump(done, keyword),
    ...onThrow,
    { kind: 'label', label: done },
    ...cleanup,
  ];
}

/** Turns each `throw` into a jump to the handlers. */
function withoutStops(statements: Statement[], label: string): Statement[] {
  visit(statements, {
    statement: (statement) => void (statement.kind === 'stop' && Object.assign(statement, { kind: 'goto', label })),
  });
  return statements;
}

/** Statements inside an expression: their loops are judged, and what they set is unknown around them. */
export function lowerUnfollowed(context: Context, steps: Step[], reason: string, span: Span): void {
  const statements = lowerSteps(context, steps);
  // Whatever they name may be their value.
  const named: Expression[] = [];
  visit(statements, {
    expression: (part) => void (part.kind === 'read' && part.place.kind === 'variable' && named.push(part)),
  });
  const unseen = evaluate(context.opaque(reason, named, span, assignedIn(statements)).value, span);
  context.prelude.push(unseen, when(eitherWay(span), statements, span), unseen);
}
