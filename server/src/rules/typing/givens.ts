// The names that the language gives. An algorithm may declare one of its own in place of any that is not reserved.

/** By name: its signature, and what it means. */
export const GIVENS: ReadonlyMap<string, readonly [signature: string, description: string]> = new Map(
  Object.entries({
    self: ['self: site', 'The site that runs the rule.'],
    sites: ['sites: set of site', 'Every site.'],
    others: ['others: set of site', 'Every site but this one.'],
    neighbours: ['neighbours: set of site', 'The live sites that are linked to this one now.'],
    holder: ['holder: site', "The first site of the scenario's `token at`."],
    holders: ['holders: set of site', "The sites of the scenario's `token at`. Using it allows several tokens."],
    thinking: ['thinking: bool', 'The site has not asked to enter.'],
    hungry: ['hungry: bool', 'The site has asked, and waits.'],
    eating: ['eating: bool', 'The site is in the critical section.'],
    crashed: ['crashed: bool', 'The site has crashed. Only properties can know.'],
    true: ['true: bool', 'The truth value.'],
    false: ['false: bool', 'The truth value.'],
    nil: ['nil: site?', 'No site.'],
    none: ['none: site?', 'No site, and not nil either: for a site that is not known yet.'],
    toward: ['toward(s: site): site', 'The first hop on the way to s, or self at s.'],
    parent: ['parent(s: site): site?', "The father that the scenario's `father` or `fathers` gives s, or nil."],
    after: ['after(s: site): site', 'The site declared after s. The first comes after the last.'],
    index: ['index(s: site): counter', 'The place of s among the sites, from 0.'],
    size: ['size(S): counter', 'How many items a set or a queue has.'],
    min: ['min(S), min(a, b)', 'The least item. Sites compare in order of declaration.'],
    max: ['max(S), max(a, b)', 'The greatest item. Sites compare in order of declaration.'],
    head: ['head(Q)', 'The first item of a queue.'],
    tail: ['tail(Q)', 'A queue without its first item.'],
    acyclic: ['acyclic(R): bool', 'The relation R has no cycle.'],
    reaches: ['reaches(R, a: site, b: site): bool', 'One or more edges of the relation R lead from a to b.'],
  } as const),
);
