// Which renamings of sites leave a system's behaviour unchanged. That follows from what its rules use.
import { asymmetriesOf, describeLine } from '../../rules';
import type { Asymmetry } from '../../rules';
import { firstHop } from '../layout';
import type { LocalSteps } from './local-steps';
import { Profile } from './renaming';
import type { Renaming } from './renaming';
import type { State } from './state';
import { Symmetry } from './symmetry';
import { FullSymmetry } from './symmetry-full';
import type { System } from './system';

/** Each costs one more renaming of every successor. */
const MOST_NAMINGS = 120;
const MOST_PLACEMENTS = 200_000;

export interface SymmetryChoice {
  symmetry: Symmetry | null;
  /** Which renamings are used, and what prevents more. */
  account: string;
}

/** Tries each naming of a small group. */
class ListedSymmetry extends Symmetry {
  constructor(
    renaming: Renaming,
    private readonly namings: Uint8Array[],
  ) {
    super(renaming, namings[0].length);
  }

  protected offerNamings(state: State): void {
    for (const names of this.namings) this.offer(state, names);
  }
}

const because = ({ span, deed }: Asymmetry): string => `because ${describeLine(span)} ${deed}`;

/** A renaming need only preserve the steps and the properties, not the first state: twins have the same futures. */
export function chooseSymmetry(system: System, local: LocalSteps): SymmetryChoice {
  const { size, scenario, parents } = system;
  if (size < 2) return { symmetry: null, account: 'none, with one site' };
  const asymmetries = asymmetriesOf(system.program);
  const first = (...kinds: Asymmetry['kind'][]): Asymmetry | undefined =>
    asymmetries.find(({ kind }) => kinds.includes(kind));
  const order = first('order');
  if (order) return { symmetry: null, account: `none, ${because(order)}` };

  const { holders } = scenario;
  const classes = scenario.sites.map((_, site) =>
    first('holder') && site === holders[0] ? 2 : Number(first('holders') !== undefined && holders.includes(site)),
  );
  // On a complete network the links tell no site from another.
  const given =
    (system.isComplete() ? undefined : first('neighbours', 'toward')) ??
    (parents.some((parent) => parent >= 0) ? first('parent') : undefined);
  if (!given && !system.mayStrand) {
    const holder = first('holder', 'holders');
    const account = holder
      ? `the renamings of sites that keep the holders, ${because(holder)}`
      : 'every renaming of the sites';
    return { symmetry: new FullSymmetry(local.renaming, classes), account };
  }

  const cause = given ? because(given) : 'because some messages may find no route';
  const network = system.networkWithout(0);
  const keepsGivens = (names: Uint8Array): boolean =>
    scenario.sites.every(
      (_, site) =>
        (!first('parent') || parents[names[site]] === (names[parents[site]] ?? parents[site])) &&
        (!first('toward') ||
          scenario.sites.every(
            (_, target) => firstHop(network, names[site], names[target]) === names[firstHop(network, site, target)],
          )),
    );
  // After a crash, ties between routes are broken by the order of the sites.
  if (first('toward') && system.faults.crashes > 0 && !system.isComplete())
    return { symmetry: null, account: `none, ${because(first('toward')!)}` };
  // Holding more sites still leaves a smaller group.
  for (let still = 0; ; still++) {
    const namings = automorphisms(system, local, classes, still)?.filter(keepsGivens);
    if (!namings) continue;
    if (namings.length === 1)
      return {
        symmetry: null,
        account: `none, ${cause}, and no renaming keeps both the links and the first state`,
      };
    return {
      symmetry: new ListedSymmetry(local.renaming, namings),
      account: `the ${namings.length} renamings that keep the links and the first state, ${cause}`,
    };
  }
}

/** The namings that keep the links, the classes, the first state and the first `still` sites; null if they are too many to find. */
function automorphisms(
  system: System,
  { renaming, initial }: LocalSteps,
  classes: number[],
  still: number,
): Uint8Array[] | null {
  const { scenario, size } = system;
  const network = system.networkWithout(0);
  const profiles = scenario.sites.map((_, site) => renaming.profileOf(site, initial.codes[site]));
  const field = (site: number, which: Profile): number => renaming.profiles.items[profiles[site] + which];
  const mentions = (a: number, b: number): number => (field(a, Profile.siteBits) >> b) & 1;
  const relation = (a: number, b: number): number =>
    Number(network.linked(a, b)) + 2 * mentions(a, b) + 4 * mentions(b, a);
  const role = (site: number): string =>
    `${classes[site]} ${field(site, Profile.shape)} ${network.neighbours(site).length}`;
  const keepsRows = (names: Uint8Array): boolean =>
    names.every((name, site) => renaming.part(site, initial.codes[site], names) === initial.codes[name]);
  const found: Uint8Array[] = [];
  let placements = 0;
  const extend = (names: number[]): boolean => {
    const site = names.length;
    if (site === size) return !keepsRows(Uint8Array.from(names)) || found.push(Uint8Array.from(names)) <= MOST_NAMINGS;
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
