// tokenloop replay FILE.trace.json
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Command } from 'commander';
import { readText } from '../host';
import type { Trace } from '../protocol/trace';
import { diagramOf, eventsIn, type LaneWindow, MOST_DIAGRAM_STEPS, toSvg, toTikz } from '../replay';
import { describeEvent, eventCount, MOST_TRACE_CHARACTERS, readTrace } from '../trace';
import { InputError } from './exit';
import { traceToHtml } from './html-export';
import { wholeNumber } from './scenario-commands';
import { protectScenario, unwrap, withFile, writeOutput } from './scenario-io';

/** A clock has a number for every site, and must fit below its event. */
const MOST_CLOCKED_SITES = 8;

interface ReplayFlags {
  html?: string;
  svg?: string;
  tikz?: string;
  from: number;
  to?: number;
  clocks?: boolean;
}

export function registerReplayCommand(program: Command): void {
  const step = wholeNumber(1, Number.MAX_SAFE_INTEGER);
  program
    .command('replay')
    .description('turn a saved trace into a page or a space-time diagram; with no output named, list its steps')
    .argument('<file.trace.json>', 'as written by simulate --trace, check --trace or the editor')
    .option('--html <out.html>', 'save the whole replay as one self-contained page')
    .option('--svg <out.svg>', 'save the space-time diagram as SVG')
    .option('--tikz <out.tex>', 'save the space-time diagram as a TikZ picture')
    .option('--from <step>', 'the first step to draw or list', step, 1)
    .option('--to <step>', `the last step to draw or list; a diagram holds ${MOST_DIAGRAM_STEPS}`, step)
    .option('--clocks', 'write the vector clock of each event in the diagram')
    .action(replay);
}

function replay(path: string, flags: ReplayFlags): void {
  const { html, svg, tikz, clocks } = flags;
  protectScenario(path, [html, svg, tikz], 'trace');
  const trace = readTraceFile(path);
  const window = windowOf(path, trace, flags);
  if (clocks && trace.sites.length > MOST_CLOCKED_SITES)
    throw new InputError(
      `${path}: --clocks draws up to ${MOST_CLOCKED_SITES} sites, and this run has ${trace.sites.length}.`,
    );
  if (html !== undefined) writeOutput(html, traceToHtml(trace, basename(path)));
  if ((svg ?? tikz) !== undefined) {
    const last = Math.min(window.last, window.first + MOST_DIAGRAM_STEPS);
    if (last < window.last)
      console.error(
        `${path}: warning: the diagram shows steps ${window.first + 1} to ${last} of ${eventCount(trace)}. Choose others with --from and --to.`,
      );
    const picture = diagramOf(trace, basename(path), { first: window.first, last, clocks });
    if (svg !== undefined) writeOutput(svg, toSvg(picture));
    if (tikz !== undefined) writeOutput(tikz, toTikz(picture));
  } else if (html === undefined)
    process.stdout.write(
      eventsIn(window)
        .map((event) => stepLine(trace, event))
        .join(''),
    );
}

function readTraceFile(path: string): Trace {
  const text = withFile(path, 'read', () => {
    if (statSync(path).size <= MOST_TRACE_CHARACTERS) return readText(path);
    throw new InputError(`${path}:1:1: This file is larger than a trace can be (${MOST_TRACE_CHARACTERS / 1e6} MB).`);
  });
  return unwrap(path, readTrace(text)).trace;
}

function windowOf(path: string, trace: Trace, { from, to = Infinity }: ReplayFlags): LaneWindow {
  const length = eventCount(trace);
  if (to < from) throw new InputError(`--to ${to} comes before --from ${from}.`);
  if (from > Math.max(length, 1)) throw new InputError(`${path}: there is no step ${from}; the trace has ${length}.`);
  return { first: from - 1, last: Math.min(to, length) };
}

function stepLine(trace: Trace, event: number): string {
  const time = trace.timed ? `${Number(trace.events.time[event].toFixed(3))} ms`.padStart(12) : '';
  return `${String(event + 1).padStart(6)}${time}  ${describeEvent(trace, event).replace(/\p{Cc}/gu, ' ')}\n`;
}
