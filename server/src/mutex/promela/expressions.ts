// Expressions as Promela. A scalar becomes an expression, after any statements that it needs; the rest are built in places.
import { NIL } from '../../protocol/trace';
import { commonType, isScalar, partsOf, SITE } from '../../rules';
import type { Binding, Expression, Local, Message, Relation, Statement, Type, Variable } from '../../rules';
import type { System } from '../checker/system';
import type { Code } from './code';
import { contentOf } from './network';
import { cellOf, itemOf, Places, times, widthOf } from './places';
import type { Place } from './places';

type Operation = Expression & { kind: 'operation' };

export abstract class ExpressionWriter {
  /** The site whose variables a bare name stands for. */
  self = 'me';
  readonly places: Places;
  /** By slot. */
  readonly variableNames: string[];
  /** By type of message. */
  readonly messageNames: string[];
  /** The arrays that keep first values, for `reset`. */
  readonly firstValues = new Map<Variable, string>();
  /** Of the relation that is being worked out: each site's successors, as bits. */
  protected edges = '';
  protected readonly locals = new Map<Local, Place>();

  constructor(
    protected readonly system: System,
    readonly code: Code,
  ) {
    this.places = new Places(code);
    this.variableNames = system.program.variables.map(({ name }) => code.name(name));
    this.messageNames = system.program.messages.map(({ name }) => code.name(name));
  }

  abstract block(statements: Statement[]): void;

  variable({ slot, type }: Variable, site = this.self, array = this.variableNames[slot]): Place {
    return { array, offset: times(site, widthOf(type)), type };
  }

  firstValueOf(variable: Variable): Place {
    if (!this.firstValues.has(variable)) this.firstValues.set(variable, this.code.name(`first_${variable.name}`));
    return this.variable(variable, this.self, this.firstValues.get(variable));
  }

  /** Where the value is, or else a copy of it laid out as `type`. */
  locate(expression: Expression, type = expression.type): Place {
    const place = this.placeOf(expression);
    return place ? { ...place, type } : this.copyOf(expression, type);
  }

  copyOf(expression: Expression, type = expression.type, name = 'value'): Place {
    const place = this.places.temporary(name, type);
    this.store(place, expression);
    return place;
  }

  holding(name: string, value: string, type: Type = SITE): Place {
    const place = this.places.temporary(name, type);
    this.code.say(`${cellOf(place)} = ${value}`);
    return place;
  }

  private placeOf(expression: Expression): Place | null {
    if (expression.kind === 'local') return this.locals.get(expression.local)!;
    if (expression.kind === 'variable')
      return this.variable(expression.variable, expression.site ? this.index(expression.site) : this.self);
    if (expression.kind === 'first') return this.firstValueOf(expression.variable);
    if (expression.kind !== 'operation') return null;
    const [whole, index] = expression.operands;
    if (expression.operator === 'item') return itemOf(this.locate(whole), this.index(index));
    if (expression.operator === 'head') return itemOf(this.filled(whole), '0');
    return expression.operator === 'min' || expression.operator === 'max' ? this.extreme(expression) : null;
  }

  /** It stays the same while the thing that it indexes is changed. */
  private index(expression: Expression): string {
    const value = this.scalar(expression);
    return expression.kind === 'local' || /^\w+$/.test(value) ? value : this.code.keep('index', value);
  }

  filled(expression: Expression, type = expression.type): Place {
    const place = this.locate(expression, type);
    if (type.kind !== 'map') this.code.require(`${cellOf(place)} > 0`);
    return place;
  }

  private extreme({ operator, operands: [items], type }: Operation): Place {
    const { code, places } = this;
    const best = places.temporary(operator, type);
    const consider = (item: Place, index: string): void =>
      code.when(`${index} == 0 || ${places.compare(item, best)} ${operator === 'min' ? '<' : '>'} 0`, () =>
        places.copy(best, item),
      );
    if (items.kind === 'operation' && items.operator === 'queue')
      items.operands.forEach((item, index) => consider(this.locate(item, type), String(index)));
    else places.eachItem(this.filled(items), consider);
    return best;
  }

  /** The expression must not read `target`. */
  store(target: Place, expression: Expression): void {
    const { code, places } = this;
    if (isScalar(target.type)) return code.say(`${cellOf(target)} = ${this.scalar(expression)}`);
    const place = this.placeOf(expression);
    if (place) return places.copy(target, place);
    if (expression.kind === 'operation') return this.build(target, expression);
    if (expression.kind === 'relation') {
      const [edges, site] = [this.relation(expression.relation), this.index(expression.operands[0])];
      return this.sitesWhere(target, (other) => `${edges}[${site}] >> ${other} & 1`);
    }
    places.clear(target);
    if (expression.kind === 'quantifier' && expression.binding.kind === 'members') {
      const { binding, body } = expression;
      this.loop(binding, () =>
        code.when(this.scalar(body), () => places.insert(target, this.locals.get(binding.local)!)),
      );
    }
  }

