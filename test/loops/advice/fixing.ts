import { NodeHost } from '../../../server/src/host';
import { finish, languageOfPath, LoopAnalyser } from '../../../server/src/loops';
import { applyEdits, type FixOptions, summarise } from '../../../server/src/loops/advice';

const analyser = new LoopAnalyser(new NodeHost({ wasmFolder: 'dist' }));
const fileOf = (path: string, text: string) => ({ path, text, language: languageOfPath(path)! });

/** By default teams are free, so that loops as small as a test's get their directives. */
export async function fixAll(path: string, text: string, options: FixOptions = { teamWork: 0 }) {
  const file = fileOf(path, text);
  return finish((await analyser.adviser(file.language)).fixAll(file, {}, options));
}

/** What the editor offers on these lines, each with the text that it gives. */
export async function fixesAt(path: string, text: string, line: number, endLine = line) {
  const file = fileOf(path, text);
  const { report } = (await analyser.open(file.language)).analyse(file, {});
  const fixes = finish((await analyser.adviser(file.language)).fixesAt(file, {}, report, { line, endLine }));
  return fixes.map(({ title, edits, isRestructuring }) => ({ title, isRestructuring, text: applyEdits(text, edits) }));
}

export async function transformationsAt(path: string, text: string, line: number) {
  const file = fileOf(path, text);
  const column = text.split('\n')[line - 1].search(/\S/) + 1;
  return finish((await analyser.adviser(file.language)).transformationsAt(file, {}, { line, column }));
}

export async function summaryOf(files: Record<string, string>) {
  const works = [];
  for (const [path, text] of Object.entries(files)) {
    const file = fileOf(path, text);
    works.push(finish((await analyser.adviser(file.language)).workOf(file, {}, path)));
  }
  return summarise(works, 'estimate');
}

/** Reads a listing whose first column is `+` on the lines that a fix adds, and `-` on those that it removes. */
export function versionsOf(diff: string) {
  const lines = diff.replace(/^\n/, '').trimEnd().split('\n');
  const without = (sign: string) => lines.flatMap((line) => (line[0] === sign ? [] : `${line.slice(1)}\n`)).join('');
  return { before: without('+'), after: without('-') };
}

/** Each change to the code that the editor offers anywhere in the file. */
export async function everyEdit(path: string, text: string) {
  const offered = [];
  for (const [at, line] of text.split('\n').entries())
    if (/^\W*(?:for|do)\b/i.test(line)) offered.push(...(await fixesAt(path, text, at + 1)));
  return offered.filter(
    ({ title, isRestructuring }) => !isRestructuring && !/^(?:Ignore|State|Add restrict)/.test(title),
  );
}
