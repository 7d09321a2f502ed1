/** One replacement in a document, by offsets. */
export interface Change {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

/** Where a loop's keyword stands while its document is edited. */
export class LoopAnchor {
  /** The keyword was deleted, so text that is put back in its place must not push the anchor on. */
  private isCut = false;

  constructor(public offset: number) {}

  follow({ rangeOffset, rangeLength, text }: Change): void {
    const end = rangeOffset + rangeLength;
    if (end < this.offset || (end === this.offset && !this.isCut)) this.offset += text.length - rangeLength;
    else if (rangeOffset <= this.offset) {
      this.offset = Math.min(this.offset, rangeOffset + text.length);
      this.isCut = true;
    }
  }
}