  private build(target: Place, expression: Operation): void {
    const { code, places } = this;
    const { operator, operands } = expression;
    const [first, second] = operands;
    const [itemType] = partsOf(target.type);
    switch (operator) {
      case 'sites':
        return this.sitesWhere(target, () => 'true');
      case 'holders':
        return this.sitesWhere(target, (site) => this.holds(site));
      case 'others':
      case 'neighbours': {
        const own = this.index(first);
        return this.sitesWhere(target, (site) =>
          operator === 'others' ? `${site} != ${own}` : `LINKED(${own}, ${site}) && !CRASHED(${site})`,
        );
      }
      case 'if':
        return code.when(
          this.scalar(first),
          () => this.store(target, second),
          () => this.store(target, operands[2]),
        );
      case 'tuple':
        return operands.forEach((part, index) => this.store(itemOf(target, String(index)), part));
      case 'map':
        return places.eachItem(target, (item) => this.store(item, first));
      case 'tail':
        places.copy(target, this.filled(first, target.type));
        return code.when(`${cellOf(target)} > 0`, () => places.removeAt(target, '0'));
      case 'narrow':
        this.store(target, first);
        return places.eachScalar({ ...target, type: expression.type }, isNarrow, (cell, type) =>
          code.require(fits(cell, type)),
        );
      case 'union':
        this.store(target, first);
        return places.eachItem(this.locate(second, target.type), (item) => places.insert(target, item));
      case 'difference':
      case 'intersection': {
        const type = commonType(target.type, second.type)!;
        const [left, right] = [this.locate(first, type), this.locate(second, type)];
        places.clear(target);
        return places.eachItem(left, (item) =>
          code.when(`${places.find(right, item)} ${operator === 'difference' ? '<' : '>='} 0`, () =>
            places.insert(target, item),
          ),
        );
      }
      default:
        places.clear(target);
        for (const item of operands) places.insert(target, this.locate(item, itemType));
    }
  }

  private holds(site: string): string {
    return this.system.scenario.holders.map((holder) => `${site} == ${holder}`).join(' || ');
  }

  private sitesWhere(target: Place, test: (site: string) => string): void {
    const { code } = this;
    const size = cellOf(target);
    this.places.clear(target);
    code.repeat('N', (site) =>
      code.when(test(site), () => code.say(`${cellOf(itemOf(target, size))} = ${site}; ${size}++`, 2)),
    );
  }

  scalar(expression: Expression): string {
    const place = this.placeOf(expression);
    if (place) return cellOf(place);
    if (expression.kind === 'operation') return this.operation(expression);
    if (expression.kind === 'relation') return this.query(expression);
    if (expression.kind !== 'quantifier') return numeral(expression as Expression & { kind: 'literal' });
    const { quantifier, binding, body } = expression;
    const count = this.code.keep(quantifier === 'all' ? 'failures' : 'count', '0');
    this.loop(binding, () =>
      this.code.say(`${count} = ${count} + (${quantifier === 'all' ? '!' : ''}${this.scalar(body)})`),
    );
    return quantifier === 'count' ? count : `(${count} ${quantifier === 'all' ? '==' : '>'} 0)`;
  }

  private operation({ operator, operands, type }: Operation): string {
    const { code, places, system } = this;
    const [first, second, third] = operands;
    if (operator === 'if') return this.conditional(first, second, third);
    if (operator === 'and') return this.conditional(first, second, false);
    if (operator === 'or') return this.conditional(first, true, second);
    if (operator === 'size') return cellOf(this.locate(first));
    if (operator === 'in') {
      const item = commonType(first.type, partsOf(second.type)[0])!;
      return `(${places.find(this.locate(second, { ...second.type, item } as Type), this.locate(first, item))} >= 0)`;
    }
    if (first && !isScalar(first.type)) {
      const [left, right] = operands.map((operand) => this.locate(operand, commonType(first.type, second.type)!));
      if (operator !== 'subset') return `(${places.compare(left, right)} ${operator === '=' ? '==' : operator} 0)`;
      const missing = code.keep('missing', '0');
      places.eachItem(left, (item) => code.say(`${missing} = ${missing} + (${places.find(right, item)} < 0)`));
      return `(${missing} == 0)`;
    }
    const [a, b] = operands.map((operand) => this.scalar(operand));
    switch (operator) {
      case 'self':
        return this.self;
      case 'holder':
        return String(system.scenario.holders[0]);
      case 'parent':
        return system.parents.reduce(
          (rest, parent, site) => (parent === NIL ? rest : `(${a} == ${site} -> ${parent} : ${rest})`),
          'NIL',
        );
      case 'toward':
        return `TOWARD(${a}, ${b})`;
      case 'after':
        return `((${a} + 1) % N)`;
      case 'index':
        return a;
      case 'crashed':
        return `CRASHED(${a})`;
      case 'not':
        return `(!${a})`;
      case 'narrow':
        code.require(fits(a, type));
        return a;
      case '/':
      case 'mod': {
        code.require(`${b} != 0`);
        const divisor = code.keep('divisor', `(${b} == 0 -> 1 : ${b})`);
        // The rules round down, and Promela towards 0.
        const remainder = `((${a} % ${divisor} + ${divisor}) % ${divisor})`;
        return operator === 'mod' ? remainder : `((${a} - ${remainder}) / ${divisor})`;
      }
      default:
        return `(${a} ${operator === '=' ? '==' : operator} ${b})`;
    }
  }

