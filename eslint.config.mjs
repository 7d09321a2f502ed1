import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';
import layers from './.ci/layers.mjs';

export default typescript.config(
  { ignores: ['dist', '.vscode-test', 'examples'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  {
    files: ['client/**/*.{ts,tsx}', 'server/**/*.ts'],
    plugins: { tokenloop: { rules: { layers } } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'tokenloop/layers': 'error',
    },
  },
  {
    files: ['server/src/protocol/**'],
    rules: { 'no-restricted-syntax': ['error', { selector: ':function', message: 'protocol holds no logic.' }] },
  },
);
