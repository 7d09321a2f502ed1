import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { RuleDeclaration } from '../../../../server/src/protocol/trace';
import { Card } from '../../shared/controls';
import { classes } from '../../shared/format';
import { clamp } from '../../shared/geometry';
import { inEditor, post } from '../../shared/host';
import type { ReplayContext } from '../context';
import type { ReplayRequest } from '../messages';

/** Two lines of what comes before and after stay in view. */
const MARGIN = 36;

function headingOf({ origin, source, handler }: RuleDeclaration): string {
  return { scenario: 'In the scenario', file: source, library: `${source}, from the library`, summary: handler }[
    origin
  ];
}

/** The algorithm's own text, with the lines that the last event ran. */
export function Rules({ context: { trace, event } }: { context: ReplayContext }): VNode {
  const { rules } = trace.algorithm;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = list.current;
    const rows = [...(box?.querySelectorAll<HTMLElement>('[aria-current]') ?? [])];
    if (!box || rows.length === 0) return;
    // Not scrollIntoView, which would move the page as well.
    const [first, last] = [rows[0], rows.at(-1)!];
    const lowest = last.offsetTop + last.offsetHeight + MARGIN - box.clientHeight;
    box.scrollTop = Math.min(clamp(box.scrollTop, lowest, Infinity), first.offsetTop - MARGIN);
  }, [event?.rules]);
  const lines = useMemo(() => {
    const ran = new Set(event?.rules);
    return rules.map((rule, index) => (
      <>
        {(index === 0 || headingOf(rule) !== headingOf(rules[index - 1])) && <h3>{headingOf(rule)}</h3>}
        <Line rule={rule} index={index} hasRun={ran.has(index)} />
      </>
    ));
  }, [trace, event?.rules]);
  return (
    <Card name="rules" title="Rules">
      <div class="rules" ref={list}>
        {lines}
      </div>
    </Card>
  );
}

function Line({ rule, index, hasRun }: { rule: RuleDeclaration; index: number; hasRun: boolean }): VNode {
  const { text, line, origin, mutated } = rule;
  const indent = text.search(/\S|$/);
  return (
    <p class={classes('rule', /^\s*#/.test(text) && 'muted')} aria-current={hasRun ? 'step' : undefined}>
      <button
        class="line-number"
        title={inEditor ? 'Show this line in the editor' : undefined}
        disabled={!inEditor || origin === 'summary'}
        tabIndex={hasRun ? 0 : -1}
        onClick={() => post<ReplayRequest>({ type: 'revealRule', rule: index })}
      >
        {origin === 'summary' ? '' : line}
      </button>
      {/* A line that wraps goes on further in than it began. */}
      <code style={{ paddingLeft: `${indent + 2}ch` }}>{text.trim()}</code>
      {mutated && <span class="tag bad">mutated</span>}
    </p>
  );
}
