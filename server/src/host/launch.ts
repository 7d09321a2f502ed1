// Starts a bundle from its bytecode, which is kept beside it. Compiling anew would take a fifth of a second at each start.
import { accessSync, constants, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cachedDataVersionTag, setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { writeWhole } from './write';

/** `digest` is that of the bundle's text, since V8 would take the bytecode of any text that is as long. */
export function launch(name: string, digest: string): void {
  compile(name, digest).runInThisContext()(require, {}, bundleOf(name), __dirname);
}

/** The build calls this for its own Node. Another, such as an editor's, saves its bytecode at its first start. */
export function compile(name: string, digest: string): Script {
  const filename = bundleOf(name);
  const source = `(function(require,module,__filename,__dirname){${readFileSync(filename, 'utf8')}\n})`;
  const saved = join(__dirname, 'bytecode', [name, digest, process.version, cachedDataVersionTag()].join('-'));
  let script: Script | undefined;
  try {
    if (existsSync(saved)) {
      script = new Script(source, { filename, cachedData: readFileSync(saved) });
      if (script.cachedDataRejected) rmSync(saved);
    } else {
      accessSync(__dirname, constants.W_OK);
      script = compileWhole(source, filename);
      writeWhole(saved, script.createCachedData());
    }
  } catch {
    // A read-only installation, or a full disk, costs only time.
  }
  return script ?? new Script(source, { filename });
}

const bundleOf = (name: string): string => join(__dirname, `${name}.bundle.js`);

/** V8 otherwise leaves each function until it is first called. */
function compileWhole(source: string, filename: string): Script {
  setFlagsFromString('--no-lazy');
  try {
    return new Script(source, { filename });
  } finally {
    setFlagsFromString('--lazy');
  }
}
