// A loop block as IR. Its names outlive it, as its results, but for indices and those declared `private`.
import { AGGREGATE, UNBOUNDED_INT } from '../../ir';
import type { BinaryOperator, Expression, Loop, Place, RangeHeader, Span, Statement, Type, Variable } from '../../ir';
import { fractionalNames, isWholeNumber } from './fractions';
import { type Clause, COMPARISON_LEVEL, Fault, levelOf, type LoopSyntax, type Name } from './syntax';
import type { Reference, Term } from './syntax';

const FRACTION: Type = { kind: 'real', name: 'fraction' };
const ONE: Expression = { kind: 'integer', value: 1n };
const WHOLE_ONLY = ['&', '|', '^', '<<', '>>'];

/** The least and the most operands. Any other name is some pure function. */
export const FUNCTIONS = new Map<string, [number, number]>([
  ['min', [2, Infinity]],
  ['max', [2, Infinity]],
  ['abs', [1, 1]],
  ['div', [2, 2]],
  ['mod', [2, 2]],
  ['pow', [2, 2]],
  ['floor', [1, 1]],
  ['ceil', [1, 1]],
  ['trunc', [1, 1]],
]);

interface Value {
  expression: Expression;
  isWhole: boolean;
}

interface Binding {
  variable: Variable;
  isIndex?: boolean;
  rank?: number;
}

const typeOf = (isWhole: boolean): Type => (isWhole ? UNBOUNDED_INT : FRACTION);

/** Adds to `faults` what parses but means nothing. */
export function lowerLoop(loop: LoopSyntax, faults: Fault[]): Statement[] {
  return new Lowering(fractionalNames(loop.body), faults).block([loop]);
}

class Lowering {
  private readonly shared = new Map<string, Binding>();
  private readonly scopes: Map<string, Binding>[] = [];
  /** The first use of each name in a way that rules out the others. */
  private readonly uses = new Map<string, 'an index' | 'a function' | 'a variable'>();
  private locals = 0;

  constructor(
    private readonly fractional: Set<string>,
    private readonly faults: Fault[],
  ) {}

  block(clauses: Clause[], scope = new Map<string, Binding>()): Statement[] {
    this.scopes.push(scope);
    const statements = clauses.flatMap((clause) => this.attempt(() => this.statements(clause)) ?? []);
    this.scopes.pop();
    return statements;
  }

