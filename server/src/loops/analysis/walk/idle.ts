// Scalars whose values steer nothing, so that the walk need not work them out. It gives them unknown values instead,
// so to take one for idle that is not would cost only precision.
import type { Expression, Loop, Routine, Statement, Variable } from '../../ir';
import { eachInPlace, eachSubexpression } from '../../ir/traverse';

export interface IdleScalars {
  /** The ids of the reals that lead to a test, an integer, a call or the result. Any other only feeds arrays. */
  steeringReals: Set<string>;
  /** The ids of the integers that are read outside the loops whose headers set them. */
  readOutsideHeaders: Set<string>;
  setByHeader: Map<Loop['header'], string[]>;
}

const known = new WeakMap<Routine, IdleScalars>();

export function idleScalarsOf(routine: Routine): IdleScalars {
  return known.get(routine) ?? known.set(routine, new Survey(routine).result).get(routine)!;
}

function variablesSetBy({ header }: Loop): Variable[] {
  if (header.kind === 'range') return [header.index];
  const setIn = (part: Expression): Variable[] => {
    if (part.kind === 'sequence') return part.expressions.flatMap(setIn);
    return part.kind === 'assign' && !part.operator && part.place.kind === 'variable' ? [part.place.variable] : [];
  };
  return header.initial.flatMap((statement) => (statement.kind === 'evaluate' ? setIn(statement.expression) : []));
}

class Survey {
  readonly result: IdleScalars = { steeringReals: new Set(), readOutsideHeaders: new Set(), setByHeader: new Map() };
  /** For each real variable, those that it is computed from. */
  private readonly sources = new Map<string, string[]>();
  private setByHeaders: string[] = [];

  constructor({ body, result }: Routine) {
    const { steeringReals, readOutsideHeaders } = this.result;
    this.statements(body);
    if (result) [steeringReals, readOutsideHeaders].forEach((ids) => ids.add(result.id));
    for (const id of steeringReals) this.sources.get(id)?.forEach((source) => steeringReals.add(source));
  }

  private statements(statements: Statement[]): void {
    for (const statement of statements) {
      if (statement.kind === 'evaluate') this.perform(statement.expression);
      else if (statement.kind === 'return' && statement.value) this.use(statement.value);
      else if (statement.kind === 'region') this.region(statement);
      else if (statement.kind === 'loop') this.loop(statement);
      else if (statement.kind === 'if') {
        this.use(statement.condition);
        [statement.then, statement.otherwise].forEach((part) => this.statements(part));
      }
    }
  }

  private region({ directive, body }: Statement & { kind: 'region' }): void {
    for (const { value, items = [] } of directive.clauses) {
      if (value) this.use(value);
      for (const item of items) if (item) eachInPlace(item, this.use);
    }
    this.statements(body);
  }

  private loop(loop: Loop): void {
    const { header, body } = loop;
    const outer = this.setByHeaders;
    if (header.kind === 'range') [header.first, header.limit, header.step].forEach(this.use);
    else this.statements(header.initial);
    const own = variablesSetBy(loop).map(({ id }) => id);
    this.result.setByHeader.set(header, own);
    this.setByHeaders = outer.concat(own);
    // What an outer loop's header also sets may be read there after this loop.
    for (const id of own) if (outer.includes(id)) this.result.readOutsideHeaders.add(id);
    if (header.kind === 'test') [header.condition ?? [], header.update].flat().forEach(this.use);
    this.statements(body);
    this.setByHeaders = outer;
  }

  private perform(expression: Expression): void {
    if (expression.kind !== 'assign' || expression.place.type.kind !== 'real') return this.use(expression);
    const { place, value } = expression;
    eachInPlace(place, this.use);
    const id = place.kind === 'variable' ? place.variable.id : undefined;
    const sources = id === undefined ? undefined : (this.sources.get(id) ?? this.sources.set(id, []).get(id));
    const compute = (part: Expression): void => {
      if (part.kind === 'read' && part.place.kind === 'variable' && part.place.type.kind === 'real')
        sources?.push(part.place.variable.id);
      else if (part.kind === 'binary' || part.kind === 'unary' || part.kind === 'convert' || part.kind === 'pure')
        eachSubexpression(part, compute);
      else this.use(part);
    };
    compute(value);
  }

  private readonly use = (expression: Expression): void => {
    const isUse =
      expression.kind === 'assign' ? expression.operator : expression.kind === 'read' || expression.kind === 'address';
    if (!isUse || !('place' in expression) || expression.place.kind !== 'variable')
      return eachSubexpression(expression, this.use);
    const { id, type } = expression.place.variable;
    if (type.kind === 'real') this.result.steeringReals.add(id);
    else if (!this.setByHeaders.includes(id)) this.result.readOutsideHeaders.add(id);
    if (expression.kind === 'assign') this.use(expression.value);
  };
}
