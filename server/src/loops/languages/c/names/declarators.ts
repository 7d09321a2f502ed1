import { assign, read, type Expression } from '../../../ir';
import { probe, type Context } from '../model/context';
import { valueOf } from '../model/operands';
import type { Resolved } from '../model/scope';
import {
  C_INT,
  decayed,
  dependentType,
  integerType,
  isArithmetic,
  isTemplateParameter,
  LONG,
  LONG_DOUBLE,
  pointerTo,
  SOME_NUMBER,
  unknownType,
  VOID,
  withoutReference,
  type CType,
  type Parameter,
  type Qualifiers,
  type TypeOf,
} from '../model/types';
import { hasAttribute } from '../syntax/attributes';
import { child, childOfType, hasSpecifier, lastPart, namedChildren, type Node } from '../syntax/tree';
import { viewType } from './library-types';
import { fullName, resolveName } from './lookup';
import { readEnum, readRecord } from './records';

export interface Declarator {
  type: CType;
  name?: Node;
  initialiser?: Node;
  /** The `parameter_list` nearest to the name. */
  parameters?: Node;
}

function qualified(type: CType, node: Node): CType {
  const qualifiers: Qualifiers = {};
  for (const { type: kind, text } of node.children) {
    if (kind !== 'type_qualifier') continue;
    if (text === 'const' || text === 'constexpr') qualifiers.const = true;
    if (text === 'volatile' || text === '_Atomic') qualifiers.volatile = true;
    if (text === '_Atomic') qualifiers.atomic = true;
    if (text.includes('restrict')) qualifiers.restrict = true;
  }
  return Object.keys(qualifiers).length > 0 ? withQualifiers(type, qualifiers) : type;
}

function withQualifiers(type: CType, qualifiers: Qualifiers): CType {
  return type.kind === 'array'
    ? { ...type, ...qualifiers, element: withQualifiers(type.element, qualifiers) }
    : { ...type, ...qualifiers };
}

/** The type that a declaration's specifiers give. It declares any struct or enum that they define. */
export function readSpecifiers(context: Context, declaration: Node): CType {
  const specifier = child(declaration, 'type');
  const type = qualified(specifier ? readTypeName(context, specifier) : context.env.cpp ? VOID : C_INT, declaration);
  return declaration.type === 'function_definition' ? type : withAttributes(context, declaration, type);
}

/** `vector_size` and `mode` make a number of another size, and `may_alias` one that may overlap anything. */
export function withAttributes(context: Context, declaration: Node, type: CType): CType {
  if (!isArithmetic(type) || context.unit.attributes.length === 0) return type;
  if (hasAttribute(context, declaration, 'vector_size', 'ext_vector_type', 'mode'))
    return {
      ...unknownType(
        `vector ${declaredName(child(declaration, 'declarator') ?? child(declaration, 'name'))?.text}`,
        true,
      ),
      mayAlias: true,
    };
  return hasAttribute(context, declaration, 'may_alias') ? { ...type, mayAlias: true } : type;
}

export const readTypeDescriptor = (context: Context, node: Node): CType =>
  readDeclarator(context, child(node, 'declarator'), readSpecifiers(context, node)).type;

export function readTypeName(context: Context, node: Node): CType {
  switch (node.type) {
    case 'struct_specifier':
    case 'class_specifier':
    case 'union_specifier':
      return readRecord(context, node);
    case 'enum_specifier':
      return readEnum(context, node);
    case 'sized_type_specifier':
      return sizedType(context, node);
    case 'placeholder_type_specifier':
      return childOfType(node, 'auto') ? { kind: 'auto' } : unknownType('decltype(auto)', false);
    case 'decltype':
    case 'macro_type_specifier':
      return typeOfOperand(context, node);
  }
  if (node.text === 'unsigned' || node.text === 'signed') return integerType(32, node.text === 'signed');
  const view = viewType(node);
  if (view) return view;
  const resolved = resolveName(context, node);
  if (resolved.entity?.kind === 'type') return resolved.entity.type;
  const name = fullName(resolved);
  // `T::value_type` is as likely to be a number as `T` is.
  if (isDependent(resolved.qualifier))
    return dependentType(
      name,
      /(?:value|size|index|ordinal|scalar|real|magnitude|difference)(?:_t|_?type)?$/i.test(name),
    );
  return unknownType(name, !context.env.cpp);
}

function isDependent(name: Resolved | undefined): boolean {
  if (!name) return false;
  return name.entity?.kind === 'type' ? isTemplateParameter(name.entity.type) : isDependent(name.qualifier);
}

function sizedType({ env }: Context, node: Node): CType {
  const has = (word: string): boolean => node.children.some(({ text }) => text === word);
  if (has('double')) return LONG_DOUBLE;
  const bits = has('char') ? 8 : has('short') ? 16 : has('__int128') ? 128 : has('long') ? env.longBits : 32;
  const type = integerType(bits, !has('unsigned'));
  if (node.children.filter(({ text }) => text === 'long').length > 1)
    return { ...type, bits: 64, spelling: type.signed ? 'long long' : 'unsigned long long' };
  return has('char') && type.signed ? { ...type, spelling: 'signed char' } : type;
}

