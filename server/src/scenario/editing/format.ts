// Formatting changes only spaces, blank lines and the case of keywords. A line with a fault stays as typed.
import { SCENARIO_LIMITS } from '../limits';
import type { ScenarioSyntax, Token } from '../syntax';
import { formatRules } from './rule-format';

interface Line {
  tokens: Token[];
  depth: number;
}

export function formatScenario({ text, tokens, problems }: ScenarioSyntax, indent = '  '): string {
  // The parser refused it whole, or gave up partway.
  if (tokens.length === 0 || problems.length >= SCENARIO_LIMITS.problems) return text;
  const lineBreak = /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
  const faulty = new Set(problems.map(({ span }) => span.line));
  const lines = linesOf(tokens);
  const widths = timeWidths(lines);

  const printed = lines.map(({ tokens, depth }, row) => {
    if (tokens.length === 0) return '';
    const asTyped = text.slice(tokens[0].start, tokens.at(-1)!.end).trimEnd();
    if (faulty.has(tokens[0].line)) return indent.repeat(depth) + asTyped;
    if (tokens[0].block) return formatRules(tokens[0].block, indent, lineBreak) + text.slice(tokens[0].end, tokens.at(-1)!.end).trimEnd();
    if (tokens[0].kind === 'raw') return reindent(asTyped, indent, lineBreak);
    return indent.repeat(depth) + printLine(tokens, widths[row]);
  });
  const kept = printed.filter((line, row) => line !== '' || Boolean(printed[row - 1]));
  return (text.startsWith('\uFEFF') ? '\uFEFF' : '') + kept.join(lineBreak).trimEnd() + lineBreak;
}

function linesOf(tokens: Token[]): Line[] {
  const lines: Line[] = [{ tokens: [], depth: 0 }];
  let depth = 0;
  for (const token of tokens) {
    const line = lines.at(-1)!;
    if (token.text === '{' || token.text === '}') depth = Math.max(0, depth + (token.text === '{' ? 1 : -1));
    if (token.text === '}' && line.tokens.length === 0) line.depth = depth;
    if (token.kind === 'newline') lines.push({ tokens: [], depth });
    else line.tokens.push(token);
  }
  return lines;
}

/** For each `at` line, the width of the longest time in its run of such lines, so that the actions line up. */
function timeWidths(lines: Line[]): number[] {
  const widths = lines.map(({ tokens: [first, time, next] }) =>
    first?.role === 'keyword' && first.text.toLowerCase() === 'at' && next?.role ? time.text.length : 0,
  );
  const widen = (row: number, from: number): void => {
    if (widths[row] > 0) widths[row] = Math.max(widths[row], widths[from]);
  };
  for (let row = 1; row < widths.length; row++) widen(row, row - 1);
  for (let row = widths.length - 2; row >= 0; row--) widen(row, row + 1);
  return widths;
}

function printLine(tokens: Token[], timeWidth: number): string {
  const pieces = tokens.map((token, i) => {
    const word = token.role === 'keyword' ? token.text.toLowerCase() : token.text.trimEnd();
    return (i > 0 ? gapBetween(tokens[i - 1], token) : '') + (i === 1 ? word.padEnd(timeWidth) : word);
  });
  return pieces.join('');
}

function gapBetween(before: Token, after: Token): string {
  if (after.kind === 'comment') return '  ';
  // Closed up, the link `1e - 2` would be a number.
  if (after.text === '-' && before.kind === 'number' && /e$/i.test(before.text)) return ' ';
  if (after.inValue && (before.text === ',' || before.text === '=')) return ' ';
  if ((before.inValue && before.text === '{') || (after.inValue && after.text === '}')) return '';
  return /^[-([/.]$/.test(before.text) || /^[-,;()\]/.]$/.test(after.text) ? '' : ' ';
}

/** A loop block is another language, so only its indentation is set. */
function reindent(block: string, indent: string, lineBreak: string): string {
  let depth = 0;
  const lines = block.split(/\r\n|\r|\n/).map((typed) => {
    const line = typed.trim();
    const level = Math.max(0, depth - Number(line.startsWith('}')));
    const [code] = line.split('#');
    depth += code.split('{').length - code.split('}').length;
    return line && indent.repeat(level) + line;
  });
  return lines.join(lineBreak);
}
