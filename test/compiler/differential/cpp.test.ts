import { test } from 'vitest';
import { cFamily, COMMON_GRAMMAR } from './c-family';
import type { Grammar } from './grammar';
import { expectParallelLoopsCommute } from './harness';

// `vec` names a vector, `ptr` points to numbers, `view` is a span, `ref` names one number. None is ever left dangling.
const GRAMMAR: Grammar = {
  ...COMMON_GRAMMAR,
  object: [
    ...Array(2).fill('Vec ‹+vec›(N, 3);'),
    'Vec ‹+vec›(g, g + N);',
    'Vec ‹+vec›(N, 1); std::deque<U> ‹+queue›(g, g + 40);',
    'auto ‹+vec› = made();',
    'Vec ‹+vec›(N, 1); U ‹+arr›[N] = {1, 2, 3, 4, 5, 6, 7, 8, 9};',
    'Vec ‹+vec›(N, 1); Owner ‹+owner›;',
    'Vec ‹+vec›(N, 1); std::vector<Vec> ‹+table›(3, made());',
    'Vec ‹+vec›(N, 1); auto ‹+smart› = std::make_unique<U[]>(N);',
  ],
  vec: [
    'global',
    '(‹condition› ? ‹vec› : ‹vec›)',
    '(t++, ‹vec›)',
    '(*&‹vec›)',
    'same(‹vec›)',
    'second(‹vec›, ‹vec›)',
    'identity(‹vec›)',
    'forwarded(‹vec›)',
    'unseenVector(‹vec›)',
    'static_cast<Vec &>(‹=handle›)',
    'const_cast<Vec &>(constant(‹vec›))',
    'std::ref(‹vec›).get()',
    'const_cast<Vec &>(std::as_const(‹vec›))',
    '(*‹=maybe›)',
    '‹=maybe›.value()',
    'std::get<0>(‹=parts›)',
    'std::get<Vec>(‹=parts›)',
    'std::get<0>(‹=tied›)',
    'std::get<0>(std::tie(‹vec›, t))',
    'Holder{‹vec›}.held',
    'held({‹vec›})',
    '[&]() -> Vec & { return ‹vec›; }()',
    '‹=holder›.held',
    '(*‹=handle›.to)',
    '‹=owner›.data',
    '‹=owner›.get()',
    '‹=table›[‹offset›]',
    '‹=table›.front()',
    '‹=table›.back()',
  ],
  ptr: [
    ...Array(2).fill('‹vec›.data()'),
    '(&‹vec›[‹offset›])',
    '(&*‹vec›.begin())',
    '(&‹vec›.front())',
    '(&‹vec›.at(‹offset›))',
    'std::data(‹vec›)',
    '‹=arr›',
    'g',
    'kept',
    '(‹ptr› + ‹offset›)',
    'std::next(‹ptr›)',
    '(‹condition› ? +‹ptr› : +‹ptr›)',
    '‹view›.data()',
    '‹=smart›.get()',
    '‹=cursor›.at',
    'static_cast<U *>(‹=cursor›)',
    'start(‹vec›)',
    'unseen(‹ptr›)',
    'std::addressof(‹ptr›[1])',
    'std::make_pair(+‹ptr›, 0).first',
    'std::get<1>(std::make_tuple(0, +‹ptr›, 1))',
    'std::exchange(‹=ptr›, +‹ptr›)',
    '‹=maybe›->data()',
    'std::optional<U *>(+‹ptr›).value_or(g)',
    '‹=pointers›[0]',
    '‹=pointers›.back()',
    '‹=pairs›[0].second',
    '‹=named›.at(1)',
    '‹=named›.begin()->second',
    '‹=named›.lower_bound(0)->second',
    'std::fill_n(+‹ptr›, ‹offset›, 7)',
    'std::copy_n(h, ‹offset›, +‹ptr›)',
    'std::prev(‹ptr› + 2)',
    'std::transform(h, h + 1, +‹ptr›, [](U v) { return v + 1; })',
    '(&*std::max_element(‹=vec:x›.begin(), ‹:x›.begin() + 2))',
    '(&*std::lower_bound(‹=vec:x›.begin(), ‹:x›.begin() + 1, 4))',
    '(&*std::find_if(‹=vec:x›.begin(), ‹:x›.begin() + 2, [](U v) { return v % 2; }))',
  ],
  view: ['View(‹vec›)', 'View(‹ptr›, 40)', '‹=view›.subspan(‹offset›)', 'viewOf(‹vec›)', 'Window{‹vec›}.view'],
  ref: [
    '‹vec›[‹offset›]',
    '‹ptr›[‹offset›]',
    't',
    '(‹condition› ? ‹ref› : ‹ref›)',
    '(‹ref› = 5)',
    '(‹ref› += 1)',
    '(++‹ref›)',
    '(s++, ‹ref›)',
    'identity(‹ref›)',
    'unseenNumber(‹ref›)',
    '‹=cursor›[‹offset›]',
    '‹=queue›[2 + ‹offset›]',
  ],
  setup: [
    ...Array(2).fill('Vec &‹+vec› = ‹vec›;'),
    ...Array(2).fill('U *‹+ptr› = ‹ptr›;'),
    '‹object›',
    'auto &‹+vec› = ‹vec›;',
    'auto &&‹+vec› = ‹vec›;',
    'decltype(auto) ‹+vec› = (‹vec›);',
    'Vec &‹+vec›{‹vec›};',
    'Vec &&‹+vec› = std::move(‹vec›);',
    'Vec &‹+vec› = ‹=handle›;',
    'Vec &‹+vec› = std::ref(‹vec›);',
    'Vec ‹+vec› = ‹vec›;',
    'Vec ‹+vec› = std::move(‹=vec:x›); ‹:x› = made();',
    'Vec ‹+vec› = static_cast<Vec &&>(‹=vec:x›); ‹:x› = made();',
    'Vec ‹+vec› = taken(‹=vec›);',
    'const Vec &‹+fixed› = ‹vec›;',
    'const Vec &‹+fixed› = ‹=handle›;',
    'const Vec &‹+fixed› = ‹condition› ? ‹vec› : constant(‹vec›);',
    'auto &[‹+vec›, ‹+ref›] = ‹=owner›;',
    'Handle ‹+handle›{&‹vec›};',
    'Holder ‹+holder›{‹vec›};',
    'Holder ‹+holder› = {.held = ‹vec›};',
    'Holder ‹+holder› = ‹=holder›;',
    'Owner ‹+owner› = ‹=owner›;',
    'Cursor ‹+cursor›(‹ptr›);',
    'Cursor ‹+cursor› = ‹=cursor›;',
    'Cursor ‹+cursor› = ‹vec›;',
    'View ‹+view› = ‹view›;',
    'View ‹+view› = ‹vec›;',
    'auto ‹+iterator› = ‹vec›.begin() + ‹offset›;',
    'auto ‹+smart› = std::move(‹=smart:x›); ‹:x› = std::make_unique<U[]>(N);',
    'std::vector<U *> ‹+pointers›{‹ptr›, ‹ptr›};',
    'std::vector<U *> ‹+pointers:x›; ‹:x›.push_back(‹ptr›);',
    'std::vector<U *> ‹+pointers›(‹=pointers:x›.begin(), ‹:x›.end());',
    'std::vector<std::pair<int, U *>> ‹+pairs:x›; ‹:x›.emplace_back(1, ‹ptr›);',
    'std::map<int, U *> ‹+named:x›; ‹:x›.emplace(1, ‹ptr›);',
    'std::map<int, U *> ‹+named:x›; ‹:x›[1] = ‹ptr›;',
    'U &‹+ref› = ‹ref›;',
    'const U &‹+seen› = ‹ref›;',
    'const U &‹+seen› = std::max(‹ref›, ‹ref›);',
    'const auto &‹+seen› = std::min(‹ref›, ‹ref›);',
    'const U &‹+seen› = std::clamp(‹ref›, lowest, highest);',
    'auto ‹+wrapped› = std::ref(‹ref›);',
    'const U &‹+seen› = std::minmax(‹ref›, ‹ref›).second;',
    'const U &‹+seen› = std::max(‹ref›, ‹ref›, [](U v, U w) { return v % 7 < w % 7; });',
    'std::optional<Vec> ‹+maybe› = ‹vec›;',
    'std::optional<Vec> ‹+maybe› = std::move(‹=vec:x›); ‹:x› = made();',
    'std::tuple<Vec, U> ‹+parts›(‹vec›, 1);',
    'auto ‹+parts› = std::make_tuple(std::move(‹=vec:x›), t); ‹:x› = made();',
    'auto ‹+tied› = std::tie(‹vec›, t);',
    'auto [‹+vec›, ‹+ref›] = std::tie(‹vec›, ‹ref›);',
    'std::span ‹+view›(‹=vec›);',
    'auto ‹+getter› = [&](int k) -> U & { return ‹vec›[k]; };',
    'auto ‹+getter› = [p = +‹ptr›](int k) -> U & { return p[k]; };',
    'auto ‹+getter› = ‹=getter›;',
    '‹rebind›',
    'if (‹condition›) { ‹rebind› }',
  ],
  rebind: [
    '‹=ptr› = ‹ptr›;',
    'kept = ‹ptr›;',
    'std::swap(‹=ptr›, ‹=ptr›);',
    'std::swap(‹vec›, ‹vec›);',
    '‹vec›.swap(‹vec›);',
    'exchange(‹vec›, ‹vec›);',
    'unseenExchange(‹vec›, ‹vec›);',
    '‹=handle›.to = &‹vec›;',
    '‹=cursor› = ‹=cursor›;',
    '‹=cursor›.step();',
    '‹=queue›.push_front(5);',
    '‹=view› = ‹view›;',
  ],
  local: ['U *‹+ptr› = ‹ptr›;', 'Vec &‹+vec› = ‹vec›;', 'U &‹+ref› = ‹cell›;', 'View ‹+view› = ‹view›;', '‹rebind›'],
  cell: [
    ...Array(4).fill('‹vec›[‹index›]'),
    ...Array(3).fill('‹ptr›[‹index›]'),
    '‹vec›.at(‹index›)',
    '‹=view›[‹index›]',
    '‹=iterator›[‹index›]',
    '‹=cursor›[‹index›]',
    '‹=smart›[‹index›]',
    '‹=getter›(‹index›)',
    'element(‹vec›, ‹index›)',
    '‹=queue›[‹index›]',
  ],
  value: [
    ...COMMON_GRAMMAR.value,
    '‹=ref› + i',
    '‹=seen› + i',
    '‹=seen› + ‹cell›',
    '‹=wrapped›',
    '‹=fixed›[‹index›] + 1',
  ],
  step: [
    ...Array(10).fill('‹cell› = ‹value›;'),
    '‹cell› += ‹value›;',
    's += ‹value›;',
    '‹=ref› += ‹value›;',
    'std::swap(‹cell›, ‹cell›);',
    'std::tie(‹cell›, t) = std::make_pair(‹value›, ‹value›);',
    'std::tie(t, ‹cell›) = std::make_tuple(‹value›, t);',
    '‹cell› = std::exchange(‹cell›, i);',
    'store(‹cell›, ‹value›);',
    'std::fill_n(‹ptr› + i, ‹offset›, i);',
    'std::copy_n(‹ptr› + ‹index›, 1, ‹ptr› + ‹index›);',
    '‹cell› = std::max(‹cell›, ‹cell›);',
    '{ U *from = ‹ptr› + 2 * i, *to = from + 1 + ‹offset›; ‹algorithm› }',
    '{ U *from = ‹ptr› + 2 * i, *to = from + 2; ‹algorithm› }',
    '{ View part(‹ptr›, 9 - i * ‹offset› / 2); part.data()[part.size() + i] = i; }',
  ],
  algorithm: [
    'std::sort(from, to);',
    'std::reverse(from, to);',
    'std::iota(from, to, i);',
    'std::nth_element(from, from + 1, to);',
    'std::sort(from, to, std::greater<U>());',
    'std::stable_sort(from, to, [&](U v, U w) { return (v ^ g[1]) < (w ^ g[1]); });',
    'std::for_each(from, to, [&](U &v) { v = v * 3 + ‹value›; });',
    'std::generate(from, to, [&] { return ‹value›; });',
    'std::transform(from, to, &‹=vec›[2 * i], [](U v) { return v * 3; });',
    '‹cell› = std::accumulate(from, to, 1u);',
    '‹cell› = std::accumulate(from, to, 1u, [](U v, U w) { return v * 3 + w; });',
    '‹cell› = std::inner_product(from, to, &‹=vec›[i], 1u);',
    '‹cell› = std::count_if(from, to, [&](U v) { return v > ‹value›; });',
  ],
};

