import type { DeclarationSyntax } from '../../rules';
import type { ScenarioSyntax, Span, Statement } from '../syntax';

export interface OutlineItem {
  label: string;
  kind: 'setting' | 'site' | 'event' | 'expectation' | 'block' | 'variable' | 'message' | 'algorithm';
  span: Span;
  children: OutlineItem[];
}

const LONGEST_LABEL = 80;
const KINDS: Partial<Record<Statement['kind'], OutlineItem['kind']>> = {
  at: 'event',
  expect: 'expectation',
  steps: 'block',
  state: 'block',
  loop: 'block',
};
const DECLARATIONS: Partial<Record<DeclarationSyntax['kind'], OutlineItem['kind']>> = {
  var: 'variable',
  timer: 'variable',
  message: 'message',
  handler: 'event',
  property: 'expectation',
  procedure: 'block',
  relation: 'block',
  mutation: 'algorithm',
};

/** The statements, with the sites, the steps and the declarations beneath theirs. */
export function outlineOf({ text, statements }: ScenarioSyntax): OutlineItem[] {
  const item = (kind: OutlineItem['kind'], span: Span, children: OutlineItem[] = []): OutlineItem => {
    const [firstLine] = text.slice(span.start, Math.min(span.end, span.start + LONGEST_LABEL)).split(/[\r\n]/);
    return { label: firstLine.replace(/\s+/g, ' ').replace(/ ?\{$/, ''), kind, span, children };
  };
  const declared = (declaration: DeclarationSyntax): OutlineItem => {
    const { start, end, line } = declaration.span;
    const inner = declaration.kind === 'mutation' ? declaration.declarations.map(declared) : [];
    const whole = item(DECLARATIONS[declaration.kind] ?? 'setting', { start, end, line }, inner);
    const body = { var: / ?:?=/, property: / ?[":]/ }[declaration.kind as string] ?? / ?\{/;
    return { ...whole, label: whole.label.split(body)[0] };
  };
  return statements.map((statement) => {
    if (statement.kind === 'definition') {
      const whole = item('algorithm', statement.span, statement.block.declarations.map(declared));
      return { ...whole, label: whole.label.split(/ ?\{/)[0] };
    }
    const sites = statement.kind === 'sites' ? statement.names.map(({ span }) => item('site', span)) : [];
    const steps = statement.kind === 'steps' ? statement.steps.map(({ span }) => item('event', span)) : [];
    return item(KINDS[statement.kind] ?? 'setting', statement.span, [...sites, ...steps]);
  });
}
