// Libraries that programs are built with. Their code is never in view, but it names nothing of the program's own.

const any = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const FOLDERS = any(`
  arpa netinet linux mach CL OpenCL GL GLFW SDL2 X11 Accelerate
  boost Eigen eigen3 gsl tbb oneapi thrust fmt opencv2 hip mkl`);
/** None that a program might well give a header of its own, as it might `io.h`. */
const HEADERS = any(`
  termios netdb syslog execinfo utime ftw sysexits numa numaif hwloc windows conio
  mpi mpif mpio shmem p?netcdf(?:_par)? hdf5(?:_hl)? silo p?(?:ar)?metis papi likwid(?:-marker)? ittnotify nvToolsExt
  cblas c?lapacke? mkl\\w* fftw3?(?:-mpi)? cublas\\w* cusparse cufft curand\\w* zlib png jpeglib gmp mpfr petsc\\w*`);
const HEADER = new RegExp(`^(?:${FOLDERS}/|${HEADERS}\\.(?:h|inc|f03)$)`);

const PREFIXES = any('p?mpi omp shmem nc ncmpi nf(?:90)?(?:mpi)? cblas lapacke mkl d?fftwf? papi metis');
const BLAS = any(`
  axpy copy dot[cu]? nrm2 asum scal swap rotg? gemv gbmv symv ger[cu]? tr[ms][vm] gemm sy(?:mm|r2?k) herk
  (?:ge|gb|gt|po|sy)(?:sv|trf|trs|tri) (?:sy|he|ge)ev[dxr]? gesvd gels geqrf orgqr lamch`);
const SYSTEM = any(`
  (?:local|gm|asc|c|strf)time(?:_r)? (?:get|set|put)env getopt(?:_long)? gethostname getrusage qsort atexit`);
const HANDS_BACK = any(`
  invoke(?:_r)? apply bind(?:_front)? call_once async j?thread function c?ref launder addressof to_address assume_aligned
  as_const start_lifetime_as \\w*_cast`);
/** Not `read` or `write`, which may be given a record's first member and the size of the whole. */
const ON_DATA = any(`
  std::(?!${HANDS_BACK}$).+ getline get(?:hostname|cwd|rusage) strtok(?:_r)? strftime f[gs]etpos [fl]?stat open access mkdir
  unlink rename system realpath v\\w*printf`);
const DATA_FUNCTION = new RegExp(
  `^(?!.*attr)(?:undeclared ${ON_DATA}|(?:undeclared |\\?)?(?:${PREFIXES}_\\w+|[sdcz]${BLAS}_?))$`,
  'i',
);
const FUNCTION = new RegExp(`^(?:std::)?(?:(?:${PREFIXES}|pthread|gsl)_\\w+|[sdcz]${BLAS}_?|${SYSTEM})$`, 'i');

export const isLibraryHeader = (name: string): boolean => HEADER.test(name);

/** It reads and writes data where its arguments point, and hands none of them back to the program as a record. */
export const isDataFunction = (callee: string): boolean => DATA_FUNCTION.test(callee);

export const isLibraryFunction = (name: string): boolean => FUNCTION.test(name);
