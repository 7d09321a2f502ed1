// The working of the GCD, Banerjee and exact tests, for each pair of accesses.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  banerjeeRows,
  constantOutcome,
  describeIndependence,
  describeWitness,
  gcdOutcome,
  type Pair,
  pairsOf,
  unknownOf,
  workingOf,
} from '../../../server/src/loops/report';
import type { Dependence, LoopReport, TestName, Working as Subscript } from '../../../server/src/protocol/loops';
import { Button, Card, Mark, type Tone } from '../shared/controls';
import { classes, plural } from '../shared/format';
import { Icon } from '../shared/icons';
import { linesOf, Prose, sentence, SourceLink } from './source';

const FIRST_PAIRS = 8;

export function Working({ loop }: { loop: LoopReport }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const pairs = pairsOf(loop);
  const hidden = showsAll ? 0 : Math.max(0, pairs.length - FIRST_PAIRS);
  return (
    <Card name="working" title="Dependence tests">
      {pairs.length === 0 && <p class="card-body muted">No pair of accesses came to the tests.</p>}
      {pairs.slice(0, pairs.length - hidden).map((pair, at) => (
        <PairWorking loop={loop} pair={pair} startsOpen={at === 0} />
      ))}
      {hidden > 0 && (
        <div class="pair">
          <Button label={`Show ${plural(hidden, 'more pair')}`} onClick={() => setShowsAll(true)} />
        </div>
      )}
    </Card>
  );
}

function PairWorking({ loop, pair, startsOpen }: { loop: LoopReport; pair: Pair; startsOpen: boolean }): VNode {
  const [isOpen, setOpen] = useState(startsOpen);
  const { accesses, dependences, independent } = pair;
  const [{ kind }] = [...dependences, ...independent];
  const [first, second] = kind === 'control' ? ['exit', 'ends'] : ['write', kind === 'output' ? 'write' : 'read'];
  const toneOf = ({ certain }: Dependence): Tone => (certain ? 'bad' : 'unsure');
  return (
    <section class="pair">
      <header>
        <button class="fold" aria-label="Working" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="down" />
        </button>
        <h3>
          <span class="muted">{first}</span> <SourceLink at={accesses[0]} /> <span class="muted">{second}</span>{' '}
          <SourceLink at={accesses[1]} /> <span class="muted lines">{linesOf(accesses)}</span>
        </h3>
        <span class="tools" onClick={() => setOpen(!isOpen)}>
          {dependences.length === 0 && <Mark tone="good">independent</Mark>}
          {dependences.map((found) => (
            <Mark tone={toneOf(found)}>{found.kind}</Mark>
          ))}
        </span>
      </header>
      {isOpen && (
        <div class="pair-body">
          <ul class="outcomes">
            {dependences.map((found) => (
              <li>
                <Mark tone={toneOf(found)} />
                <DependenceText dependence={found} />
              </li>
            ))}
            {independent.map((found) => (
              <li>
                <Mark tone="good" />
                <p>{describeIndependence(found)}</p>
              </li>
            ))}
          </ul>
          {kind !== 'control' && <Tests loop={loop} pair={pair} isWrites={kind === 'output'} />}
        </div>
      )}
    </section>
  );
}

function DependenceText({ dependence: { message, direction, distance, guards } }: { dependence: Dependence }): VNode {
  const vectors = ` Direction \`(${direction.join(', ')})\`, distance \`(${distance.join(', ')})\`.`;
  return (
    <p>
      <Prose text={sentence(message) + (direction.length > 1 ? vectors : '')} />
      {guards.map((guard, at) => [at === 0 ? ' It depends on ' : ' and ', <SourceLink at={guard} />])}
    </p>
  );
}

