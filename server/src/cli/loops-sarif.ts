import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ArtifactLocation, Location, Notification, Result, Run, Tool } from 'sarif';
import { version } from '../../../package.json';
import { LOOP_CODES, type Mark, marksOf } from '../loops/report';
import type { FileReport, SourceRange } from '../protocol/loops';
import { EXIT } from './exit';
import { fingerprinter, type Fingerprints, lineHasher } from './loops-baseline';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const ROOT = '%SRCROOT%';
const LEVELS = { error: 'error', warning: 'warning', information: 'note', hint: 'note' } as const;
/** GitHub rejects a run with more. */
const MAX_RESULTS = 25_000;
const CODES = Object.keys(LOOP_CODES);

const TOOL: Tool = {
  driver: {
    name: 'tokenloop',
    semanticVersion: version,
    rules: Object.entries(LOOP_CODES).map(([id, { level, summary, help }]) => ({
      id,
      shortDescription: { text: summary },
      fullDescription: { text: `${summary} ${help}` },
      help: { text: help },
      defaultConfiguration: { level: LEVELS[level] },
    })),
  },
};

/** SARIF 2.1.0: one run, with a result a line for each mark that the editor would show. */
export async function* loopsAsSarif(reports: AsyncIterable<FileReport>, most = MAX_RESULTS): AsyncIterable<string> {
  const notifications: Notification[] = [];
  const found: { json: string; rank: number; prints: Fingerprints }[] = [];
  for await (const report of reports) {
    const artifact = artifactOf(report.path);
    const [fingerprintsOf, lineHashOf] = [fingerprinter(report), lineHasher()];
    for (const mark of marksOf(report)) {
      const prints = fingerprintsOf(mark);
      const partialFingerprints = { ...prints, primaryLocationLineHash: lineHashOf(prints) };
      const json = JSON.stringify({ ...resultOf(mark, artifact), partialFingerprints });
      found.push({ json, rank: CODES.indexOf(mark.code), prints });
    }
    for (const problem of report.problems)
      notifications.push({
        level: 'note',
        message: messageOf(problem.message),
        locations: [locationOf(artifact, problem)],
      });
  }
  // The least important go. Their fingerprints stay, so that the log is still a whole baseline.
  const omitted = new Set(found.toSorted((first, second) => first.rank - second.rank).slice(most));
  if (omitted.size > 0) {
    const text = `Left out of the SARIF log, which may hold only ${most} results: the ${omitted.size} least important.`;
    notifications.push({ level: 'warning', message: { text } });
    console.error(text);
  }
  const run: Run = {
    tool: TOOL,
    columnKind: 'utf16CodeUnits',
    originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(process.cwd() + sep).href } },
    invocations: [
      { executionSuccessful: process.exitCode !== EXIT.badInput, toolExecutionNotifications: notifications },
    ],
    ...(omitted.size > 0 && { properties: { omitted: [...omitted].map(({ prints }) => prints) } }),
  };
  const results = found.filter((each) => !omitted.has(each)).map(({ json }) => json);
  yield `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[${JSON.stringify(run).slice(0, -1)},"results":[\n`;
  yield `${results.join('\n,')}\n]}]}\n`;
}

function resultOf({ code, message, why, at, related }: Mark, artifact: ArtifactLocation): Result {
  return {
    ruleId: code,
    ruleIndex: CODES.indexOf(code),
    level: LEVELS[LOOP_CODES[code].level],
    // GitHub shows a related location only where the message links to it.
    message: {
      text: `${messageOf([message.replace(/\.?$/, '.'), why ?? []].flat().join(' ')).text} See [the other access](1).`,
    },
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
