import type { LoopOptions } from '../../../protocol/loops';
import { libraryNames, type PlacedRoutine, type Problem, type Program, type Routine, type Semantics } from '../../ir';
import { finish } from '../../steps';
import type { Reader, SourceFile } from '../front-end';
import type { Notes } from './lower/context';
import { lowerRoutine, originOf } from './lower/routine';
import { namedInDeclarations } from './names/declarations';
import type { ModuleFiles } from './names/module-files';
import { Workspace } from './names/workspace';
import { readSource } from './source/read';
import { LineSplitter, type SourceStatement } from './source/statement';
import { codeOf, isModule, splitUnits, type Unit, withInner } from './syntax/units';

const SEMANTICS: Semantics = {
  wholeObjectReferences: false,
  stridedPointers: true,
  typedAliasing: true,
  caseInsensitive: true,
  spellings: { for: 'do', '|': 'ior', '&': 'iand', '^': 'ieor', 'boolean ^': '.neqv.', '||': '.or.', '&&': '.and.' },
  innerIndicesPrivate: true,
  subscripts: 'parentheses',
};

/** A procedure with its internal procedures, lowered. Offsets count from the procedure's origin. */
interface Lowered {
  /** Its own text, and that of the file's procedures that it names ('' for none). */
  text: string;
  named: [name: string, text: string][];
  routines: { routine: Routine; offset: number }[];
  problems: Problem[];
  /** The procedures that it calls in other files. */
  foreign: Unit[];
  unfollowed: Set<string>;
}

const proceduresIn = (unit: Unit): Unit[] => (isModule(unit) ? unit.contained : [unit]);

/** Keeps the routines of a file whose text, and whose modules, COMMON blocks and callees, have not changed. */
export class FortranReader implements Reader {
  private workspace?: Workspace;
  private readonly splitter = new LineSplitter();
  private modules = '';
  private commons = '';
  private lowered = new Map<string, Lowered>();

  constructor(private readonly moduleFiles: ModuleFiles) {}

  read(file: SourceFile, options: LoopOptions): Program {
    return finish(this.readInSteps(file, options));
  }

  *readInSteps(file: SourceFile, options: LoopOptions): Generator<void, Program> {
    const { statements, problems, probed, skipped } = readSource(
      this.moduleFiles.host,
      file.path,
      file.text,
      options,
      this.splitter,
    );
    const units = splitUnits(file.path, statements, problems);
    const workspace = this.workspaceFor(file.path, options, units);
    const version = new Version(workspace, file.text, units, this.lowered, probed.size > 0 || file.text.includes('#'));
    const routines = yield* version.routines(problems);
    this.lowered = version.lowered;
    const modules = units.filter(isModule).map((unit) => workspace.scopeOf(unit));
    const inModules = modules.flatMap((scope) => scope.problems);
    const inRoutines = [...version.lowered.values()].flatMap(({ unfollowed }) => [...unfollowed]);
    const all = problems.concat(inModules, missingModules(workspace, statements));
    return {
      semantics: SEMANTICS,
      routines,
      problems: all.sort((a, b) => a.span.start - b.span.start),
      // The message about an include file starts with its name.
      lacksOwnFiles: all.some(({ kind, message }) => kind === 'missing-file' && !libraryNames(message.split(' ')[0])),
      dependencies: [...new Set([...probed.keys(), ...workspace.probed.keys()])],
      inertText: skipped,
      unfollowedNames: [...new Set([...modules.flatMap(namedInDeclarations), ...inRoutines])],
    };
  }

  private workspaceFor(path: string, options: LoopOptions, units: Unit[]): Workspace {
    const modules = JSON.stringify([path, options, units.filter(isModule).map(codeOf)]);
    const kept = modules === this.modules && this.workspace?.isCurrent ? this.workspace : undefined;
    const commons = this.commons;
    this.modules = modules;
    if (kept && (this.commons = kept.update(units)) === commons) return kept;
    this.lowered = new Map();
    this.workspace = new Workspace(this.moduleFiles, path, options);
    this.commons = this.workspace.update(units);
    return this.workspace;
  }
}

