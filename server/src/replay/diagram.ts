// The space-time diagram for print: a lane a site, and a column a step.
import { EVENT_KINDS, type Trace } from '../protocol/trace';
import { eventAt, eventCount, type TraceMessage } from '../trace';
import { clocksIn, isAtSite } from './causality';
import { activeSites, bandsIn, eventsIn, type LaneWindow, messagesIn, type Phase, positionOfEvent } from './lanes';
import { isGossip, type MessageLook, messageLooks } from './message-looks';
import { type Picture, type Point, type Shape, type Style, textWidth } from './shapes';

/** TeX cannot measure more than 16,383 points. */
export const MOST_DIAGRAM_STEPS = 200;
const MOST_LANES = 16;
const [PITCH, LANE, TOP, SMALL, NAME] = [26, 46, 18, 7, 9];

const ARROWS: Record<MessageLook, Style> = {
  token: { stroke: 'amber', weight: 1.6 },
  'asking-1': { stroke: 'blue', weight: 0.9 },
  'asking-2': { stroke: 'violet', weight: 0.9, dashes: 'dashed' },
  'asking-3': { stroke: 'green', weight: 0.9, dashes: 'dotted' },
  'asking-4': { stroke: 'ink', weight: 0.9 },
  'gossip-1': { stroke: 'teal', weight: 0.5, dashes: 'dashed' },
  'gossip-2': { stroke: 'red', weight: 0.6, dashes: 'dotted' },
  'gossip-3': { stroke: 'faint', weight: 0.5 },
};
const BANDS: Record<Phase, { label: string; half: number; style: Style }> = {
  hungry: { label: 'hungry', half: 3.5, style: { stroke: 'blue', weight: 0.4, fill: 'blue', opacity: 0.12 } },
  eating: { label: 'eating', half: 3.5, style: { fill: 'green' } },
  holding: { label: 'idle holder', half: 1.5, style: { fill: 'gold' } },
  crashed: { label: 'crashed', half: 3.5, style: { stroke: 'red', weight: 0.8, dashes: 'dotted', fill: 'paper' } },
};

export interface DiagramOptions extends LaneWindow {
  /** Writes each event's vector clock beside it. */
  clocks?: boolean;
}

export function diagramOf(trace: Trace, title: string, options: DiagramOptions): Picture {
  const diagram = new Diagram(trace, options);
  const shapes = [diagram.lanes(), diagram.messages(), diagram.events(), diagram.landmarks(), diagram.legend()].flat();
  return { title, width: Math.ceil(diagram.width), height: Math.ceil(diagram.bottom), shapes };
}

const shortened = (text: string, length: number): string =>
  [...text].length <= length ? text : `${[...text].slice(0, length - 1).join('')}…`;

const cross = ({ x, y }: Point): Shape[] =>
  [3, -3].map((arm) => ({
    kind: 'line',
    from: { x: x - 3, y: y - arm },
    to: { x: x + 3, y: y + arm },
    style: { stroke: 'red', weight: 1.2 },
  }));

class Diagram {
  /** These two grow as captions are added below the lanes. */
  width: number;
  bottom: number;
  private readonly sites: number[];
  private readonly left: number;
  private readonly pitch: number;
  private readonly clocks: Map<number, string>;

  constructor(
    private readonly trace: Trace,
    private readonly window: DiagramOptions,
  ) {
    this.sites = trace.sites.length <= MOST_LANES ? [...trace.sites.keys()] : activeSites(trace, window);
    const clocks = window.clocks ? [...clocksIn(trace, window)] : [];
    this.clocks = new Map(clocks.map(([event, clock]) => [event, `(${clock.join(',')})`]));
    this.pitch = Math.min(76, Math.max(PITCH, ...[...this.clocks.values()].map((text) => textWidth(text, SMALL - 1))));
    this.left = 12 + Math.max(0, ...this.sites.map((site) => textWidth(shortened(trace.sites[site], 20), NAME)));
    this.width = this.x(window.last) + 8;
    this.bottom = TOP + LANE * (this.sites.length - 1) + 30;
  }

