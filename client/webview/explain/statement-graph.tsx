import type { VNode } from 'preact';
import type { Explanation, Link } from '../../../server/src/protocol/explain';
import { Button, Card } from '../shared/controls';
import { translate } from '../shared/geometry';
import { useSize } from '../shared/hooks';
import { saveFigure } from '../shared/svg-export';
import { layOutGraph, NODE_RADIUS } from './graph-layout';
import { describeLink, LinkArrow, LinkLegend } from './links';
import { reveal, SourceLink } from './source';

/** Past this, a graph is a tangle. */
const MOST_EDGES = 80;

const nameOf = (statement: number): string => `S${statement + 1}`;

export function StatementGraph({ explained }: { explained: Explanation }): VNode {
  const { statements } = explained;
  const edges = explained.edges
    .toSorted((a, b) => Number(a.role === 'within') - Number(b.role === 'within'))
    .slice(0, MOST_EDGES);
  const save = <Button label="Save as SVG" icon="save" look="icon" onClick={() => saveFigure('statements')} />;
  return (
    <Card name="statements" title="Statement graph" tools={save}>
      <Figure explained={explained} edges={edges} />
      <LinkLegend links={edges} />
      <ol class="statements" aria-label="Statements">
        {statements.map((statement, at) => (
          <li>
            <strong>{nameOf(at)}</strong>
            <SourceLink at={statement} text={statement.text.replace(/\s*[{;]?\s*$/, '')} />
            <span class="muted">line {statement.line}</span>
          </li>
        ))}
      </ol>
      <ul class="notes">
        {edges.some(({ distance }) => distance) && <li>A number in brackets is the distance, in iterations.</li>}
        {edges.length < explained.edges.length && (
          <li>{`Only ${MOST_EDGES} of ${explained.edges.length} edges are drawn.`}</li>
        )}
      </ul>
    </Card>
  );
}

function Figure({ explained: { statements, accesses }, edges }: { explained: Explanation; edges: Link[] }): VNode {
  const [box, { width: room }] = useSize<HTMLDivElement>();
  const { width, height, nodes, bundles } = layOutGraph(statements.length, edges, room);
  return (
    <div class="figure-box" ref={box}>
      <svg class="figure" width={width} height={height}>
        {bundles.toReversed().map(({ links, paths, label, labelAt }) => (
          <LinkArrow
            link={links[0]}
            paths={paths}
            title={links.map((link) => describeLink(link, nameOf(link.from), nameOf(link.to))).join('\n')}
            onClick={() =>
              reveal(...links.toReversed().flatMap(({ source, sink }) => [accesses[source], accesses[sink]]))
            }
          >
            <text class="centred halo" transform={translate(labelAt)}>
              {label}
            </text>
          </LinkArrow>
        ))}
        {nodes.map((node, at) => (
          <g class="statement" transform={translate(node)} onClick={() => reveal(statements[at])}>
            <title>{statements[at].text}</title>
            <circle r={NODE_RADIUS} />
            <text class="centred" y={4}>
              {nameOf(at)}
            </text>
          </g>
        ))}
      </svg>
    </div>
  );
}
