import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ArtifactLocation, Invocation, Location, Notification, Result, Tool } from 'sarif';
import { version } from '../../../package.json';
import { LOOP_CODES, type Mark, marksOf } from '../protocol/loop-marks';
import type { FileReport, SourceRange } from '../protocol/loops';
import { EXIT } from './exit';
import { fingerprinter } from './loops-baseline';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const ROOT = '%SRCROOT%';
const LEVELS = { error: 'error', warning: 'warning', information: 'note', hint: 'note' } as const;
const CODES = Object.keys(LOOP_CODES);

const TOOL: Tool = {
  driver: {
    name: 'tokenloop',
    semanticVersion: version,
    rules: Object.entries(LOOP_CODES).map(([id, { level, summary }]) => ({
      id,
      shortDescription: { text: summary },
      defaultConfiguration: { level: LEVELS[level] },
    })),
  },
};

/** SARIF 2.1.0: one run, with a result a line for each mark that the editor would show. */
export async function* loopsAsSarif(reports: AsyncIterable<FileReport>): AsyncIterable<string> {
  const originalUriBaseIds = { [ROOT]: { uri: pathToFileURL(process.cwd() + sep).href } };
  const run = JSON.stringify({ tool: TOOL, columnKind: 'utf16CodeUnits', originalUriBaseIds });
  yield `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[${run.slice(0, -1)},"results":[\n`;
  const notifications: Notification[] = [];
  let separator = '';
  for await (const report of reports) {
    const artifact = artifactOf(report.path);
    const fingerprintsOf = fingerprinter(report);
    for (const mark of marksOf(report)) {
      yield `${separator}${JSON.stringify({ ...resultOf(mark, artifact), partialFingerprints: fingerprintsOf(mark) })}\n`;
      separator = ',';
    }
    for (const problem of report.problems)
      notifications.push({
        level: 'note',
        message: messageOf(problem.message),
        locations: [locationOf(artifact, problem)],
      });
  }
  const invocation: Invocation = {
    executionSuccessful: process.exitCode !== EXIT.badInput,
    toolExecutionNotifications: notifications,
  };
  yield `],"invocations":[${JSON.stringify(invocation)}]}]}\n`;
}

function resultOf({ code, message, at, related }: Mark, artifact: ArtifactLocation): Result {
  return {
    ruleId: code,
    ruleIndex: CODES.indexOf(code),
    level: LEVELS[LOOP_CODES[code].level],
    message: messageOf(message),
    locations: [locationOf(artifact, at)],
    relatedLocations: [{ id: 1, ...locationOf(artifact, related.at), message: messageOf(related.message) }],
  };
}

/** In SARIF a brace starts a placeholder, and `[text](target)` is a link. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]') };
}

/** Relative to the current folder if it is under it, so that a code host can find the file in its checkout. */
function artifactOf(path: string): ArtifactLocation {
  const inside = relative('.', path);
  if (inside.split(sep)[0] === '..' || isAbsolute(inside)) return { uri: pathToFileURL(resolve(path)).href };
  return { uri: inside.split(sep).map(encodeURIComponent).join('/'), uriBaseId: ROOT };
}

function locationOf(artifactLocation: ArtifactLocation, { line, column, endLine, endColumn }: SourceRange): Location {
  return {
    physicalLocation: { artifactLocation, region: { startLine: line, startColumn: column, endLine, endColumn } },
  };
}
