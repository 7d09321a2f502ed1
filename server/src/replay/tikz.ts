import { COLOURS, DASHES, type Picture, type Point, rounded, type Shape, type Style } from './shapes';

const SPELLED: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '…': '\\dots{}',
};
const ANCHORS = { start: 'west', middle: 'center', end: 'east' };

/** A name must never become a command. */
const escaped = (text: string): string =>
  text.replace(/\p{Cc}/gu, ' ').replace(/[\\~^<>|\u2026{}$&#_%]/g, (sign) => SPELLED[sign] ?? `\\${sign}`);

const pair = ({ x, y }: Point): string => `(${rounded(x)},${rounded(y)})`;

function options({ stroke, fill, opacity, weight, dashes }: Style, ...others: string[]): string {
  return [
    stroke && `draw=tl-${stroke}, line width=${weight ?? 1}pt`,
    fill && `fill=tl-${fill}`,
    opacity && `fill opacity=${opacity}`,
    dashes && `dash pattern=on ${DASHES[dashes][0]}pt off ${DASHES[dashes][1]}pt`,
    ...others,
  ]
    .filter(Boolean)
    .join(', ');
}

function draw(shape: Shape): string {
  switch (shape.kind) {
    case 'line':
      return `\\path[${options(shape.style, shape.hasHead ? '-latex' : '')}] ${pair(shape.from)} -- ${pair(shape.to)};`;
    case 'box':
      return `\\path[${options(shape.style)}] ${pair(shape.from)} rectangle ${pair(shape.to)};`;
    case 'dot':
      return `\\path[${options(shape.style)}] ${pair(shape.at)} circle[radius=${shape.radius}pt];`;
    case 'text': {
      const { at, text, colour, size, align, angle } = shape;
      const font = `font=\\fontsize{${size}}{${size}}\\selectfont`;
      const turn = angle ? `, rotate=${rounded(-angle)}` : '';
      return `\\node[text=tl-${colour}, ${font}, anchor=${ANCHORS[align]}${turn}] at ${pair(at)} {${escaped(text)}};`;
    }
  }
}

/** One `tikzpicture` to `\input`, which needs no TikZ library. */
export function toTikz({ title, shapes }: Picture): string {
  return [
    `% ${escaped(title)}. Needs \\usepackage{tikz}.`,
    '\\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0pt]',
    ...Object.entries(COLOURS).map(([name, hex]) => `  \\definecolor{tl-${name}}{HTML}{${hex}}`),
    ...shapes.map((shape) => `  ${draw(shape)}`),
    '\\end{tikzpicture}',
    '',
  ].join('\n');
}
