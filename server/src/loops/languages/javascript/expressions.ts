import type { Node } from 'web-tree-sitter';
import { BracesTranslator } from '../managed/syntax/braces';
import { ANYTHING, listOf, NOTHING, OBJECT, REAL, type Shape, TEXT, TRUTH } from '../managed/syntax/shapes';
import { childOfType, childrenOf, fieldOf } from '../managed/syntax/translator';
import type { PatternPart, Term } from '../managed/syntax/tree';
import { annotatedShape } from './annotations';

const EQUALITIES = { '===': '==', '!==': '!=', instanceof: 'is' };

export abstract class ScriptExpressions extends BracesTranslator {
  protected abstract readonly accessors: string[];
  protected abstract nestedCode(node: Node): Term;

  protected shapeOf(annotation: Node | undefined): Shape | undefined {
    return annotation && annotatedShape(annotation, (node) => this.text(node));
  }

  protected termOf(node: Node): Term | undefined {
    if (this.codeTypes.has(node.type)) return this.nestedCode(node);
    const at = this.at(node);
    const part = (name: string): Term => this.term(fieldOf(node, name));
    const parts = (): Term[] => this.terms(childrenOf(node));
    switch (node.type) {
      case 'shorthand_property_identifier':
      case 'shorthand_property_identifier_pattern':
        return this.name(node);
      case 'number':
        return this.number(node);
      case 'true':
      case 'false':
        return this.integer(node, node.type === 'true', TRUTH);
      case 'null':
      case 'undefined':
        return this.constant(node, NOTHING);
      case 'string':
        return this.constant(node, TEXT, /^.([A-Za-z_$][\w$]*).$/.exec(this.text(node))?.[1]);
      case 'regex':
      case 'meta_property':
        return { type: 'new', parts: [], sizes: [], shape: OBJECT, ...at };
      case 'template_string': {
        const holes = childrenOf(node).filter(({ type }) => type === 'template_substitution');
        return {
          type: 'derived',
          name: this.text(node),
          parts: holes.map((hole) => this.term(childrenOf(hole)[0])),
          shape: TEXT,
          ...at,
        };
      }
      case 'non_null_expression':
      case 'satisfies_expression':
      case 'instantiation_expression':
        return this.term(childrenOf(node)[0]);
      case 'as_expression':
      case 'type_assertion': {
        const [first, second] = childrenOf(node);
        if (node.type === 'type_assertion') return this.term(second);
        return { type: 'cast', operand: this.term(first), shape: this.shapeOf(second) ?? ANYTHING, ...at };
      }
      case 'member_expression':
        return { type: 'member', object: part('object'), name: this.text(fieldOf(node, 'property')), ...at };
      case 'subscript_expression':
        return this.unlessNull(node, 'object', {
          type: 'subscript',
          object: part('object'),
          indices: [part('index')],
          ...at,
        });
      case 'unary_expression':
        return this.unary(node);
      case 'binary_expression':
        return this.binary(node, EQUALITIES);
      case 'assignment_expression':
      case 'augmented_assignment_expression':
        return this.assignment(node, this.target(fieldOf(node, 'left')), part('right'));
      case 'sequence_expression':
        return { type: 'sequence', parts: parts(), ...at };
      case 'call_expression':
      case 'new_expression':
        return this.call(node);
      case 'array':
        return {
          type: 'list',
          items: parts(),
          shape: listOf(ANYTHING, node.namedChildCount === 0 ? 'growing' : 'resizable'),
          ...at,
        };
      case 'object':
        return {
          type: 'new',
          parts: childrenOf(node).flatMap((member) => this.objectMember(member)),
          sizes: [],
          shape: OBJECT,
          ...at,
        };
      case 'spread_element':
        return { type: 'spread', operand: this.term(childrenOf(node)[0]), ...at };
      case 'await_expression':
      case 'yield_expression':
        return this.opaque(node, `\`${node.type.split('_')[0]}\`, during which other code runs`, parts());
      default:
        return node.type.startsWith('jsx')
          ? this.opaque(node, 'JSX, which calls a component', this.holesIn(node))
          : this.sharedTerm(node);
    }
  }

