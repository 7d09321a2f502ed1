// The macros that a compiler defines by itself, each as `NAME` or `NAME=VALUE`.
import type { LoopOptions, Toolchain } from '../../../protocol/loops';

const USUAL: Toolchain = { compiler: 'gcc', system: 'linux', processor: 'x86-64' };

const list = (text: string): string[] => text.trim().split(/\s*[;\n]\s*/);

const GNU = `
  __VERSION__=""; __CHAR_BIT__=8; __SIZEOF_SHORT__=2; __SIZEOF_INT__=4; __SIZEOF_LONG_LONG__=8; __SIZEOF_POINTER__=8
  __SIZEOF_SIZE_T__=8; __SIZEOF_FLOAT__=4; __SIZEOF_DOUBLE__=8; __SIZEOF_INT128__=16; __INT_MAX__=2147483647
  __ORDER_LITTLE_ENDIAN__=1234; __ORDER_BIG_ENDIAN__=4321; __BYTE_ORDER__=__ORDER_LITTLE_ENDIAN__
  __SIZE_TYPE__=size_t; __PTRDIFF_TYPE__=ptrdiff_t; __ATOMIC_RELAXED=0; __ATOMIC_CONSUME=1; __ATOMIC_ACQUIRE=2
  __ATOMIC_RELEASE=3; __ATOMIC_ACQ_REL=4; __ATOMIC_SEQ_CST=5; __FLOAT_WORD_ORDER__=__ORDER_LITTLE_ENDIAN__
  __SIZEOF_PTRDIFF_T__=8; __SIZEOF_LONG_DOUBLE__=16; __SCHAR_MAX__=127; __SHRT_MAX__=32767; __FLT_EVAL_METHOD__=0
  __LONG_LONG_MAX__=9223372036854775807LL; __SIZE_MAX__=18446744073709551615ULL; __FLT_MANT_DIG__=24; __DBL_MANT_DIG__=53
  __has_builtin(name)=1; __has_attribute(name)=1; __has_c_attribute(name)=1; __has_cpp_attribute(name)=201907L`;
const GCC_VERSION = '__GNUC__=12; __GNUC_MINOR__=2; __GNUC_PATCHLEVEL__=0';

const COMPILERS: Record<Toolchain['compiler'], string> = {
  gcc: `${GCC_VERSION}; ${GNU}`,
  clang: `__has_feature(name)=0; __has_extension(name)=0; __clang__; __llvm__; __clang_major__=19; __clang_minor__=1; __GNUC__=4; __GNUC_MINOR__=2; __GNUC_PATCHLEVEL__=1; ${GNU}`,
  msvc: '_MSC_VER=1940; _MSC_FULL_VER=194033811; _MSC_EXTENSIONS; __int8=char; __int16=short; __int32=int; __int64=long long',
};

const LP64 = '__LP64__; _LP64; __SIZEOF_LONG__=8; __LONG_MAX__=9223372036854775807L';

const SYSTEMS: Record<Toolchain['system'], string> = {
  linux: `__linux__; __linux; __gnu_linux__; __unix__; __unix; __ELF__; __GLIBC__=2; __GLIBC_MINOR__=36; __STDC_IEC_559__; ${LP64}`,
  macos: `__APPLE__; __MACH__; ${LP64}`,
  windows: '_WIN32; _WIN64; __SIZEOF_LONG__=4; __LONG_MAX__=2147483647L',
};

const PROCESSORS: Record<Toolchain['processor'], { gnu: string; msvc: string }> = {
  'x86-64': {
    gnu: '__x86_64__; __x86_64; __amd64__; __amd64; __MMX__; __SSE__; __SSE2__; __SSE_MATH__; __SSE2_MATH__',
    msvc: '_M_X64=100; _M_AMD64=100',
  },
  arm64: { gnu: '__aarch64__; __ARM_NEON; __ARM_ARCH=8', msvc: '_M_ARM64' },
};

/** By the last two characters of a standard's name. C89 has no version. */
const C_VERSIONS: Record<string, string | undefined> = {
  ...{ 89: undefined, 90: undefined, 99: '199901L', '9x': '199901L', 11: '201112L', '1x': '201112L' },
  ...{ 17: '201710L', 18: '201710L', 23: '202311L', '2x': '202311L' },
};
const CPP_VERSIONS: Record<string, string> = {
  ...{ 89: '199711L', 98: '199711L', '03': '199711L', 11: '201103L', '0x': '201103L', 14: '201402L', '1y': '201402L' },
  ...{ 17: '201703L', '1z': '201703L', 20: '202002L', '2a': '202002L', 23: '202302L', '2b': '202302L' },
  ...{ 26: '202400L', '2c': '202400L' },
};

/** The features that a program can test for as `__cpp_NAME`, by the version that brought them. */
const CPP_FEATURES: Record<string, string> = {
  '199711L': 'exceptions; rtti',
  '201103L': `alias_templates; attributes; constexpr; decltype; initializer_lists; lambdas; range_based_for
    rvalue_references; static_assert; variadic_templates`,
  '201402L': 'decltype_auto; generic_lambdas; init_captures; return_type_deduction; variable_templates',
  '201703L': `aligned_new; deduction_guides; fold_expressions; if_constexpr; inline_variables; structured_bindings
    lib_execution; lib_optional; lib_parallel_algorithm; lib_string_view`,
  '202002L': 'concepts; consteval; designated_initializers; impl_three_way_comparison; lib_ranges; lib_span',
};

const featureMacros = (version: string): string[] =>
  Object.entries(CPP_FEATURES).flatMap(([since, names]) =>
    since <= version ? list(names).map((name) => `__cpp_${name}=${version}`) : [],
  );

export function compilerMacros({ toolchain = USUAL, standard = '' }: LoopOptions, cpp: boolean): string[] {
  const { compiler, system, processor } = toolchain;
  const isMsvc = compiler === 'msvc';
  const macros = list(`${COMPILERS[compiler]}; ${SYSTEMS[system]}; ${PROCESSORS[processor][isMsvc ? 'msvc' : 'gnu']}`);
  macros.push('_OPENMP=202111', '__STDC_HOSTED__', '__has_include=__has_include');
  if (!isMsvc) macros.push('__STDC__', ...(system === 'windows' ? ['__MINGW32__', '__MINGW64__'] : []));
  if (!isMsvc && /^(?:c|iso)/.test(standard)) macros.push('__STRICT_ANSI__');
  // They stay names, so that a variable may still be called `unix`.
  else if (!isMsvc && system === 'linux') macros.push('linux=linux', 'unix=unix');
  const year = standard.slice(-2);
  if (cpp) {
    const version = CPP_VERSIONS[year] ?? CPP_VERSIONS[20];
    const own = list(isMsvc ? `_MSVC_LANG=${version}; _CPPUNWIND` : '__GNUG__=__GNUC__; __EXCEPTIONS; __GXX_RTTI');
    return [...macros, `__cplusplus=${version}`, ...own, ...featureMacros(version)];
  }
  const version = year in C_VERSIONS ? C_VERSIONS[year] : C_VERSIONS[17];
  return version ? [...macros, `__STDC_VERSION__=${version}`] : macros;
}

/** gfortran names itself, but not the system or the processor. */
export const fortranMacros = ({ toolchain = USUAL }: LoopOptions): string[] =>
  list(
    `_OPENMP=201511; __GFORTRAN__; _LANGUAGE_FORTRAN; ${GCC_VERSION}; ${toolchain.system === 'windows' ? '_WIN32' : LP64}`,
  );
