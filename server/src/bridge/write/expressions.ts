// Values and assignments. What a loop block has no expression for, as in `a[k++]`, becomes a statement before it.
import {
  type Assignment,
  type Expression,
  type Place,
  someExpression,
  type Type,
  type Variable,
} from '../../loops/for-bridge';
import { inline } from './calls';
import { lengthOf, pathOf, pointerOf } from './places';
import { isLength } from './loop-context';
import { atom, binary, call, Inexpressible, number, select, type Term, unary } from './terms';
import { type Path, type Role, ROLES, shapeOf, type Translation } from './translation';

const ACTIONS = ['assign', 'call', 'effect', 'opaque', 'input', 'allocate', 'runtime'];
const COMPOUND = ['+', '-', '*', '%', '&', '|', '^'];
const DECIMAL = /^(-?)(\d*)\.?(\d*)(?:[edq]([+-]?\d{1,3}))?(?:[fld]|_\w+)?$/i;
const NAMED_CONSTANT = /^(?:\p{L}[\w.:]*[.:])?(\p{L}\w*)$/u;
const EXACT_FUNCTIONS: [RegExp, string][] = [
  [/^(\*\*|pow[fl]?|power)$/, 'pow'],
  [/^([dfi]?abs|fabs[fl]|ll?abs)$/, 'abs'],
  [/^(f?min|fmin[fl]|minimum|[ad]min1)$/, 'min'],
  [/^(f?max|fmax[fl]|maximum|[ad]max1)$/, 'max'],
  [/^floor[fl]?$/, 'floor'],
  [/^(ceil[fl]?|ceiling)$/, 'ceil'],
  [/^(trunc[fl]?|a?int)$/, 'trunc'],
];

const acts = (expression: Expression): boolean => someExpression(expression, ({ kind }) => ACTIONS.includes(kind));

const isWhole = ({ kind }: Type): boolean => kind === 'integer' || kind === 'boolean';

function typeOf(expression: Expression): Type['kind'] {
  if (expression.kind === 'sequence') return typeOf(expression.expressions.at(-1)!);
  if (expression.kind === 'read' || expression.kind === 'assign') return expression.place.type.kind;
  if (expression.kind === 'literal') return 'real';
  if (expression.kind === 'binary' && /^([<>=!]=|[<>]|&&|\|\|)$/.test(expression.operator)) return 'boolean';
  return 'type' in expression ? expression.type.kind : 'integer';
}

export function termOf(translation: Translation, expression: Expression, role: Role): Term {
  const part = (operand: Expression, own = role): Term => termOf(translation, operand, own);
  const optional = (operand: Expression): Term => translation.withoutStatements(() => part(operand));
  switch (expression.kind) {
    case 'integer':
      return number(expression.value);
    case 'literal':
      return literalOf(translation, expression.text);
    case 'read':
      return readOf(translation, expression.place, role);
    case 'unary':
      return unary(expression.operator, part(expression.operand));
    case 'binary': {
      const { operator, left, right, type } = expression;
      const first = part(left);
      const second = operator === '&&' || operator === '||' ? optional(right) : part(right);
      const counts = type.kind === 'unknown' && ROLES.indexOf(role) >= ROLES.indexOf('subscript');
      return binary(operator, first, second, isWhole(type) || counts);
    }
    case 'select':
      return select(part(expression.condition), optional(expression.then), optional(expression.otherwise));
    case 'convert':
      return converted(part(expression.operand), typeOf(expression.operand), expression.type);
    case 'pure':
      return functionOf(translation, expression, role);
    case 'sequence':
      effectsOf(translation, expression.expressions.slice(0, -1));
      return part(expression.expressions.at(-1)!);
    case 'assign': {
      const old = expression.yieldsOld && saved(translation, readOf(translation, expression.place, role), 'old');
      if (acts({ kind: 'read', place: expression.place })) throw new Inexpressible('its assignments nest too deeply');
      assign(translation, expression);
      return old || readOf(translation, expression.place, role);
    }
    case 'call':
      return inline(translation, expression, role) ?? number(0n);
    default:
      throw new Inexpressible(obstacleIn(expression));
  }
}

