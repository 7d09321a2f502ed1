import type { Node } from 'web-tree-sitter';
import { ANYTHING, MAP, OBJECT, TEXT } from '../managed/syntax/shapes';
import { childOfType, childrenOf, fieldOf } from '../managed/syntax/translator';
import type { Case, Code, Parameter, Step, Term } from '../managed/syntax/tree';
import { TYPED_ARRAYS } from './annotations';
import { ScriptExpressions } from './expressions';

const CLASSES = ['class', 'class_declaration', 'abstract_class_declaration'];
const DECLARED = [
  'function_declaration',
  'generator_function_declaration',
  'class_declaration',
  'abstract_class_declaration',
];
const FUNCTIONS = [
  'function_expression',
  'generator_function',
  'arrow_function',
  'method_definition',
  'class_static_block',
];
const CODE_TYPES = new Set([...CLASSES, ...DECLARED, ...FUNCTIONS]);
const ONLY_TYPES = new Set([
  'ambient_declaration',
  'function_signature',
  'import_alias',
  'hash_bang_line',
  'debugger_statement',
]);

type Parts = Omit<Code, 'text'>;

export class ScriptTranslator extends ScriptExpressions {
  protected readonly codeTypes = CODE_TYPES;
  protected accessors: string[] = [];
  private fields: NonNullable<Code['fields']> = [];

  /** Adds the members that are declared while `translate` runs. */
  private withMembers(translate: () => Parts): Parts {
    const outer = { accessors: this.accessors, fields: this.fields };
    const own = { accessors: [], fields: [] };
    Object.assign(this, own);
    const parts = translate();
    Object.assign(this, outer);
    return { ...parts, ...own };
  }

  protected topLevel(root: Node): Parts {
    return this.withMembers(() => ({ role: 'file', name: '', parameters: [], body: this.allSteps(childrenOf(root)) }));
  }

  protected caught(clause: Node): Term | undefined {
    const parameter = fieldOf(clause, 'parameter');
    return parameter && this.target(parameter);
  }

  protected stepsOf(node: Node): Step[] | undefined {
    const at = this.at(node);
    if (ONLY_TYPES.has(node.type)) return [];
    if (DECLARED.includes(node.type))
      return [
        {
          type: 'declare',
          target: this.name(fieldOf(node, 'name')),
          value: this.nestedCode(node),
          isFunction: true,
          ...at,
        },
      ];
    switch (node.type) {
      case 'lexical_declaration':
      case 'variable_declaration':
        return childrenOf(node).map((declarator) =>
          this.declarator(declarator, this.text(node.firstChild ?? undefined)),
        );
      case 'for_statement':
        return [this.forStatement(node)];
      case 'for_in_statement':
        return [this.forEach(node)];
      case 'switch_statement':
        return [
          {
            type: 'switch',
            subject: this.term(fieldOf(node, 'value')),
            cases: childrenOf(fieldOf(node, 'body')).map((each) => this.switchCase(each)),
            ...at,
          },
        ];
      case 'export_statement':
        return this.steps(fieldOf(node, 'declaration') ?? fieldOf(node, 'value'));
      case 'import_statement':
        return node
          .descendantsOfType('identifier')
          .filter((name) => !name.nextNamedSibling || name.parent?.type !== 'import_specifier')
          .map((name) => ({ type: 'declare', target: this.name(name), hoisted: true, ...at }));
      case 'enum_declaration':
        return [{ type: 'declare', target: this.name(fieldOf(node, 'name')), ...at }];
      case 'internal_module':
      case 'module':
        return this.steps(fieldOf(node, 'body'));
      case 'interface_declaration':
      case 'type_alias_declaration':
        for (const member of childrenOf(fieldOf(node, 'body') ?? fieldOf(node, 'value')))
          if (member.type === 'property_signature') this.noteField(this.text(fieldOf(node, 'name')), member);
        return [];
      default:
        return this.sharedSteps(node);
    }
  }

  private declarator(node: Node, keyword: string): Step {
    const target = this.target(fieldOf(node, 'name'));
    const given = fieldOf(node, 'value');
    const isFunction = given && CODE_TYPES.has(given.type) && target.type === 'name';
    const value = isFunction ? this.nestedCode(given, target.name) : this.optional(given);
    const undefinedValue: Term | undefined =
      keyword === 'let'
        ? { type: 'constant', text: 'undefined', shape: { kind: 'nothing' }, ...this.at(node) }
        : undefined;
    const shape = this.shapeOf(fieldOf(node, 'type'));
    return {
      type: 'declare',
      target,
      value: value ?? undefinedValue,
      shape,
      hoisted: keyword === 'var',
      constant: keyword === 'const',
      ...this.at(node),
    };
  }

  private forStatement(node: Node): Step {
    const test = node
      .childrenForFieldName('condition')
      .find(({ isNamed, type }) => isNamed && type !== 'empty_statement');
    const increment = fieldOf(node, 'increment');
    const update = this.terms(
      increment?.type === 'sequence_expression' ? childrenOf(increment) : increment ? [increment] : [],
    );
    return {
      type: 'while',
      initial: this.steps(fieldOf(node, 'initializer')),
      test: this.optional(test),
      update,
      ...this.loop(node),
    };
  }

