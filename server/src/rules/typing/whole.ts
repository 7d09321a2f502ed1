// Faults that show only in the whole program: steps that might not end, and messages that nobody handles.
import { RULE_LIMITS } from '../limits';
import { attempt, problemAt, refuse } from '../problems';
import type { RuleProblem, RuleSpan } from '../problems';
import type { Procedure, Program } from '../program';
import { everythingIn, nodesIn, nodesReached, stepsOf } from '../walk';
import type { Node } from '../walk';
import { formatCount } from '../words';

/** How many statements and operators there are, with each procedure written out where it is called. */
export function sizeOf(roots: (Node | null)[], sizes = new Map<Procedure, number>()): number {
  return nodesIn(roots).reduce((size, node) => {
    if (node.kind !== 'call') return size + 1;
    const { procedure } = node;
    if (sizes.get(procedure) === 0)
      refuse(
        node.span,
        'recursion',
        `This call leads back to '${procedure.name}'. A procedure cannot call itself, so that every step ends.`,
      );
    if (!sizes.has(procedure)) sizes.set(procedure, 0).set(procedure, 1 + sizeOf(procedure.body, sizes));
    return size + sizes.get(procedure)!;
  }, 0);
}

export function wholeProblems(program: Program, name: RuleSpan): RuleProblem[] {
  const problems: RuleProblem[] = [];
  const sizes = new Map<Procedure, number>();
  attempt(problems, () => {
    for (const { body, span } of [...program.procedures, ...program.handlers])
      if (sizeOf(body, sizes) > RULE_LIMITS.handlerSize)
        refuse(
          { ...span, end: span.start + 2 },
          'limit',
          `With its procedures written out, this has more than ${formatCount(RULE_LIMITS.handlerSize)} parts.`,
        );
  });
  const nodes = everythingIn(program);
  const reported = new Set<string>();
  const needs = (title: string, span: RuleSpan, deed: string): void => {
    if (reported.has(title) || program.handlers.some((handler) => handler.title === title && !handler.ghost)) return;
    reported.add(title);
    problems.push(problemAt(span, 'unhandled', `${deed}, but nothing handles it. Add '${title} { … }'.`));
  };
  for (const node of nodes)
    if (node.kind === 'send') needs(`on ${node.message.name}`, node.span, `${node.message.name} is sent`);
    else if (node.kind === 'start')
      needs(`on timeout ${node.timer.name}`, node.span, `The timer ${node.timer.name} is started`);
  const early = nodesReached(stepsOf(program, ['start'])).find(({ kind }) => kind === 'choose');
  if (early)
    problems.push(problemAt(early.span, 'misplaced', "'on start' cannot choose: a system has one first state."));
  for (const node of nodesIn([program.tokenHeld]))
    if (node.kind === 'operation' && (node.operator === 'neighbours' || node.operator === 'toward'))
      problems.push(problemAt(node.span, 'misplaced', 'Whether a site holds the token cannot depend on the links.'));
  if (!program.enterWhen && !nodes.some(({ kind }) => kind === 'enter'))
    problems.push({
      ...problemAt(name, 'never-enters', "No rule says 'enter', so no site will ever eat."),
      severity: 'warning',
    });
  return problems;
}
