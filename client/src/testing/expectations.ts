export interface ListedExpectation {
  /** Made from its text, as the editor keeps results by id: one line must never inherit another's. */
  id: string;
  label: string;
  /** From 0. */
  line: number;
}

export function expectationsIn(text: string): ListedExpectation[] {
  const copies = new Map<string, number>();
  return text.split(/\r\n?|\n/).flatMap((row, line) => {
    const label = /^\s*(expect\b(?:"[^"]*"|[^#])*)/i.exec(row)?.[1].trim();
    if (!label) return [];
    copies.set(label, (copies.get(label) ?? 0) + 1);
    return [{ id: `${label.replaceAll('\0', '')} #${copies.get(label)}`, label, line }];
  });
}
