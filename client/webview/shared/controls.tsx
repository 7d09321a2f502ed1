import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { classes } from './format';
import { useRemembered } from './host';
import { Icon, type IconName } from './icons';

interface ButtonProps {
  label: string;
  onClick: () => void;
  icon?: IconName;
  /** `icon` shows the label as a tooltip only. */
  look?: 'primary' | 'plain' | 'icon' | 'round';
  shortcut?: string;
  disabled?: boolean;
  pressed?: boolean;
}

export function Button({ label, onClick, icon, look = 'plain', shortcut, disabled, pressed }: ButtonProps): VNode {
  return (
    <button
      class={`button ${look}-button`}
      aria-label={label}
      aria-pressed={pressed}
      title={shortcut ? `${label} (${shortcut})` : label}
      disabled={disabled}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {(look === 'plain' || look === 'primary') && <span>{label}</span>}
    </button>
  );
}

interface ZoomProps {
  /** From 0 to `levels` - 1. */
  level: number;
  levels: number;
  onChange: (level: number) => void;
}

export function Zoom({ level, levels, onChange }: ZoomProps): VNode {
  return (
    <>
      <Button label="Zoom out" icon="minus" look="icon" disabled={level === 0} onClick={() => onChange(level - 1)} />
      <Button
        label="Zoom in"
        icon="plus"
        look="icon"
        disabled={level === levels - 1}
        onClick={() => onChange(level + 1)}
      />
    </>
  );
}

interface ToggleProps<T> {
  label: string;
  options: readonly T[];
  value: T;
  onChange: (value: T) => void;
}

export function Toggle<T extends string>({ label, options, value, onChange }: ToggleProps<T>): VNode {
  return (
    <div class="toggle" role="group" aria-label={label}>
      {options.map((option) => (
        <button aria-pressed={option === value} onClick={() => onChange(option)}>
          {option}
        </button>
      ))}
    </div>
  );
}

interface TogglesProps<T> {
  label: string;
  options: { value: T; label: string; hint?: string }[];
  values: T[];
  onChange: (values: T[]) => void;
}

/** Any number of the options may be on. */
export function Toggles<T>({ label, options, values, onChange }: TogglesProps<T>): VNode {
  const flip = (value: T): T[] =>
    values.includes(value) ? values.filter((other) => other !== value) : [...values, value];
  return (
    <div class="toggle several" role="group" aria-label={label}>
      {options.map(({ value, label, hint }) => (
        <button aria-pressed={values.includes(value)} title={hint} onClick={() => onChange(flip(value))}>
          {label}
        </button>
      ))}
    </div>
  );
}

interface PopoverProps {
  label: string;
  icon: IconName;
  children: ComponentChildren;
}

/** A button in the page's header that opens a box below it. A click anywhere closes the box. */
export function Popover({ label, icon, children }: PopoverProps): VNode {
  const id = useId();
  return (
    <>
      <button class="button icon-button" popovertarget={id} aria-label={label} title={label}>
        <Icon name={icon} />
      </button>
      <div id={id} class="popover" popover="auto" onClick={(event) => event.currentTarget.hidePopover()}>
        <h2>{label}</h2>
        {children}
      </div>
    </>
  );
}

interface CardProps {
  /** Also the name of its exported figure. */
  name: string;
  title: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** A titled section that folds away. */
export function Card({ name, title, tools, children }: CardProps): VNode {
  const [open, setOpen] = useRemembered(`card.${name}`, true);
  return (
    <section class={classes('card', !open && 'folded')} data-card={name} aria-label={title}>
      <header>
        <h2>
          <button aria-expanded={open} onClick={() => setOpen(!open)}>
            <Icon name="down" />
            {title}
          </button>
        </h2>
        {open && <div class="tools">{tools}</div>}
      </header>
      {open && children}
    </section>
  );
}

export type Tone = 'good' | 'bad' | 'unsure' | 'info';
export const TONE_ICONS: Record<Tone, IconName> = { good: 'check', bad: 'cross', unsure: 'question', info: 'info' };

/** An outcome, told by shape as well as by colour. */
export function Mark({ tone, children }: { tone: Tone; children?: ComponentChildren }): VNode {
  return (
    <span class={`mark ${tone}`}>
      <Icon name={TONE_ICONS[tone]} />
      {children}
    </span>
  );
}

interface NoticeProps {
  tone: Tone;
  icon?: IconName;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Notice({ tone, icon, actions, children }: NoticeProps): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name={icon ?? (tone === 'bad' ? 'warning' : TONE_ICONS[tone])} />
      <div class="notice-text">{children}</div>
      {actions && <div class="tools">{actions}</div>}
    </div>
  );
}

/** The page's verdict. */
export function Banner({ tone, title, children }: { tone: Tone; title: string; children: ComponentChildren }): VNode {
  return (
    <section class={`verdict ${tone}`} role="status" aria-label="Verdict">
      <span class="seal">
        <Icon name={TONE_ICONS[tone]} />
      </span>
      <div>
        <h2>{title}</h2>
        {children}
      </div>
    </section>
  );
}

interface PageHeaderProps {
  title: string;
  facts?: (string | false | null)[];
  children?: ComponentChildren;
}

export function PageHeader({ title, facts = [], children }: PageHeaderProps): VNode {
  return (
    <header class="page-header">
      <div class="heading">
        <h1>{title}</h1>
        <p class="muted">{facts.filter(Boolean).join(' · ')}</p>
      </div>
      <div class="tools">{children}</div>
    </header>
  );
}

export function Stat({ label, hint, children }: { label: string; hint?: string; children: ComponentChildren }): VNode {
  return (
    <div class="stat" title={hint}>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}
