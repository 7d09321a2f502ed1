import { expect, test } from 'vitest';
import { code, prose } from '../../server/src/lsp/markdown';

test('code cannot close its own span', () => {
  expect(code('a[`<b>`]\n+ 1')).toBe('`` a[`<b>`] + 1 ``');
});

test('prose keeps its code spans, and nothing else is markup', () => {
  expect(prose('`a[*p]` meets <img> [x](command:y) __z__ ` $(bug)')).toBe(
    '`a[*p]` meets \\<img\\> \\[x\\](command:y) \\_\\_z\\_\\_ \\` \\$(bug)',
  );
});
