import type { FrontEnd } from '../front-end';
import { ModuleFiles } from './names/module-files';
import { FortranReader } from './reader';

export const fortranFrontEnd: FrontEnd = async (host) => {
  const moduleFiles = new ModuleFiles(host);
  return () => new FortranReader(moduleFiles);
};
