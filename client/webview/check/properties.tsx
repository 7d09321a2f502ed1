import type { VNode } from 'preact';
import type { CheckReport, PropertyVerdict } from '../../../server/src/protocol/check';
import { Button, Card, Mark } from '../shared/controls';
import { classes, plural } from '../shared/format';
import { post } from '../shared/host';
import type { CheckRequest } from './messages';
import { TONES } from './verdict';

const send = post<CheckRequest>;

export function Properties({ report }: { report: CheckReport }): VNode {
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
                <Mark tone={TONES[property.result]}>
                  {property.result === 'incomplete' ? 'not decided' : property.result}
                </Mark>
              </header>
              {property.result === 'violated' && <Counterexample property={property} />}
            </li>
          ))}
      </ul>
    </Card>
  );
}

function Counterexample({ property: { name, message, steps, cycleStart } }: { property: PropertyVerdict }): VNode {
  const repeats = (step: number): boolean => cycleStart !== null && step >= cycleStart;
  return (
    <div class="counterexample">
      <p>{message}</p>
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
