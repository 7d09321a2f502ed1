import { type Problem, type Program, UNKNOWN, type Variable } from '../../ir';
import { finish } from '../../steps';
import type { FrontEnd, Reader, SourceFile } from '../front-end';
import { loadParser } from '../tree-sitter';
import { ANY_CLASS, type Handed, type Meaning, type Surroundings } from './model/context';
import type { Dialect } from './dialect';
import { Parsing } from './syntax/parsing';
import { lowerCode, type LoweredCode, nestedIds, type Placement } from './lower/routines';
import { resolutionOf } from './names/scopes';
import { ANYTHING, IRREGULAR, NUMBER_OR_ARRAY, type Shape } from './syntax/shapes';
import type { Code } from './syntax/tree';
import { unreadableCode } from './syntax/translator';

/** Generated and minified files are larger; what people edit is not. */
const MAX_CHARACTERS = 2_000_000;

export function frontEndFor(dialect: Dialect): FrontEnd {
  return async (host, language) => {
    const parsing = new Parsing(await loadParser(host, language), dialect);
    return () => new ManagedReader(dialect, parsing);
  };
}

interface Remembered extends LoweredCode {
  code: Code;
}

interface Version {
  program: Program;
  /** By id and premises, with what earlier rounds made. */
  lowered: Map<string, Remembered>;
  /** By function, the arrays that its callers are known to give it. */
  handed: Map<string, Handed>;
  /** A function has learnt of an array since it was lowered. */
  isStale: boolean;
}

type Members = Map<string, Record<string, Shape> | 'accessor'>;

class ManagedReader implements Reader {
  private codes = new Map<string, Code>();
  private lowered = new Map<string, Remembered>();

  constructor(
    private readonly dialect: Dialect,
    private readonly parsing: Parsing,
  ) {}

  read(file: SourceFile): Program {
    return finish(this.readInSteps(file));
  }

  *readInSteps(file: SourceFile): Generator<void, Program> {
    const { dialect } = this;
    const program: Program = { semantics: dialect.semantics, routines: [], problems: [], dependencies: [] };
    if (file.text.length > MAX_CHARACTERS) {
      const message = `This file has more than ${MAX_CHARACTERS.toLocaleString('en')} characters, so its loops are not analysed.`;
      return { ...program, problems: [{ kind: 'limit', message, span: { start: 0, end: 0 } }] };
    }
    const { root, setAside, inertText } = this.parsing.parse(file.text);
    program.inertText = inertText;
    const translator = dialect.translator(file.text, this.codes);
    const code = translator.file(root);
    const version: Version = { program, lowered: new Map(), handed: new Map(), isStale: true };
    const surroundings = this.outermost(code);
    const isShared = dialect.sharesTopLevel?.(file) ?? false;
    // What callers hand over only ever widens, so this ends.
    while (version.isStale) {
      version.isStale = false;
      Object.assign(program, { routines: [], problems: [] });
      yield* this.place(code, 0, { id: 'file', surroundings, isShared, handed: [] }, version);
    }
    for (const [at, { span, error }] of setAside.entries()) {
      const broken = unreadableCode(file.text.slice(span.start, span.end), {
        start: error.start - span.start,
        end: error.end - span.start,
      });
      yield* this.place(broken, span.start, { id: `?${at}`, surroundings, isShared: false, handed: [] }, version);
    }
    this.lowered = version.lowered;
    this.codes = new Map([...version.lowered.values()].flatMap(({ code }) => (code.key ? [[code.key, code]] : [])));
    return program;
  }

  /** The meaning of names that the file does not declare, and of members. */
  private outermost(file: Code): Surroundings {
    const { dialect } = this;
    const members: Members = new Map();
    this.gatherMembers(file, members);
    const { free } = resolutionOf(file, dialect);
    const wildcards = file.body.flatMap((step) =>
      step.type === 'declare' && step.library?.endsWith('.*') ? [step.library.slice(0, -2)] : [],
    );
    const meanings = new Map<string, Meaning>();
    const meaningOf = (name: string): Meaning => {
      if (!meanings.has(name)) {
        const variable: Variable = {
          id: `:${name}:outside`,
          name,
          type: UNKNOWN,
          storage: 'static',
          addressable: false,
        };
        const library = free.get(name) ? undefined : (dialect.builtIn?.(name, wildcards) ?? name);
        meanings.set(name, { variable, shape: ANYTHING, library });
      }
      return meanings.get(name)!;
    };
    return { memberNamed: (name) => members.get(name), meaningOf };
  }

