import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Budget } from '../../server/src/mutex/checker/budget';
import { LocalSteps } from '../../server/src/mutex/checker/local-steps';
import { Search } from '../../server/src/mutex/checker/search';
import { chooseSymmetry } from '../../server/src/mutex/checker/symmetry-choice';
import { System } from '../../server/src/mutex/checker/system';
import { analyseScenario } from '../../server/src/scenario';
import { systems } from './helpers';
import { runs } from '../runs';

/** No state breaks the last property, so the search never ends early. */
function searchOf(text: string, reduced: boolean) {
  const system = new System(analyseScenario(text).scenario!, ['no-revisit', 'visited-lead-back', 'unbreakable']);
  const budget = new Budget(2 ** 30);
  const local = new LocalSteps(system, budget);
  const symmetry = reduced ? chooseSymmetry(system, local).symmetry : null;
  const search = new Search(system, local, symmetry, { maxStates: undefined, budget, monitor: () => true });
  search.run();
  return search;
}

const idsOf = ({ store }: Search) => [...Array(store.count).keys()];

const small = fc.oneof(
  systems(3, ['naimi-trehel', 'manet-1']),
  systems(2).map((system) => `${system}\ncheck requests 2`),
);

test('skipping the steps of sleepers loses no state and no transition', () =>
  fc.assert(
    fc.property(small, fc.boolean(), (text, reduced) => {
      const search = searchOf(text, reduced);
      const targets = idsOf(search).flatMap((id) => {
        search.expand(id);
        return Array.from({ length: search.stepper.count }, (_, successor) => search.idOf(successor));
      });
      expect([targets.length, targets.includes(-1)]).toEqual([search.transitions, false]);
    }),
    runs(15),
  ));

test('reduction keeps exactly one state for each class of renamings', () => {
  const reduced = searchOf('sites 4\ncheck requests unbounded', true);
  const full = new Search(reduced.system, reduced.local, null, reduced.limits);
  full.run();
  const classes = new Set(idsOf(full).map((id) => reduced.locate(full.load(id)).id));
  expect([...classes].sort((a, b) => a - b)).toEqual(idsOf(reduced));
  // Every renaming of a reachable state is reachable here, and a class has at most 4! members.
  expect(reduced.store.count / (full.store.count / 24)).toBeLessThan(1.05);
});
