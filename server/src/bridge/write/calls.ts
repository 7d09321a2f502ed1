// A call to a routine in view is written out in its place.
import type { Call, Expression, Routine, Variable } from '../../loops/ir';
import { termOf } from './expressions';
import { pathOf, pointerOf } from './places';
import { writeBlock } from './statements';
import { atom, Inexpressible, type Term } from './terms';
import { type Binding, type Frame, type Role, shapeOf, type Translation } from './translation';

export function inline(translation: Translation, call: Call, role: Role): Term | undefined {
  const caller = translation.frame;
  const routine = translation.surroundings.routine(call.callee);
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
    return writeBody(translation, routine, role);
  } catch (error) {
    if (!(error instanceof Inexpressible)) throw error;
    throw new Inexpressible(`in \`${call.name}\` ${error.message}`);
  } finally {
    translation.frame = caller;
  }
}

function writeBody(translation: Translation, { body, result }: Routine, role: Role): Term | undefined {
  const last = body.at(-1);
  writeBlock(translation, last?.kind === 'return' ? body.slice(0, -1) : body);
  if (last?.kind === 'return' && last.value) return termOf(translation, last.value, role);
  return result && atom(translation.spell(translation.pathOf(result)));
}

function bind(
  translation: Translation,
  routine: Routine,
  parameter: Variable,
  argument: Expression,
  role: Role,
): Binding {
  const { name, type, storage } = parameter;
  if (type.kind === 'aggregate') throw new Inexpressible(`it passes a whole array or record to \`${routine.name}\``);
  if (storage === 'reference' && argument.kind === 'address') return { path: pathOf(translation, argument.place) };
  if (type.kind === 'pointer') return { pointer: pointerOf(translation, argument) };
  const term = termOf(translation, argument, role === 'value' && type.kind === 'integer' ? 'subscript' : role);
  const isChanged = translation.surroundings.settingsIn(routine).of(parameter).length > 1;
  // A routine that only returns an expression changes nothing that the argument reads.
  const isFormula = routine.body.length === 1 && routine.body[0].kind === 'return';
  const isIndex =
    argument.kind === 'read' &&
    argument.place.kind === 'variable' &&
    translation.frame.bindings.has(argument.place.variable.id);
  if (!isChanged && (term.range || isFormula || isIndex)) return { term };
  const path = { key: translation.fresh(), name, subscripts: [], isPrivate: true };
  translation.survey.written.add(shapeOf(path));
  translation.emit(`${translation.spell(path)} = ${term.text}`);
  return { path };
}
