// Turns the declarations of an algorithm into a program.
import { STATUSES, THINKING } from '../../protocol/trace';
import { RULE_LIMITS } from '../limits';
import { attempt, describeLine, refuse, textOf } from '../problems';
import type { RuleProblem, RuleSpan } from '../problems';
import { STATUS } from '../program';
import type { Expression, Handler, Local, Program, Property, Variable } from '../program';
import { EVENTS } from '../syntax/tree';
import type { DeclarationOf, DeclarationSyntax, Name } from '../syntax/tree';
import { BOOL, SITE, SITES } from '../types';
import type { Type } from '../types';
import { convertOrFill, ExpressionTyper, literal, operation } from './expressions';
import { Scope, SILENT } from './scope';
import type { Context, Reference } from './scope';
import { StatementTyper } from './statements';

/** What every algorithm is judged by. `token-count` needs a `token` declaration. */
export const STANDARD_PROPERTIES = ['mutual-exclusion', 'token-count', 'deadlock', 'progress'] as const;
/** Broken by a step that cannot be finished, such as a send to nil. */
export const RULE_FAULT = 'rule-fault';

const STATUS_TYPE: Type = { kind: 'enum', name: 'status', members: [...STATUSES] };

export function typeProgram(
  declarations: DeclarationSyntax[],
  span: RuleSpan,
): { program: Program; problems: RuleProblem[]; references: Reference[] } {
  const { program, scope } = new ProgramTyper(declarations, span);
  return { program, problems: scope.problems.filter(({ code }) => code !== SILENT), references: scope.references };
}

class ProgramTyper {
  readonly program: Program;
  readonly scope: Scope;
  private readonly expressions: ExpressionTyper;
  private readonly statements: StatementTyper;

  constructor(
    private readonly declarations: DeclarationSyntax[],
    span: RuleSpan,
  ) {
    const initial = literal(STATUS_TYPE, THINKING, span);
    const status: Variable = { name: 'status', type: STATUS_TYPE, role: 'status', slot: STATUS, initial, span };
    const program: Program = {
      variables: [status],
      messages: [],
      procedures: [],
      relations: [],
      handlers: [],
      enterWhen: null,
      tokenHeld: null,
      properties: [],
    };
    this.program = program;
    this.scope = new Scope(status);
    this.expressions = new ExpressionTyper(this.scope);
    this.statements = new StatementTyper(this.scope);

    this.each('enum', 'initial', (syntax) => this.enumeration(syntax));
    this.each('var', 'initial', (syntax) => this.variable(syntax));
    this.each('timer', 'initial', ({ name, duration, span }) =>
      this.scope.declare(name, {
        kind: 'timer',
        variable: this.addVariable(name, 'timer', literal(BOOL, 0, span), BOOL),
        duration,
      }),
    );
    this.each('message', 'step', (syntax) => this.message(syntax));
    this.procedures();
    this.each('token', 'step', ({ held, carriers }) => {
      program.tokenHeld = this.expressions.as(held, BOOL);
      for (const name of carriers) this.scope.require(name, 'message').message.carriesToken = true;
    });
    this.each('enter', 'step', ({ condition }) => (program.enterWhen = this.expressions.as(condition, BOOL)));
    this.each('handler', 'step', (syntax) => program.handlers.push(this.scope.within(() => this.handler(syntax))));
    this.each('relation', 'property', (syntax) => this.relation(syntax));
    this.each('property', 'property', (syntax) => this.add(program.properties, this.property(syntax), syntax.name));
  }

  private each<Kind extends DeclarationSyntax['kind']>(
    kind: Kind,
    context: Context,
    work: (syntax: DeclarationOf<Kind>) => unknown,
  ): void {
    const { scope } = this;
    for (const syntax of this.declarations) {
      if (syntax.kind !== kind) continue;
      scope.context = context;
      scope.implicitSite = null;
      const names = 'name' in syntax && kind !== 'handler' && kind !== 'property' ? [syntax.name] : [];
      attempt(scope.problems, () => scope.declaring(names, () => work(syntax as DeclarationOf<Kind>)));
    }
  }

  private add<Item>(list: Item[], item: Item, { span }: Name): Item {
    if (list.length >= RULE_LIMITS.declarations)
      refuse(span, 'limit', `An algorithm has at most ${RULE_LIMITS.declarations} declarations of this kind.`);
    list.push(item);
    return item;
  }

  private enumeration({ name, members }: DeclarationOf<'enum'>): void {
    const type: Type = { kind: 'enum', name: name.text, members: members.map(({ text }) => text) };
    this.scope.declare(name, { kind: 'enum', type });
    members.forEach((member, value) => this.scope.declare(member, { kind: 'member', type, value }));
  }

  private addVariable(name: Name, role: Variable['role'], initial: Expression, type: Type): Variable {
    const { variables } = this.program;
    // Reports and `state` blocks know variables by name, and no declared name has a hyphen.
    if (name.text === 'status') variables[STATUS].name = 'site-status';
    return this.add(variables, { name: name.text, type, role, slot: variables.length, initial, span: name.span }, name);
  }

  private variable(syntax: DeclarationOf<'var'>): void {
    const type = this.scope.typeOf(syntax.type);
    const initial = convertOrFill(this.expressions.infer(syntax.initial), type);
    this.scope.declare(syntax.name, {
      kind: 'variable',
      variable: this.addVariable(syntax.name, syntax.role, initial, type),
    });
  }

