import {
  binary,
  type Clause,
  type Directive,
  type Expression,
  ONE,
  type Place,
  type Span,
  type Statement,
  UNBOUNDED_INT,
  type Variable,
} from '../../../ir';
import { associationOf, isTransformation, onTransformed, parseDirective } from '../../openmp/directive';
import { fromOpenAcc, isCompute } from '../../openmp/openacc';
import { closerOf, spanOver, type Token } from '../../preprocessor/tokens';
import type { Context, Environment } from '../model/context';
import { lowerExpression } from './expressions';
import { scopeOf } from '../names/lookup';
import { type Operand, valueOf, variableOperand } from '../model/operands';
import { fieldOperand, thisObject } from './places';
import type { Entity } from '../model/scope';
import type { Node } from '../syntax/tree';

/** An OpenACC directive comes back as it is written, with the dialect `openacc`. */
function readDirective(context: Context, pragma: Token): Directive | undefined {
  const [first, ...words] = pragma.words ?? [];
  const isOpenAcc = first?.text === 'acc' && /^(?:parallel|kernels|serial|loop|atomic|wait)$/.test(words[0]?.text);
  if (first?.text !== 'omp' && !isOpenAcc) return undefined;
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
    expression: (range) => valueIn(context, wordsIn(range), locate(range)),
    place: (range) => itemIn(context, wordsIn(range), locate(range)),
  });
  for (const clause of directive?.clauses ?? [])
    if (/^(?:first|last)?private$|reduction$|^linear$/.test(clause.name)) listPlaces(context, clause);
  return directive && isOpenAcc ? { ...directive, dialect: 'openacc' } : directive;
}

function lowered<T>(context: Context, tokens: Token[], span: Span, use: (operand: Operand) => T): T | undefined {
  const [node] = context.env.syntax.parseExpressions(tokens) ?? [];
  return node && context.borrow(context.scope, span, () => use(lowerExpression(context, node)));
}

const valueIn = (context: Context, tokens: Token[], span: Span): Expression | undefined =>
  lowered(context, tokens, span, (operand) => valueOf(context, operand));

/** `a[lower:length]` is no expression, so it is read as `a[lower]`, and its subscripts are then made sections. */
function itemIn(context: Context, tokens: Token[], span: Span): Place | undefined {
  const plain: Token[] = [];
  const lengths: (Token[] | undefined)[] = [];
  for (let at = 0; at < tokens.length; at++) {
    plain.push(tokens[at]);
    if (tokens[at].text !== '[') continue;
    const close = closerOf(tokens, at);
    const inside = tokens.slice(at + 1, close);
    const colon = inside.some(({ text }) => text === '?') ? -1 : inside.findIndex(({ text }) => text === ':');
    const lower = colon < 0 ? inside : inside.slice(0, colon);
    plain.push(...(lower.length > 0 ? lower : [{ ...tokens[at], kind: 'number' as const, text: '0' }]));
    lengths.push(colon < 0 ? undefined : inside.slice(colon + 1));
    at = close - 1;
  }
  const widened = (place: Place): Place => {
    if (place.kind === 'variable' || place.kind === 'field' || lengths.length === 0 || place.index.kind === 'section')
      return place;
    const written = lengths.pop();
    const length = written?.length ? valueIn(context, written, span) : undefined;
    const first = place.index;
    const last = length && binary('-', binary('+', first, length, UNBOUNDED_INT), ONE, UNBOUNDED_INT);
    const index = written ? { kind: 'section' as const, first, last } : first;
    return place.kind === 'element' ? { ...place, index, array: widened(place.array) } : { ...place, index };
  };
  const place = lowered(context, plain, span, (operand) => operand.place);
  return place && widened(place);
}

