import {
  allocate,
  assign,
  assumed,
  BOOLEAN,
  effect,
  input,
  INT,
  ONE,
  POINTER,
  read,
  REAL_FUNCTIONS,
  select,
  sequence,
  ZERO,
  type Expression,
  type Span,
} from '../../../ir';
import { someExpression } from '../../../ir/traverse';
import { compoundAssignment } from '../lower/assignments';
import { conditionOf } from '../lower/conversions';
import { valuesOf } from '../lower/expressions';
import { release } from '../lower/heap';
import { converted, operate } from '../model/arithmetic';
import type { Context } from '../model/context';
import { action, computed, lvalue, repeatableValue, rvalue, update, valueOf, type Operand } from '../model/operands';
import { pointerIn, targetOf } from '../model/sections';
import {
  BOOL,
  C_INT,
  CHAR,
  commonType,
  complexOf,
  decayed,
  DOUBLE,
  FLOAT,
  INERT,
  integerType,
  irType,
  isArithmetic,
  LONG,
  LONG_DOUBLE,
  pointerTo,
  promoted,
  SIZE,
  VOID,
  type CType,
} from '../model/types';
import { STOPS } from '../syntax/dialect';
import { quickSort } from './callbacks';
import { countedInto, printed } from './formats';
import { block, contents, handlerTable, target, withoutCast, type Handler, type LibraryCall } from './handlers';
import { STRING_FUNCTIONS } from './strings';

const withSuffixes = (names: string): string => names.replace(/\w+/g, '$& $&f $&l');

const COMPLEX_FUNCTIONS =
  'conj cexp clog cpow csqrt csin ccos ctan csinh ccosh ctanh casin cacos catan casinh cacosh catanh cproj';
const INTEGER_FUNCTIONS = `
  isnan isinf isfinite isnormal signbit fpclassify ilogb isalpha isdigit isalnum isspace isupper islower ispunct isprint
  isxdigit isblank iscntrl isgraph isgreater isgreaterequal isless islessequal islessgreater isunordered toupper tolower
ilogbf ilogbl ffs __popc __clz __ffs`;
const BIT_COUNTS = 'popcount clz ctz parity'.replace(/\w+/g, '__builtin_$& __builtin_$&l __builtin_$&ll');

/** `sinf` gives a float, and C++'s `sin` what it is given. */
function realResult({ context, name, operands }: LibraryCall): CType {
  if (name.endsWith('f') && name !== 'modf' && name !== 'erf') return FLOAT;
  if (name.endsWith('l') && name !== 'ceil' && name !== 'creal') return LONG_DOUBLE;
  const type = operands.map((each) => decayed(each.type)).reduce(commonType);
  return context.env.cpp && type.kind !== 'integer' && type.kind !== 'bool' ? type : DOUBLE;
}

const complexResult = (call: LibraryCall): CType =>
  call.context.env.cpp ? decayed(call.operands[0].type) : complexOf(realResult(call));

const isBuiltIn = ({ operands }: LibraryCall): boolean => operands.every(({ type }) => isArithmetic(type));

export const pureCall =
  (result: CType | ((call: LibraryCall) => CType)): Handler =>
  (call) => {
    if (!isBuiltIn(call)) return undefined;
    const type = typeof result === 'function' ? result(call) : result;
    return rvalue(computed(call.name, valuesOf(call.context, call.operands), type, call.span), type, call.span);
  };

const absolute: Handler = (call) => {
  const { context, name, operands, span } = call;
  const from = promoted(decayed(operands[0].type));
  if (!isBuiltIn(call)) return undefined;
  if (from.kind === 'real' && from.name.startsWith('complex')) return pureCall(DOUBLE)(call);
  const type = name.startsWith('f') ? realResult(call) : context.env.cpp ? from : name === 'abs' ? C_INT : LONG;
  return rvalue(
    { kind: 'unary', operator: 'abs', operand: converted(context, operands[0], type), type: irType(type) },
    type,
    span,
  );
};

export function extreme(call: LibraryCall, type: CType): Operand | undefined {
  const { context, name, operands, span } = call;
  if (!isBuiltIn(call)) return undefined;
  const values = operands.map((each) => converted(context, each, type));
  return rvalue(
    values.reduce((left, right) => operate(name.includes('min') ? 'min' : 'max', left, right, type)),
    type,
    span,
  );
}

