// The folders import one way: `library`, `lower`, `names`, `model`, `syntax`. The language itself leads the other way
// too, since a type may hold an expression and an expression may call the library. Those calls go through these.
import type { Expression, Place, Span } from '../../../ir';
import type { Context, Environment } from './context';
import type { Operand } from './operands';
import { type Entity, type FunctionEntity, type Resolved } from './scope';
import type { CType, TypeOf } from './types';
import type { Node } from '../syntax/tree';

/** What declarations need of `lower`. */
export interface Lowering {
  expression(context: Context, node: Node): Operand;
  /** It reads the body of a function that returns `auto`. */
  resultTypeOf(env: Environment, entity: FunctionEntity): CType;
  /** Obeys the `threadprivate` directives among a class's members. */
  markThreadPrivate(context: Context, members: Node): void;
}

/** What `lower` needs of `library`. Where the result may be `undefined`, that says that there is no rule for the use. */
export interface Library {
  /** `isDeclared`: the program declares the function itself. */
  call(context: Context, callee: Resolved, operands: Operand[], isDeclared: boolean, span: Span): Operand | undefined;
  /** Emits a call that stands for a parallel loop, and says whether it was one. */
  parallelCall(context: Context, call: Node): boolean;
  /** Marks any other call that may run in parallel as not followed. */
  noteParallelCall(context: Context, call: Node): void;
  method(context: Context, self: Operand, name: string, operands: Operand[], span: Span): Operand | undefined;
  operator(context: Context, operator: string, operands: Operand[], span: Span): Operand | undefined;
  element(context: Context, container: Operand, index: Operand, span: Span): Operand;
  constructView(context: Context, place: Place, type: CType, operands: Operand[]): Expression[] | undefined;
  /** A class or function of the C++ library that is given as C++ text. */
  written(env: Environment, name: string): Entity | undefined;
  /** A name such as `std::cout`. */
  object(context: Context, name: Resolved, span: Span): Operand | undefined;
  /** The number that an object converts to. */
  scalar(context: Context, operand: Operand): Operand | undefined;
  constructContainer(context: Context, place: Place, type: TypeOf<'container'>, operands: Operand[]): Expression[];
  constructObject(context: Context, place: Place, type: TypeOf<'library'>, operands: Operand[]): Expression[];
}
