// `npm install --global GIT-URL` builds in a temporary clone, but by mistake links the global package to that clone and
// then deletes it. Putting back the empty folder that npm had made lets it unpack the package there.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const { npm_config_global_prefix: prefix = '', npm_package_name: name } = process.env;
const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
const here = realpathSync('.');

if (basename(here).startsWith('git-clone') && existsSync(installed) && realpathSync(installed) === here) {
  unlinkSync(installed);
  mkdirSync(installed);
}
