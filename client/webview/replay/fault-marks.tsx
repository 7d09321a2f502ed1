// What goes wrong in a network has one shape each, in both drawings: a crash, a link that goes down, a lost message.
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { EVENT_KINDS, type Trace } from '../../../server/src/protocol/trace';
import { crossPath, LegendItem } from '../shared/figure';

const LABELS = { crash: 'crash', 'link-down': 'link down', lose: 'lost message' };
export type Fault = keyof typeof LABELS;

export const isFault = (kind: string): kind is Fault => kind in LABELS;

export function FaultMark({ fault, size = 4 }: { fault: Fault; size?: number }): VNode {
  if (fault === 'crash') return <path class="fault-mark crash" d={crossPath(size)} />;
  const slash = (x: number): string => `M${x + 0.4 * size},${-size}l${-0.8 * size},${2 * size}`;
  if (fault === 'link-down') return <path class="fault-mark link-down" d={slash(-0.5 * size) + slash(0.5 * size)} />;
  return (
    <g class="fault-mark lose">
      <circle r={size} />
      <path d={`M${-0.7 * size},${0.7 * size}L${0.7 * size},${-0.7 * size}`} />
    </g>
  );
}

/** Those of `faults` that happen in the run. */
export function FaultLegend({ trace, faults }: { trace: Trace; faults: Fault[] }): VNode {
  const kinds = useMemo(
    () => new Set<string>([...new Set(trace.events.kind)].map((kind) => EVENT_KINDS[kind])),
    [trace],
  );
  return (
    <>
      {faults
        .filter((fault) => kinds.has(fault))
        .map((fault) => (
          <LegendItem label={LABELS[fault]}>
            <FaultMark fault={fault} />
          </LegendItem>
        ))}
    </>
  );
}
