import { COLOURS, DASHES, type Picture, type Point, rounded, type Shape, type Style } from './shapes';

/** XML has no way to write most control characters. */
const escaped = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ').replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function element(tag: string, attributes: Record<string, string | number | undefined>, content?: string): string {
  const written = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : ` ${name}="${typeof value === 'number' ? Number(value.toFixed(2)) : value}"`,
  );
  return `<${tag}${written.join('')}${content === undefined ? '/>' : `>${content}</${tag}>`}`;
}

function paint({ stroke, fill, opacity, weight, dashes }: Style): Record<string, string | number | undefined> {
  return {
    fill: fill ? `#${COLOURS[fill]}` : 'none',
    'fill-opacity': opacity,
    stroke: stroke && `#${COLOURS[stroke]}`,
    'stroke-width': weight,
    'stroke-dasharray': dashes && DASHES[dashes].join(' '),
  };
}

const pair = ({ x, y }: Point): string => `${rounded(x)},${rounded(y)}`;

function arrow(from: Point, to: Point, style: Style): string {
  const size = 4.5 + 1.5 * (style.weight ?? 1);
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [dx, dy] = [(size * (to.x - from.x)) / length, (size * (to.y - from.y)) / length];
  const at = (back: number, aside: number): string =>
    pair({ x: to.x - back * dx + aside * dy, y: to.y - back * dy - aside * dx });
  return (
    element('path', { d: `M${pair(from)}L${at(0.8, 0)}`, ...paint(style) }) +
    element('path', { d: `M${pair(to)}L${at(1, 0.4)}L${at(1, -0.4)}Z`, ...paint({ fill: style.stroke }) })
  );
}

function draw(shape: Shape): string {
  switch (shape.kind) {
    case 'line': {
      const { from, to, hasHead, style } = shape;
      return hasHead ? arrow(from, to, style) : element('path', { d: `M${pair(from)}L${pair(to)}`, ...paint(style) });
    }
    case 'box': {
      const { from, to, style } = shape;
      return element('rect', { x: from.x, y: from.y, width: to.x - from.x, height: to.y - from.y, ...paint(style) });
    }
    case 'dot':
      return element('circle', { cx: shape.at.x, cy: shape.at.y, r: shape.radius, ...paint(shape.style) });
    case 'text': {
      const { at, text, colour, size, align, angle } = shape;
      const transform = angle ? `rotate(${rounded(angle)} ${pair(at)})` : undefined;
      const look = { fill: `#${COLOURS[colour]}`, 'font-size': size, 'text-anchor': align, transform };
      return element('text', { x: at.x, y: at.y + 0.35 * size, ...look }, escaped(text));
    }
  }
}

export function toSvg({ title, width, height, shapes }: Picture): string {
  const content = [
    element('title', {}, escaped(title)),
    element('rect', { width, height, fill: 'white' }),
    ...shapes.map(draw),
  ];
  const frame = { width: `${width}pt`, height: `${height}pt`, viewBox: `0 0 ${width} ${height}` };
  const attributes = { xmlns: 'http://www.w3.org/2000/svg', ...frame, 'font-family': 'Helvetica, Arial, sans-serif' };
  return `${element('svg', attributes, `\n${content.join('\n')}\n`)}\n`;
}
