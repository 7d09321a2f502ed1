import { simulate } from '../../server/src/mutex';
import { ok } from '../mutex/helpers';

/** `;` and a space part the lines. */
export const traceOf = (scenario: string) => ok(simulate({ text: scenario.replaceAll('; ', '\n') })).trace!;
