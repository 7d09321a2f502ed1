// The standard libraries, OpenMP's, CUDA's and Kokkos, known without their headers.
import type { Span } from '../../../ir';
import { Context } from '../model/context';
import type { Operand } from '../model/operands';
import type { Resolved } from '../model/scope';
import type { Library } from '../model/upcalls';
import { USES_STANDARD } from '../names/lookup';
import { atomicUpdate } from './atomic-calls';
import { callCLibrary } from './c';
import { constructLibraryObject, libraryMethod, libraryObject, libraryOperator, libraryScalar } from './classes';
import { constructContainer, containerElement } from './containers';
import { callCppLibrary } from './cpp';
import { lowerParallelCall, noteParallelCall } from './parallel-calls';
import { constructView, viewElement, viewMethod } from './views';
import { callWritten, writtenEntity } from './written';
import { callVectorIntrinsic } from './vectors';

/** A program may declare a function of the C library itself, but not one of C++'s. */
function callLibrary(
  context: Context,
  resolved: Resolved,
  operands: Operand[],
  isDeclared: boolean,
  span: Span,
): Operand | undefined {
  const { qualifier, name } = resolved;
  const atomic = atomicUpdate({ context, name: qualifier?.name ? `${qualifier.name}::${name}` : name, operands, span });
  if (atomic) return atomic;
  const isStandard =
    resolved.standard || (!qualifier && context.env.cpp && context.scope.lookup(USES_STANDARD) !== undefined);
  if (qualifier?.name && !isStandard) return undefined;
  const foundByArgument = operands.some(({ type }) => type.kind === 'container' || type.kind === 'library');
  const mayBeCpp = !isDeclared && (isStandard || foundByArgument || (context.env.cuda && /^(?:min|max)$/.test(name)));
  return (
    (mayBeCpp ? callCppLibrary(context, resolved, operands, span) : undefined) ??
    callCLibrary(context, name, operands, span) ??
    callVectorIntrinsic({ context, name, operands, span }) ??
    (mayBeCpp ? callWritten(context, resolved, operands, span) : undefined)
  );
}

export const LIBRARY: Library = {
  call: callLibrary,
  parallelCall: lowerParallelCall,
  noteParallelCall,
  method: (...use) => viewMethod(...use) ?? libraryMethod(...use),
  operator: (context, operator, operands, span) =>
    (operator === '()' ? viewElement(context, operands[0], operands.slice(1), span) : undefined) ??
    libraryOperator(context, operator, operands, span),
  element: containerElement,
  written: writtenEntity,
  object: libraryObject,
  scalar: libraryScalar,
  constructView,
  constructContainer,
  constructObject: constructLibraryObject,
};
