// Pieces of SVG figures.
import type { ComponentChildren, VNode } from 'preact';
import { arrowPaths, type Curve, curveBetween } from './geometry';

interface ArrowProps {
  curve: Curve;
  /** Classes that set `color` and the line's style. */
  kind: string;
  head?: number;
  title?: string;
}

export function Arrow({ curve, kind, head = 8, title }: ArrowProps): VNode {
  const paths = arrowPaths(curve, head);
  return (
    <g class={`arrow ${kind}`}>
      {title && <title>{title}</title>}
      <path class="shaft" d={paths.shaft} />
      <path class="head" d={paths.head} />
    </g>
  );
}

/** Many arrows as two paths, which is far cheaper to lay out than an element each. */
export function ArrowBundle({ curves, kind, head }: { curves: Curve[]; kind: string; head: number }): VNode {
  const paths = curves.map((curve) => arrowPaths(curve, head));
  return (
    <g class={`arrow ${kind}`}>
      <path class="shaft" d={paths.map(({ shaft }) => shaft).join('')} />
      <path class="head" d={paths.map(({ head }) => head).join('')} />
    </g>
  );
}

export function Legend({ children }: { children: ComponentChildren }): VNode {
  return <ul class="legend">{children}</ul>;
}

/** The children are drawn around the origin, in a box 24 wide and 16 high. */
export function LegendItem({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <li>
      <svg width="24" height="16" viewBox="-12 -8 24 16" aria-hidden="true">
        {children}
      </svg>
      {label}
    </li>
  );
}

export function LegendArrow({ label, kind }: { label: string; kind: string }): VNode {
  return (
    <LegendItem label={label}>
      <Arrow curve={curveBetween({ x: -11, y: 0 }, { x: 11, y: 0 }, 0)} kind={kind} head={7} />
    </LegendItem>
  );
}

export const diamondPath = (radius: number): string => `M0,${-radius}L${radius},0L0,${radius}L${-radius},0Z`;
export const crossPath = (arm: number): string => `M${-arm},${-arm}L${arm},${arm}M${-arm},${arm}L${arm},${-arm}`;
