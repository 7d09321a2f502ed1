// Always returns a tree. A statement that fails costs only its own line.
import { SWEEP_PARAMETERS } from '../protocol/sweep';
import type { SweepParameter } from '../protocol/sweep';
import { DECLARATION_KEYWORDS } from '../rules';
import type { Source } from '../rules';
import { scanLoop, tokenize } from './lexer';
import { formatCount, SCENARIO_LIMITS } from './limits';
import { parseAction, parseStateBlock, parseStepsBlock } from './parse-steps';
import { errorAt, FILE_START, ScenarioError, suggesting } from './problems';
import type {
  Comparison,
  Distribution,
  Expectation,
  Problem,
  ScenarioSyntax,
  Statement,
  StatementBody,
  SweepValue,
  Topology,
} from './syntax';
import { CHANCE, DURATION, LENGTH, NUMBER, RATE, SPEED, TokenReader } from './token-reader';
import { CHECKED_FAULTS, STATEMENT_KEYWORDS, TOPOLOGY_KINDS } from './vocabulary';
import type { StatementKeyword } from './vocabulary';

const STRAY_RULE = 'stray-rule';
const NO_TIME: Distribution = { kind: 'fixed', value: 0 };

const STATEMENTS: Record<Exclude<StatementKeyword, 'loop'>, (reader: TokenReader) => StatementBody> = {
  algorithm: (reader) => ({ kind: 'algorithm', name: reader.name("an algorithm's name") }),
  use: (reader) => {
    const path = reader.peek();
    if (!/^".+\.nt"$/i.test(path.text)) reader.fail('the name of a .nt file in double quotes');
    reader.next().role = 'name';
    return { kind: 'use', path: { value: path.text.slice(1, -1), span: reader.spanFrom(path) } };
  },
  sites: parseSites,
  token: (reader) => {
    reader.expect('at');
    return { kind: 'token', sites: reader.list(() => reader.site()) };
  },
  father: (reader) => {
    const site = reader.site();
    reader.expect('is');
    return { kind: 'father', site, father: reader.site() };
  },
  fathers: (reader) => {
    reader.expect('nearest');
    return { kind: 'fathers' };
  },
  channels: (reader) => ({ kind: 'channels', order: reader.expect('fifo', 'unordered') }),
  latency: parseLatency,
  hold: (reader) => ({ kind: 'hold', duration: reader.distribution() }),
  detection: (reader) => ({ kind: 'detection', duration: reader.distribution() }),
  seed: (reader) => ({ kind: 'seed', seed: reader.integer(0, Number.MAX_SAFE_INTEGER) }),
  until: (reader) => ({ kind: 'until', time: reader.quantity(DURATION) }),
  at: (reader) => ({ kind: 'at', time: reader.quantity(DURATION), action: parseAction(reader) }),
  loss: (reader) => ({ kind: 'loss', chance: parseChance(reader) }),
  workload: parseWorkload,
  warmup: (reader) => ({ kind: 'warmup', requests: parseRequests(reader) }),
  topology: (reader) => {
    const shape = parseTopology(reader);
    return { kind: 'topology', ...shape, links: shape.topology === 'links' ? reader.list(() => reader.link()) : [] };
  },
  area: (reader) => {
    const width = positiveLength(reader);
    reader.expect('by');
    return { kind: 'area', width, height: positiveLength(reader) };
  },
  range: (reader) => ({ kind: 'range', range: positiveLength(reader) }),
  place: (reader) => {
    const site = reader.site();
    reader.expect('at');
    const x = reader.quantity(LENGTH);
    reader.expect(',');
    return { kind: 'place', site, x, y: reader.quantity(LENGTH) };
  },
  mobility: (reader) => {
    reader.expect('waypoint');
    const speed = reader.quantity(SPEED);
    return { kind: 'mobility', speed, pause: reader.accept('pause') ? reader.distribution() : NO_TIME };
  },
  mutate: (reader) => ({ kind: 'mutate', name: reader.name("a mutation's name") }),
  check: parseCheck,
  state: (reader) => ({ kind: 'state', facts: parseStateBlock(reader) }),
  steps: (reader) => ({ kind: 'steps', steps: parseStepsBlock(reader) }),
  sweep: (reader) => {
    const parameter = reader.expect(...SWEEP_PARAMETERS);
    const values = reader.list(() => {
      const first = reader.peek();
      return { value: SWEEP_VALUES[parameter](reader), span: reader.spanFrom(first) };
    });
    return { kind: 'sweep', parameter, values };
  },
  runs: (reader) => ({
    kind: 'runs',
    runs: reader.integer(1, SCENARIO_LIMITS.runs),
    independent: reader.accept('independent'),
  }),
  expect: (reader) => ({ kind: 'expect', expectation: parseExpectation(reader) }),
  distribute: (reader) => ({ kind: 'distribute', distribution: reader.expect('block', 'cyclic') }),
};

