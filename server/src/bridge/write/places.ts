// Variables, fields and pointers as the scalars and arrays of a loop block.
import { ELEMENTS, type Expression, type Place, type Subscript } from '../../loops/for-bridge';
import { inlinePointer } from './calls';
import { effectsOf, termOf } from './expressions';
import { binary, constantOf, Inexpressible, type Term } from './terms';
import { type Path, type Pointer, shapeOf, type Translation } from './translation';

export function pathOf(translation: Translation, place: Place, isRecord = false): Path {
  switch (place.kind) {
    case 'variable': {
      const binding = translation.frame.bindings.get(place.variable.id);
      if (!binding) return translation.pathOf(place.variable);
      if ('path' in binding) return binding.path;
      throw new Inexpressible(`it changes \`${place.variable.name}\`, or takes its address`);
    }
    case 'field': {
      if (place.union) throw new Inexpressible(`\`${place.name}\` shares its storage with other fields`);
      const record = pathOf(translation, place.record, true);
      // A container's elements, and the members of `this`, read best under their own names.
      const isContents = place.name === ELEMENTS;
      const name = isContents ? record.name : record.name === 'this' ? place.name : `${record.name}_${place.name}`;
      return { ...record, key: `${record.key}.${place.name}`, name };
    }
    case 'element':
      return subscripted(pathOf(translation, place.array), subscriptOf(translation, place));
    case 'pointee':
      return targetOf(translation, pointerOf(translation, place.pointer), subscriptOf(translation, place), isRecord);
  }
}

const subscripted = (path: Path, index: Term): Path => ({ ...path, subscripts: [...path.subscripts, index] });

function subscriptOf(translation: Translation, { index, extent, negativeFromEnd, packed }: Subscript): Term {
  if (index.kind === 'section') throw new Inexpressible('it works on a whole slice of an array at once');
  if (packed) throw new Inexpressible('its elements are packed several to a word');
  const term = termOf(translation, index, 'subscript');
  const countsBack = negativeFromEnd && extent && (constantOf(term) ?? 0n) < 0n;
  return countsBack ? binary('+', termOf(translation, extent, 'subscript'), term) : term;
}

function targetOf({ uses, sizes }: Translation, { path, to }: Pointer, index: Term, isRecord: boolean): Path {
  const isFirst = constantOf(index) === 0n;
  if (to === 'element') {
    const last = path.subscripts.at(-1);
    if (isFirst) return path;
    if (!last) throw new Inexpressible(`it steps a pointer past \`${path.name}\``);
    return { ...path, subscripts: [...path.subscripts.slice(0, -1), binary('+', last, index)] };
  }
  const key = shapeOf(path);
  if (!sizes && !(isFirst && isRecord)) uses.subscripted.add(key);
  // What a private pointer reaches is not private.
  const array = { ...path, isPrivate: false };
  return isFirst && !uses.subscripted.has(key) ? array : subscripted(array, index);
}

export function pointerOf(translation: Translation, expression: Expression): Pointer {
  if (expression.kind === 'address') return { path: pathOf(translation, expression.place), to: 'element' };
  if (expression.kind === 'sequence') {
    effectsOf(translation, expression.expressions.slice(0, -1));
    return pointerOf(translation, expression.expressions.at(-1)!);
  }
  if (expression.kind === 'call') return inlinePointer(translation, expression);
  if (expression.kind === 'convert') throw new Inexpressible('it casts a pointer to another type');
  if (expression.kind === 'assign') throw new Inexpressible('it moves a pointer: subscript it instead');
  if (expression.kind !== 'read') {
    termOf(translation, expression, 'value');
    throw new Inexpressible('it works out which array to use');
  }
  const { place } = expression;
  if (place.kind === 'variable') {
    const { frame, context } = translation;
    const binding = frame.bindings.get(place.variable.id);
    if (binding && 'pointer' in binding) return binding.pointer;
    const definition = !binding && !frame.caller && context.definitionOf(place.variable);
    if (definition) return pointerOf(translation, definition);
  }
  const path = pathOf(translation, place);
  if (translation.uses.written.has(shapeOf(path)))
    throw new Inexpressible(`\`${path.name}\` may be another array in each iteration`);
  return { path, to: 'array' };
}

/** An array's length is a scalar of its own, and all its rows have one length. */
export function lengthOf(translation: Translation, { name, operands }: Expression & { kind: 'pure' }): Path {
  const { key, name: array, subscripts } = pointerOf(translation, operands[0]).path;
  const last = operands.length > 1 ? operands.at(-1)! : undefined;
  const axis = BigInt(subscripts.length) + (last?.kind === 'integer' ? last.value : 0n);
  const suffix = axis === 0n ? '' : `${axis + 1n}`;
  return {
    key: `${key} ${name.startsWith('len') ? '' : name}${suffix}`,
    name: `${array}_length${suffix}`,
    subscripts: [],
  };
}
