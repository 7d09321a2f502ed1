// The data-sharing rules (5.1.1): of which variables a construct makes copies.
import {
  type Clause,
  constantOf,
  type Directive,
  type Expression,
  type Loop,
  type Place,
  type Semantics,
  type Statement,
  type Variable,
} from '../../ir';
import { visit } from '../../ir/traverse';
import { isOwned } from '../alias';
import { ENDLESS } from '../model/endless';
import type { Location } from '../model/locations';
import type { RegionInstance, RoutineModel } from '../model/routine-model';
import { clauseOf, constantClause, isConstruct, isLoopDirective, keywordOf, nestIn, regionsAround } from './directives';

export interface Privatisation {
  variable: Variable;
  /** The copy starts with the original's value. */
  copiesIn: boolean;
  /** The original is stored to when the construct ends. */
  copiesOut: boolean;
  /** The clause that asks for it, which may be `default`. */
  clause?: Clause;
  /** It is the index of one of the construct's own loops. */
  isIndex?: boolean;
  /** The variable is a C++ reference, and the copy is of this, the object that it names. */
  referent?: Place;
}

export interface SharingQuestion {
  directive: Directive;
  body: Statement[];
  semantics: Semantics;
  /** How many loops the directive is associated with. */
  loopCount: number;
  /** Whether all the threads of the team that meets the construct share the variable. */
  isSharedByTeam(variable: Variable): boolean;
}

/** What the statements name, and do not declare. */
interface Uses {
  variables: Map<string, Variable>;
  /** Those of which it assigns, or takes the address of, some part. */
  changed: Set<string>;
  referents: Map<string, Place>;
  /** Arrays whose last extent is not known, of which no copy can be made. */
  assumedSize: Set<string>;
}

const COPIES: Record<string, Pick<Privatisation, 'copiesIn' | 'copiesOut'> | undefined> = {
  private: { copiesIn: false, copiesOut: false },
  firstprivate: { copiesIn: true, copiesOut: false },
  lastprivate: { copiesIn: false, copiesOut: true },
  linear: { copiesIn: true, copiesOut: true },
  reduction: { copiesIn: false, copiesOut: true },
  // The enclosing `taskgroup` or `parallel` combines the copies, once all its tasks are complete (5.5.10).
  in_reduction: { copiesIn: false, copiesOut: false },
};
const PRIVATE = COPIES.private!;
const FIRSTPRIVATE = COPIES.firstprivate!;

/** The constructs that have a data environment of their own for all that they name. */
const GENERATING = ['parallel', 'teams', 'task', 'taskloop', 'target'];
const MAPPING = ['map', 'is_device_ptr', 'has_device_addr'];

const has = ({ constructs }: Directive, ...names: string[]): boolean => constructs.some((word) => names.includes(word));

/** Explicit clauses come first, then the predetermined attributes, and last the implicit ones. */
export function privatisedBy(question: SharingQuestion): Privatisation[] {
  const { directive, body, semantics, loopCount } = question;
  const uses = usesIn(body, directive);
  const copies = listedCopies(directive, uses);
  const isListed = ({ id }: Variable): boolean =>
    directive.clauses.some(
      ({ name, variables }) =>
        (name === 'shared' || MAPPING.includes(name)) && variables.some((each) => each.id === id),
    );
  const add = (variable: Variable, how: Omit<Privatisation, 'variable'>): void => {
    if (!copies.has(variable.id) && !variable.threadPrivate && !isListed(variable))
      copies.set(variable.id, { variable, referent: uses.referents.get(variable.id), ...how });
  };

  // The index of `simd` is linear, and that of `loop` lastprivate.
  const keepsIndex = has(directive, 'simd', 'loop') && !has(directive, 'target');
  for (const variable of nestIn(body, loopCount).flatMap(indicesOf)) {
    if (!uses.variables.has(variable.id)) continue;
    const listed = copies.get(variable.id);
    copies.set(variable.id, { variable, ...PRIVATE, copiesOut: keepsIndex, ...listed, isIndex: true });
  }
  if (!has(directive, ...GENERATING, 'simd')) return [...copies.values()];
  if (semantics.innerIndicesPrivate)
    for (const index of sequentialIndices(body)) if (uses.variables.has(index.id)) add(index, PRIVATE);

  const clause = clauseOf(directive, 'default');
  const byDefault = directive.dialect === 'openmp' ? keywordOf(directive, 'default') : undefined;
  for (const variable of uses.variables.values()) {
    if (
      variable.synthetic &&
      variable.storage === 'local' &&
      variable.type.kind !== 'aggregate' &&
      uses.changed.has(variable.id)
    )
      add(variable, FIRSTPRIVATE);
    if (variable.constant || variable.synthetic || uses.assumedSize.has(variable.id)) continue;
    if (byDefault && COPIES[byDefault]) add(variable, { ...COPIES[byDefault], clause });
    else if (!byDefault && has(directive, 'task', 'taskloop') && !has(directive, 'parallel')) {
      if (!question.isSharedByTeam(variable)) add(variable, FIRSTPRIVATE);
    }
  }
  return [...copies.values()];
}

