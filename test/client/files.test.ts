import { win32 } from 'node:path';
import fc from 'fast-check';
import { URI } from 'vscode-uri';
import { expect, test, vi } from 'vitest';
import { isWithin, relocated } from '../../client/src/files/locations';
import { movedLine, movedPlace } from '../../client/src/files/moved-lines';
import { saveAs } from '../../client/src/files/saving';
import { expectationsIn } from '../../client/src/testing/expectations';

/** As `Uri.file` reads a path on Windows. */
const onWindows = (...parts: string[]) => URI.file(win32.join(...parts).replaceAll(win32.sep, '/'));
const cell = URI.parse('vscode-notebook-cell:/p/old/n.ipynb#W0sZmlsZQ');

test.each([
  [URI.file('/p/old/a.nt'), URI.file('/p/old'), true],
  [URI.file('/p/old/a.nt'), URI.file('/p/old/a.nt'), true],
  [URI.file('/p/older/a.nt'), URI.file('/p/old'), false],
  [URI.file('/p/old/a.nt'), URI.file('/p/Old'), false],
  [URI.parse('untitled:Untitled-10'), URI.parse('untitled:Untitled-1'), false],
  [cell, URI.file('/p/old'), true],
  [onWindows('C:\\Course', 'Week 1', 'a.nt'), onWindows('c:\\course\\week 1'), true],
  [onWindows('C:\\Course', 'a.nt'), onWindows('C:\\'), true],
  [onWindows('C:\\Course', 'a.nt'), onWindows('D:\\Course'), false],
  [onWindows('\\\\server\\share', 'a.nt'), onWindows('\\\\SERVER\\Share'), true],
])('%s lies in %s: %s', (file, place, expected) => expect(isWithin(file, place)).toBe(expected));

test('a file moves with its folder, to another drive too, and a cell with its notebook', () => {
  const moved = relocated(onWindows('C:\\Old\\é #1\\a.nt'), onWindows('c:\\old'), onWindows('\\\\server\\share\\new'));
  expect(moved.toString()).toBe(onWindows('\\\\server\\share\\new\\é #1\\a.nt').toString());
  expect(relocated(cell, URI.file('/p/old'), URI.file('/p/new')).toString()).toBe(
    'vscode-notebook-cell:/p/new/n.ipynb#W0sZmlsZQ',
  );
});

const dialogThat = (answer: (suggested?: URI) => URI | undefined, defaultFolder?: URI) => ({
  defaultFolder,
  ask: vi.fn(async (suggested?: URI) => answer(suggested)),
  write: vi.fn(async () => {}),
  confirm: vi.fn(),
});

test.each([
  [onWindows('C:\\My course\\week.1\\a.b.nt'), onWindows('C:\\My course\\week.1\\a.b-network.svg')],
  [onWindows('C:\\a.trace.json'), onWindows('C:\\a-network.svg')],
  [onWindows('\\\\server\\share\\a.nt'), onWindows('\\\\server\\share\\a-network.svg')],
  [cell, URI.file('/p/old/n-network.svg')],
  [URI.parse('untitled:Untitled-1'), URI.file('/workspace/Untitled-1-network.svg')],
])('an export from %s is offered as %s', async (origin, expected) => {
  const dialog = dialogThat((suggested) => suggested, URI.file('/workspace'));
  const saved = await saveAs(dialog, origin, '-network.svg', '<svg/>');
  expect(saved!.toString()).toBe(expected.toString());
  expect(dialog.ask).toHaveBeenCalledWith(saved, { 'SVG image': ['svg'] });
  expect(dialog.write).toHaveBeenCalledWith(saved, '<svg/>');
});

test('backing out of the dialog writes nothing, and a failed write is not called saved', async () => {
  const refusing = dialogThat(() => undefined);
  expect(await saveAs(refusing, URI.parse('untitled:Untitled-1'), '.csv', '')).toBeUndefined();
  expect(refusing.write).not.toHaveBeenCalled();
  const full = dialogThat((suggested) => suggested);
  full.write.mockRejectedValue(new Error('The disk is full.'));
  await expect(saveAs(full, URI.file('/a.nt'), '.csv', '')).rejects.toThrow('full');
  expect(full.confirm).not.toHaveBeenCalled();
});

// The loop to follow is marked with `@`, and the two headers read alike.
const TWINS = 'void f() {|@for (i to n) {|a[i] = 0;|}|for (i to n) {|b[i] = 1;|}|}';

test.each([
  ['lines come above it', '// x||void f() {|@for (i to n) {|a[i] = 0;|}|for (i to n) {|b[i] = 1;|}|}'],
  ['its header is edited', 'void f() {|@for (i to 9) {|a[i] = 0;|}|for (i to n) {|b[i] = 1;|}|}'],
  ['its body is edited', 'void f() {|@for (i to n) {|a[i + 1] = 0;|}|for (i to n) {|b[i] = 1;|}|}'],
  ['its header moves down', 'void f() {|a[i] = 0;|@for (i to n) {|}|for (i to n) {|b[i] = 1;|}|}'],
  ['all is indented', '  void f() {|  @for (i to n) {|  a[i] = 0;|  }|  for (i to n) {|  b[i] = 1;|  }|  }'],
  [
    'a twin comes first',
    'void f() {|for (i to n) {|c[i] = 2;|}|@for (i to n) {|a[i] = 0;|}|for (i to n) {|b[i] = 1;|}|}',
  ],
  ['it changes places with its twin', 'void f() {|for (i to n) {|b[i] = 1;|}|@for (i to n) {|a[i] = 0;|}|}'],
  ['it is deleted, and its twin takes its line', 'void f() {|for (i to n) {|b[i] = 1;|}|}'],
])('a loop is found again, or known to be gone, when %s', (_, after) => {
  const text = (marked: string) => marked.replace('@', '').replaceAll('|', '\n');
  const line = after.split('|').findIndex((row) => row.includes('@'));
  expect(movedLine(text(TWINS), text(after), 1)).toBe(line < 0 ? undefined : line);
});

test('the inner of two loops on one line keeps its column', () => {
  const place = { line: 0, character: 8 };
  expect(movedPlace('for (i) for (j) x;', '  for (i) for (j) x;', place)).toEqual({ line: 0, character: 10 });
  expect(movedPlace('for (i) for (j) x;', 'for (row) for (j) x;', place)).toEqual({ line: 0, character: 10 });
});

test('a line that is unique is found wherever lines are added and removed', () =>
  fc.assert(
    fc.property(fc.array(fc.array(fc.constantFrom('}', '', 'x', 'y')), { minLength: 4, maxLength: 4 }), (parts) => {
      const [before, after] = [0, 2].map((at) => [...parts[at], 'for', ...parts[at + 1]].join('\n'));
      expect(movedLine(before, after, parts[0].length)).toBe(parts[2].length);
    }),
    { seed: 1 },
  ));

test("an expectation keeps its id when the one above it goes, and never takes another's", () => {
  const ids = (text: string) => expectationsIn(text).map(({ id }) => id);
  const [first, second, third] = ids('expect all served\r\nexpect messages <= 1 # few\r\nexpect all served');
  expect(new Set([first, second, third]).size).toBe(3);
  expect(ids('expect messages <= 1')).toEqual([second]);
});
