// What a declaration's text names and declares, whether or not its code is ever read.
import { MANY_ARGUMENTS } from './model/scope';
import { declaredName } from './names/declarators';
import { child, childrenIn, hasSpecifier, lastPart, namedChildren, type Node } from './syntax/tree';
import type { Unit } from './syntax/units';

export interface Mentions {
  /** The indices of the tokens of each name, but for those that declare it or pick a data member. */
  names: Map<string, number[]>;
  /** Likewise, those that pick a data member. */
  members: Map<string, number[]>;
  /** The calls that may have many arguments: the index of each one's `(`, and the name before it if there is one. */
  longCalls: { at: number; name?: string }[];
  /** The names that it declares in a class for functions, and for static variables. */
  methods: string[];
  staticMembers: string[];
  /** Those of its functions that may have a parameter of a class type, by which a template would find them. */
  associated: string[];
  /** All that it declares other than functions. */
  objects: string[];
}

const known = new WeakMap<Unit, Mentions>();

const append = (lists: Map<string, number[]>, name: string, at: number): void =>
  void (lists.get(name)?.push(at) ?? lists.set(name, [at]));

/** Only `names` is filled for C. */
export function mentionsIn(unit: Unit, cpp: boolean): Mentions {
  if (known.has(unit)) return known.get(unit)!;
  const lists = { longCalls: [], methods: [], staticMembers: [], associated: [], objects: [] };
  const found: Mentions = { names: new Map(), members: new Map(), ...lists };
  const declaring = new Set<number>();
  const visit = (node: Node, isInClass: boolean, isRun: boolean): void => {
    if (node.type === 'ERROR') return;
    // Nothing runs the initialiser of a template's static member, so that counts as a use.
    isRun &&= !(node.type === 'template_declaration' && node.children.some(hasInitialiser));
    if (!node.broken && /declaration$|definition$/.test(node.type))
      for (const declarator of childrenIn(node, 'declarator')) {
        const name = declaredName(declarator);
        if (name && isRun) declaring.add(lastPart(name).first);
        if (name && cpp) noteDeclared(found, node, declarator, name, isInClass);
      }
    if (cpp) noteCallsAndBindings(found, node, unit);
    const holdsMembers = node.type === 'field_declaration_list' || (isInClass && node.type === 'template_declaration');
    for (const each of node.children) if (each.children.length > 0) visit(each, holdsMembers, isRun);
  };
  visit(unit.root, false, true);
  unit.tokens.forEach(({ kind, text }, at, tokens) => {
    if (kind !== 'name' || declaring.has(at)) return;
    const before = tokens[at - 1]?.text;
    const isMember = (before === '.' || before === '->') && !/^[(<]$/.test(tokens[at + 1]?.text);
    if (!isMember || cpp) append(isMember ? found.members : found.names, text, at);
  });
  for (const { words = [] } of [...unit.pragmas.values()].flat())
    for (const { text } of words[1]?.text === 'declare' ? words : []) {
      append(found.names, text, -1);
      found.longCalls.push({ at: -1, name: text });
    }
  known.set(unit, found);
  return found;
}

const hasInitialiser = ({ type, children }: Node): boolean =>
  type === 'declaration' && children.some((part) => part.type === 'init_declarator');

const holds = (node: Node, test: (part: Node) => boolean): boolean =>
  test(node) || node.children.some((part) => holds(part, test));

function parametersOf(declarator: Node, name: Node): Node | undefined {
  if (declarator.type === 'function_declarator' && child(declarator, 'declarator') === name)
    return child(declarator, 'parameters');
  const inner = declarator.children.find(({ first, last }) => first <= name.first && name.last <= last);
  return inner && parametersOf(inner, name);
}

function noteDeclared(found: Mentions, declaration: Node, declarator: Node, name: Node, isInClass: boolean): void {
  const { text } = lastPart(name);
  const parameters = parametersOf(declarator, name);
  const namesClass = ({ type }: Node): boolean => /^(?:type_identifier|auto|decltype)$/.test(type);
  if (!parameters && isInClass && hasSpecifier(declaration, 'static')) found.staticMembers.push(text);
  if (parameters && isInClass) found.methods.push(text);
  if (parameters && !isInClass && holds(parameters, namesClass)) found.associated.push(text);
  // The grammar takes `Kernel k(n);` for a function.
  const isBare = (parameter: Node): boolean => !child(parameter, 'declarator');
  const mayBeObject = declaration.type === 'declaration' && namedChildren(parameters).some(isBare);
  if (!parameters || mayBeObject) found.objects.push(text);
}

function noteCallsAndBindings(found: Mentions, node: Node, { tokens }: Unit): void {
  // The grammar takes `(f)(x, y, z)` for a cast.
  const cast = node.type === 'cast_expression' ? child(node, 'value') : undefined;
  if (cast?.children[0]?.type === 'comma_expression') found.longCalls.push({ at: cast.first });
  if (/^(?:structured_binding_declarator|lambda_capture_specifier)$/.test(node.type))
    found.objects.push(...tokens.slice(node.first, node.last).map(({ text }) => text));
  if (node.type === 'for_range_loop') found.objects.push(declaredName(child(node, 'declarator'))?.text ?? '');
  const list = node.type === 'call_expression' ? child(node, 'arguments') : undefined;
  const operands = namedChildren(list);
  if (!list || (operands.length < MANY_ARGUMENTS && !operands.some(({ type }) => type === 'parameter_pack_expansion')))
    return;
  let callee = child(node, 'function')!;
  if (callee.type === 'field_expression') callee = child(callee, 'field')!;
  callee = lastPart(callee);
  const isNamed = /^(?:identifier|field_identifier|template_function|template_method)$/.test(callee.type);
  found.longCalls.push({ at: list.first, name: isNamed ? callee.text : undefined });
}