function positiveLength(reader: TokenReader): number {
  const first = reader.peek();
  const length = reader.quantity(LENGTH);
  return length >= 0.001 ? length : reader.refuse(first, 'This length must be at least 0.001m.');
}

function parseSites(reader: TokenReader): StatementBody {
  const first = reader.peek();
  if (first.kind === 'number' && !reader.sees(',', 1))
    return {
      kind: 'sites',
      count: { value: reader.integer(1, SCENARIO_LIMITS.sites), span: reader.spanFrom(first) },
      names: [],
    };
  if (first.kind !== 'number' && first.kind !== 'word') reader.fail('a number of sites, or their names');
  const names = reader.list(() => reader.site());
  if (names.length === 2 && /^\d{1,3},000$/.test(names.map(({ value }) => value).join()))
    reader.refuse(reader.spanFrom(first), 'Write the number of sites without a comma.');
  if (reader.peek().kind === 'symbol' && reader.peek().start === reader.peek(-1).end && reader.peek().text !== '\uFFFD')
    reader.fail("',' (a name with other signs than letters, digits and _ goes in double quotes)");
  return { kind: 'sites', count: null, names };
}

function parseChance(reader: TokenReader): number {
  const first = reader.peek();
  const chance = reader.quantity(CHANCE);
  return chance <= 1 ? chance : reader.refuse(first, 'A chance is at most 100%.');
}

function parseRate(reader: TokenReader): number {
  const first = reader.peek();
  const rate = reader.quantity(RATE);
  return rate >= 0.001 ? rate : reader.refuse(first, 'A rate must be at least 0.001/s.');
}

function parseLatency(reader: TokenReader): StatementBody {
  const link = reader.sees('-', 1) ? reader.link() : null;
  const of = link ?? (reader.accept('between') ? reader.expect('clusters') : null);
  return { kind: 'latency', of, duration: reader.distribution() };
}

function parseTopology(reader: TokenReader): Topology {
  const topology = reader.expect(...TOPOLOGY_KINDS);
  const hasDegree = topology === 'clusters' || (topology === 'tree' && reader.peek().kind === 'number');
  return { topology, degree: hasDegree ? reader.integer(1, SCENARIO_LIMITS.sites) : 2 };
}

function parseRequests(reader: TokenReader): number {
  const requests = reader.integer(0, SCENARIO_LIMITS.requests);
  if (!reader.accept('request')) reader.expect('requests');
  return requests;
}

function parseWorkload(reader: TokenReader): StatementBody {
  const shape = reader.expect('sequential', 'think', 'poisson');
  const think = shape === 'think' ? reader.distribution() : null;
  const rate = shape === 'poisson' ? parseRate(reader) : null;
  if (shape !== 'sequential') reader.expect(',');
  const requests = parseRequests(reader);
  if (think) reader.expect('each');
  return { kind: 'workload', think, rate, requests };
}

function parseCheck(reader: TokenReader): StatementBody {
  const bound = reader.expect('requests', ...CHECKED_FAULTS, 'timeouts');
  if (bound === 'timeouts') return { kind: 'check', bound, when: reader.expect('anytime', 'last') };
  if (bound !== 'requests') return { kind: 'check', bound, count: reader.integer(0, SCENARIO_LIMITS.checkFaults) };
  if (reader.peek().kind === 'number')
    return { kind: 'check', bound, count: reader.integer(1, SCENARIO_LIMITS.checkRequests) };
  if (!reader.accept('unbounded')) reader.fail("a number or 'unbounded'", ['unbounded']);
  return { kind: 'check', bound, count: 'unbounded' };
}

const SWEEP_VALUES: Record<SweepParameter, (reader: TokenReader) => SweepValue> = {
  algorithm: (reader) => reader.name("an algorithm's name").value,
  sites: (reader) => reader.integer(1, SCENARIO_LIMITS.sites),
  tokens: (reader) => reader.integer(1, SCENARIO_LIMITS.sites),
  latency: (reader) => reader.distribution(),
  hold: (reader) => reader.distribution(),
  think: (reader) => reader.distribution(),
  range: positiveLength,
  speed: (reader) => reader.quantity(SPEED),
  requests: (reader) => reader.integer(0, SCENARIO_LIMITS.requests),
  rate: parseRate,
  loss: parseChance,
  topology: parseTopology,
};

