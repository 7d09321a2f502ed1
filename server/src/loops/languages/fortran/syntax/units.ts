import type { Problem } from '../../../ir';
import type { SourceStatement } from '../source/statement';
import { afterBrackets, afterName, matchAt } from './classify';

/** A program unit or a procedure. `procedure` is the body of a separate module procedure, which has no header of its own. */
export interface Unit {
  kind: 'program' | 'module' | 'submodule' | 'blockdata' | 'subroutine' | 'function' | 'procedure';
  name: string;
  spelling: string;
  /** The same in every file for what other files can name, and otherwise unique to this file. */
  id: string;
  /** `pure`, `elemental` and their kin. */
  prefixes: string[];
  header?: SourceStatement;
  /** Where in the header the result's type starts, if it has one, and where the name ends. */
  typeAt?: number;
  nameEnd: number;
  /** The module or submodule that a submodule extends. */
  ancestor?: string;
  /** The module that a submodule extends, directly or not. */
  root?: string;
  body: SourceStatement[];
  contained: Unit[];
  host?: Unit;
  isInterface: boolean;
  first: SourceStatement;
  /** Its END, if it has one. */
  last: SourceStatement;
}

type Header = Pick<Unit, 'kind' | 'name' | 'spelling' | 'prefixes' | 'typeAt' | 'nameEnd' | 'ancestor' | 'root'>;

const MAIN: Header = { kind: 'program', name: '', spelling: 'the main program', prefixes: [], nameEnd: 0 };
const PREFIX = /pure|impure|elemental|recursive|non_recursive|simple|module|attributes\([a-z,]*\)/y;
const RESULT_TYPE = /(?:integer|real|double(?:precision|complex)|complex|logical|character|type|class)(?:\*\d*)?/y;
const PROGRAM_UNIT = /program|module|blockdata|submodule\(([\w$]+)(?::([\w$]+))?\)/y;
/** Far deeper than Fortran allows. */
const MAX_DEPTH = 20;

export const isModule = ({ kind }: Unit): boolean => kind === 'module' || kind === 'submodule';

export const withInner = (unit: Unit): Unit[] => [unit, ...unit.contained.flatMap(withInner)];

const statementsOf = (unit: Unit): SourceStatement[] => [unit.first, ...unit.body].flatMap(withMembers);

function withMembers(statement: SourceStatement): SourceStatement[] | SourceStatement {
  const { members, procedures = [] } = statement;
  return members ? [statement, ...members, ...procedures.flatMap(statementsOf)] : statement;
}

const codes = new WeakMap<Unit, string>();

/** The unit as the compiler sees it, without its procedures. */
export function codeOf(unit: Unit): string {
  const spelt = ({ spelling, strings }: SourceStatement): string => spelling + strings.join();
  return codes.get(unit) ?? codes.set(unit, statementsOf(unit).map(spelt).join('\n')).get(unit)!;
}

/** The id of a separate module procedure's body, which may be in any submodule of the module that declares it. */
export const separateId = (host: Unit, name: string): string => `${host.root ?? host.name}::${name}`;

export function splitUnits(path: string, statements: SourceStatement[], problems: Problem[]): Unit[] {
  return new Splitter(path, statements, problems).units();
}

function named(statement: SourceStatement, at: number): Pick<Header, 'name' | 'spelling' | 'nameEnd'> {
  const nameEnd = afterName(statement.text, at);
  return { name: statement.text.slice(at, nameEnd), spelling: statement.spelling.slice(at, nameEnd), nameEnd };
}

