// Writes a program as the body of a JavaScript function, which returns its Steps and Observations.
import { EATING, HUNGRY, THINKING } from '../../protocol/trace';
import { RULE_LIMITS } from '../limits';
import type { RuleSpan } from '../problems';
import { STATUS } from '../program';
import type { Expression, Handler, Local, Program, Property, Statement } from '../program';
import { nodesReached } from '../walk';
import type { Node } from '../walk';
import { ExpressionWriter, nameOf, unpack } from './expressions';
import { RUNTIME } from './runtime';

const REFUEL = `fuel = ${RULE_LIMITS.stepWork};`;

/** An invariant's leading `all`s, whose names say where it fails, and what they quantify. */
export function witnessesOf(condition: Expression): { locals: Local[]; core: Expression } {
  if (condition.kind !== 'quantifier' || condition.quantifier !== 'all') return { locals: [], core: condition };
  const { binding } = condition;
  const own =
    binding.kind === 'members' ? [binding.local] : [...binding.parameters, binding.from ?? [], binding.to ?? []].flat();
  const { locals, core } = witnessesOf(condition.body);
  return { locals: [...own, ...locals], core };
}

export class ProgramWriter {
  readonly expressions: ExpressionWriter;
  private readonly width: number;
  private readonly status: string;

  /** `lineOf` numbers the lines that steps report; with null they report none. */
  constructor(
    private readonly program: Program,
    private readonly lineOf: ((span: RuleSpan) => number) | null,
    lazy: boolean,
  ) {
    this.width = program.variables.length;
    this.expressions = new ExpressionWriter(this.width, lazy);
    this.status = this.expressions.own(STATUS);
  }

  /** Its parameters are runtime, nodes, world, rows and ran. */
  write(): string {
    const { program, expressions, width } = this;
    const initial = program.variables.map((variable) => `rows.push(${expressions.owned(variable.initial)});`);
    expressions.inStep = true;
    const procedures = program.procedures.map(
      ({ index, parameters, body, span }) =>
        `function procedure${index}(${['s', 'b', ...parameters.map(nameOf)].join()}) { ${this.mark(span)} ${this.block(body)} }`,
    );
    const steps = this.steps();
    expressions.inStep = false;
    const relations = program.relations.map(
      ({ index, body }) => `let graph${index} = null, stamp${index} = -1;
        function relation${index}() {
          if (stamp${index} === stamp) return graph${index};
          const graph = (graph${index} ??= new SiteGraph(sites.length));
          graph.clear(); ${this.block(body)} stamp${index} = stamp; return graph;
        }`,
    );
    const properties = program.properties.map((property) => this.property(property));
    const firsts = [...expressions.remembered].map(
      ({ slot }) => `const first${slot} = sites.map((s) => copy(rows[s * ${width} + ${slot}]));`,
    );
    return `'use strict';
      const { ${Object.keys(RUNTIME).join()} } = runtime;
      const sites = Array.from({ length: world.size }, (_, site) => site);
      const holder = world.holders[0], holders = toSet(world.holders);
      let fuel = 0, flight = [], stamp = 0;
      const touch = (site, slot) => (world.touch(site, slot), site);
      const asType = (value, node) => narrow(value, node.type, node);
      const asSite = (value, at) => (value >= 0 ? value : asType(value, nodes[at]));
      for (let s = 0, b = 0; s < sites.length; s++, b += ${width}) { ${REFUEL} ${initial.join('\n')} }
      ${[...firsts, ...procedures, ...relations].join('\n')}
      return {
        ${steps.join(',\n')},
        observe(messages) { flight = messages; stamp++; },
        relations: [${program.relations.map(({ index }) => `() => { ${REFUEL} return relation${index}(); }`).join()}],
        properties: [${properties.join(',\n')}],
      };`;
  }

  private mark(span: RuleSpan): string {
    return this.lineOf ? `ran.add(${this.lineOf(span)});` : '';
  }

  /** An `if` or a `for` counts as run only once its body does, as the two often share a line. */
  private block(statements: Statement[]): string {
    return statements
      .map((statement) => {
        const mark = this.expressions.inStep ? this.mark(statement.span) : '';
        const hasBody = statement.kind === 'if' || statement.kind === 'for';
        return (hasBody ? '' : mark) + this.statement(statement, mark);
      })
      .join('\n');
  }

  private statement(statement: Statement, mark: string): string {
    const { expressions: write } = this;
    switch (statement.kind) {
      case 'assign':
        return `${write.value(statement.target)} = ${write.owned(statement.value)};`;
      case 'add':
      case 'append':
        return `${statement.kind}(${write.value(statement.target)}, ${write.owned(statement.value)}, ${write.node(statement)});`;
      case 'remove':
        return `${statement.target.type.kind === 'set' ? 'remove' : 'withdraw'}(${write.value(statement.target)}, ${write.value(statement.value)});`;
      case 'let':
        return `let ${nameOf(statement.local)} = ${write.owned(statement.value)};`;
      case 'choose':
        return `const ${nameOf(statement.local)} = world.choose(s, filled(${write.value(statement.value)}, ${write.node(statement)}));`;
      case 'if':
        return `if (${write.test(statement.condition)}) { ${mark}${this.block(statement.then)} } else { ${this.block(statement.otherwise)} }`;
      case 'for':
        return write.loop(statement.binding, statement.body, mark + this.block(statement.body), write.inStep);
      case 'send': {
        const operands = statement.operands.map((operand) => write.owned(operand));
        const payload = operands.length > 1 ? `[${operands.join()}]` : (operands[0] ?? '0');
        const send = (to: string, content: string): string =>
          `world.send(s, ${to}, ${statement.message.index}, ${content});`;
        if (statement.to.type.kind === 'site') return send(write.value(statement.to), payload);
        return `{ const to = ${write.value(statement.to)}, content = ${payload}; for (let i = 0; i < to.length; i++) ${send('to[i]', 'content')} }`;
      }
      case 'call':
        return `procedure${statement.procedure.index}(${['s', 'b', ...statement.operands.map((operand) => write.owned(operand))].join()});`;
      case 'enter':
        return `if (${this.status} !== ${HUNGRY}) cannotEnter(${this.status}, ${write.node(statement)}); ${this.status} = ${EATING}; world.enter(s);`;
      case 'start':
        return `${write.own(statement.timer.slot)} = 1; world.startTimer(s, ${statement.timer.slot}, ${statement.duration});`;
      case 'cancel':
        return `if (${write.own(statement.timer.slot)} === 1) { ${write.own(statement.timer.slot)} = 0; world.cancelTimer(s, ${statement.timer.slot}); }`;
      case 'edge':
        return `graph.add(${write.value(statement.from)}, ${write.value(statement.to)});`;
    }
  }

