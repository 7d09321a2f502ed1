// The functions that C++ and its libraries may call where no token of the program names them.
import { isTemplateLibraryHeader, REAL_FUNCTIONS } from '../../ir';
import type { Mentions } from './mentions';
import type { Environment } from './model/context';
import { LONG_CALL } from './model/scope';
import { words } from './syntax/dialect';

/** The standard library finds these by the types of their arguments. */
const ASSOCIATED = words(`
  swap begin end rbegin rend size get iter_swap iter_move make_error_code make_error_condition
  abs fabs conj norm real imag isnan isinf ${REAL_FUNCTIONS} hash_value to_json from_json`);

const METHODS = words(`
  swap begin end rbegin rend size max_size empty data front back get clear reserve capacity
  push_back push_front pop_back pop_front emplace emplace_back emplace_hint insert insert_range append_range
  allocate allocate_at_least deallocate construct destroy select_on_container_copy_construction pointer_to to_address
  lock unlock try_lock try_lock_for try_lock_until lock_shared unlock_shared try_lock_shared`);

/** A file that has one of the first words may give the library a class of which it expects the second. */
const METHODS_ON_REQUEST = [
  [
    'basic_string basic_string_view char_traits',
    'assign eq lt compare length find move copy eof not_eof to_char_type to_int_type eq_int_type',
  ],
  ['flat_map flat_set flat_multimap flat_multiset', 'erase resize assign'],
  ['result_type', 'min max generate seed discard'],
  ['time_point', 'now'],
  ['formatter', 'parse format'],
  [
    'co_await co_yield co_return',
    `await_ready await_suspend await_resume await_transform get_return_object initial_suspend final_suspend
    return_value return_void yield_value unhandled_exception`,
  ],
].map((lists) => lists.map(words));

/** These hand a function object any number of arguments. */
const FORWARDERS = words(`
  invoke invoke_r apply visit visit_format_arg bind bind_front bind_back not_fn mem_fn ref cref reference_wrapper
  function move_only_function copyable_function function_ref packaged_task thread jthread async call_once
  zip_transform zip_transform_view adjacent_transform adjacent_transform_view execution mdspan Kokkos`);

export function calledUnnamed({ missingHeaders }: Environment, all: Mentions[]): string[] {
  const isMentioned = (name: string): boolean => all.some(({ names }) => names.has(name));
  const [methods, associated] = [all.flatMap((each) => each.methods), all.flatMap((each) => each.associated)];
  if (missingHeaders.some(isTemplateLibraryHeader)) return [...methods, ...associated, LONG_CALL];
  const requested = METHODS_ON_REQUEST.flatMap(([signs, names]) => ([...signs].some(isMentioned) ? [...names] : []));
  return [
    ...methods.filter((name) => METHODS.has(name) || requested.includes(name)),
    ...associated.filter((name) => ASSOCIATED.has(name)),
    ...(['operator', ...FORWARDERS].some(isMentioned) ? [LONG_CALL] : []),
  ];
}
