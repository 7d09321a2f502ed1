import type { LoopLanguage } from '../../../../protocol/loops';
import { compilerMacros } from '../../preprocessor/predefined';
import { macrosOf } from '../../preprocessor/preprocessor';
import type { Dialect } from '../../preprocessor/translation';
import { attributeAmong } from './attributes';

export const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));
const lines = (list: string): string[] => list.trim().split(/\s*[;\n]\s*/);

/** Compilers' extensions, reduced to what the grammars know, and the constants of the standard headers. */
const COMMON = `
  __FILE__=""; __DATE__=""; __TIME__=""; __LINE__=; __COUNTER__=
  __func__=""; __FUNCTION__=""; __PRETTY_FUNCTION__=""; PRId32="d"; PRIu32="u"; PRId64="d"; PRIu64="u"; PRIx64="x"
  __attribute=__attribute__; __declspec(x)=; __extension__=; _Alignas(...)=; alignas(...)=; _Noreturn=; __cdecl=; __stdcall=
  __inline=inline; __inline__=inline; __forceinline=inline; __restrict=__restrict__; __const=const; __volatile__=volatile
  __asm=asm; __asm__=asm; _Thread_local=thread_local; __thread=thread_local; _Bool=bool; _Atomic(type)=_Atomic type
  _Static_assert(...)=; static_assert(...)=; __builtin_expect(value,expected)=(value)
  __builtin_offsetof=offsetof; __alignof__=alignof; __alignof=alignof; __signed__=signed; __volatile=volatile; __complex__=_Complex
  __pragma(...)=; __fastcall=; __vectorcall=; _Nonnull=; _Nullable=; __label__=int
  NULL=0; EOF=(-1); EXIT_SUCCESS=0; EXIT_FAILURE=1; RAND_MAX=2147483647; CHAR_BIT=8; CLOCKS_PER_SEC=1000000L
  CHAR_MIN=(-128); CHAR_MAX=127; SCHAR_MIN=(-128); SCHAR_MAX=127; UCHAR_MAX=255
  SHRT_MIN=(-32768); SHRT_MAX=32767; USHRT_MAX=65535; INT_MIN=(-2147483647-1); INT_MAX=2147483647; UINT_MAX=4294967295U
  LONG_MIN=(-LONG_MAX-1); LONG_MAX=__LONG_MAX__; ULONG_MAX=(LONG_MAX*2UL+1)
  LLONG_MIN=(-LLONG_MAX-1); LLONG_MAX=9223372036854775807LL; ULLONG_MAX=18446744073709551615ULL; SIZE_MAX=ULLONG_MAX
  PTRDIFF_MAX=LLONG_MAX
  INT8_MIN=CHAR_MIN; INT8_MAX=127; UINT8_MAX=255; INT16_MIN=SHRT_MIN; INT16_MAX=32767; UINT16_MAX=65535
  INT32_MIN=INT_MIN; INT32_MAX=INT_MAX; UINT32_MAX=UINT_MAX; INT64_MIN=LLONG_MIN; INT64_MAX=LLONG_MAX; UINT64_MAX=ULLONG_MAX
  INT32_C(x)=x; UINT32_C(x)=x##U; INT64_C(x)=x##LL; UINT64_C(x)=x##ULL
  FLT_MIN=1.17549435e-38f; FLT_MAX=3.40282347e38f; FLT_EPSILON=1.19209290e-7f; INFINITY=1e999f; HUGE_VAL=1e999; NAN=(0.0f/0.0f)
  DBL_MIN=2.2250738585072014e-308; DBL_MAX=1.7976931348623157e308; DBL_EPSILON=2.220446049250313e-16
  M_PI=3.141592653589793; M_PI_2=1.5707963267948966; M_PI_4=0.7853981633974483; M_E=2.718281828459045
  M_SQRT2=1.4142135623730951; M_LN2=0.6931471805599453; M_LN10=2.302585092994046`;

const C_ONLY = '__typeof__=typeof; __typeof=typeof; typeof_unqual=typeof';

const CPP_ONLY = `
  typeof=decltype; __typeof__=decltype; __typeof=decltype; __decltype=decltype
  and=&&; or=||; not=!; xor=^; bitand=&; bitor=|; compl=~; not_eq=!=; and_eq=&=; or_eq=|=; xor_eq=^=`;

const CUDA_ONLY = `
  __CUDACC__; __global__=; __device__=; __host__=; __shared__=; __constant__=const; __managed__=
  __forceinline__=inline; __noinline__=; __launch_bounds__(...)=; __align__(x)=`;

const SYSTEM_HEADERS = words(`
  assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdatomic stdbool
  stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype omp alloca dirent dlfcn fcntl getopt
  libgen malloc memory pthread sched semaphore strings unistd cuda cuda_runtime cuda_runtime_api device_launch_parameters
  openacc features endian byteswap cpuid arm_neon intrin`);

/** The C++ library's headers are the ones without a folder or an extension. */
const isBuiltIn = (header: string): boolean =>
  /^(?:[a-z_]+$|sys\/|bits\/|(?:\w?mm|x86)intrin\.h$)/.test(header) || SYSTEM_HEADERS.has(header.replace(/\.h$/, ''));

export function dialectOf(language: LoopLanguage): Dialect {
  const lists = [COMMON, language === 'c' ? C_ONLY : CPP_ONLY, ...(language === 'cuda' ? [CUDA_ONLY] : [])];
  const common = macrosOf(lists.flatMap(lines));
  const predefined: Dialect['predefined'] = (options) => [
    ...macrosOf(compilerMacros(options, language !== 'c')),
    ...common,
  ];
  return { predefined, isBuiltIn, attributeAmong };
}

export const TYPE_KEYWORDS = words('void bool char short int long float double signed unsigned');

/** Words that an expression or a statement follows. */
export const STATEMENT_KEYWORDS = words(
  'if else for while do switch case default return goto try catch throw new delete',
);

/** By convention, the name of a macro. */
export const isMacroLike = (name: string): boolean => /^_*[A-Z][A-Z\d_]*$/.test(name);

/** Functions that never return. */
export const STOPS = words('exit _Exit _exit quick_exit abort longjmp __builtin_trap __builtin_unreachable');

/** Names that C leaves to programs, though some libraries have them. One that a program declares is its own. */
export const isUnreserved = (name: string): boolean =>
  /^(?:[jy][01n]|exp10|rsqrt|sinpi|cospi|sincos|ffs)[fl]?$/.test(name);
