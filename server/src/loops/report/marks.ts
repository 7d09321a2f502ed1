// Which findings are worth a mark, under which code and how loudly.
import type {
  Dependence,
  Excerpt,
  FileReport,
  LoopLanguage,
  LoopReport,
  Race,
  SourceRange,
} from '../../protocol/loops';

export type Level = 'error' | 'warning' | 'information' | 'hint';

interface Rule {
  level: Level;
  summary: string;
  /** What to do about it. */
  help: string;
}

/** The stable codes, the most important first: an access gets only the first that applies to it. */
export const LOOP_CODES = {
  'data-race': {
    level: 'warning',
    summary: 'Two threads use the same memory at once, and one of them writes it.',
    help: 'Give each thread its own copy, make the update a reduction or atomic, or order the two accesses.',
  },
  'uninitialised-private': {
    level: 'warning',
    summary: 'A private variable is read before it is set.',
    help: 'Set it inside the construct first, or make it firstprivate.',
  },
  'lost-private': {
    level: 'warning',
    summary: 'The value of a private variable is needed after the loop.',
    help: 'Make it lastprivate, or a reduction if the iterations add to it.',
  },
  'wrong-clause': {
    level: 'warning',
    summary: 'A clause does not fit the code under it.',
    help: 'Make its operator, step, section or direction match what the code does.',
  },
  'possible-race': {
    level: 'information',
    summary: 'Two threads may use the same memory at once.',
    help: 'If the fact that the message names is true, state it in a `tokenloop: assume` comment.',
  },
  'flow-dependence': {
    level: 'information',
    summary: 'An iteration reads what an earlier one wrote.',
    help: 'The iterations must run in order. Look for a loop around it or inside it that is parallel.',
  },
  'anti-dependence': {
    level: 'information',
    summary: 'An iteration overwrites what an earlier one read.',
    help: 'Writing the results to a second array removes it.',
  },
  'output-dependence': {
    level: 'information',
    summary: 'An iteration overwrites what an earlier one wrote.',
    help: 'Give each iteration its own element, or keep only the last write.',
  },
  'control-dependence': {
    level: 'information',
    summary: 'An iteration decides whether later ones run.',
    help: 'Find where the loop ends first, or set a flag in place of leaving it.',
  },
  'possible-dependence': {
    level: 'hint',
    summary: 'A dependence that could be neither proved nor ruled out.',
    help: 'If the condition that the message names is true, state it in a `tokenloop: assume` comment.',
  },
} as const satisfies Record<string, Rule>;

export type LoopCode = keyof typeof LOOP_CODES;

export interface Mark {
  code: LoopCode;
  message: string;
  variable: string;
  /** A race may belong to no loop. */
  loop?: LoopReport;
  /** For a race: why the two accesses can run at once. */
  why?: string;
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
  const { loops, races, language } = report;
  const all = [
    ...loops.flatMap((loop, at) => {
      const isInNest = loop.depth > 1 || loops[at + 1]?.depth > loop.depth;
      return candidates(loop, language, isInNest).filter(({ code }) => !isIgnored(loop, code));
    }),
    ...races.flatMap((race) => [raceMark(race)].filter(({ code }) => !isIgnored(race, code))),
  ];
  const byAccess = new Map<string, Mark>();
  for (const mark of all.filter(({ code }) => isEnabled(code))) {
    const rival = byAccess.get(keyOf(mark.at));
    if (!rival || RANKS.get(mark.code)! < RANKS.get(rival.code)!) byAccess.set(keyOf(mark.at), mark);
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

export function isIgnored({ ignored }: { ignored: string[] }, code: string): boolean {
  return ignored.includes('*') || ignored.includes(code);
}

function candidates(loop: LoopReport, language: LoopLanguage, isInNest: boolean): Mark[] {
  // Under a directive the question is the race: its clauses and locks may have dealt with a dependence.
  if (loop.race !== null) return loop.races.map((race) => raceMark(race, loop));
  if (!loop.subscripted) return [];
  const shown = APPLICATION_LANGUAGES.includes(language) ? loop.dependences.filter(isOnElement) : loop.dependences;
  return shown.map((dependence) => dependenceMark(dependence, loop, isInNest));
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

function dependenceMark(dependence: Dependence, loop: LoopReport, isInNest: boolean): Mark {
  const { kind, certain, message, variable, source, sink } = dependence;
  return {
    code: certain ? `${kind}-dependence` : 'possible-dependence',
    message: isInNest ? `${message.replace(/\.$/, '')} (${nameOf(loop)})` : message,
    variable,
    loop,
    at: sink,
    related: { at: source, message: `The earlier iteration ${SOURCE_ROLES[kind]} ${source.text}` },
  };
}

function nameOf({ index, line }: LoopReport): string {
  return index ? `loop over \`${index}\`` : `loop on line ${line}`;
}

function raceMark({ kind, certain, message, why, variable, source, sink }: Race, loop?: LoopReport): Mark {
  const related = { at: source, message: `The other access: ${source.text}` };
  return { code: certain ? kind : 'possible-race', message, why, variable, loop, at: sink, related };
}

function keyOf({ line, column, endLine, endColumn }: SourceRange): string {
  return `${line}:${column}-${endLine}:${endColumn}`;
}
