import type { Node } from 'web-tree-sitter';
import { ANYTHING, listOf, MAP, NOTHING, OBJECT, REAL, TEXT, TRUTH } from '../managed/syntax/shapes';
import { childrenOf, fieldOf, Translator } from '../managed/syntax/translator';
import type { Term } from '../managed/syntax/tree';

const TUPLE = listOf(ANYTHING, 'fixed');
const PATTERNS = new Set(['pattern_list', 'tuple_pattern', 'list_pattern', 'tuple', 'list', 'expression_list']);

export abstract class PythonExpressions extends Translator {
  protected abstract lambda(node: Node): Term;

  protected termOf(node: Node): Term | undefined {
    const at = this.at(node);
    const part = (name: string): Term => this.term(fieldOf(node, name));
    const parts = (): Term[] => this.terms(childrenOf(node));
    switch (node.type) {
      case 'identifier':
        return this.name(node);
      case 'integer':
        return this.number(node);
      case 'float':
        return this.constant(node, REAL);
      case 'true':
      case 'false':
        return this.integer(node, node.type === 'true', TRUTH);
      case 'none':
      case 'ellipsis':
        return this.constant(node, NOTHING);
      case 'string':
      case 'concatenated_string':
        return this.string(node);
      case 'parenthesized_expression':
        return parts()[0];
      case 'attribute':
        return { type: 'member', object: part('object'), name: this.text(fieldOf(node, 'attribute')), ...at };
      case 'subscript':
        return this.subscript(node);
      case 'slice':
        return this.slice(node);
      case 'unary_operator':
        return { type: 'unary', operator: this.text(fieldOf(node, 'operator')), operand: part('argument'), ...at };
      case 'not_operator':
        return { type: 'unary', operator: '!', operand: part('argument'), ...at };
      case 'binary_operator':
      case 'boolean_operator':
        return this.binary(node, { and: '&&', or: '||' });
      case 'comparison_operator':
        return this.comparison(node);
      case 'conditional_expression': {
        const [then, test, otherwise] = parts();
        return otherwise && { type: 'conditional', test, then, otherwise, ...at };
      }
      case 'assignment':
      case 'augmented_assignment':
        return this.assignment(node, this.target(fieldOf(node, 'left')), part('right'));
      case 'named_expression':
        return this.assignment(node, part('name'), part('value'));
      case 'call': {
        const list = fieldOf(node, 'arguments');
        const given = list?.type === 'generator_expression' ? [list] : childrenOf(list);
        return { type: 'call', callee: part('function'), arguments: this.terms(given), ...at };
      }
      case 'keyword_argument':
        return { type: 'keyword', name: this.text(fieldOf(node, 'name')), value: part('value'), ...at };
      case 'list':
        return { type: 'list', items: parts(), shape: listOf(ANYTHING), ...at };
      case 'tuple':
      case 'expression_list':
      case 'pair':
        return { type: 'list', items: parts(), shape: TUPLE, ...at };
      case 'dictionary':
      case 'set':
        return { type: 'new', parts: parts(), sizes: [], shape: MAP, ...at };
      case 'list_splat':
      case 'dictionary_splat':
        return { type: 'spread', operand: this.term(childrenOf(node)[0]), ...at };
      case 'list_comprehension':
      case 'generator_expression':
      case 'set_comprehension':
      case 'dictionary_comprehension':
        return this.comprehension(node);
      case 'lambda':
        return this.lambda(node);
      case 'await':
      case 'yield':
        return this.opaque(node, `\`${node.type}\`, during which other code runs`, parts());
      default:
        return undefined;
    }
  }

  protected target(node: Node | undefined): Term {
    if (!node || !PATTERNS.has(node.type)) return this.term(node);
    const items = childrenOf(node);
    if (node.type === 'tuple_pattern' && items.length === 1 && !this.text(node).includes(','))
      return this.target(items[0]);
    const rest = items.findIndex(({ type }) => type.startsWith('list_splat'));
    const parts = items.map((item, position) => ({
      type: 'part' as const,
      key: rest < 0 || position < rest ? position : undefined,
      target: this.target(position === rest ? childrenOf(item)[0] : item),
      ...this.at(item),
    }));
    return { type: 'pattern', parts, ...this.at(node) };
  }