/** Stores through each operand from `first` on, as `sincos` and `frexp` do. */
const storesFrom =
  (first: number, result: (call: LibraryCall) => CType): Handler =>
  (call) => {
    const { context, name, operands, span } = call;
    const steps: Expression[] = [];
    const type = result(call);
    const value = repeatableValue(
      context,
      computed(name, contents(call.context, operands.slice(0, first)), type, span),
      type,
      span,
      steps,
    );
    operands.forEach((operand, at) => {
      if (at < first || operand.value?.kind === 'integer') return;
      if (decayed(operand.type).kind !== 'pointer') steps.push(valueOf(context, operand));
      else
        steps.push(assign(target(call, at, steps, ONE), computed(`${name} ${at}`, [value], targetOf(operand), span)));
    });
    return rvalue(sequence([...steps, value]), type, span);
  };

/** Uses hidden state, and fills what the operands that `fills` picks point to. */
const usesState =
  (resource: string, type: CType, fills: (at: number) => boolean = () => false, threadSafe = true): Handler =>
  (call) => {
    const { operands, span } = call;
    const steps: Expression[] = [];
    const filled = operands.filter((operand, at) => fills(at) && operand.value?.kind !== 'integer');
    for (const operand of filled) {
      const stored = targetOf(operand);
      const isText = stored.kind === 'integer' && stored.bits === 8;
      const isOne = operand.value?.kind === 'address' && !isText && stored.kind !== 'array';
      const place = target(call, operands.indexOf(operand), steps, isOne ? ONE : undefined);
      const value = input(irType(stored), span);
      steps.push(isOne ? assign(place, value) : update(place, call.name, [value], stored));
    }
    const others = contents(
      call.context,
      operands.filter((operand) => !filled.includes(operand)),
    );
    return rvalue(sequence([...steps, effect(resource, others, irType(type), span, threadSafe)]), type, span);
  };

const print: Handler = (call) => {
  const { context, name, operands, span } = call;
  const format = name === 'printf' ? 0 : 1;
  const steps: Expression[] = [];
  const values = printed(call, operands.slice(format), steps);
  if (!values) return countedInto(call);
  const output = effect('the output stream', [...valuesOf(context, operands.slice(0, format)), ...values], INT, span);
  return rvalue(sequence([output, ...steps, input(INT, span)]), C_INT, span);
};

/** `fread` and `fwrite`. */
const transfer: Handler = (call) => {
  const { context, name, operands, span } = call;
  const steps: Expression[] = [];
  const buffer = withoutCast(operands[0]);
  const [size, count] = operands.slice(1, 3).map((each) => converted(context, each, SIZE));
  const place = block(call, buffer, pointerIn(context, buffer, steps), operate('*', size, count, SIZE), steps);
  const isInput = name === 'fread';
  const moved = isInput ? assign(place, input(place.type, span)) : read(place);
  // A short read leaves the rest as it was.
  const parts = [...(isInput ? [read(place)] : []), moved, valueOf(context, operands[3])];
  const resource = isInput ? 'the input stream' : 'the output stream';
  return rvalue(sequence([...steps, effect(resource, parts, irType(SIZE), span)]), SIZE, span);
};

const readLine: Handler = (call) => {
  const { context, operands, span } = call;
  const steps: Expression[] = [];
  const line = rvalue(pointerIn(context, operands[0], steps), decayed(operands[0].type), operands[0].span);
  const reading = usesState('the input stream', BOOL, (at) => at === 0)({ ...call, operands: operands.with(0, line) })!;
  return rvalue(sequence([...steps, select(reading.value!, line.value!, ZERO, POINTER)]), line.type, span);
};

const allocation = ({ context, operands, span }: LibraryCall, from = 0): Expression =>
  allocate(valuesOf(context, operands.slice(from)), span);

/** The new block holds the pointers that the old one did, so it is made from that one. */
const reallocate: Handler = (call) => {
  const { context, operands, span } = call;
  const steps: Expression[] = [];
  const given = withoutCast(operands[0]);
  const old = rvalue(pointerIn(context, given, steps), decayed(given.type), given.span);
  const inherited = isArithmetic(targetOf(old)) && targetOf(old) !== CHAR ? [] : [old.value!];
  const made = allocate([...inherited, valueOf(context, operands[1])], span);
  return rvalue(sequence([...steps, ...release(context, old, span), made]), pointerTo(VOID), span);
};

const allocateThrough: Handler = (call) => {
  const steps: Expression[] = [];
  const place = target(call, 0, steps, ONE);
  return rvalue(sequence([...steps, assign(place, allocation(call, 1)), input(INT, call.span)]), C_INT, call.span);
};

