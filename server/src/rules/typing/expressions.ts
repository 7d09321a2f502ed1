// Resolves the names in an expression, and gives it a type.
import { NIL, NONE, STATUSES } from '../../protocol/trace';
import { refuse, refuseName, textOf } from '../problems';
import type { RuleSpan } from '../problems';
import type { Binding, Expression, Local, Message, Operator, Variable } from '../program';
import type { BindingSyntax, ExpressionSyntax, Name } from '../syntax/tree';
import {
  ANY,
  BOOL,
  COUNTER,
  describeType,
  includes,
  INTEGER,
  join,
  OPTIONAL_SITE,
  partsOf,
  SITE,
  SITES,
} from '../types';
import type { Type } from '../types';
import type { Value } from '../values';
import { plural } from '../words';
import { GIVENS } from './givens';
import { bounded, nounOf } from './scope';
import type { Scope } from './scope';

type SyntaxOf<Kind> = ExpressionSyntax & { kind: Kind };

const LITERALS = new Map<string, [Type, Value]>([
  ['true', [BOOL, 1]],
  ['false', [BOOL, 0]],
  ['nil', [OPTIONAL_SITE, NIL]],
  ['none', [OPTIONAL_SITE, NONE]],
]);
const SET_OPERATORS: Record<string, Operator | undefined> = { '+': 'union', '-': 'difference', '*': 'intersection' };

export const literal = (type: Type, value: Value, span: RuleSpan): Expression => ({
  kind: 'literal',
  value,
  type,
  span,
});

export const numeral = (value: number, span: RuleSpan): Expression =>
  literal({ kind: 'number', low: value, high: value }, value, span);

export function operation(operator: Operator, type: Type, span: RuleSpan, ...operands: Expression[]): Expression {
  return { kind: 'operation', operator, operands, type, span };
}

export const read = (local: Local, span: RuleSpan): Expression => ({ kind: 'local', local, type: local.type, span });

export const partOf = (tuple: Expression, at: number, span: RuleSpan): Expression =>
  operation('item', partsOf(tuple.type)[at], span, tuple, numeral(at, span));

export function requireTuple(type: Type, names: Name[], span: RuleSpan): void {
  if (type.kind !== 'tuple' || type.items.length !== names.length)
    refuse(span, 'type', `Expected a tuple of ${names.length} here, but this is a ${describeType(type)}.`);
}

export function quoted(span: RuleSpan): string {
  const text = textOf(span).replace(/\s+/g, ' ');
  return `'${text.length > 40 ? `${text.slice(0, 39)}…` : text}'`;
}

export function mismatch({ span, type }: Expression, wanted: string): never {
  return refuse(span, 'type', `Expected ${wanted} here, but ${quoted(span)} is a ${describeType(type)}.`);
}

/** Where the value might not fit, as with a `site?` for a `site`, the step checks it. */
export function convert(value: Expression, type: Type): Expression {
  if (!join(type, value.type)) mismatch(value, type.kind === 'number' ? 'a number' : `a ${describeType(type)}`);
  if (includes(type, value.type)) return value;
  if (value.kind === 'literal') refuse(value.span, 'type', `${quoted(value.span)} is not a ${describeType(type)}.`);
  return operation('narrow', type, value.span, value);
}

/** As `convert`, but one item may also stand for a whole map of them. */
export function convertOrFill(value: Expression, type: Type): Expression {
  if (type.kind !== 'map' || join(type, value.type)) return convert(value, type);
  return operation('map', type, value.span, convertOrFill(value, type.item));
}

export function checkCount(name: Name, wanted: { name: string }[], given: number): void {
  if (wanted.length === given) return;
  const shape = wanted.length === 0 ? name.text : `${name.text}(${wanted.map(({ name }) => name).join(', ')})`;
  refuse(name.span, 'type', `${name.text} takes ${plural(wanted.length, 'value')}, not ${given}. Write ${shape}.`);
}

export class ExpressionTyper {
  constructor(private readonly scope: Scope) {}

  as(syntax: ExpressionSyntax, type: Type): Expression {
    return convert(this.infer(syntax), type);
  }

