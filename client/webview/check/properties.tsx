import type { VNode } from 'preact';
import type { CheckReport, Induction, PropertyVerdict } from '../../../server/src/protocol/check';
import { Button, Card, Mark } from '../shared/controls';
import { classes, plural } from '../shared/format';
import { post } from '../shared/host';
import type { CheckRequest } from './messages';
import { Reachability } from '../shared/reachability';
import { TONES } from './verdict';

const send = post<CheckRequest>;

const RESULTS = { holds: 'holds', violated: 'violated', incomplete: 'not decided' };
const INDUCTION_RESULTS = { holds: 'kept by every step', violated: 'not kept', incomplete: 'not decided' };

export function Properties({ report }: { report: CheckReport }): VNode {
  const { induction } = report;
  const rank = ({ result }: PropertyVerdict): number => ['violated', 'incomplete', 'holds'].indexOf(result);
  return (
    <Card name="properties" title="Properties">
      <ul>
        {report.properties
          .toSorted((a, b) => rank(a) - rank(b))
          .map((property) => (
            <li class="property" aria-label={property.name}>
              <header>
                <strong>{property.name}</strong>
                <Mark tone={TONES[property.result]}>{(induction ? INDUCTION_RESULTS : RESULTS)[property.result]}</Mark>
              </header>
              {property.result === 'violated' && (
                <Counterexample
                  verdict={property}
                  induction={induction?.counterexamples.find((found) => found.property === property.name)}
                />
              )}
            </li>
          ))}
      </ul>
    </Card>
  );
}

interface CounterexampleProps {
  verdict: PropertyVerdict;
  induction: Induction['counterexamples'][number] | undefined;
}

function Counterexample({ verdict: { name, message, steps, cycleStart }, induction }: CounterexampleProps): VNode {
  const repeats = (step: number): boolean => cycleStart !== null && step >= cycleStart;
  return (
    <div class="counterexample">
      <p>{message}</p>
      {induction?.rule && <StartState induction={induction} />}
      <details open={steps.length <= 8}>
        <summary>
          {plural(steps.length, 'step')}
          {repeats(steps.length - 1) && `; from step ${cycleStart! + 1} on, they repeat for ever`}
        </summary>
        <ol>
          {steps.map((step, index) => (
            <li class={classes(repeats(index) && 'repeats')}>
              <code>{step}</code>
            </li>
          ))}
        </ol>
      </details>
      <div class="tools">
        <Button label="Replay" icon="play" look="primary" onClick={() => send({ type: 'replay', property: name })} />
        <Button label="Save as scenario" icon="save" onClick={() => send({ type: 'saveScenario', property: name })} />
      </div>
    </div>
  );
}

function StartState({
  induction: { rule, state, reachable },
}: {
  induction: Induction['counterexamples'][number];
}): VNode {
  return (
    <>
      <p>
        The chosen invariants hold in the state below, and <code>{rule}</code> breaks this one.{' '}
        <Reachability reachable={reachable} />
      </p>
      <ul class="start-state" aria-label="The state before the step">
        {state.map((line) => (
          <li>
            <code>{line}</code>
          </li>
        ))}
      </ul>
    </>
  );
}
