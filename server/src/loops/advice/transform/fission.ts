import { payoffOf } from '../cost/payoff';
import type { SourceLoop } from '../program/source-loop';
import { refuse, unlessRefused } from '../refusal';
import { isWithin } from '../text/edits';
import { Distribution, type Group, STRIP } from './distribution';
import { Nest } from './nest';
import { partsOf } from './picture';
import type { Rewriting, Transformation } from './transformation';

/** Two loops pass over the data twice, so the parallel ones must be most of the work. */
const LEAST_FREED = 0.6;
const MAX_STATEMENTS = 40;

/** Splits a `carried` loop, so that some of its statements are in a parallel one. */
export function fission(loop: SourceLoop): Transformation | undefined {
  if (loop.findings.verdict !== 'carried' || loop.node.body.length < 2) return undefined;
  const count = unlessRefused(() => loop.body.length) ?? 0;
  if (count < 2 || count > MAX_STATEMENTS) return undefined;
  const plan = unlessRefused(() => planOf(new Nest(loop)));
  const freed = plan && !plan.expands && payoffOf(loop).pays ? freedShare(loop, plan.groups) : 0;
  return {
    name: 'fission',
    loop,
    title: `Split the ${loop.findings.index} loop${plan?.expands ? ', expanding its scalars into arrays' : ''}, to free a parallel part`,
    speedUp: freed >= LEAST_FREED ? 1 / (1 - freed / 2) : 1,
    build: () => build(new Nest(loop), plan ?? planOf(new Nest(loop))),
    reordering: () =>
      partsOf(
        loop,
        (plan?.groups ?? loop.body.map((statement) => ({ statements: [statement] }))).map(
          ({ statements }) => statements,
        ),
      ),
  };
}

interface Plan {
  groups: (Group & { isFree: boolean })[];
  expands: boolean;
}

/** Cuts wherever it is legal, and joins again the neighbours that gain nothing from being apart. */
function planOf(nest: Nest): Plan {
  const { body } = nest.loop;
  const cuts = body
    .slice(1)
    .map(
      (_, at) => new Distribution(nest, [{ statements: body.slice(0, at + 1) }, { statements: body.slice(at + 1) }]),
    );
  const isFree = ({ statements }: Group): boolean => {
    const holds = new Distribution(nest, [{ statements }]);
    return !nest.carried.some(
      ({ source, sink }) => holds.groupOf(source.access) === 0 && holds.groupOf(sink.access) === 0,
    );
  };
  for (const expands of [false, true]) {
    const atoms: Group[] = [];
    for (const [at, statement] of body.entries()) {
      const cut = cuts[at - 1];
      const isCut =
        !cut || (!cut.backwardEdge && (expands || cut.expanded.length + cut.sharedDeclarations.length === 0));
      if (isCut) atoms.push({ statements: [statement] });
      else atoms.at(-1)!.statements.push(statement);
    }
    const groups: Plan['groups'] = [];
    for (const atom of atoms) {
      const last = groups.at(-1);
      const joined = { statements: [...(last?.statements ?? []), ...atom.statements] };
      if (last && (last.isFree ? isFree(joined) : !isFree(atom))) last.statements = joined.statements;
      else groups.push({ ...atom, isFree: isFree(atom) });
    }
    const usesArrays = ({ statements }: Group): boolean =>
      nest.loop.accesses.some(
        (access) => access.location.path.length > 0 && statements.some(({ span }) => nest.isIn(access, span)),
      );
    if (groups.length > 1 && groups.some((group) => group.isFree && usesArrays(group))) return { groups, expands };
  }
  nest.forbid(cuts.find(({ backwardEdge }) => backwardEdge)?.backwardEdge);
  return refuse('No part of the body would be parallel by itself.');
}

function freedShare({ node, cost, routine }: SourceLoop, groups: Plan['groups']): number {
  const spans = groups.flatMap(({ statements, isFree }) => (isFree ? statements.map(({ span }) => span) : []));
  const freed = node.body.filter(
    (each) => 'span' in each && spans.some((span) => isWithin(routine.inFile(each.span), span)),
  );
  return cost.workIn(freed) / cost.workIn(node.body);
}

function build(nest: Nest, { groups }: Plan): Rewriting {
  const { expanded, hasStrips, ...rewriting } = new Distribution(nest, groups).build(false);
  const arrays = expanded.map((name) => `\`${name}\``).join(', ');
  const expansion = hasStrips
    ? ` The loops run over strips of ${STRIP} iterations, and pass ${arrays} on in arrays of that size.`
    : '';
  const reason = `No dependence goes back to an earlier part of the body, so each part can finish before the next starts.${expansion}`;
  return { ...rewriting, reason, needsParallelLoop: true };
}
