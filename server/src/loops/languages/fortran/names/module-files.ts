import type { LoopOptions } from '../../../../protocol/loops';
import type { Host } from '../../front-end';
import { hasFreeFormName, readSource } from '../source/read';
import { splitUnits, type Unit } from '../syntax/units';

export interface ModuleFile {
  units: Unit[];
  /** The file and those that it includes, with what each held. */
  probed: Map<string, string | undefined>;
  length: number;
}

/** The characters of source that are kept read. */
const CAPACITY = 4_000_000;

/** The files that define modules, kept for all readers, since many files use the same few. */
export class ModuleFiles {
  /** The least recently used comes first. */
  private readonly files = new Map<string, ModuleFile>();
  private length = 0;

  constructor(readonly host: Host) {}

  read(path: string, options: LoopOptions): ModuleFile {
    const key = JSON.stringify([path, options]);
    const known = this.files.get(key);
    const file = known && isUnchanged(this.host, known.probed) ? known : this.parse(path, options);
    this.files.delete(key);
    this.files.set(key, file);
    this.length += file.length - (known?.length ?? 0);
    for (const [oldest, { length }] of this.files) {
      if (this.length <= CAPACITY) break;
      this.files.delete(oldest);
      this.length -= length;
    }
    return file;
  }

  private parse(path: string, options: LoopOptions): ModuleFile {
    const text = this.host.readFile(path);
    // The options are those of the file that uses the module, which may be compiled in another way.
    const fortranForm = hasFreeFormName(path) ? undefined : options.fortranForm;
    const own = { ...options, fortranForm, fortranPreprocessed: options.fortranPreprocessed || undefined };
    const { statements, probed } = readSource(this.host, path, text ?? '', own);
    return { units: splitUnits(path, statements, []), probed: probed.set(path, text), length: text?.length ?? 0 };
  }
}

export const isUnchanged = (host: Host, probed: ModuleFile['probed']): boolean =>
  [...probed].every(([path, text]) => host.readFile(path) === text);
