// Turns statements into a scenario, one at a time. What involves several statements is in consistency.ts.
import type { AlgorithmName } from '../mutex/algorithms';
import type { MessageDeclaration } from '../protocol/trace';
import { SCENARIO_LIMITS } from './limits';
import { defaultScenario, numberedSites } from './model';
import type { Expected, Scenario, ScriptStep, SiteFault, TimedAction } from './model';
import { algorithmNamed, messageNamed, mutationNamed, propertyNamed, SiteTable } from './names';
import { errorAt, FILE_START, ScenarioError } from './problems';
import type { Fault, Name, Problem, ScenarioSyntax, Statement, StatementOf, Step } from './syntax';

/** What a statement decides, if only one statement may decide it. */
function subjectOf(statement: Statement): string | undefined {
  if (statement.kind === 'at' || statement.kind === 'expect') return undefined;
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

  constructor(private readonly syntax: ScenarioSyntax) {
    const statements = this.withoutRepeats(syntax.statements);
    const swept = statements
      .flatMap((statement) => (statement.kind === 'sweep' && statement.parameter === 'sites' ? statement.values : []))
      .map(({ value }) => value as number);
    const sites = this.declaredSites(statements, swept[0]);
    this.table = new SiteTable(
      sites,
      swept.reduce((least, count) => Math.min(least, count), Infinity),
    );
    this.scenario = defaultScenario(syntax.text, statements, sites);
    // Message names depend on the algorithm, wherever it is written.
    const isAlgorithm = (statement: Statement): number =>
      Number(statement.kind === 'algorithm' || statement.kind === 'sweep');
    for (const statement of statements.toSorted((a, b) => isAlgorithm(b) - isAlgorithm(a)))
      this.attempt(() => this.add(statement));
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
        else scenario.checkFaults[statement.bound] = statement.count;
        break;
      case 'at':
        scenario.actions.push(this.timedAction(statement));
        break;
      case 'expect':
        scenario.expectations.push(this.expected(statement));
        break;
      case 'steps':
        scenario.steps = [];
        for (const step of statement.steps) this.attempt(() => scenario.steps?.push(this.step(step)));
        break;
      case 'sweep': {
        const { parameter } = statement;
        const values = statement.values.map(({ value, span }) =>
          typeof value === 'string' ? algorithmNamed({ value, span }) : value,
        );
        scenario.sweeps.push({ parameter, values });
        break;
      }
      default:
        Object.assign(scenario, this.settingsOf(statement));
    }
  }

  private settingsOf(statement: Statement): Partial<Scenario> {
    const { radio } = this.scenario;
    switch (statement.kind) {
      case 'algorithm':
        return { algorithm: algorithmNamed(statement.name) };
      case 'mutate':
        return { mutation: mutationNamed(statement.name) };
      case 'token':
        return { holders: this.distinct(statement.sites).map((site) => this.table.indexOf(site)) };
      case 'fathers':
        return { nearestFathers: true };
      case 'channels':
        return { channels: statement.order };
      case 'hold':
        return { hold: statement.duration };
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

  private fault(fault: Fault): SiteFault {
    if ('site' in fault) return { kind: fault.kind, site: this.table.indexOf(fault.site) };
    const [site, other] = this.table.pairOf(fault.link);
    return { kind: fault.kind, site, other };
  }

  /** The message must exist at every point of a sweep. */
  private message(name: Name): MessageDeclaration {
    const { algorithm, sweeps } = this.scenario;
    const swept = (sweeps.find(({ parameter }) => parameter === 'algorithm')?.values ?? []) as AlgorithmName[];
    return [algorithm, ...swept].map((each) => messageNamed(name, each))[0];
  }

  private timedAction({ time, action, span: { line } }: StatementOf<'at'>): TimedAction {
    if (action.kind === 'request') return { ...action, site: this.table.indexOf(action.site), time, line };
    if (action.kind === 'lose') return { kind: 'lose', message: this.message(action.message).name, time, line };
    return { ...this.fault(action), time, line };
  }

  private step(step: Step): ScriptStep {
    const { span } = step;
    const optional = (site: Name | null): number | null => site && this.table.indexOf(site);
    if (step.kind === 'cycle') return step;
    if (step.kind === 'release') return { kind: 'release', site: this.table.indexOf(step.site), span };
    if (step.kind === 'request')
      return { kind: 'request', site: this.table.indexOf(step.site), via: optional(step.via), span };
    if (step.kind !== 'deliver' && step.kind !== 'lose') return { ...this.fault(step), span };
    const { name, parameters } = this.message(step.message);
    if (parameters.length !== step.parameters.length) {
      const shape = parameters.length === 0 ? `${name}, with no brackets` : `${name}(${parameters.join(', ')})`;
      throw new ScenarioError(errorAt(step.message.span, 'syntax', `Write this message as ${shape}.`));
    }
    return {
      kind: step.kind,
      message: name,
      parameters: step.parameters.map((site) => this.table.indexOf(site)),
      from: optional(step.from),
      site: this.table.indexOf(step.to),
      via: step.kind === 'deliver' ? optional(step.via) : null,
      span,
    };
  }

  private expected({ expectation, span }: StatementOf<'expect'>): Expected {
    const place = { line: span.line, text: this.syntax.text.slice(span.start, span.end) };
    if (expectation.kind === 'order')
      return { kind: 'order', sites: expectation.sites.map((site) => this.table.indexOf(site)), ...place };
    if (expectation.kind === 'violation')
      return { kind: 'violation', property: propertyNamed(expectation.property), ...place };
    if (expectation.kind === 'holds')
      return { kind: 'holds', property: expectation.property && propertyNamed(expectation.property), ...place };
    return { ...expectation, ...place };
  }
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
