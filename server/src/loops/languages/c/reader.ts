import type { LoopOptions } from '../../../protocol/loops';
import { isLibraryHeader, type PlacedRoutine, type Program, type Routine, type Semantics } from '../../ir';
import { finish } from '../../steps';
import type { Reader, SourceFile } from '../front-end';
import type { Translator } from '../preprocessor/translation';
import { usesIn } from './callers';
import { LIBRARY } from './library/index';
import { lowerExpression } from './lower/expressions';
import { declareFile } from './lower/file-scope';
import { markThreadPrivate } from './lower/pragmas';
import { resultTypeOf } from './lower/routines';
import type { Environment } from './model/context';
import { same } from './model/same';
import { Scope, type Definition } from './model/scope';
import type { Lowering } from './model/upcalls';
import { isHeader, placeRoutines, type Declared } from './placement';
import { syntaxProblems } from './syntax/problems';
import { splitDeclarations } from './syntax/split';
import type { Syntax } from './syntax/tree';
import { plainFunctionBody, UnitCache, type Entry, type Unit } from './syntax/units';

const SEMANTICS: Semantics = {
  wholeObjectReferences: false,
  typedAliasing: true,
  caseInsensitive: false,
  innerIndicesPrivate: false,
  subscripts: 'brackets',
};

const WITHOUT_TYPED_ALIASING: Semantics = { ...SEMANTICS, typedAliasing: false };

const LOWERING: Lowering = { expression: lowerExpression, resultTypeOf, markThreadPrivate };

export class CReader implements Reader {
  private readonly units: UnitCache;
  private declared?: Declared;
  private routines = new Map<string, Routine>();
  /** What was handed out for each routine as it was read, so that the two are compared only once. */
  private readonly settled = new WeakMap<Routine, Routine>();

  constructor(
    private readonly translator: Translator,
    private readonly syntax: Syntax,
  ) {
    this.units = new UnitCache(syntax);
  }

  read(file: SourceFile, options: LoopOptions): Program {
    return finish(this.readInSteps(file, options));
  }

  /** Yields after each declaration that took work. It may be abandoned, but not resumed once another read has begun. */
  *readInSteps(file: SourceFile, options: LoopOptions): Generator<void, Program> {
    const { pieces, problems, dependencies, missingHeaders, inertText } = this.translator.translate(file, options);
    const entries = yield* this.units.entriesOf(splitDeclarations(pieces), file.text);
    const longBits = options.toolchain?.system === 'windows' ? 32 : 64;
    const isSameTarget = this.declared?.env.path === file.path && this.declared.env.longBits === longBits;
    if (!this.declared || !isSameTarget || !updateBodies(this.declared, entries, missingHeaders)) {
      const { syntax } = this;
      const cuda = file.language === 'cuda';
      const instantiation = { depth: 0, count: 0 };
      const env: Environment = {
        path: file.path,
        syntax,
        lowering: LOWERING,
        library: LIBRARY,
        cpp: syntax.cpp,
        cuda,
        longBits,
        global: new Scope(undefined),
        missingHeaders,
        overloadedOperators: new Set(),
        declaredOperators: new Map(),
        instantiation,
        explicitInstances: [],
        classes: new Set(),
        overriders: new Set(),
        unfollowedNames: new Set(),
        weakAliases: new Set(),
        weakNames: new Set(),
        deductions: 0,
      };
      this.declared = { env, entries, definitions: declareFile(env, entries), leftovers: new WeakMap() };
    }
    const { placed, read } = yield* placeRoutines(this.declared, options.includer !== undefined);
    const { closed, unfollowedNames, ...uses } = usesIn(this.declared.env, entries, this.declared.definitions, read);
    // Whoever includes a header can call its `static` functions and set its variables.
    const isOpen = isHeader(file.path);
    const routines = this.settle(placed, isOpen ? new Set() : closed);
    const located = [...problems, ...syntaxProblems(entries)].sort((a, b) => a.span.start - b.span.start);
    const semantics = options.strictAliasing === false ? WITHOUT_TYPED_ALIASING : SEMANTICS;
    return {
      semantics,
      routines,
      problems: located,
      lacksOwnFiles: !missingHeaders.every(isLibraryHeader),
      dependencies,
      inertText,
      ...(!isOpen && { unfollowedNames: [...unfollowedNames].sort(), ...uses }),
    };
  }

  /** Gives back last time's object for each routine that is the same, since the analysis keeps its results by object. */
  private settle(placed: PlacedRoutine[], closed: Set<string>): PlacedRoutine[] {
    const previous = this.routines;
    this.routines = new Map();
    const settled = (read: Routine): Routine => {
      let routine = this.settled.get(read);
      const allCallsInView = read.allCallsInView ?? closed.has(read.id);
      if (routine?.allCallsInView !== allCallsInView) {
        const fresh = { ...read, allCallsInView };
        const old = previous.get(read.id);
        routine = old?.length === read.length && same(fresh, old) ? old : fresh;
        this.settled.set(read, routine);
      }
      this.routines.set(read.id, routine);
      return routine;
    };
    return placed.map(({ routine, origin, instances }) => {
      const each = instances?.each.map((instance) => ({ ...instance, routine: settled(instance.routine) }));
      return { routine: settled(routine), origin, ...(each && { instances: { ...instances!, each } }) };
    });
  }
}

/** Brings the declarations up to date if only the bodies of plain functions changed; otherwise says no. */
function updateBodies(declared: Declared, entries: Entry[], missingHeaders: string[]): boolean {
  if (entries.length !== declared.entries.length || !same(missingHeaders, declared.env.missingHeaders)) return false;
  const edited: [Definition, Unit][] = [];
  const holds = entries.every((entry, at) => {
    const old = declared.entries[at];
    if (entry.kind !== 'unit' || old.kind !== 'unit')
      return entry.kind === old.kind && (entry.kind === 'close' || same(entry, old));
    if (entry.unit === old.unit) return true;
    const { unit } = entry;
    const [definition, ...others] = declared.definitions[at];
    const isPlain = [unit, old.unit].every(({ root, tokens }) => plainFunctionBody(root, tokens));
    if (
      !isPlain ||
      !definition ||
      definition.copies ||
      others.length > 0 ||
      unit.outline !== old.unit.outline ||
      unit.chunk.own !== old.unit.chunk.own
    )
      return false;
    return edited.push([definition, unit]) > 0;
  });
  if (!holds) return false;
  for (const [definition, unit] of edited)
    Object.assign(definition, { unit, node: unit.root.children[0], lowered: undefined });
  declared.entries = entries;
  return true;
}
