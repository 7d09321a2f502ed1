import type { Node } from 'web-tree-sitter';
import { childOfType, childrenOf, fieldOf } from '../managed/syntax/translator';
import type { Case, Code, Parameter, Step, StepOf, Term } from '../managed/syntax/tree';
import { JavaExpressions } from './expressions';
import { shapeOfType } from './types';

const CLASSES = [
  'class_declaration',
  'interface_declaration',
  'enum_declaration',
  'record_declaration',
  'annotation_type_declaration',
];
const OTHER_BODIES = ['constructor_declaration', 'compact_constructor_declaration', 'static_initializer'];
const CODE_TYPES = new Set([...CLASSES, ...OTHER_BODIES, 'method_declaration', 'lambda_expression']);

type Parts = Omit<Code, 'text'>;

export class JavaTranslator extends JavaExpressions {
  protected readonly codeTypes = CODE_TYPES;
  private isInFinalClass = false;

  protected topLevel(root: Node): Parts {
    return { role: 'file', name: '', parameters: [], body: this.allSteps(childrenOf(root)) };
  }

  protected caught(clause: Node): Term {
    return this.name(fieldOf(childOfType(clause, 'catch_formal_parameter'), 'name'));
  }

  protected stepsOf(node: Node): Step[] {
    const outer = this.patternVariables;
    this.patternVariables = [];
    const steps = this.statement(node) ?? [this.evaluate(this.term(node))];
    const declared = this.patternVariables;
    this.patternVariables = outer;
    return [...declared, ...steps];
  }

  private statement(node: Node): Step[] | undefined {
    const at = this.at(node);
    if (CLASSES.includes(node.type) || node.type === 'method_declaration') {
      const name = this.text(fieldOf(node, 'name')) + (node.type === 'method_declaration' ? '()' : '');
      return [
        { type: 'declare', target: this.name(node, name), value: this.nestedCode(node), isFunction: true, ...at },
      ];
    }
    if (OTHER_BODIES.includes(node.type)) return [this.evaluate(this.nestedCode(node))];
    switch (node.type) {
      case 'local_variable_declaration':
      case 'field_declaration':
      case 'constant_declaration':
        return this.variables(node);
      case 'for_statement': {
        const initial = this.allSteps(node.childrenForFieldName('init'));
        const update = this.terms(node.childrenForFieldName('update'));
        return [
          { type: 'while', initial, test: this.optional(fieldOf(node, 'condition')), update, ...this.loop(node) },
        ];
      }
      case 'enhanced_for_statement': {
        const name = fieldOf(node, 'name');
        const source = this.term(fieldOf(node, 'value'));
        // In `for (int x : x)` the second is a field, so the variable is declared from the body on.
        const target = (): Term => ({ ...this.name(name), start: source.end, end: source.end });
        const declares: Step[] = [
          { type: 'declare', target: target(), shape: this.shapeOf(node), start: source.end, end: source.end },
        ];
        return [{ type: 'each', declares, target: target(), source, ...this.loop(node) }];
      }
      case 'switch_expression':
        return [this.switchOf(node)];
      case 'yield_statement':
        return [
          this.evaluate(this.opaque(node, '`yield`', this.terms(childrenOf(node)))),
          { type: 'break', label: 'yield', ...at },
        ];
      case 'synchronized_statement':
        return [
          this.evaluate(this.opaque(node.firstChild ?? node, '`synchronized`', [this.term(childrenOf(node)[0])])),
          ...this.steps(fieldOf(node, 'body')),
        ];
      case 'try_with_resources_statement':
        return [
          this.tryStatement(
            node,
            childrenOf(fieldOf(node, 'resources')).flatMap((resource) =>
              fieldOf(resource, 'name') ? [this.variable(resource, resource)] : [],
            ),
          ),
        ];
      case 'assert_statement':
        return [this.evaluate(this.term(childrenOf(node)[0]))];
      case 'explicit_constructor_invocation':
        return [
          this.evaluate(
            this.opaque(node, 'the call of another constructor', this.terms(childrenOf(fieldOf(node, 'arguments')))),
          ),
        ];
      case 'import_declaration':
        return this.staticImport(node);
      case 'enum_body_declarations':
        return this.allSteps(childrenOf(node));
      case 'enum_constant':
        return this.terms([...childrenOf(fieldOf(node, 'arguments'))])
          .concat(node.childrenForFieldName('body').map((body) => this.nestedCode(body)))
          .map((term) => this.evaluate(term));
      case 'package_declaration':
      case 'module_declaration':
      case 'annotation_type_element_declaration':
        return [];
      default:
        return this.sharedSteps(node);
    }
  }

  private staticImport(node: Node): Step[] {
    const [, owner, name] = /^import\s+static\s+(?:\w+\.)*(\w+)\.(\w+|\*)/.exec(this.text(node)) ?? [];
    if (!owner) return [];
    return [name, `${name}()`].map((each) => ({
      type: 'declare',
      target: this.name(node, each),
      library: `${owner}.${name}`,
      ...this.at(node),
    }));
  }

