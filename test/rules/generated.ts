// Random algorithms. Each piece is made as its text and as a plain function that does what the text means, so the
// functions owe nothing to the parser, the types or the compiler.
import { Random } from '../../server/src/mutex';

export interface Site {
  status: 'thinking' | 'hungry' | 'eating';
  p: number | null;
  d: number;
  b: boolean;
  n: number;
  s: number[];
  q: number[];
  m: number[];
  /** Pairs (number, site), each as 10 * number + site. */
  t: number[];
  tick: boolean;
  g: number[];
}

export interface Letter {
  kind: string;
  from: number;
  to: number;
  j?: number;
  k?: number;
  z?: number[];
}

export interface Frame {
  self: number;
  sites: Site[];
  flight: Letter[];
  locals: Record<string, unknown>;
  choose(candidates: number[]): number;
}

export class Fault extends Error {}

export type Run<Result> = (frame: Frame) => Result;
type Piece<Result> = [text: string, run: Run<Result>];
type Scope = { sites: string[]; numbers: string[]; sets: string[] };

const fault = (): never => {
  throw new Fault();
};
const own = ({ sites, self }: Frame) => sites[self];
const everyone = ({ sites }: Frame) => [...sites.keys()];
export const asSet = (items: number[]) => [...new Set(items)].sort((a, b) => a - b);
const binding = (frame: Frame, locals: Frame['locals']): Frame => ({
  ...frame,
  locals: { ...frame.locals, ...locals },
});
const withSite = (scope: Scope, name: string): Scope => ({ ...scope, sites: [...scope.sites, name, name] });
const NO_LOCALS: Scope = { sites: [], numbers: [], sets: [] };

class Author {
  private readonly random: Random;
  private names = 0;
  /** Many texts should stay symmetric, and most should never go wrong. */
  private readonly tellsSitesApart: boolean;
  private readonly isCareless: boolean;
  /** What the handler in hand may still send. No message causes two of its own kind, so most systems are finite. */
  mail: string[] = [];
  mayChoose = true;
  mayStart = false;

  constructor(seed: number) {
    this.random = new Random(seed, 'choice');
    this.tellsSitesApart = this.chance(0.4);
    this.isCareless = this.chance(0.15);
  }

  chance = (share: number) => this.random.fraction() < share;
  oneOf = <Item>(items: Item[]) => items[this.random.below(items.length)];

  private pick<Result>(
    depth: number,
    leaves: Piece<Result>[],
    usual: (() => Piece<Result>)[],
    ordered: (() => Piece<Result>)[] = [],
    risky: (() => Piece<Result>)[] = [],
  ) {
    if (depth === 0 || this.chance(0.35)) return this.oneOf(leaves);
    return this.oneOf([...usual, ...(this.tellsSitesApart ? ordered : []), ...(this.isCareless ? risky : [])])();
  }

  private locals = <Result>(names: string[]) =>
    names.map((name): Piece<Result> => [name, ({ locals }) => locals[name] as Result]);

  private either<Result>(scope: Scope, depth: number, make: () => Piece<Result>): Piece<Result> {
    const [[test, holds], [a, first], [b, second]] = [this.bool(scope, depth - 1), make(), make()];
    return [`(if ${test} then ${a} else ${b})`, (frame) => (holds(frame) ? first(frame) : second(frame))];
  }

  private apply<A, Result>([text, run]: Piece<A>, form: string, work: (a: A, frame: Frame) => Result): Piece<Result> {
    return [form.replaceAll('@', text), (frame) => work(run(frame), frame)];
  }

  private join<A, B, Result>(a: Piece<A>, operator: string, b: Piece<B>, work: (a: A, b: B) => Result): Piece<Result> {
    return [`(${a[0]} ${operator} ${b[0]})`, (frame) => work(a[1](frame), b[1](frame))];
  }

