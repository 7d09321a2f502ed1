import type { ComponentChildren, VNode } from 'preact';
import { clauseTexts, RACE_LABELS, reasonOf } from '../../../server/src/loops/report';
import type { LoopReport, Race } from '../../../server/src/protocol/loops';
import { Banner, type Tone } from '../shared/controls';
import { linesOf, Prose, reveal, sentence } from './source';

const TONES = {
  parallel: 'good',
  conditional: 'unsure',
  carried: 'info',
  unknown: 'unsure',
  none: 'good',
  proven: 'bad',
  possible: 'unsure',
} satisfies Record<string, Tone>;

export function Verdict({ loop }: { loop: LoopReport }): VNode {
  const { index, verdict, race, races, conditions, assumptions } = loop;
  const stated = conditions.flatMap(({ fact }) => fact ?? []).join('; ');
  const clauses = clauseTexts(loop.clauses);
  const facts: Record<string, ComponentChildren[]> = {
    Races: races.map((found) => <RaceText race={found} />),
    Conditions: conditions.map(({ text }) => <Prose text={text} />),
    'To say so': stated ? [<code>tokenloop: assume {stated}</code>] : [],
    Assumed: assumptions.map((text) => <Prose text={text} />),
    Clauses: clauses.length > 0 ? [<code>{clauses.join(' ')}</code>] : [],
  };
  const listed = Object.entries(facts).filter(([, items]) => items.length > 0);
  const title = `Loop${index ? ` over ${index}` : ''}: ${race ? RACE_LABELS[race] : verdict}`;
  return (
    <Banner tone={TONES[race ?? verdict]} title={title}>
      <p>
        {race && races.length === 0 && `Without its directive, the loop is ${verdict}. `}
        <Prose text={reasonOf(loop)} />
      </p>
      {listed.length > 0 && (
        <dl class="facts">
          {listed.map(([name, items]) => [
            <dt>{name}</dt>,
            <dd>
              {items.map((item) => (
                <p>{item}</p>
              ))}
            </dd>,
          ])}
        </dl>
      )}
    </Banner>
  );
}

function RaceText({ race: { message, source, sink } }: { race: Race }): VNode {
  return (
    <>
      <Prose text={sentence(message)} />{' '}
      <button class="link" onClick={() => reveal(source, sink)}>
        {linesOf([source, sink])}
      </button>
    </>
  );
}