  private holesIn(markup: Node): Term[] {
    const holes: Node[] = [];
    const pending = [markup];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.type === 'jsx_expression') holes.push(...childrenOf(node));
      else
        pending.push(
          ...childrenOf(node)
            .filter(({ type }) => type.startsWith('jsx'))
            .reverse(),
        );
    }
    return this.terms(holes);
  }

  /** What `?.` may skip is not surely done. */
  private unlessNull(node: Node, subject: string, term: Term): Term {
    const skips =
      this.text(fieldOf(node, subject)).includes('?.') ||
      childOfType(node, 'optional_chain') ||
      childOfType(node, '?.');
    const assigns = /\+\+|--|[^=!<>]=[^=>]/.test(this.text(node));
    if (!skips || !(assigns || term.type === 'call')) return term;
    const at = this.at(node);
    const test: Term = { type: 'constant', text: `?.${at.start}`, shape: ANYTHING, ...at };
    return {
      type: 'conditional',
      test,
      then: term,
      otherwise: { type: 'constant', text: 'undefined', shape: NOTHING, ...at },
      ...at,
    };
  }

  private number(node: Node): Term {
    const digits = this.text(node).replaceAll('_', '');
    if (digits.endsWith('n'))
      return /^\d+n$/.test(digits) ? this.integer(node, BigInt(digits.slice(0, -1))) : this.constant(node, REAL);
    const value = /^0[0-7]+$/.test(digits) ? parseInt(digits, 8) : Number(digits);
    return Number.isSafeInteger(value) && !digits.includes('.')
      ? this.integer(node, BigInt(value))
      : this.constant(node, REAL);
  }

  private unary(node: Node): Term {
    const operator = this.text(fieldOf(node, 'operator'));
    const argument = fieldOf(node, 'argument');
    const at = this.at(node);
    if (operator === 'delete') {
      const held = [fieldOf(argument, 'object') ?? argument, fieldOf(argument, 'index')];
      return this.opaque(node, '`delete`, which removes a property', this.terms(held.filter((part) => !!part)));
    }
    const operand = this.term(argument);
    if (operator === 'void') return { type: 'sequence', parts: [operand, this.constant(node, NOTHING)], ...at };
    if (operator === 'typeof')
      return { type: 'binary', operator, left: operand, right: this.constant(node, TEXT), ...at };
    return { type: 'unary', operator, operand, ...at };
  }

  private call(node: Node): Term {
    const isNew = node.type === 'new_expression';
    const subject = isNew ? 'constructor' : 'function';
    const callee = fieldOf(node, subject);
    const list = fieldOf(node, 'arguments');
    const given = this.terms(list?.type === 'template_string' ? [list] : childrenOf(list));
    if (callee?.type === 'import' || list?.type === 'template_string')
      return this.opaque(
        node,
        `the call of \`${this.text(callee).slice(0, 40)}\``,
        callee?.type === 'import' ? given : [this.term(callee), ...given],
      );
    return this.unlessNull(node, subject, {
      type: 'call',
      callee: this.term(callee),
      arguments: given,
      isNew,
      ...this.at(node),
    });
  }

  private objectMember(node: Node): Term[] {
    if (node.type === 'method_definition') this.noteAccessor(node);
    if (node.type !== 'pair') return [this.term(node)];
    const key = fieldOf(node, 'key');
    return this.terms([
      ...(key?.type === 'computed_property_name' ? childrenOf(key) : []),
      ...node.childrenForFieldName('value'),
    ]);
  }

  protected noteAccessor(method: Node): void {
    if (childOfType(method, 'get') || childOfType(method, 'set'))
      this.accessors.push(this.text(fieldOf(method, 'name')));
  }

  protected target(node: Node | undefined): Term {
    if (node?.type !== 'array_pattern' && node?.type !== 'object_pattern') return this.term(node);
    const parts: PatternPart[] = [];
    let position = 0;
    for (const child of node.children) {
      if (child.type === ',') position++;
      else if (child.isNamed && !child.isExtra)
        parts.push(this.patternPart(child, node.type === 'array_pattern' ? position : undefined));
    }
    return { type: 'pattern', parts, ...this.at(node) };
  }

  private patternPart(node: Node, position: number | undefined): PatternPart {
    const name = node.type === 'pair_pattern' ? fieldOf(node, 'key') : undefined;
    const inner = fieldOf(node, 'value') ?? node;
    const part = { type: 'part' as const, ...this.at(node) };
    const computed = name?.type === 'computed_property_name' ? this.terms(childrenOf(name)) : [];
    if (inner.type === 'rest_pattern') return { ...part, target: this.target(childrenOf(inner)[0]) };
    if (inner.type.endsWith('assignment_pattern'))
      return {
        ...part,
        target: this.target(fieldOf(inner, 'left')),
        others: [...computed, this.term(fieldOf(inner, 'right'))],
      };
    const key = position ?? (!name || name.type === 'property_identifier' ? this.text(name ?? node) : undefined);
    return { ...part, key, target: this.target(inner), others: computed };
  }
}
