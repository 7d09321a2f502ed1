import type { Editor } from '../editor';
import type { Source } from '../source';
import { CDirectives } from './directives';
import { CLoops } from './loops';

export function cEditor(source: Source): Editor {
  return {
    ignoresCase: false,
    memberMark: String.raw`\.|->|::`,
    directives: new CDirectives(source),
    loops: new CLoops(source),
  };
}