  infer(syntax: ExpressionSyntax): Expression {
    const { span } = syntax;
    switch (syntax.kind) {
      case 'number':
        return numeral(syntax.value, span);
      case 'brackets':
        return this.infer(syntax.inner);
      case 'name':
        return this.named(syntax.name);
      case 'member':
        return this.member(syntax);
      case 'index':
        return this.indexed(syntax);
      case 'call':
        return this.call(syntax);
      case 'not':
        return operation('not', BOOL, span, this.as(syntax.operand, BOOL));
      case 'negate':
        if (syntax.operand.kind === 'number') return numeral(0 - syntax.operand.value, span);
        return operation('-', INTEGER, span, numeral(0, span), this.as(syntax.operand, INTEGER));
      case 'binary':
        return this.binary(syntax);
      case 'if': {
        const condition = this.as(syntax.condition, BOOL);
        const branches = [this.infer(syntax.then), this.infer(syntax.otherwise)];
        return operation('if', this.common(branches), span, condition, ...branches);
      }
      case 'quantifier':
        return this.scope.within(() => this.quantified(syntax));
      default: {
        const { kind } = syntax;
        const items = syntax.items.map((item) => this.infer(item));
        const type: Type =
          kind === 'tuple' ? { kind, items: items.map(({ type }) => type) } : { kind, item: this.common(items) };
        return items.length === 0 ? literal(type, [], span) : operation(kind, bounded(type, span), span, ...items);
      }
    }
  }

  private indexed({ map: wholeSyntax, site: index, span }: SyntaxOf<'index'>): Expression {
    const whole = this.infer(wholeSyntax);
    const { type } = whole;
    if (type.kind === 'map') return operation('item', type.item, span, whole, this.as(index, SITE));
    if (type.kind === 'queue') refuse(span, 'type', "A queue has no index. Use 'head', 'tail' or 'for'.");
    if (type.kind !== 'tuple') return mismatch(whole, 'a map or a tuple');
    if (index.kind !== 'number' || index.value >= type.items.length)
      refuse(index.span, 'type', `Pick a part of this tuple by a number from 0 to ${type.items.length - 1}.`);
    return partOf(whole, index.value, span);
  }

  private common(values: Expression[]): Type {
    return values.reduce((type, value) => join(type, value.type) ?? mismatch(value, `a ${describeType(type)}`), ANY);
  }

  private quantified({ quantifier, binding: bindingSyntax, body, span }: SyntaxOf<'quantifier'>): Expression {
    const binding = this.binding(bindingSyntax);
    if (quantifier === 'filter' && binding.kind === 'flight')
      refuse(span, 'type', "Messages in flight make no set. Use 'all', 'some' or 'count'.");
    const isFilter = quantifier === 'filter' && binding.kind === 'members';
    const type = isFilter ? binding.collection.type : quantifier === 'count' ? COUNTER : BOOL;
    return {
      kind: 'quantifier',
      quantifier,
      binding,
      body: body ? this.as(body, BOOL) : literal(BOOL, 1, span),
      type,
      span,
    };
  }

  /** Declares its names in the current block. */
  binding(syntax: BindingSyntax): Binding {
    const { scope } = this;
    if (syntax.kind === 'members') {
      const collection = this.infer(syntax.collection);
      if (collection.type.kind !== 'set' && collection.type.kind !== 'queue') mismatch(collection, 'a set or a queue');
      const { item } = collection.type;
      return { kind: 'members', local: this.bindItem(syntax.names, item.kind === 'any' ? SITE : item), collection };
    }
    this.onlyInProperties(syntax.message.span, 'see the messages in flight');
    const { message } = scope.require(syntax.message, 'message');
    const parameters = this.parameters(message, syntax.message, syntax.parameters);
    const [from, to] = [syntax.from, syntax.to].map((name) => name && scope.bind(name, SITE));
    return { kind: 'flight', message, parameters, from, to };
  }

  private bindItem(names: Name[], type: Type): Local {
    const { scope } = this;
    const [{ span }] = names;
    if (names.length === 1) return scope.bind(names[0], type);
    requireTuple(type, names, span);
    const whole = scope.newLocal({ text: `(${names.map(({ text }) => text).join(', ')})`, span }, type);
    names.forEach((name, at) => scope.alias(name, partOf(read(whole, name.span), at, name.span)));
    return whole;
  }

  /** All of them may be left out. */
  parameters(message: Message, name: Name, names: Name[]): Local[] {
    if (names.length > 0) checkCount(name, message.parameters, names.length);
    return names.map((parameter, index) => this.scope.bind(parameter, message.parameters[index].type));
  }

  private onlyInProperties(span: RuleSpan, deed: string): void {
    if (this.scope.context !== 'property') refuse(span, 'not-local', `A site cannot ${deed}. Only a property can.`);
  }