  site(scope: Scope, depth = 2): Piece<number> {
    const site = () => this.site(scope, depth - 1);
    return this.pick<number>(
      depth,
      [['self', ({ self }) => self], ['d', (frame) => own(frame).d], ...this.locals<number>(scope.sites)],
      [
        () => this.either(scope, depth, site),
        () => this.apply(site(), '(if p = nil then @ else p)', (other, frame) => own(frame).p ?? other),
        () => this.apply(site(), '(if q = [] then @ else head(q))', (other, frame) => own(frame).q[0] ?? other),
      ].slice(0, this.isCareless ? 1 : 3),
      [
        () => ['holder', () => 0],
        () => this.apply(site(), 'after(@)', (other, { sites }) => (other + 1) % sites.length),
        () => this.apply(this.set(scope, depth - 1), 'max(@ + self)', (set, { self }) => Math.max(...set, self)),
        () => ['min(t + {(1, self)})[1]', (frame) => Math.min(...own(frame).t, 10 + frame.self) % 10],
      ],
      [() => ['head(q)', (frame) => own(frame).q[0] ?? fault()]],
    );
  }

  /** From 0 to 1, unless the text is careless. */
  number(scope: Scope, depth = 2): Piece<number> {
    const number = () => this.number(scope, depth - 1);
    const halved = (piece: Piece<number>) => this.apply(piece, '(@ mod 2)', (value) => ((value % 2) + 2) % 2);
    return this.pick<number>(
      depth,
      [['0', () => 0], ['1', () => 1], ['n', (frame) => own(frame).n], ...this.locals<number>(scope.numbers)],
      [
        () => this.either(scope, depth, number),
        () => halved(this.join(number(), '-', number(), (a, b) => a - b)),
        () => halved(this.apply(number(), '((@ - 2) / 2)', (value) => Math.floor((value - 2) / 2))),
        () => halved(this.apply(this.set(scope, depth - 1), 'size(@)', (set) => set.length)),
        () => this.apply(this.site(scope, depth - 1), 'm[@]', (site, frame) => own(frame).m[site]),
        () => this.apply(number(), 'min(@, max(m))', (value, frame) => Math.min(value, Math.max(...own(frame).m))),
        () => halved(this.quantified(scope, depth, 'count', (passed) => passed.length)),
      ],
      [() => halved(this.apply(this.site(scope, depth - 1), 'index(@)', (site) => site))],
      [() => ['(n + 1)', (frame) => own(frame).n + 1]],
    );
  }

  private quantified<Result>(
    scope: Scope,
    depth: number,
    word: string,
    tally: (passed: number[], all: number[]) => Result,
  ): Piece<Result> {
    const name = `x${this.names++}`;
    const [[among, items], [test, holds]] = [this.set(scope, depth - 1), this.bool(withSite(scope, name), depth - 1)];
    return [
      word ? `(${word} ${name} in ${among}: ${test})` : `{${name} in ${among}: ${test}}`,
      (frame) =>
        tally(
          items(frame).filter((item) => holds(binding(frame, { [name]: item }))),
          items(frame),
        ),
    ];
  }

  set(scope: Scope, depth = 2): Piece<number[]> {
    const set = () => this.set(scope, depth - 1);
    return this.pick<number[]>(
      depth,
      [
        ['s', (frame) => own(frame).s],
        ['sites', everyone],
        ['others', (frame) => everyone(frame).filter((site) => site !== frame.self)],
        ...this.locals<number[]>(scope.sets),
      ],
      [
        () => this.either(scope, depth, set),
        () => this.apply(this.site(scope, depth - 1), '{@, self}', (site, { self }) => asSet([site, self])),
        () => this.join(set(), '+', set(), (a, b) => asSet([...a, ...b])),
        () => this.join(set(), '*', set(), (a, b) => a.filter((item) => b.includes(item))),
        () => this.join(set(), '-', this.site(scope, depth - 1), (a, site) => a.filter((item) => item !== site)),
        () => this.quantified(scope, depth, '', (passed) => passed),
      ],
    );
  }