/** Where no procedure `isExpected`, `REAL FUNCTIONS(N)` declares an array. */
function procedureHeader(statement: SourceStatement, isExpected: boolean): Header | undefined {
  const { text, kind } = statement;
  if ((kind !== 'other' && kind !== 'type') || !/subroutine|function/.test(text)) return undefined;
  const prefixes: string[] = [];
  let typeAt: number | undefined;
  let at = statement.start;
  for (;;) {
    const prefix = matchAt(PREFIX, text, at);
    const type = prefix || typeAt !== undefined ? null : matchAt(RESULT_TYPE, text, at);
    if (prefix) prefixes.push(prefix[0]);
    else if (type) typeAt = at;
    else break;
    at += (prefix ?? type)![0].length;
    if (type && text[at] === '(') at = afterBrackets(text, at);
  }
  const word = matchAt(/subroutine|function/y, text, at)?.[0] as Unit['kind'] | undefined;
  if (!word) return undefined;
  const nameAt = at + word.length;
  const name = named(statement, nameAt);
  const hasArguments = matchAt(/(?:\*\d+)?\((?![\d:*])/y, text, name.nameEnd);
  const isSure = typeAt === undefined || statement.isWordStart(nameAt);
  const mayBe = isExpected && word === 'function' && hasArguments && statement.form === 'fixed';
  return isSure || mayBe ? { kind: word, prefixes, typeAt, ...name } : undefined;
}

function programUnitHeader(statement: SourceStatement): Header | undefined {
  const match = statement.kind === 'other' ? matchAt(PROGRAM_UNIT, statement.text, statement.start) : null;
  if (!match) return undefined;
  const name = named(statement, statement.start + match[0].length);
  if (name.nameEnd < statement.text.length && match[0] !== 'program') return undefined;
  const kind = match[1] ? 'submodule' : (match[0] as Unit['kind']);
  return { kind, prefixes: [], ancestor: match[2] ?? match[1], root: match[1], ...name };
}

function separateBodyHeader(statement: SourceStatement): Header | undefined {
  const isBody = statement.kind === 'other' && statement.text.startsWith('moduleprocedure');
  return isBody ? { kind: 'procedure', prefixes: [], ...named(statement, 'moduleprocedure'.length) } : undefined;
}

/** Finds where units begin and end. A header ends a unit whose END is missing, so one fault costs one unit. */
class Splitter {
  private at = 0;
  private readonly uses = new Map<string, number>();

  constructor(
    private readonly path: string,
    private readonly statements: SourceStatement[],
    private readonly problems: Problem[],
  ) {}

  private get next(): SourceStatement | undefined {
    return this.statements[this.at];
  }

  units(): Unit[] {
    const units: Unit[] = [];
    for (let next; (next = this.next);) {
      const header = programUnitHeader(next) ?? procedureHeader(next, true);
      const isStray = next.kind === 'include' || (next.kind === 'directive' && next.text.startsWith('declare'));
      if (isStray) this.at++;
      else units.push(this.unit(header, undefined, false, 0));
    }
    return units;
  }

  private unit(header: Header | undefined, host: Unit | undefined, isInterface: boolean, depth: number): Unit {
    const first = this.next!;

    const id = this.unique(this.idOf(header ?? MAIN, host, isInterface));
    const unit: Unit = { ...(header ?? MAIN), id, body: [], contained: [], host, isInterface, first, last: first };
    if (header) unit.header = this.statements[this.at++];
    this.body(unit, depth);
    if (this.next?.kind === 'contains') this.contained(unit, depth);
    if (this.next && this.ends(this.next, unit)) this.at++;
    // Text with neither a header nor an END is meant to be included.
    else if (header || this.next)
      this.report(`${header ? `\`${unit.spelling}\`` : 'The main program'} has no END statement.`, first);
    unit.last = this.statements[this.at - 1];
    return unit;
  }

  private idOf({ kind, name, prefixes, root }: Header, host: Unit | undefined, isInterface: boolean): string {
    if (host && isInterface) return `${host.id}?${name}`;
    if (host)
      return kind === 'procedure' || prefixes.includes('module') ? separateId(host, name) : `${host.id}::${name}`;
    if (kind === 'submodule') return `${root}:${name}`;
    return kind === 'program' || kind === 'blockdata' ? `${this.path}:${name}` : name;
  }

  private unique(id: string): string {
    const count = this.uses.get(id) ?? 0;
    this.uses.set(id, count + 1);
    return count === 0 ? id : `${this.path}:${id}#${count}`;
  }

  private ends({ kind, text }: SourceStatement, unit: Unit): boolean {
    if (kind === 'endblock') return unit.kind === 'blockdata';
    return kind === 'end' && !(unit.host && /^end(?:sub)?module/.test(text));
  }

  private body(unit: Unit, depth: number): void {
    for (let next; (next = this.next);) {
      if (next.kind === 'end' || next.kind === 'contains' || this.ends(next, unit)) return;
      if (unit.isInterface && next.kind === 'endgroup') return;
      if (procedureHeader(next, false) ?? programUnitHeader(next)) return;
      unit.body.push(this.statements[this.at++]);
      if (next.kind === 'interface') this.interfaceBlock(next, unit, depth);
      else if (next.kind === 'enum' || (next.kind === 'definition' && /^[,:a-z]/.test(next.tail))) this.members(next);
    }
  }

  private contained(unit: Unit, depth: number): void {
    this.at++;
    for (let next; (next = this.next) && next.kind !== 'end';) {
      const header = procedureHeader(next, true) ?? separateBodyHeader(next);
      if (depth > MAX_DEPTH || (!header && programUnitHeader(next))) return;
      if (!header && ['directive', 'include', 'contains'].includes(next.kind)) this.at++;
      else unit.contained.push(this.unit(header, unit, false, depth + 1));
    }
  }

  private interfaceBlock(opener: SourceStatement, host: Unit, depth: number): void {
    opener.members = [];
    opener.procedures = [];
    for (let next; (next = this.next) && depth <= MAX_DEPTH;) {
      const header = procedureHeader(next, true);
      if (header) opener.procedures.push(this.unit(header, host, true, depth + 1));
      else if (next.kind === 'directive' || next.kind === 'include') this.at++;
      else if (/^(?:module)?procedure/.test(next.text)) opener.members.push(this.statements[this.at++]);
      else break;
    }
    this.close(opener);
  }

  private members(opener: SourceStatement): void {
    opener.members = [];
    const isMember = ({ kind, text }: SourceStatement): boolean =>
      ['type', 'attribute', 'procedure', 'include'].includes(kind) ||
      /^(?:contains$|sequence$|generic|final|enumerator)/.test(text);
    while (this.next && isMember(this.next)) opener.members.push(this.statements[this.at++]);
    this.close(opener);
  }

  private close(opener: SourceStatement): void {
    if (this.next?.kind === 'endgroup') return void this.at++;
    this.report('This block has no END statement.', opener);
  }

  private report(message: string, { span }: SourceStatement): void {
    this.problems.push({ kind: 'syntax', message, span });
  }
}
