import type { TransformationName } from '../../../protocol/advice';
import type { Edge } from '../../analysis/dependences/graph';
import type { SourceLoop } from '../program/source-loop';
import { Refusal } from '../refusal';
import type { Edit } from '../text/edits';
import type { Reordering } from './picture';

/** A transformation that fits the shape of a loop. Whether it is legal is found out when it is built. */
export interface Transformation {
  name: TransformationName;
  loop: SourceLoop;
  /** As in "Interchange the `i` and `j` loops". */
  title: string;
  /** How many times faster it would likely make the loop; 1 if it would not pay. */
  speedUp: number;
  /** It suits the loops inside as they finally are, so `--restructure` rewrites those first. */
  comesLast?: boolean;
  /** It pays only if one of the new loops then gets a directive. */
  needsThreads?: boolean;
  /** Refuses if it is not legal. */
  build(): Rewriting;
  reordering?(): Reordering;
}

export interface Rewriting {
  edits: Edit[];
  /** Why the results stay the same. */
  reason: string;
  /** It is of use only if one of the new loops is parallel. */
  needsParallelLoop?: boolean;
  /** It adds up floating-point numbers in another order. */
  rounds?: boolean;
}

/** A dependence that the transformation would turn round. */
export class Forbidden extends Refusal {
  constructor(
    loop: SourceLoop,
    readonly edge: Edge,
  ) {
    const [source, sink] = [edge.source, edge.sink].map(
      ({ access }) => `\`${loop.routine.model.textOf(access.span)}\``,
    );
    const [first, second] = { flow: ['writes', 'read'], anti: ['reads', 'overwrite'], output: ['writes', 'overwrite'] }[
      edge.kind
    ];
    super(
      `The ${edge.kind} dependence on \`${edge.variable}\` forbids it: ` +
        `${sink} must ${second} what ${source} ${first} in an earlier iteration, and would then run before it.`,
    );
  }
}
