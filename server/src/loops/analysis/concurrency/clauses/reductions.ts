// Holds `reduction` (5.5.8) and `linear` (5.4.6) against what the loop does to the variable.
import { accessesTo } from '../../dependences/coverage';
import { guardsBelow } from '../../model/guards';
import type { Access } from '../../model/routine-model';
import { operatorAsWritten } from '../directives';
import type { ClauseFault } from '../findings';
import type { Concurrency } from '../parallel/parting';
import { type Construct, constructsAround } from '../run/constructs';
import { outsideSection } from './sections';

/** Operators that agree on truth values have the same `truth`. */
const OPERATORS: Record<string, { name: string; truth: string } | undefined> = Object.fromEntries(
  Object.entries({
    any: ['+ -', 'max', '| ior', '|| .or.'],
    all: ['*', 'min', '& iand', '&& .and.'],
    // `a .eqv. b` is read as `a .neqv. .not. b`.
    parity: ['^ ieor .neqv. .eqv.'],
  }).flatMap(([truth, operators]) =>
    operators.flatMap((spellings) => spellings.split(' ').map((spelling) => [spelling, { name: spellings, truth }])),
  ),
);
const LOGICAL = /^(?:\|\||&&|\.)/;

/** `any |= x > 0` does no harm under `reduction(||: any)`. */
function isOtherOperator(listed: string, { update = '', type }: Access): boolean {
  const [own, used] = [OPERATORS[listed]!, OPERATORS[update]];
  if (!used || used.name === own.name) return false;
  return used.truth !== own.truth || !(type.kind === 'boolean' || LOGICAL.test(listed) || LOGICAL.test(update));
}

export function misfitReductions(context: Concurrency, construct: Construct): ClauseFault[] {
  const { model, trace } = context;
  return construct.copies.flatMap(({ clause, base, target, variable, original }): ClauseFault[] => {
    if (clause?.name !== 'reduction') return [];
    const uses = accessesTo(model.trace, target ?? base).filter((use) => !trace.byClause.has(use));
    const section = construct.sections.find((each) => each.clause === clause && each.location.base === original.base);
    const outside = section ? outsideSection(context, construct, section, uses, variable.name) : [];
    const listed = clause.modifier?.toLowerCase() ?? '';
    if (!OPERATORS[listed] || outside.length > 0) return outside;
    const at = (use: Access): Pick<ClauseFault, 'construct' | 'name' | 'source' | 'sink'> => ({
      construct: constructsAround(use, construct).findLast(({ loops }) => loops.length > 0) ?? construct,
      name: variable.name,
      source: clause.span,
      sink: use.span,
    });
    const [loop] = construct.loops;
    const writes = uses.filter(({ isWrite }) => isWrite);
    const wrong = writes.find((write) => isOtherOperator(listed, write));
    const isCertain = writes.every(({ update }) => update === wrong?.update);
    // Outside a loop, a thread may well scale its share before it is combined.
    if (wrong && (loop || isCertain)) {
      const used = operatorAsWritten(model.semantics, wrong.update!, wrong.type);
      return [{ ...at(wrong), kind: 'wrong-operator', isCertain, listed: clause.modifier!, used }];
    }
    // Each copy starts true under `&&`, so setting it true changes nothing.
    const { truth } = OPERATORS[listed]!;
    const isIdle = ({ stored }: Access): boolean => stored?.isConstant === true && stored.isZero === (truth === 'any');
    if (LOGICAL.test(listed) && truth !== 'parity' && writes.length > 0 && writes.every(isIdle)) {
      const used = operatorAsWritten(model.semantics, truth === 'any' ? '&&' : '||', writes[0].type);
      return [{ ...at(writes[0]), kind: 'wrong-operator', isCertain: true, listed: clause.modifier!, used }];
    }
    // Comparing with the greatest so far is how one is found, and `scan` is there to show partial results.
    if (!loop || !/^[-+*]$/.test(listed) || clause.qualifiers?.includes('inscan')) return [];
    const isLast = ({ guard, location, stored }: Access): boolean =>
      location.path.length === 0 &&
      !stored?.isConstant &&
      !guardsBelow(loop.bodyGuard, guard).some((each) => each.isBranch);
    const overwrite = writes.length === uses.length ? writes.find(isLast) : undefined;
    if (overwrite) return [{ ...at(overwrite), kind: 'overwritten', isCertain: false }];
    const read = uses.find(({ isWrite, update, type }) => !isWrite && !update && type.kind !== 'aggregate');
    return read && writes.length > 0 && writes.every(({ update }) => update)
      ? [{ ...at(read), kind: 'partial-result', isCertain: construct.directive.dialect === 'prange' }]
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
