import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { diagramOf, toSvg, toTikz } from '../../server/src/replay';
import { eventCount } from '../../server/src/trace';
import { temporaryFolder } from '../temporary';
import { traceOf } from './helpers';

const BUSY =
  'algorithm ricart-agrawala; sites 3; latency uniform(1ms, 9ms); loss 10%; workload think 3ms, 2 requests each';

test('the diagram has an arrow for each message, and a dot for each event at a site', () => {
  const trace = traceOf('sites A, B, C; at 0 B requests; at 1 C requests');
  const { shapes } = diagramOf(trace, '', { first: 0, last: eventCount(trace), clocks: true });
  const inLegend = 2;
  expect(shapes.filter((shape) => shape.kind === 'line' && shape.hasHead)).toHaveLength(
    trace.report.messages.total + inLegend,
  );
  expect(shapes.filter(({ kind }) => kind === 'dot')).toHaveLength(eventCount(trace));
  expect(shapes.flatMap((shape) => (shape.kind === 'text' ? shape.text : []))).toEqual(
    expect.arrayContaining(['A', 'Request(B)', '(0,1,0)', '(1,1,0)', 'eating']),
  );
});

test('whichever steps are drawn, every shape is in the picture', () => {
  const trace = traceOf(BUSY);
  for (let first = 0; first < eventCount(trace); first++)
    for (const last of [first + 1, eventCount(trace)]) {
      const { width, height, shapes } = diagramOf(trace, '', { first, last });
      const points = shapes.flatMap((shape) => ('at' in shape ? [shape.at] : [shape.from, shape.to]));
      expect(points.filter(({ x, y }) => !(x >= 0 && x <= width && y >= 0 && y <= height))).toEqual([]);
    }
});

test("a site's name stays text in SVG and in TeX", () => {
  const trace = traceOf('sites "<b>&", "\\\\input{x}_%"; at 0 "<b>&" requests');
  const picture = diagramOf(trace, 'a\n\\b.json', { first: 0, last: 1 });
  expect(toSvg(picture)).toContain('>&#60;b&#62;&#38;</text>');
  expect(toTikz(picture)).toContain('\\textbackslash{}input\\{x\\}\\_\\%}');
  expect(toTikz(picture).split('\n')[1]).toMatch(/^\\begin\{tikzpicture\}/);
});

test('tokenloop replay writes a stored trace in each form, and refuses what would lose a file', () => {
  const stored = readFileSync('test/mutex/stored/textbook.v1.trace.json', 'utf8');
  const cwd = temporaryFolder({ 'a.trace.json': stored, 'bad.json': '{' });
  const replay = (words: string) =>
    spawnSync(process.execPath, [resolve('dist/cli.js'), 'replay', ...words.split(' ')], { cwd, encoding: 'utf8' });
  expect(replay('a.trace.json --html new/a.html --svg a.svg --tikz a.tex').status).toBe(0);
  for (const name of ['new/a.html', 'a.svg', 'a.tex'])
    expect(readFileSync(join(cwd, name), 'utf8')).toContain('Request');
  expect(replay('a.trace.json --from 2 --to 2').stdout).toMatch(/^ +2 +\d+ ms {2}B requests\n$/);
  expect(replay('a.trace.json --svg a.trace.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('itself'),
  });
  expect(replay('bad.json --svg b.svg')).toMatchObject({ status: 2, stderr: expect.stringContaining('bad.json:1:1') });
  expect(existsSync(join(cwd, 'b.svg'))).toBe(false);
});
