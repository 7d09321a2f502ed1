// `std::pair` and `std::tuple`, which are records with a field for each part.
import { read, sequence, type Span } from '../../../ir';
import { runsDestructor } from '../lower/destructors';
import { construct, copiesAsBytes } from '../lower/objects';
import { fieldOperand } from '../lower/places';
import type { Context } from '../model/context';
import { constant, rvalue, type Operand } from '../model/operands';
import { CONSTRUCTOR, type Entity } from '../model/scope';
import { decayed, isReferenceWrapper, isTuple, type CType } from '../model/types';
import { pairOf, tupleOf } from '../names/library-types';
import { signatureOf } from '../names/linkage';
import { containerElement } from './containers';
import type { Handler, HandlerRow } from './handlers';

const made =
  (typeOf: (operands: Operand[]) => CType): Handler =>
  ({ context, operands, span }) => {
    const type = typeOf(operands);
    // `make_tuple` turns a `reference_wrapper` into a reference.
    const unwraps = operands.some((each) => isReferenceWrapper(each.type));
    if (unwraps || !copiesAsBytes(type, CONSTRUCTOR) || runsDestructor(type)) return undefined;
    const place = context.temporary(type, span);
    return rvalue(sequence([...construct(context, place, type, operands, span), read(place)]), type, span);
  };

const valueType = ({ type }: Operand): CType => decayed(type);
const referenceType = ({ type }: Operand): CType => ({ kind: 'reference', target: type });

export const TUPLE_FUNCTIONS: HandlerRow[] = [
  ['make_pair', 2, made(([first, second]) => pairOf(valueType(first), valueType(second)))],
  ['make_tuple', 2, made((operands) => tupleOf(operands.map(valueType)))],
  ['tie', 2, made((operands) => tupleOf(operands.map(referenceType)))],
];

/** `std::get<which>(whole)`, where `which` is a position or a type. */
export function getPart(context: Context, which: Entity, whole: Operand, span: Span): Operand | undefined {
  const { type } = whole;
  if (type.kind === 'container' && type.extent && which.kind === 'constant')
    return containerElement(context, whole, constant(which.value, span), span);
  if (!isTuple(type)) return undefined;
  const field = type.record.fields.find((each, at) =>
    which.kind === 'constant'
      ? BigInt(at) === which.value
      : which.kind === 'type' && signatureOf(which.type) === signatureOf(each.type),
  );
  return field && fieldOperand(context, whole, field, span);
}