function typeOfOperand(context: Context, node: Node): CType {
  if (node.text !== 'decltype' && node.text !== 'typeof') return unknownType(node.text, !context.env.cpp);
  const [operand] =
    node.text === 'decltype' ? namedChildren(node) : (reparse(context, node.first + 2, node.last) ?? []);
  if (!operand) return SOME_NUMBER;
  const entity = operand.type === 'identifier' ? context.scope.lookup(operand.text) : undefined;
  if (entity && 'type' in entity) return entity.type;
  const { type, place } = probe(context, () => context.env.lowering.expression(context, operand));
  return place && context.env.cpp && operand.type !== 'field_expression' ? { kind: 'reference', target: type } : type;
}

/** Reads tokens that the grammar took for a type as expressions. */
export const reparse = (context: Context, from: number, to: number): Node[] | undefined =>
  context.readsOwnTokens ? context.env.syntax.parseExpressions(context.unit.tokens, from, to) : undefined;

const innerOf = (node: Node): Node | undefined =>
  child(node, 'declarator') ??
  (/reference|parenthesized|attributed|variadic/.test(node.type)
    ? namedChildren(node).find((each) => each.type !== 'type_qualifier')
    : undefined);

const isDeclarator = (node: Node): boolean =>
  node.type.endsWith('_declarator') && node.type !== 'structured_binding_declarator';

export function declaredName(node: Node | undefined): Node | undefined {
  return node && isDeclarator(node) ? declaredName(innerOf(node)) : node;
}

/** Applies a declarator to the specifiers' type, from the outside in. */
export function readDeclarator(
  context: Context,
  outermost: Node | undefined,
  base: CType,
  isParameter = false,
): Declarator {
  const result: Declarator = { type: base };
  let node = outermost;
  for (; node && isDeclarator(node); node = innerOf(node)) {
    const { type } = result;
    switch (node.type.replace('abstract_', '')) {
      case 'init_declarator':
        result.initialiser = child(node, 'value');
        break;
      case 'pointer_declarator':
        result.type = qualified(pointerTo(type), node);
        break;
      case 'reference_declarator':
        // A reference to a reference is an rvalue reference only if both are.
        result.type = {
          kind: 'reference',
          target: withoutReference(type),
          rvalue: node.text === '&&' && (type.kind !== 'reference' || type.rvalue),
        };
        break;
      case 'array_declarator': {
        const inner = innerOf(node);
        if (isParameter && !(inner && isDeclarator(inner))) result.type = qualified(pointerTo(type), node);
        else
          result.type = {
            kind: 'array',
            element: type,
            extent: extentOf(context, child(node, 'size')),
            const: type.const,
          };
        break;
      }
      case 'function_declarator':
        result.parameters = child(node, 'parameters');
        result.type = functionType(context, node, type);
        break;
    }
  }
  result.name = node;
  const conversion = node && lastPart(node);
  if (conversion?.type === 'operator_cast')
    return {
      ...readDeclarator(context, child(conversion, 'declarator'), readSpecifiers(context, conversion)),
      name: node,
    };
  if (isParameter && (result.type.kind === 'array' || result.type.kind === 'function'))
    result.type = decayed(result.type);
  return result;
}

/** A variable extent is fixed when its declaration runs, so it is kept in a temporary. */
export function extentOf(context: Context, size: Node | undefined): Expression | undefined {
  if (!size?.named) return undefined;
  const value = valueOf(context, context.env.lowering.expression(context, size));
  if (
    value.kind === 'integer' ||
    (value.kind === 'read' && value.place.kind === 'variable' && value.place.variable.constant)
  )
    return value;
  if (!context.id) return undefined;
  const span = context.span(size);
  const kept = context.temporary(LONG, span, 'extent');
  context.evaluate(assign(kept, value), span);
  return read(kept);
}

export function readParameter(context: Context, node: Node): Parameter {
  if (!node.type.endsWith('parameter_declaration')) return { name: node.text, type: SOME_NUMBER };
  const { type, name } = readDeclarator(context, child(node, 'declarator'), readSpecifiers(context, node), true);
  const isPack = node.type.startsWith('variadic');
  return {
    name: name?.text,
    type: withoutAuto(type),
    fallback: child(node, 'default_value'),
    ...(isPack && { isPack }),
  };
}

/** An `auto` parameter is a template's. */
function withoutAuto(type: CType): CType {
  if (type.kind === 'pointer' || type.kind === 'reference') return { ...type, target: withoutAuto(type.target) };
  return type.kind === 'auto'
    ? { kind: 'unknown', name: 'auto', plain: true, parameter: true, const: type.const }
    : type;
}

export const parameterNodes = (list: Node | undefined): Node[] =>
  namedChildren(list).filter(
    (each) => each.type !== 'variadic_parameter' && !(each.text === 'void' && each.first === each.last),
  );

function functionType(context: Context, node: Node, returned: CType): TypeOf<'function'> {
  const list = child(node, 'parameters');
  const trailing = childOfType(childOfType(node, 'trailing_return_type'), 'type_descriptor');
  const parameters = probe(context, () => parameterNodes(list).map((each) => readParameter(context, each)));
  // A trailing `decltype` may name the parameters, so the body settles it.
  const result = trailing && trailing.text !== 'decltype' ? readTypeDescriptor(context, trailing) : returned;
  const isOldStyle = !context.env.cpp && (list?.children[0]?.type ?? 'identifier') === 'identifier';
  const variadic =
    isOldStyle || (list?.children.some(({ type }) => type === '...' || type.startsWith('variadic')) ?? false);
  return { kind: 'function', result, parameters, variadic, const: hasSpecifier(node, 'const') };
}
