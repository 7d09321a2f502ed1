// One team for neighbouring loops, in place of one for each.
import { isRaceFree, type Proposal } from '../proposal';
import { unlessRefused } from '../refusal';
import { directiveLines } from '../text/directive-lines';
import { roundsDifferently, testClause, threadsDirective, type Worksharing } from './new-directive';

/** The directives for these loops, which are in the order of the text. */
export function directivesFor(sharings: Worksharing[], mayJoin: (sharing: Worksharing) => boolean): Proposal[] {
  const runs: Worksharing[][] = [];
  for (const sharing of sharings) {
    const run = runs.at(-1);
    const joins =
      run &&
      [run[0], sharing].every(mayJoin) &&
      areNeighbours(run.at(-1)!, sharing) &&
      !run.some((each) => hidesFrom(each, sharing) || hidesFrom(sharing, each));
    if (joins && unlessRefused(() => sharedRegion([run.at(-1)!, sharing]))) run.push(sharing);
    else runs.push([sharing]);
  }
  return runs.map((run) => (run.length > 1 ? sharedRegion(run) : threadsDirective(run[0])));
}

function areNeighbours(first: Worksharing, second: Worksharing): boolean {
  // Between the loops no thread may need an original that another has set.
  const isSimple = ({ items }: Worksharing): boolean =>
    items.every(({ clause }) => /^(?:private|reduction)$/.test(clause));
  const indexOf = ({ loop }: Worksharing): string | null => loop.findings.index;
  return (
    first.loop.routine === second.loop.routine &&
    first.loop.around.at(-1) === second.loop.around.at(-1) &&
    first.test === second.test &&
    [first, second].every((each) => isSimple(each) && indexOf(each) !== null)
  );
}

/** In Fortran the index of an inner loop is private in all of the region, so no other loop could read the original. */
function hidesFrom({ loop, items }: Worksharing, other: Worksharing): boolean {
  const { source, routine } = loop;
  const own = [
    other.loop.findings.index!,
    ...other.items.flatMap(({ clause, name }) => (clause === 'private' ? name : [])),
  ];
  const isRead = (name: string): boolean =>
    !own.some((each) => source.isSameName(each, name)) &&
    other.loop.accesses.some(({ location }) => source.isSameName(location.base.name, name));
  return (
    routine.model.semantics.innerIndicesPrivate &&
    items.some(({ clause, name }) => clause === 'private' && isRead(name))
  );
}

function sharedRegion(run: Worksharing[]): Proposal {
  const [{ loop }] = run;
  const { source, routine, editor } = loop;
  const { sentinel, loopWord } = editor.directives;
  const linesFor = (each: Worksharing, phrases: string[]): string[] =>
    directiveLines(source, routine.inFile(each.loop.node.keyword), phrases);
  const opening = ['parallel', ...testClause(run[0])];
  const own = run.map((each) => linesFor(each, [loopWord, ...each.clauses]));
  const offsets = run.map((each) => each.loop.offset);
  return {
    title: `Add ${sentinel} ${opening.join(' ')} around ${run.length} loops, and ${sentinel} ${loopWord} on each`,
    edits: editor.loops.enclose(
      run.map((each) => each.loop.written),
      linesFor(run[0], opening),
      own,
    ),
    loop,
    others: run.slice(1).map((each) => each.loop),
    rounds: run.some((each) => roundsDifferently(each.loop)),
    succeeds: (loops) => {
      const shared = loops.filter(({ findings }) => findings.depth === loop.findings.depth);
      return shared.length === offsets.length && shared.every(isRaceFree);
    },
  };
}
