// Turns statements into a scenario, one at a time. What involves several statements is in consistency.ts.
import { libraryAlgorithm } from '../rules';
import type { Algorithm } from '../rules';
import { addFact, buildFault, buildStep } from './build-steps';
import { DEFAULT_ALGORITHM } from './catalogue';
import type { Catalogue } from './catalogue';
import { SCENARIO_LIMITS } from './limits';
import { defaultScenario, numberedSites } from './model';
import type { Expected, Scenario, StartState, TimedAction } from './model';
import { messageNamed, oneOf, propertyNamed, SiteTable } from './names';
import { errorAt, FILE_START, ScenarioError } from './problems';
import type { Name, Problem, ScenarioSyntax, Statement, StatementOf } from './syntax';

/** What a statement decides, if only one statement may decide it. */
function subjectOf(statement: Statement): string | undefined {
  if (['at', 'expect', 'use', 'definition'].includes(statement.kind)) return undefined;
  if (statement.kind === 'father' || statement.kind === 'place') return `${statement.kind} ${statement.site.value}`;
  if (statement.kind === 'check') return `check ${statement.bound}`;
  if (statement.kind === 'latency' && statement.of === 'clusters') return 'latency between clusters';
  if (statement.kind === 'latency' && Array.isArray(statement.of))
    return `latency ${statement.of
      .map(({ value }) => value)
      .sort()
      .join('-')}`;
  return statement.kind === 'sweep' ? `sweep ${statement.parameter}` : statement.kind;
}

export class ModelBuilder {
  readonly problems: Problem[] = [];
  readonly scenario: Scenario;
  private readonly table: SiteTable;

  /** The scenario's own and those that it sweeps; none if one could not be had. */
  algorithms: Algorithm[] = [];

  /** A `substitute` runs in place of whatever algorithms the scenario names. */
  constructor(
    private readonly syntax: ScenarioSyntax,
    private readonly catalogue: Catalogue,
    substitute?: Algorithm,
  ) {
    const statements = this.withoutRepeats(syntax.statements).filter(
      (statement) => !substitute || !sweepsAlgorithms(statement),
    );
    const swept = statements
      .flatMap((statement) => (statement.kind === 'sweep' && statement.parameter === 'sites' ? statement.values : []))
      .map(({ value }) => value as number);
    const sites = this.declaredSites(statements, swept[0]);
    this.table = new SiteTable(
      sites,
      swept.reduce((least, count) => Math.min(least, count), Infinity),
    );
    this.attempt(() => (this.algorithms = this.chosenAlgorithms(statements, substitute)));
    const mutation = statements.find((statement) => statement.kind === 'mutate')?.name;
    if (mutation)
      this.attempt(() => (this.algorithms = this.algorithms.map((algorithm) => mutated(algorithm, mutation))));
    const [algorithm = libraryAlgorithm(DEFAULT_ALGORITHM)!, ...sweptAlgorithms] = this.algorithms;
    this.scenario = { ...defaultScenario(syntax.text, statements, sites, algorithm), sweptAlgorithms };
    for (const statement of statements) this.attempt(() => this.add(statement));
  }

  private chosenAlgorithms(statements: Statement[], substitute?: Algorithm): Algorithm[] {
    const { catalogue } = this;
    const swept = (statements.find(sweepsAlgorithms)?.values ?? []) as Name[];
    const named =
      statements.find((statement) => statement.kind === 'algorithm')?.name ??
      (catalogue.blocks.length > 1 ? swept[0] : undefined);
    const chosen = [
      substitute ?? (named ? catalogue.named(named) : catalogue.unnamed()),
      ...swept.map((name) => catalogue.named(name)),
    ];
    return chosen.every((algorithm) => algorithm !== null) ? chosen : [];
  }

  /** A name must mean something in every algorithm of a sweep. With a broken algorithm, nothing can be said of it. */
  private inEach<Result>(resolve: (algorithm: Algorithm) => Result): Result[] {
    return this.algorithms.map(resolve).slice(0, 1);
  }

