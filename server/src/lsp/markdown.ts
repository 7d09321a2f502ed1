// Whatever comes from a user's file passes through `code` or `prose`, so that it stays text in a hover.
import type { MarkupContent } from 'vscode-languageserver';

export function markdown(...paragraphs: string[]): MarkupContent {
  return { kind: 'markdown', value: paragraphs.filter((paragraph) => paragraph !== '').join('\n\n') };
}

/** An inline code span, fenced by more backticks than it holds. */
export function code(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  const padding = longest > 0 ? ' ' : '';
  return `${fence}${padding}${text.replace(/\s+/g, ' ').trim() || ' '}${padding}${fence}`;
}

/** A sentence whose only markup is `code` in backticks. */
export function prose(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/`([^`]+)`(?!`)|[\\`*_[\]<>#|~&!$]|:(?=\/\/)|(?<=www)\./g, (all, span) =>
      span ? code(span) : `\\${all}`,
    );
}

/** For a client that shows no Markdown. It undoes only what this file writes; code keeps its backticks. */
export function asPlainText({ value }: MarkupContent): MarkupContent {
  const plain = value
    .replace(/^\|(?::--\|)+\n|^```.*\n?/gm, '')
    .replace(
      /\\(.)|(`+).*?\2(?!`)|\*\*|&emsp;/g,
      (all, escaped, fence) => escaped ?? (fence ? all : all === '**' ? '' : ' '),
    );
  return { kind: 'plaintext', value: plain };
}

/** Hovers put no gap between columns, so each cell ends in an em space. */
export function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join('&emsp;| ')} |`;
  return [line(header), `|${':--|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}
