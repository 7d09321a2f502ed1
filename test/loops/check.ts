import { expect } from 'vitest';
import { NodeHost } from '../../server/src/host';
import { languageOfPath, LoopAnalyser } from '../../server/src/loops';
import type { LoopOptions, LoopReport } from '../../server/src/protocol/loops';

const nodeHost = new NodeHost({ roots: () => [], wasmFolder: 'dist' });
let otherFiles: Record<string, string> = {};

export const analyser = new LoopAnalyser({
  readFile: (path) => otherFiles[path],
  findModule: (name) =>
    Object.keys(otherFiles).find((path) => new RegExp(`^\\s*module\\s+${name}\\b`, 'im').test(otherFiles[path])),
  loadWasm: (name) => nodeHost.loadWasm(name),
});

/** Analyses text as the file `/project/main.EXTENSION`; `files` are its neighbours, by absolute path. */
export async function analyse(
  extension: string,
  text: string,
  options: LoopOptions & { files?: Record<string, string> } = {},
) {
  const path = `/project/main.${extension}`;
  const language = languageOfPath(path)!;
  const document = await analyser.open(language);
  otherFiles = options.files ?? {};
  const { report } = document.analyse({ path, language, text }, options);
  expect(report.loops.filter(({ reason }) => reason.includes('analysis of this function failed'))).toEqual([]);
  return report;
}

/** All that an expectation may name, each as it is written there. */
function claimsOf(loop: LoopReport) {
  const { reduction, linearSteps: _, ...lists } = loop.clauses;
  return [
    ...loop.dependences.flatMap(({ kind, variable, distance }) => [
      kind,
      `${kind} ${variable}`,
      `distance ${distance.join(' ')}`,
    ]),
    ...Object.entries(lists).flatMap(([clause, names]) => names.map((name) => `${clause} ${name}`)),
    ...reduction.map(({ operator, variable }) => `reduction ${operator} ${variable}`),
    ...loop.conditions.map(({ text }) => text),
    ...loop.assumptions.map((assumption) => `given ${assumption}`),
    ...loop.races.flatMap(({ kind, variable }) => [variable, `${kind} ${variable}`]),
  ];
}

const EXPECTATION =
  /(?:\/\/|#|!) (parallel|conditional|carried|unknown|race (?:none|proven|possible|unknown))(?:: (.*))?$/;

/**
 * Holds each loop to the comment on its line: a verdict or `race VERDICT`, then what else must be reported, as in
 * `// carried: flow a, distance 9` or `// parallel: private t, reduction + s`. After `unknown:` stands part of the reason.
 */
export async function checkLoops(extension: string, text: string, options: Parameters<typeof analyse>[2] = {}) {
  const report = await analyse(extension, text, options);
  const expectations = text.split(/\r?\n/).flatMap((source, at) => {
    const match = EXPECTATION.exec(source);
    return match ? [{ line: at + 1, source, verdict: match[1], details: match[2] }] : [];
  });
  expect(expectations).not.toEqual([]);
  for (const { line, source, verdict, details } of expectations) {
    const loop = report.loops.find((candidate) => candidate.line === line);
    const context = `line ${line}: ${source.trim()}\n${loop?.reason}\n${loop?.races.map(({ message }) => message).join('\n')}`;
    expect.soft(verdict.startsWith('race') ? `race ${loop?.race}` : loop?.verdict, context).toBe(verdict);
    if (!loop || !details) continue;
    if (verdict === 'unknown') expect.soft(loop.reason, context).toContain(details);
    else expect.soft(claimsOf(loop), context).toEqual(expect.arrayContaining(details.split(/, (?![^(]*\))/)));
  }
  return report;
}