  private gatherMembers(code: Code, members: Members): void {
    for (const name of code.accessors ?? []) members.set(name, 'accessor');
    for (const { className, name, shape } of code.fields ?? []) {
      const known = members.get(name) ?? {};
      if (known !== 'accessor')
        members.set(name, { ...known, [className]: Object.hasOwn(known, className) ? ANYTHING : shape });
    }
    const { nested, arrayMembers } = resolutionOf(code, this.dialect);
    for (const name of this.dialect.overloadsOperators ? arrayMembers : []) {
      const known = members.get(name) ?? {};
      if (known !== 'accessor') members.set(name, { ...known, [ANY_CLASS]: NUMBER_OR_ARRAY });
    }
    for (const { term } of nested) this.gatherMembers(term.code, members);
  }

  private *place(code: Code, origin: number, placement: Placement, version: Version): Generator<void, void> {
    const { program } = version;
    const { id, surroundings } = placement;
    const resolution = resolutionOf(code, this.dialect);
    const key = `${id} ${this.premisesOf(code, placement)}`;
    const known = version.lowered.get(key) ?? this.lowered.get(key);
    const lowered = known?.code === code ? known : { ...lowerCode(code, this.dialect, placement), code };
    version.lowered.set(key, lowered);
    for (const { callee, handed } of lowered.handovers) noteHandover(version, callee, handed);
    if (lowered !== known) yield;
    program.routines.push({ routine: lowered.routine, origin });
    if (code.problem) program.problems.push(moved(code.problem, origin));

    if (resolution.nested.length === 0) return;
    const ids = nestedIds(id, resolution);
    for (const { term, lookUp } of resolution.nested) {
      const meaningOf = (name: string): Meaning => {
        const binding = lookUp(name);
        return binding
          ? lowered.meanings.get(binding)!
          : this.inherited(code, name, lowered, surroundings.meaningOf(name));
      };
      const innerId = ids.get(term)!;
      const handed = version.handed.get(innerId) ?? [];
      const inner = { id: innerId, surroundings: { ...surroundings, meaningOf }, isShared: false, handed };
      yield* this.place(term.code, origin + term.start, inner, version);
    }
  }

  /** Where fields need no `this`, a variable that nothing declares is an inherited one. */
  private inherited(code: Code, name: string, { meanings }: LoweredCode, outer: Meaning): Meaning {
    const isField =
      this.dialect.scoping === 'members' &&
      code.role === 'class' &&
      outer.variable.id.endsWith(':outside') &&
      /^[a-z_]\w*$/.test(name) &&
      name !== 'java';
    const self = isField && [...meanings].find(([binding]) => binding.name === 'this');
    return self ? { variable: outer.variable, shape: ANYTHING, owner: self[1].variable } : outer;
  }

  private premisesOf(code: Code, { surroundings, isShared, handed }: Placement): string {
    const { ownFree, members } = resolutionOf(code, this.dialect);
    let premises = JSON.stringify([isShared, handed]);
    for (const name of ownFree) premises += describe(surroundings.meaningOf(name));
    for (const name of members) premises += JSON.stringify(surroundings.memberNamed(name));
    return premises;
  }
}

/** Of two shapes that callers hand over, the broader stands for both. */
function breadthOf(shape: Shape | undefined): number {
  const name = shape === IRREGULAR ? 'irregular' : shape?.kind === 'list' && shape.mayBeMatrix ? 'matrix' : shape?.kind;
  return ['unknown', 'list', 'matrix', 'map', 'object', 'irregular'].indexOf(name ?? '');
}

function noteHandover(version: Version, callee: string, given: Handed): void {
  const known = version.handed.get(callee) ?? [];
  const wider = Array.from({ length: Math.max(known.length, given.length) }, (_, at) =>
    breadthOf(given[at]) > breadthOf(known[at]) ? given[at] : known[at],
  );
  if (JSON.stringify(wider) === JSON.stringify(known)) return;
  version.handed.set(callee, wider);
  version.isStale = true;
}

const moved = (problem: Problem, by: number): Problem => ({
  ...problem,
  span: { start: problem.span.start + by, end: problem.span.end + by },
});

const descriptions = new WeakMap<Meaning, string>();

function describe(meaning: Meaning): string {
  if (!descriptions.has(meaning))
    descriptions.set(meaning, JSON.stringify({ ...meaning, constant: meaning.constant?.toString() }));
  return descriptions.get(meaning)!;
}
