// Which findings are worth a mark, under which code and how loudly.
import type { Dependence, Excerpt, FileReport, LoopLanguage, LoopReport, Race, SourceRange } from './loops';

export type Level = 'error' | 'warning' | 'information' | 'hint';

/** The stable codes, the most important first: an access gets only the first that applies to it. */
export const LOOP_CODES = {
  'data-race': { level: 'warning', summary: 'Two iterations of a parallel loop collide.' },
  'uninitialised-private': { level: 'warning', summary: 'A private variable is read before it is set.' },
  'lost-private': { level: 'warning', summary: 'The value of a private variable is needed after the loop.' },
  'possible-race': { level: 'information', summary: 'Two iterations of a parallel loop may collide.' },
  'flow-dependence': { level: 'information', summary: 'An iteration reads what an earlier one wrote.' },
  'anti-dependence': { level: 'information', summary: 'An iteration overwrites what an earlier one read.' },
  'output-dependence': { level: 'information', summary: 'An iteration overwrites what an earlier one wrote.' },
  'control-dependence': { level: 'information', summary: 'An iteration decides whether later ones run.' },
  'possible-dependence': { level: 'hint', summary: 'A dependence that could be neither proved nor ruled out.' },
} as const satisfies Record<string, { level: Level; summary: string }>;

export type LoopCode = keyof typeof LOOP_CODES;

export interface Mark {
  code: LoopCode;
  message: string;
  variable: string;
  loop: LoopReport;
  /** The access of the later iteration. */
  at: Excerpt;
  /** The access that it collides with. */
  related: { at: Excerpt; message: string };
}

const RANKS = new Map(Object.keys(LOOP_CODES).map((code, rank) => [code, rank]));

/** Most loops in these are application code, which nobody means to run in parallel. */
const APPLICATION_LANGUAGES: LoopLanguage[] = ['python', 'javascript', 'typescript', 'tsx', 'java'];

/** The marks of a file, one an access at most. */
export function marksOf(report: FileReport, isEnabled: (code: LoopCode) => boolean = () => true): Mark[] {
  const byAccess = new Map<string, Mark>();
  for (const loop of report.loops) {
    for (const mark of candidates(loop, report.language)) {
      if (!isEnabled(mark.code) || isIgnored(loop, mark.code)) continue;
      const key = keyOf(mark.at);
      const rival = byAccess.get(key);
      if (!rival || RANKS.get(mark.code)! < RANKS.get(rival.code)!) byAccess.set(key, mark);
    }
  }
  return [...byAccess.values()];
}

/** Whether the loop's verdict is shown unasked. */
export function isNoteworthy(loop: LoopReport, language: LoopLanguage): boolean {
  if (isIgnored(loop, '*')) return false;
  if (loop.race !== null) return true;
  if (!loop.subscripted || !APPLICATION_LANGUAGES.includes(language)) return loop.subscripted;
  return loop.verdict === 'carried' ? loop.dependences.some(isOnElement) : loop.verdict !== 'unknown';
}

export function isIgnored(loop: LoopReport, code: string): boolean {
  return loop.ignored.includes('*') || loop.ignored.includes(code);
}

function candidates(loop: LoopReport, language: LoopLanguage): Mark[] {
  // Under a directive the question is the race: its clauses and locks may have dealt with a dependence.
  if (loop.race !== null) return loop.races.map((race) => raceMark(race, loop));
  if (!loop.subscripted) return [];
  const shown = APPLICATION_LANGUAGES.includes(language) ? loop.dependences.filter(isOnElement) : loop.dependences;
  return shown.map((dependence) => dependenceMark(dependence, loop));
}

function isOnElement({ kind, certain, sink }: Dependence): boolean {
  return certain && kind !== 'control' && sink.text.endsWith(']');
}

const SOURCE_ROLES = {
  flow: 'writes',
  anti: 'reads',
  output: 'also writes',
  control: 'can leave the loop at',
};

function dependenceMark(dependence: Dependence, loop: LoopReport): Mark {
  const { kind, certain, message, variable, source, sink } = dependence;
  return {
    code: certain ? `${kind}-dependence` : 'possible-dependence',
    message,
    variable,
    loop,
    at: sink,
    related: { at: source, message: `The earlier iteration ${SOURCE_ROLES[kind]} ${source.text}` },
  };
}

function raceMark({ kind, certain, message, variable, source, sink }: Race, loop: LoopReport): Mark {
  const related = { at: source, message: `The other access: ${source.text}` };
  return { code: certain ? kind : 'possible-race', message, variable, loop, at: sink, related };
}

function keyOf({ line, column, endLine, endColumn }: SourceRange): string {
  return `${line}:${column}-${endLine}:${endColumn}`;
}
