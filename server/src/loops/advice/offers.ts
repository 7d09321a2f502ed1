// What the editor offers on a loop.
import { assumptions, purity } from './comments';
import { payoffOf } from './cost/payoff';
import { lacksDirective, simdDirective, threadsDirective, worksharingOf } from './directives/new-directive';
import { repairsOf } from './directives/repairs';
import type { FileVersion, Steps } from './program/file-version';
import type { SourceLoop } from './program/source-loop';
import type { Fix, Proposal } from './proposal';
import { offered } from './refusal';
import { addRestrict } from './restrict';
import { proposalOf, transformationsOf } from './transform';

/** The best first. */
export function* offersFor(version: FileVersion, loop: SourceLoop, isOnHeader: boolean): Steps<Fix[]> {
  const { verdict, race } = loop.findings;
  const proposals: Proposal[] = [];
  if (lacksDirective(loop)) {
    const outer = loop.around.filter((each) => lacksDirective(each) && !each.isIgnored());
    const better = yield* verified(
      version,
      outer.flatMap((each) => offered(() => threadsOffer(each))),
    );
    if (better.length === 0) proposals.push(...offered(() => threadsOffer(loop)));
  } else proposals.push(...repairsOf(loop, true), ...offered(() => assumptions(loop)).flat());
  if (isOnHeader && verdict === 'unknown') proposals.push(...offered(() => purity(loop)));
  if (isOnHeader && loop.source.isEditable && race === null) {
    if (verdict === 'conditional') proposals.push(...offered(() => addRestrict(loop)));
    if (verdict === 'parallel' || verdict === 'carried') proposals.push(...offered(() => simdDirective(loop)));
    const transformations = transformationsOf(loop).sort((first, second) => second.speedUp - first.speedUp);
    proposals.push(...transformations.flatMap((each) => offered(() => proposalOf(each, each.build()))));
  }
  return yield* verified(version, proposals);
}

/** The directive stays on offer where it would not pay: the user may know better. */
export function threadsOffer(loop: SourceLoop): Proposal {
  const payoff = payoffOf(loop);
  const proposal = threadsDirective(worksharingOf(loop, payoff));
  const gain = !payoff.pays
    ? 'likely slower: too little work'
    : payoff.isSure
      ? 'likely faster'
      : 'faster for large sizes';
  return { ...proposal, title: `${proposal.title} (${gain})` };
}

function* verified(version: FileVersion, proposals: Proposal[]): Steps<Fix[]> {
  const fixes: Fix[] = [];
  for (const proposal of proposals) {
    const { title, edits, isPreferred, isRestructuring } = proposal;
    const edited = yield* version.after(edits);
    if (yield* edited.bearsOut(proposal, edits)) fixes.push({ title, edits, isPreferred, isRestructuring });
  }
  return fixes;
}
