// The other source files that analyses have needed, each read once and again only when something that it read changes.
import type { LoopLanguage } from '../../protocol/loops';
import type { Archive } from '../analysis';
import type { Program } from '../ir';
import type { Reader } from '../languages/front-end';
import { type FileTree, isWithin } from './files';
import { readSource } from './source';
import { finish } from '../steps';

/** Source text beyond this, about 130 MB once read, is dropped, the least lately used first. */
const MAX_CHARACTERS_KEPT = 4_000_000;

/** A translation unit: a source file with its headers or modules. */
export interface Unit {
  path: string;
  program: Program;
  archive?: Archive;
}

interface Kept {
  language: LoopLanguage;
  /** With its tokens and trees it takes ten times the room of the unit, so it is kept only after an edit. */
  reader?: Reader;
  /** One of the files that it reads has changed by itself, and may well change again. */
  isEdited?: boolean;
  characters: number;
  optionsKey: string;
  unit?: Unit;
}

export class Units {
  private readonly kept = new Map<string, Kept>();
  private characters = 0;

  constructor(
    private readonly tree: FileTree,
    private readonly newReader: (language: LoopLanguage) => Reader | undefined,
  ) {}

  /** From the second edit on, the routines that did not change are the same objects as before. */
  at(path: string): Unit | undefined {
    const language = this.tree.languageOf(path)!;
    let kept = this.drop(path);
    const options = this.tree.optionsFor(path);
    const optionsKey = JSON.stringify(options);
    if (!kept?.unit || kept.language !== language || kept.optionsKey !== optionsKey) {
      const reader = (kept?.language === language && kept.reader) || this.newReader(language);
      if (!reader) return undefined;
      const text = this.tree.readFile(path) ?? '';
      const program = finish(readSource(reader, { path, language, text }, options));
      const archive = this.tree.archiveOf?.(path, program.dependencies, `${language} ${optionsKey}`);
      const unit = { path, program, archive };
      kept = {
        language,
        reader: kept?.isEdited ? reader : undefined,
        isEdited: kept?.isEdited,
        characters: text.length,
        optionsKey,
        unit,
      };
    }
    this.kept.set(path, kept);
    this.characters += kept.characters;
    return kept.unit;
  }

  /** Takes note of a change to a file or a folder; with no path, to anything. */
  changed(place?: string): void {
    for (const [path, kept] of this.kept) {
      const read = [path, ...(kept.unit?.program.dependencies ?? [])];
      kept.isEdited ||= place !== undefined && read.includes(place);
      if (place === undefined || read.some((file) => isWithin(file, place))) kept.unit = undefined;
    }
  }

  /** For between analyses: during one, a file that was read twice would seem to hold other routines. */
  trim(): void {
    for (const path of this.kept.keys()) if (this.characters > MAX_CHARACTERS_KEPT) this.drop(path);
  }

  private drop(path: string): Kept | undefined {
    const kept = this.kept.get(path);
    this.kept.delete(path);
    this.characters -= kept?.characters ?? 0;
    return kept;
  }
}
