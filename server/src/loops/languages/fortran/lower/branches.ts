import { BOOLEAN, type Statement, unfollowed, UNKNOWN, when, ZERO } from '../../../ir';
import { visit } from '../../../ir/traverse';
import { Unsupported } from '../limits';
import type { SourceStatement } from '../source/statement';
import type { Kind } from '../syntax/classify';
import { Cursor } from '../syntax/cursor';
import { type Control, type Node, parseConcurrentHeader, parseCondition } from '../syntax/expressions';
import { lowerArithmeticIf } from './actions';
import { lowerAssignment, type Phase } from './assignments';
import { afterCondition, close, lowerBlock, lowerStatement, takeBranch } from './blocks';
import { hiddenLoop, lowerCondition } from './expressions';
import { type Branch, emitBranches, type Flow } from './flow';
import { areInStep } from './masks';

/** The head of a branch: with the condition in the statement's parentheses, if it has any. */
function branchAt({ context }: Flow, statement: SourceStatement): Branch {
  const hasCondition = statement.tail.startsWith('(');
  const span = context.span(
    statement.spanOf(statement.start, hasCondition ? afterCondition(statement) : statement.rest),
  );
  const branch: Branch = { before: [], body: [], span };
  if (!hasCondition) return branch;
  const lower = (): ReturnType<typeof lowerCondition> => lowerCondition(context, parseCondition(new Cursor(statement)));
  context.collect(() => (branch.condition = context.expression(statement, BOOLEAN, lower)), branch.before);
  return branch;
}

/** Gives each assignment a test of its own, so that none is taken to supply another. */
function maskEachStatement({ body, span }: Branch): void {
  visit(body, {
    statement: (statement) => {
      if (statement.kind !== 'evaluate') return;
      const { expression: then } = statement;
      statement.expression = {
        kind: 'select',
        condition: unfollowed(BOOLEAN, span),
        then,
        otherwise: ZERO,
        type: UNKNOWN,
      };
    },
  });
}

function lowerBranches(flow: Flow, opener: SourceStatement, kinds: Kind[], end: Kind): void {
  flow.inside({ opener, closes: ({ kind }) => kind === end || kinds.includes(kind) }, () => {
    const branches: Branch[] = [];
    const first = flow.at;
    for (let head: SourceStatement | undefined = opener; head; head = takeBranch(flow, kinds)) {
      if (branches.length > 0 && !branches.at(-1)!.condition) flow.fault('No branch can follow ELSE.', head);
      const branch = branchAt(flow, head);
      branches.push({ ...branch, body: lowerBlock(flow) });
    }
    if (opener.kind === 'where' && !areInStep(flow.context, flow.statements.slice(first, flow.at)))
      branches.forEach(maskEachStatement);
    emitBranches(flow, branches);
    close(flow, end, opener, opener.kind.toUpperCase());
  });
}

/** The statement after the condition, under it. */
function lowerGuarded(flow: Flow, statement: SourceStatement): void {
  const { context } = flow;
  const action = statement.from(afterCondition(statement));
  const branch = branchAt(flow, statement);
  flow.open.push({ opener: statement, closes: () => false });
  context.collect(() => {
    if (action.kind !== 'do' && action.kind !== 'type') return lowerStatement(flow, action);
    context.attempt(action, () => new Cursor(action, action.start).fail('an action'));
  }, branch.body);
  flow.open.pop();
  emitBranches(flow, [branch]);
}

export function lowerIf(flow: Flow, statement: SourceStatement): void {
  const { text } = statement;
  const after = text.slice(afterCondition(statement));
  if (after === 'then' || (after === '' && text.endsWith('then')))
    lowerBranches(flow, statement, ['elseif', 'else'], 'endif');
  else if (/^\d/.test(after)) flow.context.attempt(statement, () => lowerArithmeticIf(flow, statement));
  else lowerGuarded(flow, statement);
}

/** WHERE is a test on data, under which some elements are assigned. FORALL is a loop that is not listed. */
export function lowerMasked(flow: Flow, statement: SourceStatement): void {
  const isConstruct = afterCondition(statement) === statement.text.length;
  if (statement.kind === 'forall') lowerForall(flow, statement, isConstruct);
  else if (isConstruct) lowerBranches(flow, statement, ['elsewhere'], 'endwhere');
  else lowerGuarded(flow, statement);
}

interface Header {
  controls: Control[];
  mask?: Node;
}

/** The statements of a FORALL run one after another, each for all indices. */
function lowerForall(flow: Flow, opener: SourceStatement, isConstruct: boolean, outer: Header[] = []): void {
  const { context } = flow;
  const headers = [
    ...outer,
    context.attempt(opener, () => parseConcurrentHeader(new Cursor(opener))) ?? { controls: [] },
  ];
  const lowerOne = (statement: SourceStatement): void => {
    const isNested = statement.kind === 'forall' && !flow.isTooDeep;
    if (isNested) return lowerForall(flow, statement, afterCondition(statement) === statement.text.length, headers);
    context.attempt(statement, () => {
      for (const phase of ['read', 'write'] as const)
        underHeaders(flow, headers, () => lowerInForall(flow, statement, phase));
    });
  };
  flow.inside({ opener, closes: ({ kind }) => isConstruct && kind === 'endforall' }, () => {
    if (!isConstruct) return lowerOne(opener.from(afterCondition(opener)));
    for (let next; (next = takeBranch(flow, ['assignment', 'forall', 'where', 'elsewhere', 'endwhere']));) {
      if (next.kind !== 'endwhere') lowerOne(next);
    }
    close(flow, 'endforall', opener, 'FORALL');
  });
}

function lowerInForall({ context }: Flow, statement: SourceStatement, phase: Phase): void {
  if (statement.kind !== 'assignment') throw new Unsupported('a WHERE inside FORALL');
  lowerAssignment(context, statement, phase);
}

function underHeaders(flow: Flow, headers: Header[], lowerBody: () => void): void {
  const { context } = flow;
  if (headers.length === 0) return lowerBody();
  const [{ controls, mask }, ...inner] = headers;
  const rest = (): void =>
    underHeaders(flow, controls.length > 0 ? [{ controls: controls.slice(1), mask }, ...inner] : inner, lowerBody);
  if (controls.length > 0) return hiddenLoop(context, controls[0], true, rest);
  if (!mask) return rest();
  const condition = lowerCondition(context, mask);
  const body: Statement[] = context.collect(rest);
  context.out.push(when(condition, body, context.span(flow.open.at(-1)!.opener.span)));
}