  private attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      return void this.faults.push(error);
    }
  }

  private statements(clause: Clause): Statement[] {
    switch (clause.kind) {
      case 'loop':
        return this.loop(clause);
      case 'private':
        return clause.names.map((name) => {
          const variable = this.local(name, typeOf(!this.fractional.has(name.text)));
          this.scopes.at(-1)!.set(name.text, { variable });
          return { kind: 'declare', variable };
        });
      case 'if': {
        const test = this.attempt(() => clause.condition && this.value(clause.condition, false));
        const [then, otherwise] = [this.block(clause.then), this.block(clause.otherwise)];
        return [{ kind: 'if', condition: test?.expression ?? ONE, then, otherwise, span: clause.span }];
      }
      case 'assign':
        return [{ kind: 'evaluate', expression: this.assignment(clause), span: clause.span }];
    }
  }

  private assignment({ target, operator, value, span }: Clause & { kind: 'assign' }): Expression {
    const { name } = target;
    if (this.find(name)?.isIndex) throw new Fault(name.span, `'${name.text}' is an index: only its loop changes it.`);
    const place = this.place(target);
    const { expression, isWhole } = this.value(value, false);
    if (operator && WHOLE_ONLY.includes(operator) && !(isWhole && place.type === UNBOUNDED_INT))
      throw notWhole(span, `'${operator}'`);
    return { kind: 'assign', place, value: expression, operator };
  }

  private loop({ header, body, span, keyword, headerSpan }: LoopSyntax): Statement[] {
    const bound = (term: Term | undefined): Expression =>
      (term && this.attempt(() => this.whole(term, "A loop's header"))) ?? ONE;
    const [first, limit, step] = [header?.first, header?.last, header?.step].map(bound);
    if (step.kind === 'integer' && step.value === 0n) this.faults.push(new Fault(headerSpan, 'A step cannot be 0.'));
    const name = header?.index ?? { text: '', span: keyword };
    const index = this.local(name, UNBOUNDED_INT);
    if (header) this.attempt(() => this.claimIndex(name));
    const range: RangeHeader = { kind: 'range', index, first, limit, step };
    const statements = this.block(body, new Map([[name.text, { variable: index, isIndex: true }]]));
    const loop: Loop = { kind: 'loop', header: range, body: statements, span, keyword, headerSpan };
    return [{ kind: 'declare', variable: index }, loop];
  }

  private claimIndex(name: Name): void {
    if (this.find(name)?.isIndex)
      throw new Fault(name.span, `'${name.text}' is already the index of a loop around this one.`);
    this.claim(name, 'an index');
  }

  private claim({ text, span }: Name, use: 'an index' | 'a function' | 'a variable'): void {
    const earlier = this.uses.get(text) ?? use;
    this.uses.set(text, earlier);
    if (earlier === use) return;
    if (earlier === 'an index') throw new Fault(span, `'${text}' is an index, and has a value only inside its loop.`);
    const hint = use === 'a function' ? ` An element is written ${text}[i].` : '';
    throw new Fault(span, `'${text}' is already ${earlier}, so it cannot be ${use}.${hint}`);
  }

  private local({ text }: Name, type: Type): Variable {
    return { id: `${text}#${this.locals++}`, name: text, type, storage: 'local' };
  }

  private find({ text }: Name): Binding | undefined {
    return this.scopes.findLast((scope) => scope.has(text))?.get(text) ?? this.shared.get(text);
  }

  private place({ name, subscripts, span }: Reference): Place {
    const { text } = name;
    let binding = this.find(name);
    if (!binding?.isIndex) this.claim(name, 'a variable');
    const type = typeOf(binding?.isIndex || !this.fractional.has(text));
    if (!binding) {
      binding = { variable: { id: text, name: text, type, storage: 'static', addressable: false } };
      this.shared.set(text, binding);
    }
    const rank = (binding.rank ??= binding.isIndex ? 0 : subscripts.length);
    if (rank !== subscripts.length) {
      const shape = rank === 0 ? 'no subscript' : rank === 1 ? 'one subscript' : `${rank} subscripts`;
      throw new Fault(span, `'${text}' has ${shape} where it first appears, and must have the same everywhere.`);
    }
    const { variable } = binding;
    if (rank > 0) variable.type = AGGREGATE;
    return subscripts.reduce(
      (array: Place, subscript, at): Place => ({
        kind: 'element',
        array,
        index: this.whole(subscript, 'A subscript'),
        checked: true,
        type: at === rank - 1 ? type : AGGREGATE,
        span,
      }),
      { kind: 'variable', variable, type: variable.type, span },
    );
  }

  private whole(term: Term, user: string): Expression {
    const { expression, isWhole } = this.value(term, true);
    if (!isWhole) throw notWhole(term.span, user);
    return expression;
  }

  /** `counts`: it is a subscript or a bound, where `/` on whole numbers drops the remainder. */
  private value(term: Term, counts: boolean): Value {
    switch (term.kind) {
      case 'number':
        return isWholeNumber(term.text)
          ? { expression: { kind: 'integer', value: BigInt(term.text) }, isWhole: true }
          : { expression: { kind: 'literal', text: term.text }, isWhole: false };
      case 'reference': {
        const place = this.place(term);
        return { expression: { kind: 'read', place }, isWhole: place.type === UNBOUNDED_INT };
      }
      case 'unary': {
        const operand = this.value(term.operand, counts);
        if (term.operator === '~' && !operand.isWhole) throw notWhole(term.span, "'~'");
        return unary(term.operator, operand);
      }
      case 'binary': {
        const [left, right] = [this.value(term.left, counts), this.value(term.right, counts)];
        const areWhole = left.isWhole && right.isWhole;
        if (WHOLE_ONLY.includes(term.operator) && !areWhole) throw notWhole(term.span, `'${term.operator}'`);
        return binary(term.operator, left, right, areWhole && (counts || term.operator !== '/'));
      }
      case 'select': {
        const condition = this.value(term.condition, counts).expression;
        const [then, otherwise] = [this.value(term.then, counts), this.value(term.otherwise, counts)];
        const isWhole = then.isWhole && otherwise.isWhole;
        const branches = { then: then.expression, otherwise: otherwise.expression };
        return { expression: { kind: 'select', condition, ...branches, type: typeOf(isWhole) }, isWhole };
      }
      case 'call':
        return this.call(term, counts);
    }
  }

  private call({ name, operands: terms, span }: Term & { kind: 'call' }, counts: boolean): Value {
    const known = name.text.toLowerCase();
    const [least, most] = FUNCTIONS.get(known) ?? [0, Infinity];
    if (!FUNCTIONS.has(known)) this.claim(name, 'a function');
    if (terms.length < least || terms.length > most) {
      const count = ['one operand', 'two operands'][least - 1];
      throw new Fault(span, `'${known}' takes ${most > least ? 'at least ' : ''}${count}.`);
    }
    const rounds = ['floor', 'ceil', 'trunc'].includes(known);
    const operands = terms.map((term) => this.value(term, counts && !rounds));
    const [first, second] = operands;
    const join = (operator: BinaryOperator, left: Value, right: Value): Value =>
      binary(operator, left, right, left.isWhole && right.isWhole);
    if (known === 'min' || known === 'max') return operands.reduce((left, right) => join(known, left, right));
    if (known === 'abs') return unary('abs', first);
    if (known === 'mod') return join('floor-modulo', first, second);
    if (known === 'div') {
      if (!first.isWhole || !second.isWhole) throw notWhole(span, "'div'");
      return join('/', first, second);
    }
    if (rounds && first.isWhole) return first;
    if (known === 'floor' && isWholeQuotient(first.expression))
      return { expression: { ...first.expression, operator: 'floor-divide', type: UNBOUNDED_INT }, isWhole: true };
    const isWhole = known !== 'pow';
    const expressions = operands.map(({ expression }) => expression);
    const callee = FUNCTIONS.has(known) ? known : name.text;
    return { expression: { kind: 'pure', name: callee, operands: expressions, type: typeOf(isWhole), span }, isWhole };
  }
}

