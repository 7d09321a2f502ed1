import fc from 'fast-check';
import type { Dependence, Excerpt, Independence, LoopReport } from '../../../../server/src/protocol/loops';
import { runs } from '../../../runs';
import { analyse } from '../analyse';
import { failOn, list, type Listing, type Tag } from '../listing';
import { type Collision, collisionOf, collisionsIn, type Touch, touchesByElement, type Values } from './enumerate';
import { type Access, type Loop, type Nest, nests, PARAMETERS, SIZES } from './nest';

/** Writes a nest in one language. It tags each loop's keyword and the start of each access. */
export type NestPrinter = (nest: Nest, tag: Tag<Loop | Access>) => string[];

const MAX_PAIRS = 100_000;
/** A report stops at this many dependences a loop. */
const MOST_LISTED = 48;
/** In loops and accesses. */
const LARGE_NEST = 10;

/** Holds every verdict, witness, direction, distance and independence of random nests against enumeration. */
export function checkRandomNests(path: string, printer: NestPrinter, count: number) {
  const property = fc.asyncProperty(nests, async (nest) => {
    const listing = list<Loop | Access>((tag) => printer(nest, tag));
    const reached = new Set<Loop>();
    const elements = completions(listing.text, {}).flatMap((parameters) => touchesByElement(nest, parameters, reached));
    fc.pre(elements.reduce((pairs, touches) => pairs + touches.length ** 2, 0) < MAX_PAIRS);
    const collisions = [...collisionsIn(elements)];
    const report = await analyse(path, listing.text);
    const faults = report.problems.map((problem) => `line ${problem.line}: ${problem.message}`);
    // Dead code is judged as if it ran, so no run can bear out its witnesses.
    for (const loop of reached) {
      const { line } = listing.places.get(loop)!;
      const reported = report.loops.find((candidate) => candidate.line === line);
      const seen = collisions.filter((collision) => collision.loop === loop);
      const found = reported ? [...new LoopCheck(nest, listing, loop, seen).faults(reported)] : ['is not listed'];
      faults.push(...found.map((fault) => `The loop at line ${line} ${fault}`));
    }
    failOn(faults, listing.text);
  });
  return fc.assert(property, runs(count));
}

/** The given parameters, with every size for the others. One that is only declared needs only one. */
function completions(text: string, given: Values): Values[] {
  const isUsed = (name: string) => text.split(new RegExp(`\\b${name}\\b`, 'i')).length > 2;
  return PARAMETERS.filter((name) => !(name in given)).reduce(
    (all, name) => all.flatMap((values) => (isUsed(name) ? SIZES : [0]).map((size) => ({ ...values, [name]: size }))),
    [given],
  );
}

const numbers = (texts: Record<string, string>): Values =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [name.toLowerCase(), Number(text)]));
const directionOf = (distance: number) => (distance > 0 ? '<' : distance < 0 ? '>' : '=');
const describe = ({ kind, source, sink }: Dependence | Independence) =>
  `${kind} ${source.text} (line ${source.line}) -> ${sink.text} (line ${sink.line})`;

function allows({ direction, distance }: Dependence, collision: Collision) {
  return (
    distance.length === collision.distance.length &&
    collision.distance.every(
      (steps, depth) =>
        ['*', directionOf(steps)].includes(direction[depth]) && ['*', String(steps)].includes(distance[depth]),
    )
  );
}

class LoopCheck {
  constructor(
    private readonly nest: Nest,
    private readonly listing: Listing<Loop | Access>,
    private readonly loop: Loop,
    private readonly collisions: Collision[],
  ) {}

