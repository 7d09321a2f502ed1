import type { VNode } from 'preact';
import type { HistogramBin } from '../../../server/src/protocol/simulation';
import { formatCount, formatMeasure, plural } from './format';
import { useSize } from './hooks';

const HEIGHT = 120;
const MARGIN = { left: 44, right: 16, top: 8, bottom: 32 };
const LABEL_ROOM = 44;

/** The bins differ in length and are drawn equally wide, so each edge is labelled where there is room. */
export function WaitHistogram({ bins }: { bins: HistogramBin[] }): VNode {
  const [box, { width }] = useSize<HTMLDivElement>();
  const base = HEIGHT - MARGIN.bottom;
  const pitch = Math.min(64, (width - MARGIN.left - MARGIN.right) / bins.length);
  const most = Math.max(...bins.map(({ count }) => count));
  const stride = Math.ceil(LABEL_ROOM / pitch);
  const x = (edge: number): number => MARGIN.left + edge * pitch;
  return (
    <div class="histogram" ref={box}>
      {width > 0 && (
        <svg class="figure" width={width} height={HEIGHT} role="img" aria-label="Histogram of the waits">
          {bins.map(({ from, to, count }, bin) => {
            const height = count && Math.max(1, (count / most) * (base - MARGIN.top));
            const range = to === 0 ? 'none at all' : `${formatMeasure(from)} to ${formatMeasure(to)} ms`;
            return (
              <rect class="bin" x={x(bin) + 0.5} y={base - height} width={Math.max(pitch - 1, 0.5)} height={height}>
                <title>{`${plural(count, 'wait')} of ${range}`}</title>
              </rect>
            );
          })}
          <line class="axis-line" x1={x(0)} x2={x(bins.length)} y1={base} y2={base} />
          {[...bins.map(({ from }) => from), bins.at(-1)!.to].map(
            (edge, at) =>
              at % stride === 0 && (
                <text class="axis-label centred" x={x(bins[at]?.to === 0 ? at + 0.5 : at)} y={base + 13}>
                  {formatMeasure(edge)}
                </text>
              ),
          )}
          <text class="axis-label end" x={MARGIN.left - 6} y={MARGIN.top + 7}>
            {formatCount(most)}
          </text>
          <text class="axis-label centred" x={x(bins.length / 2)} y={base + 27}>
            wait (ms)
          </text>
        </svg>
      )}
    </div>
  );
}
