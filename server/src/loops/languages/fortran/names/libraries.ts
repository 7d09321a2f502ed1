/** Modules and include files that come with a compiler or a common library, with the names that they may declare. */
const LIBRARIES: [name: RegExp, declares: RegExp][] = [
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

const KINDS = new Map(
  Object.entries({
    ...{ int8: 1, int16: 2, int32: 4, int64: 8, real32: 4, real64: 8, real128: 16 },
    ...{ c_int: 4, c_int32_t: 4, c_int64_t: 8, c_long_long: 8, c_float: 4, c_double: 8 },
  }),
);

export const libraryNames = (library: string): RegExp | undefined =>
  LIBRARIES.find(([name]) => name.test(library))?.[1];

export const libraryKind = (name: string): number | undefined => KINDS.get(name);
