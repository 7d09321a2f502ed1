import type { VNode } from 'preact';

/** Drawn on a grid of 16: [lines, filled shapes]. */
const ICONS = {
  play: ['', 'M5 3v10l8-5z'],
  pause: ['', 'M4.5 3.5h2v9h-2zM9.5 3.5h2v9h-2z'],
  stop: ['', 'M4 4h8v8H4z'],
  back: ['M10 3.5 5.5 8l4.5 4.5', ''],
  forward: ['M6 3.5 10.5 8 6 12.5', ''],
  start: ['M12 3.5 7.5 8l4.5 4.5M4 3.5v9', ''],
  end: ['M4 3.5 8.5 8 4 12.5M12 3.5v9', ''],
  down: ['M4.5 6.5 8 10l3.5-3.5', ''],
  entry: ['M9.5 2.5h4v11h-4M2 8h8M7 5l3 3-3 3', ''],
  warning: ['M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1', ''],
  branch: ['M2 11.5h12M4 11.5c4 0 3-7 7-7h3M12 2.5l2 2-2 2', ''],
  save: ['M8 2v8M4.5 6.5 8 10l3.5-3.5M2.5 11v2.5h11V11', ''],
  rerun: ['M13 8a5 5 0 1 1-1.7-3.8L13 5.7M13 2.5v3.2H9.8', ''],
  check: ['M3 8.5 6.5 12 13 4.5', ''],
  cross: ['M4 4l8 8M12 4l-8 8', ''],
  question: ['M5.5 6a2.5 2.5 0 1 1 3.7 2.2C8.4 8.6 8 9.1 8 10M8 12.7v.1', ''],
  info: ['M8 1.75a6.25 6.25 0 1 0 .01 0M8 7.5V11M8 5v.1', ''],
  plus: ['M3.5 8h9M8 3.5v9', ''],
  minus: ['M3.5 8h9', ''],
  keyboard: ['M1.5 4h13v8.5h-13zM5 10h6M4.2 7h.1M6.7 7h.1M9.2 7h.1M11.7 7h.1', ''],
} as const;

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): VNode {
  const [lines, shapes] = ICONS[name];
  return (
    <svg class="icon" width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
      <path d={lines || shapes} fill={shapes ? 'currentColor' : 'none'} />
    </svg>
  );
}