/** The copy is of the member, or of the object that a reference names: neither is a variable. */
function listPlaces(context: Context, clause: Clause): void {
  const { span } = clause;
  clause.places = clause.words.flatMap((word) => {
    const entity = context.scope.lookup(word.replace(/\[.*/, ''));
    const closure = entity?.kind === 'variable' && 'closure' in entity.type ? entity.type.closure : undefined;
    if (closure?.isMutable) closure.isCopied = true;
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

/** The names of the functions that have a `declare variant`, and that directive while its function is still to come. */
const variants = new WeakMap<Environment, { names: Set<string>; isPending: boolean }>();

const declaredName = ({ unit: { tokens } }: Context): string =>
  tokens[tokens.findIndex(({ text }) => text === '(') - 1]?.text ?? '';

/** Obeys the directives that stand outside any function. Each is a unit of its own. */
export function readFileDirectives(context: Context): void {
  const { env, unit } = context;
  const known = variants.get(env);
  if (unit.tokens.length === 0) {
    markThreadPrivate(context);
    const isVariant = [...unit.pragmas.values()].flat().some(({ text }) => /^#pragma omp declare variant\b/.test(text));
    if (isVariant) variants.set(env, { names: known?.names ?? new Set(), isPending: true });
  } else if (known?.isPending) variants.set(env, { names: known.names.add(declaredName(context)), isPending: false });
}

/** A call of a function with variants may run another, so its body starts with the directive that says so. */
function noteVariants(context: Context, at: number): void {
  const { tokens } = context.unit;
  if (
    !variants.get(context.env)?.names.has(declaredName(context)) ||
    tokens.findIndex(({ text }) => text === '{') !== at
  )
    return;
  const span = context.relative(tokens[at]);
  context.emit({
    kind: 'region',
    directive: { dialect: 'openmp', constructs: ['declare', 'variant'], clauses: [], span },
    body: [],
  });
}

/** Runs `lower`, under the directives that stand before the token of index `at`. */
export function withDirectives(context: Context, at: number, lower: () => void): void {
  const pragmas = context.readsOwnTokens ? context.unit.pragmas.get(at) : undefined;
  if (context.readsOwnTokens) noteVariants(context, at);
  if (!pragmas) return lower();
  const written = pragmas.flatMap((pragma) => readDirective(context, pragma) ?? []);
  const openMp = written.filter(({ dialect }) => dialect === 'openmp');
  // A statement with both is built for one or the other.
  if (openMp.length > 0) govern(context, openMp, lower);
  else governByOpenAcc(context, written, lower);
}

const openAccNests = new WeakMap<Context, { compute?: Directive; isInLoop: boolean }>();

function governByOpenAcc(context: Context, [written, ...rest]: Directive[], lower: () => void): void {
  if (!written) return lower();
  const outer = openAccNests.get(context) ?? { isInLoop: false };
  const directive = fromOpenAcc(written, outer.compute, !outer.isInLoop);
  openAccNests.set(context, {
    compute: isCompute(written) ? written : outer.compute,
    isInLoop: outer.isInLoop || !!directive,
  });
  govern(context, directive ? [directive] : [], () => governByOpenAcc(context, rest, lower));
  openAccNests.set(context, outer);
}

function govern(context: Context, directives: Directive[], lower: () => void): void {
  const first = directives.findIndex((each) => /loop|block/.test(associationOf(each)));
  for (const directive of first < 0 ? directives : directives.slice(0, first)) {
    if (directive.constructs[0] === 'declare' || associationOf(directive) === 'declarative') obeyDeclarative(directive);
    else context.emit({ kind: 'region', directive, body: [] });
  }
  if (first < 0) return lower();
  const [directive, next, ...rest] = directives.slice(first) as [Directive, Directive?, ...Directive[]];
  if (next && isTransformation(next) && associationOf(directive) === 'loop' && !isTransformation(directive))
    return govern(context, [onTransformed(directive, next), ...rest], lower);
  const body = context.collect(() => govern(context, directives.slice(first + 1), lower));
  if (directive.constructs.at(-1) === 'sections')
    return context.emit({ kind: 'region', directive, body: asSections(body, directive) });
  if (associationOf(directive) === 'block') return context.emit({ kind: 'region', directive, body });
  // What prepares the loop, and the label that `break` goes to, stay outside.
  const loop = body.findIndex(({ kind }) => kind === 'loop' || kind === 'region');
  body.forEach((each, index) => context.emit(index === loop ? { kind: 'region', directive, body: [each] } : each));
}

/** A section runs up to the next `section` directive, and the first needs none. */
function asSections(body: Statement[], { span }: Directive): Statement[] {
  const sections: (Statement & { kind: 'region' })[] = [];
  for (const statement of body) {
    if (statement.kind === 'region' && statement.directive.constructs[0] === 'section') sections.push(statement);
    else if (sections.length > 0) sections.at(-1)!.body.push(statement);
    else
      sections.push({
        kind: 'region',
        directive: { dialect: 'openmp', constructs: ['section'], clauses: [], span },
        body: [statement],
      });
  }
  return sections;
}