  /** Only the branch that is taken is worked out, since the other may go wrong. */
  private conditional(condition: Expression, ...branches: (Expression | boolean)[]): string {
    const { code } = this;
    const test = this.scalar(condition);
    const [then, otherwise] = branches.map((branch) =>
      code.capture(() => (typeof branch === 'boolean' ? String(branch) : this.scalar(branch))),
    );
    if (then.lines.length + otherwise.lines.length === 0) {
      if (otherwise.result === 'false') return `(${test} && ${then.result})`;
      return then.result === 'true'
        ? `(${test} || ${otherwise.result})`
        : `(${test} -> ${then.result} : ${otherwise.result})`;
    }
    const result = code.temporary('result');
    const take = ({ lines, result: value }: typeof then): void => {
      code.paste(lines);
      code.say(`${result} = ${value}`);
    };
    code.when(
      test,
      () => take(then),
      () => take(otherwise),
    );
    return result;
  }

  /** Works it out. Gives the array that has each site's successors as bits. */
  private relation({ name, body }: Relation): string {
    const outer = this.edges;
    const edges = (this.edges = this.code.temporary(name, 'N'));
    this.code.repeat('N', (site) => this.code.say(`${edges}[${site}] = 0`));
    this.block(body);
    this.edges = outer;
    return edges;
  }

  private query({ query, relation, operands }: Expression & { kind: 'relation' }): string {
    const { code } = this;
    const edges = this.relation(relation);
    // Warshall's closure.
    code.repeat('N', (via) =>
      code.repeat('N', (site) =>
        code.say(`${edges}[${site}] = ${edges}[${site}] | (${edges}[${site}] >> ${via} & 1) * ${edges}[${via}]`),
      ),
    );
    const [from, to] = operands.map((site) => this.scalar(site));
    if (query === 'reaches') return `(${edges}[${from}] >> ${to} & 1)`;
    const cycles = code.keep('cycles', '0');
    code.repeat('N', (site) => code.say(`${cycles} = ${cycles} + (${edges}[${site}] >> ${site} & 1)`));
    return `(${cycles} == 0)`;
  }

  /** With `mayChange`, it goes through the items that the collection had when the loop began. */
  protected loop(binding: Binding, body: () => void, mayChange = false): void {
    const { code } = this;
    if (binding.kind === 'members') {
      const type = { ...binding.collection.type, item: binding.local.type } as Type;
      const items = mayChange ? this.copyOf(binding.collection, type, 'items') : this.locate(binding.collection, type);
      return this.places.eachItem(items, (item) => {
        this.locals.set(binding.local, item);
        body();
      });
    }
    code.repeat('in_flight', (at) =>
      code.when(`KIND(${at}) == ${this.messageNames[binding.message.index]}`, () => {
        this.bindMessage(binding.message, at, binding);
        if (binding.to) this.locals.set(binding.to, this.holding(binding.to.name, `TO(${at})`));
        body();
      }),
    );
  }

  /** Copies what a handler or a binding names out of the message at a position in flight. */
  bindMessage(message: Message, at: string, { parameters, from }: { parameters: Local[]; from: Local | null }): void {
    parameters.forEach((local, index) => {
      this.locals.set(local, this.places.temporary(local.name, local.type));
      this.places.copy(this.locals.get(local)!, itemOf(contentOf(message, at), String(index)));
    });
    if (from) this.locals.set(from, this.holding(from.name, `FROM(${at})`));
  }
}

function numeral({ type, value }: Expression & { kind: 'literal' }): string {
  if (type.kind === 'bool') return String(value === 1);
  if (type.kind === 'site') return value === NIL ? 'NIL' : 'NONE';
  return (value as number) < 0 ? `(${value})` : String(value);
}

const isNarrow = (type: Type): boolean => type.kind === 'number' || (type.kind === 'site' && !type.optional);

function fits(value: string, type: Type): string {
  return type.kind === 'number' ? `(${value} >= ${type.low} && ${value} <= ${type.high})` : `${value} >= 0`;
}
