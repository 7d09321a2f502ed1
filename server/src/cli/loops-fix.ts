import { readFileSync } from 'node:fs';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { writeWhole } from '../host';
import { type Adviser, finish, type FixNote, type SourceFile } from '../loops';
import type { LoopOptions } from '../protocol/loops';
import { InputError } from './exit';

const BYTE_ORDER_MARK = /^(?:\xef\xbb\xbf)?/;

export interface FixSettings {
  restructure?: boolean;
  /** Nothing is written. */
  diff?: boolean;
}

export interface FixOutcome {
  /** The text to report on. */
  text: string;
  fixes?: FixNote[];
  /** One character for each byte, so that it fits the file in any encoding. */
  diff?: string;
  error?: string;
}

export function fixFile(
  adviser: Adviser,
  path: string,
  file: SourceFile,
  options: LoopOptions,
  settings: FixSettings,
): FixOutcome {
  const { text, notes } = finish(adviser.fixAll(file, options, { restructure: settings.restructure }));
  if (text === file.text) return { text, fixes: notes };
  try {
    if (settings.diff) return { text, fixes: notes, diff: diffOf(path, text) };
    rewrite(path, file.text, text);
    return { text, fixes: notes };
  } catch (error) {
    if (!(error instanceof InputError || (error instanceof Error && 'code' in error))) throw error;
    return { text: file.text, error: `${path}: not fixed: ${error.message}` };
  }
}

function diffOf(path: string, fixed: string): string {
  const bytes = readFileSync(path);
  const [name, before, after] = [Buffer.from(path), bytes, encodeLike(bytes, fixed)].map((each) =>
    each.toString('latin1'),
  );
  const patch = createTwoFilesPatch(name, name, before, after, '', '', {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
  // The library would quote the bytes of the name as if they were characters.
  return patch.replace(/^.*\n.*\n/, () => `--- ${name}\t\n+++ ${name}\t\n`);
}

/** Replaces a file's text, which must still be `original`. A failure leaves the file as it was. */
export function rewrite(path: string, original: string, fixed: string): void {
  const bytes = readFileSync(path);
  if (!encodeLike(bytes, original).equals(bytes)) throw new InputError('it changed while it was being fixed');
  writeWhole(path, encodeLike(bytes, fixed));
}

/**
 * Encodes text that was decoded from `bytes` and then edited. Edits add and remove no U+FFFD, so each run of non-ASCII
 * characters that holds one gets back the bytes that it came from.
 */
function encodeLike(bytes: Buffer, text: string): Buffer {
  const raw = bytes.toString('latin1');
  const [mark] = BYTE_ORDER_MARK.exec(raw)!;
  const runs = raw.slice(mark.length).match(/[\x80-\xff]+/g) ?? [];
  const undecodable = runs.filter((run) => Buffer.from(run, 'latin1').toString().includes('\uFFFD')).values();
  const encoded = text.replace(/\P{ASCII}+/gu, (run) =>
    run.includes('\uFFFD') ? (undecodable.next().value ?? '') : Buffer.from(run).toString('latin1'),
  );
  return Buffer.from(mark + encoded, 'latin1');
}
