import type { Condition, Dependence, Excerpt, LoopReport } from '../../../../server/src/protocol/loops';
import { analyse } from '../analyse';
import { type Listing } from '../listing';
import { INPUTS } from './inputs';
import { ifValid, type Input, Interpreter, InvalidRun } from './interpreter';
import { BrokenPromise, evaluateText, ParallelRun } from './parallel-run';
import { printProgram } from './print';
import { type Touch, TracedRun } from './traced-run';
import type { Expression, Loop, Program, Statement } from './tree';

/** How many claims were put to the test, so that a run of `unknown` verdicts cannot pass for a success. */
export type Tally = Record<'parallel' | 'conditional' | 'withClauses' | 'witnesses', number>;

const SCALAR_INPUTS = ['n', 'm', 'g'];

/** Holds each `parallel` and `conditional` verdict and each certain witness against runs of the program. */
export async function checkProgram(program: Program, tally: Tally) {
  const listing = printProgram(program);
  const report = await analyse('program.c', listing.text);
  const faults = report.problems.map((problem) => `line ${problem.line}: ${problem.message}`);
  for (const [loop, { line }] of listing.places) {
    if (loop.kind !== 'loop') continue;
    const reported = report.loops.find((candidate) => candidate.line === line);
    const found = reported ? [...new LoopCheck(program, listing, loop, tally).faults(reported)] : ['is not listed'];
    faults.push(...found.map((fault) => `The loop at line ${line} ${fault}`));
  }
  return { faults, text: listing.text };
}

/** The nodes of a tree, at every depth. */
function nodesOf(tree: unknown): (Statement | Expression)[] {
  if (typeof tree !== 'object' || tree === null) return [];
  return [...('kind' in tree ? [tree as Statement | Expression] : []), ...Object.values(tree).flatMap(nodesOf)];
}

/**
 * Whether each loop in it runs through the range that its header gives on entry.
 * Elsewhere a witness takes for granted that the loop gets as far as its iterations.
 */
function isSteady(statement: Statement) {
  const nodes = nodesOf(statement);
  const changed = nodes.flatMap((node) =>
    'target' in node ? [node.target.name] : node.kind === 'address' ? [node.place.name] : [],
  );
  const isFixed = (node: Statement | Expression) =>
    node.kind !== 'place' || (node.subscripts.length === 0 && node.name !== 'g' && !changed.includes(node.name));
  const leaves = (node: Statement | Expression) => node.kind === 'jump' && node.to !== 'continue' && node.to !== 'next';
  return (
    statement.kind !== 'loop' ||
    nodes.every((node) => !leaves(node) && (node.kind !== 'loop' || nodesOf([node.first, node.test]).every(isFixed)))
  );
}

class LoopCheck {
  constructor(
    private readonly program: Program,
    private readonly listing: Listing<Statement>,
    private readonly loop: Loop,
    private readonly tally: Tally,
  ) {}

  *faults(report: LoopReport) {
    if (/analysis .* failed/.test(report.reason)) yield `has no verdict: ${report.reason}`;
    if (report.verdict === 'parallel' || report.verdict === 'conditional')
      yield* this.promiseFaults(report, report.verdict);
    for (const dependence of report.dependences.filter(({ certain, witness }) => certain && witness)) {
      const { kind, source, sink, witness } = dependence;
      if (this.isWitnessed(dependence) === false) {
        yield `has a false witness of ${kind} ${source.text} -> ${sink.text}: ${JSON.stringify(witness)}`;
      }
    }
  }

  private *promiseFaults({ conditions, clauses }: LoopReport, verdict: 'parallel' | 'conditional') {
    let isTried = false;
    for (const input of INPUTS.filter((input) => conditions.every((condition) => this.meets(input, condition)))) {
      const expected = ifValid(() => new Interpreter(this.program).run(input));
      if (expected === undefined) continue;
      isTried = true;
      try {
        const actual = new ParallelRun(this.program, this.loop, clauses).run(input);
        if (actual !== expected) throw new BrokenPromise('the results change');
      } catch (error) {
        if (!(error instanceof BrokenPromise || error instanceof InvalidRun)) throw error;
        const promise = JSON.stringify({ conditions, ...clauses }).replace(/"\w+":(\[\]|\{\}),?/g, '');
        return yield `is ${verdict} with ${promise}, but ${error.message} on ${JSON.stringify(input)}`;
      }
    }
    if (isTried) this.tally[verdict]++;
    if (isTried && [clauses.private, clauses.lastprivate, clauses.linear, clauses.reduction].flat().length > 0)
      this.tally.withClauses++;
  }

  /** False too when we cannot tell. */
  private meets(input: Input, { kind, text, fact = text }: Condition) {
    if (kind === 'no-overlap')
      return input.p[0] === 'own' && input.q[0] === 'own' && !this.program.entry && !/\bu\b/.test(text);
    if (kind === 'distinct-indices') return input.hasDistinctIndices && /\bidx\b/.test(text);
    const isOnInputs = (fact.match(/[a-z]\w*/gi) ?? []).every((name) => this.isInput(name));
    return isOnInputs && evaluateText(fact, (name) => input[name as keyof Input]);
  }

  /** Whether the name has the input's value throughout. */
  private isInput(name: string) {
    if (!SCALAR_INPUTS.includes(name)) return false;
    const change = new RegExp(`\\b${name}( \\S?= |\\+\\+|--)|&${name}\\b`);
    return !change.test(this.listing.text);
  }

  /** `undefined` if the witness rests on data, which we cannot choose, or if no run with its parameters is valid. */
  private isWitnessed(dependence: Dependence) {
    const parameters = Object.entries(dependence.witness!.parameters);
    if (dependence.kind === 'control' || dependence.guards.length > 0) return undefined;
    if (!this.program.kernel.body.every(isSteady)) return undefined;
    if (!parameters.every(([name]) => this.isInput(name))) return undefined;
    const given = Object.fromEntries(parameters.map(([name, value]) => [name, Number(value)]));
    let validRuns = 0;
    let isReached = false;
    for (const input of INPUTS) {
      const run = new TracedRun(this.program);
      if (ifValid(() => run.run({ ...input, ...given })) === undefined) continue;
      validRuns++;
      isReached ||= run.reached.has(this.loop);
      if ([...run.touches.values()].some((touches) => this.collide(touches, dependence)))
        return ++this.tally.witnesses > 0;
    }
    // Dead code is judged as if it ran.
    return isReached && validRuns === INPUTS.length ? false : undefined;
  }

  private collide(touches: Touch[], { kind, source, sink, witness }: Dependence) {
    const isAt = (touch: Touch, { line }: Excerpt, indices: Record<string, string>, isWrite: boolean) =>
      touch.isWrite === isWrite &&
      this.listing.places.get(touch.statement!)?.line === line &&
      touch.within.some(({ loop }) => loop === this.loop) &&
      touch.within.every(({ loop, value }) => !(loop.index in indices) || Number(indices[loop.index]) === value);
    const iterationOf = (touch: Touch) => touch.within.find(({ loop }) => loop === this.loop);
    const first = touches.findIndex((touch) => isAt(touch, source, witness!.source, kind !== 'anti'));
    const isSink = (touch: Touch) =>
      isAt(touch, sink, witness!.sink, kind !== 'flow') && iterationOf(touch) !== iterationOf(touches[first]);
    return first >= 0 && touches.slice(first).some(isSink);
  }
}
