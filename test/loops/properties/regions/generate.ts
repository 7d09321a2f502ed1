import type { Cell, Dependence, Node, Schedule, Sum } from './tree';

/** Gives a whole number below `bound`. */
export type Choose = (bound: number) => number;

interface Scope {
  variables: NonNullable<Sum['variable']>[];
  /** All the team's threads come here, so barriers and worksharing constructs may stand here. */
  isCollective: boolean;
  /** A lock or `critical` is held, so nothing may wait here. */
  isExclusive: boolean;
  /** In a loop that reduces `s`. */
  reduces: boolean;
  depth: number;
}

/** A region that keeps OpenMP's nesting rules, and cannot deadlock. */
export function generate(choose: Choose): Node[] {
  const pick = <T>(...options: T[]): T => options[choose(options.length)];
  const some = <T>(least: number, most: number, make: () => T): T[] =>
    Array.from({ length: least + choose(most - least + 1) }, make);
  // With few names and few kinds of construct in one region, more regions are just free of races, or just not.
  const names = pick<Cell['name'][]>(['a'], ['a'], ['s'], ['a', 'b'], ['a', 's'], ['a', 'b', 's', 'k']);
  const [hasTasks, hasValues] = [choose(2) === 0, choose(3) === 0];

  const sum = ({ variables }: Scope): Sum => ({
    variable: pick(undefined, variables.at(-1), ...variables),
    offset: pick(0, 0, 0, 1, 2),
  });
  const cell = (scope: Scope): Cell => {
    const name = pick(...names.filter((each) => each !== 's' || !scope.reduces), 'a');
    return name === 'a' || name === 'b' ? { name, index: sum(scope) } : { name };
  };
  const dependences = (scope: Scope, ...types: Dependence['type'][]) =>
    some(0, 2, () => ({
      type: pick(...types),
      cell: cell({ ...scope, variables: scope.variables.filter((each) => each !== 'k') }),
    }));

  function node(scope: Scope): Node {
    const { variables, isCollective, isExclusive, depth } = scope;
    const body = (changes: Partial<Scope> = {}) =>
      some(1, 3, () => node({ ...scope, isCollective: false, depth: depth + 1, ...changes }));
    const withIndex = (index: 'i' | 'r') => [...variables.filter((each) => each !== index), index];
    const access = (): Node => ({ kind: pick('read', 'read', 'write', 'update', 'atomic'), cell: cell(scope) });
    const nowait = choose(3) === 0;
    const options: (() => Node)[] = isCollective ? [access] : [access, access, access];
    if (hasValues)
      options.push(() => pick<Node>({ kind: 'set', name: pick('p', 'k'), value: sum(scope) }, { kind: 'ticket' }));
    if (depth >= 4) return pick(...options)();
    options.push(() => {
      const test = sum(scope);
      return {
        kind: 'if',
        test,
        equals: choose(3),
        body: body({ isCollective: isCollective && test.variable === 'r' }),
      };
    });
    if (!variables.includes('r'))
      options.push(() => {
        const own = body({ isCollective, variables: withIndex('r') });
        if (choose(3) === 0) own.splice(choose(own.length + 1), 0, { kind: 'break' });
        return { kind: 'rounds', body: own };
      });
    if (!isExclusive) {
      const exclusive = () => body({ isExclusive: true });
      options.push(() =>
        choose(3) === 0
          ? { kind: 'locked', body: exclusive() }
          : { kind: 'critical', name: pick('x', 'x', 'y'), body: exclusive() },
      );
    }
    if (hasTasks && !isExclusive && !scope.reduces) {
      const task = (): Node => ({
        kind: 'task',
        isDeferred: choose(6) > 0,
        dependences: dependences(scope, 'in', 'out', 'out', 'mutexinoutset'),
        body: body(),
      });
      const wait = (): Node => ({
        kind: 'taskwait',
        dependences: choose(3) === 0 ? dependences(scope, 'in', 'out') : [],
      });
      const group = (): Node =>
        choose(2) === 0
          ? { kind: 'taskgroup', body: body() }
          : { kind: 'taskloop', body: body({ variables: withIndex('i') }) };
      options.push(...(isCollective ? [() => pick(task, wait)()] : [task, task, wait, group]));
    }
    if (isCollective) {
      const single = (): Node => ({ kind: 'single', nowait, body: [...body(), ...(hasTasks ? body() : [])] });
      const loop = (): Node => {
        const reduces = names.includes('s') && choose(3) === 0;
        const inLoop = { variables: withIndex('i'), reduces };
        const own = body(inLoop);
        if (choose(6) === 0)
          own.splice(choose(own.length + 1), 0, { kind: 'ordered', body: body({ ...inLoop, isExclusive: true }) });
        return {
          kind: 'for',
          nowait,
          reduces,
          schedule: pick<Schedule>('static', 'static', 'static, 1', 'static, 2', 'dynamic', 'dynamic, 2'),
          body: own,
        };
      };
      options.push(
        single,
        loop,
        hasTasks ? single : loop,
        () => ({ kind: 'barrier' }),
        () => ({ kind: 'masked', body: body() }),
      );
      options.push(() => ({ kind: 'sections', nowait, sections: some(1, 2, () => body()) }));
    }
    return pick(...options)();
  }
  const variables: Scope['variables'] = hasValues ? ['me', 'p', 'k'] : ['me'];
  return some(1, 3, () => node({ variables, isCollective: true, isExclusive: false, reduces: false, depth: 0 }));
}
