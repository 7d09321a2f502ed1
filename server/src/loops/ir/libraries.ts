// Libraries that programs are built with. Their code is never in view, but it names nothing of the program's own.
// Their functions are listed by name, since a program may well call one of its own `mpi_setup` or `nc_write`.
import type { Call } from './expressions';
import { someExpression } from './traverse';

const any = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** These call a program's functions by names of their own choosing, as Boost does `serialize`. */
const TEMPLATE_FOLDERS = any('boost Eigen eigen3 tbb oneapi thrust fmt opencv2');
const FOLDERS = any('arpa netinet linux mach CL OpenCL GL GLFW SDL2 X11 Accelerate gsl hip mkl');
/** None that a program might well give a header of its own, as it might `io.h`. */
const HEADERS = any(`
  glob fnmatch libgen poll pwd grp ifaddrs termios netdb syslog execinfo utime ftw sysexits numa numaif hwloc windows conio
  mpi mpif mpio shmem p?netcdf(?:_par)? hdf5(?:_hl)? silo p?(?:ar)?metis papi likwid(?:-marker)? ittnotify nvToolsExt
  cblas c?lapacke? mkl\\w* fftw3?(?:-mpi)? cublas\\w* cusparse cufft curand\\w* zlib png jpeglib gmp mpfr petsc\\w*`);
const TEMPLATE_HEADER = new RegExp(`^${TEMPLATE_FOLDERS}/`);
const HEADER = new RegExp(`^(?:${FOLDERS}/|${HEADERS}\\.(?:h|inc|f03)$)`);

/** Fortran's modules and include files, with the names that they may declare. */
const MODULES: [name: RegExp, declares: RegExp][] = [
  [/^omp_lib/, /^(?:omp|openmp|kmp)_/],
  [/^openacc/, /^(?:acc|openacc)_/],
  [/^iso_c_binding$/, /^c_/],
  [/^ieee_(?:arithmetic|exceptions|features)$/, /^ieee_/],
  [
    /^iso_fortran_env$/,
    /^(?:(?:int|real)\d+|(?:input|output|error)_unit|(?:iostat|stat|compiler|atomic)_\w+|\w+_(?:kinds|storage_size|type))$/,
  ],
  [/^(?:mpi|mpi_f08|mpif\.h)$/, /^p?mpi_/],
  [/^p?netcdf(?:\.inc)?$/, /^nf(?:90)?(?:mpi)?_/],
];

/** They move as much as a datatype and a count say. */
const MPI_TRANSFERS = `p?mpi_${any(`
  i?[bsr]?send(?:_init)? i?recv(?:_init)? sendrecv(?:_replace)? i?bcast i?(?:all)?(?:reduce|gatherv?) i?scatterv?
  i?reduce_scatter(?:_block)? i?(?:neighbor_)?alltoall[vw]? i?(?:ex)?scan r?put r?get r?accumulate (?:un)?pack
  file_i?(?:read|write)(?:_at)?(?:_all|_shared|_ordered)?`)}`;
const MPI = `p?mpi_${any(`
  init(?:_thread|ialized)? finalized? abort i?barrier wti(?:me|ck) (?:wait|test)(?:all|any|some)? i?probe start(?:all)? cancel
  get_(?:count|processor_name|version) query_thread error_(?:string|class) errhandler_set request_free dims_create
  comm_(?:rank|size|dup|free|group|create|compare|split(?:_type)?|set_errhandler|f2c|c2f) op_free pack_size
  cart_(?:create|coords|get|rank|shift|sub) group_(?:incl|excl|free|rank|size) info_(?:create|set|free)
  type_(?:commit|free|size|contiguous|h?vector|h?indexed|struct|(?:get_)?extent|create_(?:struct|subarray|hvector|resized))
  file_(?:open|close|delete|seek|sync|set_view|[gs]et_size) win_(?:free|fence|(?:un)?lock(?:_all)?|flush(?:_all)?)`)}`;
const NETCDF = `(?:nc|nf(?:90)?)(?:mpi)?_${any(`
  (?:create|open)(?:_par)? close sync (?:re|end)def def_(?:dim|var) inq_(?:varid|dimid|dimlen) inquire(?:_variable|_dimension)?
  strerror (?:begin|end)_indep_data (?:put|get)_(?:var[1as]?|att)_(?:double|float|real|int|short)(?:_all)?`)}`;
const BLAS = `[sdcz]${any(`
  axpy copy dot[cu]? nrm2 asum scal swap rotg? gemv gbmv s[yb]mv ger[cu]? tr[ms][vm] gemm sy(?:mm|r2?k) herk
  (?:ge|gb|gt|po|pb|pp|pt|sy|sp|he|tr)(?:svx?|trf|trs|tri|con) (?:sy|sp|sb|st|he|hp|ge|gg)ev[dxr]? (?:sy|he)gv[dx]?
  ges[vd]d gels[dsy]? ge(?:qr|lq)f (?:or|un)[gm](?:qr|lq) la(?:mch|nge|cpy|set|rnv)`)}`;
const OPENMP = `omp_${any(`
  [gs]et_(?:num_threads|dynamic|nested|schedule|max_active_levels|default_device|num_teams) in_(?:parallel|final)
  get_(?:max_threads|thread_(?:num|limit)|num_(?:procs|devices|places)|team_num|(?:active_)?level|wti(?:me|ck)|initial_device)
  (?:init|destroy|set|unset|test)_(?:nest_)?lock(?:_with_hint)? is_initial_device`)}`;