const HELPERS = `#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>
using Vec = std::vector<U>;
using View = std::span<U>;
Vec global(N);
U lowest = 0, highest = ~0u;
Vec &unseenVector(Vec &);
U &unseenNumber(U &);
void unseenExchange(Vec &, Vec &);
inline Vec made() { Vec v(h, h + N); return v; }
struct Handle { Vec *to; operator Vec &() const { return *to; } };
struct Holder { Vec &held; };
struct Window { View view; };
struct Owner { Vec data = made(); U count = 0; Vec &get() { return data; } };
struct Cursor {
  U *at;
  Cursor(U *p = g) : at(p) {}
  Cursor(Vec &v) : at(v.data()) {}
  U &operator[](int k) const { return at[k]; }
  explicit operator U *() const { return at; }
  void step() { ++at; }
};
inline Vec &same(Vec &v) { return v; }
inline Vec &second(Vec &, Vec &v) { return v; }
inline const Vec &constant(const Vec &v) { return v; }
inline Vec &held(Holder holder) { return holder.held; }
inline U *start(Vec &v) { return v.data(); }
inline View viewOf(Vec &v) { return v; }
inline void exchange(Vec &v, Vec &w) { v.swap(w); }
inline Vec taken(Vec &v) { Vec old = std::move(v); v = made(); return old; }
inline void store(U &cell, U value) { cell = value; }
template <class T> T &identity(T &x) { return x; }
template <class T> T &&forwarded(T &&x) { return std::forward<T>(x); }
template <class V> auto &element(V &v, int k) { return v[k]; }`;

