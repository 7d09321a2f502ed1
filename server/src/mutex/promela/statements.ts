// The statements and the handlers of the rules, as Promela. A procedure is written out wherever it is called.
import { commonType, describeLine, partsOf, STATUS } from '../../rules';
import type { Handler, Message, RuleSpan, Statement, Type } from '../../rules';
import { ExpressionWriter } from './expressions';
import { contentOf, POST_STATEMENTS } from './network';
import { cellOf, itemOf } from './places';

export class RuleWriter extends ExpressionWriter {
  status(site = this.self): string {
    return cellOf(this.variable(this.system.program.variables[STATUS], site));
  }

  /** Writes the code of another site than `me`. */
  at<Result>(site: string, write: () => Result): Result {
    const { self } = this;
    this.self = site;
    const result = write();
    this.self = self;
    return result;
  }

  handlersOf(event: Handler['event'], subject = 0): Handler[] {
    return this.system.program.handlers.filter((handler) => handler.event === event && handler.subject === subject);
  }

  /** The ghost's, then the first whose guard is true, then `enter when`. Parameters must be bound already. */
  step(handlers: Handler[]): void {
    const { code } = this;
    const { enterWhen } = this.system.program;
    const run = ({ span, body }: Handler): void => {
      this.cite(span);
      this.block(body);
    };
    const runFirst = ([handler, ...rest]: Handler[]): void => {
      if (handler?.guard)
        code.when(
          this.scalar(handler.guard),
          () => run(handler),
          () => runFirst(rest),
        );
      else if (handler) run(handler);
    };
    handlers.filter(({ ghost }) => ghost).forEach(run);
    runFirst(handlers.filter(({ ghost }) => !ghost));
    if (!enterWhen) return;
    code.when(`${this.status()} == HUNGRY`, () => {
      this.cite(enterWhen.span);
      code.when(this.scalar(enterWhen), () => code.say(`${this.status()} = EATING`));
    });
  }

  /** For `on suspect`. */
  bindSite(handlers: Handler[], site: string): void {
    for (const [local] of handlers.map(({ parameters }) => parameters))
      this.locals.set(local, this.holding(local.name, site));
  }

  /** Whether some guard lets in the message at a position in flight. It binds the parameters of its handlers. */
  accepts(message: Message, at: string): string {
    const handlers = this.handlersOf('receive', message.index);
    for (const handler of handlers) this.bindMessage(message, at, handler);
    const guards = handlers.filter(({ ghost }) => !ghost).map(({ guard }) => guard);
    if (guards[0] === null) return 'true';
    const accepted = this.code.keep('accepted', 'false');
    for (const guard of guards)
      this.code.when(`!${accepted}`, () => this.code.say(`${accepted} = ${guard ? this.scalar(guard) : true}`));
    return accepted;
  }

  cite(span: RuleSpan): void {
    const [text] = span.source.text.slice(span.start, span.end).split(/[\r\n]/, 1);
    this.code.comment(`${describeLine(span)}: ${text.slice(0, 100)}`);
  }

  block(statements: Statement[]): void {
    for (const statement of statements) {
      this.cite(statement.span);
      this.statement(statement);
    }
    if (statements.length === 0) this.code.say('skip');
  }

  private statement(statement: Statement): void {
    const { code, places, locals } = this;
    switch (statement.kind) {
      case 'assign': {
        const value = this.locate(statement.value, statement.target.type);
        return places.keep(this.locate(statement.target), value);
      }
      case 'add':
      case 'append':
      case 'remove': {
        const list = this.locate(statement.target);
        const item = this.copyOf(
          statement.value,
          commonType(partsOf(list.type)[0], statement.value.type) as Type,
          'item',
        );
        if (statement.kind !== 'remove') return places.insert(list, item);
        const position = places.find(list, item);
        return code.when(`${position} >= 0`, () => places.removeAt(list, position));
      }
      case 'let':
        return void locals.set(
          statement.local,
          this.copyOf(statement.value, statement.local.type, statement.local.name),
        );
      case 'choose': {
        const candidates = this.filled(statement.value);
        const chosen = cellOf(itemOf(candidates, code.choose(cellOf(candidates))));
        return void locals.set(statement.local, this.holding(statement.local.name, chosen));
      }
      case 'if':
        return code.when(
          this.scalar(statement.condition),
          () => this.block(statement.then),
          () => statement.otherwise.length > 0 && this.block(statement.otherwise),
        );
      case 'for':
        return this.loop(statement.binding, () => this.block(statement.body), true);
      case 'send':
        return code.indivisible(() => this.send(statement));
      case 'call':
        statement.procedure.parameters.forEach((local, index) =>
          locals.set(local, this.copyOf(statement.operands[index], local.type, local.name)),
        );
        return this.block(statement.procedure.body);
      case 'enter':
        code.require(`${this.status()} == HUNGRY`);
        return code.say(`${this.status()} = EATING`);
      case 'start':
      case 'cancel':
        return code.say(`${cellOf(this.variable(statement.timer))} = ${statement.kind === 'start'}`);
      case 'edge': {
        const [from, to] = [this.scalar(statement.from), this.scalar(statement.to)];
        return code.say(`${this.edges}[${from}] = ${this.edges}[${from}] | 1 << ${to}`);
      }
    }
  }

  private send({ message, operands, to }: Statement & { kind: 'send' }): void {
    const { code, places, self } = this;
    code.repeat('SLOT', (cell) => code.say(`outgoing[${cell}] = 0`));
    operands.forEach((operand, index) => {
      const argument = itemOf(contentOf(message, null), String(index));
      places.keep(argument, this.locate(operand, argument.type));
    });
    const post = (receiver: string): void => {
      const hasRoute = `ROUTE_EXISTS(${self}, outgoing[0])`;
      // A sender that nothing reads would only tell equal states apart.
      const sender = this.system.keepsSender[message.index] ? self : `(${hasRoute} -> 0 : ${self})`;
      [receiver, sender, this.messageNames[message.index], hasRoute].forEach((value, cell) =>
        code.say(`outgoing[${cell}] = ${value}`),
      );
      code.say('post()', POST_STATEMENTS);
    };
    if (to.type.kind === 'site') post(this.scalar(to));
    else places.eachItem(this.locate(to), (receiver) => post(cellOf(receiver)));
  }
}
