import type { Clauses, Race } from '../../../protocol/loops';
import type { Span } from '../../ir';
import { type Formula, polynomialsOf } from '../../math/formula';
import { type Collision, findCollision, uniqueAmong } from '../dependences/collision';
import { Findings } from '../dependences/findings';
import { isMoving } from '../dependences/memory';
import { overlapOf } from '../dependences/overlap';
import type { Example } from '../dependences/witness';
import { commonAncestor } from '../model/guards';
import { objectLength, objectName } from '../model/locations';
import { type Access, type LoopInstance, nestOf, type RegionInstance } from '../model/routine-model';
import { directiveOn, type Executors, takesClauses } from './constructs';

const MAX_RACES = 24;

/** Two accesses, and how their executions would have to relate for them to race. */
export interface Suspects {
  source: Access;
  sink: Access;
  relation: Formula;
  executors: Executors;
  /** The loops whose iterations tell the two executions apart; more than one under `collapse`. */
  loops: LoopInstance[];
  /** Completes "… if": what else must be so for this to be a race. */
  proviso?: string;
  cure?: string;
}

/** The races of one loop under a directive. */
export class RaceFindings {
  /** `serial` is what would make the loop parallel, which is where cures come from. */
  constructor(
    readonly findings: Findings,
    readonly directive: RegionInstance,
    readonly serial: Clauses,
    private readonly outcome = { races: new Map<string, Race<Span>>(), isInDoubt: false },
  ) {}

  get races(): Map<string, Race<Span>> {
    return this.outcome.races;
  }

  get isInDoubt(): boolean {
    return this.outcome.isInDoubt;
  }

  doubt(): void {
    this.outcome.isInDoubt = true;
  }

  /** Adds to the same races, for executions that part at this loop and are made by these executors. */
  among({ kind }: Executors, loop = this.findings.loop): RaceFindings {
    const { model, facts } = this.findings;
    const findings = new Findings(
      model,
      loop,
      facts,
      kind === 'lanes' ? undefined : kind === 'teams' ? kind : 'threads',
    );
    return new RaceFindings(findings, this.directive, this.serial, this.outcome);
  }

  test(suspects: Suspects): void {
    const { findings } = this;
    const { space, loop, facts } = findings;
    const { source, sink, relation } = suspects;
    const write = source.isWrite ? source : sink;
    // A scalar has one cure, however many statements set it.
    const key = `${objectName(write.location)} ${write.location.path.length > 0 ? write.span.start : ''}`;
    if (this.races.get(key)?.certain || this.races.size >= MAX_RACES) return;
    if (space.isExhausted) return this.doubt();
    const moves = isMoving(findings, source.location) || isMoving(findings, sink.location);
    const from = moves ? objectLength(write.location) : 0;
    const overlap = overlapOf(space, source, sink, from, from);
    if (!overlap) return;
    if (moves) return this.doubt();
    const collision = findCollision({ space, loop, facts, source, sink, overlap, relation });
    if (collision.result === 'never') return;
    if (collision.result === 'maybe' && collision.isTooHard) return this.doubt();
    if (collision.result !== 'certain' && uniqueAmong(space, space.determinants(overlap.subscripts.flat())))
      return this.doubt();
    // Rows that are longer than their pitch would be wrong in a serial run too, so they are not worth a mark.
    const isAboutPitch =
      collision.result === 'conditional' && collision.conditions.every(({ text }) => / >= |[-+] .* != 0$/.test(text));
    if (isAboutPitch) return this.doubt();
    const proviso = this.provisoFor(collision, suspects);
    if (proviso === null || (proviso !== undefined && this.races.has(key))) return;
    const example = collision.result === 'certain' ? collision.example : undefined;
    const message = this.describe(suspects, example, proviso);
    const variable = findings.nameOf(write);
    const witness = example?.witness() ?? null;
    this.races.set(key, {
      kind: 'data-race',
      certain: proviso === undefined,
      variable,
      message,
      source: source.span,
      sink: sink.span,
      witness,
    });
  }

