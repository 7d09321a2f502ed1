import { NodeHost } from '../../../server/src/host';
import {
  finish,
  languageOfPath,
  LoopAnalyser,
  type LoopDocument,
  type Onlooker,
  ProjectFiles,
} from '../../../server/src/loops';
import type { LoopOptions } from '../../../server/src/protocol/loops';

const nodeHost = new NodeHost({ wasmFolder: 'dist' });

/** A project in memory, under `/project`, that is told of each change as the server tells it. */
export class MemoryProject {
  options: LoopOptions = {};
  private readonly texts = new Map<string, string>();
  private members: string[] = [];
  private readonly documents = new Map<string, LoopDocument>();
  private readonly analyser;

  constructor(files: Record<string, string>) {
    const readFile = (path: string) => this.texts.get(path);
    const index = new ProjectFiles({
      readFile,
      members: () => this.members,
      nearby: () => this.members,
      languageOf: languageOfPath,
      optionsFor: () => this.options,
      remembered: (_path, _kind, work) => work(),
    });
    this.analyser = new LoopAnalyser({
      files: index,
      readFile,
      findModule: (name, from) => index.findModule(name, from),
      loadWasm: (name) => nodeHost.loadWasm(name),
    });
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  /** With no text, deletes it. Gives the test for which analyses are now out of date. */
  write(name: string, text: string | undefined) {
    const path = `/project/${name}`;
    const hasMoved = this.texts.has(path) !== (text !== undefined);
    if (text === undefined) this.texts.delete(path);
    else this.texts.set(path, text);
    if (hasMoved) this.members = [...this.texts.keys()].sort();
    return this.analyser.project.changed(path, hasMoved);
  }

  async analyse(name: string, onlooker?: Onlooker) {
    const path = `/project/${name}`;
    const language = languageOfPath(path)!;
    await this.analyser.project.prepare(language);
    if (!this.documents.has(path)) this.documents.set(path, await this.analyser.open(language));
    const file = { path, language, text: this.texts.get(path)! };
    return finish(this.documents.get(path)!.analyseInSteps(file, this.options, onlooker));
  }
}
