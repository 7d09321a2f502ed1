import { attempt, refuse } from '../problems';
import type { Expression, Statement } from '../program';
import type { ExpressionSyntax, Name, StatementSyntax } from '../syntax/tree';
import { BOOL, join, SITE, SITES, widen } from '../types';
import type { Type } from '../types';
import { rootOf } from '../walk';
import {
  checkCount,
  convert,
  convertOrFill,
  ExpressionTyper,
  mismatch,
  partOf,
  quoted,
  read,
  requireTuple,
} from './expressions';
import type { Scope } from './scope';

/** In ms, for a timer that gives no duration. */
const USUAL_TIMEOUT = 100;
const IN_RELATIONS: StatementSyntax['kind'][] = ['if', 'for', 'let', 'edge'];

/** `target` is `x`, or a part of it such as `x[j]`. */
function firstValueOf(target: Expression): Expression {
  const { type, span } = target;
  if (target.kind === 'operation')
    return { ...target, operands: target.operands.with(0, firstValueOf(target.operands[0])) };
  if (target.kind !== 'variable' || target.site)
    return refuse(span, 'type', "'reset' takes one of the site's own variables.");
  const { variable } = target;
  return variable.initial.kind === 'literal' ? variable.initial : { kind: 'first', variable, type, span };
}

export class StatementTyper {
  private readonly expressions: ExpressionTyper;

  constructor(private readonly scope: Scope) {
    this.expressions = new ExpressionTyper(scope);
  }

  block(statements: StatementSyntax[]): Statement[] {
    const { scope } = this;
    return scope.within(() =>
      statements.flatMap((syntax) => attempt(scope.problems, () => this.statement(syntax)) ?? []),
    );
  }

  private statement(syntax: StatementSyntax): Statement | Statement[] {
    const { scope, expressions } = this;
    const { span } = syntax;
    if (scope.context === 'property' && !IN_RELATIONS.includes(syntax.kind))
      refuse(span, 'misplaced', "A relation changes nothing: it only lists edges, as in 'i -> j'.");
    switch (syntax.kind) {
      case 'assign': {
        const target = this.target(syntax.target);
        return { kind: 'assign', target, value: convertOrFill(expressions.infer(syntax.value), target.type), span };
      }
      case 'add':
      case 'remove':
      case 'append':
        return this.change(syntax.kind, syntax.target, syntax.value, syntax);
      case 'reset': {
        const target = this.target(syntax.target);
        return { kind: 'assign', target, value: firstValueOf(target), span };
      }
      case 'let':
        return scope.declaring(syntax.names, () => this.let(syntax));
      case 'choose':
        return scope.declaring([syntax.name], () => {
          const value = expressions.as(syntax.candidates, SITES);
          return { kind: 'choose', local: scope.bind(syntax.name, SITE), value, span };
        });
      case 'if': {
        const condition = attempt(scope.problems, () => expressions.as(syntax.condition, BOOL));
        const [then, otherwise] = [this.block(syntax.then), this.block(syntax.otherwise)];
        return condition ? { kind: 'if', condition, then, otherwise, span } : [];
      }
      case 'for':
        return scope.within(() => ({
          kind: 'for',
          binding: expressions.binding(syntax.binding),
          body: this.block(syntax.body),
          span,
        }));
      case 'send': {
        const { message } = scope.require(syntax.message, 'message');
        const operands = this.operands(syntax.message, message.parameters, syntax.operands);
        const to = expressions.infer(syntax.to);
        if (to.type.kind !== 'site' && !join(to.type, SITES)) mismatch(to, 'a site or a set of sites');
        return { kind: 'send', message, operands, to: convert(to, to.type.kind === 'site' ? SITE : SITES), span };
      }
      case 'call': {
        const { procedure } = scope.require(syntax.name, 'procedure');
        return {
          kind: 'call',
          procedure,
          operands: this.operands(syntax.name, procedure.parameters, syntax.operands),
          span,
        };
      }
      case 'enter':
        return { kind: 'enter', span };
      case 'start': {
        const { variable, duration } = scope.require(syntax.name, 'timer');
        return { kind: 'start', timer: variable, duration: syntax.duration ?? duration ?? USUAL_TIMEOUT, span };
      }
      case 'cancel':
        return { kind: 'cancel', timer: scope.require(syntax.name, 'timer').variable, span };
      case 'edge':
        if (scope.context !== 'property') refuse(span, 'misplaced', "An edge belongs in a 'relation'.");
        return { kind: 'edge', from: expressions.as(syntax.from, SITE), to: expressions.as(syntax.to, SITE), span };
    }
  }

  private operands(name: Name, parameters: { name: string; type: Type }[], operands: ExpressionSyntax[]): Expression[] {
    checkCount(name, parameters, operands.length);
    return operands.map((operand, index) => this.expressions.as(operand, parameters[index].type));
  }

  private target(syntax: ExpressionSyntax): Expression {
    const target = this.expressions.infer(syntax);
    const root = rootOf(target);
    const cannot = (reason: string): never =>
      refuse(syntax.span, 'read-only', `${quoted(syntax.span)} cannot be changed: ${reason}.`);
    if (!root) return cannot('it is not a variable');
    if (root.kind === 'local')
      return root.local.assignable ? target : cannot("only variables and names made by 'let' can");
    if (root.variable.role === 'const') cannot("it is a 'const'");
    if (root.variable.role === 'timer') cannot("use 'start' and 'cancel'");
    if (root.site && root.variable.role !== 'ghost') cannot('it belongs to another site. Send that site a message');
    return target;
  }

  private change(
    kind: 'add' | 'remove' | 'append',
    targetSyntax: ExpressionSyntax,
    item: ExpressionSyntax,
    { span }: StatementSyntax,
  ): Statement {
    const target = this.target(targetSyntax);
    const { type } = target;
    if (type.kind !== 'set' && type.kind !== 'queue') return mismatch(target, kind === 'append' ? 'a queue' : 'a set');
    if (kind === (type.kind === 'set' ? 'append' : 'add'))
      refuse(
        span,
        'type',
        `${quoted(target.span)} is a ${type.kind}, so write '${type.kind === 'set' ? 'add' : 'append'}'.`,
      );
    const value = this.expressions.infer(item);
    // Removing what cannot be there does nothing.
    return {
      kind,
      target,
      value: kind === 'remove' && join(value.type, type.item) ? value : convert(value, type.item),
      span,
    };
  }

  private let({ names, type: written, value: valueSyntax, span }: StatementSyntax & { kind: 'let' }): Statement[] {
    const { scope } = this;
    const inferred = this.expressions.infer(valueSyntax);
    const type = written ? scope.typeOf(written) : widen(inferred.type);
    const value = convertOrFill(inferred, type);
    if (names.length === 1) return [{ kind: 'let', local: scope.bind(names[0], type, true), value, span }];
    requireTuple(type, names, value.span);
    const whole = scope.newLocal({ text: 'tuple', span }, type);
    const parts = names.map((name, at): Statement => {
      const part = partOf(read(whole, span), at, name.span);
      return { kind: 'let', local: scope.bind(name, part.type, true), value: part, span };
    });
    return [{ kind: 'let', local: whole, value, span }, ...parts];
  }
}
