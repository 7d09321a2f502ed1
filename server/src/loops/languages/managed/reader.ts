import { type Problem, type Program, UNKNOWN, type Variable } from '../../ir';
import { finish } from '../../steps';
import type { FrontEnd, Reader, SourceFile } from '../front-end';
import { loadParser } from '../tree-sitter';
import type { Meaning, Surroundings } from './context';
import type { Dialect } from './dialect';
import { Parsing } from './parsing';
import { lowerCode, type LoweredCode, nestedIds, type Placement } from './routines';
import { resolutionOf } from './scopes';
import { ANYTHING, type Shape } from './shapes';
import type { Code } from './tree';
import { unreadableCode } from './translator';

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
  /** All that it learnt from the rest of the file. */
  premises: string;
}

interface Version {
  program: Program;
  lowered: Map<string, Remembered>;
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
    const version: Version = { program, lowered: new Map() };
    const surroundings = this.outermost(code);
    yield* this.place(
      code,
      0,
      { id: 'file', surroundings, isShared: dialect.sharesTopLevel?.(file) ?? false },
      version,
    );
    for (const [at, { span, error }] of setAside.entries()) {
      const broken = unreadableCode(file.text.slice(span.start, span.end), {
        start: error.start - span.start,
        end: error.end - span.start,
      });
      yield* this.place(broken, span.start, { id: `?${at}`, surroundings, isShared: false }, version);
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
    for (const { term } of resolutionOf(code, this.dialect).nested) this.gatherMembers(term.code, members);
  }

  private *place(code: Code, origin: number, placement: Placement, version: Version): Generator<void, void> {
    const { program } = version;
    const { id, surroundings } = placement;
    const resolution = resolutionOf(code, this.dialect);
    const premises = this.premisesOf(code, placement);
    const known = this.lowered.get(id);
    const lowered =
      known?.code === code && known.premises === premises
        ? known
        : { ...lowerCode(code, this.dialect, placement), code, premises };
    version.lowered.set(id, lowered);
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
      const inner = { id: ids.get(term)!, surroundings: { ...surroundings, meaningOf }, isShared: false };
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

  private premisesOf(code: Code, { surroundings, isShared }: Placement): string {
    const { ownFree, members } = resolutionOf(code, this.dialect);
    let premises = String(isShared);
    for (const name of ownFree) premises += describe(surroundings.meaningOf(name));
    for (const name of members) premises += JSON.stringify(surroundings.memberNamed(name));
    return premises;
  }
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
