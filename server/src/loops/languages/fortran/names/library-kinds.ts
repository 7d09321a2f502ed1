/** The kinds that the compiler's own modules name. */
const KINDS = new Map(
  Object.entries({
    ...{ int8: 1, int16: 2, int32: 4, int64: 8, real32: 4, real64: 8, real128: 16 },
    ...{ c_int: 4, c_int32_t: 4, c_int64_t: 8, c_long_long: 8, c_float: 4, c_double: 8 },
  }),
);

export const libraryKind = (name: string): number | undefined => KINDS.get(name);
