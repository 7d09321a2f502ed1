import type { Node } from 'web-tree-sitter';
import { OBJECT } from '../managed/syntax/shapes';
import { childOfType, childrenOf, fieldOf } from '../managed/syntax/translator';
import { type Code, forEachNode, type Parameter, type Step, type Term } from '../managed/syntax/tree';
import { annotatedShape } from './annotations';
import { PythonExpressions } from './expressions';

/** Decorators that leave what a function does as it is. */
const TRANSPARENT = /^@\s*(?:(?:numba|nb)\.)?(?:n?jit|staticmethod|classmethod)\b/;
const ACCESSOR = /^@\s*(?:[\w.]*property|\w+\.(?:setter|getter))\b/;

export class PythonTranslator extends PythonExpressions {
  protected readonly codeTypes = new Set(['function_definition', 'class_definition', 'decorated_definition', 'lambda']);
  private outerNames: string[] = [];

  protected topLevel(root: Node): Omit<Code, 'text'> {
    return { role: 'file', name: '', parameters: [], body: this.allSteps(childrenOf(root)) };
  }

  protected stepsOf(node: Node): Step[] | undefined {
    const at = this.at(node);
    switch (node.type) {
      case 'block':
        return this.allSteps(childrenOf(node));
      case 'else_clause':
      case 'finally_clause':
        return this.steps(childOfType(node, 'block'));
      case 'expression_statement':
        return childrenOf(node).flatMap((child) => this.expressionStatement(child));
      case 'assert_statement':
        return [this.evaluate({ type: 'unary', operator: '!', operand: this.term(childrenOf(node)[0]), ...at })];
      case 'if_statement':
        return this.conditional([node, ...node.childrenForFieldName('alternative')]);
      case 'for_statement': {
        const items = this.term(fieldOf(node, 'right'));
        const source: Term = childOfType(node, 'async')
          ? {
              type: 'cast',
              operand: this.opaque(node, '`async for`', [items]),
              shape: OBJECT,
              start: items.start,
              end: items.end,
            }
          : items;
        const target = this.target(fieldOf(node, 'left'));
        return [
          {
            type: 'each',
            declares: [],
            target,
            source,
            ...this.loop(node),
            otherwise: this.steps(fieldOf(node, 'alternative')),
          },
        ];
      }
      case 'while_statement': {
        const test = this.term(fieldOf(node, 'condition'));
        return [
          {
            type: 'while',
            initial: [],
            test,
            update: [],
            ...this.loop(node),
            otherwise: this.steps(fieldOf(node, 'alternative')),
          },
        ];
      }
      case 'break_statement':
        return [{ type: 'break', ...at }];
      case 'continue_statement':
        return [{ type: 'continue', ...at }];
      case 'return_statement':
      case 'raise_statement':
        return [
          {
            type: node.type === 'return_statement' ? 'return' : 'throw',
            value: this.optional(childrenOf(node)[0]),
            ...at,
          },
        ];
      case 'try_statement':
        return [this.tryStatement(node)];
      case 'with_statement':
        return this.withStatement(node);
      case 'match_statement':
        return this.matchStatement(node);
      case 'delete_statement':
        return this.deleteStatement(node);
      case 'function_definition':
      case 'class_definition':
      case 'decorated_definition':
        return [this.definition(node)];
      case 'import_statement':
      case 'import_from_statement':
        return this.imports(node);
      case 'global_statement':
      case 'nonlocal_statement':
        this.outerNames.push(...childrenOf(node).map((name) => this.text(name)));
        return [];
      case 'pass_statement':
      case 'future_import_statement':
      case 'type_alias_statement':
        return [];
      default:
        return undefined;
    }
  }

