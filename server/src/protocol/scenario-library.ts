/** Lists the algorithms of the library. It has no parameters. */
export const LIBRARY = 'tokenloop/library';

export interface LibraryEntry {
  name: string;
  summary: string;
  /** A whole `.nt` file. */
  text: string;
}