  bool(scope: Scope, depth = 2): Piece<boolean> {
    const [bool, site, number, set] = [this.bool, this.site, this.number, this.set].map(
      (make) => () => make.call(this, scope, depth - 1),
    ) as [() => Piece<boolean>, () => Piece<number>, () => Piece<number>, () => Piece<number[]>];
    const lazy = (operator: string, work: (first: boolean, second: () => boolean) => boolean) => (): Piece<boolean> => {
      const [[a, first], [b, second]] = [bool(), bool()];
      return [`(${a} ${operator} ${b})`, (frame) => work(first(frame), () => second(frame))];
    };
    const pair = () => this.join(number(), ',', site(), (first, second) => 10 * first + second);
    return this.pick<boolean>(
      depth,
      [
        ['b', (frame) => own(frame).b],
        ['(p = nil)', (frame) => own(frame).p === null],
        ['(q != [])', (frame) => own(frame).q.length > 0],
        ['hungry', (frame) => own(frame).status === 'hungry'],
        ['thinking', (frame) => own(frame).status === 'thinking'],
      ],
      [
        () => this.apply(bool(), '(not @)', (value) => !value),
        lazy('and', (first, second) => first && second()),
        lazy('or', (first, second) => first || second()),
        lazy('implies', (first, second) => !first || second()),
        () => this.join(site(), '!=', site(), (a, b) => a !== b),
        () => this.join(number(), '>=', number(), (a, b) => a >= b),
        () => this.join(site(), 'not in', set(), (item, items) => !items.includes(item)),
        () => this.apply(site(), '(@ in q)', (item, frame) => own(frame).q.includes(item)),
        () => this.apply(pair(), '(@ in t)', (item, frame) => own(frame).t.includes(item)),
        () => this.join(set(), 'subset', set(), (a, b) => a.every((item) => b.includes(item))),
        () => this.join(set(), '=', set(), (a, b) => a.join() === b.join()),
        () => this.quantified(scope, depth, 'all', (passed, all) => passed.length === all.length),
        () => this.quantified(scope, depth, 'some', (passed) => passed.length > 0),
      ],
      [() => this.join(site(), '<', site(), (a, b) => a < b), () => this.join(pair(), '<=', pair(), (a, b) => a <= b)],
    );
  }

  private send(scope: Scope): Piece<void> {
    const kind = this.mail.pop()!;
    const [j, k, z] = [this.site(scope, 1), this.number(scope, 1), this.set(scope, 1)];
    const [to, receivers] =
      kind !== 'Echo' && this.chance(0.3) ? this.set(scope, 1) : this.apply(this.site(scope), '@', (site) => [site]);
    const content = (frame: Frame) =>
      kind === 'Ask' ? { j: j[1](frame) } : kind === 'Data' ? { k: ranged(k[1](frame)), z: z[1](frame) } : {};
    return [
      `send ${kind}${{ Ask: `(${j[0]})`, Data: `(${k[0]}, ${z[0]})` }[kind] ?? ''} to ${to}`,
      (frame) => {
        const letter = { kind, from: frame.self, ...content(frame) };
        for (const receiver of receivers(frame)) frame.flight.push({ ...letter, to: receiver });
      },
    ];
  }

  private statement(scope: Scope, depth: number): Piece<void> {
    if (this.mail.length > 0 && this.chance(0.4)) return this.send(scope);
    const change = <Item>(piece: Piece<Item>, form: string, work: (site: Site, item: Item, frame: Frame) => unknown) =>
      this.apply(piece, form, (item, frame) => void work(own(frame), item, frame));
    const just = (text: string, work: (site: Site, frame: Frame) => unknown): Piece<void> => [
      text,
      (frame) => void work(own(frame), frame),
    ];
    const site = () => this.site(scope);
    const enter = (own: Site) => own.status === 'hungry' && (own.status = 'eating');
    const simple = [
      () => change(site(), 'p := @', (own, value) => (own.p = value)),
      () => change(site(), 'd := @', (own, value) => (own.d = value)),
      () => change(this.bool(scope), 'b := @', (own, value) => (own.b = value)),
      () => change(this.number(scope), 'n := @', (own, value) => (own.n = ranged(value))),
      () => change(this.set(scope), 's := @', (own, value) => (own.s = value)),
      () => change(site(), 'add @ to s', (own, value) => (own.s = asSet([...own.s, value]))),
      () => change(site(), 'remove @ from s', (own, value) => (own.s = own.s.filter((item) => item !== value))),
      () =>
        change(
          site(),
          'if size(q) < 2 { append @ to q }',
          (own, value) => own.q.length < 2 && (own.q = [...own.q, value]),
        ),
      () =>
        change(
          site(),
          'remove @ from q',
          (own, value) => (own.q = own.q.filter((_, at) => at !== own.q.indexOf(value))),
        ),
      () => change(site(), 'm[@] := 1 - n', (own, value) => (own.m = own.m.with(value, 1 - own.n))),
      () => change(site(), 'reset m[@]', (own, value) => (own.m = own.m.with(value, 0))),
      () => change(site(), 'add (n, @) to t', (own, value) => (own.t = asSet([...own.t, 10 * own.n + value]))),
      () =>
        just(
          't := {(u, v) in t: v = d or u < n}',
          (own) => (own.t = own.t.filter((pair) => pair % 10 === own.d || pair < 10 * own.n)),
        ),
      () => just('if q != [] { q := tail(q) }', (own) => (own.q = own.q.slice(1))),
      () => just('reset p; reset d', (own, { self }) => Object.assign(own, { p: null, d: self })),
      () => just('if hungry { enter }', enter),
      () =>
        just('hand(d, s)', (own, frame) =>
          Object.assign(own, { p: own.d, d: frame.self, s: asSet([...own.s, own.d]), b: own.s.length === 0 }),
        ),
      () =>
        just(
          `${this.mayStart ? 'start' : 'cancel'} tick`,
          (
            (runs) => (own) =>
              (own.tick = runs)
          )(this.mayStart),
        ),
      ...(this.isCareless
        ? [
            () => just('enter', (own) => enter(own) || fault()),
            () => just('d := p', (own) => (own.d = own.p ?? fault())),
          ]
        : []),
    ];
    return depth === 0 || this.chance(0.6) ? this.oneOf(simple)() : this.compound(scope, depth);
  }

