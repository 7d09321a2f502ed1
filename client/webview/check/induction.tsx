import type { VNode } from 'preact';
import type { CheckReport } from '../../../server/src/protocol/check';
import { Card, Mark, Toggles } from '../shared/controls';

interface ChoiceProps {
  invariants: string[];
  except: string[];
  onChange: (except: string[]) => void;
}

/** At least one stays on. */
export function InvariantChoice({ invariants, except, onChange }: ChoiceProps): VNode {
  return (
    <div class="invariant-choice">
      <span class="muted">Assume and prove</span>
      <Toggles
        label="Invariants"
        options={invariants.map((name) => ({ value: name, label: name }))}
        values={invariants.filter((name) => !except.includes(name))}
        onChange={(chosen) => chosen.length > 0 && onChange(invariants.filter((name) => !chosen.includes(name)))}
      />
    </div>
  );
}

const CELLS = {
  keeps: { tone: 'good', meaning: 'keeps' },
  breaks: { tone: 'bad', meaning: 'can break' },
  undecided: { tone: 'unsure', meaning: 'is not known to keep' },
} as const;

/** The proof's cases: each rule against each invariant. */
export function RuleTable({ report: { induction, properties } }: { report: CheckReport }): VNode {
  return (
    <Card name="induction" title="Which rule keeps which invariant">
      <div class="rule-table">
        <table>
          <thead>
            <tr>
              <th>rule</th>
              {properties.map(({ name }) => (
                <th>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {induction!.rules.map(({ rule, keeps, breaks }) => (
              <tr>
                <th scope="row">
                  <code>{rule}</code>
                </th>
                {properties.map(({ name }) => {
                  const { tone, meaning } =
                    CELLS[breaks.includes(name) ? 'breaks' : keeps.includes(name) ? 'keeps' : 'undecided'];
                  return (
                    <td title={`${rule} ${meaning} ${name}`}>
                      <Mark tone={tone} />
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
