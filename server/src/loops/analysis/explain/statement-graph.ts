import type { Explanation, Link } from '../../../protocol/explain';
import type { Loop, Span } from '../../ir';
import { visit } from '../../ir/traverse';
import { kindOf } from '../dependences/findings';
import { objectName } from '../model/locations';
import { Numbering } from './numbering';
import type { Collision, Subject } from './subject';

type Found = Pick<Link, 'kind' | 'name' | 'role' | 'distance'> & {
  source: Span;
  sink: Span;
  /** Both accesses are in one iteration of every loop: within a statement, that is no edge. */
  isOneExecution?: boolean;
};

/** Carried edges come from the tests, so they hold at every size. The others are those seen in the small run. */
export function statementGraphOf(
  subject: Subject,
  collisions: Collision[],
  numberOf: (access: Span) => number,
): Pick<Explanation<Span>, 'statements' | 'edges'> {
  const { work, plumbing } = statementsOf(subject.loop.node);
  const candidates = [...work, ...plumbing].sort((a, b) => a.start - b.start);
  const holderOf = (span: Span): Span | undefined =>
    candidates.findLast(({ start, end }) => start <= span.start && span.start < end);
  const placed = dependencesOf(subject, collisions).flatMap(({ isOneExecution, ...found }) => {
    const [from, to] = [found.source, found.sink].map(holderOf);
    return from && to && (from !== to || !isOneExecution) ? [{ found, from, to }] : [];
  });
  const used = new Set([...work, ...placed.flatMap(({ from, to }) => [from, to])]);
  const statements = candidates.filter((span) => used.has(span));
  const edges = new Numbering<Link>();
  for (const { found, ...ends } of placed) {
    const [from, to] = [statements.indexOf(ends.from), statements.indexOf(ends.to)];
    const edge = { ...found, from, to, source: numberOf(found.source), sink: numberOf(found.sink) };
    edges.numberOf(`${from} ${to} ${found.kind} ${found.name} ${found.role} ${found.distance}`, edge);
  }
  return { statements, edges: edges.items };
}

function dependencesOf(subject: Subject, collisions: Collision[]): Found[] {
  const { dependences, depth } = subject.findings;
  const found = dependences.map(({ kind, variable, certain, distance, source, sink }): Found => {
    const own = distance[depth - 1];
    const name = kind === 'control' ? 'exit' : variable;
    return {
      kind,
      name,
      role: certain ? 'carried' : 'possible',
      distance: own === '*' ? undefined : own,
      source,
      sink,
    };
  });
  const seen = new Numbering<Found>();
  const isRacing = (name: string): boolean =>
    subject.findings.races.some(({ variable }) => variable === name) &&
    !dependences.some(({ variable }) => variable === name);
  for (const collision of collisions) {
    const [source, sink] = collision.map(({ access }) => access);
    const [name, role] = [objectName(source.location), subject.roleOf(collision)];
    if (role === 'carried' && !isRacing(name)) continue;
    const isOneExecution =
      (source.callee !== undefined && role === 'within') || `${collision[0].indices}` === `${collision[1].indices}`;
    const edge = { kind: kindOf(source, sink), name, role, source: source.span, sink: sink.span, isOneExecution };
    seen.numberOf(`${source.time} ${sink.time} ${role} ${isOneExecution}`, edge);
  }
  return [...found, ...seen.items];
}

/** A branch's test counts as a statement. Headers and jumps are `plumbing`, drawn only if an edge needs them. */
function statementsOf(loop: Loop): { work: Span[]; plumbing: Span[] } {
  const work = new Map<number, Span>();
  const headers = [loop.headerSpan];
  const jumps: Span[] = [];
  visit(loop.body, {
    statement(statement) {
      if (statement.kind === 'loop' && !statement.hidden) headers.push(statement.headerSpan);
      else if (statement.kind === 'goto' || statement.kind === 'stop') jumps.push(statement.span);
      if (statement.kind !== 'evaluate' && statement.kind !== 'if' && statement.kind !== 'return') return;
      const { start, end } = statement.span;
      if (!headers.some((header) => header.start <= start && start < header.end))
        work.set(start, { start, end: Math.max(end, work.get(start)?.end ?? 0) });
    },
  });
  const plumbing = [...headers, ...jumps.filter(({ start }) => !work.has(start))];
  const starts = [...work.keys(), ...plumbing.map(({ start }) => start)].sort((a, b) => a - b);
  const upToNext = ({ start, end }: Span): Span => ({
    start,
    end: Math.min(end, starts.find((other) => other > start) ?? end),
  });
  return { work: [...work.values()].map(upToNext), plumbing };
}