const cpp = cFamily({
  extension: 'cpp',
  grammar: GRAMMAR,
  helpers: HELPERS,
  hidden: `#define LIKE(x) std::remove_cvref_t<decltype(x)>
template <class T> void SET(T &to, const T &from) { to = from; }
template <class T, int K> void SET(T (&to)[K], const T (&from)[K]) { std::copy_n(from, K, to); }
Vec &unseenVector(Vec &v) { return v; }
U &unseenNumber(U &x) { return x; }
void unseenExchange(Vec &v, Vec &w) { v.swap(w); }
static void reset() { kept = g; global.assign(g, g + N); }`,
  data: {
    arr: (name) => name,
    ptr: (name) => name,
    vec: (name) => `${name}.data()`,
    view: (name) => `${name}.data()`,
    smart: (name) => `${name}.get()`,
    queue: (name) => `Vec(${name}.begin(), ${name}.end()).data()`,
    owner: (name) => `${name}.data.data()`,
    table: (name) => `${name}[0].data()) + sum(${name}[1].data()) + sum(${name}[2].data()`,
  },
  cell: {
    arr: (name) => `${name}[#]`,
    ptr: (name) => `${name}[#]`,
    vec: (name) => `${name}[#]`,
    view: (name) => `${name}[#]`,
    fixed: (name) => `+${name}[#]`,
    ref: (name) => `${name}`,
    seen: (name) => `${name}`,
    wrapped: (name) => `${name}`,
    smart: (name) => `${name}[#]`,
    owner: (name) => `${name}.data[#]`,
    table: (name) => `${name}[0][#]`,
    holder: (name) => `${name}.held[#]`,
    handle: (name) => `(*${name}.to)[#]`,
    cursor: (name) => `${name}[#]`,
    queue: (name) => `${name}[#]`,
    iterator: (name) => `${name}[#]`,
    getter: (name) => `${name}(#)`,
    pointers: (name) => `${name}[0][#]`,
    pairs: (name) => `${name}[0].second[#]`,
    named: (name) => `${name}.at(1)[#]`,
  },
  always: ['sum(global.data())'],
  compiler: ['g++', '-std=c++20'],
});

test('parallel C++ loops compute the same in any order', () => expectParallelLoopsCommute(cpp, 250), 0);