  lanes(): Shape[] {
    const { trace, window } = this;
    const lanes = this.sites.flatMap((site): Shape[] => [
      {
        kind: 'line',
        from: this.at(window.first, site),
        to: this.at(window.last, site),
        style: { stroke: 'faint', weight: 0.5 },
      },
      {
        kind: 'text',
        at: { x: this.left - 6, y: this.y(site) },
        text: shortened(trace.sites[site], 20),
        colour: 'ink',
        size: NAME,
        align: 'end',
      },
    ]);
    const bands = bandsIn(trace, window, this.sites).map(({ site, phase, start, end }) =>
      band(phase, this.x(start), this.x(end), this.y(site)),
    );
    const steps = eventsIn(window).map((event): Shape => ({
      kind: 'text',
      at: { x: this.x(positionOfEvent(event)), y: 7 },
      text: `${event + 1}`,
      colour: 'faint',
      size: SMALL,
      align: 'middle',
    }));
    return [...lanes, ...bands, ...steps];
  }

  messages(): Shape[] {
    const labelled = new Set<string>();
    const shown = messagesIn(this.trace, this.window).filter(({ from, to }) =>
      [from, to].every((site) => this.sites.includes(site)),
    );
    return shown.flatMap((message) => {
      const style = ARROWS[messageLooks(this.trace).get(message.type)!];
      const { from, to, arrives } = this.pathOf(message);
      const shapes: Shape[] = [{ kind: 'line', from, to, hasHead: arrives && !message.lost, style }];
      if (arrives && message.lost) shapes.push(...cross(to));
      // One arrow of a broadcast names them all.
      const key = `${message.sentBy} ${message.label}`;
      if (isGossip(message) || labelled.has(key)) return shapes;
      const label = labelAlong(from, to, message, style);
      if (label) labelled.add(key);
      return label ? [...shapes, label] : shapes;
    });
  }

  events(): Shape[] {
    const { trace } = this;
    return eventsIn(this.window).flatMap((event): Shape[] => {
      if (!isAtSite(trace, event)) return [];
      const [kind, at] = [
        EVENT_KINDS[trace.events.kind[event]],
        this.at(positionOfEvent(event), trace.events.site[event]),
      ];
      const style: Style = { stroke: 'ink', weight: 0.8, fill: kind === 'deliver' ? 'ink' : 'paper' };
      const mark: Shape[] = kind === 'crash' ? cross(at) : [{ kind: 'dot', at, radius: 2.2, style }];
      const text = this.clocks.get(event);
      if (!text) return mark;
      return [
        ...mark,
        {
          kind: 'text',
          at: { x: at.x, y: at.y + (this.talksDownwards(event) ? -9 : 9) },
          text,
          colour: 'ink',
          size: SMALL - 1,
          align: 'middle',
        },
      ];
    });
  }

  landmarks(): Shape[] {
    const { violations, cycleStart } = this.trace;
    const repeats = cycleStart !== null && cycleStart < eventCount(this.trace);
    const marks = [
      ...(repeats ? [{ cursor: cycleStart, text: 'repeats for ever from here', colour: 'violet' as const }] : []),
      ...violations.map(({ cursor, property }) => ({ cursor, text: `violation: ${property}`, colour: 'red' as const })),
    ];
    return marks
      .filter(({ cursor }) => cursor >= this.window.first && cursor <= this.window.last)
      .flatMap(({ cursor, text, colour }): Shape[] => {
        const [x, y] = [this.x(cursor), (this.bottom += 10) - 5];
        const fitsLeft = x - 3 > textWidth(text, SMALL);
        if (!fitsLeft) this.width = Math.max(this.width, x + 6 + textWidth(text, SMALL));
        return [
          {
            kind: 'line',
            from: { x, y: TOP - 4 },
            to: { x, y: y + 3 },
            style: { stroke: colour, weight: 0.7, dashes: 'dashed' },
          },
          {
            kind: 'text',
            at: { x: x + (fitsLeft ? -3 : 3), y },
            text,
            colour,
            size: SMALL,
            align: fitsLeft ? 'end' : 'start',
          },
        ];
      });
  }

