// Always returns a tree. A statement that fails costs only its own line.
import { SWEEP_PARAMETERS } from '../protocol/sweep';
import type { SweepParameter } from '../protocol/sweep';
import { scanLoop, tokenize } from './lexer';
import { formatCount, SCENARIO_LIMITS } from './limits';
import { parseAction, parseStepsBlock } from './parse-steps';
import { errorAt, FILE_START, ScenarioError, suggesting } from './problems';
import type { Distribution, Expectation, Problem, ScenarioSyntax, Statement, StatementBody } from './syntax';
import { CHANCE, DURATION, LENGTH, SPEED, TokenReader } from './token-reader';
import { STATEMENT_KEYWORDS, TOPOLOGY_KINDS } from './vocabulary';
import type { StatementKeyword } from './vocabulary';

const NO_TIME: Distribution = { kind: 'fixed', value: 0 };

const STATEMENTS: Record<Exclude<StatementKeyword, 'loop'>, (reader: TokenReader) => StatementBody> = {
  algorithm: (reader) => ({ kind: 'algorithm', name: reader.name("an algorithm's name") }),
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
  latency: (reader) => ({ kind: 'latency', duration: reader.distribution() }),
  hold: (reader) => ({ kind: 'hold', duration: reader.distribution() }),
  seed: (reader) => ({ kind: 'seed', seed: reader.integer(0, Number.MAX_SAFE_INTEGER) }),
  until: (reader) => ({ kind: 'until', time: reader.quantity(DURATION) }),
  at: (reader) => ({ kind: 'at', time: reader.quantity(DURATION), action: parseAction(reader) }),
  loss: (reader) => {
    const first = reader.peek();
    const chance = reader.quantity(CHANCE);
    if (chance > 1) reader.refuse(first, 'A chance is at most 100%.');
    return { kind: 'loss', chance };
  },
  workload: parseWorkload,
  topology: (reader) => {
    const topology = reader.expect(...TOPOLOGY_KINDS);
    return { kind: 'topology', topology, links: topology === 'links' ? reader.list(() => reader.link()) : [] };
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
  check: (reader) => {
    reader.expect('requests');
    if (reader.peek().kind === 'number')
      return { kind: 'check', requests: reader.integer(1, SCENARIO_LIMITS.checkRequests) };
    return {
      kind: 'check',
      requests: reader.accept('unbounded') ? 'unbounded' : reader.fail("a number or 'unbounded'", ['unbounded']),
    };
  },
  steps: (reader) => ({ kind: 'steps', steps: parseStepsBlock(reader) }),
  sweep: (reader) => {
    const parameter = reader.expect(...SWEEP_PARAMETERS);
    const values = reader.list(() => {
      const first = reader.peek();
      return { value: parseSweepValue(reader, parameter), span: reader.spanFrom(first) };
    });
    return { kind: 'sweep', parameter, values };
  },
  runs: (reader) => ({ kind: 'runs', runs: reader.integer(1, SCENARIO_LIMITS.runs) }),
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

function parseWorkload(reader: TokenReader): StatementBody {
  const think = reader.expect('sequential', 'think') === 'think' ? reader.distribution() : null;
  if (think) reader.expect(',');
  const requests = reader.integer(0, SCENARIO_LIMITS.requests);
  if (!reader.accept('request')) reader.expect('requests');
  if (think) reader.expect('each');
  return { kind: 'workload', think, requests };
}

function parseSweepValue(reader: TokenReader, parameter: SweepParameter): string | number | Distribution {
  if (parameter === 'algorithm') return reader.name("an algorithm's name").value;
  if (parameter === 'sites' || parameter === 'tokens') return reader.integer(1, SCENARIO_LIMITS.sites);
  if (parameter === 'range') return positiveLength(reader);
  return parameter === 'speed' ? reader.quantity(SPEED) : reader.distribution();
}

function parseExpectation(reader: TokenReader): Expectation {
  const kind = reader.expect('order', 'messages', 'entries', 'all', 'violation');
  if (kind === 'order') return { kind, sites: reader.list(() => reader.site()) };
  if (kind === 'violation') return { kind, property: reader.name("a property's name") };
  if (kind === 'all') {
    reader.expect('served');
    return { kind: 'all-served' };
  }
  const comparison = reader.accept('==') ? '=' : reader.expect('<=', '<', '=', '>', '>=');
  return { kind, comparison, count: reader.integer(0, Number.MAX_SAFE_INTEGER) };
}

function parseBody(reader: TokenReader): StatementBody {
  const first = reader.peek();
  if (first.kind === 'raw') {
    reader.next();
    const keyword = { ...first, end: first.start + 'loop'.length };
    if (!scanLoop(first.text, 0).closed)
      throw new ScenarioError(errorAt(keyword, 'syntax', "This loop needs a body between '{' and '}'."));
    return { kind: 'loop', text: first.text };
  }
  const keyword = first.text.toLowerCase();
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

export function parseScenario(text: string): ScenarioSyntax {
  const refusal = refusalOf(text);
  if (refusal) return { text, tokens: [], statements: [], problems: [refusal] };
  const tokens = tokenize(text);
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