  private attempt(work: () => void): void {
    if (this.problems.length >= SCENARIO_LIMITS.problems) return;
    try {
      work();
    } catch (error) {
      if (!(error instanceof ScenarioError)) throw error;
      this.problems.push(error.problem);
    }
  }

  private withoutRepeats(statements: Statement[]): Statement[] {
    const lines = new Map<string, number>();
    return statements.filter((statement) => {
      const subject = subjectOf(statement);
      if (subject === undefined) return true;
      const earlier = lines.get(subject);
      if (earlier === undefined) lines.set(subject, statement.span.line);
      else
        this.problems.push(errorAt(statement.span, 'duplicate', `'${subject}' is already given on line ${earlier}.`));
      return earlier === undefined;
    });
  }

  private declaredSites(statements: Statement[], firstSwept: number | undefined): string[] {
    const declaration = statements.find((statement) => statement.kind === 'sites');
    if (!declaration) {
      if (firstSwept !== undefined) return numberedSites(firstSwept);
      const attempted = this.syntax.problems.some(
        ({ span, code, suggestion }) =>
          code === 'limit' ||
          code === 'encoding' ||
          suggestion === 'sites' ||
          this.syntax.tokens.some((token) => token.line === span.line && token.text.toLowerCase() === 'sites'),
      );
      const message = "Say which sites there are, as in 'sites 5' or 'sites A, B, C'.";
      if (!attempted) this.problems.push(errorAt(FILE_START, 'missing-sites', message));
      return [];
    }
    if (declaration.count) return numberedSites(declaration.count.value);
    for (const { value, span } of declaration.names) {
      const objection = objectionToName(value);
      if (objection) this.problems.push(errorAt(span, 'bad-name', objection));
    }
    return this.distinct(declaration.names).map(({ value }) => value);
  }

  private distinct(names: Name[]): Name[] {
    const seen = new Set<string>();
    return names.filter(({ value, span }) => {
      if (!seen.has(value)) return seen.add(value);
      this.problems.push(errorAt(span, 'duplicate', `'${value}' is listed twice.`));
      return false;
    });
  }

  private add(statement: Statement): void {
    const { scenario, table } = this;
    switch (statement.kind) {
      case 'father':
        scenario.fathers.set(table.indexOf(statement.site), table.indexOf(statement.father));
        break;
      case 'place':
        scenario.radio.places.set(table.indexOf(statement.site), { x: statement.x, y: statement.y });
        break;
      case 'latency':
        if (statement.of === null) scenario.latency = statement.duration;
        else if (statement.of === 'clusters') scenario.clusterLatency = statement.duration;
        else scenario.linkLatencies.push({ link: table.pairOf(statement.of), latency: statement.duration });
        break;
      case 'check':
        if (statement.bound === 'requests') scenario.checkRequests = statement.count;
        else if (statement.bound === 'timeouts') scenario.checkTimeouts = statement.when;
        else scenario.checkFaults[statement.bound] = statement.count;
        break;
      case 'at':
        scenario.actions.push(...this.timedActions(statement));
        break;
      case 'expect':
        scenario.expectations.push(...this.expected(statement));
        break;
      case 'steps':
        scenario.steps = [];
        for (const step of statement.steps)
          this.attempt(() => scenario.steps?.push(...this.inEach((algorithm) => buildStep(step, table, algorithm))));
        break;
      case 'state': {
        const start: StartState = (scenario.start = { values: [], messages: [] });
        for (const fact of statement.facts)
          this.attempt(() =>
            this.algorithms.slice(0, 1).forEach((algorithm) => addFact(start, fact, table, algorithm)),
          );
        break;
      }
      case 'sweep': {
        const { parameter, values } = statement;
        const written =
          parameter === 'algorithm'
            ? scenario.sweptAlgorithms.map(({ name }) => name)
            : values.map(({ value }) => value);
        scenario.sweeps.push({ parameter, values: written });
        break;
      }
      default:
        Object.assign(scenario, this.settingsOf(statement));
    }
  }

