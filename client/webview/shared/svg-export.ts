import { inEditor, post } from './host';
import type { SaveSvgRequest } from './messages';

const SVG = 'http://www.w3.org/2000/svg';
const LEGEND_ROW = 20;
const TITLE_ROW = 24;

/** Each with the value that goes without saying. */
const STYLES = {
  fill: '',
  'fill-opacity': '1',
  stroke: 'none',
  'stroke-width': '1px',
  'stroke-opacity': '1',
  'stroke-dasharray': 'none',
  'stroke-linecap': 'butt',
  'stroke-linejoin': 'miter',
  opacity: '1',
};
const TEXT_STYLES = {
  ...STYLES,
  'font-size': '',
  'font-weight': '400',
  'text-anchor': 'start',
  'paint-order': 'normal',
};

/** Saves the `svg.figure` of the card named `figure`. */
export async function saveFigure(figure: string, title?: string): Promise<void> {
  const card = document.querySelector(`[data-card="${figure}"]`)!;
  card.querySelector<HTMLElement>('[aria-expanded=false]')?.click();
  // A card that was folded has drawn itself by the next frame.
  await new Promise(requestAnimationFrame);
  const svg = cardToSvg(card, title);
  if (inEditor) return post<SaveSvgRequest>({ type: 'saveSvg', figure, svg });
  const link = document.createElement('a');
  link.href = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  link.download = `${figure}.svg`;
  link.click();
}

/** A figure for print: on white in every theme, with its legend, and with styles as plain attributes. */
function cardToSvg(card: Element, title: string | undefined): string {
  const figure = card.querySelector('svg.figure')!.cloneNode(true) as SVGSVGElement;
  const paper = document.body.appendChild(document.createElement('div'));
  paper.className = 'paper';
  paper.append(figure);
  for (const element of figure.querySelectorAll('.screen-only')) element.remove();
  const width = figure.width.baseVal.value;
  const height = appendLegend(figure, card, width, figure.height.baseVal.value);
  const top = title ? TITLE_ROW : 0;
  if (title) figure.appendChild(create('text', { x: 8, y: -6, class: 'figure-title' })).textContent = title;
  const elements = [...figure.querySelectorAll('*')];
  elements.filter(({ tagName }) => !['g', 'svg', 'title'].includes(tagName)).forEach(inlineStyles);
  for (const element of [figure, ...elements])
    for (const name of ['class', 'role', 'tabindex']) element.removeAttribute(name);
  figure.prepend(create('rect', { y: -top, width, height: height + top, fill: 'white' }));
  setAttributes(figure, {
    height: height + top,
    viewBox: `0 ${-top} ${width} ${height + top}`,
    'font-family': 'Helvetica, Arial, sans-serif',
  });
  paper.remove();
  // XML has no way to write most control characters.
  return `${new XMLSerializer().serializeToString(figure).replace(/\p{Cc}/gu, ' ')}\n`;
}

/** Returns the height of the figure with the legend below it. */
function appendLegend(figure: SVGSVGElement, card: Element, width: number, top: number): number {
  let [x, y] = [8, top];
  for (const item of card.querySelectorAll('.legend li')) {
    const label = create('text', { x: 16, y: 4, class: 'axis-label' });
    label.textContent = item.textContent;
    const group = figure.appendChild(create('g', {}));
    group.append(...item.querySelector('svg')!.cloneNode(true).childNodes, label);
    const length = 40 + label.getComputedTextLength();
    if (x + length > width) [x, y] = [8, y + LEGEND_ROW];
    group.setAttribute('transform', `translate(${x + 12},${y + LEGEND_ROW / 2})`);
    x += length;
  }
  return y + LEGEND_ROW + 4;
}

function inlineStyles(element: Element): void {
  const computed = getComputedStyle(element);
  for (const [name, usual] of Object.entries(element.tagName === 'text' ? TEXT_STYLES : STYLES)) {
    const value = computed.getPropertyValue(name);
    if (value !== usual) element.setAttribute(name, value);
  }
}

function create<Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes: object): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS(SVG, tag);
  setAttributes(element, attributes);
  return element;
}

function setAttributes(element: Element, attributes: object): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}
