import type { SourceFile } from '../front-end';

/** The cell magics whose body is Python. */
const PYTHON_CELL = /^%%(?:time|timeit|capture|prun|debug|px|memit)\b/;
const MAGIC_LINE = /^([ \t]*(?:[\w, ]+=[ \t]*)?)(%%?[A-Za-z].*|![^=\r\n].*)$|^([ \t]*)(\?.*|[\w.]+\?\??[ \t]*)$/gm;

/** Other cells use a cell's variables. */
export const isNotebook = ({ path, text }: SourceFile): boolean => /\.ipynb\b/i.test(path) || /^%%?[a-z]/m.test(text);

/** Puts a `0` in place of each IPython line; the translator sees from the original text that it is none. */
export function maskMagics(text: string): string {
  const start = text.trimStart();
  if (start.startsWith('%%') && !PYTHON_CELL.test(start)) return text.replace(/[^\r\n]/g, ' ');
  return text.replace(MAGIC_LINE, (line, lead?: string, _magic?: string, helpLead?: string) =>
    `${lead ?? helpLead}0`.padEnd(line.length),
  );
}