function missingModules(workspace: Workspace, statements: SourceStatement[]): Problem[] {
  const problems = new Map<string, Problem>();
  for (const statement of statements) {
    const name = statement.kind === 'use' ? /^(?:.*::)?([\w$]+)/.exec(statement.tail)?.[1] : undefined;
    if (!name || problems.has(name) || libraryNames(name) || workspace.moduleUnit(name)) continue;
    const message = `The module ${name} ${workspace.whyMissing(name)}.`;
    problems.set(name, { kind: 'missing-file', message, span: statement.span });
  }
  return [...problems.values()];
}

/** The lowering of one version of the file. */
class Version {
  readonly lowered = new Map<string, Lowered>();
  private readonly texts = new Map<Unit, string>();
  private readonly ids = new Set<string>();
  private readonly byName = new Map<string, string>();

  /** `isExpanded`: text that stands elsewhere may be part of a procedure. */
  constructor(
    private readonly workspace: Workspace,
    text: string,
    units: Unit[],
    private readonly previous: Map<string, Lowered>,
    isExpanded: boolean,
  ) {
    for (const unit of units.flatMap(proceduresIn)) {
      const written = text.slice(originOf(unit), unit.last.span.end);
      // Joining makes a string of its own, where a slice would keep the whole file alive.
      const own = [unit.first.form, written, ...(isExpanded ? withInner(unit).map(codeOf) : [])].join('\n');
      this.texts.set(unit, own);
      this.ids.add(unit.id);
      this.byName.set(unit.name, (this.byName.get(unit.name) ?? '') + own);
    }
  }

  /** Yields after each procedure that it lowers. What it has lowered is kept even if it is not resumed. */
  *routines(problems: Problem[]): Generator<void, PlacedRoutine[]> {
    const placed: PlacedRoutine[] = [];
    const pending = [...this.texts.keys()];
    for (const unit of pending) {
      const isOwn = this.texts.has(unit);
      const key = `${isOwn} ${unit.id}`;
      if (this.lowered.has(key)) continue;
      const lowered = this.reusable(key, unit) ?? this.lower(unit);
      this.lowered.set(key, lowered);
      const origin = originOf(unit);
      const isListed = isOwn && (!unit.first.line.isIncluded || !unit.last.line.isIncluded);
      for (const { routine, offset } of lowered.routines)
        placed.push({ routine, origin: isListed ? origin + offset : null });
      for (const problem of isOwn ? lowered.problems : []) problems.push(moved(problem, origin));
      for (const callee of lowered.foreign) pending.push(callee);
      if (this.previous.get(key) === lowered) continue;
      this.previous.set(key, lowered);
      yield;
    }
    return placed;
  }

  private reusable(key: string, unit: Unit): Lowered | undefined {
    const known = this.previous.get(key);
    const isSame = known?.text === (this.texts.get(unit) ?? '');
    return isSame && known.named.every(([name, text]) => (this.byName.get(name) ?? '') === text) ? known : undefined;
  }

  private lower(unit: Unit): Lowered {
    const notes: Notes = {
      problems: [],
      names: new Set(),
      callees: new Set(),
      unfollowed: new Set(),
      hosts: new Set(),
    };
    const origin = originOf(unit);
    const inner = withInner(unit);
    const routines = inner.map((each) => ({
      routine: lowerRoutine(this.workspace, each, notes),
      offset: originOf(each) - origin,
    }));
    // Shared variables are lowered as static, but each call has its own.
    for (const [at, { routine }] of routines.entries())
      if (notes.hosts.has(inner[at])) routine.linkage!.obstacle = 'it shares its variables with internal procedures';
    return {
      text: this.texts.get(unit) ?? '',
      named: [...notes.names].map((name) => [name, this.byName.get(name) ?? '']),
      routines,
      unfollowed: notes.unfollowed,
      problems: notes.problems.map((problem) => moved(problem, -origin)),
      foreign: [...notes.callees].filter((callee) => !inner.includes(callee) && !this.ids.has(callee.id)),
    };
  }
}

const moved = (problem: Problem, by: number): Problem => ({
  ...problem,
  span: { start: problem.span.start + by, end: problem.span.end + by },
});
