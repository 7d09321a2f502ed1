import { itemsOf, simdItemsOf, spell } from './clauses';
import { checkLoop, type Construct } from './legality';
import { isRaceFree, type Proposal } from './proposal';
import type { Site } from './site';
import { directiveLines } from './text/directive-lines';
import { placeAbove } from './text/placement';

/** Whether the loop is parallel, in a language with OpenMP, and under no directive yet. */
export function lacksDirective({ scene, findings }: Site): boolean {
  return (
    ['c', 'cpp', 'fortran'].includes(scene.source.language) && findings.verdict === 'parallel' && findings.race === null
  );
}

export function newDirective(site: Site, construct: Construct): Proposal {
  const { scene, node } = site;
  const { source } = scene;
  checkLoop(site, construct);
  const name = construct === 'simd' ? 'simd' : source.isFortran ? 'parallel do' : 'parallel for';
  const phrases = [name, ...spell(construct === 'simd' ? simdItemsOf(site) : itemsOf(site))];
  const lines = directiveLines(source, scene.inFile(node.keyword), phrases);
  return {
    title: `Add ${source.isFortran ? '!$omp' : '#pragma omp'} ${phrases.join(' ')}`,
    edits: [placeAbove(source, scene.origin, site.offset, lines)],
    site,
    succeeds: isRaceFree,
  };
}
