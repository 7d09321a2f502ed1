// Users' code in the page: always as text, and mostly as a way back to the editor.
import type { VNode } from 'preact';
import type { Excerpt } from '../../../server/src/protocol/loops';
import { post } from '../shared/host';
import type { ExplainRequest } from './messages';

export const send = post<ExplainRequest>;

export function reveal(...ranges: Excerpt[]): void {
  send({ type: 'reveal', ranges });
}

export function SourceLink({ at, text = at.text.trim() }: { at: Excerpt; text?: string }): VNode {
  return (
    <button class="source-link" title={`Go to line ${at.line}`} onClick={() => reveal(at)}>
      <code>{text}</code>
    </button>
  );
}

/** A sentence whose only markup is `code` in backticks. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? <code>{part}</code> : part))}</>;
}

export function linesOf(excerpts: Excerpt[]): string {
  const lines = [...new Set(excerpts.map(({ line }) => line))];
  return `${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')}`;
}

export const sentence = (text: string): string => text.replace(/\.?$/, '.');
