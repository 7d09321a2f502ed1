// Writes a loop of any language as a scenario, with small sizes that keep what the analysis found.
import type { FoundLoop, SourceFile } from '../../loops';
import { LineMap } from '../../loops/for-bridge';
import { simulate } from '../../mutex';
import type { LoopScenarioResult } from '../../protocol/loop-scenario';
import type { Witness } from '../../protocol/loops';
import { loopWorkload } from '../run';
import { LoopFault } from '../run/limits';
import { LoopPlan } from '../run/plan';
import { SequentialRun } from '../run/sequential';
import { countedForm } from './headers';
import { likenessOf } from './names';
import { loopLines } from './statements';
import { LoopContext } from './loop-context';
import { greatest, Inexpressible } from './terms';
import { type Sizes, NameUses, Translation } from './translation';

export const DEFAULT_SITES = 4;
export const MOST_SITES = 1000;
const ITERATIONS_A_SITE = 3;
/** Other contents may pass a test on data, or avoid a division by zero. */
const SEEDS = 12;
/** How many times the usual size to try. A site must have more iterations than a dependence is long. */
const GROWTH = [2, 4, 8, 20];

interface Draft {
  lines: string[];
  translation: Translation;
  plan: LoopPlan;
  seed: number;
  iterations: number;
  /** Whether a dependence arises between two iterations, with this seed's contents. */
  collides: boolean;
  /** Whether all such dependences are between updates that are right in any order. */
  commutes: boolean;
  distribution: 'block' | 'cyclic';
}

export function scenarioFor(found: FoundLoop, file: SourceFile, sites = DEFAULT_SITES): LoopScenarioResult {
  try {
    const draft = new Drafter(found, sites).best();
    const notes = notesOn(draft, found, file).map((note) => `# ${note.replace(/\s+/g, ' ')}`);
    return { ok: true, text: [...notes, textOf(draft, sites)].join('\n'), line: found.report.line };
  } catch (error) {
    if (error instanceof RangeError) return refusal(found, file, new Inexpressible('it nests too deeply'));
    if (error instanceof Inexpressible) return refusal(found, file, error);
    throw error;
  }
}

function textOf({ lines, seed, distribution }: Draft, sites: number): string {
  const settings = [`sites ${sites}`, `distribute ${distribution}`, ...(seed === 1 ? [] : [`seed ${seed}`])];
  return [...settings, '', ...lines, ''].join('\n');
}

function refusal({ node, placed }: FoundLoop, file: SourceFile, error: Inexpressible): LoopScenarioResult {
  const start = error.offset ?? node.keyword.start;
  const { line, column } = new LineMap(file.text).rangeOf({ start, end: start }, placed.origin!);
  return { ok: false, problems: [{ line, column, message: `This loop cannot run on sites, as ${error.message}.` }] };
}

class Drafter {
  private readonly context: LoopContext;
  private readonly uses = new NameUses();
  private readonly witness: Witness | undefined;
  private fault: string | undefined;

  constructor(
    private readonly found: FoundLoop,
    private readonly sites: number,
  ) {
    this.context = new LoopContext(found);
    this.witness = found.findings.dependences.find(({ witness }) => witness)?.witness ?? undefined;
    this.translate(new Translation(this.context, this.uses));
  }

  /** The largest that behaves as the verdict says: other sizes may lose a dependence, or break what rules one out. */
  best(): Draft {
    const { verdict } = this.found.findings;
    const usual = Math.max(8, ITERATIONS_A_SITE * this.sites);
    const agrees = ({ collides, plan }: Draft): boolean =>
      verdict === 'parallel'
        ? plan.isRightInAnyOrder
        : verdict === 'conditional'
          ? !collides || plan.findings.verdict !== 'carried'
          : verdict === 'unknown' || collides;
    const drafts: Draft[] = [];
    for (const [outer, inner, start] of [
      [usual, 8, 0],
      [usual, 3, 0],
      [usual, 3, 4],
      [8, 3, 0],
      [4, 2, 0],
      [0, 2, 0],
    ]) {
      const grown = (times: number): Draft | undefined =>
        this.attempt(this.sizesFor(BigInt(times * outer), BigInt(inner), BigInt(start)));
      const draft = grown(1);
      if (!draft) continue;
      if (draft.iterations > 1 && agrees(draft)) return this.mostTelling(draft, grown);
      drafts.push(draft);
    }
    const running = drafts.filter(({ iterations }) => iterations > 0);
    const draft = (verdict === 'parallel' && running.find(agrees)) || running[0];
    if (!draft) throw new Inexpressible(this.fault ?? 'it has no iteration with any of the sizes tried');
    if (verdict === 'carried' && draft.plan.findings.verdict === 'parallel')
      throw new Inexpressible(
        `its dependence rests on what a scenario does not have, such as arrays that overlap, numbers that wrap or values set elsewhere (${this.found.report.reason.replace(/\.$/, '')})`,
      );
    if (verdict === 'parallel' && !agrees(draft))
      throw new Inexpressible(
        `what makes it parallel is lost in a scenario, which has no types, no stated facts and none of the code around the loop (there it would be ${draft.plan.findings.verdict})`,
      );
    return draft;
  }