/** They stay within the member that they are given, and hand none of their arguments back as a record. */
const ON_DATA = any(`
  ${MPI} ${NETCDF} ${OPENMP} (?:cblas_|lapacke_)?${BLAS}_? nf90(?:mpi)?_(?:put|get)_(?:var|att)
  d?fftwf?_(?:plan_dft(?:_r2c|_c2r)?(?:_[123]d)?|execute(?:_dft(?:_r2c|_c2r)?)?|destroy_plan|cleanup|malloc|free)
  papi_(?:library_init|create_eventset|add_events?|start|stop|read|reset|hl_region_(?:begin|end))
  mkl_(?:[mc]alloc|free|get_max_threads|set_num_threads) metis_(?:partgraph(?:kway|recursive)|setdefaultoptions)
  shmem_(?:init|finalize|my_pe|n_pes|barrier_all|malloc|free)`);
const OTHERS = any(`
  p?mpi_(?:(?:get_)?address|(?:alloc|free)_mem|op_create|win_(?:create|allocate(?:_shared)?)|(?:comm|win)_[gs]et_attr)
  (?:nc|nf)(?:mpi)?_(?:put|get)_(?:var[1as]?|att)(?:_text)?(?:_all)?
  pthread_(?:create|join|detach|exit|self|attr_(?:init|destroy|set(?:detachstate|scope|stacksize)))
  pthread_(?:mutex|cond|barrier)_(?:init|destroy|lock|trylock|unlock|wait|signal|broadcast)
  acc_(?:init|shutdown|wait(?:_all)?|[gs]et_device_(?:num|type)|get_num_devices)
  c_(?:loc|funloc|sizeof|associated|f_(?:proc)?pointer) compiler_(?:version|options)
  ieee_(?:[gs]et_(?:flag|status|(?:halting|rounding|underflow)_mode)|is_(?:nan|finite|normal|negative)|value|class)
  (?:local|gm|asc|c|strf)time(?:_r)? (?:get|set|put)env getopt(?:_long)? gethostname getrusage qsort atexit
  glob globfree fnmatch (?:base|dir)name access mkdir [fl]?stat getpid getcwd unlink sysconf`);
const HANDS_BACK = any(`
  invoke(?:_r)? apply bind(?:_front)? call_once async j?thread function c?ref launder addressof to_address assume_aligned
  as_const start_lifetime_as \\w*_cast`);
/** Not `read` or `write`, which may be given a record's first member and the size of the whole. */
const STANDARD_ON_DATA = any(`
  std::(?!${HANDS_BACK}$).+ getline get(?:hostname|cwd|rusage) strtok(?:_r)? strftime f[gs]etpos [fl]?stat open access mkdir
  unlink rename system realpath v\\w*printf`);

// These take names in lower case, as patterns so long are slow to compile for either case.
const DATA_FUNCTION = new RegExp(`^(?:undeclared ${STANDARD_ON_DATA}|(?:undeclared |\\?)?${ON_DATA})$`);
const TRANSFER = new RegExp(`^(?:undeclared |\\?)?${MPI_TRANSFERS}$`);
const FUNCTION = new RegExp(`^(?:std::)?(?:${ON_DATA}|${MPI_TRANSFERS}|${OTHERS})$`);
const NUMBER_WORD = any('double precision float int integer unsigned long short real complex logical');
const NUMBER_TYPE = new RegExp(`^mpi_2?${NUMBER_WORD}(?:_${NUMBER_WORD})*\\d*(?:_t)?$`, 'i');
const BYTE_TYPE = /^mpi_(?:\w*char|byte|packed|u?int8_t|integer1)$/i;

/** The functions of C's math library that give a real number. Each has forms that end in `f` and `l`. */
export const REAL_FUNCTIONS = `
  sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 log1p logb pow sqrt
  cbrt hypot ceil floor round trunc rint nearbyint fmod remainder copysign fdim fma ldexp scalbn scalbln nextafter nexttoward
  erf erfc tgamma lgamma j0 j1 jn y0 y1 yn rsqrt sinpi cospi cabs carg creal cimag`;

export const MATH_NAME = `${any(REAL_FUNCTIONS)}[fl]?`;

export const isTemplateLibraryHeader = (name: string): boolean => TEMPLATE_HEADER.test(name);

export const isLibraryHeader = (name: string): boolean => HEADER.test(name) || isTemplateLibraryHeader(name);

export const libraryNames = (module: string): RegExp | undefined => MODULES.find(([name]) => name.test(module))?.[1];

export const isLibraryFunction = (name: string): boolean => FUNCTION.test(name.toLowerCase());

/**
 * If its body is out of view, it reads and writes no pointer beyond the members that it is given. MPI may reach all of a
 * record from one member, as bytes or by a derived datatype, but then not as numbers.
 */
export function staysInMembers({ callee, arguments: operands }: Call): boolean {
  if (!TRANSFER.test(callee.toLowerCase())) return DATA_FUNCTION.test(callee.toLowerCase());
  const countOf = (pattern: RegExp): number =>
    operands.filter((operand) =>
      someExpression(
        operand,
        (part) => 'place' in part && part.place.kind === 'variable' && pattern.test(part.place.variable.name),
      ),
    ).length;
  const datatypes = /sendrecv$|gather|_i?scatter|alltoall|put|get|accumulate/i.test(callee) ? 2 : 1;
  return !/pack|alltoallw/i.test(callee) && countOf(NUMBER_TYPE) >= datatypes && countOf(BYTE_TYPE) === 0;
}
