import {
  type Expression,
  integer,
  ONE,
  type Place,
  type Span,
  type Variable,
  variablePlace,
  WHOLE_DIMENSION,
} from '../../../ir';
import { Unsupported } from '../limits';
import { constantShapeOf } from '../names/constants';
import { type Entity, typeOf } from '../names/entities';
import { folded, irType } from './build';
import { type Data, type Index, isSection } from './data';
import { namesakeOf } from './variables';

/** A variable that overlaps others, as a range of its area's one array, each of whose elements takes `unit` bytes. */
export function overlaidData(entity: Entity, area: Variable, unit: number | 'unknown', nameSpan: Span): Data {
  const type = typeOf(entity);
  if (unit === 'unknown' || type.base === 'character') {
    throw new Unsupported(
      `\`${entity.spelling}\`, which shares its storage with other names in a way that is not followed`,
    );
  }
  const shape = constantShapeOf(entity)!;
  const width = entity.cell!.elementSize / unit;
  const lower = 1 - ((namesakeOf(entity)?.cell!.start ?? 0) / unit || 0);
  const strides = shape.map((_, at) => shape.slice(0, at).reduce((product, { extent }) => product * extent, width));
  const offsetOf = (subscripts: Expression[]): Expression =>
    subscripts.reduce(
      (sum, subscript, at) =>
        folded('+', sum, folded('*', folded('-', subscript, integer(shape[at].lower)), integer(strides[at]))),
      integer(entity.cell!.start / unit + lower),
    );
  const indexOf = (indices: Index[]): Index => {
    const first = offsetOf(
      indices.map((index, at) => (isSection(index) ? (index.first ?? integer(shape[at].lower)) : index)),
    );
    const upper = (at: number): Expression => integer(shape[at].lower + shape[at].extent - 1);
    const last = offsetOf(indices.map((index, at) => (isSection(index) ? (index.last ?? upper(at)) : index)));
    const sections = indices.filter(isSection);
    if (width === 1 && sections.length === 0) return first;
    if (width === 1 && sections.length === 1) {
      const step = folded('*', sections[0].step ?? ONE, integer(strides[indices.indexOf(sections[0])]));
      return { kind: 'section', first, last, step };
    }
    const isUnbroken = indices.every((index, at) =>
      at < sections.length - 1 ? index === WHOLE_DIMENSION : at >= sections.length || (isSection(index) && !index.step),
    );
    if (!isUnbroken)
      throw new Unsupported(`this section of \`${entity.spelling}\`, which shares its storage with other names`);
    return { kind: 'section', first, last: folded('+', last, integer(width - 1)) };
  };
  const select = (indices: Index[], span: Span): Place => ({
    kind: 'element',
    array: variablePlace(area, nameSpan),
    index: indexOf(indices),
    lower: integer(lower),
    type: irType(type),
    span,
  });
  const bounds = shape.map(({ lower, extent }) => ({ lower: integer(lower), extent: integer(extent) }));
  return {
    type,
    root: entity,
    entity,
    place: select(
      shape.map(() => WHOLE_DIMENSION),
      nameSpan,
    ),
    bounds,
    select,
  };
}
