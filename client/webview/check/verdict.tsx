import type { VNode } from 'preact';
import type { CheckReport, Verdict as Result } from '../../../server/src/protocol/check';
import { Expectation, LineLink } from '../shared/caveats';
import { Banner, Card, type Tone } from '../shared/controls';
import { formatCount, plural } from '../shared/format';

export const TONES: Record<Result, Tone> = { holds: 'good', violated: 'bad', incomplete: 'unsure' };

function headline({ result, properties, induction }: CheckReport): string {
  const count = (wanted: Result): number => properties.filter((property) => property.result === wanted).length;
  const [violated, undecided] = [count('violated'), count('incomplete')];
  const all = plural(properties.length, 'property', 'properties');
  if (induction && result === 'holds') return 'Inductive within these bounds';
  if (induction && result === 'violated')
    return `Not inductive: ${violated} of ${plural(properties.length, 'invariant')} not kept`;
  if (result === 'holds')
    return `${properties.length > 1 ? `All ${all} hold` : `${properties[0].name} holds`} within these bounds`;
  if (result === 'incomplete') return `Incomplete: ${undecided} of ${all} not decided`;
  const rest = undecided > 0 ? `, and ${undecided} not decided` : '';
  return `${violated} of ${all} ${violated === 1 ? 'is' : 'are'} violated${rest}`;
}

const describeRequests = ({ requests }: CheckReport['bounds']): string =>
  requests === 'unbounded' ? 'unbounded requests' : `${plural(requests, 'request')} a site`;
const describeChannels = ({ channels }: CheckReport['bounds']): string => (channels === 'fifo' ? 'FIFO' : 'unordered');

const describeFaults = ({ crashes, losses, suspicions }: CheckReport['bounds']): string[] =>
  [
    crashes > 0 && plural(crashes, 'crash', 'crashes'),
    losses > 0 && plural(losses, 'lost message'),
    suspicions > 0 && plural(suspicions, 'false suspicion'),
  ].filter((fault) => fault !== false);

const TIMEOUTS = { anytime: 'may fire at any time', last: 'fire only when no other step is due' };

export function Verdict({ report }: { report: CheckReport }): VNode {
  const { bounds, stopped, expectations } = report;
  const faults = describeFaults(bounds);
  return (
    <Banner tone={TONES[report.result]} title={headline(report)}>
      <p>
        {`${plural(bounds.sites, 'site')}, ${describeRequests(bounds)}, ${describeChannels(bounds)} channels.`}
        {faults.length > 0 && ` Up to ${faults.join(', ')}.`}
      </p>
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

export function Bounds({ report: { bounds, ignored, reductions, induction } }: { report: CheckReport }): VNode {
  const faults = describeFaults(bounds);
  const facts = {
    States: induction
      ? 'all that are well typed and have the chosen invariants, reachable or not'
      : 'all that a run can reach',
    Algorithm: bounds.algorithm + (bounds.mutation ? `, mutated by ${bounds.mutation}` : ''),
    System: `${plural(bounds.sites, 'site')}, ${plural(bounds.tokens, 'token')}, ${bounds.topology} topology`,
    Requests: bounds.requests === 'unbounded' ? 'unbounded' : `up to ${formatCount(bounds.requests)} a site`,
    Channels: describeChannels(bounds),
    Faults: faults.length > 0 ? `up to ${faults.join(', ')}` : 'none',
    Timers: bounds.timeouts && TIMEOUTS[bounds.timeouts],
    Fairness: !induction && bounds.fairness,
    Symmetry: reductions?.symmetry ?? 'not used',
    'Step skipping': reductions?.skipping ?? 'not used',
  };
  return (
    <Card name="bounds" title="What the verdict covers">
      <div class="card-body">
        <dl class="facts">
          {Object.entries(facts).map(([name, value]) => value && [<dt>{name}</dt>, <dd>{value}</dd>])}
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
