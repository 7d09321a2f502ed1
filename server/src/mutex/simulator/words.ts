/** As in "A, B and C", cut short when there are many. */
export function nameSites(names: string[], sites: number[]): string {
  const shown = sites.slice(0, 6).map((site) => names[site]);
  const last = sites.length > shown.length ? `${sites.length - shown.length} more` : shown.pop();
  return shown.length === 0 ? `${last}` : `${shown.join(', ')} and ${last}`;
}
