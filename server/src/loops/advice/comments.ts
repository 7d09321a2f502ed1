import type { LoopLanguage } from '../../protocol/loops';
import { inWords } from '../analysis';
import { during } from '../analysis/model/routine-model';
import type { Fix, Proposal } from './proposal';
import { refuse } from './refusal';
import type { SourceLoop } from './program/source-loop';
import { type Edit, insertion } from './text/edits';
import type { Source } from './text/source';

const OPENERS: Partial<Record<LoopLanguage, string>> = { fortran: '!', python: '#', nt: '#' };

/** What may end a comment or a string that began on an earlier line. */
const CLOSER = /\*\/|["'`]/;

/** Puts `tokenloop:` comments, one a line, where they speak of the loop at `offset`. */
export function commentsFor(source: Source, offset: number, contents: string[]): Edit {
  const opener = OPENERS[source.language];
  // C89 has no `//`.
  const isBlock = source.language === 'c' && source.text.includes('/*') && !source.text.includes('//');
  const comment = (content: string): string =>
    isBlock ? `/* tokenloop: ${content} */` : `${opener ?? '//'} tokenloop: ${content}`;
  const indent = source.isFixedForm ? '' : source.indentAt(offset);
  const lines = contents.map((content) => indent + comment(content));
  const { start, end } = source.lineAround(offset);
  const mayStartInside = CLOSER.test(source.textBefore(offset));
  if (mayStartInside && !opener) return source.linesBefore(offset, lines);
  // In Python, no comment may stand between the parts of a continued line.
  const isContinued = opener === '#' && (mayStartInside || /\\\r?\n$/.test(source.text.slice(0, start).slice(-3)));
  if (!isContinued) return source.linesBefore(start, lines);
  if (/[#\\]|"""|'''/.test(source.text.slice(offset, end))) refuse('Its line has no room for a comment.');
  return insertion(end, `  ${comment(contents.join('; ').replaceAll('; assume', ';'))}`);
}

/** States the conditions of a `conditional` loop. */
export function assumptions(loop: SourceLoop): Proposal[] {
  const { verdict, conditions, race } = loop.findings;
  const facts = conditions.flatMap(({ fact }) => fact ?? []);
  const isSettled = race === 'none' || race === 'proven';
  if (verdict !== 'conditional' || isSettled || facts.length < conditions.length) return [];
  const contents = facts.map((fact) => `assume ${fact}`);
  return [
    {
      title: `State that ${inWords(conditions)}`,
      edits: [commentsFor(loop.routine.source, loop.offset, contents)],
      loop,
      succeeds: ([moved]) => moved.findings.verdict === 'parallel',
    },
  ];
}

/** The functions that the loop calls, itself or through others, and whose bodies are out of view. */
export function unseenCalls({ instance }: SourceLoop): string[] {
  const names = during(instance.trace.obstacles, instance).flatMap(
    ({ reason }) => /assume pure\((.+?)\)/.exec(reason)?.[1] ?? [],
  );
  return [...new Set(names)];
}

/** States that those functions change nothing. */
export function purity(loop: SourceLoop): Proposal {
  const names = unseenCalls(loop);
  if (names.length === 0) refuse('No call is in its way.');
  return {
    title: `State that ${names.join(' and ')} ${names.length > 1 ? 'are' : 'is'} pure (writes nothing, and reads only its arguments)`,
    edits: [commentsFor(loop.source, loop.offset, [`assume pure(${names.join(', ')})`])],
    loop,
    succeeds: ([{ findings }]) => findings.verdict === 'parallel' || findings.verdict === 'conditional',
  };
}

/** Turns off one code, or without one all of them, for the loop at `offset`. */
export function ignoring(source: Source, offset: number, code?: string): Fix {
  return {
    title: code ? `Ignore ${code} in this loop` : 'Ignore this loop',
    edits: [commentsFor(source, offset, [code ? `ignore ${code}` : 'ignore'])],
  };
}
