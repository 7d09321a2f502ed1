// A data race in words: who does what, why nothing keeps them apart, and what would.
import type { LoopFindings } from '../../../../protocol/loops';
import type { Race } from '../../../../protocol/races';
import type { Span } from '../../../ir';
import { indicesOf, objectName } from '../../model/locations';
import { type Access, nestOf, type RoutineModel } from '../../model/routine-model';
import { constantClause } from '../directives';
import type { DataRace, Proviso } from '../findings';
import { dealtLoopsAround, dealtLoopsOf } from '../parallel/iterations';
import type { Concurrency } from '../parallel/parting';
import { type Construct, constructsAround, hasClause, isTask } from '../run/constructs';

/** `serial` is what was found of the loop that it is reported on, as if that had no directive. */
export function describeRace(context: Concurrency, race: DataRace, serial: LoopFindings<Span> | undefined): Race<Span> {
  const { source, sink, parting, example, proviso } = race;
  const write = source.isWrite ? source : sink;
  const variable = nameOf(context, write);
  const object = objectName(write.location);
  const element = example?.element(object, write.location, write === sink && write !== source);
  const where = element && element !== object ? `, both ${element}` : '';
  const title = `${proviso ? 'Possible data race' : 'Data race'} on \`${variable}\`${parting.runners === 'lanes' ? ' between SIMD lanes' : ''}`;
  const acts = `${act(context, race, false)} while ${act(context, race, true)}`;
  const advice = (proviso && factFor(proviso)) ?? cureFor(context, race, variable, serial);
  return {
    kind: 'data-race',
    certain: !proviso,
    variable,
    message: `${title}: ${acts}${where}${proviso ? `, ${provisoText(proviso)}` : ''}. ${advice}`,
    why: whyAtOnce(context.model, race),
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

function act(context: Concurrency, race: DataRace, isSink: boolean): string {
  const access = isSink ? race.sink : race.source;
  const object = `\`${objectName(access.location)}\``;
  const text = `\`${context.model.textOf(access.span)}\``;
  const isHeader =
    /^`do\b/i.test(text) || nestOf(access.loop).some(({ node }) => node.headerSpan === access.span) || text.length > 60;
  const copy = context.trace.byClause.get(access);
  const clause =
    copy && ` for \`${copy.clause && copy.clause.name !== 'default' ? copy.clause.name : 'firstprivate'}\``;
  const what = access.callee
    ? `${object} in \`${access.callee}\``
    : clause
      ? object + clause
      : isHeader
        ? object
        : text;
  return `${actorOf(race, isSink)} ${access.isWrite ? 'writes' : 'reads'} ${what}`;
}

function actorOf({ parting: { cause, pair, runners }, source, sink, example }: DataRace, isSink: boolean): string {
  const access = isSink ? sink : source;
  if (cause.kind === 'task') return !isSink ? 'a task' : cause.other ? 'another task' : 'the code after it';
  const work = cause.kind === 'iterations' ? cause.work : isSink ? cause.second : cause.first;
  const loops = work ? dealtLoopsAround(work, access) : [];
  const indices = example && loops.map((loop) => example.iteration(loop, isSink));
  if (indices?.length) return `iteration ${indices.length > 1 ? `(${indices.join(', ')})` : indices[0]}`;
  if (cause.kind === 'iterations') return isSink ? 'another' : 'one iteration';
  const noun =
    work?.name === 'section' && (!isSink || cause.first?.name === 'section')
      ? 'section'
      : runners === 'teams'
        ? 'team'
        : 'thread';
  const { number, isNumberUsed } = pair.fork;
  const isNumbered = example && isNumberUsed && noun !== 'section' && !constructsAround(access, pair.fork).some(isTask);
  return isNumbered ? `${noun} ${example.evaluate(number!, isSink)}` : `${isSink ? 'another' : 'one'} ${noun}`;
}

function provisoText(proviso: Proviso): string {
  switch (proviso.kind) {
    case 'conditions':
      return `unless ${proviso.conditions.map(({ text }) => text).join(' and ')}`;
    case 'unsettled':
      return `as ${proviso.cause}`;
    case 'negative-input':
      return `if \`${proviso.name}\` is negative`;
    case 'undeclared':
      return `depending on \`${proviso.name}\`, which is not declared${proviso.note && ` (${proviso.note})`}`;
    case 'idle-write':
      return `unless ${proviso.unless}`;
    case 'same-rows':
      return `if the pointers in \`${proviso.name}\` are still copies of one pointer`;
    case 'handshake':
      return `unless the hand-written wait on \`${proviso.flag}\` orders them`;
    case 'index-arrays':
      return 'if the counts or indices read from memory allow it';
    case 'tests':
      return 'if two threads pass the tests around them';
    case 'offset':
      return `depending on \`${proviso.name}\``;
    case 'implicit-copy':
      return 'if the task uses the value that it copies';
    case 'library':
      return 'unless your library guards it';
    case 'hidden-lock':
      return 'unless the calls around them take a lock';
    case 'called-by-team':
      return 'if this function is called from a parallel region';
    case 'same-argument':
      return 'if the threads pass the same object';
    case 'lane-temporary':
      return 'if the compiler does not make it private by itself';
  }
}

/** Where the race rests on a fact that the author knows, the advice is to state or show it. */
function factFor(proviso: Proviso): string | undefined {
  const state = (facts: string[]): string =>
    `If that cannot happen, say so with ${facts.map((fact) => `\`tokenloop: assume ${fact}\``).join(' and ')}.`;
  switch (proviso.kind) {
    case 'conditions': {
      const facts = proviso.conditions.flatMap(({ fact }) => fact ?? []);
      return facts.length > 0 ? state(facts).replace('cannot happen', 'holds') : undefined;
    }
    case 'negative-input':
      return state([`${proviso.name} >= 0`]);
    case 'undeclared':
      return 'Set the include paths, or define it.';
    case 'idle-write':
      return 'Insert the keys before the loop, and use `at` in it.';
    case 'same-rows':
      return 'Give each element an object of its own.';
    case 'handshake':
      return `The sure way to wait is to read and write \`${proviso.flag}\` with \`atomic seq_cst\`.`;
    case 'offset':
      return `If its value keeps them apart, state its range with \`tokenloop: assume\`.`;
    case 'index-arrays':
      return 'Check that those values keep each iteration to its own elements.';
    default:
      return undefined;
  }
}