function Tests({ loop, pair, isWrites }: { loop: LoopReport; pair: Pair; isWrites: boolean }): VNode {
  const working = workingOf(pair);
  const index = unknownOf(loop, working);
  const tested = working.filter((subscript) => !constantOutcome(subscript));
  const name = (subscript: Subscript): VNode | false =>
    tested.length > 1 && <span class="muted">({working.indexOf(subscript) + 1}) </span>;
  const settledBy = (test: TestName): string[] => [
    ...new Set(
      [
        ...pair.dependences.filter(({ tests }) => tests.some((run) => run.name === test && run.result === 'dependent')),
        ...pair.independent.filter((found) => found.test === test),
      ].map(({ kind }) => kind),
    ),
  ];
  return (
    <dl class="facts tests">
      <Step name={working.length > 1 ? 'Equations' : 'Equation'} settles={[]}>
        {working.length === 0 && <p>None: there is no affine subscript to compare.</p>}
        {working.map((subscript) => (
          <p>
            {constantOutcome(subscript) ?? [
              name(subscript),
              <Prose text={subscript.equation.replace(/^.*?(?=, where |$)/, '`$&`')} />,
            ]}
          </p>
        ))}
        {tested.length > 0 && (
          <p class="muted">
            <Prose text={`\`${index}\` is the write's iteration, and \`${index}'\` the other access's.`} />
          </p>
        )}
      </Step>
      {(tested.length > 0 || settledBy('gcd').length > 0) && (
        <Step name="GCD" settles={settledBy('gcd')}>
          {tested.length === 0 && <p>No solution.</p>}
          {tested.map((subscript) => {
            const { text, divides } = gcdOutcome(subscript);
            return (
              <p>
                {name(subscript)}
                {text}: {divides ? 'there are integer solutions.' : 'there is no integer solution.'}
              </p>
            );
          })}
        </Step>
      )}
      {tested.length > 0 && (
        <Step name="Banerjee" settles={settledBy('banerjee')}>
          {tested.map((subscript) => (
            <Bounds subscript={subscript} index={index} isWrites={isWrites} name={name(subscript)} />
          ))}
        </Step>
      )}
      <Step name="Exact" settles={settledBy('exact')}>
        <Exact pair={pair} />
      </Step>
    </dl>
  );
}

function Step({ name, settles, children }: { name: string; settles: string[]; children: ComponentChildren }): VNode {
  return (
    <>
      <dt class={classes(settles.length > 0 && 'settling')}>{name}</dt>
      <dd>
        {children}
        {settles.length > 0 && <span class="tag info">settles {settles.join(' and ')}</span>}
      </dd>
    </>
  );
}

interface BoundsProps {
  subscript: Subscript;
  index: string;
  isWrites: boolean;
  name: ComponentChildren;
}

function Bounds({ subscript, index, isWrites, name }: BoundsProps): VNode {
  return (
    <table class="bounds">
      <thead>
        <tr>
          <th>{name}direction</th>
          <th class="number">least</th>
          <th class="number">most</th>
          <th>holds {subscript.constant}?</th>
        </tr>
      </thead>
      <tbody>
        {banerjeeRows(subscript, index, isWrites).map(({ order, meaning, low, high, outcome }) => (
          <tr>
            <td>
              <code>{order}</code> <span class="muted">{meaning}</span>
            </td>
            <td class="number">{low}</td>
            <td class="number">{high}</td>
            <td class={classes(outcome !== 'yes' && 'ruled-out')}>{outcome}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Exact({ pair: { dependences, independent } }: { pair: Pair }): VNode {
  const found = ({ certain, witness }: Dependence): string => {
    const values = witness && describeWitness(witness);
    return !certain ? 'neither proved nor ruled out' : values ? `witness ${values}` : 'two iterations meet';
  };
  const lines = [
    ...dependences.map((dependence) => `${dependence.kind}: ${found(dependence)}.`),
    ...independent.filter(({ test }) => test === 'exact').map(({ kind }) => `${kind}: no solution within the bounds.`),
  ];
  return (
    <>
      {lines.length === 0 && <p class="muted">Not needed.</p>}
      {lines.map((line) => (
        <p>
          <Prose text={line[0].toUpperCase() + line.slice(1)} />
        </p>
      ))}
    </>
  );
}
