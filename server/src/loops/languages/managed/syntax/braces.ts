import type { Node } from 'web-tree-sitter';
import { machineInteger } from './shapes';
import { childOfType, childrenOf, fieldOf, Translator } from './translator';
import type { Step, Term } from './tree';

/** The statements and expressions that the grammars of JavaScript and Java have in common. */
export abstract class BracesTranslator extends Translator {
  protected sharedTerm(node: Node): Term | undefined {
    const at = this.at(node);
    const part = (name: string): Term => this.term(fieldOf(node, name));
    switch (node.type) {
      case 'identifier':
      case 'this':
        return this.name(node);
      case 'super':
        return this.name(node, 'this');
      case 'parenthesized_expression':
        return this.term(childrenOf(node)[0]);
      case 'ternary_expression':
        return {
          type: 'conditional',
          test: part('condition'),
          then: part('consequence'),
          otherwise: part('alternative'),
          ...at,
        };
      case 'update_expression': {
        const [operand] = childrenOf(node);
        const operator = childOfType(node, '++') ? '+' : '-';
        const yieldsOld = operand?.startIndex === node.startIndex;
        return {
          type: 'assign',
          target: this.term(operand),
          value: this.integer(node, 1n, machineInteger(32)),
          operator,
          yieldsOld,
          ...at,
        };
      }
      default:
        return undefined;
    }
  }

  protected sharedSteps(node: Node): Step[] | undefined {
    const at = this.at(node);
    switch (node.type) {
      case 'statement_block':
      case 'block':
      case 'constructor_body':
        return [this.block(node, this.allSteps(childrenOf(node)))];
      case 'expression_statement':
      case 'else_clause':
      case 'finally_clause':
        return this.allSteps(childrenOf(node));
      case 'if_statement': {
        const [then, otherwise] = ['consequence', 'alternative'].map((name) => this.steps(fieldOf(node, name)));
        return [{ type: 'if', test: this.term(fieldOf(node, 'condition')), then, otherwise, ...at }];
      }
      case 'while_statement':
      case 'do_statement': {
        const test = this.term(fieldOf(node, 'condition'));
        return [
          { type: 'while', initial: [], test, update: [], testsLast: node.type === 'do_statement', ...this.loop(node) },
        ];
      }
      case 'labeled_statement': {
        const [label, body] = childrenOf(node);
        return [{ type: 'labelled', label: this.text(label), body: this.steps(body), ...at }];
      }
      case 'break_statement':
      case 'continue_statement':
        return [
          {
            type: node.type === 'break_statement' ? 'break' : 'continue',
            label: this.text(childrenOf(node)[0]) || undefined,
            ...at,
          },
        ];
      case 'return_statement':
      case 'throw_statement':
        return [
          {
            type: node.type === 'return_statement' ? 'return' : 'throw',
            value: this.optional(childrenOf(node)[0]),
            ...at,
          },
        ];
      case 'try_statement':
        return [this.tryStatement(node, [])];
      case 'empty_statement':
      case ';':
        return [];
      default:
        return undefined;
    }
  }

  /** The variable of a `catch` clause. */
  protected abstract caught(clause: Node): Term | undefined;

  protected tryStatement(node: Node, resources: Step[]): Step {
    const handlers = childrenOf(node)
      .filter(({ type }) => type === 'catch_clause')
      .map((clause) => {
        const target = this.caught(clause);
        const declared: Step[] = target
          ? [{ type: 'declare', target, value: this.opaque(clause, '`catch`'), ...this.at(clause) }]
          : [];
        return this.block(clause, [...declared, ...this.steps(fieldOf(clause, 'body'))]);
      });
    const body = [this.block(node, [...resources, ...this.steps(fieldOf(node, 'body'))])];
    return {
      type: 'try',
      body,
      handlers,
      otherwise: [],
      cleanup: this.steps(childOfType(node, 'finally_clause')),
      ...this.at(node),
    };
  }

  /** Declares `this`, which is set from out of view. */
  protected receiver(className?: string): Step {
    const nowhere = { start: 0, end: 0 };
    return {
      type: 'declare',
      target: { type: 'name', name: 'this', ...nowhere },
      shape: { kind: 'object', className },
      hoisted: true,
      ...nowhere,
    };
  }
}
