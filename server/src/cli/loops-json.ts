import type { FileReport, LoopReport } from '../protocol/loops';

/** A large loop rules out thousands of pairs, which would be nine tenths of a project's report. */
const MAX_INDEPENDENT = 10;

function trimmed(loop: LoopReport): LoopReport & { independentOmitted?: true } {
  const { independent } = loop;
  if (independent.length <= MAX_INDEPENDENT) return loop;
  return { ...loop, independent: independent.slice(0, MAX_INDEPENDENT), independentOmitted: true };
}

/** `{ "files": [...] }`: indented on a terminal, else a file a line. */
export async function* loopsAsJson(reports: AsyncIterable<FileReport>): AsyncIterable<string> {
  const indent = process.stdout.isTTY ? 2 : undefined;
  let separator = '';
  yield '{"files":[\n';
  for await (const report of reports) {
    yield `${separator}${JSON.stringify({ ...report, loops: report.loops.map(trimmed) }, null, indent)}\n`;
    separator = ',';
  }
  yield ']}\n';
}
