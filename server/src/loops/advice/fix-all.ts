import type { Loop } from '../ir';
import { lacksDirective, newDirective } from './new-directive';
import type { Proposal } from './proposal';
import { attempt, Refusal } from './refusal';
import { repairsOf } from './repairs';
import type { Site } from './site';
import type { Steps, Survey } from './survey';
import { type Edit, offsetAfter } from './text/edits';

/** What was done to a loop, or why nothing was. */
export interface FixNote {
  /** Of the loop, in the fixed text. */
  line: number;
  column: number;
  isApplied: boolean;
  message: string;
}

export interface FixedFile {
  text: string;
  notes: FixNote[];
}

type Note = Pick<FixNote, 'isApplied' | 'message'> & { offset: number };

/** The reasons why loops get no fix. */
type Refusals = Map<Site, string>;

const ROUNDING = ' (floating-point results may round differently)';

/** Repairs clauses and adds directives until nothing more can be done, so that a second run changes nothing. */
export function* fixAll(original: Survey): Steps<FixedFile> {
  let survey = original;
  let applied: Note[] = [];
  for (;;) {
    const refusals: Refusals = new Map();
    const round = (yield* settle(survey, new Map(), repairs)) ?? (yield* settle(survey, refusals, directives));
    if (!round) {
      const refused = [...refusals].map(([{ offset }, message]) => ({ offset, isApplied: false, message }));
      return { text: survey.source.text, notes: place([...applied, ...refused], survey) };
    }
    const done = round.proposals.map(({ site, title }) => ({
      offset: site.offset,
      isApplied: true,
      message:
        title + (title.includes('reduction(') && site.findings.reason.includes('round differently') ? ROUNDING : ''),
    }));
    applied = [...applied, ...done].map((note) => ({ ...note, offset: offsetAfter(note.offset, round.edits) }));
    survey = round.survey;
  }
}

function place(notes: Note[], { source }: Survey): FixNote[] {
  return notes
    .sort((first, second) => first.offset - second.offset)
    .map(({ offset, ...note }) => {
      const { line, column } = source.lines.rangeOf({ start: offset, end: offset });
      return { line, column, ...note };
    });
}

/** Makes all the proposals at once, and again without those that the analysis does not bear out. */
function* settle(
  survey: Survey,
  refusals: Refusals,
  propose: (sites: Site[], refusals: Refusals, survey: Survey) => Proposal[],
): Steps<{ survey: Survey; proposals: Proposal[]; edits: Edit[] } | undefined> {
  const sites = (yield* survey.sitesNear()).filter((site) => !survey.isIgnored(site));
  for (;;) {
    const proposals = propose(
      sites.filter((site) => !refusals.has(site)),
      refusals,
      survey,
    );
    if (proposals.length === 0) return undefined;
    const edits = proposals.flatMap((proposal) => proposal.edits);
    const edited = yield* survey.after(edits);
    const known = refusals.size;
    for (const proposal of proposals) {
      if (!(yield* edited.bearsOut(proposal, edits)))
        refusals.set(proposal.site, 'Under the directive, a race could not be ruled out.');
    }
    if (refusals.size === known) return { survey: edited, proposals, edits };
  }
}

/** Two repairs may edit one directive; the later then waits for the next round. */
function repairs(sites: Site[], _: Refusals, survey: Survey): Proposal[] {
  const chosen: Proposal[] = [];
  const touches = (first: Edit, second: Edit): boolean => first.start <= second.end && second.start <= first.end;
  for (const site of sites) {
    if (site.findings.races.some(({ certain, kind }) => survey.isIgnored(site, certain ? kind : 'possible-race')))
      continue;
    const [repair] = repairsOf(site, false);
    const clashes = chosen.some(({ edits }) => edits.some((edit) => repair?.edits.some((own) => touches(edit, own))));
    if (repair && !clashes) chosen.push(repair);
  }
  return chosen;
}

/** For each loop that can take one and is not inside another such, be it through a call. */
function directives(sites: Site[], refusals: Refusals): Proposal[] {
  const chosen: Proposal[] = [];
  const covered = new Set<Loop>();
  for (const site of sites.filter(lacksDirective)) {
    if (covered.has(site.node) || site.scene.isCalledInParallel) continue;
    if (site.around.some(({ findings }) => findings.race !== null)) continue;
    const proposal = attempt(() => newDirective(site, 'parallel'));
    if (proposal instanceof Refusal) {
      refusals.set(site, proposal.message);
      continue;
    }
    chosen.push(proposal);
    const { start, end } = site.instance;
    for (const loop of site.scene.model.loops) if (start < loop.start && loop.start < end) covered.add(loop.node);
    for (const inner of site.statements) if (inner.kind === 'loop') covered.add(inner);
  }
  return chosen.filter(({ site }) => !covered.has(site.node));
}
