import type { Editor } from '../editor';
import type { Source } from '../source';
import { FortranDirectives } from './directives';
import { FortranLoops } from './loops';

export function fortranEditor(source: Source): Editor {
  return {
    ignoresCase: true,
    memberMark: '%',
    directives: new FortranDirectives(source),
    loops: new FortranLoops(source),
  };
}
