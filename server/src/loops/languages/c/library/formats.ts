// The formats of `printf` and its kin.
import { assign, escaping, ONE, unfollowed, type Expression } from '../../../ir';
import { unknownResult, valueOf, type Operand } from '../model/operands';
import { C_INT, decayed } from '../model/types';
import { contents, target, type LibraryCall } from './handlers';

const SPECIFICATION = /%(?:%|[-+ #'\d.*$]*[hljztL]*(.))/g;

/** The conversion that takes each operand after a format, if the format is in view: `*` for a width. */
function conversionsOf({ value }: Operand): string[] | undefined {
  if (value?.kind !== 'literal' || /\u2026|\\[0-7x]|%\d+\$/.test(value.text)) return undefined;
  const text = value.text.replace(/(?<!\\)"\s*"/g, '');
  return [...text.matchAll(SPECIFICATION)].flatMap(([all, letter]) =>
    letter && letter !== 'm' ? [...all.replace(/[^*]/g, ''), letter] : [],
  );
}

/** Whether it could be the operand of a `%n`, and not of a `%s`. */
function mayCount({ type }: Operand): boolean {
  const pointer = decayed(type);
  return (
    pointer.kind === 'pointer' && pointer.target.kind === 'integer' && !pointer.target.const && pointer.target.bits > 8
  );
}

/** What a format and its operands print. Each `%n` adds its store to `stores`, to run afterwards. Gives nothing if one may be hidden. */
export function printed(
  call: LibraryCall,
  [format, ...rest]: Operand[],
  stores: Expression[],
): Expression[] | undefined {
  const { context, span } = call;
  const conversions = conversionsOf(format);
  if (!conversions) return rest.some(mayCount) ? undefined : contents(context, [format, ...rest]);
  return rest
    .flatMap((operand, at) => {
      if (conversions[at] === 'p') return escaping(valueOf(context, operand));
      if (conversions[at] !== 'n') return contents(context, [operand]);
      const count = target({ ...call, operands: [operand] }, 0, stores, ONE);
      stores.push(assign(count, unfollowed(count.type, span)));
      return [];
    })
    .concat(valueOf(context, format));
}

export const countedInto = ({ context, name, operands, span }: LibraryCall): Operand =>
  unknownResult(context, `what a \`%n\` in this \`${name}\` stores`, operands, span, C_INT);