/** `target` takes its own copy of each scalar that is not mapped, and all its teams and threads share that (5.8.1). */
export function privatisedByTarget(directive: Directive, body: Statement[]): Privatisation[] {
  const mapsScalars = directive.clauses.some(
    ({ name, modifier, words }) =>
      name === 'defaultmap' &&
      !/firstprivate|none|default/i.test(modifier ?? words[0]) &&
      !/aggr|pointer|alloc/i.test(modifier ? words[0] : ''),
  );
  const isMapped = ({ id }: Variable): boolean =>
    directive.clauses.some(
      ({ name, variables }) =>
        (MAPPING.includes(name) || COPIES[name]?.copiesOut) && variables.some((each) => each.id === id),
    );
  return [...usesIn(body, directive).variables.values()]
    .filter(({ type, storage, constant }) => type.kind !== 'aggregate' && storage !== 'static' && !constant)
    .filter((variable) => variable.type.kind === 'pointer' || (!mapsScalars && !isMapped(variable)))
    .map((variable) => ({ variable, ...FIRSTPRIVATE }));
}

function listedCopies({ clauses }: Directive, uses: Uses): Map<string, Privatisation> {
  const copies = new Map<string, Privatisation>();
  for (const clause of clauses) {
    const how = COPIES[clause.name];
    if (!how) continue;
    const references = (clause.places ?? []).flatMap((place) => referenceIn(place) ?? []);
    for (const variable of [...clause.variables, ...references]) {
      // A name that shares its storage cannot be told from the others, which stay shared.
      if (variable.clauseObstacle === 'it is equivalenced') continue;
      const known = copies.get(variable.id);
      copies.set(variable.id, {
        variable,
        clause,
        copiesIn: how.copiesIn || (known?.copiesIn ?? false),
        copiesOut: how.copiesOut || (known?.copiesOut ?? false),
        referent: references.includes(variable) ? uses.referents.get(variable.id) : undefined,
      });
    }
  }
  return copies;
}

function indicesOf({ header }: Loop): Variable[] {
  if (header.kind === 'range') return [header.index];
  const stepped = (update: Expression): Variable[] => {
    if (update.kind === 'sequence') return update.expressions.flatMap(stepped);
    return update.kind === 'assign' && update.place.kind === 'variable' ? [update.place.variable] : [];
  };
  return header.update.flatMap(stepped).slice(0, 1);
}

/** In Fortran the index of any loop is private in the innermost generating construct around it. */
function sequentialIndices(statements: readonly Statement[]): Variable[] {
  return statements.flatMap((statement): Variable[] => {
    if (statement.kind === 'if') return sequentialIndices([...statement.then, ...statement.otherwise]);
    if (statement.kind === 'region') {
      const { directive, body } = statement;
      if (has(directive, ...GENERATING)) return [];
      // The index of a loop that is dealt out is private only to that loop, so `lastprivate` reaches the shared one.
      const count = clauseOf(directive, 'collapse')?.value;
      const dealt = isLoopDirective(directive) ? nestIn(body, Number((count && constantOf(count)) ?? 1n)) : [];
      return sequentialIndices(dealt.at(-1)?.body ?? body);
    }
    if (statement.kind !== 'loop') return [];
    return [
      ...(statement.header.kind === 'range' ? [statement.header.index] : []),
      ...sequentialIndices(statement.body),
    ];
  });
}

