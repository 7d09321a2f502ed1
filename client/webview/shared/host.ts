// A view's link to the panel that holds it.
import { useEffect, useState } from 'preact/hooks';
import type { ReadyRequest } from './messages';

interface EditorApi {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
}
declare const acquireVsCodeApi: (() => EditorApi) | undefined;

const editor = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : null;
const memory = editor?.getState() ?? {};

/** False in an exported page. */
export const inEditor = editor !== null;

export function post<Request extends { type: string }>(request: Request): void {
  editor?.postMessage(request);
}

/** The state that the panel has posted so far; null until it first answers. */
export function usePanelState<State>(): State | null {
  const [state, setState] = useState<State | null>(null);
  useEffect(() => {
    const merge = ({ data }: MessageEvent<string>): void =>
      setState((earlier) => ({ ...earlier, ...(JSON.parse(data) as State) }));
    addEventListener('message', merge);
    post<ReadyRequest>({ type: 'ready' });
    return () => removeEventListener('message', merge);
  }, []);
  return state;
}

export function recall<T>(key: string): T | undefined {
  return memory[key] as T | undefined;
}

/** The editor unloads a hidden view; what is remembered survives that. */
export function remember(key: string, value: unknown): void {
  memory[key] = value;
  editor?.setState(memory);
}

export function useRemembered<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(recall<T>(key));
  const store = (next: T): void => {
    remember(key, next);
    setValue(next);
  };
  return [value ?? initial, store];
}
