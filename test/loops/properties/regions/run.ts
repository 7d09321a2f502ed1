// Runs a region on a small team, and tracks happens-before. It shares no code with the analysis.
import type { Choose } from './generate';
import { type Cell, type Dependence, ITERATIONS, type Node, ROUNDS, type Schedule, type Sum } from './tree';

interface Access {
  node: Node;
  cell: string;
  isWrite: boolean;
  /** Its own bit, and those of all that happens before it. */
  bit: bigint;
  past: bigint;
  /** Two accesses with one of these in common never happen at once. */
  guards: string[];
}

interface Task {
  id: number;
  past: bigint;
  values: Record<string, number>;
  guards: string[];
  children: { past: bigint; dependences: { type: string; cell: string }[] }[];
  /** What the enclosing task groups, and the next barrier, wait for. */
  groups: { past: bigint }[];
  /** The end of the last `ordered` block of the loop that it is in. */
  ordered?: { past: bigint };
}

export interface SeenRace {
  cell: string;
  nodes: [Node, Node];
}

/** The threads run in a random order from one barrier to the next, and a task runs as soon as it is made. */
export function racesOf(region: Node[], size: number, choose: Choose): SeenRace[] {
  const accesses: Access[] = [];
  const memory = new Map<string, number>();
  const phase = { past: 0n };
  const shares = new Map<number, { owners: number[]; ordered: { past: bigint }; next: number }>();
  const done = Array.from({ length: ROUNDS }, () => choose(3) === 0);
  let taskCount = 0;

  function touch(task: Task, node: Node, cell: string, isWrite: boolean, ...guards: string[]): number {
    const bit = 1n << BigInt(accesses.length);
    task.past |= bit;
    accesses.push({ node, cell, isWrite, bit, past: task.past, guards: [...task.guards, ...guards] });
    return memory.get(cell) ?? 0;
  }
  const valueOf = (task: Task, node: Node, { variable, offset }: Sum) =>
    offset + (variable === 'k' ? touch(task, node, 'k', false) : variable ? task.values[variable] : 0);
  const cellOf = (task: Task, node: Node, { name, index }: Cell) =>
    index ? `${name}[${valueOf(task, node, index)}]` : name;

  /** Joins in the earlier siblings that these dependences conflict with. */
  function awaited(task: Task, node: Node, listed: Dependence[]) {
    const dependences = listed.map(({ type, cell }) => ({ type, cell: cellOf(task, node, cell) }));
    const conflicts = (other: (typeof dependences)[number]) =>
      dependences.some(({ type, cell }) => cell === other.cell && (type !== other.type || type === 'out'));
    const past = task.children
      .filter((child) => child.dependences.some(conflicts))
      .reduce((all, child) => all | child.past, task.past);
    return { dependences, past };
  }

  function* spawn(parent: Task, node: Node, body: Node[], listed: Dependence[], isDeferred: boolean, values = {}) {
    const { dependences, past } = awaited(parent, node, listed);
    const sets = dependences.filter(({ type }) => type === 'mutexinoutset').map(({ cell }) => `${parent.id} ${cell}`);
    const guards = [...sets, ...(isDeferred ? [] : parent.guards)];
    const task: Task = {
      id: ++taskCount,
      past,
      values: { ...parent.values, ...values },
      guards,
      children: [],
      groups: parent.groups,
    };
    yield* run(task, body);
    parent.children.push({ past: task.past, dependences });
    for (const group of task.groups) group.past |= task.past;
    if (!isDeferred) parent.past |= task.past;
  }

  function* inGroup(task: Task, body: () => Generator<string>) {
    const { groups } = task;
    const group = { past: 0n };
    task.groups = [...groups, group];
    yield* body();
    task.groups = groups;
    task.past |= group.past;
  }

  function* barrier(task: Task) {
    phase.past |= task.past;
    yield 'barrier';
  }

  function ownersOf(schedule: Schedule) {
    const chunk = Number(schedule.split(', ')[1] ?? (schedule === 'static' ? Math.ceil(ITERATIONS / size) : 1));
    const chunks = Array.from({ length: ITERATIONS }, (_, at) =>
      schedule.startsWith('static') ? at % size : choose(size),
    );
    return chunks.map((_, iteration) => chunks[Math.floor(iteration / chunk)]);
  }

  /** Every thread meets the same worksharing constructs in the same order, and the first decides who does what. */
  function shareOf(task: Task, owners: () => number[]) {
    const count = ++task.values.constructs;
    if (!shares.has(count)) shares.set(count, { owners: owners(), ordered: { past: 0n }, next: 0 });
    return shares.get(count)!;
  }

  function* guarded(task: Task, guard: string, body: Node[]) {
    const { guards } = task;
    task.guards = [...guards, guard];
    yield* run(task, body);
    task.guards = guards;
  }

  function* run(task: Task, nodes: Node[]): Generator<string> {
    const { values } = task;
    for (const node of nodes) {
      switch (node.kind) {
        case 'read':
        case 'write':
        case 'update':
        case 'atomic': {
          const cell = cellOf(task, node, node.cell);
          const old = touch(task, node, cell, node.kind !== 'read', ...(node.kind === 'atomic' ? ['atomic'] : []));
          if (node.kind !== 'read') memory.set(cell, node.kind === 'write' ? 1 : old + 1);
          break;
        }
        case 'set': {
          const value = valueOf(task, node, node.value);
          if (node.name === 'p') values.p = value;
          else memory.set('k', (touch(task, node, 'k', true), value));
          break;
        }
        case 'ticket':
          memory.set('k', (values.p = touch(task, node, 'k', true, 'atomic')) + 1);
          break;
        case 'if':
          if (valueOf(task, node, node.test) === node.equals) yield* run(task, node.body);
          break;
        case 'rounds':
          for (values.r = 0; values.r < ROUNDS; values.r++) {
            const end = done[values.r] ? node.body.findIndex(({ kind }) => kind === 'break') : -1;
            yield* run(task, end < 0 ? node.body : node.body.slice(0, end));
            if (end >= 0) break;
          }
          break;
        case 'break':
          break;
        case 'masked':
          if (values.me === 0) yield* run(task, node.body);
          break;
        case 'critical':
        case 'locked':
          yield* guarded(task, node.kind === 'locked' ? 'lock' : node.name, node.body);
          break;
        case 'ordered':
          task.past |= task.ordered!.past;
          yield* run(task, node.body);
          task.ordered!.past = task.past;
          break;
        case 'task':
          yield* spawn(task, node, node.body, node.dependences, node.isDeferred);
          break;
        case 'taskwait':
          task.past =
            node.dependences.length > 0
              ? awaited(task, node, node.dependences).past
              : task.children.reduce((all, child) => all | child.past, task.past);
          break;
        case 'taskgroup':
          yield* inGroup(task, () => run(task, node.body));
          break;
        case 'taskloop':
          yield* inGroup(task, function* () {
            for (let i = 0; i < ITERATIONS; i++) yield* spawn(task, node, node.body, [], true, { i });
          });
          break;
        case 'barrier':
          yield* barrier(task);
          break;
        case 'for': {
          const share = shareOf(task, () => ownersOf(node.schedule));
          const isOrdered = node.body.some(({ kind }) => kind === 'ordered');
          task.ordered = share.ordered;
          for (values.i = 0; values.i < ITERATIONS; values.i++) {
            if (share.owners[values.i] !== values.me) continue;
            while (isOrdered && share.next < values.i) yield 'turn';
            yield* run(task, node.body);
            share.next++;
          }
          if (node.reduces) touch(task, node, 's', true, 'reduction');
          if (!node.nowait) yield* barrier(task);
          break;
        }
        default: {
          const parts = node.kind === 'single' ? [node.body] : node.sections;
          const { owners } = shareOf(task, () => parts.map(() => choose(size)));
          for (const [at, part] of parts.entries()) if (owners[at] === values.me) yield* run(task, part);
          if (!node.nowait) yield* barrier(task);
        }
      }
    }
  }

  const threads = Array.from({ length: size }, (_, me) => {
    const task: Task = {
      id: ++taskCount,
      past: 0n,
      values: { me, p: 0, constructs: 0 },
      guards: [],
      children: [],
      groups: [phase],
    };
    return { task, steps: run(task, region) };
  });
  for (let isOver = false; !isOver;) {
    for (const running = [...threads]; running.length > 0;) {
      const at = choose(running.length);
      const { done, value } = running[at].steps.next();
      if (value !== 'turn') running.splice(at, 1);
      isOver = done === true;
    }
    for (const { task } of threads) task.past |= phase.past;
  }

  const races: SeenRace[] = [];
  for (const [at, later] of accesses.entries()) {
    for (const earlier of accesses.slice(0, at)) {
      if (earlier.cell !== later.cell || !(earlier.isWrite || later.isWrite) || (later.past & earlier.bit) !== 0n)
        continue;
      if (!earlier.guards.some((guard) => later.guards.includes(guard)))
        races.push({ cell: later.cell, nodes: [earlier.node, later.node] });
    }
  }
  return races;
}
