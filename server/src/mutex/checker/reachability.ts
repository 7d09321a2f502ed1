// Decides properties by visiting every reachable state.
import { RULE_FAULT, RuleFault } from '../../rules';
import { SearchStopped } from './budget';
import { Counterexamples } from './counterexample';
import type { Path } from './counterexample';
import type { Search } from './search';
import { Starvation } from './starvation';
import { Hunger, LeadsTo } from './waiting';

export interface Findings {
  /** By property. */
  paths: Map<string, Path>;
  proved: Set<string>;
  /** Why the others are undecided. */
  stopped: string | null;
}

/** Runs `work`. If it cannot finish, returns a sentence that says why. */
export function reasonToStop(work: () => void): string | null {
  try {
    work();
    return null;
  } catch (error) {
    if (error instanceof RuleFault) return `A property could not be worked out. ${error.message}`;
    // A RangeError is an array or a set that could not grow.
    if (!(error instanceof SearchStopped || error instanceof RangeError)) throw error;
    return `The search stopped because ${error instanceof SearchStopped ? error.message : 'memory ran out'}.`;
  }
}

export function investigate(search: Search): Findings {
  const { system, witnesses, stepper, limits } = search;
  const counterexamples = new Counterexamples(search);
  const paths = new Map<string, Path>();
  const proved = new Set<string>();
  const indexOf = (name: string): number => system.program.properties.findIndex((property) => property.name === name);
  const isLiveness = (name: string): boolean =>
    name === 'progress' || system.program.properties[indexOf(name)]?.kind === 'leads-to';
  const stop = reasonToStop(() => {
    search.run();
    const unbroken = system.properties.filter((name) => !witnesses.has(name));
    for (const name of unbroken) if (!isLiveness(name)) proved.add(name);
    for (const name of unbroken.filter(isLiveness)) {
      const { bytes } = limits.budget;
      const waiting = name === 'progress' ? new Hunger(search) : new LeadsTo(search, indexOf(name));
      const [lasso] = (system.timeoutsLast ? [false, true] : [false])
        .map((withoutTimeouts) => new Starvation(search, waiting, withoutTimeouts).run())
        .filter(({ entrances }) => entrances.length > 0)
        .map((starvation) => counterexamples.lasso(starvation))
        .sort((a, b) => a.cycleStart! - b.cycleStart! || a.steps.length - b.steps.length);
      if (lasso) paths.set(name, lasso);
      else proved.add(name);
      limits.budget.bytes = bytes;
    }
  });
  const gaps = [
    ...(stepper.overflow ? [`Some runs were left out, because ${stepper.overflow}.`] : []),
    ...(witnesses.has(RULE_FAULT) ? ['Some runs end in a fault in a rule, and what would follow is unknown.'] : []),
  ];
  if (gaps.length > 0) proved.clear();
  limits.budget.enforced = false;
  for (const [name, id] of witnesses) {
    const steps = name === RULE_FAULT ? counterexamples.pathToFault(id) : counterexamples.pathTo(id).steps;
    paths.set(name, { steps, cycleStart: name === 'progress' ? steps.length : null });
  }
  return { paths, proved, stopped: [...gaps, ...(stop ? [stop] : [])].join(' ') || null };
}
