import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Card } from '../../shared/controls';
import { classes } from '../../shared/format';
import { clamp } from '../../shared/geometry';
import type { Scene } from '../scene';

export function Rules({ scene: { trace, event } }: { scene: Scene }): VNode {
  const { rules } = trace.algorithm;
  const fired = new Set(event?.rules);
  const list = useRef<HTMLDListElement>(null);
  useLayoutEffect(() => {
    const box = list.current;
    const row = box?.querySelector<HTMLElement>('.handler.active');
    // Not scrollIntoView, which would move the page as well.
    if (box && row)
      box.scrollTop = clamp(box.scrollTop, row.offsetTop + row.offsetHeight - box.clientHeight, row.offsetTop);
  }, [event]);

  const handlers = [...new Set(rules.map(({ handler }) => handler))];
  return (
    <Card name="rules" title="Rules">
      <dl class="rules" ref={list}>
        {handlers.map((handler) => {
          const own = [...rules.entries()].filter(([, rule]) => rule.handler === handler);
          return (
            <div class={classes('handler', own.some(([index]) => fired.has(index)) && 'active')}>
              <dt>{handler}</dt>
              <dd>
                {own.map(([index, { text, mutated }]) => (
                  <p class="rule" aria-current={fired.has(index) ? 'step' : undefined}>
                    <code>{text}</code> {mutated && <span class="tag bad">mutated</span>}
                  </p>
                ))}
              </dd>
            </div>
          );
        })}
      </dl>
    </Card>
  );
}