  *faults({ verdict, reason, clauses, conditions, dependences, independent, isListCut }: LoopReport) {
    // What a clause or a condition promises is for the random programs to judge.
    const copied = [...clauses.private, ...clauses.firstprivate, ...clauses.lastprivate].map((name) =>
      name.toLowerCase(),
    );
    const shared = this.collisions.filter(({ source }) => !copied.includes(source.access.array));
    const isOnValues = verdict === 'conditional' && conditions.every(({ kind }) => kind === 'value');
    const expected = shared.length > 0 || dependences.length > 0 ? 'carried' : 'parallel';
    if (verdict !== expected && !(isOnValues && expected === 'carried'))
      yield `is ${expected}, not ${verdict}: ${reason}`;

    const missed = shared.find(
      (collision) =>
        !collision.isKilled && !dependences.some((d) => this.isAbout(d, collision) && allows(d, collision)),
    );
    // In a large nest the search may run out of work, if it says so.
    const mayOmit = dependences.length >= MOST_LISTED || (isListCut && this.listing.places.size > LARGE_NEST);
    if (missed && !mayOmit) {
      const [from, to] = [missed.source, missed.sink].map(({ access }) => this.listing.places.get(access)!);
      yield `omits ${missed.kind} ${from.line}:${from.column} -> ${to.line}:${to.column} at distance ${missed.distance}`;
    }
    for (const dependence of dependences) {
      for (const fault of this.dependenceFaults(dependence, isOnValues)) yield `has ${describe(dependence)}, ${fault}`;
    }
    for (const entry of independent) {
      for (const fault of this.independenceFaults(entry)) yield `rules out ${describe(entry)}, ${fault}`;
    }
  }

  private *dependenceFaults(dependence: Dependence, mayBeUncertain: boolean) {
    const { certain, witness, direction, distance } = dependence;
    if (!certain && !mayBeUncertain) yield 'but is not certain of it';
    if (witness ? !this.happens(dependence) : certain) yield `but its witness is false: ${JSON.stringify(witness)}`;
    if (!this.nest.isClosed) return;
    const seen = this.collisions.filter(
      (collision) => this.isAbout(dependence, collision) && allows(dependence, collision),
    );
    for (const depth of distance.keys()) {
      const steps = [...new Set(seen.map((collision) => collision.distance[depth]))];
      if (distance[depth] === '*' && steps.length < 2) yield `with distance ${distance}, though * is always ${steps}`;
      if (direction[depth] === '*' && new Set(steps.map(directionOf)).size < 2) {
        yield `with direction ${direction}, though the distances at * are ${steps}`;
      }
    }
  }

  private *independenceFaults(entry: Independence) {
    if (this.collisions.some((collision) => this.isAbout(entry, collision))) yield 'but it happens';
    const constant = Number(entry.constant);
    if (entry.test === 'gcd' && !(entry.gcd === '0' ? constant : constant % Number(entry.gcd))) {
      yield `but the gcd ${entry.gcd} divides ${entry.constant}`;
    }
    const [least, most] = entry.bounds ?? [];
    if (entry.test === 'banerjee' && entry.bounds && !(constant < Number(least) || constant > Number(most))) {
      yield `but ${entry.constant} is within ${entry.bounds}`;
    }
  }

  private happens(dependence: Dependence) {
    const witness = dependence.witness!;
    const matching = (touches: Touch[], excerpt: Excerpt, indices: Values) =>
      touches.filter(
        ({ access, within }) =>
          this.isAt(access, excerpt) && within.every(({ loop, value }) => indices[loop.index] === value),
      );
    const [from, to] = [numbers(witness.source), numbers(witness.sink)];
    const collides = (touches: Touch[]) =>
      matching(touches, dependence.source, from).some((source) =>
        matching(touches.slice(touches.indexOf(source)), dependence.sink, to).some((sink) => {
          const collision = collisionOf(source, sink);
          return collision?.loop === this.loop && collision.kind === dependence.kind && allows(dependence, collision);
        }),
      );
    return completions(this.listing.text, numbers(witness.parameters)).some((parameters) =>
      touchesByElement(this.nest, parameters).some(collides),
    );
  }

  private isAbout({ kind, source, sink }: Dependence | Independence, collision: Collision) {
    return (
      kind === collision.kind && this.isAt(collision.source.access, source) && this.isAt(collision.sink.access, sink)
    );
  }

  private isAt(access: Access, { line, column }: Excerpt) {
    const place = this.listing.places.get(access)!;
    return place.line === line && place.column === column;
  }
}