  private has(node: Node, modifier: string): boolean {
    return childOfType(childOfType(node, 'modifiers'), modifier) !== undefined;
  }

  private variables(node: Node): Step[] {
    return node.childrenForFieldName('declarator').map((declarator) => this.variable(node, declarator));
  }

  private variable(declaration: Node, declarator: Node): StepOf<'declare'> {
    const shape = this.shapeOf(declaration, declarator);
    const given = fieldOf(declarator, 'value');
    const isConstant = declaration.type === 'constant_declaration';
    return {
      type: 'declare',
      target: this.name(fieldOf(declarator, 'name')),
      value: given && this.initialiser(given, shape),
      shape,
      constant: isConstant || this.has(declaration, 'final'),
      isStatic: isConstant || this.has(declaration, 'static'),
      ...this.at(declarator),
    };
  }

  protected switchOf(node: Node): Step {
    const cases = childrenOf(fieldOf(node, 'body')).flatMap((group) => this.casesOf(group));
    const at = this.at(node);
    return {
      type: 'labelled',
      label: 'yield',
      body: [{ type: 'switch', subject: this.term(fieldOf(node, 'condition')), cases, ...at }],
      ...at,
    };
  }

  private casesOf(group: Node): Case[] {
    const at = this.at(group);
    const labels = childrenOf(group).filter(({ type }) => type === 'switch_label');
    const body = this.allSteps(childrenOf(group).filter(({ type }) => type !== 'switch_label'));
    if (group.type === 'switch_rule') body.push({ type: 'break', ...at });
    const entries = labels.map((label): Case => ({
      type: 'case',
      labels: /\bdefault$/.test(this.text(label)) ? [] : this.labelsOf(label),
      body: [],
      ...at,
    }));
    return entries.length > 0
      ? entries.with(-1, { ...entries.at(-1)!, body })
      : [{ type: 'case', labels: [], body, ...at }];
  }

  private labelsOf(label: Node): Term[] {
    const pattern = childOfType(label, 'pattern');
    if (!pattern) return this.terms(childrenOf(label));
    return [
      this.opaque(label, 'a pattern', [
        ...this.bindPattern(pattern),
        ...this.terms(childrenOf(childOfType(label, 'guard'))),
      ]),
    ];
  }

  protected nestedCode(node: Node): Term {
    const isClass = CLASSES.includes(node.type) || node.type === 'class_body';
    const { isInFinalClass } = this;
    return this.code(
      node,
      () => (isClass ? this.classParts(node) : this.functionParts(node, isInFinalClass)),
      String(isInFinalClass),
    );
  }

  private classParts(node: Node): Parts {
    const name = this.text(fieldOf(node, 'name'));
    const components = childrenOf(fieldOf(node, 'parameters')).map((component) => this.variable(component, component));
    const outer = this.isInFinalClass;
    this.isInFinalClass = node.type === 'record_declaration' || this.has(node, 'final');
    const members = childrenOf(fieldOf(node, 'body') ?? node).flatMap((member) =>
      member.type === 'block' ? [this.evaluate(this.nestedCode(member))] : this.steps(member),
    );
    this.isInFinalClass = outer;
    const body = [this.receiver(name), ...components, ...members];
    const fields = body.flatMap((step) =>
      step.type === 'declare' && step.shape && step.target.type === 'name'
        ? [{ className: name, name: step.target.name, shape: step.shape }]
        : [],
    );
    return { role: 'class', name, parameters: [], body, fields };
  }

  private functionParts(node: Node, isInFinalClass: boolean): Parts {
    const list = fieldOf(node, 'parameters');
    const declared =
      list?.type === 'identifier' ? [list] : childrenOf(list).filter(({ type }) => type !== 'receiver_parameter');
    const body = node.type === 'block' ? node : (fieldOf(node, 'body') ?? childOfType(node, 'block'));
    const isFinal = isInFinalClass || ['static', 'private', 'final'].some((modifier) => this.has(node, modifier));
    const isValue = body && !/block|body/.test(body.type);
    const indirection = !body
      ? 'it has no body here'
      : node.type !== 'method_declaration' || !isFinal
        ? 'a subclass may override it, as it is not static, private or final'
        : this.has(node, 'synchronized')
          ? 'it is synchronized'
          : declared.some(({ type }) => type === 'spread_parameter')
            ? 'it takes any number of arguments'
            : undefined;
    return {
      role: 'function',
      name: this.text(fieldOf(node, 'name')),
      parameters: declared.map((parameter) => this.parameter(parameter)),
      result: fieldOf(node, 'type') && this.shapeOf(node),
      body: isValue ? [{ type: 'return', value: this.term(body), ...this.at(body) }] : this.steps(body),
      indirection,
    };
  }

  private parameter(node: Node): Parameter {
    if (node.type === 'identifier') return { name: this.text(node) };
    if (node.type !== 'spread_parameter') return { name: this.text(fieldOf(node, 'name')), shape: this.shapeOf(node) };
    const [type, declarator] = childrenOf(node).slice(-2);
    return { name: this.text(declarator), shape: shapeOfType(`${this.text(type)}[]`) };
  }
}
