// Names have no declared type: one holds whole numbers unless something that may be a fraction is assigned to it.
import type { Clause, Term } from './syntax';

const KEEP_FRACTIONS = ['+', '-', '*', '%'];

export const isWholeNumber = (text: string): boolean => /^\d+$/.test(text);

export function fractionalNames(body: Clause[]): Set<string> {
  const assignments = assignmentsIn(body);
  const names = new Set<string>();
  for (let known = -1; known < names.size;) {
    known = names.size;
    for (const { target, operator, value } of assignments)
      if (operator === '/' || mayBeFraction(value, names)) names.add(target.name.text);
  }
  return names;
}

function assignmentsIn(body: Clause[]): (Clause & { kind: 'assign' })[] {
  return body.flatMap((clause) => {
    if (clause.kind === 'loop') return assignmentsIn(clause.body);
    if (clause.kind === 'if') return assignmentsIn([...clause.then, ...clause.otherwise]);
    return clause.kind === 'assign' ? [clause] : [];
  });
}

function mayBeFraction(term: Term, names: Set<string>): boolean {
  const any = (...terms: Term[]): boolean => terms.some((part) => mayBeFraction(part, names));
  switch (term.kind) {
    case 'number':
      return !isWholeNumber(term.text);
    case 'reference':
      return names.has(term.name.text);
    case 'unary':
      return term.operator === '-' && any(term.operand);
    case 'binary':
      return term.operator === '/' || (KEEP_FRACTIONS.includes(term.operator) && any(term.left, term.right));
    case 'select':
      return any(term.then, term.otherwise);
    case 'call': {
      const name = term.name.text.toLowerCase();
      return name === 'pow' || (['min', 'max', 'abs', 'mod'].includes(name) && any(...term.operands));
    }
  }
}
