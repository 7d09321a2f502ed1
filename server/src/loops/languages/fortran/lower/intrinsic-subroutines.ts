import {
  address,
  assign,
  BOOLEAN,
  copy,
  effect,
  type Expression,
  input,
  ONE,
  POINTER,
  pure,
  select,
  sequence,
  type Span,
  unfollowed,
  UNKNOWN,
  ZERO,
} from '../../../ir';
import { ANY, DOUBLE, INTEGER, LOGICAL } from '../names/entities';
import { changeShape } from './bounds';
import { irType, WHOLE } from './build';
import type { Context, Value } from './context';
import type { Data } from './data';
import { scalar } from './expressions';
import { followMove } from './pointers';
import type { Actual } from './procedures';

const RANDOM = 'the state of the random number generator';

/** Each with its dummies in order, of which it sets those with `>`, and the hidden state that it uses. */
const SUBROUTINES = new Map<string, [dummies: string, resource?: string]>(
  Object.entries({
    random_number: ['>harvest', RANDOM],
    random_seed: ['>size put >get', RANDOM],
    random_init: ['repeatable image_distinct', RANDOM],
    srand: ['seed', RANDOM],
    cpu_time: ['>time', 'the clock'],
    system_clock: ['>count >count_rate >count_max', 'the clock'],
    date_and_time: ['>date >time >zone >values', 'the clock'],
    sleep: ['seconds', 'the clock'],
    flush: ['unit', 'input or output'],
    execute_command_line: ['command wait >exitstat >cmdstat >cmdmsg', 'input or output'],
    system: ['command >status', 'input or output'],
    get_command: ['>command >length >status >errmsg'],
    get_command_argument: ['number >value >length >status >errmsg'],
    get_environment_variable: ['name >value >length >status trim_name >errmsg'],
    getarg: ['pos >value'],
    getenv: ['name >value'],
    move_alloc: ['from to >stat >errmsg'],
    c_f_pointer: ['cptr fptr shape lower'],
    mvbits: ['from frompos len to topos'],
  }),
);

/** These are left as they were, unless something goes wrong or the command is waited for. */
const MAY_KEEP = /^>(?:errmsg|cmdmsg|exitstat)$/;

export const inputTo = (data: Data, span: Span): Expression =>
  assign(data.place, { kind: 'input', type: irType(data.type), span });

export function intrinsicSubroutine(context: Context, name: string, actuals: Actual[], span: Span): Value | undefined {
  if (name === 'exit' || name === 'abort') {
    context.out.push({ kind: 'stop', span });
    return scalar(ZERO, ANY);
  }
  const [list, resource] = SUBROUTINES.get(name) ?? [];
  const dummies = list?.split(' ') ?? [];
  const given = new Map(
    actuals.map((actual, at) => [
      actual.keyword ? dummies.find((dummy) => dummy.replace('>', '') === actual.keyword) : dummies[at],
      actual,
    ]),
  );
  if (!list || given.has(undefined)) return undefined;
  const isOutput = (dummy: string | undefined): boolean => dummy![0] === '>';
  // What a function's pointer result leads to can be set as well, but is no `Data`.
  if ([...given].some(([dummy, { data }]) => isOutput(dummy) && !data)) return undefined;
  const inputs = [...given].flatMap(([dummy, actual]) =>
    isOutput(dummy) && !MAY_KEEP.test(dummy!) ? [] : actual.expression,
  );
  const outputs = [...given].flatMap(([dummy, { data }]) => (isOutput(dummy) ? inputTo(data!, span) : []));
  const [from, to, pointer] = ['from', 'to', 'fptr'].map((dummy) => given.get(dummy)?.data);
  const done = (...steps: Expression[]): Value => scalar(sequence([...steps, ...outputs]), ANY);
  if (name === 'mvbits') return to && done(assign(to.place, pure(name, inputs, WHOLE, span)));
  if (name === 'move_alloc') return from?.holder && to?.holder && done(...moveAllocation(context, from, to, span));
  if (name !== 'c_f_pointer') return done(resource ? effect(resource, inputs, UNKNOWN, span) : sequence(inputs));
  if (!pointer?.holder) return undefined;
  context.shapes.lose(pointer.entity);
  const operands = [...given].flatMap(([dummy, actual]) => (dummy === 'fptr' ? [] : actual.expression));
  return done(...changeShape(context, pointer), assign(pointer.holder, unfollowed(POINTER, span, operands)));
}

