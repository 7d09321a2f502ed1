// Formats an `algorithm` block. Its line breaks stay, since they end statements; only indentation and spaces change.
import type { AlgorithmSyntax, DeclarationSyntax, RuleToken, StatementSyntax } from '../../rules';

const SPACED = /^(:=|[<>!=]=?|->|[+*/])$/;
/** After one of these, a brace opens a set and not a block. */
export const BEFORE_OPERAND = /^(:=|=|!=|\(|,|[-+*]|in|to|subset|then)$/;
const HUGS_LEFT = /^([,;:)\]?.]|\.\.)$/;
const HUGS_RIGHT = /^([([.]|\.\.)$/;

/** Where each declaration and statement starts. Any other line goes on with the one above. */
function startsOf(items: (DeclarationSyntax | StatementSyntax)[]): number[] {
  return items.flatMap((item) => [
    item.span.start,
    ...startsOf(
      'declarations' in item
        ? item.declarations
        : 'body' in item
          ? item.body
          : 'then' in item
            ? [...item.then, ...item.otherwise]
            : [],
    ),
  ]);
}

export function formatRules(
  { tokens, declarations, problems, span }: AlgorithmSyntax,
  indent: string,
  lineBreak: string,
): string {
  const { text } = span.source;
  if (problems.length > 0) return text.slice(span.start, span.end).trimEnd();
  const starts = new Set([span.start, ...startsOf(declarations)]);
  let depth = 0;
  const pieces = tokens.map((token, at) => {
    const previous: RuleToken | undefined = tokens[at - 1];
    const written = text.slice(token.start, token.end).trimEnd();
    if (token.text === '}') depth--;
    const isElse =
      token.text === 'else' && tokens.slice(0, at).findLast(({ kind }) => kind !== 'comment')?.text === '}';
    const continues =
      !starts.has(token.start) &&
      !isElse &&
      token.kind !== 'comment' &&
      token.text !== '}' &&
      (token.text !== '{' || BEFORE_OPERAND.test(previous?.text ?? ''));
    const level = depth + Number(continues);
    if (token.text === '{') depth++;
    if (!previous) return written;
    const breaks = Math.min(2, token.line - previous.line);
    return (breaks > 0 ? lineBreak.repeat(breaks) + indent.repeat(level) : gapBetween(previous, token)) + written;
  });
  return pieces.join('');
}

/** A space beside `-` or a brace stays as typed: `no-revisit` is one name, and `{j}` is a set. */
function gapBetween(before: RuleToken, after: RuleToken): string {
  const typed = before.source.text.slice(before.end, after.start);
  if (after.kind === 'comment') return typed || '  ';
  if (SPACED.test(before.text) || SPACED.test(after.text)) return ' ';
  if (HUGS_LEFT.test(after.text) || HUGS_RIGHT.test(before.text)) return '';
  const opensBlock = after.text === '{' && before.text !== '{';
  return typed !== '' || /^[,;:]$/.test(before.text) || opensBlock || (before.text === '}' && after.kind === 'word')
    ? ' '
    : '';
}
