import {
  address,
  assign,
  effect,
  type Expression,
  POINTER,
  pure,
  read,
  sequence,
  type Span,
  unfollowed,
  UNKNOWN,
} from '../../../ir';
import { ANY, DOUBLE, INTEGER } from '../names/entities';
import { changeShape } from './bounds';
import { irType, WHOLE } from './build';
import type { Context, Value } from './context';
import type { Data } from './data';
import { scalar } from './expressions';
import type { Actual } from './procedures';

/** The hidden state that each uses, and how many of its first arguments it only reads. */
const SUBROUTINES = new Map<string, { resource?: string; inputs: number }>(
  Object.entries({
    random_number: { resource: 'the state of the random number generator', inputs: 0 },
    random_seed: { resource: 'the state of the random number generator', inputs: 0 },
    random_init: { resource: 'the state of the random number generator', inputs: 2 },
    srand: { resource: 'the state of the random number generator', inputs: 1 },
    cpu_time: { resource: 'the clock', inputs: 0 },
    system_clock: { resource: 'the clock', inputs: 0 },
    date_and_time: { resource: 'the clock', inputs: 0 },
    sleep: { resource: 'the clock', inputs: 1 },
    flush: { resource: 'input or output', inputs: 1 },
    execute_command_line: { resource: 'input or output', inputs: 2 },
    system: { resource: 'input or output', inputs: 1 },
    get_command: { inputs: 0 },
    get_command_argument: { inputs: 1 },
    get_environment_variable: { inputs: 1 },
    getarg: { inputs: 1 },
    getenv: { inputs: 1 },
  }),
);

const INPUT_KEYWORDS = /^(?:put|number|name|trim_name|command|wait)$/;

export const inputTo = (data: Data, span: Span): Expression =>
  assign(data.place, { kind: 'input', type: irType(data.type), span });

export function intrinsicSubroutine(context: Context, name: string, actuals: Actual[], span: Span): Value | undefined {
  const done = (...steps: Expression[]): Value => scalar(sequence(steps), ANY);
  const holders = actuals.map(({ data }) => data?.holder);
  if (name === 'exit' || name === 'abort') {
    context.out.push({ kind: 'stop', span });
    return done();
  }
  if (name === 'move_alloc' && holders[0] && holders[1]) {
    const arrays = actuals.slice(0, 2).map(({ data }) => data!);
    arrays.forEach(({ entity }) => context.shapes.lose(entity));
    const writes = arrays.flatMap((data) => changeShape(context, data));
    return done(...writes, assign(holders[1], read(holders[0])), assign(holders[0], unfollowed(holders[0].type, span)));
  }
  if (name === 'c_f_pointer' && holders[1]) {
    changeShape(context, actuals[1].data!);
    context.shapes.lose(actuals[1].data!.entity);
    return done(actuals[0].expression, assign(holders[1], unfollowed(POINTER, span)));
  }
  const operands = actuals.map(({ expression }) => expression);
  if (name === 'mvbits' && actuals[3]?.data)
    return done(assign(actuals[3].data.place, pure(name, operands, WHOLE, span)));
  const subroutine = SUBROUTINES.get(name);
  if (!subroutine) return undefined;
  const isInput = ({ keyword, data }: Actual, at: number): boolean =>
    !data || (keyword ? INPUT_KEYWORDS.test(keyword) : at < subroutine.inputs);
  const inputs = actuals.filter(isInput).map(({ expression }) => expression);
  const outputs = actuals.filter((actual, at) => !isInput(actual, at)).map(({ data }) => inputTo(data!, span));
  return done(subroutine.resource ? effect(subroutine.resource, inputs, UNKNOWN, span) : sequence(inputs), ...outputs);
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
  if (name === 'omp_get_thread_num') return scalar({ kind: 'runtime', operation: 'thread-number', span }, INTEGER);
  if (/^omp_get_wti(?:me|ck)$/.test(name)) return scalar({ kind: 'input', type: irType(DOUBLE), span }, DOUBLE);
  if (/^omp_get_(?:team_num|ancestor_thread_num)$/.test(name)) return scalar(unfollowed(WHOLE, span), INTEGER);
  if (/^omp_get_(?:num|max)_threads$/.test(name))
    return scalar({ kind: 'runtime', operation: 'thread-count', span }, INTEGER);
  // These answers are the same throughout one region.
  if (/^omp_(?:get|in|is)_/.test(name))
    return scalar(pure(`${name} ${context.regions}`, operands, WHOLE, span), INTEGER);
  if (/^omp_(?:init|destroy)_(?:nest_)?lock/.test(name) && actuals[0]?.data)
    return scalar(inputTo(actuals[0].data, span), ANY);
  return name.startsWith('omp_set_')
    ? scalar(effect('the settings of OpenMP', operands, UNKNOWN, span), ANY)
    : undefined;
}
