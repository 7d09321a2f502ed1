import type { VNode } from 'preact';
import type { CheckReport, Verdict as Result } from '../../../server/src/protocol/check';
import { Banner, Card, Mark, type Tone } from '../shared/controls';
import { formatCount, plural } from '../shared/format';
import { post } from '../shared/host';
import type { CheckRequest } from './messages';

export const TONES: Record<Result, Tone> = { holds: 'good', violated: 'bad', incomplete: 'unsure' };

function headline({ result, properties }: CheckReport): string {
  if (result === 'incomplete') return 'Incomplete: the search did not finish';
  if (result === 'holds') return `All ${properties.length} properties hold within these bounds`;
  const violated = properties.filter((property) => property.result === 'violated');
  return `${violated.length} of ${properties.length} properties ${violated.length === 1 ? 'is' : 'are'} violated`;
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
      {expectations.map(({ passed, text, actual }) => (
        <p>
          <Mark tone={passed ? 'good' : report.result === 'incomplete' ? 'unsure' : 'bad'} /> <code>{text}</code>{' '}
          {passed ? 'is met' : `is not met: ${actual}`}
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
                  <code>{text}</code>{' '}
                  <button class="link" onClick={() => post<CheckRequest>({ type: 'revealProblem', line })}>
                    line {line}
                  </button>
                </p>
              ))}
            </dd>
          )}
        </dl>
      </div>
    </Card>
  );
}
