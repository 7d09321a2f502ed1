import type { LoopLanguage } from '../../protocol/loops';
import type { Fix, Proposal } from './proposal';
import type { Site } from './site';
import { type Edit, insertion } from './text/edits';
import type { Source } from './text/source';

const OPENERS: Partial<Record<LoopLanguage, string>> = { fortran: '!', python: '#', nt: '#' };

/** Puts `tokenloop:` comments, one a line, above the line of the loop at `offset`. */
function commentsAbove(source: Source, offset: number, contents: string[]): Edit {
  const indent = source.isFixedForm ? '' : source.indentAt(offset);
  // C89 has no `//`.
  const isBlock = source.language === 'c' && source.text.includes('/*') && !source.text.includes('//');
  const lines = contents.map((content) =>
    isBlock ? `/* tokenloop: ${content} */` : `${OPENERS[source.language] ?? '//'} tokenloop: ${content}`,
  );
  return insertion(
    source.lineAround(offset).start,
    lines.map((line) => indent + line + source.lineEndAt(offset)).join(''),
  );
}

/** States the conditions of a `conditional` loop. */
export function assumptions(site: Site): Proposal[] {
  const { verdict, conditions, race } = site.findings;
  const facts = conditions.flatMap(({ fact }) => fact ?? []);
  const isSettled = race === 'none' || race === 'proven';
  if (verdict !== 'conditional' || isSettled || facts.length < conditions.length) return [];
  const contents = facts.map((fact) => `assume ${fact}`);
  return [
    {
      title: `State that ${conditions.map(({ text }) => text).join(', and ')}`,
      edits: [commentsAbove(site.scene.source, site.offset, contents)],
      site,
      succeeds: (after) => after.verdict === 'parallel',
    },
  ];
}

/** Turns off one code, or without one all of them, for the loop at `offset`. */
export function ignoring(source: Source, offset: number, code?: string): Fix {
  return {
    title: code ? `Ignore ${code} in this loop` : 'Ignore this loop',
    edits: [commentsAbove(source, offset, [code ? `ignore ${code}` : 'ignore'])],
  };
}
