// A scenario as a test: it is run, checked or both, as its statements ask, at every point of its sweep.
import type { Judgement } from '../protocol/judge';
import type { ExpectationResult, IgnoredStatement } from '../protocol/simulation';
import type { SweepParameter, SweepRow } from '../protocol/sweep';
import { RULE_FAULT } from '../rules';
import { describePoint, labelsOf, scenarioAt, sweepPoints } from '../scenario';
import type { Scenario } from '../scenario';
import { checkScenario } from './checker';
import { ignoredIn } from './checker/verdict';
import { simulateScenario } from './simulator';
import type { RunContext } from './simulator';
import { planSweep, runBatch, SweepTally } from './sweep';

/** The parameters that change what a check explores. */
const STRUCTURAL: SweepParameter[] = ['algorithm', 'sites', 'tokens', 'topology', 'range'];
const CUT_OFF = 'A run reached a limit before it ended.';

export interface JudgeContext extends RunContext {
  maxMegabytes?: number;
}

/** What one engine found at one point. */
interface Finding {
  point: SweepRow['parameters'];
  expectations: ExpectationResult[];
  violations: string[];
  incomplete: string | null;
}

export function judgeScenario(scenario: Scenario, context: JudgeContext): Judgement {
  const { expectations, steps, statements } = scenario;
  const forCheck = expectations.filter(({ kind }) => kind === 'holds' || (kind === 'violation' && !steps));
  const needsCheck = forCheck.length > 0 || (!steps && statements.some(({ kind }) => kind === 'check'));
  const needsRun = !needsCheck || steps !== null || forCheck.length < expectations.length;
  const runs = needsRun ? runFindings(scenario, context) : [];
  const checks = needsCheck ? checkFindings(scenario, context) : [];
  const findings = [...runs, ...checks];
  const incomplete = findings.flatMap(({ point, incomplete: why }) => (why ? at(point, why) : []))[0] ?? null;

  const judgement: Judgement = { expectations: [], undecided: [], violations: [], incomplete };
  for (const expected of expectations) {
    const { line, text } = expected;
    const result = worstResult(line, forCheck.includes(expected) ? checks : runs);
    if (result && !result.undecided) judgement.expectations.push(result);
    else judgement.undecided.push({ line, text, reason: incomplete ?? 'Nothing judged this.' });
  }
  if (!expectations.some(({ kind }) => kind === 'violation'))
    // With `expect holds`, the scenario has said which properties of the check count. A rule that goes wrong always does.
    judgement.violations = findings.flatMap((finding) =>
      finding.violations
        .filter(
          (violation) => forCheck.length === 0 || runs.includes(finding) || violation.startsWith(`${RULE_FAULT}:`),
        )
        .map((violation) => at(finding.point, violation)),
    );
  const ignored = needsRun ? [] : ignoredWithoutRun(scenario);
  return ignored.length > 0 ? { ...judgement, ignored } : judgement;
}

function ignoredWithoutRun(scenario: Scenario): IgnoredStatement[] {
  const heeded = scenario.statements.filter(
    (statement) =>
      statement.kind === 'expect' ||
      statement.kind === 'definition' ||
      (statement.kind === 'sweep' && STRUCTURAL.includes(statement.parameter)),
  );
  return ignoredIn(scenario, [])
    .filter(({ line }) => !heeded.some(({ span }) => span.line === line))
    .map((statement) => ({ ...statement, reason: 'This scenario is only checked, and a check does not use this.' }));
}

function at(point: Finding['point'], text: string): string {
  return Object.keys(point).length === 0 ? text : `${text} (at ${describePoint(point)})`;
}

function worstResult(line: number, findings: Finding[]): ExpectationResult | undefined {
  const results = findings.flatMap(({ point, expectations }) =>
    expectations
      .filter((result) => result.line === line)
      .map((result) => ({ ...result, actual: at(point, result.actual) })),
  );
  return (
    results.find(({ passed, undecided }) => !passed && !undecided) ??
    results.find(({ undecided }) => undecided) ??
    results[0]
  );
}

function runFindings(scenario: Scenario, context: RunContext): Finding[] {
  if (!scenario.statements.some(({ kind }) => kind === 'sweep' || kind === 'runs')) {
    const { expectations, violations, ended } = simulateScenario(scenario, scenario, false, context).report;
    const described = violations.map(({ property, message }) => `${property}: ${message}`);
    return [{ point: {}, expectations, violations: described, incomplete: ended === 'limit' ? CUT_OFF : null }];
  }
  const plan = planSweep(scenario);
  const tally = new SweepTally(scenario, plan);
  plan.forEach((batches, row) =>
    batches.forEach((batch, part) => tally.add(row, part, runBatch(scenario, batch, context))),
  );
  return tally.finish().report.rows.map(({ parameters, expectations, violations, cutOff }) => ({
    point: parameters,
    expectations,
    violations: violations.map(({ property, message, seed }) => `${property}, with seed ${seed}: ${message}`),
    incomplete: cutOff > 0 ? CUT_OFF : null,
  }));
}

function checkFindings(scenario: Scenario, { maxMegabytes, monitor }: JudgeContext): Finding[] {
  return sweepPoints(scenario.sweeps.filter(({ parameter }) => STRUCTURAL.includes(parameter))).map((point) => {
    const { expectations, properties, stopped } = checkScenario(
      scenarioAt(scenario, point),
      { maxMegabytes },
      monitor,
    ).report;
    return {
      point: labelsOf(point),
      expectations: expectations.map((result) =>
        result.actual === 'incomplete' ? { ...result, undecided: true } : result,
      ),
      violations: properties
        .filter(({ result }) => result === 'violated')
        .map(({ name, message }) => `${name}: ${message}`),
      incomplete: stopped,
    };
  });
}