  private message({ name, parameters: written, span }: DeclarationOf<'message'>): void {
    const { messages } = this.program;
    if ((EVENTS as readonly string[]).includes(name.text))
      refuse(
        name.span,
        'duplicate',
        `'on ${name.text}' has a meaning of its own. Start the message's name with a capital.`,
      );
    const parameters = written.map((parameter) => ({
      name: parameter.name.text,
      type: this.scope.typeOf(parameter.type),
    }));
    const message = { name: name.text, index: messages.length, parameters, carriesToken: false, span };
    this.scope.declare(name, { kind: 'message', message: this.add(messages, message, name) });
  }

  /** All are declared before any body is read, so their order does not matter. */
  private procedures(): void {
    const { scope, program } = this;
    const bodies = new Map<DeclarationSyntax, () => void>();
    this.each('procedure', 'step', (syntax) => {
      const parameters = syntax.parameters.map(({ name, type }) => scope.newLocal(name, scope.typeOf(type)));
      const procedure: Program['procedures'][number] = {
        name: syntax.name.text,
        index: program.procedures.length,
        parameters,
        body: [],
        span: syntax.span,
      };
      scope.declare(syntax.name, {
        kind: 'procedure',
        procedure: this.add(program.procedures, procedure, syntax.name),
      });
      bodies.set(syntax, () => {
        parameters.forEach((local, at) => scope.declare(syntax.parameters[at].name, { kind: 'local', local }));
        procedure.body = this.statements.block(syntax.body);
      });
    });
    for (const body of bodies.values()) attempt(scope.problems, () => scope.within(body));
  }

  private handler(syntax: DeclarationOf<'handler'>): Handler {
    const { scope } = this;
    const { event, name, ghost, span } = syntax;
    const message = event === 'receive' ? scope.require(name, 'message').message : null;
    const subject = message?.index ?? (event === 'timeout' ? scope.require(name, 'timer').variable.slot : 0);
    const title = `on ${event === 'timeout' ? 'timeout ' : ''}${name.text}`;
    const rival = this.program.handlers.find((other) => other.title === title && !other.ghost && !other.guard);
    if (rival && !ghost)
      refuse(name.span, 'duplicate', `'${title}' is already handled on ${describeLine(rival.span)}.`);
    const parameters = message
      ? this.expressions.parameters(message, name, syntax.parameters)
      : syntax.parameters.map((parameter) => scope.bind(parameter, SITE));
    const from = syntax.from && scope.bind(syntax.from, SITE);
    const guard = syntax.guard && this.expressions.as(syntax.guard, BOOL);
    return { event, subject, title, ghost, parameters, from, guard, body: this.statements.block(syntax.body), span };
  }

  /** A relation may use those above it, and so never itself. */
  private relation({ name, body: written, span }: DeclarationOf<'relation'>): void {
    const { scope, program } = this;
    let body = this.statements.block(written);
    if (scope.implicitSite) body = [{ kind: 'for', binding: everySite(scope.implicitSite), body, span }];
    const relation = { name: name.text, index: program.relations.length, body, span };
    scope.declare(name, { kind: 'relation', relation: this.add(program.relations, relation, name) });
  }

  private property(syntax: DeclarationOf<'property'>): Property {
    const { scope, expressions } = this;
    const { label, complaint, span } = syntax;
    const name = syntax.name.text;
    if ([...STANDARD_PROPERTIES, RULE_FAULT].includes(name.toLowerCase()))
      refuse(syntax.name.span, 'duplicate', `Every algorithm is checked for '${name}' already. Choose another name.`);
    const written = textOf({ ...syntax.condition.span, end: (syntax.goal ?? syntax.condition).span.end });
    const common = {
      name,
      label,
      statement: syntax.statement ?? written.replace(/#.*/g, '').replace(/\s+/g, ' '),
      complaint,
      span,
    };
    if (!syntax.goal) {
      const body = expressions.as(syntax.condition, BOOL);
      const site = scope.implicitSite;
      const condition: Expression = site
        ? { kind: 'quantifier', quantifier: 'all', binding: everySite(site), body, type: BOOL, span }
        : body;
      return { ...common, kind: 'invariant', site: null, condition, goal: null };
    }
    return scope.within(() => ({ ...common, kind: 'leads-to', ...this.leadsTo(syntax) }));
  }

  /** In `all i in S: P leads to Q`, i stands for the same site on both sides. */
  private leadsTo(syntax: DeclarationOf<'property'>): Pick<Property, 'site' | 'condition' | 'goal'> {
    const { scope, expressions } = this;
    const written = syntax.condition;
    const { span } = written;
    if (written.kind !== 'quantifier' || written.quantifier !== 'all' || written.binding.kind !== 'members')
      return {
        condition: expressions.as(written, BOOL),
        goal: expressions.as(syntax.goal!, BOOL),
        site: scope.implicitSite,
      };
    const among = expressions.as(written.binding.collection, SITES);
    if (written.binding.names.length > 1) refuse(span, 'type', "'leads to' follows one site, so give one name here.");
    const site = scope.bind(written.binding.names[0], SITE);
    const isAmong = operation('in', BOOL, span, { kind: 'local', local: site, type: SITE, span }, among);
    const condition = operation('and', BOOL, span, isAmong, expressions.as(written.body!, BOOL));
    const isNested = written.body!.kind === 'quantifier' && written.body!.quantifier === 'all';
    const goal = isNested ? null : expressions.as(syntax.goal!, BOOL);
    if (!goal || scope.implicitSite)
      refuse(
        span,
        'limit',
        `'leads to' follows one site at a time, here ${site.name}. Write ${site.name}.x for its variables, and put any other 'all' in brackets.`,
      );
    return { site, condition, goal };
  }
}

function everySite(local: Local): { kind: 'members'; local: Local; collection: Expression } {
  return { kind: 'members', local, collection: operation('sites', SITES, local.span) };
}