/** A reference is a pointer that is followed where no `*` is written, so the two places have one span. */
function referenceIn(place: Place): Variable | undefined {
  const pointer = place.kind === 'pointee' && place.pointer.kind === 'read' ? place.pointer.place : undefined;
  const isImplicit = pointer?.span.start === place.span.start && pointer.span.end === place.span.end;
  return isImplicit && pointer.kind === 'variable' && place.type.kind !== 'unknown' ? pointer.variable : undefined;
}

function rootOf(place: Place): Variable[] {
  if (place.kind === 'pointee') return [];
  return place.kind === 'variable' ? [place.variable] : rootOf(place.kind === 'field' ? place.record : place.array);
}

export const mayChange = (
  { body, directive }: Pick<SharingQuestion, 'body' | 'directive'>,
  { id }: Variable,
): boolean => usesIn(body, directive).changed.has(id);

const knownUses = new WeakMap<Statement[], Uses>();

function usesIn(body: Statement[], { span }: Directive): Uses {
  const known = knownUses.get(body);
  if (known) return known;
  const uses: Uses = { variables: new Map(), changed: new Set(), referents: new Map(), assumedSize: new Set() };
  const declared = new Set<string>();
  const note = (variable: Variable): void => {
    const isInside = declared.has(variable.id) || (variable.declaredAt ?? -ENDLESS) > span.start;
    if (!isInside) uses.variables.set(variable.id, variable);
  };
  const noteShape = (place: Place): void => {
    if (place.kind === 'variable') return;
    if (place.kind === 'field') return noteShape(place.record);
    if (place.kind === 'pointee') {
      const reference = referenceIn(place);
      return void (reference && uses.referents.set(reference.id, place));
    }
    const { array, extent } = place;
    if (array.kind === 'variable' && array.variable.storage === 'reference' && !extent)
      uses.assumedSize.add(array.variable.id);
    noteShape(array);
  };
  visit(body, {
    statement(statement) {
      if (statement.kind === 'declare') declared.add(statement.variable.id);
      if (statement.kind === 'region')
        statement.directive.clauses
          .filter(({ name }) => name !== 'private')
          .forEach(({ variables }) => variables.forEach(note));
      if (statement.kind !== 'loop' || statement.header.kind !== 'range') return;
      note(statement.header.index);
      uses.changed.add(statement.header.index.id);
    },
    expression(expression) {
      const named =
        expression.kind === 'opaque' ? expression.variables : 'place' in expression ? rootOf(expression.place) : [];
      for (const variable of named) note(variable);
      if (expression.kind !== 'read') for (const { id } of named) uses.changed.add(id);
      if ('place' in expression) noteShape(expression.place);
    },
  });
  knownUses.set(body, uses);
  return uses;
}

/** How many loops' indices the directive makes private: those of `collapse`, or of `ordered(n)` if that is more. */
export function loopCountOf(region: RegionInstance): number {
  if (!isConstruct(region, 'for', 'simd', 'distribute', 'taskloop', 'loop')) return 0;
  const tiled = region.clauses.filter(({ clause }) => clause.name === 'tile-size').length;
  return Math.max(tiled, ...['collapse', 'ordered'].map((name) => Number(constantClause(region, name) ?? 1n)));
}

/**
 * For a walk that ran the routine's statements in order: whether the threads that run a point, inside `region`, all
 * reach one object by this location. Outside any `parallel`, the threads are those that call the routine.
 */
export function isSharedByThreads(model: RoutineModel, location: Location, region: RegionInstance | null): boolean {
  const { base } = location;
  const { variable } = base;
  if (!isOwned(location, ENDLESS)) return true;
  if (variable?.threadPrivate) return false;
  const around = regionsAround({ region });
  const team = around.find((outer) => isConstruct(outer, 'parallel', 'teams'));
  if ((variable?.storage ?? 'local') === 'local' && base.madeAt >= (team?.start ?? 0)) return false;
  return (team ? around.slice(0, around.indexOf(team) + 1) : around).every((outer) => {
    let body: Statement[] = [];
    visit(model.routine.body, {
      statement: (each) => void (each.kind === 'region' && each.directive === outer.directive && (body = each.body)),
    });
    const { directive } = outer;
    const question = {
      directive,
      body,
      semantics: model.semantics,
      loopCount: loopCountOf(outer),
      isSharedByTeam: () => true,
    };
    return !privatisedBy(question).some((copy) => copy.variable.id === variable?.id);
  });
}
