import type { Host } from '../languages/front-end';
import type { ProjectFiles } from './files';

export { type FileTree, isWithin, ProjectFiles } from './files';

/** With no `files`, each source is read alone, with its headers and modules. */
export interface Workspace extends Host {
  readonly files?: ProjectFiles;
}
