// How far, in elements, an access moves from one iteration of a loop to the next.
import type { Expression, Loop, Place } from '../../ir';
import { subexpressions } from '../../ir/traverse';
import { countingOf } from './counting';
import { type Context, keyOf, loopsAround, type ProgramOutline } from './outline';
import { GUESSED_SIZE, type LikelyValues } from './values';

/** The stride of an access whose next place cannot be foreseen. */
const SCATTERED = GUESSED_SIZE;
const MEMBERS_OF_A_RECORD = 4;
const MAX_DEPTH = 4;

export class Strides {
  constructor(
    private readonly outline: ProgramOutline,
    private readonly values: LikelyValues,
  ) {}

  of(place: Place, loop: Loop, context: Context, depth = 0): number {
    if (place.kind === 'variable') return 0;
    if (place.kind === 'field') return MEMBERS_OF_A_RECORD * this.of(place.record, loop, context, depth);
    const index = place.index.kind === 'section' ? place.index.first : place.index;
    const own = index ? Math.abs(this.slope(index, loop, context, depth)) : 0;
    if (place.kind === 'pointee') return own + Math.abs(this.slope(place.pointer, loop, context, depth));
    const rows = this.of(place.array, loop, context, depth);
    return own + (rows && rows * (place.extent ? this.values.of(place.extent, context).value : GUESSED_SIZE));
  }

  /** By how much the value grows in one iteration. */
  slope(value: Expression, loop: Loop, context: Context, depth = 0): number {
    const slopeOf = (part: Expression): number => this.slope(part, loop, context, depth);
    if (value.kind === 'convert') return slopeOf(value.operand);
    if (value.kind === 'unary') return -slopeOf(value.operand);
    if (value.kind === 'address') return this.of(value.place, loop, context, depth);
    if (value.kind === 'assign') return value.operator ? 1 : slopeOf(value.value);
    if (value.kind === 'read') {
      if (value.place.kind === 'variable') return this.slopeOfVariable(value.place, loop, context, depth);
      return this.of(value.place, loop, context, depth) && SCATTERED;
    }
    if (value.kind !== 'binary') return Math.max(0, ...subexpressions(value).map((part) => Math.abs(slopeOf(part))));
    const [left, right] = [slopeOf(value.left), slopeOf(value.right)];
    if (value.operator === '+') return left + right;
    if (value.operator === '-') return left - right;
    if (value.operator !== '*') return left || right;
    const valueOf = (part: Expression): number => this.values.of(part, context).value;
    return (left && left * valueOf(value.right)) + (right && right * valueOf(value.left));
  }

  private slopeOfVariable(place: Place & { kind: 'variable' }, loop: Loop, context: Context, depth: number): number {
    const around = loopsAround(context);
    const own = around.findLast(({ node }) => countingOf(node)?.index.id === place.variable.id);
    if (own?.node === loop) {
      const { step, isNegated } = countingOf(loop)!;
      return this.values.of(step, own.outside).value * (isNegated ? -1 : 1);
    }
    if (depth >= MAX_DEPTH) return 0;
    if (own) {
      // The index within a strip moves with the strip.
      const { first } = countingOf(own.node)!;
      const step = countingOf(loop)?.step;
      const isStrip = first && step?.kind === 'integer' && step.value > 1n;
      return isStrip ? this.slope(first, loop, own.outside, depth + 1) : 0;
    }
    const definitions = this.outline.definitions.get(keyOf(place, context.routine)!) ?? [];
    const inLoop = definitions.find((each) => loopsAround(each.context).some(({ node }) => node === loop));
    if (!inLoop?.value) return inLoop ? 1 : 0;
    return this.slope(inLoop.value, loop, inLoop.context, depth + 1);
  }
}
