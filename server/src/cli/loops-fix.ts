import { readFileSync } from 'node:fs';
import { writeWhole } from '../host';
import { InputError } from './exit';

const BYTE_ORDER_MARK = /^(?:\xef\xbb\xbf)?/;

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
