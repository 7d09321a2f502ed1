// The one way in which a user's file is written: all of it, or not at all.
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';

/**
 * Gives the file this content, and makes its folder if need be. If this throws, the file is as it was. Its mode, its
 * owner and the links to it are kept. A pipe or a device is written as it is.
 */
export function writeWhole(path: string, content: string | Uint8Array): void {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) return fs.writeFileSync(path, content);
  if (!existing) {
    fs.mkdirSync(dirname(path), { recursive: true });
    return replace(path, content);
  }
  // Renaming over it would succeed even if it is read-only, and the superuser may write anything.
  fs.accessSync(path, fs.constants.W_OK);
  if ((existing.mode & 0o222) === 0)
    throw Object.assign(new Error('the file is read-only'), { code: 'EACCES', syscall: 'open', path });
  const isOwn = existing.uid === (process.getuid?.() ?? existing.uid);
  if (existing.nlink > 1 || !isOwn) overwrite(path, Buffer.from(content));
  else replace(fs.realpathSync(path), content, existing);
}

/** Whether two paths name one file, or will once it is written. */
export function isSameFile(first: string, second: string): boolean {
  const [one, other] = [first, second].map((path) => fs.statSync(path, { bigint: true, throwIfNoEntry: false }));
  if (one && other) return one.isFile() && one.ino === other.ino && one.dev === other.dev;
  if (one || other || basename(first) !== basename(second)) return false;
  return realFolder(dirname(first)) === realFolder(dirname(second));
}

function realFolder(path: string): string {
  return fs.existsSync(path) ? fs.realpathSync(path) : join(realFolder(dirname(path)), basename(path));
}

/** Unlike `writeSync`, `writeFileSync` carries on after a short write, and so meets the error that caused it. */
function replace(path: string, content: string | Uint8Array, like?: fs.Stats): void {
  const temporary = join(dirname(path), `.tokenloop-${crypto.randomUUID()}`);
  try {
    fs.writeFileSync(temporary, content, { flag: 'wx', flush: true, mode: like?.mode });
    if (like && fs.statSync(temporary).gid !== like.gid) fs.chownSync(temporary, like.uid, like.gid);
    if (like) fs.chmodSync(temporary, like.mode);
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** A new file would have another owner and none of the hard links. The old bytes go back into room that they had. */
function overwrite(path: string, content: Buffer): void {
  const original = fs.readFileSync(path);
  const descriptor = fs.openSync(path, 'r+');
  let written = 0;
  try {
    while (written < content.length)
      written += fs.writeSync(descriptor, content, written, content.length - written, written);
    fs.fsyncSync(descriptor);
    fs.ftruncateSync(descriptor, content.length);
  } catch (error) {
    fs.writeSync(descriptor, original, 0, Math.min(written, original.length), 0);
    if (written > original.length) fs.ftruncateSync(descriptor, original.length);
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}
