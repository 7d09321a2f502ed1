import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Search } from '../../server/src/mutex/checker/search';
import { Budget, FIRST_ID } from '../../server/src/mutex/checker/store';
import { symmetryOf } from '../../server/src/mutex/checker/symmetry-choice';
import { System } from '../../server/src/mutex/checker/system';
import { NO_REVISIT, VISITED_LEAD_BACK } from '../../server/src/mutex/properties/wait-graph';
import { analyseScenario } from '../../server/src/scenario';
import { seeded, systems } from './helpers';

/** No state has this bit, so the search never ends early. */
const UNBREAKABLE = 1 << 8;

function searchOf(text: string, reduced: boolean) {
  const scenario = analyseScenario(text).scenario!;
  const system = new System(scenario, scenario.algorithm === 'naimi-trehel' ? NO_REVISIT | VISITED_LEAD_BACK : 0);
  const limits = { maxStates: undefined, budget: new Budget(2 ** 30), monitor: () => true };
  const search = new Search(system, UNBREAKABLE, reduced ? symmetryOf(system) : null, limits);
  search.run();
  return search;
}

function* idsOf({ store }: Search) {
  for (let id = FIRST_ID; id < store.end; id = store.after(id)) yield id;
}

const small = fc.oneof(
  systems(3, ['naimi-trehel', 'manet-1']),
  systems(2).map((system) => `${system}\ncheck requests 2`),
);

test('skipping the steps of sleepers loses no state and no transition', () =>
  fc.assert(
    fc.property(small, fc.boolean(), (text, reduced) => {
      const search = searchOf(text, reduced);
      const { stepper, store } = search;
      const targets = [...idsOf(search)].flatMap((id) => {
        search.expand(id);
        return Array.from({ length: stepper.count }, (_, index) => stepper.successor(index)).map((words) =>
          store.find(words, 0, words.length),
        );
      });
      expect([targets.length, targets.includes(-1)]).toEqual([search.transitions, false]);
    }),
    seeded(40),
  ));

test('reduction keeps exactly one state for each class of renamings', () => {
  const search = searchOf('sites 4\ncheck requests unbounded', true);
  const full = searchOf('sites 4\ncheck requests unbounded', false);
  const classes = new Set<number>();
  for (const id of idsOf(full)) {
    search.stepper.load(full.store.chunkOf(id), full.store.offsetOf(id));
    const { words } = search.stepper.packed();
    classes.add(search.store.find(words, 0, words.length));
  }
  expect([...classes].sort((a, b) => a - b)).toEqual([...idsOf(search)]);
  // Every renaming of a reachable state is reachable here, and a class has at most 4! members.
  expect(search.store.count / (full.store.count / 24)).toBeLessThan(1.05);
});
