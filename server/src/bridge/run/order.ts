// Whether the sites ran the two ends of each dependence in order.
import type { Link } from './sequential';

/** `turn` orders what happens at one time. */
interface Moment {
  turn: number;
  time: number;
}

export interface Judged extends Link {
  outOfOrder: boolean;
  sourceTime: number | null;
  sinkTime: number;
}

const keyOf = (iteration: number, isWrite: boolean, element: string): string =>
  `${iteration}${isWrite ? '=' : ' '}${element}`;
const sourceKey = ({ source, kind, element }: Link): string => keyOf(source, kind !== 'anti', element);
const sinkKey = ({ sink, kind, element }: Link): string => keyOf(sink, kind !== 'flow', element);

export class OrderWatch {
  private readonly watched: Set<string>;
  private readonly firsts = new Map<string, Moment>();
  private readonly lasts = new Map<string, Moment>();
  private turn = 0;

  constructor(private readonly links: Link[]) {
    this.watched = new Set(links.map(({ element }) => element));
  }

  note(iteration: number, isWrite: boolean, element: string, time: number): void {
    if (!this.watched.has(element)) return;
    const key = keyOf(iteration, isWrite, element);
    const moment = { turn: this.turn++, time };
    if (!this.firsts.has(key)) this.firsts.set(key, moment);
    this.lasts.set(key, moment);
  }

  /** Those whose later end ran. It ran out of order unless the earlier end was over by then. */
  judge(): Judged[] {
    return this.links.flatMap((link) => {
      const [source, sink] = [this.lasts.get(sourceKey(link)), this.firsts.get(sinkKey(link))];
      if (!sink) return [];
      const outOfOrder = !source || source.turn > sink.turn;
      return [{ ...link, outOfOrder, sourceTime: source?.time ?? null, sinkTime: sink.time }];
    });
  }
}
