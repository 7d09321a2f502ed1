import type { Clause, Directive, Span, Variable } from '../../ir';
import { associationOf, parseDirective } from '../openmp/directive';
import { spanOver, type Token } from '../preprocessor/tokens';
import type { Context } from './lower/context';
import { lowerExpression } from './lower/expressions';
import { scopeOf } from './names/lookup';
import { valueOf, variableOperand } from './lower/operands';
import { fieldOperand, thisObject } from './lower/places';
import type { Entity } from './names/scope';
import type { Node } from './syntax/tree';

function readDirective(context: Context, pragma: Token): Directive | undefined {
  const [first, ...words] = pragma.words ?? [];
  if (first?.text !== 'omp') return undefined;
  let text = '';
  const offsets = words.map((word) => (text += ` ${word.text}`).length - word.text.length);
  const wordsIn = ({ start, end }: Span): Token[] => words.filter((_, at) => offsets[at] >= start && offsets[at] < end);
  const locate = (range: Span): Span => {
    const inside = wordsIn(range);
    return context.relative(inside.length > 0 ? spanOver(inside[0], inside[inside.length - 1]) : pragma);
  };
  const directive = parseDirective(text, {
    span: context.relative(pragma),
    locate,
    variables: (name) => variablesNamed(context, name),
    expression(range) {
      const [node] = context.env.syntax.parseExpressions(wordsIn(range)) ?? [];
      return (
        node && context.borrow(context.scope, locate(range), () => valueOf(context, lowerExpression(context, node)))
      );
    },
  });
  for (const clause of directive?.clauses ?? [])
    if (/^(?:first|last)?private$|reduction$|^linear$/.test(clause.name)) listPlaces(context, clause);
  return directive;
}

/** The copy is of the member, or of the object that a reference names: neither is a variable. */
function listPlaces(context: Context, clause: Clause): void {
  const { span } = clause;
  clause.places = clause.words.flatMap((word) => {
    const entity = context.scope.lookup(word.replace(/\[.*/, ''));
    const self = entity?.kind === 'field' && thisObject(context, span);
    if (self) return fieldOperand(context, self, entity, span).place ?? [];
    if (entity?.kind !== 'variable' || entity.type.kind !== 'reference') return [];
    clause.variables = clause.variables.filter((variable) => variable !== context.reach(entity).variable);
    return variableOperand(context, entity, span).place ?? [];
  });
}

function variablesNamed(context: Context, name: string): Variable[] {
  const [first, ...rest] = name.split('::');
  const start: Entity | undefined = first
    ? context.scope.lookup(first)
    : { kind: 'namespace', scope: context.env.global };
  const entity = rest.reduce<Entity | undefined>((owner, part) => scopeOf(owner)?.member(part), start);
  if (entity) return entity.kind === 'variable' ? [context.reach(entity).variable] : [];
  return [{ id: name, name, type: { kind: 'unknown' }, storage: 'static' }];
}

function obeyDeclarative({ clauses }: Directive): void {
  for (const { name, variables } of clauses)
    if (name === 'threadprivate') for (const variable of variables) variable.threadPrivate = true;
}

/** Obeys the `threadprivate` directives among a class's members, or else all of a unit's. */
export function markThreadPrivate(context: Context, within?: Node): void {
  for (const [at, pragmas] of context.unit.pragmas) {
    if (within && (at <= within.first || at > within.last)) continue;
    for (const pragma of pragmas) {
      const directive = pragma.text.includes('threadprivate') ? readDirective(context, pragma) : undefined;
      if (directive) obeyDeclarative(directive);
    }
  }
}

/** Runs `lower`, under the directives that stand before the token of index `at`. */
export function withDirectives(context: Context, at: number, lower: () => void): void {
  const pragmas = context.readsOwnTokens ? context.unit.pragmas.get(at) : undefined;
  if (pragmas)
    govern(
      context,
      pragmas.flatMap((pragma) => readDirective(context, pragma) ?? []),
      lower,
    );
  else lower();
}

function govern(context: Context, directives: Directive[], lower: () => void): void {
  const first = directives.findIndex((each) => /loop|block/.test(associationOf(each)));
  for (const directive of first < 0 ? directives : directives.slice(0, first)) {
    if (associationOf(directive) === 'declarative') obeyDeclarative(directive);
    else context.emit({ kind: 'region', directive, body: [] });
  }
  if (first < 0) return lower();
  const directive = directives[first];
  const body = context.collect(() => govern(context, directives.slice(first + 1), lower));
  if (associationOf(directive) === 'block') return context.emit({ kind: 'region', directive, body });
  // What prepares the loop, and the label that `break` goes to, stay outside.
  const loop = body.findIndex(({ kind }) => kind === 'loop' || kind === 'region');
  body.forEach((each, index) => context.emit(index === loop ? { kind: 'region', directive, body: [each] } : each));
}