  private settingsOf(statement: Statement): Partial<Scenario> {
    const { radio } = this.scenario;
    switch (statement.kind) {
      case 'token':
        return { holders: this.distinct(statement.sites).map((site) => this.table.indexOf(site)) };
      case 'fathers':
        return { nearestFathers: true };
      case 'channels':
        return { channels: statement.order };
      case 'hold':
      case 'detection':
        return { [statement.kind]: statement.duration };
      case 'seed':
        return { seed: statement.seed };
      case 'until':
        return { until: statement.time };
      case 'loss':
        return { loss: statement.chance };
      case 'workload': {
        const { think, rate, requests, span } = statement;
        return { workload: { think, rate, requests, line: span.line } };
      }
      case 'warmup':
        return { warmup: statement.requests };
      case 'topology': {
        const { topology, degree, links } = statement;
        return { topology, degree, links: links.map((link) => this.table.pairOf(link)) };
      }
      case 'area':
        return { radio: { ...radio, width: statement.width, height: statement.height } };
      case 'range':
        return { radio: { ...radio, range: statement.range } };
      case 'mobility':
        return { radio: { ...radio, speed: statement.speed, pause: statement.pause } };
      case 'runs':
        return { runs: statement.runs, independent: statement.independent };
      case 'loop':
        return { loop: { text: statement.text, span: statement.span } };
      case 'distribute':
        return { distribution: statement.distribution };
      default:
        return {};
    }
  }

  private timedActions({ time, action, span: { line } }: StatementOf<'at'>): TimedAction[] {
    if (action.kind === 'request') return [{ ...action, site: this.table.indexOf(action.site), time, line }];
    if (action.kind !== 'lose') return [{ ...buildFault(action, this.table), time, line }];
    return this.inEach((algorithm) => ({
      kind: 'lose',
      message: messageNamed(action.message, algorithm).name,
      time,
      line,
    }));
  }

  private expected({ expectation, span }: StatementOf<'expect'>): Expected[] {
    const place = { line: span.line, text: this.syntax.text.slice(span.start, span.end) };
    if (expectation.kind === 'order')
      return [{ kind: 'order', sites: expectation.sites.map((site) => this.table.indexOf(site)), ...place }];
    if (expectation.kind !== 'violation' && expectation.kind !== 'holds') return [{ ...expectation, ...place }];
    const { kind, property } = expectation;
    if (!property) return [{ kind: 'holds', property: null, ...place }];
    return this.inEach((algorithm) => ({ kind, property: propertyNamed(property, algorithm), ...place }));
  }
}

const sweepsAlgorithms = (statement: Statement): statement is StatementOf<'sweep'> =>
  statement.kind === 'sweep' && statement.parameter === 'algorithm';

function mutated(algorithm: Algorithm, name: Name): Algorithm {
  const mutant = algorithm.mutate(oneOf(name, 'mutation', algorithm.mutationNames, `${algorithm.name} has`));
  if (mutant) return mutant;
  throw new ScenarioError(
    errorAt(name.span, 'conflict', `This mutation does not fit the rules that ${algorithm.name} has replaced.`),
  );
}

function objectionToName(name: string): string | undefined {
  if (name === 'nil' || name === 'none') return `'${name}' stands for no site, so it cannot name one.`;
  if (name.trim() === '') return "A site's name cannot be blank.";
  if (name.includes('\uFFFD')) return 'This name was not saved as UTF-8. Save the file as UTF-8.';
  if (/\p{Cc}/u.test(name)) return "A site's name cannot hold control characters.";
  if (name.length > SCENARIO_LIMITS.nameLength)
    return `A site's name has at most ${SCENARIO_LIMITS.nameLength} characters.`;
  return undefined;
}
