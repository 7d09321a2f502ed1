// The language server as an editor meets it: over standard input and output, waiting included. Needs gcc.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CancellationTokenSource } from 'vscode-languageserver';
import { CHECK } from '../../server/src/protocol/check';
import { Client, type OpenDocument } from '../lsp/client';
import { loopNests } from './loop-nests';

const LINES = 4000;

/** Has the server say how much it holds once garbage is collected. */
const MEMORY_PROBE = `process.on('SIGUSR2', () => {
  gc();
  const { heapUsed, external } = process.memoryUsage();
  console.error(heapUsed + external);
})`;

function start() {
  const probe = `--import=data:text/javascript,${encodeURIComponent(MEMORY_PROBE)}`;
  return Client.start({ command: ['--expose-gc', probe, resolve('dist/server.js'), '--stdio'] });
}

async function megabytes(client: Client) {
  await client.connection.sendRequest('textDocument/hover', { textDocument: { uri: 'file:///none' }, position: {} });
  client.server.kill('SIGUSR2');
  while (client.errors.length === 0) await setTimeout(10);
  return Number(client.errors.pop()) / 1e6;
}

async function timed(work: () => unknown) {
  const begin = performance.now();
  await work();
  return performance.now() - begin;
}

function quantile(values: number[], fraction: number) {
  return values.toSorted((a, b) => a - b)[Math.floor(fraction * (values.length - 1))];
}

const ms = (time: number) => `${time.toFixed(time < 100 ? 1 : 0)} ms`;
const spread = (times: number[]) =>
  `median ${ms(quantile(times, 0.5))}, p95 ${ms(quantile(times, 0.95))}, max ${ms(quantile(times, 1))}`;

/** Each keystroke gives some function a loop bound that it has never had, and every tenth moves all later lines. */
async function type(client: Client, file: OpenDocument, count: number, functions: number) {
  const times = [];
  for (let stroke = 0; stroke < count; stroke++) {
    const name = `kernel${(stroke * 37) % functions}(int n) {`;
    const [before] = new RegExp(`${name.replace(/[({)]/g, '\\$&')}\\s*for \\(int i = \\d+`).exec(file.model.getText())!;
    const after = before.replace(/\d+$/, String(file.model.version + 1)).replace('{', stroke % 10 ? '{' : '{\n');
    times.push(await timed(() => (file.replace(before, after), file.diagnostics())));
    client.published.length = 0;
  }
  return times;
}

async function hoverDuring(work: Promise<unknown>, file: OpenDocument) {
  let isDone = false;
  void work.finally(() => (isDone = true));
  const times: number[] = [];
  for (; !isDone; await setTimeout(20)) times.push(await timed(() => file.hover('for')));
  return spread(times);
}

async function session(lines: number) {
  const text = loopNests(lines);
  const begin = performance.now();
  const client = await start();
  const scenario = client.open('other.nt', 'sites 2\nat 1 0 requests for 1\n', 'tokenloop-scenario');
  const file = client.open('nests.c', text, 'c');
  const opening = file.diagnostics().then(({ length }) => ({ marks: length, open: performance.now() - begin }));
  const hovers = await hoverDuring(opening, scenario);
  const { marks, open } = await opening;
  const memory = await megabytes(client);
  const keys = await type(client, file, 50, lines / 10);
  const burst = await timed(() => {
    for (let i = 0; i < 50; i++) file.replace('void kernel1(', ' void kernel1(');
    return file.diagnostics();
  });
  await client.stop();
  console.log(
    `${lines} lines, ${marks} marks: first open ${ms(open)} (server start included), ${memory.toFixed(0)} MB`,
  );
  console.log(`  hover in another file meanwhile: ${hovers}`);
  console.log(`  keystroke to diagnostics: ${spread(keys)}; a burst of 50: ${ms(burst)}`);
  return { open, memory, key: quantile(keys, 0.5) };
}

async function gccTime() {
  const args = ['-O2', '-ftree-parallelize-loops=2', '-S', '-x', 'c', '-', '-o', '-'];
  return timed(() => execFileSync('gcc', args, { input: loopNests(LINES), maxBuffer: 1e9 }));
}

async function memoryOverTime() {
  const client = await start();
  const text = loopNests(60);
  const file = client.open('edited.c', text, 'c');
  const afterEdits = [];
  for (let round = 0; round < 5; round++) {
    await type(client, file, 1000, 6);
    afterEdits.push((await megabytes(client)).toFixed(1));
  }
  console.log(`MB held after each 1,000 edits: ${afterEdits.join(', ')}`);
  const afterFiles = [];
  for (let count = 1; count <= 500; count++) {
    const opened = client.open(`file${count}.c`, text.replaceAll('kernel', `kernel${count}_`), 'c');
    await opened.diagnostics();
    opened.close();
    if (count % 100 === 0) afterFiles.push((await megabytes(client)).toFixed(1));
  }
  console.log(`MB held after each 100 files opened and closed: ${afterFiles.join(', ')}`);
  await client.stop();
}

async function hoverDuringSearch() {
  const client = await start();
  const file = client.open('small.c', loopNests(100), 'c');
  await file.diagnostics();
  const cancellation = new CancellationTokenSource();
  void setTimeout(3000).then(() => cancellation.cancel());
  const search = client.connection.sendRequest(CHECK, { text: 'sites 7\ncheck requests 3\n' }, cancellation.token);
  console.log(`hover during a search: ${await hoverDuring(search, file)}`);
  await client.stop();
}

async function main() {
  const gcc = await gccTime();
  console.log(`gcc -O2 -ftree-parallelize-loops=2 -S on ${LINES} lines: ${ms(gcc)}`);
  const usual = await session(LINES);
  console.log(
    `  against gcc: first open ${(gcc / usual.open).toFixed(1)}x, keystroke ${(gcc / usual.key).toFixed(0)}x faster`,
  );
  const large = await session(10 * LINES);
  const growth = (['open', 'key', 'memory'] as const).map((figure) => (large[figure] / usual[figure]).toFixed(1));
  console.log(`  growth: first open ${growth[0]}x, keystroke ${growth[1]}x, memory ${growth[2]}x`);
  await hoverDuringSearch();
  await memoryOverTime();
}

void main();
