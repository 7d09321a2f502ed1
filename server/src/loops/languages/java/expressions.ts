import type { Node } from 'web-tree-sitter';
import { BracesTranslator } from '../managed/syntax/braces';
import { ANYTHING, NOTHING, OBJECT, REAL, type Shape, TEXT, TRUTH } from '../managed/syntax/shapes';
import { childOfType, childrenOf, fieldOf } from '../managed/syntax/translator';
import type { Step, Term } from '../managed/syntax/tree';
import { CHAR, FLOAT, INT, LONG, shapeOfType } from './types';

export abstract class JavaExpressions extends BracesTranslator {
  /** The variables of patterns that the statement under way declares. */
  protected patternVariables: Step[] = [];
  protected abstract nestedCode(node: Node): Term;
  protected abstract switchOf(node: Node): Step;

  /** The type of a declaration; `name` is the node that may add dimensions. */
  protected shapeOf(declaration: Node, name = declaration): Shape {
    return shapeOfType(this.text(fieldOf(declaration, 'type')) + this.text(fieldOf(name, 'dimensions')));
  }

  protected termOf(node: Node): Term | undefined {
    const at = this.at(node);
    const part = (name: string): Term => this.term(fieldOf(node, name));
    if (node.type.endsWith('integer_literal')) return this.number(node);
    if (node.type.endsWith('floating_point_literal'))
      return this.constant(node, /f$/i.test(this.text(node)) ? FLOAT : REAL);
    switch (node.type) {
      case 'true':
      case 'false':
        return this.integer(node, node.type === 'true', TRUTH);
      case 'character_literal':
        return this.text(node).length === 3
          ? this.integer(node, BigInt(this.text(node).charCodeAt(1)), CHAR)
          : { type: 'derived', name: this.text(node), parts: [], shape: CHAR, ...at };
      case 'null_literal':
        return this.constant(node, NOTHING);
      case 'string_literal':
        return this.constant(node, TEXT);
      case 'class_literal':
        return this.constant(node, OBJECT);
      case 'field_access': {
        const name = this.text(fieldOf(node, 'field'));
        return name === 'this'
          ? this.opaque(node, `\`${this.text(node)}\``)
          : { type: 'member', object: part('object'), name, ...at };
      }
      case 'array_access':
        return { type: 'subscript', object: part('array'), indices: [part('index')], ...at };
      case 'unary_expression':
        return { type: 'unary', operator: this.text(fieldOf(node, 'operator')), operand: part('operand'), ...at };
      case 'binary_expression':
        return this.binary(node);
      case 'assignment_expression':
        return this.assignment(node, part('left'), part('right'));
      case 'cast_expression':
        return { type: 'cast', operand: part('value'), shape: this.shapeOf(node), ...at };
      case 'instanceof_expression':
        return this.instanceTest(node);
      case 'method_invocation':
        return this.invocation(node);
      case 'object_creation_expression':
        return this.creation(node);
      case 'array_creation_expression':
        return this.arrayCreation(node);
      case 'array_initializer':
        return this.initialiser(node, ANYTHING);
      case 'lambda_expression':
        return this.nestedCode(node);
      case 'method_reference':
        return {
          type: 'new',
          parts: this.terms(
            childrenOf(node)
              .slice(0, 1)
              .filter(({ type }) => !type.includes('type')),
          ),
          sizes: [],
          shape: OBJECT,
          ...at,
        };
      case 'switch_expression':
        return {
          type: 'opaque',
          reason: 'a `switch` that is used as a value',
          parts: [],
          body: [this.switchOf(node)],
          ...at,
        };
      default:
        return this.sharedTerm(node);
    }
  }

  /** A value for a variable of this shape, which a bare `{…}` takes on. */
  protected initialiser(node: Node, shape: Shape): Term {
    if (node.type !== 'array_initializer') return this.term(node);
    const items = childrenOf(node).map((item) =>
      shape.kind === 'list' ? this.initialiser(item, shape.element) : this.term(item),
    );
    return { type: 'list', items, shape, ...this.at(node) };
  }

