// What the runs broke, and why their figures may mislead.
import type { VNode } from 'preact';
import type { SweepReport } from '../../../server/src/protocol/sweep';
import { Expectation, Folded, Ignored, LineLink, toneOf, Warnings } from '../shared/caveats';
import { Banner, Mark } from '../shared/controls';
import { formatCount, plural } from '../shared/format';
import { pointName } from './series';

export function Findings({ report }: { report: SweepReport }): VNode {
  const { rows } = report;
  const total = (key: 'stalled' | 'cutOff'): number => rows.reduce((sum, row) => sum + row[key], 0);
  const warnings = [
    total('stalled') > 0 &&
      `${plural(total('stalled'), 'run')} stalled with a site still hungry. Waits count only the requests that were served, so they flatter those points.`,
    total('cutOff') > 0 && `${plural(total('cutOff'), 'run')} reached the limit on events before the end.`,
    ...rows.flatMap((row) => row.warnings.map((warning) => at(pointName(report, row)) + warning)),
  ];
  return (
    <>
      <Verdict report={report} />
      <Warnings warnings={warnings.filter((warning) => warning !== false)} />
      <Ignored ignored={report.ignored} />
    </>
  );
}

const at = (point: string): string => point && `At ${point}: `;

function Verdict({ report }: { report: SweepReport }): VNode | null {
  const broken = report.rows.flatMap((row) => row.violations.map((violation) => ({ row, ...violation })));
  const judged = report.rows.flatMap((row) => row.expectations.map((result) => ({ row, result })));
  if (broken.length + judged.length === 0) return null;
  const unmet = judged.filter(({ result }) => !result.passed);
  const properties = [...new Set(broken.filter(({ expected }) => !expected).map(({ property }) => property))];
  const tones = unmet.map(({ result }) => toneOf(result));
  const tone = properties.length > 0 || tones.includes('bad') ? 'bad' : unmet.length > 0 ? 'unsure' : 'good';
  const title =
    properties.length > 0
      ? `Runs broke ${properties.join(', ')}`
      : { bad: 'An expectation is not met', unsure: 'An expectation is not decided', good: 'Every expectation is met' }[
          tone
        ];
  const items = [
    ...broken.map(({ row, property, runs, seed, message, expected }) => (
      <p>
        <Mark tone={expected ? 'info' : 'bad'} /> {at(pointName(report, row))}
        <strong>{property}</strong> broke in {formatCount(runs)} of {plural(row.runs, 'run')}
        {expected && ', as expected'}. <span class="muted">{`With seed ${seed}: ${message}`}</span>
      </p>
    )),
    ...unmet.map(({ row, result }) => (
      <p>
        {at(pointName(report, row))}
        <Expectation result={result} /> <LineLink line={result.line} />
      </p>
    )),
  ];
  return (
    <Banner tone={tone} title={title}>
      <Folded noun="finding" items={items} />
    </Banner>
  );
}