  /** The first size and distribution at which a run shows the dependence, as it would at full size. */
  private mostTelling(usual: Draft, grown: (times: number) => Draft | undefined): Draft {
    if (!usual.collides || this.sites === 1) return usual;
    let [outOfOrder, last]: (Draft | undefined)[] = [];
    for (const times of [1, ...GROWTH]) {
      const sized = times === 1 ? usual : grown(times);
      if (!sized || sized.iterations === last?.iterations) continue;
      last = sized;
      const run = this.outcomeOf(sized);
      if (run === 'differs' || (run === 'out of order' && sized.commutes)) return sized;
      if (run === 'out of order') outOfOrder ??= sized;
    }
    const dealt: Draft = { ...usual, distribution: 'cyclic' };
    const run = this.outcomeOf(dealt);
    return run === 'differs' ? dealt : (outOfOrder ?? (run === 'out of order' ? dealt : usual));
  }

  private outcomeOf(draft: Draft): 'differs' | 'out of order' | undefined {
    const run = simulate({ text: textOf(draft, this.sites), trace: false }, { loopWorkload });
    if (!run.ok) return undefined;
    const { differing, orderViolations } = run.report.loop!;
    return differing > 0 ? 'differs' : orderViolations > 0 ? 'out of order' : undefined;
  }

  private translate(translation: Translation): string[] {
    const { node } = this.found;
    return loopLines(translation, node, countedForm(node));
  }

  private attempt(sizes: Sizes): Draft | undefined {
    const translation = new Translation(this.context, this.uses, sizes);
    const lines = this.translate(translation);
    const plan = this.trying(() => new LoopPlan(lines.join('\n'), 0), lines);
    let first: Draft | undefined;
    for (let seed = 1; plan && seed <= SEEDS; seed++) {
      const run = this.trying(() => new SequentialRun(plan, seed), lines);
      if (!run && !this.fault!.includes('zero')) break;
      if (!run) continue;
      const collides = run.links.length > 0;
      const commutes = run.links.every(({ element }) => run.commuting.has(element));
      const iterations = run.indices.length;
      const draft: Draft = { lines, translation, plan, seed, iterations, collides, commutes, distribution: 'block' };
      if (draft.collides || plan.findings.verdict === 'parallel') return draft;
      first ??= draft;
      if (this.found.findings.verdict !== 'carried') break;
    }
    return first;
  }

  private trying<T>(work: () => T, lines: string[]): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof LoopFault)) throw error;
      const statement = lines[new LineMap(lines.join('\n')).lineAt(error.span?.start ?? 0) - 1].trim();
      this.fault = `it would become \`${statement}\`, which fails: ${error.message.replace(/\.$/, '')}`;
      return undefined;
    }
  }

  /** Ends are raised to `outer`, and so is a row's length, which must keep the rows apart. The rest follow the witness. */
  private sizesFor(outer: bigint, inner: bigint, start: bigint): Sizes {
    const { parameters = {}, source = {}, sink = {} } = this.witness ?? {};
    const given = new Map(
      Object.entries({ ...parameters, ...source }).map(([name, value]) => [likenessOf(name), BigInt(value)]),
    );
    const open = [...this.uses.roles].filter(([shape]) => !this.uses.written.has(shape));
    const ends = open.filter(([, { role }]) => role === 'end').map(([, { name }]) => given.get(likenessOf(name)) ?? 0n);
    const values = new Map<string, bigint>();
    for (const [shape, { role, name, isOuterIndex }] of open) {
      const known = given.get(likenessOf(name));
      const usual = {
        start: isOuterIndex ? 1n : start,
        step: 1n,
        subscript: isOuterIndex ? 1n : greatest(outer, 2n, ...ends),
      };
      const value =
        role === 'end'
          ? greatest(known ?? 2n, isOuterIndex && this.uses.starts.has(shape) ? outer / 2n : outer)
          : (known ?? (role === 'test' || role === 'value' ? undefined : usual[role]));
      if (value !== undefined) values.set(shape, value);
    }
    const indices = Object.keys({ ...source, ...sink });
    const kept = indices.map((name): [string, bigint[]] => [
      name,
      [source[name], sink[name]].filter(Boolean).map(BigInt),
    ]);
    return { values, outer: greatest(outer, 2n), inner, kept: new Map(kept) };
  }
}

function notesOn({ translation, plan, collides }: Draft, { report }: FoundLoop, file: SourceFile): string[] {
  const { chosen, isNarrowed, standIns } = translation;
  const sizes = [...chosen].map(([name, value]) => `${name} = ${value}`).join(', ');
  const origin = `The loop at ${file.path.split(/[/\\]/).at(-1)}:${report.line}`;
  const here = plan.findings.verdict;
  return [
    `${origin}${sizes && `, with ${sizes}`}${isNarrowed ? ', cut down to a few iterations' : ''}.`,
    `It is ${report.verdict}. ${report.reason}`,
    here !== report.verdict && `Here, with these sizes, no types and arrays that never overlap, it is ${here}.`,
    report.verdict === 'carried' && !collides && 'The contents that this seed gives do not bring the dependence about.',
    report.race !== null && 'Its parallel directive is left out: the analysis decides what takes the token.',
    standIns.size > 0 && `Seeded values stand in for ${[...standIns].join(', ')}.`,
  ].filter((note) => note !== false);
}
