// Turns a finding into the plain account that loops/report puts into words.
import type { LoopFindings } from '../../../../protocol/loops';
import type { Race } from '../../../../protocol/races';
import type { Span } from '../../../ir';
import { type Act, describeDataRace, describeMisfit, describeOpening } from '../../../report/races';
import { objectName } from '../../model/locations';
import { type Access, nestOf } from '../../model/routine-model';
import type { ClauseFault, DataRace } from '../findings';
import { dealtLoopsAround } from '../parallel/iterations';
import type { Concurrency } from '../parallel/parting';
import { constructsAround, isTask } from '../run/constructs';
import { cureFor } from './cure';
import { openingOf } from './opening';

const LONGEST_QUOTE = 60;

export function reportFault(fault: ClauseFault): Race<Span> {
  const { name, source, sink, isCertain, construct } = fault;
  const [kind, message] = describeMisfit(fault, construct.directive.dialect);
  return { kind, certain: isCertain, variable: name, message, source, sink, witness: null };
}

/** `serial` is what was found of the loop that it is reported on, as if that had no directive. */
export function reportRace(context: Concurrency, race: DataRace, serial: LoopFindings<Span> | undefined): Race<Span> {
  const { source, sink, parting, example, proviso } = race;
  const write = source.isWrite ? source : sink;
  const variable = nameOf(context, write);
  const object = objectName(write.location);
  const element = example?.element(object, write.location, write === sink && write !== source);
  const opening = openingOf(context, race);
  return {
    kind: 'data-race',
    certain: !proviso,
    variable,
    message: describeDataRace({
      variable,
      element: element === object ? undefined : element,
      runners: parting.runners,
      acts: [actOf(context, race, false), actOf(context, race, true)],
      proviso,
      cure: cureFor(context, race, { name: variable, serial, failedGuard: opening.failedGuard }),
    }),
    why: describeOpening(opening),
    source: source.span,
    sink: sink.span,
    witness: example?.witness() ?? null,
  };
}

/** The array's name as the access has it, which for a pointer need not be that of the object. */
function nameOf({ model, trace }: Concurrency, access: Access): string {
  const { span, callee, location } = access;
  const copy = trace.byClause.get(access);
  if (copy) return copy.variable.name;
  const text = callee || location.path.length === 0 ? '' : model.textOf(span);
  return (
    /^[\p{L}_$][\p{L}\p{N}_$]*((\.|->|%|::)[\p{L}\p{N}_$]+)*(?=\s*([[(]|$))/u.exec(text)?.[0] ?? objectName(location)
  );
}

function actOf({ model, trace }: Concurrency, race: DataRace, isSink: boolean): Act {
  const access = isSink ? race.sink : race.source;
  const { isWrite, callee, span, location, loop } = access;
  const text = model.textOf(span).replace(/ ?& &/g, '');
  const isHeader = /^do\b/i.test(text) || nestOf(loop).some(({ node }) => node.headerSpan === span);
  const copy = trace.byClause.get(access);
  const clause = copy && (copy.clause && copy.clause.name !== 'default' ? copy.clause.name : 'firstprivate');
  const isQuoted = !callee && !clause && !isHeader && text.length < LONGEST_QUOTE;
  return { actor: actorOf(race, isSink), isWrite, text: isQuoted ? text : objectName(location), callee, clause };
}

function actorOf(
  { parting: { cause, pair, runners }, source, sink, example }: DataRace,
  isSink: boolean,
): Act['actor'] {
  const access = isSink ? sink : source;
  if (cause.kind === 'task') return { kind: isSink && !cause.other ? 'creator' : 'task' };
  if (cause.kind === 'device') return { kind: 'loop' };
  const work = cause.kind === 'iterations' ? cause.work : isSink ? cause.second : cause.first;
  const loops = work ? dealtLoopsAround(work, access) : [];
  const indices = example && loops.map((loop) => `${example.iteration(loop, isSink)}`);
  if (indices?.length) return { kind: 'iteration', number: indices };
  if (cause.kind === 'iterations') return { kind: 'iteration' };
  if (work?.name === 'section' && (!isSink || cause.first?.name === 'section')) return { kind: 'section' };
  const { number, isNumberUsed } = pair.fork;
  const isNumbered = example && isNumberUsed && !constructsAround(access, pair.fork).some(isTask);
  return {
    kind: runners === 'teams' ? 'team' : 'thread',
    number: isNumbered ? [`${example.evaluate(number!, isSink)}`] : undefined,
  };
}