  /** What keeps the race from being proven: `undefined` if nothing, `null` if the user has ruled it out. */
  private provisoFor(
    collision: Exclude<Collision, { result: 'never' }>,
    { source, sink, proviso }: Suspects,
  ): string | undefined | null {
    const { space, facts, loop, obstacles, accesses } = this.findings;
    if (collision.result === 'maybe') return `as ${collision.cause}`;
    if (collision.result === 'conditional') {
      const open = collision.conditions.filter(
        (condition) => condition.fact !== 'no-wrap' && !facts.stating(condition, loop),
      );
      return open.length === 0 ? null : `unless ${open.map(({ text }) => text).join(' and ')}`;
    }
    const isLoaded = (unknown: number): boolean =>
      space.varies(unknown) && space.symbols.info(unknown).loadedFrom !== undefined;
    const bounds = [source, sink]
      .flatMap((access) => nestOf(access.loop).slice(loop.depth))
      .flatMap(({ first }) => first);
    if (
      collision.differences.length > 0 &&
      [...space.determinants([...collision.differences, ...bounds])].some(isLoaded)
    )
      return 'if the index arrays allow it';
    const guards = [source, sink].flatMap((access) =>
      polynomialsOf(space.reaches(access, commonAncestor(access.guard, loop.bodyGuard))),
    );
    const unfollowed = [...space.determinants(guards)].flatMap((unknown) =>
      space.symbols.info(unknown).origin === 'defined' ? [] : space.symbols.info(unknown).operands,
    );
    const testsTicket = uniqueAmong(space, space.symbols.behind(guards))?.origin === 'lost';
    if (testsTicket || space.symbols.behind(unfollowed).has(space.model.threadNumber?.asUnknown ?? -1))
      return 'if two threads pass the tests around them';
    const idleWrite = [source, sink].find(({ isWrite, location }) => isWrite && location.unwrittenIf);
    if (idleWrite) return `unless ${idleWrite.location.unwrittenIf}`;
    if (source.location.base.effect) return 'unless your library guards it';
    const lockers = [...obstacles, ...accesses.filter(({ location }) => location.base.effect?.atomic)];
    const isBetweenCalls = ({ time }: Access): boolean =>
      lockers.some((one) => one.time < time) && lockers.some((one) => one.time > time);
    if (isBetweenCalls(source) && isBetweenCalls(sink)) return 'unless the calls around them take a lock';
    return proviso && `if ${proviso}`;
  }

  private describe(suspects: Suspects, example: Example | undefined, proviso: string | undefined): string {
    const { source, sink, executors, loops } = suspects;
    const { findings } = this;
    const write = source.isWrite ? source : sink;
    const act = (access: Access, inSink: boolean): string => {
      const own = loops.length > 0 ? loops : nestOf(access.loop).filter(directiveOn).slice(-1);
      const indices = own.map((loop) => example?.iteration(loop, inSink));
      const who = !example
        ? inSink
          ? 'another'
          : 'one iteration'
        : own.length === 0
          ? 'another thread'
          : `iteration ${own.length > 1 ? `(${indices.join(', ')})` : indices[0]}`;
      const what = access.callee
        ? `\`${objectName(access.location)}\` in \`${access.callee}\``
        : `\`${findings.model.textOf(access.span)}\``;
      const isHeader = nestOf(access.loop).some(({ node }) => node.headerSpan === access.span) || what.length > 60;
      return `${who} ${access.isWrite ? 'writes' : 'reads'} ${isHeader ? `\`${objectName(access.location)}\`` : what}`;
    };
    const name = findings.nameOf(write);
    const element = example?.element(objectName(write.location), write.location, write === sink && write !== source);
    const where = element && element !== objectName(write.location) ? `, both ${element}` : '';
    const title = `${proviso ? 'Possible data race' : 'Data race'} on \`${name}\`${executors.kind === 'lanes' ? ' between SIMD lanes' : ''}`;
    return `${title}: ${act(source, false)} while ${act(sink, true)}${where}${proviso ? `, ${proviso}` : ''}. ${suspects.cure ?? this.cureFor(suspects, name)}`;
  }

  private cureFor({ source, sink, executors }: Suspects, name: string): string {
    const { serial } = this;
    if (source.location.unwrittenIf ?? sink.location.unwrittenIf)
      return 'Insert the keys before the loop, and use `at` in it.';
    const reduction = serial.reduction.find(({ variable }) => variable === name);
    const areUpdates = source.update !== undefined && source.update === sink.update;
    if (!takesClauses(this.directive.directive)) {
      return areUpdates ? 'Accumulate into a whole variable that the loop can reduce.' : 'Run this loop in order.';
    }
    const clauses = (['firstprivate', 'lastprivate', 'private'] as const)
      .filter((clause) => serial[clause].includes(name))
      .map((clause) => `${clause}(${name})`);
    if (serial.linear.includes(name))
      clauses.push(`linear(${name}${serial.linearSteps[name] === '1' ? '' : `:${serial.linearSteps[name]}`})`);
    if (reduction && !reduction.element) clauses.push(`reduction(${reduction.operator}:${name})`);
    if (clauses.length > 0) return `Add \`${clauses.join(' ')}\`.`;
    if (areUpdates && executors.kind !== 'lanes') return 'Make the update `atomic`.';
    if (source.callee && source.location.path.length === 0)
      return `Make \`${name}\` an automatic variable of \`${source.callee}\`, or \`threadprivate\`.`;
    if (source.location.path.some((step) => step.kind === 'index' && step.word))
      return 'Its elements share words of memory: store one element a byte.';
    return 'No clause cures this: write to a separate array, or run this loop in order.';
  }
}