  private expressionStatement(node: Node): Step[] {
    const annotation = node.type === 'assignment' ? fieldOf(node, 'type') : undefined;
    if (!annotation)
      return node.type === 'string' && !/^\w*f/i.test(this.text(node)) ? [] : [this.evaluate(this.term(node))];
    const [target, value] = [this.target(fieldOf(node, 'left')), this.optional(fieldOf(node, 'right'))];
    return [
      { type: 'declare', target, value, shape: annotatedShape(this.text(annotation)), hoisted: true, ...this.at(node) },
    ];
  }

  private conditional(clauses: Node[]): Step[] {
    const branches = clauses.map((clause) =>
      clause.type === 'else_clause'
        ? { then: this.steps(clause) }
        : { test: this.term(fieldOf(clause, 'condition')), then: this.steps(fieldOf(clause, 'consequence')) },
    );
    return branches.reduceRight<Step[]>(
      (otherwise, { test, then }, at) =>
        test ? [{ type: 'if', test, then, otherwise, ...this.at(clauses[at]) }] : then,
      [],
    );
  }

  /** Gives the target a value of which nothing is known. */
  private bind(target: Node, reason: string, parts: Term[] = []): Step {
    const value: Term = {
      type: 'cast',
      operand: this.opaque(target, reason, parts),
      shape: OBJECT,
      ...this.at(target),
    };
    return this.evaluate({ type: 'assign', target: this.target(target), value, ...this.at(target) });
  }

  /** `value` or `value as target`. */
  private aliased(node: Node | undefined, reason: string): Step[] {
    if (node?.type !== 'as_pattern') return node ? [this.evaluate(this.opaque(node, reason, [this.term(node)]))] : [];
    const alias = fieldOf(node, 'alias');
    return alias ? [this.bind(childrenOf(alias)[0] ?? alias, reason, [this.term(childrenOf(node)[0])])] : [];
  }

  private tryStatement(node: Node): Step {
    const handlers = childrenOf(node)
      .filter(({ type }) => type.startsWith('except'))
      .map((clause) =>
        this.block(clause, [
          ...this.aliased(fieldOf(clause, 'value'), '`except`'),
          ...this.steps(childOfType(clause, 'block')),
        ]),
      );
    const [otherwise, cleanup] = ['else_clause', 'finally_clause'].map((type) => this.steps(childOfType(node, type)));
    return { type: 'try', body: this.steps(fieldOf(node, 'body')), handlers, otherwise, cleanup, ...this.at(node) };
  }

  private withStatement(node: Node): Step[] {
    const reason = '`with`, which calls the methods of its context manager';
    const clause = childOfType(node, 'with_clause') ?? node;
    const entries = childrenOf(clause).flatMap((item) => this.aliased(fieldOf(item, 'value'), reason));
    return [...entries, ...this.steps(fieldOf(node, 'body')), this.evaluate(this.opaque(clause, reason))];
  }

  private matchStatement(node: Node): Step[] {
    const reason = 'the patterns of `match`';
    const subjects = this.terms(node.childrenForFieldName('subject'));
    const cases = childrenOf(fieldOf(node, 'body')).reduceRight<Step[]>((otherwise, clause) => {
      const patterns = childrenOf(clause).filter(({ type }) => type === 'case_pattern');
      const names = patterns.flatMap((pattern) => pattern.descendantsOfType('identifier')).filter(isCapture);
      const test = this.opaque(patterns[0] ?? clause, reason, this.terms(childrenOf(fieldOf(clause, 'guard'))));
      const then = this.steps(fieldOf(clause, 'consequence'));
      return [
        ...names.map((name) => this.bind(name, reason)),
        { type: 'if', test, then, otherwise, ...this.at(clause) },
      ];
    }, []);
    return [this.evaluate(this.opaque(node.firstChild ?? node, reason, subjects)), ...cases];
  }