const lock =
  (operation: 'lock' | 'unlock'): Handler =>
  ({ context, operands, span }) =>
    rvalue({ kind: 'runtime', operation, operand: valueOf(context, operands[0]), span }, C_INT, span);

const asksRuntime =
  (operation: (Expression & { kind: 'runtime' })['operation']): Handler =>
  ({ span }) =>
    rvalue({ kind: 'runtime', operation, span }, C_INT, span);

const setsRuntime =
  (operation: 'set-threads' | 'set-levels' | 'set-nested'): Handler =>
  ({ context, operands, span }) => {
    const setting: Expression = {
      kind: 'runtime',
      operation,
      operand: valueOf(context, operands[0]),
      span,
    };
    return action([effect('the OpenMP run-time library', [setting], irType(VOID), span)], span);
  };

/** It takes the lock, or else does nothing and says so. */
const tryLock: Handler = (call) => {
  const { name, span } = call;
  const [success, failure] = name.startsWith('pthread') ? [ZERO, ONE] : [ONE, ZERO];
  const taken = sequence([lock('lock')(call)!.value!, success]);
  return rvalue(select(input(BOOLEAN, span), taken, failure, INT), C_INT, span);
};

/** What changes something is no fact, and may not run at all under `NDEBUG`. */
const assertion: Handler = ({ context, operands, span }) => {
  const condition = conditionOf(context, operands[0]);
  const changes = someExpression(condition, ({ kind }) => /^(?:assign|opaque|effect)$/.test(kind));
  return action([changes ? select(input(BOOLEAN, span), condition, ZERO, BOOLEAN) : assumed(condition, span)], span);
};

const positiveConstant: Handler = ({ name, span }) =>
  rvalue(operate('+', { ...computed(`${name}() - 1`, [], C_INT, span), nonNegative: true }, ONE, C_INT), C_INT, span);

const reentrantRandom: Handler = (call) => {
  const steps: Expression[] = [];
  const state = target(call, 0, steps, call.name === 'rand_r' ? ONE : undefined);
  const type = call.name === 'erand48' ? DOUBLE : C_INT;
  const next = update(state, call.name, [], targetOf(call.operands[0]));
  return rvalue(
    sequence([
      ...steps,
      next,
      { ...computed(`${call.name} result`, [read(state)], type, call.span), nonNegative: type === C_INT },
    ]),
    type,
    call.span,
  );
};

const cudaAtomic: Handler = (call) => {
  const { context, name, operands, span } = call;
  const steps: Expression[] = [];
  const place = lvalue(target(call, 0, steps, ONE), targetOf(operands[0]));
  const result = compoundAssignment(context, name === 'atomicAdd' ? '+=' : '-=', place, operands[1], span);
  if (result.value?.kind === 'assign') result.value.yieldsOld = true;
  return rvalue(sequence([...steps, valueOf(context, result)]), result.type, span);
};