const TITLES = {
  'do-concurrent': 'DO CONCURRENT',
  prange: '`prange`',
  cython: '`prange`',
  call: 'The parallel call',
  openacc: 'The OpenACC loop',
};

function titleOf({ semantics }: RoutineModel, { directive, name }: Construct): string {
  if (directive.dialect !== 'openmp') return TITLES[directive.dialect];
  const written = /^(?:section|caller)$/.test(name) ? name : directive.constructs.join(' ');
  return `\`${semantics.caseInsensitive ? written.replace(/\bfor\b/, 'do') : written}\``;
}

function whyAtOnce(model: RoutineModel, { parting: { cause, runners, pair }, source, sink }: DataRace): string {
  const title = (construct: Construct): string => titleOf(model, construct);
  const { fork } = pair;
  if (cause.kind === 'iterations') {
    const how = {
      threads: 'gives the iterations to different threads, which do not wait for each other until the loop ends',
      teams: 'gives the iterations to different teams, and only `atomic` works across teams',
      tasks: 'makes tasks of the iterations, and any thread may run each of them',
      lanes: 'runs several iterations at once, statement by statement',
    };
    return `${title(cause.work)} ${how[runners]}.`;
  }
  const later = cause.round ? ' in a later pass of the loop around them' : '';
  if (cause.kind === 'task') {
    if (cause.inner)
      return `The first access is in a task that another task makes. \`taskwait\` and \`depend\` wait only for that other task, and no \`taskgroup\` or barrier comes before the second access${later}.`;
    const deferred =
      cause.task.name === 'task'
        ? 'A task may run at any time after it is made'
        : `With \`${cause.task.name === 'taskloop' ? 'nogroup' : 'nowait'}\`, nothing waits for ${title(cause.task)} to end`;
    return `${deferred}. No \`taskwait\`, \`taskgroup\`, barrier or matching \`depend\` comes before the second access${later}.`;
  }
  const { first, second } = cause;
  if (first?.name === 'section' && first.parent === second?.parent && !cause.round)
    return 'Different threads run the sections of one `sections`, at the same time.';
  const group = fork.name === 'caller' ? 'the team that calls this function' : title(fork);
  const runner = runners === 'teams' ? 'team' : 'thread';
  const [whoFirst, whoSecond] = [first, second].map((work, at) => {
    const masked = constructsAround(at === 0 ? source : sink, fork).find(
      ({ name }) => name === 'master' || name === 'masked',
    );
    return work ? `is in ${title(work)}` : masked ? `is in \`${masked.name}\`` : `is run by every ${runner}`;
  });
  const who =
    whoFirst === whoSecond && !first
      ? `Every ${runner} of ${group} runs this code.`
      : `In ${group}, the first access ${whoFirst}, and the second ${whoSecond}${later}.`;
  if (runners === 'teams') return `${who} Teams never wait for each other.`;
  const ending = first?.name === 'section' ? first.parent! : first;
  if (ending && hasClause(ending, 'nowait'))
    return `${who} \`nowait\` takes away the barrier at the end of ${title(ending)}.`;
  if (whoFirst.includes('`mas')) return `${who} There is no barrier at the end of ${whoFirst.slice(6)}.`;
  return `${who} ${second ? `There is no barrier at the start of ${title(second)}.` : 'No barrier lies between the two accesses.'}`;
}

