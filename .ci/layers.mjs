// An ESLint rule that holds the table in docs/architecture.md.
import { dirname, relative, resolve, sep } from 'node:path';

const IN_LOOPS = ['loops/ir/*', 'loops/steps', 'loops/line-map'];

/** Each of a front end's folders imports only those before it, and what is `shared`. */
function inOrder(frontEnd, names, shared) {
  const folders = names.map((name) => `loops/languages/${frontEnd}/${name}`);
  return Object.fromEntries(
    folders.map((folder, at) => [folder, [...IN_LOOPS, ...shared, ...folders.slice(0, at).map((each) => `${each}/*`)]]),
  );
}

const BESIDE_C = ['front-end', 'openmp', 'openmp/*', 'preprocessor/*', 'tree-sitter'].map(
  (name) => `loops/languages/${name}`,
);

/**
 * What each folder may import, besides its own files and `protocol`. A folder's name stands for its index.ts, and `/*`
 * for any of its files. `node:` and `vscode` are the outside world. The first folder that holds a file is its layer.
 */
const LAYERS = {
  'client/webview': ['trace', 'replay', 'loops/report'],
  'client/src': ['node:', 'vscode', 'client/webview/*', 'trace', 'replay', 'loops/report', 'host/write'],
  protocol: [],
  trace: [],
  replay: ['trace'],
  lsp: [
    'node:',
    'vscode',
    'host',
    'host/watcher',
    'jobs/*',
    'loops',
    'loops/report',
    'scenario',
    'scenario/editing',
    'rules',
    'replay',
  ],
  cli: ['node:', 'host', 'jobs/*', 'loops', 'loops/report', 'bridge', 'mutex', 'scenario', 'rules', 'trace', 'replay'],
  jobs: ['node:', 'host', 'loops', 'bridge', 'mutex', 'scenario'],
  host: ['node:', 'loops'],
  bridge: ['loops', 'loops/for-bridge', 'mutex', 'scenario'],
  mutex: ['scenario', 'rules', 'trace'],
  scenario: ['rules', 'rules/editing'],
  rules: [],
  'loops/math': [],
  'loops/ir': [],
  'loops/report': [],
  ...inOrder('c', ['syntax', 'model', 'names', 'lower', 'library'], ['loops/math/integers', ...BESIDE_C]),
  ...inOrder('managed', ['syntax', 'names', 'model', 'lower'], ['loops/languages/managed/dialect']),
  'loops/languages': [...IN_LOOPS, 'loops/math/integers'],
  'loops/analysis': [...IN_LOOPS, 'loops/math/*', 'loops/report/*'],
  'loops/project': [...IN_LOOPS, 'loops/analysis', 'loops/languages', 'loops/languages/front-end'],
  'loops/advice': [
    ...IN_LOOPS,
    'loops/analysis/*',
    'loops/math/*',
    'loops/report/*',
    'loops/comments',
    'loops/languages',
    'loops/languages/front-end',
    // To edit text, it must split it as the front ends do.
    'loops/languages/preprocessor/tokens',
    'loops/languages/fortran/source/read',
  ],
  loops: [],
};

const nameOf = (path) =>
  relative('.', path)
    .replaceAll(sep, '/')
    .replace(/^server\/src\//, '');
const isIn = (name, folder) => name === folder || name.startsWith(`${folder}/`);

function isAllowed(layer, file, source) {
  if (!source.startsWith('.')) {
    const world = /^(?:node:|vscode)/.exec(source)?.[0];
    return !world || LAYERS[layer].includes(world);
  }
  const target = nameOf(resolve(dirname(file), source));
  const matches = (entry) => (entry.endsWith('/*') ? isIn(target, entry.slice(0, -2)) : entry === target);
  return [`${layer}/*`, 'protocol/*', 'package.json', ...LAYERS[layer]].some(matches);
}

export default {
  create(context) {
    const layer = Object.keys(LAYERS).find((folder) => isIn(nameOf(context.filename), folder));
    if (!layer) return { Program: (node) => context.report({ node, message: 'This folder is in no layer.' }) };
    const check = ({ source }) => {
      if (typeof source?.value === 'string' && !isAllowed(layer, context.filename, source.value))
        context.report({ node: source, message: `${layer} may not import this: see docs/architecture.md.` });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};
