import { parseFact } from '../analysis';
import { objectName } from '../analysis/model/locations';
import { checkTrusted } from './directives/legality';
import type { SourceLoop } from './program/source-loop';
import type { Proposal } from './proposal';
import { refuse } from './refusal';

/** The promise that the parameters of a `conditional` loop do not overlap. It is the user's to make, so never `--fix`'s. */
export function addRestrict(loop: SourceLoop): Proposal {
  const { findings, routine, editor } = loop;
  checkTrusted(loop);
  const isParameter = (name: string): boolean =>
    routine.ir.parameters.some((each) => each.name === name && !each.restrict);
  const isWritten = (name: string): boolean =>
    loop.accesses.some(({ isWrite, location }) => isWrite && objectName(location) === name);
  const names = findings.conditions.flatMap(({ fact: text = '' }) => {
    const fact = parseFact(text);
    const pair = fact?.kind === 'no-overlap' && fact.names.length === 2 ? fact.names.filter(isParameter) : [];
    // One of each pair is enough, and the one that is written is the natural one.
    return pair.find(isWritten) ?? pair[0] ?? refuse('`restrict` does not settle all its conditions.');
  });
  const distinct = [...new Set(names)];
  if (findings.verdict !== 'conditional' || distinct.length === 0) refuse('It needs no `restrict`.');
  return {
    title: `Add restrict to ${distinct.join(' and ')} (callers must then not pass overlapping arrays)`,
    edits: distinct.map((name) => editor.loops.restrict(routine.span, name)),
    loop,
    succeeds: ([moved]) => moved.findings.verdict === 'parallel',
  };
}