function moveAllocation(context: Context, from: Data, to: Data, span: Span): Expression[] {
  for (const { entity } of [from, to]) context.shapes.lose(entity);
  return [
    ...[from, to].flatMap((data) => changeShape(context, data)),
    copy(to.holder!, from.holder!),
    assign(from.holder!, unfollowed(from.holder!.type, span)),
    ...followMove(context, from, to, span),
  ];
}

/** The OpenMP run-time library, however it is declared. */
export function openMpRoutine(context: Context, name: string, actuals: Actual[], span: Span): Value | undefined {
  if (!name.startsWith('omp_')) return undefined;
  const operands = actuals.map(({ expression }) => expression);
  const lock = /^omp_(set|unset)_(?:nest_)?lock$/.exec(name)?.[1];
  if (lock && actuals[0]?.data) {
    const operand = address(actuals[0].data.place);
    return scalar({ kind: 'runtime', operation: lock === 'set' ? 'lock' : 'unlock', operand, span }, ANY);
  }
  if (/^omp_test_(?:nest_)?lock$/.test(name) && actuals[0]?.data) {
    const taken = sequence([
      { kind: 'runtime', operation: 'lock', operand: address(actuals[0].data.place), span },
      ONE,
    ]);
    const type = name.includes('nest') ? INTEGER : LOGICAL;
    return scalar(select(input(BOOLEAN, span), taken, ZERO, irType(type)), type);
  }
  if (name === 'omp_get_thread_num') return scalar({ kind: 'runtime', operation: 'thread-number', span }, INTEGER);
  if (/^omp_get_wti(?:me|ck)$/.test(name)) return scalar({ kind: 'input', type: irType(DOUBLE), span }, DOUBLE);
  if (name === 'omp_get_team_num') return scalar({ kind: 'runtime', operation: 'team-number', span }, INTEGER);
  if (/^omp_get_(?:ancestor_thread_num|place_num)$/.test(name))
    return scalar(unfollowed(WHOLE, span, operands), INTEGER);
  // These answer through their arguments.
  if (/^omp_get_(?:schedule|place_proc_ids|partition_place_nums|affinity_format)$/.test(name)) return undefined;
  if (name === 'omp_get_num_threads') return scalar({ kind: 'runtime', operation: 'thread-count', span }, INTEGER);
  if (name === 'omp_get_max_threads') return scalar({ kind: 'runtime', operation: 'max-threads', span }, INTEGER);
  if (name === 'omp_in_parallel') return scalar({ kind: 'runtime', operation: 'in-parallel', span }, LOGICAL);
  if (/^omp_set_(?:num_threads|max_active_levels|nested)$/.test(name) && operands.length === 1) {
    const operation =
      name === 'omp_set_num_threads' ? 'set-threads' : name === 'omp_set_nested' ? 'set-nested' : 'set-levels';
    const setting: Expression = { kind: 'runtime', operation, operand: operands[0], span };
    return scalar(effect('the settings of OpenMP', [setting], UNKNOWN, span), ANY);
  }
  // These answers are the same throughout one region.
  if (/^omp_(?:get|in|is)_/.test(name))
    return scalar(pure(`${name} ${context.regions}`, operands, WHOLE, span), INTEGER);
  if (/^omp_(?:init|destroy)_(?:nest_)?lock/.test(name) && actuals[0]?.data)
    return scalar(inputTo(actuals[0].data, span), ANY);
  return name.startsWith('omp_set_')
    ? scalar(effect('the settings of OpenMP', operands, UNKNOWN, span), ANY)
    : undefined;
}
