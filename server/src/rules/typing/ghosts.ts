// Ghost code keeps a history for the properties. It may see any site, but must not change what the algorithm does,
// and so it can be left out wherever no property needs it.
import { attempt, refuse } from '../problems';
import type { RuleProblem } from '../problems';
import type { Expression, Local, Procedure, Program, Property, Statement, Variable } from '../program';
import { conditionsOf, nodesIn, nodesReached, operandsOf, rootOf, statementsIn, storageOf } from '../walk';
import type { Node } from '../walk';
import { quoted } from './expressions';

type Storage = Variable | Local;

export class Ghosts {
  readonly problems: RuleProblem[] = [];
  /** By ghost variable or ghost local, the others that its value depends on. */
  private readonly needs = new Map<Storage, Storage[]>();
  private readonly ghostStatements = new Set<Statement>();

  constructor(private readonly program: Program) {
    for (const variable of program.variables) {
      if (variable.role === 'ghost') this.needs.set(variable, this.ghostsIn([variable.initial]));
      else this.forbid([variable.initial]);
    }
    this.forbid([program.enterWhen, program.tokenHeld, ...program.handlers.map(({ guard }) => guard)]);
    for (const { body } of program.procedures) this.classify(body, null);
    for (const { body, ghost } of program.handlers) this.classify(body, ghost ? [] : null);
  }

  private ghostsIn(roots: (Node | null)[]): Storage[] {
    return nodesIn(roots)
      .map(storageOf)
      .filter((storage): storage is Storage => storage !== null && this.needs.has(storage));
  }

  /** The first part that only ghost code may read. */
  private secretIn(roots: (Expression | null)[]): Node | undefined {
    return nodesIn(roots).find((node) => (node.kind === 'variable' && node.site) || this.needs.has(storageOf(node)!));
  }

  private forbid(roots: (Expression | null)[]): void {
    const secret = this.secretIn(roots);
    if (secret) this.complain(secret);
  }

  private complain(secret: Node): void {
    const message =
      secret.kind === 'variable' && secret.site
        ? `A site cannot read ${quoted(secret.span)}, which belongs to another. Only properties and ghost variables can. Send a message instead.`
        : `${quoted(secret.span)} is a ghost, so it must not change what the algorithm does.`;
    attempt(this.problems, () => refuse(secret.span, 'not-local', message));
  }

  /** `tests` are the ghost conditions that decide whether the statements run; null outside ghost code. */
  private classify(statements: Statement[], tests: Expression[] | null): void {
    for (const statement of statements) {
      const operands = operandsOf(statement);
      const isGhost = tests !== null || this.secretIn(operands) !== undefined;
      const seen = [...(tests ?? []), ...operands];
      if (isGhost) this.ghostStatements.add(statement);
      if (statement.kind === 'if' || statement.kind === 'for')
        this.classify(statementsIn(statement), isGhost ? seen : null);
      else if (!isGhost) continue;
      else if (statement.kind === 'let') this.needs.set(statement.local, this.ghostsIn(seen));
      else if ('target' in statement && this.needs.has(written(statement)!))
        this.needs.get(written(statement)!)!.push(...this.ghostsIn(seen));
      else if (this.secretIn(seen)) this.forbid(seen);
      else
        attempt(this.problems, () =>
          refuse(statement.span, 'not-local', "A 'ghost on' handler can change only ghost variables."),
        );
    }
  }

  /** The program with these properties alone, and only the ghost code that they need. Other ghosts keep their first values. */
  keeping(properties: Property[]): Program {
    const kept = new Set(
      this.ghostsIn(nodesReached(conditionsOf(properties)).filter(({ kind }) => kind === 'variable')),
    );
    for (const storage of kept) for (const needed of this.needs.get(storage)!) kept.add(needed);
    const procedures = this.program.procedures.map((procedure): Procedure => ({ ...procedure }));
    const prune = (statements: Statement[]): Statement[] =>
      statements.flatMap((statement): Statement[] => {
        const isGhost = this.ghostStatements.has(statement);
        if (statement.kind === 'call') return [{ ...statement, procedure: procedures[statement.procedure.index] }];
        if (statement.kind !== 'if' && statement.kind !== 'for')
          return isGhost && !kept.has(written(statement)!) ? [] : [statement];
        const pruned =
          statement.kind === 'if'
            ? { ...statement, then: prune(statement.then), otherwise: prune(statement.otherwise) }
            : { ...statement, body: prune(statement.body) };
        return isGhost && statementsIn(pruned).length === 0 ? [] : [pruned];
      });
    for (const procedure of procedures) procedure.body = prune(procedure.body);
    const handlers = this.program.handlers
      .map((handler) => ({ ...handler, body: prune(handler.body) }))
      .filter(({ ghost, body }) => !ghost || body.length > 0);
    return { ...this.program, procedures, handlers, properties };
  }
}

function written(statement: Statement): Storage | null {
  return 'target' in statement
    ? storageOf(rootOf(statement.target))
    : statement.kind === 'let'
      ? statement.local
      : null;
}
