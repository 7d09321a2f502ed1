// Dependence arrows. The dashes tell the kind, and the weight whether the loop carries it.
import type { ComponentChildren, VNode } from 'preact';
import type { Link } from '../../../server/src/protocol/explain';
import type { DependenceKind } from '../../../server/src/protocol/loops';
import { Arrow, Legend, LegendArrow } from '../shared/figure';
import { classes } from '../shared/format';
import { arrowPaths, coordinates, curveBetween, type Point } from '../shared/geometry';

export type Paths = ReturnType<typeof arrowPaths>;

const KINDS: DependenceKind[] = ['flow', 'anti', 'output', 'control'];
const ROLES = { carried: 'carried', possible: 'not settled', reduction: 'reduction', within: 'not carried' };

export const headSize = ({ role }: Link): number => (role === 'within' ? 6 : 8);

/** A round arc that rises `height` above its ends, or hangs below if that is negative. `spread` swells it sideways. */
export function arc(start: Point, end: Point, height: number, head: number, spread = 0): Paths {
  const lean = 0.12 * (end.x - start.x) - spread;
  const [leaving, arriving] = [
    { x: start.x + lean, y: start.y - (4 / 3) * height },
    { x: end.x - lean, y: end.y - (4 / 3) * height },
  ];
  const shaft = `M${coordinates(start)}C${[leaving, arriving, end].map(coordinates).join(' ')}`;
  return { shaft, head: arrowPaths({ start, control: arriving, end }, head).head };
}

export function describeLink({ kind, name, role }: Link, from: string, to: string): string {
  const what = kind === 'control' ? 'control' : `${kind} on ${name}`;
  return `${what}, from ${from} to ${to}: ${ROLES[role]}`;
}

interface LinkArrowProps {
  link: Link;
  paths: Paths;
  title: string;
  isChosen?: boolean;
  onClick: () => void;
  children?: ComponentChildren;
}

export function LinkArrow({ link, paths, title, isChosen, onClick, children }: LinkArrowProps): VNode {
  return (
    <g class={classes('arrow link-arrow', link.kind, link.role, isChosen && 'chosen')} onClick={onClick}>
      <title>{title}</title>
      <path class="target screen-only" d={paths.shaft} />
      <path class="shaft" d={paths.shaft} />
      <path class="head" d={paths.head} />
      {children}
    </g>
  );
}

/** Only what is drawn. */
export function LinkLegend({ links }: { links: Link[] }): VNode {
  const drawn = new Set(links.map(({ kind, role }) => `${kind} ${role}`));
  return (
    <Legend>
      {Object.entries(ROLES).map(([role, label]) =>
        KINDS.filter((kind) => drawn.has(`${kind} ${role}`)).map((kind) => (
          <LegendArrow kind={`${kind} ${role}`} label={`${kind}, ${label}`} />
        )),
      )}
    </Legend>
  );
}

export function KindName({ kind }: { kind: DependenceKind }): VNode {
  return (
    <span class="kind-name">
      <svg width="26" height="12" aria-hidden="true">
        <Arrow curve={curveBetween({ x: 1, y: 6 }, { x: 25, y: 6 }, 0)} kind={`${kind} carried`} head={7} />
      </svg>
      {kind}
    </span>
  );
}
