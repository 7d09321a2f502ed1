// Which renamings of sites leave a system's behaviour unchanged.
import { FATHER } from '../algorithms';
import { initialRows } from '../initial-rows';
import { Symmetry } from './symmetry';
import { FullSymmetry } from './symmetry-full';
import type { System } from './system';

/** Each costs one more packing of every successor. */
const MOST_NAMINGS = 120;
const MOST_PLACEMENTS = 200_000;

/** Tries each naming of a small group. */
class ListedSymmetry extends Symmetry {
  constructor(
    system: System,
    private readonly namings: Uint8Array[],
  ) {
    super(system);
  }

  protected offerNamings(): void {
    for (const names of this.namings) this.offer(names);
  }
}

/**
 * A renaming need only preserve the steps, not the initial state: every property treats all sites alike, so a state
 * and its renamed twin have the same futures. Links affect steps only through broadcasts and missing routes.
 */
export function symmetryOf(system: System): Symmetry | null {
  const { network, size, algorithm, connected } = system;
  if (size < 2) return null;
  const isComplete = system.scenario.sites.every((_, site) => network.neighbours(site).length === size - 1);
  if (isComplete || (connected && !algorithm.adHoc)) return new FullSymmetry(system);
  // Holding more sites still leaves a smaller group.
  for (let still = 0; ; still++) {
    const namings = automorphisms(system, still);
    if (namings) return namings.length > 1 ? new ListedSymmetry(system, namings) : null;
  }
}

/** The namings that keep the links, the first fathers and the first `still` sites; null if they are too many to find. */
function automorphisms({ scenario, network, size }: System, still: number): Uint8Array[] | null {
  const { slots, width } = initialRows(scenario, network);
  const fatherOf = (site: number): number => slots[site * width + FATHER];
  const relation = (a: number, b: number): number =>
    Number(network.linked(a, b)) + 2 * Number(fatherOf(a) === b) + 4 * Number(fatherOf(b) === a);
  const role = (site: number): string => `${Math.min(fatherOf(site), 0)} ${network.neighbours(site).length}`;
  const found: Uint8Array[] = [];
  let placements = 0;
  const extend = (names: number[]): boolean => {
    const site = names.length;
    if (site === size) return found.push(Uint8Array.from(names)) <= MOST_NAMINGS;
    return (site < still ? [site] : [...scenario.sites.keys()]).every((name) => {
      const fits =
        !names.includes(name) &&
        role(name) === role(site) &&
        names.every((other, earlier) => relation(earlier, site) === relation(other, name));
      return !fits || (++placements <= MOST_PLACEMENTS && extend([...names, name]));
    });
  };
  return extend([]) ? found : null;
}