  private number(node: Node): Term {
    const text = this.text(node).replaceAll('_', '');
    const isLong = /l$/i.test(text);
    const digits = text.replace(/l$/i, '').replace(/^0o?([0-7]+)$/i, '0o$1');
    if (!/^(?:0x[\da-f]+|0o[0-7]+|0b[01]+|\d+)$/i.test(digits)) return this.opaque(node, 'this number');
    // Only a decimal may be one past the greatest value, which a minus sign then brings back.
    const value = /^0\D/.test(digits) ? BigInt.asIntN(isLong ? 64 : 32, BigInt(digits)) : BigInt(digits);
    return this.integer(node, value, isLong ? LONG : INT);
  }

  private instanceTest(node: Node): Term {
    const left = this.term(fieldOf(node, 'left'));
    const pattern = fieldOf(node, 'pattern');
    const name = fieldOf(node, 'name');
    const right = this.constant(fieldOf(node, 'right') ?? node, TEXT);
    const at = this.at(node);
    if (pattern) return this.opaque(node, 'a record pattern', [left, ...this.bindPattern(pattern)]);
    if (!name) return { type: 'binary', operator: 'is', left, right, ...at };
    const shape = shapeOfType(this.text(fieldOf(node, 'right')));
    this.patternVariables.push({ type: 'declare', target: this.name(name), shape, ...at });
    return {
      type: 'binary',
      operator: 'is',
      left: { type: 'assign', target: this.name(name), value: left, ...at },
      right,
      ...at,
    };
  }

  /** Declares the variables of a pattern, and gives what sets them. */
  protected bindPattern(pattern: Node): Term[] {
    const names = pattern.descendantsOfType('identifier').filter(({ parent }) => parent?.type !== 'record_pattern');
    return names.map((name) => {
      this.patternVariables.push({ type: 'declare', target: this.name(name), ...this.at(pattern) });
      return { type: 'assign', target: this.name(name), value: this.opaque(pattern, 'a pattern'), ...this.at(name) };
    });
  }

  private invocation(node: Node): Term {
    const [object, name] = [fieldOf(node, 'object'), fieldOf(node, 'name')];
    const at = this.at(node);
    // Methods and variables have separate names.
    const callee: Term =
      !object || object.type === 'this'
        ? this.name(name, `${this.text(name)}()`)
        : {
            type: 'member',
            object: this.term(object),
            name: this.text(name),
            start: at.start,
            end: name ? this.at(name).end : at.end,
          };
    return { type: 'call', callee, arguments: this.terms(childrenOf(fieldOf(node, 'arguments'))), ...at };
  }

  private creation(node: Node): Term {
    const type = fieldOf(node, 'type');
    const body = childOfType(node, 'class_body');
    const given = this.terms(childrenOf(fieldOf(node, 'arguments')));
    const callee = this.name(type, /\w*(?=<|$)/.exec(this.text(type))?.[0]);
    const call: Term = {
      type: 'call',
      callee,
      arguments: body ? [...given, this.nestedCode(body)] : given,
      isNew: true,
      ...this.at(node),
    };
    return body ? call : { type: 'cast', operand: call, shape: shapeOfType(this.text(type)), ...this.at(node) };
  }

  private arrayCreation(node: Node): Term {
    const dimensions = node.childrenForFieldName('dimensions');
    const sized = dimensions.filter(({ type }) => type === 'dimensions_expr');
    const brackets = dimensions.map((each) => (each.type === 'dimensions_expr' ? '[]' : this.text(each))).join('');
    const shape = shapeOfType(this.text(fieldOf(node, 'type')) + brackets);
    const value = fieldOf(node, 'value');
    if (value) return this.initialiser(value, shape);
    return {
      type: 'new',
      parts: [],
      sizes: sized.map((each) => this.term(childrenOf(each).at(-1))),
      shape,
      ...this.at(node),
    };
  }
}
