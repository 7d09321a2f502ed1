// The network at the start of a scenario.
import type { SitePair } from '../../protocol/trace';
import type { Radio, Scenario } from '../../scenario';
import { Random } from '../random';
import { Network } from './network';

export interface Point {
  x: number;
  y: number;
}

const UNIFORM_PLACEMENTS = 200;

export const gridColumns = (sites: number): number => Math.ceil(Math.sqrt(sites));

/** `places` is empty unless the topology is radio. */
export function buildNetwork(scenario: Scenario): { network: Network; places: Point[] } {
  const size = scenario.sites.length;
  if (scenario.topology !== 'radio') return { network: wiredNetwork(scenario, size), places: [] };
  const { radio } = scenario;
  const random = new Random(scenario.seed, 'placement');
  for (let attempt = 0; ; attempt++) {
    // Where sites are sparse, chance hardly ever connects them.
    const last = attempt === UNIFORM_PLACEMENTS || radio.places.size === size;
    const places = last
      ? placeWithinReach(radio, size, random)
      : Array.from({ length: size }, (_, site) => radio.places.get(site) ?? anywhere(radio, random));
    const network = new Network(size, radioLinks(places, radio.range));
    if (last || network.isConnected()) return { network, places };
  }
}

function wiredNetwork({ topology, degree, links }: Scenario, size: number): Network {
  if (topology === 'complete') return new Network(size, null);
  if (topology === 'links') return new Network(size, links);
  if (topology === 'tree' || topology === 'star') return tree(size, topology === 'star' ? size : degree);
  if (topology === 'clusters') return clusters(size, degree);
  const stride = (step: number): SitePair[] =>
    Array.from({ length: Math.max(0, size - step) }, (_, site) => [site, site + step]);
  if (topology === 'line' || size < 3) return new Network(size, stride(1), (a, b) => Math.abs(a - b));
  if (topology === 'ring')
    return new Network(size, [...stride(1), [0, size - 1]], (a, b) =>
      Math.min(Math.abs(a - b), size - Math.abs(a - b)),
    );
  const columns = gridColumns(size);
  return new Network(
    size,
    [...stride(1).filter(([, right]) => right % columns !== 0), ...stride(columns)],
    (a, b) => Math.abs((a % columns) - (b % columns)) + Math.abs(Math.floor(a / columns) - Math.floor(b / columns)),
  );
}

/** Filled level by level, as a heap is. */
function tree(size: number, children: number): Network {
  const parentOf = (site: number): number => Math.floor((site - 1) / children);
  const links = Array.from({ length: size - 1 }, (_, site): SitePair => [parentOf(site + 1), site + 1]);
  return new Network(size, links, (a, b) => {
    let hops = 0;
    for (; a !== b; hops++) {
      if (a > b) a = parentOf(a);
      else b = parentOf(b);
    }
    return hops;
  });
}

/** Clusters are runs of sites, as equal in size as can be. */
export const clusterOf = (site: number, size: number, count: number): number => Math.floor((site * count) / size);

/** Each is fully linked, and so are their first sites. */
function clusters(size: number, count: number): Network {
  const together = (a: number, b: number): boolean => clusterOf(a, size, count) === clusterOf(b, size, count);
  const isFirst = (site: number): boolean => site === 0 || !together(site - 1, site);
  const hops = (a: number, b: number): number => (together(a, b) ? 1 : 3 - Number(isFirst(a)) - Number(isFirst(b)));
  const links: SitePair[] = [];
  for (let a = 0; a < size; a++) for (let b = a + 1; b < size; b++) if (hops(a, b) === 1) links.push([a, b]);
  return new Network(size, links, hops);
}

export function anywhere({ width, height }: Radio, random: Random): Point {
  return { x: random.fraction() * width, y: random.fraction() * height };
}

export function squaredDistance(a: Point, b: Point): number {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

function radioLinks(places: Point[], range: number): SitePair[] {
  const links: SitePair[] = [];
  for (let a = 0; a < places.length; a++)
    for (let b = a + 1; b < places.length; b++)
      if (squaredDistance(places[a], places[b]) <= range * range) links.push([a, b]);
  return links;
}

/** Drops each unplaced site within range of one that is already there. */
function placeWithinReach(radio: Radio, size: number, random: Random): Point[] {
  const placed = [...radio.places.keys()].sort((a, b) => a - b).map((site) => radio.places.get(site)!);
  const near = (centre: number, extent: number): number => {
    const low = Math.max(0, centre - radio.range);
    return low + random.fraction() * (Math.min(extent, centre + radio.range) - low);
  };
  return Array.from({ length: size }, (_, site) => {
    if (radio.places.has(site)) return radio.places.get(site)!;
    const anchor = placed[random.below(placed.length)] ?? anywhere(radio, random);
    let place: Point;
    do place = { x: near(anchor.x, radio.width), y: near(anchor.y, radio.height) };
    while (squaredDistance(place, anchor) > radio.range * radio.range);
    placed.push(place);
    return place;
  });
}
