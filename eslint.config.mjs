import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

const OUTSIDE_WORLD = ['^node:', '^vscode', '/(lsp|cli)/'];

/** A layer's files may not import what matches these patterns. */
const layer = (files, forbidden) => ({
  files,
  rules: {
    'no-restricted-imports': [
      'error',
      { patterns: forbidden.map((regex) => ({ regex, message: 'This crosses a layer: see docs/architecture.md.' })) },
    ],
  },
});
const LOOPS = [...OUTSIDE_WORLD, '/(mutex|scenario|bridge)/'];

export default typescript.config(
  { ignores: ['dist', '.vscode-test', 'examples'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  {
    files: ['client/**', 'server/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  layer(['server/src/loops/**'], LOOPS),
  layer(['server/src/loops/analysis/**'], [...LOOPS, '/languages/']),
  layer(['server/src/loops/math/**'], [...LOOPS, '^\\.\\./']),
  layer(['server/src/scenario/**'], [...OUTSIDE_WORLD, '/(loops|bridge)/']),
  layer(['server/src/mutex/**'], [...OUTSIDE_WORLD, '/(loops|bridge)/']),
  layer(['server/src/bridge/**', 'server/src/protocol/**'], OUTSIDE_WORLD),
  layer(['server/src/cli/**'], ['^vscode']),
  layer(['client/**'], ['server/src/(?!protocol/|trace$|replay$|host/write$|loops/report$)']),
);