const HANDLERS = handlerTable([
  [`${withSuffixes(REAL_FUNCTIONS)} __expf __logf __sinf __cosf __powf __fdividef`, 1, pureCall(realResult)],
  [withSuffixes(COMPLEX_FUNCTIONS), 1, pureCall(complexResult)],
  [`${INTEGER_FUNCTIONS} ${BIT_COUNTS}`, 1, pureCall(C_INT)],
  [withSuffixes('lround llround lrint llrint'), 1, pureCall(LONG)],
  [`abs labs llabs ${withSuffixes('fabs')}`, 1, absolute],
  [withSuffixes('fmin fmax'), 2, (call) => extreme(call, realResult(call))],
  [withSuffixes('modf frexp'), 2, storesFrom(1, realResult)],
  [withSuffixes('sincos'), 3, storesFrom(1, realResult)],
  [withSuffixes('remquo'), 3, storesFrom(2, realResult)],
  ['__builtin_bswap32', 1, pureCall(integerType(32, false))],
  ['__builtin_bswap64', 1, pureCall(SIZE)],
  ['qsort', 4, quickSort],
  ...STRING_FUNCTIONS,
  [
    'malloc calloc alloca aligned_alloc memalign valloc _mm_malloc',
    1,
    (call) => rvalue(allocation(call), pointerTo(VOID), call.span),
  ],
  [
    'strdup strndup',
    1,
    (call) =>
      rvalue(allocate(contents(call.context, call.operands), call.span), decayed(call.operands[0].type), call.span),
  ],
  ['realloc', 2, reallocate],
  ['posix_memalign cudaMalloc cudaMallocManaged cudaMallocHost', 2, allocateThrough],
  [
    'free _mm_free cudaFree',
    1,
    ({ context, operands, span }) => action(release(context, withoutCast(operands[0]), span), span),
  ],
  ['assert __builtin_assume __assume', 1, assertion],
  ['__builtin_assume_aligned', 1, ({ operands }) => operands[0]],
  ['__builtin_prefetch', 1, ({ context, operands, span }) => action(valuesOf(context, operands), span)],
  ['printf fprintf', 1, print],
  ['puts fputs putchar putc fputc fflush perror', 0, usesState('the output stream', C_INT)],
  ['fread fwrite', 4, transfer],
  ['getchar getc fgetc ungetc feof ferror fseek rewind fclose', 0, usesState('the input stream', C_INT)],
  ['ftell', 1, usesState('the input stream', LONG)],
  ['fopen', 0, usesState('the file system', pointerTo(INERT))],
  ['scanf', 1, usesState('the input stream', C_INT, (at) => at > 0)],
  ['fscanf', 2, usesState('the input stream', C_INT, (at) => at > 1)],
  ['fgets', 3, readLine],
  ['rand srand srandom srand48', 0, usesState('the state of rand', C_INT, undefined, false)],
  ['random lrand48 mrand48', 0, usesState('the state of rand', LONG, undefined, false)],
  ['drand48', 0, usesState('the state of rand', DOUBLE, undefined, false)],
  ['rand_r erand48', 1, reentrantRandom],
  ['omp_get_wtime omp_get_wtick', 0, usesState('the clock', DOUBLE)],
  ['clock', 0, usesState('the clock', LONG)],
  ['sleep usleep', 0, usesState('the clock', C_INT)],
  ['time', 1, usesState('the clock', LONG, () => true)],
  ['gettimeofday', 1, usesState('the clock', C_INT, () => true)],
  ['difftime', 2, pureCall(DOUBLE)],
  ['clock_gettime', 2, usesState('the clock', C_INT, (at) => at === 1)],
  [[...STOPS].join(' '), 0, usesState('an exit from the program', VOID)],
  ['omp_get_thread_num', 0, asksRuntime('thread-number')],
  ['omp_get_num_threads', 0, asksRuntime('thread-count')],
  ['omp_get_max_threads', 0, asksRuntime('max-threads')],
  ['omp_in_parallel', 0, asksRuntime('in-parallel')],
  ['omp_set_num_threads', 1, setsRuntime('set-threads')],
  ['omp_set_max_active_levels', 1, setsRuntime('set-levels')],
  ['omp_set_nested', 1, setsRuntime('set-nested')],
  ['omp_get_team_num', 0, asksRuntime('team-number')],
  ['omp_get_num_procs omp_get_num_teams', 0, positiveConstant],
  [
    `omp_in_final omp_get_level omp_get_active_level omp_get_max_active_levels omp_get_dynamic
    omp_get_thread_limit omp_is_initial_device omp_get_default_device omp_get_initial_device omp_get_num_devices
    omp_get_num_places omp_get_place_num`,
    0,
    ({ span }) => rvalue(input(INT, span), C_INT, span),
  ],
  ['omp_set_lock omp_set_nest_lock pthread_mutex_lock', 1, lock('lock')],
  ['omp_test_lock omp_test_nest_lock pthread_mutex_trylock', 1, tryLock],
  ['omp_unset_lock omp_unset_nest_lock pthread_mutex_unlock', 1, lock('unlock')],
  [
    'omp_init_lock omp_init_nest_lock omp_destroy_lock omp_destroy_nest_lock omp_set_dynamic',
    0,
    usesState('the OpenMP run-time library', VOID),
  ],
  ['__syncthreads __syncwarp __threadfence', 0, usesState("the barrier of the block's threads", VOID)],
  ['atomicAdd atomicSub', 2, cudaAtomic],
]);

/** For the test that holds each to its prototype. */
export const C_FUNCTIONS = [...HANDLERS.keys()];

/** A call of the C library, of OpenMP's or of CUDA's, if that is what it is. */
export function callCLibrary(context: Context, written: string, operands: Operand[], span: Span): Operand | undefined {
  const name = HANDLERS.has(written) ? written : written.replace(/^__builtin_/, '');
  // An object that converts itself runs the program's code.
  if (context.env.cpp && name !== 'assert' && operands.some((each) => each.type.kind === 'record')) return undefined;
  return HANDLERS.get(name)?.({ context, name, operands, span });
}
