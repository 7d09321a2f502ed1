const WHOLE = new Intl.NumberFormat('en');
const MEASURED = new Intl.NumberFormat('en', { maximumSignificantDigits: 4 });
const CLOCK = new Intl.NumberFormat('en', { maximumFractionDigits: 3 });
const COARSE_CLOCK = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

/** Stands for a figure that there was nothing to measure for. */
export const DASH = '–';

export const formatCount = (value: number): string => WHOLE.format(value);
/** Four significant digits, but a large number keeps all its whole ones. */
export const formatMeasure = (value: number): string =>
  Math.abs(value) >= 10_000 ? WHOLE.format(Math.round(value)) : MEASURED.format(value);

export function formatTime(ms: number): string {
  return ms >= 10_000 ? `${CLOCK.format(ms / 1000)} s` : `${(ms >= 100 ? COARSE_CLOCK : CLOCK).format(ms)} ms`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Cuts between characters, never inside a surrogate pair. */
export function shorten(text: string, length: number): string {
  const characters = [...text];
  return characters.length <= length ? text : `${characters.slice(0, length - 1).join('')}…`;
}

export function listSome(items: string[], shown: number, total = items.length): string {
  return items.slice(0, shown).join(', ') + (total > shown ? ` and ${formatCount(total - shown)} more` : '');
}

export function classes(...names: (string | false | null | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}
