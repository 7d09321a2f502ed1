// A summary of loops as the rows of a tree.
import { posix } from 'node:path';
import type {
  FixLocation,
  LoopLocation,
  LoopSummary,
  NestSummary,
  ObstacleSummary,
} from '../../../server/src/protocol/advice';

export interface Row {
  label: string;
  description?: string;
  /** Sentences, with code in backticks. */
  tooltip?: string;
  /** The name of a codicon. */
  icon?: string;
  place?: LoopLocation;
  fix?: FixLocation;
  children?: Row[];
  isExpanded?: boolean;
}

const VERDICT_ICONS = { parallel: 'pass', conditional: 'question', carried: 'circle-slash', unknown: 'question' };
const OBSTACLE_ICONS = { call: 'symbol-function', condition: 'question', dependence: 'circle-slash', other: 'warning' };

const percent = (share: number): string => (share < 0.01 ? 'under 1%' : `${Math.round(100 * share)}%`);
const placeName = ({ path, line }: LoopLocation): string =>
  `${decodeURIComponent(posix.basename(path.split('#')[0]))}:${line}`;
const more = (count: number): Row[] => (count > 0 ? [{ label: `and ${count.toLocaleString('en')} more` }] : []);

function nestRow(nest: NestSummary, threads: number): Row {
  const { gain, share, verdict, advice, fix } = nest;
  const saving = gain > 0 ? ` On ${threads} threads its fix would likely save ${percent(gain)} of all the work.` : '';
  return {
    label: nest.function || nest.header,
    description: `${gain > 0 ? `saves ${percent(gain)}` : `${percent(share)} of work, ${verdict}`} · ${placeName(nest)}`,
    tooltip: `\`${nest.header}\` at ${placeName(nest)} is ${verdict}, and does ${percent(share)} of the work.${saving}\n${advice}`,
    icon: fix && gain > 0 ? 'rocket' : VERDICT_ICONS[verdict],
    place: nest,
    fix,
  };
}

function obstacleRow({ kind, title, advice, share, loopCount, loops, fix }: ObstacleSummary): Row {
  const blocked = loops.map((loop) => ({ label: placeName(loop), description: loop.header, place: loop }));
  return {
    label: title.replaceAll('`', ''),
    description: `${percent(share)} of work`,
    tooltip: `${title}, with ${percent(share)} of the work.\n${advice}`,
    icon: OBSTACLE_ICONS[kind],
    fix,
    children: [...blocked, ...more(loopCount - loops.length)],
  };
}

export function rowsOf({ nests, obstacles, omitted, threads }: LoopSummary): Row[] {
  const sections = {
    'Nests, by likely gain': [...nests.map((nest) => nestRow(nest, threads)), ...more(omitted.nests)],
    'Obstacles, by blocked work': [...obstacles.map(obstacleRow), ...more(omitted.obstacles)],
  };
  return Object.entries(sections).flatMap(([label, children]) =>
    children.length > 0 ? [{ label, children, isExpanded: true }] : [],
  );
}