  private method(head: string, roots: (Node | null)[], code: string): string {
    const loops = nodesReached(roots).some(({ kind }) => kind === 'for' || kind === 'quantifier');
    return `${head} { const b = s * ${this.width}; ${loops ? REFUEL : ''} ${code} }`;
  }

  private steps(): string[] {
    const { program, expressions: write } = this;
    const { enterWhen, tokenHeld, messages, variables } = program;
    const handlersOf = (event: Handler['event']): Handler[] =>
      program.handlers.filter((handler) => handler.event === event);
    const step = (event: Handler['event'], parameters: string, code: string): string => {
      const entry =
        enterWhen &&
        `if (${this.status} === ${HUNGRY} && ${write.test(enterWhen)}) { ${this.mark(enterWhen.span)} ${this.status} = ${EATING}; world.enter(s); }`;
      const roots = [enterWhen, ...handlersOf(event).flatMap(({ guard, body }) => [guard, ...body])];
      return this.method(`${event}(${parameters})`, roots, `${code} ${entry ?? ''}`);
    };
    const run = (event: Handler['event'], subject = 0): string =>
      this.handlers(handlersOf(event).filter((handler) => handler.subject === subject));
    const cases = (selector: string, subjects: number[], code: (subject: number) => string): string =>
      `switch (${selector}) { ${subjects.map((subject) => `case ${subject}: { ${code(subject)} break; }`).join('\n')} }`;
    const types = messages.map(({ index }) => index);
    const timers = variables.filter(({ role }) => role === 'timer').map(({ slot }) => slot);
    const receivers = handlersOf('receive').filter(({ ghost }) => !ghost);
    const guards = (type: number): string =>
      receivers
        .filter(({ subject }) => subject === type)
        .map(
          (handler) =>
            `{ ${this.parameters(handler)} if (${handler.guard ? write.test(handler.guard) : true}) return true; }`,
        )
        .join('');
    return [
      step('start', 's', run('start')),
      step('request', 's', `${this.status} = ${HUNGRY}; ${run('request')}`),
      step('release', 's', `${this.status} = ${THINKING}; ${run('release')}`),
      step(
        'receive',
        's, type, from, payload',
        cases('type', types, (type) => run('receive', type)),
      ),
      step('timeout', 's, timer', `rows[b + timer] = 0; ${cases('timer', timers, (slot) => run('timeout', slot))}`),
      step('suspect', 's, other', run('suspect')),
      step('meet', 's, other', run('meet')),
      step('recover', 's', run('recover')),
      this.method(
        'guard(s, type, from, payload)',
        receivers.map(({ guard }) => guard),
        `${cases('type', types, guards)} return false;`,
      ),
      this.method('holdsToken(s)', [tokenHeld], `return ${tokenHeld ? write.test(tokenHeld) : false};`),
    ];
  }

  private parameters({ event, subject, parameters, from }: Handler): string {
    if (event !== 'receive') return parameters.map((local) => `const ${nameOf(local)} = other;`).join('');
    return (
      unpack(this.program.messages[subject], parameters, 'payload') + (from ? `const ${nameOf(from)} = from;` : '')
    );
  }

  /** Those of one event: the ghost's, and then the first whose guard is true. */
  private handlers(handlers: Handler[]): string {
    const written = handlers
      .toSorted((a, b) => Number(b.ghost) - Number(a.ghost))
      .map((handler) => {
        const body = `${this.mark(handler.span)} ${this.block(handler.body)}`;
        const guarded = handler.guard
          ? `if (${this.expressions.test(handler.guard)}) { ${body} break handled; }`
          : body;
        return `{ ${this.parameters(handler)} ${guarded} }`;
      });
    return `handled: { ${written.join('\n')} }`;
  }

  private property({ site, condition, goal }: Property): string {
    const { expressions: write } = this;
    const head = `(${site ? nameOf(site) : ''})`;
    const { locals } = witnessesOf(condition);
    const find = (part: Expression): string =>
      part.kind === 'quantifier' && part.quantifier === 'all'
        ? write.loop(part.binding, [part.body], find(part.body))
        : `if (!${write.test(part)}) return [${locals.map(nameOf).join()}];`;
    return `{
      condition${head} { ${REFUEL} return ${write.test(condition)}; },
      goal${head} { ${REFUEL} return ${goal ? write.test(goal) : true}; },
      witnesses() { ${REFUEL} ${goal ? '' : find(condition)} return []; },
    }`;
  }
}
