import type { FileReport } from '../protocol/loops';

/** `{ "files": [...] }`: indented on a terminal, else a file a line. */
export async function* loopsAsJson(reports: AsyncIterable<FileReport>): AsyncIterable<string> {
  const indent = process.stdout.isTTY ? 2 : undefined;
  let separator = '';
  yield '{"files":[\n';
  for await (const report of reports) {
    yield `${separator}${JSON.stringify(report, null, indent)}\n`;
    separator = ',';
  }
  yield ']}\n';
}
