const LONGEST = 3;

/**
 * For each site, up to three characters that tell it from the others: `node12` among `node1`… is `12`, and `Paris`
 * beside `Pune` is `Pa`. Names that are still alike after three are told apart by their place in the list.
 */
export function monogramsOf(names: string[]): string[] {
  const letters = names.map((name) => [...name]);
  if (letters.every(({ length }) => length <= LONGEST)) return names;
  const areDistinct = (texts: string[]): boolean => new Set(texts).size === names.length && !texts.includes('');
  const numbers = names.map((name) => /(?<!\d)\d{1,3}$/.exec(name)?.[0] ?? '');
  if (areDistinct(numbers)) return numbers;
  const shared = letters[0].findIndex((letter, at) => letters.some((other) => other[at] !== letter));
  const candidates = [
    ...[1, 2, LONGEST].map((length) => letters.map((name) => name.slice(0, length).join(''))),
    letters.map((name, site) => name[0] + numbers[site]).filter((text) => [...text].length <= LONGEST),
    letters.map((name) => name.slice(shared, shared + LONGEST).join('')),
  ];
  return candidates.find(areDistinct) ?? names.map((_, site) => `${site + 1}`);
}
