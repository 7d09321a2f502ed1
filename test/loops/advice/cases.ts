import { C_CASES, CPP_CASES } from './c-cases';
import { versionsOf } from './fixing';
import { FIXED_FORM_CASES, FREE_FORM_CASES } from './fortran-cases';

export const CASES = Object.entries({ c: C_CASES, cpp: CPP_CASES, f90: FREE_FORM_CASES, f: FIXED_FORM_CASES }).flatMap(
  ([extension, cases]) =>
    Object.entries(cases).map(([name, diff]) => ({
      name: `${name} (.${extension})`,
      path: `case.${extension}`,
      ...versionsOf(diff),
    })),
);