  private compound(scope: Scope, depth: number): Piece<void> {
    const name = `x${this.names++}`;
    const kind = this.oneOf(['if', 'if', 'for', 'for', 'queue', 'let', this.mayChoose ? 'choose' : 'let']);
    if (kind === 'if') {
      const [[test, holds], [a, first], [b, second]] = [
        this.bool(scope),
        this.block(scope, depth - 1),
        this.block(scope, depth - 1),
      ];
      return [`if ${test} { ${a} } else { ${b} }`, (frame) => (holds(frame) ? first : second)(frame)];
    }
    if (kind === 'let') {
      const [[value, get], [body, run]] = [this.set(scope), this.block({ ...scope, sets: [name, name] }, depth - 1)];
      return [`let ${name} = ${value}; ${body}`, (frame) => run(binding(frame, { [name]: get(frame) }))];
    }
    if (this.mail.includes('Echo') && kind !== 'choose') this.mail = [];
    const [among, items] = kind === 'queue' ? ['q', (frame: Frame) => own(frame).q] : this.set(scope, 1);
    const [body, run] = this.block(withSite(scope, name), depth - 1);
    if (kind === 'choose')
      return [
        `choose ${name} in ${among} + d; ${body}`,
        (frame) => run(binding(frame, { [name]: frame.choose(asSet([...items(frame), own(frame).d])) })),
      ];
    return [
      `for ${name} in ${among} { ${body} }`,
      (frame) => items(frame).forEach((item) => run(binding(frame, { [name]: item }))),
    ];
  }

  block(scope: Scope, depth = 2): Piece<void> {
    const statements = Array.from({ length: this.oneOf([1, 1, 2, depth + 1]) }, () => this.statement(scope, depth));
    return [statements.map(([text]) => text).join('; '), (frame) => statements.forEach(([, run]) => run(frame))];
  }

  /** Properties take no care to stay in range, so they are made only of what cannot go wrong. */
  condition(): Piece<boolean> {
    const careful = Object.assign(Object.create(Author.prototype), this, { isCareless: false }) as Author;
    const piece = careful.bool(NO_LOCALS);
    this.names = careful.names;
    return piece;
  }
}

const ranged = (value: number) => (value >= 0 && value <= 1 ? value : fault());

