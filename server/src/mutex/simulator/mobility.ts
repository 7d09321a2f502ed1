// Random waypoint: each site walks straight to a random point, pauses, and walks on.
import type { Radio } from '../../scenario';
import type { SitePair } from '../../protocol/trace';
import type { Network } from '../network/network';
import { anywhere, squaredDistance } from '../network/topology';
import type { Point } from '../network/topology';
import { NS_PER_MS, Random, Sampler, toNanoseconds } from '../random';

/** Links are looked at each time a site may have moved this share of the range. */
const SHARE_OF_RANGE = 0.01;

/** Times are in ms. */
interface Leg {
  from: Point;
  to: Point;
  start: number;
  arrival: number;
  pauseEnd: number;
}

export class Mobility {
  /** In nanoseconds. */
  readonly interval: number;
  /** Links that a fault holds down, whatever the distance. */
  readonly cut = new Set<number>();
  /** Called with each leg as it begins. */
  onLeg: ((site: number, leg: Leg) => void) | null = null;
  private readonly legs: Leg[];
  private readonly places: Point[];
  private readonly random: Random;
  private readonly pause: Sampler;

  constructor(
    private readonly radio: Radio,
    places: Point[],
    seed: number,
  ) {
    this.interval = toNanoseconds(Math.max(1, (1000 * SHARE_OF_RANGE * radio.range) / radio.speed));
    this.random = new Random(seed, 'mobility');
    this.pause = new Sampler(radio.pause, this.random);
    this.places = places.map((place) => ({ ...place }));
    this.legs = places.map((place) => ({ from: place, to: place, start: 0, arrival: 0, pauseEnd: 0 }));
  }

  moveTo(nanoseconds: number): void {
    const now = nanoseconds / NS_PER_MS;
    this.places.forEach((place, site) => {
      while (this.legs[site].pauseEnd <= now) this.beginLeg(site);
      const { from, to, start, arrival } = this.legs[site];
      const share = Math.min(1, (now - start) / (arrival - start));
      place.x = from.x + share * (to.x - from.x);
      place.y = from.y + share * (to.y - from.y);
    });
  }

  private beginLeg(site: number): void {
    const { to: from, pauseEnd: start } = this.legs[site];
    const to = anywhere(this.radio, this.random);
    const arrival = start + Math.max(1, (1000 * Math.sqrt(squaredDistance(from, to))) / this.radio.speed);
    this.legs[site] = { from, to, start, arrival, pauseEnd: arrival + this.pause.draw() / NS_PER_MS };
    this.onLeg?.(site, this.legs[site]);
  }

  /** The pairs that are linked but out of range, or in range but not linked. */
  staleLinks(network: Network): SitePair[] {
    const { places } = this;
    const reach = this.radio.range * this.radio.range;
    const stale: SitePair[] = [];
    for (let a = 0; a < places.length; a++) {
      const linked = network.linkedTo(a);
      let index = 0;
      while (index < linked.length && linked[index] < a) index++;
      for (let b = a + 1; b < places.length; b++) {
        const isUp = index < linked.length && linked[index] === b;
        if (isUp) index++;
        const inRange = squaredDistance(places[a], places[b]) <= reach;
        if (inRange !== isUp && !this.cut.has(network.keyOf(a, b))) stale.push([a, b]);
      }
    }
    return stale;
  }
}
