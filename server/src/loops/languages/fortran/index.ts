import type { FrontEnd } from '../front-end';
import { FortranReader } from './reader';

export const fortranFrontEnd: FrontEnd = async (host) => () => new FortranReader(host);
