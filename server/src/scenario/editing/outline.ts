import type { ScenarioSyntax, Span, Statement } from '../syntax';

export interface OutlineItem {
  label: string;
  kind: 'setting' | 'site' | 'event' | 'expectation' | 'block';
  span: Span;
  children: OutlineItem[];
}

const LONGEST_LABEL = 80;
const KINDS: Partial<Record<Statement['kind'], OutlineItem['kind']>> = {
  at: 'event',
  expect: 'expectation',
  steps: 'block',
  loop: 'block',
};

/** The statements, with the sites and the steps beneath theirs. */
export function outlineOf({ text, statements }: ScenarioSyntax): OutlineItem[] {
  const item = (kind: OutlineItem['kind'], span: Span, children: OutlineItem[] = []): OutlineItem => {
    const [firstLine] = text.slice(span.start, Math.min(span.end, span.start + LONGEST_LABEL)).split(/[\r\n]/);
    return { label: firstLine.replace(/\s+/g, ' ').replace(/ ?\{$/, ''), kind, span, children };
  };
  return statements.map((statement) => {
    const sites = statement.kind === 'sites' ? statement.names.map(({ span }) => item('site', span)) : [];
    const steps = statement.kind === 'steps' ? statement.steps.map(({ span }) => item('event', span)) : [];
    return item(KINDS[statement.kind] ?? 'setting', statement.span, [...sites, ...steps]);
  });
}