  private self(span: RuleSpan): Expression {
    const { scope } = this;
    if (scope.context !== 'property') return operation('self', SITE, span);
    return read((scope.implicitSite ??= scope.newLocal({ text: 'self', span }, SITE)), span);
  }

  private variable(variable: Variable, span: RuleSpan, site?: Expression): Expression {
    const isOwn = site ? site.kind === 'operation' && site.operator === 'self' : this.scope.context !== 'property';
    return { kind: 'variable', variable, site: isOwn ? null : (site ?? this.self(span)), type: variable.type, span };
  }

  private noteGiven({ text, span }: Name): void {
    const [signature, description] = GIVENS.get(text)!;
    this.scope.references.push({ span, kind: 'given', definition: null, signature, description });
  }

  private named(name: Name): Expression {
    const { text, span } = name;
    const meaning = this.scope.find(name);
    if (meaning?.kind === 'local')
      return meaning.standsFor ? { ...meaning.standsFor, span } : read(meaning.local, span);
    if (meaning?.kind === 'member') return literal(meaning.type, meaning.value, span);
    if (meaning && 'variable' in meaning) return this.variable(meaning.variable, span);
    if (meaning) refuse(span, 'type', `'${text}' is ${nounOf(meaning)}, not a value.`);
    if (!GIVENS.has(text)) {
      const order = this.scope.context === 'initial' ? ' A first value can use only the variables above it.' : '';
      refuseName(span, `'${text}' is not declared.${order}`, [
        ...this.scope.namesOf(['local', 'variable', 'member']),
        ...GIVENS.keys(),
      ]);
    }
    this.noteGiven(name);
    if (LITERALS.has(text)) return literal(...LITERALS.get(text)!, span);
    if (text === 'self') return this.self(span);
    if (text === 'holder') return operation(text, SITE, span);
    if (text === 'sites' || text === 'holders') return operation(text, SITES, span);
    return this.ofSite(text, span, () => this.self(span)) ?? refuse(span, 'type', `Write ${GIVENS.get(text)![0]}.`);
  }

  /** The givens that differ from site to site. */
  private ofSite(name: string, span: RuleSpan, site: () => Expression): Expression | null {
    const status = (STATUSES as readonly string[]).indexOf(name);
    if (status >= 0) {
      const variable = this.variable(this.scope.status, span, site());
      return operation('=', BOOL, span, variable, literal(variable.type, status, span));
    }
    if (name === 'others' || name === 'neighbours') return operation(name, SITES, span, site());
    if (name !== 'crashed') return null;
    this.onlyInProperties(span, "know who has crashed, except by 'on suspect'");
    return operation(name, BOOL, span, site());
  }

  private member({ site: siteSyntax, name, span }: SyntaxOf<'member'>): Expression {
    const site = this.as(siteSyntax, SITE);
    if (this.scope.context === 'initial')
      refuse(span, 'not-local', "A first value cannot read another site's variable.");
    const isDeclared = this.scope.namesOf(['variable', 'timer']).includes(name.text);
    const given = isDeclared ? null : this.ofSite(name.text, span, () => site);
    if (given) this.noteGiven(name);
    const kind = this.scope.namesOf(['timer']).includes(name.text) ? 'timer' : 'variable';
    return given ?? this.variable(this.scope.require(name, kind).variable, span, site);
  }

