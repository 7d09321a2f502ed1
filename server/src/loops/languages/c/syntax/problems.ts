import type { Problem, Span } from '../../../ir';
import { firstError, MAX_NESTING, TOO_DEEP } from './tree';
import type { Entry, Unit } from './units';

/** What did not parse in the file itself: the first error of each declaration. */
export function syntaxProblems(entries: Entry[]): Problem[] {
  const problems: Problem[] = [];
  let namespaces = 0;
  for (const entry of entries) {
    if (entry.kind === 'open') namespaces++;
    else if (entry.kind === 'close') {
      const { start, end } = entry.token;
      if (namespaces > 0) namespaces--;
      else if (entry.own)
        problems.push({ kind: 'syntax', message: 'This brace closes nothing.', span: { start, end } });
    } else if (entry.unit.chunk.own) {
      const problem = problemIn(entry.unit);
      const shifted = ({ start, end }: Span): Span => ({ start: start + entry.shift, end: end + entry.shift });
      if (problem) problems.push({ ...problem, span: shifted(problem.span) });
    }
  }
  return problems;
}

function problemIn({ root, tokens, chunk, attributes }: Unit): Problem | undefined {
  // Explicit instantiations declare nothing, and the grammar knows only some of them.
  const isInstantiation = attributes.some(({ name }) => name === 'instantiation');
  if (tokens.length === 0 || isInstantiation) return undefined;
  if (chunk.unfinished) {
    const opened = tokens.findIndex(({ text }) => text === '{');
    const message =
      opened < 0 ? 'This declaration is not finished.' : 'A brace is missing between here and the next declaration.';
    return { kind: 'syntax', message, span: tokens[Math.max(opened, 0)] };
  }
  if (root.broken) {
    const error = firstError(root);
    const span = tokens[error.first];
    if (error.type === TOO_DEEP)
      return { kind: 'limit', message: `This code nests more than ${MAX_NESTING} deep, and is not read.`, span };
    const isMissing = error.type !== 'ERROR' && !error.named;
    return {
      kind: 'syntax',
      message: isMissing
        ? `\`${error.type}\` is missing here.`
        : `The code at \`${span.text.slice(0, 30)}\` does not parse.`,
      span,
    };
  }
  const stray = root.children.find(({ type }) => type.endsWith('_statement') && type !== 'expression_statement');
  return stray && { kind: 'syntax', message: 'This statement is outside any function.', span: tokens[stray.first] };
}
