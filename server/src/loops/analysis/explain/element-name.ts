import { elementText, isMember, objectName } from '../model/locations';
import type { RoutineModel } from '../model/routine-model';
import type { Touch } from './small-run';

/** The element that a touch reaches, with its members, as in `ps[1].v[2]`. */
export function elementName(model: RoutineModel, { access: { location, span }, subscripts }: Touch): string {
  const { path } = location;
  const values = subscripts.map(({ written }) => written);
  let [text, start] = [objectName(location), 0];
  const addSubscripts = (end: number): void => {
    const count = path.slice(start, end).filter(({ kind }) => kind === 'index').length;
    text = elementText(model.semantics, text, { ...location, path: path.slice(start) }, values.splice(0, count));
    start = end;
  };
  // The object's name already holds the members up to the last pointer followed.
  const named = path.findLastIndex(({ kind }) => kind === 'follow');
  const written = [...model.textOf(span).matchAll(/(\.|->|%)\s*([\p{L}\p{N}_$]+)/gu)];
  for (const [at, step] of path.entries()) {
    if (!isMember(step) || at < named) continue;
    const member = written.find(([, , name]) => name.toLowerCase() === step.name.toLowerCase());
    addSubscripts(at);
    text += (member?.[1] ?? '.') + step.name;
  }
  addSubscripts(path.length);
  return text;
}