function cureFor(
  { trace }: Concurrency,
  { source, sink, parting }: DataRace,
  name: string,
  serial?: LoopFindings<Span>,
): string {
  const { cause, runners, pair } = parting;
  const areUpdates = source.update !== undefined && source.update === sink.update;
  if (cause.kind === 'task') {
    if (cause.inner) return 'Put the tasks in a `taskgroup`, or a `taskwait` in the outer one.';
    if (cause.other)
      return `Order the tasks with \`depend\`${areUpdates ? ', or make the update `atomic`' : ', or put a `taskwait` between them'}.`;
    return source.isWrite || source.location.path.length > 0
      ? 'Put a `taskwait` before the second access.'
      : `Give the task a copy with \`firstprivate(${name})\`, or put a \`taskwait\` before the second access.`;
  }
  const isStaticInCallee =
    source.callee && source.location.path.length === 0 && source.location.base.variable?.storage === 'static';
  const inCallee = `Make \`${name}\` an automatic variable of \`${source.callee}\`, or \`threadprivate\`.`;
  if (cause.kind === 'same-phase') {
    const { first, second } = cause;
    const ending = first?.name === 'section' && first.parent !== second?.parent ? first.parent! : first;
    if (ending && hasClause(ending, 'nowait'))
      return `Take \`nowait\` off the earlier ${ending.loops.length > 0 ? 'loop' : 'construct'}.`;
    if (runners === 'teams' && first) return 'Teams do not wait for each other: use two `teams` constructs.';
    const repeated = constructsAround(source, pair.fork).find(
      ({ loops, start, end }) => loops.length > 0 && start < sink.time && sink.time < end,
    );
    if (!first && (repeated || (trace.byClause.has(source) && source === sink))) {
      const cure =
        runners === 'teams'
          ? 'add `distribute`'
          : repeated?.name === 'taskloop'
            ? 'put it under `single`'
            : repeated?.parent?.name === 'parallel' && repeated.parent !== pair.fork
              ? 'take `parallel` off its directive'
              : 'share it out among them';
      return `Every ${runners === 'teams' ? 'team' : 'thread'} runs the whole loop: ${cure}.`;
    }
    if (areUpdates) return 'Make the update `atomic`, or use a `reduction`.';
    if (second?.name === 'section')
      return 'Guard both with one `critical`, or give each section a variable of its own.';
    if (second?.loops.length) return 'Put a `barrier` before the loop.';
    const isSameCode = !first && !second && source.region === sink.region && !cause.round;
    if (isSameCode && isStaticInCallee) return inCallee;
    return isSameCode
      ? `Make \`${name}\` private, let one thread write it under \`single\`, or guard it with \`critical\`.`
      : runners === 'teams'
        ? 'Use `atomic`, or two `teams` constructs.'
        : 'Put a `barrier` between them.';
  }

  const { dialect } = cause.work.directive;
  const reduction = serial?.clauses.reduction.find(({ variable }) => variable === name);
  if (dialect === 'do-concurrent' && reduction && !reduction.element)
    return `Add \`reduce(${reduction.operator}:${name})\`.`;
  if (dialect === 'call')
    return areUpdates
      ? 'Use a parallel reduction, or an atomic update.'
      : 'Write to a separate array, or run this loop in order.';
  if (dialect !== 'openmp' && dialect !== 'openacc')
    return areUpdates ? 'Accumulate into a whole variable that the loop can reduce.' : 'Run this loop in order.';
  if (isStaticInCallee && !areUpdates) return inCallee;
  const clauses = (['firstprivate', 'lastprivate', 'private'] as const)
    .filter((clause) => serial?.clauses[clause].includes(name))
    .map((clause) => `${clause}(${name})`);
  const step = serial?.clauses.linearSteps[name];
  if (serial?.clauses.linear.includes(name)) clauses.push(`linear(${name}${step === '1' ? '' : `:${step}`})`);
  if (reduction && !reduction.element) clauses.push(`reduction(${reduction.operator}:${name})`);
  if (clauses.length > 0 && !isStaticInCallee) return `Add \`${clauses.join(' ')}\`.`;
  if (areUpdates && runners !== 'lanes') return 'Make the update `atomic`.';
  if (source.location.path.some((each) => each.kind === 'index' && each.word))
    return 'Its elements share words of memory: store one element a byte.';
  const loops = dealtLoopsOf(cause.work);
  const dependence = serial?.dependences.find(
    ({ variable, certain, kind }) => variable === name && certain && kind !== 'output',
  );
  const distance = Number(dependence?.distance[serial!.depth - 1]);
  if (runners === 'lanes' && (loops.length > 1 || !(distance >= 1)))
    return 'Lower `safelen` to the distance between the two iterations, or take `simd` off.';
  if (runners === 'lanes' && distance > 1) return `Use \`safelen(${distance})\`.`;
  if (loops.length > 1 && serial?.verdict === 'parallel')
    return `Only the outer loop is parallel: take \`collapse(${constantClause(cause.work, 'collapse')})\` off.`;
  const moves = pair.symbols.behind([source, sink].flatMap(({ location }) => indicesOf(location)));
  if (!loops.some(({ counter }) => moves.has(counter.asUnknown!)))
    return `If each iteration sets \`${name}\` before it uses it, make it private. If not, run this loop in order.`;
  return `${dependence ? 'No clause cures this: w' : 'W'}rite to a separate array, or run this loop in order.`;
}
