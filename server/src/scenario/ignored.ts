// The statements that a single run or a sweep takes no account of. Those that nothing heeds get a warning instead.
import type { IgnoredStatement } from '../protocol/simulation';
import type { Scenario } from './model';
import type { Statement } from './syntax';

type Command = 'simulate' | 'sweep';

/** `judged` are the lines of the expectations that got an answer. */
export function ignoredBy(command: Command, scenario: Scenario, judged: number[]): IgnoredStatement[] {
  const answered = new Set(judged);
  return scenario.statements.flatMap((statement) => {
    const { start, end, line } = statement.span;
    const reason = answered.has(line) ? null : reasonToIgnore(command, scenario, statement);
    return reason === null ? [] : [{ line, text: scenario.text.slice(start, end).split(/[\r\n]/, 1)[0], reason }];
  });
}

function reasonToIgnore(command: Command, scenario: Scenario, statement: Statement): string | null {
  const { kind } = statement;
  if (kind === 'check' && statement.bound === 'timeouts' && scenario.steps) return null;
  if (kind === 'check') return 'Only a check uses this.';
  if (kind === 'definition') {
    const runs = [scenario.algorithm, ...(command === 'sweep' ? scenario.sweptAlgorithms : [])];
    return runs.some(({ blocks }) => blocks.includes(statement.block)) ? null : 'Another algorithm was chosen.';
  }
  if (kind === 'expect')
    return statement.expectation.kind === 'holds'
      ? 'Only a check can decide this.'
      : 'No run showed this violation, and only a check can decide whether one exists.';
  if (command === 'simulate') {
    if (kind === 'runs') return 'Only a sweep uses this.';
    if (kind !== 'sweep') return null;
    const givesSites = statement.parameter === 'sites' && !scenario.statements.some((other) => other.kind === 'sites');
    return givesSites ? 'A single run takes the first value. A sweep takes them all.' : 'Only a sweep uses this.';
  }
  if ((kind === 'latency' && statement.of !== null) || (kind === 'topology' && sweepsLinks(scenario))) return null;
  const sweep = scenario.sweeps.find(({ parameter }) => parameter === kind);
  return sweep ? `'sweep ${sweep.parameter}' takes its place.` : null;
}

function sweepsLinks({ sweeps }: Scenario): boolean {
  return sweeps.some(({ values }) =>
    values.some((value) => typeof value === 'object' && 'topology' in value && value.topology === 'links'),
  );
}
