import { itemsOf, simdItemsOf, spell } from './clauses';
import { checkLoop, type Construct } from './legality';
import { isRaceFree, type Proposal } from '../proposal';
import type { SourceLoop } from '../program/source-loop';
import { directiveLines } from '../text/directive-lines';

/** Whether the loop is parallel, in a language with OpenMP, and under no directive yet. */
export function lacksDirective({ routine, findings }: SourceLoop): boolean {
  return routine.source.isEditable && findings.verdict === 'parallel' && findings.race === null;
}

export function newDirective(loop: SourceLoop, construct: Construct): Proposal {
  const { routine, node } = loop;
  const { source } = routine;
  const { directives } = source.editor;
  checkLoop(loop, construct);
  const name = construct === 'simd' ? 'simd' : `parallel ${directives.loopWord}`;
  const phrases = [name, ...spell(construct === 'simd' ? simdItemsOf(loop) : itemsOf(loop))];
  const lines = directiveLines(source, routine.inFile(node.keyword), phrases);
  return {
    title: `Add ${directives.sentinel} ${phrases.join(' ')}`,
    edits: [directives.placeAbove(routine.origin, loop.offset, lines)],
    loop,
    succeeds: isRaceFree,
  };
}
