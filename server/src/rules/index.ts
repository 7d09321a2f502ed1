// The facade of the rule language: an `algorithm` block is parsed, defined, and then run as a Machine.
export { defineAlgorithm } from './algorithm';
export type { Algorithm, Definition, ListedLine } from './algorithm';
export { asymmetriesOf, flightRead, ghostsInUse, readsFlight, readsSender, remoteAccessIn } from './assumptions';
export type { Asymmetry } from './assumptions';
export { Machine } from './compile/machine';
export type { Breach, InFlight, MachineOptions, Steps, World } from './compile/machine';
export type { SiteGraph } from './compile/relation';
export { RuleFault } from './compile/runtime';
export { messagesToRefute } from './cutoff';
export { LIBRARY, libraryAlgorithm, libraryBlocks } from './library';
export { RULE_LIMITS } from './limits';
export { describeLine } from './problems';
export type { RuleProblem, RuleSpan, Source } from './problems';
export { argumentsOf, payloadOf, payloadType, STATUS } from './program';
export type * from './program';
export { DECLARATION_KEYWORDS, RESERVED_WORDS, startsAlgorithmBlock, STATEMENT_KEYWORDS } from './syntax/lexer';
export { parseAlgorithm } from './syntax/parser';
export { EVENTS } from './syntax/tree';
export type { AlgorithmSyntax, DeclarationSyntax, RuleToken, StatementSyntax } from './syntax/tree';
export {
  BOOL,
  COUNTER,
  describeType,
  isCounter,
  isScalar,
  join as commonType,
  OPTIONAL_SITE,
  partsOf,
  SITE,
  SITES,
} from './types';
export type { Type } from './types';
export { RULE_FAULT, STANDARD_PROPERTIES } from './typing/declarations';
export { GIVENS } from './typing/givens';
export type { Reference } from './typing/scope';
export { compareValues, copyValue, formatValue, itemType, parseValue, renameValue, sameValue, toSet } from './values';
export type { Value } from './values';
export { conditionsOf, everythingIn, nodesReached, stepsOf } from './walk';
export { closest, formatCount, listOf, plural } from './words';
