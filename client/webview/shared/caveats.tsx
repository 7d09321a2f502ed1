// What a reader must know beside a result.
import type { VNode } from 'preact';
import type { ExpectationResult } from '../../../server/src/protocol/simulation';
import { Mark, Notice, type Tone } from './controls';
import { plural } from './format';
import { inEditor, post } from './host';
import type { JobRequest } from './messages';

export const toneOf = ({ passed, undecided }: ExpectationResult): Tone =>
  passed ? 'good' : undecided ? 'unsure' : 'bad';

export function Expectation({ result }: { result: ExpectationResult }): VNode {
  const { passed, undecided, text, actual } = result;
  return (
    <>
      <Mark tone={toneOf(result)} /> <code>{text}</code>{' '}
      {passed ? 'is met' : <strong>{`${undecided ? 'is not decided' : 'is not met'}: ${actual}`}</strong>}
    </>
  );
}

export function LineLink({ line }: { line: number }): VNode {
  if (!inEditor) return <span class="muted">line {line}</span>;
  return (
    <button class="link" onClick={() => post<JobRequest>({ type: 'revealProblem', line })}>
      line {line}
    </button>
  );
}

/** Shows the first few paragraphs, and folds the rest away. */
export function Folded({ items, noun, shown = 3 }: { items: VNode[]; noun: string; shown?: number }): VNode {
  return (
    <>
      {items.slice(0, shown)}
      {items.length > shown && (
        <details>
          <summary>{plural(items.length - shown, `more ${noun}`)}</summary>
          {items.slice(shown)}
        </details>
      )}
    </>
  );
}

export function Warnings({ warnings }: { warnings: string[] }): VNode | null {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="unsure" icon="warning">
      <Folded
        noun="warning"
        shown={warnings.length > 2 ? 1 : 2}
        items={warnings.map((warning) => (
          <p>{warning}</p>
        ))}
      />
    </Notice>
  );
}

interface IgnoredProps {
  ignored: { line: number; text: string; reason?: string }[];
  link?: (line: number) => VNode | null;
}

export function Ignored({ ignored, link = (line) => <LineLink line={line} /> }: IgnoredProps): VNode | null {
  if (ignored.length === 0) return null;
  const items = ignored.map(({ line, text, reason }) => (
    <p>
      {ignored.length === 1 && 'Ignored: '}
      <code>{text}</code> {link(line)} <span class="muted">{reason}</span>
    </p>
  ));
  return (
    <Notice tone="info">
      {items.length === 1 ? (
        items
      ) : (
        <details class="ignored">
          <summary>
            Ignored: <code>{ignored.map(({ text }) => text).join('; ')}</code>
          </summary>
          {items}
        </details>
      )}
    </Notice>
  );
}
