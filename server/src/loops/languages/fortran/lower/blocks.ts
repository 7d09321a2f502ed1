import { BOOLEAN, input, type Statement, when } from '../../../ir';
import { LIMITS } from '../limits';
import { isDeclaration } from '../names/declarations';
import type { SourceStatement } from '../source/statement';
import { afterBrackets, type Kind } from '../syntax/classify';
import { lowerAction } from './actions';
import { lowerAssociate, lowerBlockConstruct, lowerSelect } from './constructs';
import { lowerIf, lowerMasked } from './branches';
import { lowerDirective } from './directives';
import type { Flow } from './flow';
import { lowerDo, unreadableLoop } from './loops';

const CLOSERS = new Set<Kind>([
  ...(['enddo', 'endif', 'elseif', 'else', 'case', 'endselect', 'elsewhere', 'endwhere', 'endforall'] as const),
  ...(['endassociate', 'endblock', 'endgroup'] as const),
]);

const CONSTRUCTS: Partial<Record<Kind, (flow: Flow, statement: SourceStatement) => void>> = {
  do: (flow, statement) => lowerDo(flow, statement),
  if: (flow, statement) => lowerIf(flow, statement),
  where: (flow, statement) => lowerMasked(flow, statement),
  forall: (flow, statement) => lowerMasked(flow, statement),
  select: (flow, statement) => lowerSelect(flow, statement),
  associate: (flow, statement) => lowerAssociate(flow, statement),
  block: (flow, statement) => lowerBlockConstruct(flow, statement),
  directive: (flow, statement) => lowerDirective(flow, statement),
};

/** Lowers statements up to one that belongs to an open construct, which is left to be read. */
export function lowerBlock(flow: Flow): Statement[] {
  return flow.context.collect(() => {
    for (let statement; (statement = flow.next) && !isLoopOver(flow);) {
      const closer = statement;
      const mayClose = CLOSERS.has(closer.kind) || closer.kind === 'directive';
      if (mayClose && flow.open.some((construct) => construct.closes(closer))) return;
      flow.at++;
      flow.ended = undefined;
      flow.place(statement.label);
      if (CLOSERS.has(statement.kind)) flow.fault('Nothing is open that this statement could belong to.', statement);
      else lowerStatement(flow, statement);
      if (statement.label && !flow.ended) flow.ended = statement;
    }
  });
}

const isLoopOver = ({ ended, open }: Flow): boolean =>
  ended !== undefined && open.some(({ terminal }) => terminal !== undefined && terminal === ended.label);

export function lowerStatement(flow: Flow, statement: SourceStatement): void {
  const { context } = flow;
  if (isDeclaration(statement)) return;
  const construct = CONSTRUCTS[statement.kind];
  if (statement.kind === 'entry') enter(flow, statement);
  else if (!construct) context.attempt(statement, () => lowerAction(flow, statement));
  else if (!flow.isTooDeep) construct(flow, statement);
  else refuse(flow, statement);
}

/** A call may start here instead of at the top. */
function enter(flow: Flow, statement: SourceStatement): void {
  const span = flow.context.span(statement.span);
  const label = `entry ${flow.context.fresh()}`;
  flow.entries.push(when(input(BOOLEAN, span), [{ kind: 'goto', label, span }], span));
  flow.place(label);
}

/** Past the limit on nesting, the rest of the routine is only searched for loops. */
function refuse(flow: Flow, statement: SourceStatement): void {
  const reason = `Constructs nest more than ${LIMITS.nesting} deep`;
  flow.fault(`${reason}, so the rest of this routine is not read.`, statement, 'limit');
  for (const each of flow.statements.slice(flow.at - 1)) {
    if (each.kind === 'do') flow.context.out.push(unreadableLoop(flow, each, reason));
  }
  flow.at = flow.statements.length;
  flow.isAbandoned = true;
}

/** Takes the statement that ends the innermost construct, and places its label. */
export function close(flow: Flow, kind: Kind, opener: SourceStatement, word: string): void {
  const { next } = flow;
  if (next?.kind !== kind || isLoopOver(flow)) return flow.fault(`This ${word} has no END ${word}.`, opener);
  flow.at++;
  flow.place(next.label);
  flow.ended = next.label ? next : undefined;
}

/** The statement that starts the next branch of the innermost construct, if one does. */
export function takeBranch(flow: Flow, kinds: Kind[]): SourceStatement | undefined {
  const { next } = flow;
  if (!next || !kinds.includes(next.kind) || isLoopOver(flow)) return undefined;
  flow.at++;
  return next;
}

/** Where the parentheses after the keyword end. */
export const afterCondition = ({ text, rest }: SourceStatement): number => afterBrackets(text, rest);