export function generate(seed: number) {
  const author = new Author(seed);
  const { chance, oneOf } = author;
  const handler = (mail: string[], scope = NO_LOCALS, mayStart = false) => {
    Object.assign(author, { mail, mayStart });
    return author.block(scope);
  };
  const readsSender = chance(0.5);
  const scopes: Record<string, Scope> = {
    Ask: { ...NO_LOCALS, sites: ['j', 'j', ...(readsSender ? ['f'] : [])] },
    Data: { sites: [], numbers: ['k'], sets: ['z'] },
    Echo: NO_LOCALS,
  };
  const handlers = {
    request: handler(['Data', 'Ask'].slice(oneOf([0, 1, 1])), NO_LOCALS, chance(0.5)),
    release: handler([oneOf(['Data', 'Echo'])]),
    Ask: handler([oneOf(['Data', 'Echo'])], scopes.Ask),
    Data: handler(chance(0.3) ? ['Echo'] : [], scopes.Data),
    Echo: handler(chance(0.4) ? ['Echo'] : []),
    timeout: handler(chance(0.3) ? ['Echo'] : [], NO_LOCALS, chance(0.5)),
    suspect: handler([], withSite(NO_LOCALS, 'j')),
    start: ((author.mayChoose = false), handler(chance(0.2) ? ['Echo'] : [])),
  };
  // Few texts would make progress by chance. In these a hungry site waits only for a message of its own.
  if (chance(0.3)) {
    const extend = (event: 'request' | 'Echo', more: string, work: Run<unknown>) => {
      const [text, run] = handlers[event];
      handlers[event] = [`${text}; ${more}`, (frame) => void [run(frame), work(frame)]];
    };
    extend('request', 'send Echo to self', ({ flight, self }) => flight.push({ kind: 'Echo', from: self, to: self }));
    extend('Echo', 'if hungry { enter }', (frame) => own(frame).status === 'hungry' && (own(frame).status = 'eating'));
  }
  const guard = chance(0.3) ? author.bool(scopes.Ask, 1) : null;
  const entry = author.condition();
  const [invariant, cause, effect] = [author.condition(), author.condition(), author.condition()];
  const [hasGhost, seesFlight] = [chance(0.3), chance(0.3)];
  const system = {
    sites: oneOf([2, 3, 3]),
    fifo: chance(0.5),
    timeoutsLast: chance(0.3),
    ...oneOf<{ requests: number; crashes?: number; losses?: number; suspicions?: number }>([
      ...[1, 1, 1, 2, Infinity].map((requests) => ({ requests })),
      ...['crashes', 'losses', 'suspicions'].map((kind) => ({ requests: 1, [kind]: 1 })),
    ]),
  };
  const text = `sites ${system.sites}
channels ${system.fifo ? 'fifo' : 'unordered'}
check requests ${system.requests === Infinity ? 'unbounded' : system.requests}
check timeouts ${system.timeoutsLast ? 'last' : 'anytime'}
check crashes ${system.crashes ?? 0}
check losses ${system.losses ?? 0}
check suspicions ${system.suspicions ?? 0}
algorithm generated {
  var p: site? = nil
  var d: site = self
  var b: bool = self = holder
  var n: 0..1 = 0
  var s: set of site = {}
  var q: queue of site = []
  var m: map of 0..1 = 0
  var t: set of (0..1, site) = {}
  timer tick
  message Ask(j: site)
  message Data(k: 0..1, z: set of site)
  message Echo
  procedure hand(a: site, old: set of site) { d := self; p := a; add a to s; b := old = {} }
  on start { ${handlers.start[0]} }
  on request { ${handlers.request[0]} }
  on release { ${handlers.release[0]} }
  on Ask(j) ${readsSender ? 'from f' : ''} ${guard ? `when ${guard[0]}` : ''} { ${handlers.Ask[0]} }
  on Data(k, z) { ${handlers.Data[0]} }
  on Echo { ${handlers.Echo[0]} }
  on timeout tick { ${handlers.timeout[0]} }
  on suspect j { ${handlers.suspect[0]} }
  enter when b and ${entry[0]}
  ghost var g: set of site = {}
  ${hasGhost ? 'ghost on Ask(j) { add self to j.g }' : ''}
  invariant always: true
  invariant local: eating or ${invariant[0]}
  invariant global: all i, j in sites: i = j or not (i in j.g and j in i.g)${seesFlight ? ' and not (some Ask(a) to c in flight: a = i and c = j and j.eating)' : ''}
  property answered: ${cause[0]} leads to ${effect[0]}
}`;
  const atSite = ([, run]: Piece<boolean>) => run;
  return {
    text,
    ...system,
    readsSender,
    hasGhost,
    seesFlight,
    handlers: Object.fromEntries(Object.entries(handlers).map(([event, [, run]]) => [event, run])),
    guard: guard?.[1],
    entry: atSite(entry),
    invariant: atSite(invariant),
    cause: atSite(cause),
    effect: atSite(effect),
  };
}

export type Generated = ReturnType<typeof generate>;
