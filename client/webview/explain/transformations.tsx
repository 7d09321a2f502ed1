import type { VNode } from 'preact';
import type { ForbiddingDependence, TransformationReport } from '../../../server/src/protocol/advice';
import { Button, Card, Mark } from '../shared/controls';
import { useRemembered } from '../shared/host';
import { Icon } from '../shared/icons';
import { saveFigure } from '../shared/svg-export';
import { ReorderedFigure } from './reordered-space';
import { Prose, send, sentence, SourceLink } from './source';

interface TransformationsProps {
  reports: TransformationReport[];
  /** False while the panel shows a loop as it last stood. */
  canApply: boolean;
}

/** One is unfolded at a time, so that the card has one figure to export. */
export function Transformations({ reports, canApply }: TransformationsProps): VNode {
  const [wanted, unfold] = useRemembered('transformation', '');
  const shown = reports.find(({ name }) => name === wanted) ?? reports.find(({ isLegal }) => isLegal) ?? reports[0];
  const tools = shown.space && (
    <Button
      label="Export the transformation as SVG"
      icon="save"
      look="icon"
      onClick={() => saveFigure('transformations', shown.title)}
    />
  );
  return (
    <Card name="transformations" title="Transformations" tools={tools}>
      <ul class="transformations">
        {reports.map((report) => (
          <li aria-label={report.title}>
            <button class="transformation-title" aria-pressed={report === shown} onClick={() => unfold(report.name)}>
              <Icon name={report === shown ? 'down' : 'forward'} />
              <strong>{report.title}</strong>
              <Mark tone={report.isLegal ? 'good' : report.forbiddenBy ? 'bad' : 'unsure'}>
                {report.isLegal ? 'legal' : report.forbiddenBy ? 'forbidden' : 'not offered'}
              </Mark>
            </button>
            {report === shown && <Details report={report} canApply={canApply} />}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Details({ report, canApply }: { report: TransformationReport; canApply: boolean }): VNode {
  const { title, isLegal, reason, forbiddenBy, space, preview } = report;
  return (
    <div class="transformation">
      <p>
        <Prose text={sentence(reason)} />
      </p>
      {forbiddenBy && <Forbidding dependence={forbiddenBy} />}
      {space && <ReorderedFigure space={space} />}
      {preview && (
        <details>
          <summary>The code afterwards</summary>
          <pre>{preview.after}</pre>
        </details>
      )}
      {isLegal && (
        <div class="tools">
          <Button
            label="Preview and apply"
            look="primary"
            disabled={!canApply}
            onClick={() => send({ type: 'transform', title })}
          />
        </div>
      )}
    </div>
  );
}

function Forbidding({ dependence: { source, sink, directions } }: { dependence: ForbiddingDependence }): VNode {
  return (
    <p class="muted">
      It goes from <SourceLink at={source} /> to <SourceLink at={sink} />, with directions{' '}
      <code>({directions.join(', ')})</code>
    </p>
  );
}