  private call(syntax: SyntaxOf<'call'>): Expression {
    const { name, operands, span } = syntax;
    const takes = (...names: string[]): void =>
      checkCount(
        name,
        names.map((name) => ({ name })),
        operands.length,
      );
    if (this.scope.namesOf(['relation']).includes(name.text)) {
      takes('site');
      return this.query('successors', name, operands, span);
    }
    if (!GIVENS.get(name.text)?.[0].includes('(')) {
      const meaning = this.scope.find(name);
      if (meaning) refuse(name.span, 'type', `'${name.text}' is ${nounOf(meaning)}, and gives no value when called.`);
      refuseName(name.span, `There is no function '${name.text}'.`, [
        ...GIVENS.keys(),
        ...this.scope.namesOf(['relation']),
      ]);
    }
    this.noteGiven(name);
    const operator = name.text as Operator | 'acyclic' | 'reaches';
    switch (operator) {
      case 'acyclic':
      case 'reaches':
        takes('relation', ...(operator === 'reaches' ? ['a', 'b'] : []));
        if (operands[0].kind !== 'name') refuse(operands[0].span, 'type', "Expected a relation's name here.");
        return this.query(operator, operands[0].name, operands.slice(1), span);
      case 'min':
      case 'max': {
        if (operands.length === 0) takes('S');
        const items = operands.map((operand) => this.infer(operand));
        const all =
          items.length === 1
            ? items[0]
            : operation('queue', { kind: 'queue', item: this.common(items) }, span, ...items);
        if (!('item' in all.type)) mismatch(all, 'a set, a queue or a map');
        return operation(operator, this.ordered({ ...all, type: all.type.item }).type, span, all);
      }
      case 'size':
      case 'head':
      case 'tail': {
        takes(operator === 'size' ? 'S' : 'Q');
        const all = this.infer(operands[0]);
        if (all.type.kind !== 'queue' && (operator !== 'size' || all.type.kind !== 'set'))
          mismatch(all, operator === 'size' ? 'a set or a queue' : 'a queue');
        if (all.type.item.kind === 'any' && operator !== 'size')
          refuse(span, 'type', `An empty queue has no ${operator}.`);
        return operation(
          operator,
          operator === 'size' ? COUNTER : operator === 'head' ? all.type.item : all.type,
          span,
          all,
        );
      }
      default: {
        takes('s');
        const site = this.as(operands[0], SITE);
        if (operator === 'toward') return operation(operator, SITE, span, this.self(span), site);
        return operation(
          operator,
          operator === 'index' ? COUNTER : operator === 'parent' ? OPTIONAL_SITE : SITE,
          span,
          site,
        );
      }
    }
  }

  private query(
    query: 'successors' | 'reaches' | 'acyclic',
    name: Name,
    sites: ExpressionSyntax[],
    span: RuleSpan,
  ): Expression {
    this.onlyInProperties(span, 'use a relation');
    const { relation } = this.scope.require(name, 'relation');
    const operands = sites.map((site) => this.as(site, SITE));
    return { kind: 'relation', query, relation, operands, type: query === 'successors' ? SITES : BOOL, span };
  }

  private ordered(value: Expression): Expression {
    const isOrdered = (type: Type): boolean =>
      type.kind === 'tuple' ? type.items.every(isOrdered) : !('item' in type) && type.kind !== 'any';
    return isOrdered(value.type) ? value : mismatch(value, 'a number, a site or a tuple');
  }

  private binary({ operator, left: leftSyntax, right: rightSyntax, span }: SyntaxOf<'binary'>): Expression {
    const [left, right] = [this.infer(leftSyntax), this.infer(rightSyntax)];
    const test = (operator: Operator, ...operands: Expression[]): Expression =>
      operation(operator, BOOL, span, ...operands);
    switch (operator) {
      case 'and':
      case 'or':
        return test(operator, convert(left, BOOL), convert(right, BOOL));
      case 'implies':
        return test('or', test('not', convert(left, BOOL)), convert(right, BOOL));
      case '=':
      case '!=':
        this.common([left, right]);
        return operator === '=' ? test('=', left, right) : test('not', test('=', left, right));
      case '<':
      case '<=':
      case '>':
      case '>=': {
        this.common([this.ordered(left), right]);
        const sides = [left, right].map((side) => (side.type.kind === 'site' ? convert(side, SITE) : side));
        return test(operator.endsWith('=') ? '<=' : '<', ...(operator.startsWith('>') ? sides.reverse() : sides));
      }
      case 'in':
      case 'not in':
        if (right.type.kind !== 'set' && right.type.kind !== 'queue') mismatch(right, 'a set or a queue');
        if (!join(left.type, right.type.item)) mismatch(left, `a ${describeType(right.type.item)}`);
        return operator === 'in' ? test('in', left, right) : test('not', test('in', left, right));
      case 'subset':
        if (left.type.kind !== 'set') mismatch(left, 'a set');
        this.common([left, right]);
        return test('subset', left, right);
      default: {
        if (left.type.kind === 'queue')
          refuse(span, 'type', "A queue is changed by 'append x to Q', 'remove x from Q' or 'Q := tail(Q)'.");
        const onSets = left.type.kind === 'set' && SET_OPERATORS[operator];
        if (!onSets)
          return operation(operator as Operator, INTEGER, span, convert(left, INTEGER), convert(right, INTEGER));
        // `S - j` is short for `S - {j}`.
        const other =
          right.type.kind === 'set'
            ? right
            : operation('set', bounded({ kind: 'set', item: right.type }, span), right.span, right);
        const type = join(left.type, other.type) ?? mismatch(right, `a ${describeType(left.type)}`);
        return operation(onSets, onSets === 'union' ? type : left.type, span, left, other);
      }
    }
  }
}
