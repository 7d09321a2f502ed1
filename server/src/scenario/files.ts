// The files that `use` brings in. Each is known by its path from the scenario's folder, with `/` between the parts.
import { SCENARIO_LIMITS } from './limits';
import { parseScenario } from './parser';
import type { ScenarioSyntax, StatementOf } from './syntax';

export type Files = Record<string, string>;

/** The path of what a `use` names, given that of the file it stands in. */
export function usedPath(written: string, from = ''): string {
  const path = written.replaceAll('\\', '/');
  if (/^(\/|[a-z]:\/)/i.test(path)) return path;
  const parts = from.split('/').slice(0, -1);
  for (const part of path.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return parts.join('/');
}

export interface UsedFile {
  path: string;
  /** The scenario's own `use` that led to it. */
  via: StatementOf<'use'>;
  /** Undefined if it could not be read. */
  syntax: ScenarioSyntax | undefined;
}

/** Nearest first, each once, and one more than the limit at most. */
export function usedFiles(syntax: ScenarioSyntax, read: (path: string) => string | undefined): UsedFile[] {
  const found = new Map<string, UsedFile>();
  const follow = ({ statements }: ScenarioSyntax, user?: UsedFile): void => {
    for (const statement of statements) {
      if (statement.kind !== 'use') continue;
      const path = usedPath(statement.path.value, user?.path);
      if (found.has(path) || found.size > SCENARIO_LIMITS.files) continue;
      const text = read(path);
      found.set(path, {
        path,
        via: user?.via ?? statement,
        syntax: text === undefined ? undefined : parseScenario(text, path),
      });
    }
  };
  follow(syntax);
  for (const file of found.values()) if (file.syntax) follow(file.syntax, file);
  return [...found.values()];
}

/** Reads all that a scenario uses. `read` gives undefined for a file that is not there. */
export function gatherFiles(text: string, read: (path: string) => string | undefined): Files {
  if (!/^\s*use\b/im.test(text)) return {};
  return Object.fromEntries(
    usedFiles(parseScenario(text), read).flatMap(({ path, syntax }) => (syntax ? [[path, syntax.text]] : [])),
  );
}