  legend(): Shape[] {
    const { trace, window } = this;
    const phases = new Set(bandsIn(trace, window, this.sites).map(({ phase }) => phase));
    const types = new Set(messagesIn(trace, window).map(({ type }) => type));
    const items: [string, (at: Point) => Shape][] = [];
    for (const phase of phases) items.push([BANDS[phase].label, ({ x, y }) => band(phase, x, x + 14, y)]);
    for (const [type, look] of messageLooks(trace))
      if (types.has(type))
        items.push([
          type,
          (from) => ({ kind: 'line', from, to: { ...from, x: from.x + 14 }, hasHead: true, style: ARROWS[look] }),
        ]);
    let x = Infinity;
    return items.flatMap(([text, sample]): Shape[] => {
      const length = 26 + textWidth(text, SMALL);
      if (x + length > this.width) [x, this.bottom] = [this.left, this.bottom + 12];
      const at = { x, y: this.bottom - 7 };
      this.width = Math.max(this.width, (x += length));
      return [
        sample(at),
        { kind: 'text', at: { ...at, x: at.x + 17 }, text, colour: 'ink', size: SMALL, align: 'start' },
      ];
    });
  }

  /** Whether most of the event's arrows are below its lane, so that its clock is best above. */
  private talksDownwards(index: number): boolean {
    const { messages } = this.trace;
    const { kind, site, subject, sent } = eventAt(this.trace, index);
    const partners = [...(kind === 'deliver' ? [messages.from[subject]] : []), ...sent.map((id) => messages.to[id])];
    return partners.reduce((sum, partner) => sum + Math.sign(partner - site), 0) > 0;
  }

  /** Cut at the edges of the window. A lost message gets part of the way, and one to its own sender is a slope. */
  private pathOf(message: TraceMessage): { from: Point; to: Point; arrives: boolean } {
    const { first, last } = this.window;
    const [start, end] = [message.sentBy ?? -1, message.endedBy ?? eventCount(this.trace) + 1].map(positionOfEvent);
    const [sender, receiver] = [this.y(message.from) - (message.from === message.to ? 10 : 0), this.y(message.to)];
    const pointAt = (position: number): Point => ({
      x: this.x(position),
      y: sender + ((receiver - sender) * (message.lost ? 0.65 : 1) * (position - start)) / (end - start),
    });
    const [from, to] = [pointAt(Math.max(start, first)), pointAt(Math.min(end, last))];
    const arrives = end <= last;
    // The head stops at the rim of the event's dot.
    const back = arrives && !message.lost ? 2.6 / Math.hypot(to.x - from.x, to.y - from.y) : 0;
    return { from, to: { x: to.x - back * (to.x - from.x), y: to.y - back * (to.y - from.y) }, arrives };
  }

  private x(position: number): number {
    return this.left + (position - this.window.first) * this.pitch;
  }

  private y(site: number): number {
    return TOP + 8 + LANE * this.sites.indexOf(site);
  }

  private at(position: number, site: number): Point {
    return { x: this.x(position), y: this.y(site) };
  }
}

function band(phase: Phase, left: number, right: number, y: number): Shape {
  const { half, style } = BANDS[phase];
  return { kind: 'box', from: { x: left, y: y - half }, to: { x: right, y: y + half }, style };
}

/** Above the arrow, between its first two lanes. Its contents are left out if they do not fit. */
function labelAlong(from: Point, to: Point, { label, type }: TraceMessage, style: Style): Shape | undefined {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  const share = Math.min(1, LANE / Math.abs(dy));
  const text = [label, type].find((one) => textWidth(one, SMALL) < share * length - 6);
  if (!text) return undefined;
  const at = { x: from.x + (dx * share) / 2 + (5 * dy) / length, y: from.y + (dy * share) / 2 - (5 * dx) / length };
  const angle = (180 * Math.atan2(dy, dx)) / Math.PI;
  return { kind: 'text', at, text, colour: style.stroke!, size: SMALL, align: 'middle', angle };
}
