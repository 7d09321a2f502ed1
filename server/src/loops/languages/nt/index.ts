// The loop blocks of a .nt scenario. Each is a routine of its own, so a file may hold several exercises.
import type { PlacedRoutine, Problem, Semantics } from '../../ir';
import { visit } from '../../ir/traverse';
import type { FrontEnd, Reader } from '../front-end';
import { loopBlocks, type Token } from './blocks';
import { lowerLoop } from './lower';
import { parseLoop } from './parser';

export { KEYWORDS } from './blocks';
export { FUNCTIONS } from './lower';
export { COMPARISON_LEVEL, levelOf, PRECEDENCE } from './syntax';

const MAX_PROBLEMS = 100;
const MAX_TOKENS = 20_000;

const SEMANTICS: Semantics = {
  wholeObjectReferences: true,
  noInteriorPointers: true,
  typedAliasing: false,
  caseInsensitive: false,
  innerIndicesPrivate: true,
  subscripts: 'brackets',
};

export const ntReader: Reader = {
  read({ text }) {
    const problems: Problem[] = [];
    const routines = loopBlocks(text).flatMap((block) => readBlock(block, problems));
    return { semantics: SEMANTICS, routines, problems: problems.slice(0, MAX_PROBLEMS), dependencies: [] };
  },
};

export const ntFrontEnd: FrontEnd = async () => () => ntReader;

function readBlock(block: Token[], problems: Problem[]): PlacedRoutine[] {
  const [{ start: origin, end }] = block;
  if (block.length > MAX_TOKENS) {
    const message = `A loop block has at most ${MAX_TOKENS.toLocaleString('en')} words and signs.`;
    problems.push({ kind: 'limit', message, span: { start: origin, end } });
    return [];
  }
  const tokens = block.map((token) => ({ ...token, start: token.start - origin, end: token.end - origin }));
  const { loop, faults } = parseLoop(tokens);
  const body = lowerLoop(loop, faults);
  for (const { message, span } of faults.sort((a, b) => a.span.start - b.span.start))
    problems.push({ kind: 'syntax', message, span: { start: origin + span.start, end: origin + span.end } });
  visit(body, {
    statement(node) {
      if (node.kind !== 'loop') return;
      node.directiveObstacle = 'A scenario takes no directives.';
      // A fault outside a loop may hide a test or a bound that its verdict would rest on.
      if (faults.length > 0) node.unreadable = 'Its block has an error.';
    },
  });
  return [{ routine: { id: `loop@${origin}`, name: 'loop', parameters: [], body, length: loop.span.end }, origin }];
}
