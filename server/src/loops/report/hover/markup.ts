/** Markdown in which users' text stays text. */
export interface Markup {
  code(text: string): string;
  /** A sentence whose only markup is `code` in backticks. */
  prose(text: string): string;
  table(header: string[], rows: string[][]): string;
}