  private number(node: Node): Term {
    const digits = this.text(node).replaceAll('_', '');
    if (/^(?:0x[\da-f]+|0o[0-7]+|0b[01]+|\d+)$/i.test(digits)) return this.integer(node, BigInt(digits));
    if (/^\d+[jl]$/i.test(digits)) return this.constant(node, REAL);
    return { type: 'cast', operand: this.opaque(node, 'an IPython magic'), shape: OBJECT, ...this.at(node) };
  }

  private string(node: Node): Term {
    const text = this.text(node);
    const holes = text.includes('{') ? node.descendantsOfType(['interpolation', 'format_expression']) : [];
    if (holes.length === 0) return this.constant(node, TEXT, /^(['"])(\w+)\1$/.exec(text)?.[2]);
    const values = holes.flatMap((hole) => fieldOf(hole, 'expression') ?? []);
    const outermost = values.filter(
      (value) => !values.some((other) => other.startIndex < value.startIndex && value.endIndex < other.endIndex),
    );
    return { type: 'derived', name: text, parts: this.terms(outermost), shape: TEXT, ...this.at(node) };
  }

  private subscript(node: Node): Term {
    const given = node.childrenForFieldName('subscript');
    const indices = given.length === 1 && given[0].type === 'tuple' ? childrenOf(given[0]) : given;
    return {
      type: 'subscript',
      object: this.term(fieldOf(node, 'value')),
      indices: this.terms(indices),
      ...this.at(node),
    };
  }

  private slice(node: Node): Term {
    const ends: (Term | undefined)[] = [undefined];
    for (const child of node.children) {
      if (child.type === ':') ends.push(undefined);
      else if (!child.isExtra) ends[ends.length - 1] = this.term(child);
    }
    return { type: 'slice', first: ends[0], limit: ends[1], step: ends[2], ...this.at(node) };
  }

  /** `a < b < c` is `a < b and b < c`, if `b` may be evaluated twice. */
  private comparison(node: Node): Term {
    const operands = childrenOf(node);
    const at = this.at(node);
    if (operands.slice(1, -1).some((middle) => /:=|lambda|(?<!\blen)\((?<=\w\()/.test(this.text(middle))))
      return { type: 'derived', name: this.text(node), parts: this.terms(operands), shape: TRUTH, ...at };
    const tests = node.childrenForFieldName('operators').map((sign, position): Term => {
      const written = sign.type === '<>' ? '!=' : sign.type;
      const operator = written.replace(/ ?not ?/, '');
      const test: Term = {
        type: 'binary',
        operator,
        left: this.term(operands[position]),
        right: this.term(operands[position + 1]),
        ...at,
      };
      return operator === written ? test : { type: 'unary', operator: '!', operand: test, ...at };
    });
    return tests
      .slice(1)
      .reduce(
        (left, right) => ({ type: 'binary', operator: '&&', left, right, ...at }),
        tests[0] ?? this.term(undefined),
      );
  }

  private comprehension(node: Node): Term {
    const clauses = childrenOf(node)
      .slice(1)
      .map((clause): Term => {
        if (clause.type !== 'for_in_clause') return this.term(childrenOf(clause)[0]);
        return {
          type: 'generator',
          target: this.target(fieldOf(clause, 'left')),
          source: this.term(fieldOf(clause, 'right')),
          ...this.at(clause),
        };
      });
    const shape = /^(?:set|dict)/.test(node.type) ? MAP : listOf(ANYTHING);
    const isLazy = node.type === 'generator_expression';
    return {
      type: 'comprehension',
      clauses,
      element: this.term(fieldOf(node, 'body')),
      shape,
      isLazy,
      ...this.at(node),
    };
  }
}
