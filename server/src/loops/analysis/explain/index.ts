import type { Explanation, Link } from '../../../protocol/explain';
import type { LoopFindings } from '../../../protocol/loops';
import type { Span } from '../../ir';
import { during, type LoopInstance, type RoutineModel } from '../model/routine-model';
import { Numbering } from './numbering';
import { runAtSizes } from './sizes';
import type { SmallRun } from './small-run';
import { MAX_ARROWS, spaceOf } from './space';
import { statementGraphOf } from './statement-graph';
import { Subject } from './subject';

const MAX_QUOTED = 6;

/** The iteration space, statement graph and Bernstein sets of a loop, for small sizes that hold its first witness. */
export function explain(
  model: RoutineModel,
  loop: LoopInstance,
  findings: LoopFindings<Span>,
  wanted: Record<string, number>,
): Explanation<Span> {
  const subject = new Subject(model, loop, findings);
  const sized = runAtSizes(subject, wanted);
  const accesses = new Numbering<Span>();
  const numberOf = (span: Span): number => accesses.numberOf(`${span.start} ${span.end}`, span);
  const space = spaceOf(subject, sized, numberOf);
  return {
    sizes: [...sized.sizes].map(([name, value]) => ({ name, value })),
    ...space,
    ...statementGraphOf(subject, sized.collisions, numberOf),
    accesses: accesses.items,
    notes: notesOn(subject, sized.run, space.arrows),
  };
}

function notesOn({ model, loop, findings, chief, freed }: Subject, run: SmallRun, arrows: Link[]): string[] {
  const leftOut = (why: string, texts: string[]): string | false => {
    const quoted = [...new Set(texts)].map((text) => `\`${text.slice(0, 60)}\``);
    const rest = quoted.length > MAX_QUOTED ? ` and ${quoted.length - MAX_QUOTED} more` : '';
    return quoted.length > 0 && `Left out, as ${why}: ${quoted.slice(0, MAX_QUOTED).join(', ')}${rest}.`;
  };
  const textsOf = (events: { span: Span }[]): string[] => events.map(({ span }) => model.textOf(span));
  const has = (role: Link['role']): boolean => arrows.some((arrow) => arrow.role === role);
  const isAssumed = findings.verdict === 'conditional' || findings.assumptions.length > 0;
  return [
    chief !== undefined && !has('carried') && 'The dependence does not show at these sizes.',
    chief === undefined && has('carried') && isAssumed && 'These sizes break a condition of the verdict.',
    findings.dependences.some(({ kind }) => kind === 'control') &&
      'One iteration decides whether the next runs. That is drawn only between the statements.',
    leftOut('the elements depend on data', textsOf([...run.unsettled])),
    leftOut('the effects are not known', textsOf(during(loop.trace.obstacles, loop))),
    leftOut('each iteration can have its own copy', freed),
    has('reduction') && "A reduction's arrows do not stand in the way: its updates may run in any order.",
    findings.conditions.some(({ kind }) => kind === 'no-overlap') &&
      'Arrays with different names are drawn as not overlapping.',
    run.hasDataTests && 'Both sides of each test on data are shown.',
    run.isCutOff && 'Only some of the iterations are shown.',
    arrows.length >= MAX_ARROWS && `Only ${MAX_ARROWS} of the arrows are drawn.`,
  ].filter((note) => note !== false);
}