function unary(operator: '-' | '!' | '~' | 'abs', { expression, isWhole }: Value): Value {
  if (operator === '-' && expression.kind === 'integer')
    return { expression: { kind: 'integer', value: -expression.value }, isWhole };
  return {
    expression: { kind: 'unary', operator, operand: expression, type: typeOf(isWhole) },
    isWhole: isWhole || operator === '!',
  };
}

function binary(operator: BinaryOperator, left: Value, right: Value, worksWhole: boolean): Value {
  const isTest = levelOf(operator) >= 0 && levelOf(operator) <= COMPARISON_LEVEL;
  return {
    expression: { kind: 'binary', operator, left: left.expression, right: right.expression, type: typeOf(worksWhole) },
    isWhole: worksWhole || isTest,
  };
}

function isWholeQuotient(expression: Expression): expression is Expression & { kind: 'binary' } {
  const isWhole = (part: Expression): boolean =>
    part.kind === 'integer' || (part.kind === 'read' ? part.place.type : 'type' in part && part.type) === UNBOUNDED_INT;
  if (expression.kind !== 'binary' || expression.operator !== '/') return false;
  return isWhole(expression.left) && isWhole(expression.right);
}

function notWhole(span: Span, user: string): Fault {
  return new Fault(span, `${user} needs whole numbers, and this may be a fraction. Use floor(x) or div(x, y).`);
}