  private deleteStatement(node: Node): Step[] {
    const targets = childrenOf(node).flatMap((child) =>
      child.type === 'expression_list' ? childrenOf(child) : [child],
    );
    return targets.flatMap((target) => {
      if (target.type === 'identifier') return [];
      const holder = this.term(fieldOf(target, 'value') ?? fieldOf(target, 'object') ?? target);
      const reason = '`del`, which changes the size of a container';
      // The holder is handed on, which a plain subscript of it is not.
      return [
        this.evaluate(this.opaque(node, reason, [holder, ...this.terms(target.childrenForFieldName('subscript'))])),
      ];
    });
  }

  private imports(node: Node): Step[] {
    const from = node.type === 'import_from_statement' ? `${this.text(fieldOf(node, 'module_name'))}.` : '';
    const wildcard = childOfType(node, 'wildcard_import');
    return (wildcard ? [wildcard] : node.childrenForFieldName('name')).map((item) => {
      const alias = fieldOf(item, 'alias');
      const path = alias ? this.text(fieldOf(item, 'name')) : this.text(item).split('.')[0];
      return {
        type: 'declare',
        target: this.name(item, alias ? this.text(alias) : path),
        library: from + path,
        hoisted: true,
        ...this.at(item),
      };
    });
  }

  private definition(node: Node): Step {
    const inner = fieldOf(node, 'definition') ?? node;
    const value = this.code(node, () => {
      const decorators = childrenOf(node).filter(({ type }) => type === 'decorator');
      const texts = decorators.map((decorator) => this.text(decorator));
      const code = this.body(inner, () => this.steps(fieldOf(inner, 'body')));
      const isWrapped = texts.some((text) => !TRANSPARENT.test(text));
      return {
        ...code,
        indirection: isWrapped
          ? 'a decorator may replace it'
          : childOfType(inner, 'async')
            ? 'it is a coroutine'
            : code.indirection,
        decorators: decorators.map((decorator) => this.term(childrenOf(decorator)[0])),
        accessors: texts.some((text) => ACCESSOR.test(text)) ? [code.name] : undefined,
      };
    });
    return {
      type: 'declare',
      target: this.name(fieldOf(inner, 'name')),
      value,
      hoisted: true,
      isFunction: true,
      ...this.at(node),
    };
  }

  protected lambda(node: Node): Term {
    return this.code(node, () =>
      this.body(node, () => [{ type: 'return', value: this.term(fieldOf(node, 'body')), ...this.at(node) }]),
    );
  }

  private body(node: Node, translate: () => Step[]): Omit<Code, 'text'> {
    const enclosing = this.outerNames;
    const outerNames = (this.outerNames = []);
    const body = translate();
    this.outerNames = enclosing;
    const declared = childrenOf(fieldOf(node, 'parameters')).filter(({ type }) => !type.endsWith('_separator'));
    let isGenerator = false;
    forEachNode(body, (part) => void (isGenerator ||= part.type === 'opaque' && part.reason.startsWith('`yield`')));
    const isVariadic = declared.some((parameter) => this.text(parameter).startsWith('*'));
    const result = fieldOf(node, 'return_type');
    return {
      role: node.type === 'class_definition' ? 'class' : 'function',
      name: this.text(fieldOf(node, 'name')),
      parameters: declared.map((parameter) => this.parameter(parameter)),
      result: isGenerator ? OBJECT : result && annotatedShape(this.text(result)),
      indirection: isGenerator ? 'it is a generator' : isVariadic ? 'it takes any number of arguments' : undefined,
      body,
      outerNames,
    };
  }

  private parameter(node: Node): Parameter {
    const text = this.text(node);
    const annotation = text.startsWith('*') ? undefined : fieldOf(node, 'type');
    return { name: /[^\s*:=]+/.exec(text)?.[0] ?? '', shape: annotation && annotatedShape(this.text(annotation)) };
  }
}

/** A bare name in a pattern is bound; a dotted one, a class and a keyword are not. */
function isCapture({ parent }: Node): boolean {
  if (parent?.type === 'dotted_name') return parent.namedChildCount === 1 && parent.parent?.type !== 'class_pattern';
  return parent?.type !== 'keyword_pattern';
}
