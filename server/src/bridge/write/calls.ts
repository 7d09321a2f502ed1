// A call to a routine in view is written out in its place.
import { type Call, type Expression, type Place, type Routine, type Variable, visit } from '../../loops/for-bridge';
import { termOf } from './expressions';
import { pathOf, pointerOf } from './places';
import { writeBlock } from './statements';
import { atom, Inexpressible, type Term } from './terms';
import { type Binding, type Frame, type Pointer, type Role, shapeOf, type Translation } from './translation';

export function inline(translation: Translation, call: Call, role: Role): Term | undefined {
  return inCallee(translation, call, role, ({ result }, returned) =>
    returned ? termOf(translation, returned, role) : result && atom(translation.spell(translation.pathOf(result))),
  );
}

/** For an accessor that returns a reference or a pointer. */
export function inlinePointer(translation: Translation, call: Call): Pointer {
  return inCallee(translation, call, 'subscript', (_, returned) => {
    if (!returned) throw new Inexpressible('it works out which array to use');
    return pointerOf(translation, returned);
  });
}

function inCallee<Result>(
  translation: Translation,
  call: Call,
  role: Role,
  resultOf: (routine: Routine, returned: Expression | undefined) => Result,
): Result {
  const caller = translation.frame;
  const routine = translation.context.routine(call.callee);
  if (routine?.parameters.length !== call.arguments.length)
    throw new Inexpressible(`it calls \`${call.name}\`, whose body is not in view`);
  for (let frame: Frame | undefined = caller; frame; frame = frame.caller)
    if (frame.routine === routine) throw new Inexpressible(`\`${call.name}\` is recursive`);
  const bindings = new Map(
    routine.parameters.map((parameter, at) => [
      parameter.id,
      bind(translation, routine, parameter, call.arguments[at], role),
    ]),
  );
  translation.frame = { routine, prefix: translation.fresh(), bindings, declared: new Set(), caller };
  try {
    const last = routine.body.at(-1);
    writeBlock(translation, last?.kind === 'return' ? routine.body.slice(0, -1) : routine.body);
    return resultOf(routine, last?.kind === 'return' ? last.value : undefined);
  } catch (error) {
    if (!(error instanceof Inexpressible)) throw error;
    throw new Inexpressible(`in \`${call.name}\` ${error.message}`);
  } finally {
    translation.frame = caller;
  }
}

/** Whether the routine leaves its copy of a record as it came. */
function onlyReads({ body }: Routine, { id }: Variable): boolean {
  const isPart = (place: Place): boolean =>
    place.kind === 'variable'
      ? place.variable.id === id
      : place.kind !== 'pointee' && isPart(place.kind === 'field' ? place.record : place.array);
  let isChanged = false;
  visit(body, {
    expression: (part) =>
      void (isChanged ||= (part.kind === 'assign' || part.kind === 'address') && isPart(part.place)),
  });
  return !isChanged;
}

function bind(
  translation: Translation,
  routine: Routine,
  parameter: Variable,
  argument: Expression,
  role: Role,
): Binding {
  const { name, type, storage } = parameter;
  if (type.kind === 'aggregate' && argument.kind === 'read' && onlyReads(routine, parameter))
    return { path: pathOf(translation, argument.place, true) };
  if (type.kind === 'aggregate') throw new Inexpressible(`it passes a whole array or record to \`${routine.name}\``);
  if (storage === 'reference' && argument.kind === 'address') return { path: pathOf(translation, argument.place) };
  if (type.kind === 'pointer') return { pointer: pointerOf(translation, argument) };
  const term = termOf(translation, argument, role === 'value' && type.kind === 'integer' ? 'subscript' : role);
  const isChanged = translation.context.settingsIn(routine).of(parameter).length > 1;
  // A routine that only returns an expression changes nothing that the argument reads.
  const isFormula = routine.body.length === 1 && routine.body[0].kind === 'return';
  const isIndex =
    argument.kind === 'read' &&
    argument.place.kind === 'variable' &&
    translation.frame.bindings.has(argument.place.variable.id);
  if (!isChanged && (term.range || isFormula || isIndex)) return { term };
  const path = { key: translation.fresh(), name, subscripts: [], isPrivate: true };
  translation.uses.written.add(shapeOf(path));
  translation.emit(`${translation.spell(path)} = ${term.text}`);
  return { path };
}