  private forEach(node: Node): Step {
    const left = fieldOf(node, 'left');
    const keyword = this.text(fieldOf(node, 'kind'));
    const items = this.term(fieldOf(node, 'right'));
    const at = { start: items.start, end: items.end };
    const isOverKeys = this.text(fieldOf(node, 'operator')) === 'in';
    const source: Term = childOfType(node, 'await')
      ? { type: 'cast', operand: this.opaque(node, '`for await`', [items]), shape: OBJECT, ...at }
      : isOverKeys
        ? { type: 'keyword', name: 'in', value: items, ...at }
        : items;
    const declares: Step[] = keyword
      ? [
          {
            type: 'declare',
            target: this.target(left),
            hoisted: keyword === 'var',
            shape: isOverKeys ? TEXT : undefined,
            ...at,
          },
        ]
      : [];
    return { type: 'each', declares, target: this.target(left), source, ...this.loop(node) };
  }

  private switchCase(node: Node): Case {
    return {
      type: 'case',
      labels: this.terms(node.childrenForFieldName('value')),
      body: this.allSteps(node.childrenForFieldName('body')),
      ...this.at(node),
    };
  }

  /** `boundTo` is the variable that it initialises, by which it may be called. */
  protected nestedCode(node: Node, boundTo?: string): Term {
    const isClass = CLASSES.includes(node.type);
    const translate = (): Parts => {
      const name = boundTo ?? this.text(fieldOf(node, 'name'));
      return isClass ? this.classParts(node, name) : this.functionParts(node, name);
    };
    const isMethodOfClass = node.type === 'method_definition' && node.parent?.type === 'class_body';
    return this.code(node, () => this.withMembers(translate), `${boundTo} ${isMethodOfClass}`);
  }

  private functionParts(node: Node, name: string): Parts {
    const single = fieldOf(node, 'parameter');
    const declared = (single ? [single] : childrenOf(fieldOf(node, 'parameters'))).filter(
      (each) => fieldOf(each, 'pattern')?.type !== 'this',
    );
    const start: Step[] = [];
    const detached: Term[] = [];
    const parameters = declared.map((parameter, position) => this.parameter(parameter, position, start, detached));
    const inheritsThis = node.type === 'arrow_function' || node.parent?.type === 'class_body';
    if (!inheritsThis) start.push(this.receiver());
    // The name of a function expression is known only inside it.
    const own =
      node.type === 'function_expression' || node.type === 'generator_function' ? fieldOf(node, 'name') : undefined;
    if (own) start.push({ type: 'declare', target: this.name(own), hoisted: true, ...this.at(own) });
    const body = fieldOf(node, 'body');
    const steps: Step[] =
      body?.type === 'statement_block'
        ? this.allSteps(childrenOf(body))
        : [{ type: 'return', value: this.optional(body), ...this.at(body ?? node) }];
    const isGenerator = childOfType(node, '*') !== undefined;
    const indirection = isGenerator
      ? 'it is a generator'
      : childOfType(node, 'async')
        ? 'it is asynchronous'
        : declared.some((parameter) => this.text(parameter).startsWith('...')) || /\barguments\b/.test(this.text(body))
          ? 'it takes any number of arguments'
          : undefined;
    const result = isGenerator ? OBJECT : this.shapeOf(fieldOf(node, 'return_type'));
    return { role: 'function', name, parameters, result, body: [...start, ...steps], detached, indirection };
  }

  private parameter(node: Node, position: number, start: Step[], detached: Term[]): Parameter {
    const written = fieldOf(node, 'pattern') ?? fieldOf(node, 'left') ?? node;
    const pattern = written.type === 'rest_pattern' ? childrenOf(written)[0] : written;
    const fallback = fieldOf(node, 'value') ?? fieldOf(node, 'right');
    if (fallback) detached.push(this.term(fallback));
    const shape = this.shapeOf(fieldOf(node, 'type'));
    if (pattern?.type === 'identifier') return { name: this.text(pattern), shape };
    const name = `argument ${position + 1}`;
    start.push({
      type: 'declare',
      target: this.target(pattern),
      value: this.name(node, name),
      hoisted: true,
      ...this.at(node),
    });
    return { name, shape };
  }

  private classParts(node: Node, name: string): Parts {
    const detached = this.terms(
      childrenOf(childOfType(node, 'class_heritage')).flatMap((base) =>
        base.type.endsWith('_clause') ? base.childrenForFieldName('value') : [base],
      ),
    );
    for (const member of childrenOf(fieldOf(node, 'body'))) {
      if (member.type === 'method_definition') this.noteMethod(name, member);
      if (member.type.endsWith('field_definition')) this.noteField(name, member);
      const value = CODE_TYPES.has(member.type) || member.isError ? member : fieldOf(member, 'value');
      if (value) detached.push(this.term(value));
    }
    return {
      role: 'class',
      name,
      parameters: [],
      body: [this.receiver(name), ...detached.map((term) => this.evaluate(term))],
    };
  }

  private noteMethod(className: string, method: Node): void {
    this.noteAccessor(method);
    if (this.text(fieldOf(method, 'name')) !== 'constructor') return;
    for (const parameter of childrenOf(fieldOf(method, 'parameters')))
      if (childOfType(parameter, 'accessibility_modifier') || childOfType(parameter, 'readonly'))
        this.noteField(className, parameter);
  }

  private noteField(className: string, node: Node): void {
    const name = this.text(fieldOf(node, 'name') ?? fieldOf(node, 'property') ?? fieldOf(node, 'pattern'));
    const value = fieldOf(node, 'value');
    const created = value?.type === 'new_expression' ? this.text(fieldOf(value, 'constructor')) : '';
    const shape =
      this.shapeOf(fieldOf(node, 'type')) ??
      TYPED_ARRAYS.get(created) ??
      (/^(?:Map|Set)$/.test(created) ? MAP : ANYTHING);
    if (childOfType(node, 'accessor') || childOfType(node, 'decorator')) this.accessors.push(name);
    this.fields.push({ className, name, shape });
  }
}
