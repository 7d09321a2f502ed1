import type { VNode } from 'preact';
import type { Element, Explanation } from '../../../server/src/protocol/explain';
import { Card, Mark, Toggle, type Tone } from '../shared/controls';
import { classes } from '../shared/format';
import { useRemembered } from '../shared/host';
import { LETTERS, type Pair, pointName } from './choice';
import { KindName } from './links';
import { type Condition, conditionsOn, unionOf } from './sets';
import { SourceLink } from './source';

const MOST_ELEMENTS = 24;
const SCOPES = ['Points', 'Whole columns'] as const;

export function Bernstein({ explained, pair }: { explained: Explanation; pair: Pair }): VNode {
  const { points, axes } = explained;
  const [scope, setScope] = useRemembered<(typeof SCOPES)[number]>('scope', 'Points');
  const isAcross = points[pair[0]].x !== points[pair[1]].x;
  const hasColumns = axes.length > 1 && isAcross;
  const isWhole = hasColumns && scope === 'Whole columns';
  const sets = pair.map((point) =>
    isWhole ? unionOf(points.filter(({ x }) => x === points[point].x)) : points[point],
  );
  const conditions = conditionsOn(sets[0], sets[1]);
  const clashes = (...kinds: Condition['kind'][]): Element[] =>
    conditions.filter(({ kind }) => kinds.includes(kind)).flatMap(({ shared }) => shared);
  const named = isWhole ? { ...explained, axes: [axes[0]] } : explained;
  return (
    <Card
      name="bernstein"
      title="Bernstein's conditions"
      tools={hasColumns && <Toggle label="Compare" options={SCOPES} value={scope} onChange={setScope} />}
    >
      <div class="card-body">
        <div class="iterations">
          {sets.map(({ reads, writes }, at) => (
            <section aria-label={['Earlier iteration', 'Later iteration'][at]}>
              <h3>
                <span class="badge">{LETTERS[at]}</span> <code>{pointName(named, pair[at])}</code>
              </h3>
              <dl class="facts">
                <dt>Reads, R({LETTERS[at]})</dt>
                <Elements explained={explained} set={reads} marked={clashes(at === 0 ? 'anti' : 'flow')} />
                <dt>Writes, W({LETTERS[at]})</dt>
                <Elements explained={explained} set={writes} marked={clashes(at === 0 ? 'flow' : 'anti', 'output')} />
              </dl>
            </section>
          ))}
        </div>
        <ul class="conditions" aria-label="Conditions">
          {conditions.map(({ kind, formula, shared }) => (
            <li>
              <Mark tone={toneOf(shared)}>{shared.length > 0 ? 'fails' : 'holds'}</Mark>
              <KindName kind={kind} />
              <dl>
                <dt>{formula} =</dt>
                <Elements explained={explained} set={shared} marked={shared} />
              </dl>
            </li>
          ))}
        </ul>
        <p class="muted">{conclusion(clashes('flow', 'anti', 'output'), isAcross, axes[0].name)}</p>
      </div>
    </Card>
  );
}

function toneOf(shared: Element[]): Tone {
  if (shared.length === 0) return 'good';
  return shared.every(({ isReduction }) => isReduction) ? 'info' : 'bad';
}

function conclusion(shared: Element[], isAcross: boolean, index: string): string {
  if (shared.length === 0) return 'All three intersections are empty, so nothing listed here keeps these two in order.';
  if (!isAcross)
    return `These two must run in order, but they lie in one iteration of ${index}: this loop does not carry that.`;
  if (toneOf(shared) === 'info') return 'They share only what a reduction accumulates, so either may run first.';
  return 'An intersection is not empty, so these two must run in order.';
}

/** The marked elements come first, so that a long set never hides them. */
function Elements({ explained, set, marked }: { explained: Explanation; set: Element[]; marked: Element[] }): VNode {
  const cells = new Set(marked.map(({ cell }) => cell));
  const ordered = set.toSorted((a, b) => Number(cells.has(b.cell)) - Number(cells.has(a.cell)));
  return (
    <dd class="elements">
      {set.length === 0 && <span class="muted">∅</span>}
      {ordered.slice(0, MOST_ELEMENTS).map((element) => (
        <span class={classes('element', cells.has(element.cell) && `shared ${toneOf([element])}`)}>
          <SourceLink at={explained.accesses[element.access]} text={element.name} />
        </span>
      ))}
      {set.length > MOST_ELEMENTS && <span class="muted">and {set.length - MOST_ELEMENTS} more</span>}
    </dd>
  );
}
