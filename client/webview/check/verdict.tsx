import type { VNode } from 'preact';
import type { CheckReport, Verdict as Result } from '../../../server/src/protocol/check';
import { Expectation, LineLink } from '../shared/caveats';
import { Banner, Card, type Tone } from '../shared/controls';
import { formatCount, plural } from '../shared/format';

export const TONES: Record<Result, Tone> = { holds: 'good', violated: 'bad', incomplete: 'unsure' };

function headline({ result, properties }: CheckReport): string {
  const count = (wanted: Result): number => properties.filter((property) => property.result === wanted).length;
  const [violated, undecided] = [count('violated'), count('incomplete')];
  if (result === 'holds') return `All ${properties.length} properties hold within these bounds`;
  if (result === 'incomplete') return `Incomplete: ${undecided} of ${properties.length} properties not decided`;
  const rest = undecided > 0 ? `, and ${undecided} not decided` : '';
  return `${violated} of ${properties.length} properties ${violated === 1 ? 'is' : 'are'} violated${rest}`;
}

const describeRequests = ({ requests }: CheckReport['bounds']): string =>
  requests === 'unbounded' ? 'unbounded requests' : `${plural(requests, 'request')} a site`;
const describeChannels = ({ channels }: CheckReport['bounds']): string => (channels === 'fifo' ? 'FIFO' : 'unordered');

export function Verdict({ report }: { report: CheckReport }): VNode {
  const { bounds, stopped, expectations } = report;
  return (
    <Banner tone={TONES[report.result]} title={headline(report)}>
      <p>{`${plural(bounds.sites, 'site')}, ${describeRequests(bounds)}, ${describeChannels(bounds)} channels.`}</p>
      <p class="muted">{`${plural(report.states, 'state')} and ${plural(report.transitions, 'transition')} searched.`}</p>
      {stopped && <p class="stopped">{stopped}</p>}
      {expectations.map((result) => (
        <p>
          <Expectation result={result} />
        </p>
      ))}
    </Banner>
  );
}

export function Bounds({ report: { bounds, ignored } }: { report: CheckReport }): VNode {
  const facts = {
    Algorithm: bounds.algorithm + (bounds.mutation ? `, mutated by ${bounds.mutation}` : ''),
    System: `${plural(bounds.sites, 'site')}, ${plural(bounds.tokens, 'token')}, ${bounds.topology} topology`,
    Requests: bounds.requests === 'unbounded' ? 'unbounded' : `up to ${formatCount(bounds.requests)} a site`,
    Channels: describeChannels(bounds),
    Fairness: bounds.fairness,
    Symmetry: bounds.reduction ? "states that differ only in the sites' names count once" : 'not used',
  };
  return (
    <Card name="bounds" title="What the verdict covers">
      <div class="card-body">
        <dl class="facts">
          {Object.entries(facts).map(([name, value]) => [<dt>{name}</dt>, <dd>{value}</dd>])}
          {ignored.length > 0 && <dt>Ignored</dt>}
          {ignored.length > 0 && (
            <dd>
              {ignored.map(({ line, text }) => (
                <p>
                  <code>{text}</code> <LineLink line={line} />
                </p>
              ))}
            </dd>
          )}
        </dl>
      </div>
    </Card>
  );
}
