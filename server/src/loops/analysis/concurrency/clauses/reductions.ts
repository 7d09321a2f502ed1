// Holds `reduction` (5.5.8) and `linear` (5.4.6) against what the loop does to the variable.
import { accessesTo } from '../../dependences/coverage';
import type { ClauseFault } from '../findings';
import type { Concurrency } from '../parallel/parting';
import type { Construct } from '../run/constructs';
import { outsideSection } from './sections';

/** Operators that agree on truth values are taken for one. */
const FAMILIES: Record<string, string | undefined> = { '+': '+', '-': '+', '*': '*', min: 'min', max: 'max' };

export function misfitReductions(context: Concurrency, construct: Construct): ClauseFault[] {
  const { model, trace } = context;
  return construct.copies.flatMap(({ clause, base, target, variable, original }): ClauseFault[] => {
    if (clause?.name !== 'reduction') return [];
    const uses = accessesTo(model.trace, target ?? base).filter((use) => !trace.byClause.has(use));
    const section = construct.sections.find((each) => each.clause === clause && each.location.base === original.base);
    const outside = section ? outsideSection(context, construct, section, uses, variable.name) : [];
    const listed = FAMILIES[clause.modifier?.toLowerCase() ?? ''];
    if (!listed || construct.loops.length === 0 || outside.length > 0) return outside;
    const at = { construct, name: variable.name, source: clause.span };
    const writes = uses.filter(({ isWrite }) => isWrite);
    const wrong = writes.find(({ update }) => (FAMILIES[update ?? ''] ?? listed) !== listed);
    if (wrong) {
      const isCertain = writes.every(({ update }) => update === wrong.update);
      return [
        { ...at, kind: 'wrong-operator', sink: wrong.span, isCertain, listed: clause.modifier!, used: wrong.update! },
      ];
    }
    // Comparing with the greatest so far is how one is found, and `scan` is there to show partial results.
    const showsPartials = listed === 'min' || listed === 'max' || clause.qualifiers?.includes('inscan');
    const read = uses.find(({ isWrite, update, type }) => !isWrite && !update && type.kind !== 'aggregate');
    const isPartial = read && !showsPartials && writes.length > 0 && writes.every(({ update }) => update);
    return isPartial
      ? [{ ...at, kind: 'partial-result', sink: read.span, isCertain: construct.directive.dialect === 'prange' }]
      : [];
  });
}

export function misfitSteps({ model }: Concurrency, construct: Construct): ClauseFault[] {
  const [loop, ...inner] = construct.loops;
  return construct.copies.flatMap(({ clause, base, variable, isIndex }): ClauseFault[] => {
    if (clause?.name !== 'linear' || isIndex || !loop || inner.length > 0) return [];
    const { value } = construct.clauses.find((each) => each.clause === clause)!;
    const used = loop.inductions.get(base);
    const listed = value ? value.constant : 1n;
    const write = accessesTo(model.trace, base).findLast(({ isWrite }) => isWrite);
    if (!write || !used?.isConstant || value?.isConstant === false || used.constant === listed) return [];
    return [
      {
        kind: 'wrong-step',
        construct,
        name: variable.name,
        source: clause.span,
        sink: write.span,
        isCertain: true,
        listed,
        used: used.constant,
      },
    ];
  });
}
