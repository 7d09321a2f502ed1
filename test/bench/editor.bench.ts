// The language server as an editor meets it, on real files and beside gcc. Memory is the peak that Linux reports.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { readText } from '../../server/src/host';
import { Client, type OpenDocument } from '../lsp/client';
import { suites } from './options';

const KEYSTROKES = 21;

async function timed(work: () => unknown) {
  const begin = performance.now();
  await work();
  return performance.now() - begin;
}

const quantile = (values: number[], fraction: number) =>
  Math.round(values.toSorted((a, b) => a - b)[Math.floor(fraction * (values.length - 1))]);
const seconds = (ms: number) => Number((ms / 1000).toFixed(2));
const peakMegabytes = ({ server }: Client) =>
  Math.round(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))![1]) / 1024);

/** Hints for the whole file come only once all of it has been judged. */
const judged = (file: OpenDocument) => file.hints();

async function hoversDuring(work: Promise<unknown>, file: OpenDocument, word: string) {
  let isDone = false;
  void work.finally(() => (isDone = true));
  const times: number[] = [];
  for (; !isDone; await setTimeout(20)) times.push(await timed(() => file.hover(word)));
  return times;
}

/**
 * Each keystroke changes a subscript inside a loop, at places spread over the file, and is then taken back. It is
 * timed until the hints `here`, in its own function, and until `all` of the file's.
 */
async function type(file: OpenDocument) {
  const text = file.model.getText();
  const places = [...text.matchAll(/^[ \t]*for ?\(.*\s*\{\n[^{}]*?\w\[\w+(?=\])/gm)].map(
    (found) => found.index + found[0].length,
  );
  const times: { here: number; all: number }[] = [];
  for (let stroke = 0; stroke < KEYSTROKES && places.length > 0; stroke++) {
    const at = places[Math.floor((stroke * places.length) / KEYSTROKES)];
    const start = file.model.positionAt(at);
    const here = await timed(
      () => (file.edit(at, at, '+1'), file.request('inlayHint', { range: { start, end: start } })),
    );
    times.push({ here, all: here + (await timed(() => judged(file))) });
    file.edit(at, at + 2, '');
    await judged(file);
  }
  return times;
}

/** `files` are the project, by their names in it; the first is opened. The disk cache starts empty. */
async function session(files: Record<string, string>, isTyped: boolean) {
  const [[name, text]] = Object.entries(files);
  const cache = (process.env.TOKENLOOP_CACHE = mkdtempSync(join(tmpdir(), 'tokenloop-cache-')));
  const begin = performance.now();
  const client = await Client.start({ files, settings: { includePaths: ['common'] } });
  const file = client.open(name, text);
  const opening = judged(file).then(() => performance.now() - begin);
  const hovers = await hoversDuring(opening, file, /\bfor ?\(|\bDO \d/.exec(text)![0]);
  const keys = isTyped ? await type(file) : [];
  const [here, all] = [keys.map((key) => key.here), keys.map((key) => key.all)];
  const row = {
    lines: file.model.lineCount,
    'cold, s': seconds(await opening),
    ...(isTyped && {
      'keystroke, median ms': quantile(all, 0.5),
      'keystroke, 90%': quantile(all, 0.9),
      'its function, median': quantile(here, 0.5),
    }),
    'hover meanwhile, 95% ms': quantile(hovers, 0.95),
    MB: peakMegabytes(client),
  };
  await client.stop();
  rmSync(cache, { recursive: true });
  delete process.env.TOKENLOOP_CACHE;
  return row;
}

function sourcesIn(root: string, ...folders: string[]) {
  const names = folders.flatMap((folder) => readdirSync(join(root, folder)).map((name) => join(folder, name)));
  return Object.fromEntries(
    names.filter((name) => /\.[ch]$/.test(name)).map((name) => [name, readText(join(root, name))]),
  );
}

async function nas(root: string) {
  const rows: Record<string, object> = {};
  for (const program of readdirSync(root).filter((name) => /^[A-Z]{2}$/.test(name))) {
    const name = `${program}/${program.toLowerCase()}.c`;
    const flags = ['-O2', '-ftree-parallelize-loops=2', '-w', '-Icommon', '-S', name, '-o', '-'];
    const gcc = await timed(() => execFileSync('gcc', flags, { cwd: root, maxBuffer: 1e9 }));
    const row = await session({ [name]: '', ...sourcesIn(root, program, 'common') }, true);
    rows[basename(name)] = { 'gcc, s': seconds(gcc), ...row };
  }
  console.table(rows);
}

async function hardFiles() {
  const { lapack, stb } = suites;
  const rows: Record<string, object> = {};
  if (lapack) rows['dblat2.f'] = await session({ 'dblat2.f': readText(join(lapack, 'BLAS/TESTING/dblat2.f')) }, false);
  if (stb) {
    const name = 'stb_image_resize_test/stbirtest.c';
    const headers = Object.entries(sourcesIn(stb, '.')).map(([header, text]) => [`common/${header}`, text]);
    rows['stbirtest.c'] = await session({ [name]: readText(join(stb, name)), ...Object.fromEntries(headers) }, false);
  }
  console.table(rows);
}

const repeated = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n');
const SHAPES = {
  'statements in a loop': (count: number) =>
    `for (int i = 1; i < n; i++) {\n${repeated(count, (at) => `a[i][${at}] = b[i][${at}] + a[i][${at >> 1}];`)}\n}`,
  'loops in a function': (count: number) =>
    repeated(count, (at) => `for (int i = 1; i < n; i++) a[i][${at}] = b[i - 1][${at}] + a[i - ${at % 2}][${at}];`),
};

/** The time of an edit that replaces the whole function, in a server that has already warmed up. */
async function growth() {
  for (const [shape, bodyOf] of Object.entries(SHAPES)) {
    const client = await Client.start();
    const file = client.open('growth.c', '');
    const times = [];
    for (const count of [199, 200, 2000]) {
      const text = `double a[99][2000], b[99][2000];\nvoid f(int n) {\n${bodyOf(count)}\n}\n`;
      times.push(await timed(() => (file.edit(0, file.model.getText().length, text), judged(file))));
    }
    const verdicts = [...new Set((await file.hints()).map((hint) => /: (\w+)/.exec(hint)![1]))];
    await client.stop();
    const [, small, large] = times;
    console.log(
      `2,000 ${shape}: ${seconds(large)} s, ${(large / small).toFixed(1)} times 200 (${verdicts.join(', ')})`,
    );
  }
}

async function main() {
  if (suites.nas) await nas(resolve(suites.nas));
  else console.log('Give --nas DIR to measure keystrokes.');
  await hardFiles();
  await growth();
}

void main();