function parseComparison(reader: TokenReader): Comparison {
  return reader.accept('==') ? '=' : reader.expect('<=', '<', '=', '>', '>=');
}

function parseExpectation(reader: TokenReader): Expectation {
  const kind = reader.expect('order', 'messages', 'entries', 'wait', 'all', 'holds', 'violation');
  switch (kind) {
    case 'order':
      return { kind, sites: reader.list(() => reader.site()) };
    case 'violation':
      return { kind, property: reader.name("a property's name") };
    case 'holds':
      return { kind, property: reader.peek().kind === 'newline' ? null : reader.name("a property's name") };
    case 'all':
      reader.expect('served');
      return { kind: 'all-served' };
    case 'wait': {
      const statistic = reader.peek().kind === 'word' ? reader.expect('mean', 'p95', 'max') : 'mean';
      return { kind, statistic, comparison: parseComparison(reader), time: reader.quantity(DURATION) };
    }
    default:
      if (kind === 'entries' || !reader.accept('per'))
        return { kind, comparison: parseComparison(reader), count: reader.integer(0, Number.MAX_SAFE_INTEGER) };
      reader.expect('entry');
      return { kind: 'messages-per-entry', comparison: parseComparison(reader), count: reader.quantity(NUMBER) };
  }
}

function parseBody(reader: TokenReader): StatementBody {
  const first = reader.peek();
  if (first.block) return { kind: 'definition', block: reader.next().block! };
  if (first.kind === 'raw') {
    reader.next();
    const keyword = { ...first, end: first.start + 'loop'.length };
    if (!scanLoop(first.text, 0).closed)
      throw new ScenarioError(errorAt(keyword, 'syntax', "This loop needs a body between '{' and '}'."));
    return { kind: 'loop', text: first.text };
  }
  const keyword = first.text.toLowerCase();
  if (keyword === 'token' ? reader.sees('held', 1) : DECLARATION_KEYWORDS.some((word) => word === keyword))
    throw new ScenarioError(
      errorAt(first, STRAY_RULE, `'${first.text}' belongs between the braces of an 'algorithm' block.`),
    );
  if (Object.hasOwn(STATEMENTS, keyword) && reader.accept(keyword))
    return STATEMENTS[keyword as keyof typeof STATEMENTS](reader);
  if (first.kind !== 'word') reader.fail('a statement');
  const problem = errorAt(first, 'unknown-statement', `There is no statement '${first.text.slice(0, 40)}'.`);
  throw new ScenarioError(suggesting(problem, first.text, STATEMENT_KEYWORDS));
}

function refusalOf(text: string): Problem | undefined {
  if (text.length > SCENARIO_LIMITS.characters)
    return errorAt(
      FILE_START,
      'limit',
      `A scenario has at most ${formatCount(SCENARIO_LIMITS.characters)} characters.`,
    );
  return text.includes('\0')
    ? errorAt(FILE_START, 'encoding', 'This is not UTF-8 text. Save the file as UTF-8.')
    : undefined;
}

/** Where only a file's algorithms count, its other errors do not. But a rule outside its block must not be dropped. */
export function strayRuleIn({ problems }: ScenarioSyntax, name: string): string | undefined {
  const stray = problems.find(({ code }) => code === STRAY_RULE);
  return stray && `On line ${stray.span.line} of ${name}: ${stray.message}`;
}

/** `usedAs` is the path by which a scenario brought this file in. */
export function parseScenario(text: string, usedAs?: string): ScenarioSyntax {
  const source: Source = { origin: usedAs === undefined ? 'scenario' : 'file', name: usedAs ?? '', text };
  const refusal = refusalOf(text);
  if (refusal) return { text, tokens: [], statements: [], problems: [refusal] };
  const tokens = tokenize(source);
  const reader = new TokenReader(text, tokens);
  const statements: Statement[] = [];
  for (reader.skipBlankLines(); !reader.finished; reader.skipBlankLines())
    reader.recovering(() => {
      const first = reader.peek();
      const body = parseBody(reader);
      if (reader.peek().kind !== 'newline') reader.fail('the end of the line');
      statements.push({ ...body, span: reader.spanFrom(first) });
    });
  return { text, tokens: tokens.filter((token) => !reader.absorbed.has(token)), statements, problems: reader.problems };
}