function obstacleIn(expression: Expression): string {
  if (expression.kind === 'effect') return `it uses ${expression.resource}`;
  if (expression.kind === 'opaque') return `it cannot be followed through ${expression.reason.replace(/\.$/, '')}`;
  if (expression.kind === 'allocate') return 'it makes new objects';
  if (expression.kind === 'runtime') return 'it calls the OpenMP library';
  return expression.kind === 'input' ? 'it uses a value from outside the program' : 'it uses an address as a value';
}

/** Writes the expressions that do something. The others only tell the analysis what is touched. */
export function effectsOf(translation: Translation, expressions: Expression[]): void {
  for (const expression of expressions) {
    if (expression.kind === 'sequence') effectsOf(translation, expression.expressions);
    else if (expression.kind === 'assign') assign(translation, expression);
    else if (expression.kind === 'convert') effectsOf(translation, [expression.operand]);
    else if (acts(expression)) termOf(translation, expression, 'value');
  }
}

/** The value as it is now, in a private scalar. */
function saved(translation: Translation, value: Term, name: string): Term {
  const text = translation.spell({ key: translation.fresh(), name, subscripts: [], isPrivate: true });
  translation.emit(`${text} = ${value.text}`);
  return atom(text);
}

function literalOf(translation: Translation, text: string): Term {
  const name = NAMED_CONSTANT.exec(text)?.[1];
  if (name) {
    const standIn = translation.spell({ key: `=${text}`, name, subscripts: [] });
    translation.standIns.add(standIn);
    return atom(standIn);
  }
  const [, sign, whole, fraction, exponent] = DECIMAL.exec(text.replace(/(?<=\d)[_'](?=\d{3})/g, '')) ?? [];
  if (!whole && !fraction) throw new Inexpressible(`it uses ${text.slice(0, 40)}, which is no plain number`);
  const decimals = fraction.replace(/0+$/, '');
  if (!decimals && !Number(exponent ?? 0)) return number(BigInt(sign + (whole || 0)));
  return atom(`${sign}${whole || 0}${decimals && `.${decimals}`}${exponent ? `e${exponent}` : ''}`);
}

function readOf(translation: Translation, place: Place, role: Role): Term {
  const { frame, context } = translation;
  if (place.kind === 'variable') {
    const binding = frame.bindings.get(place.variable.id);
    if (binding && 'term' in binding) return binding.term;
    const definition = !binding && !frame.caller && context.definitionOf(place.variable);
    if (definition && place.type.kind !== 'pointer') return termOf(translation, definition, role);
  }
  if (place.type.kind === 'pointer') throw new Inexpressible('it uses a pointer or an object as a value');
  if (place.type.kind === 'aggregate') throw new Inexpressible('it uses a whole array, record or string as a value');
  return valueAt(translation, pathOf(translation, place), place.type.kind === 'real' ? 'value' : role);
}

/** A size is replaced by its number. */
function valueAt(translation: Translation, path: Path, role: Role): Term {
  const { uses, sizes } = translation;
  const shape = shapeOf(path);
  if (uses.innerIndices.has(shape)) throw new Inexpressible(`it uses the index \`${path.name}\` outside its loop`);
  const size = sizes?.values.get(shape);
  if (size !== undefined) {
    translation.chosen.set(path.name, size);
    return number(size);
  }
  if (!sizes && role === 'start') uses.starts.add(shape);
  if (
    !sizes &&
    path.subscripts.length === 0 &&
    ROLES.indexOf(role) > ROLES.indexOf(uses.roles.get(shape)?.role ?? 'value')
  )
    uses.roles.set(shape, { role, name: path.name, isOuterIndex: path.isOuterIndex ?? false });
  return atom(translation.spell(path));
}

/** Arithmetic is exact, so only what a program relies on is kept: dropping a fraction, and wrapping a short number. */
function converted(value: Term, from: Type['kind'], to: Type): Term {
  if (to.kind === 'boolean') return from === 'boolean' ? value : binary('!=', value, number(0n));
  if (to.kind !== 'integer') return value;
  const whole = from === 'real' && !value.range ? call('trunc', value) : value;
  if (!to.wraps || to.signed || to.bits === null || to.bits >= 32) return whole;
  const modulus = 2n ** BigInt(to.bits);
  const fits = whole.range && whole.range[0] >= 0n && whole.range[1] < modulus;
  return fits ? whole : binary('floor-modulo', whole, number(modulus));
}

function functionOf(translation: Translation, pure: Expression & { kind: 'pure' }, role: Role): Term {
  const { name, operands } = pure;
  const isOfArray = operands[0]?.kind === 'address' || (operands[0] && typeOf(operands[0]) === 'pointer');
  if (isLength(pure) && isOfArray) return valueAt(translation, lengthOf(translation, pure), role);
  if (operands.length === 0) return valueAt(translation, { key: `${name}()`, name, subscripts: [] }, role);
  const own = name.split(/::|\./).at(-1)!;
  const terms = operands.map((operand) => termOf(translation, operand, role));
  const exact = EXACT_FUNCTIONS.find(([pattern]) => pattern.test(own))?.[1];
  const takesOne = exact !== undefined && !['pow', 'min', 'max'].includes(exact);
  if (exact && takesOne === (terms.length === 1))
    return takesOne && exact !== 'abs' && terms[0].range ? terms[0] : call(exact, ...terms);
  const standIn = translation.names.of(`${own}()`, /^\p{L}/u.test(own) ? own : 'f');
  translation.standIns.add(standIn);
  return call(standIn, ...terms);
}

function assign(translation: Translation, { place, operator, operationType, value }: Assignment): void {
  if (place.type.kind === 'pointer') {
    if (operator) throw new Inexpressible('it moves a pointer: subscript it instead');
    if (place.kind !== 'variable') throw new Inexpressible('it stores a pointer or an object');
    return bindPointer(translation, place.variable, value);
  }
  if (place.type.kind === 'aggregate') throw new Inexpressible('it assigns a whole array, record or string');
  if (place.kind === 'field' && /^(length|size)$/.test(place.name) && place.record.kind === 'pointee')
    if (place.record.index.kind === 'integer' && place.record.index.value < 0n)
      throw new Inexpressible('it changes the length of a list');
  const path = pathOf(translation, place);
  const isCounter = place.kind === 'variable' && place.type.kind === 'integer';
  const given = termOf(translation, value, isCounter ? 'subscript' : 'value');
  translation.uses.written.add(shapeOf(path));
  const target = translation.spell(path);
  const working = operationType ?? place.type;
  const cuts = place.type.kind === 'integer' && (operator ? working.kind : typeOf(value)) === 'real';
  if (operator && !cuts && (COMPOUND.includes(operator) || (operator === '/' && !isWhole(working))))
    return translation.emit(`${target} ${operator}= ${given.text}`);
  const result = operator ? binary(operator, atom(target), given, isWhole(working)) : given;
  translation.emit(`${target} = ${(cuts ? call('trunc', result) : result).text}`);
}

/** A pointer that is set once in an iteration stands for what it points to. */
function bindPointer(translation: Translation, variable: Variable, value: Expression): void {
  const { frame, context } = translation;
  const settings = context.settingsIn(frame.routine);
  const moves = (part: Expression): boolean =>
    part.kind === 'read' &&
    part.place.kind === 'variable' &&
    !frame.bindings.has(part.place.variable.id) &&
    !context.outerIndices.has(part.place.variable.id) &&
    settings.of(part.place.variable).length > 1;
  const isNew = variable.synthetic || translation.pathOf(variable).isPrivate;
  if (!isNew || settings.of(variable).length > 1 || someExpression(value, moves))
    throw new Inexpressible(`it points \`${variable.name}\` at one thing after another`);
  frame.bindings.set(variable.id, { pointer: pointerOf(translation, value) });
}
