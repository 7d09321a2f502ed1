import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Explanation, SHOWN } from '../../../server/src/protocol/explain';
import { Button } from '../shared/controls';
import { clamp } from '../shared/geometry';
import { send } from './source';

export function Sizes({ sizes, isResized }: { sizes: Explanation['sizes']; isResized: boolean }): VNode {
  return (
    <div class="sizes" role="group" aria-label="Sizes">
      {sizes.map(({ name, value }) => (
        <Size key={name} name={name} value={value} />
      ))}
      {isResized && (
        <Button label="Reset sizes" icon="rerun" look="icon" onClick={() => send({ type: 'resetSizes' })} />
      )}
    </div>
  );
}

/** It keeps what was typed or clicked until the picture catches up. */
function Size({ name, value }: { name: string; value: number }): VNode {
  const [text, setText] = useState(`${value}`);
  useEffect(() => setText(`${value}`), [value]);
  const [least, most] = name === SHOWN.name ? [SHOWN.least, SHOWN.most] : [-Infinity, Infinity];
  const typed = text.trim() !== '' && Number.isSafeInteger(Number(text)) ? Number(text) : value;
  const choose = (wanted: number): void => {
    const allowed = clamp(wanted, least, most);
    setText(`${allowed}`);
    send({ type: 'resize', name, value: allowed });
  };
  return (
    <div class="size">
      {name === SHOWN.name ? <span class="muted">{name}</span> : <code>{name}</code>}
      <span class="stepper">
        <Button
          label={`Decrease ${name}`}
          icon="minus"
          look="icon"
          disabled={typed <= least}
          onClick={() => choose(typed - 1)}
        />
        <input
          type="number"
          aria-label={name}
          value={text}
          style={{ width: `${Math.max(2, text.length) + 1}ch` }}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          onChange={({ currentTarget }) =>
            choose(Number.isSafeInteger(currentTarget.valueAsNumber) ? currentTarget.valueAsNumber : value)
          }
        />
        <Button
          label={`Increase ${name}`}
          icon="plus"
          look="icon"
          disabled={typed >= most}
          onClick={() => choose(typed + 1)}
        />
      </span>
    </div>
  );
}
