/** Shows progress on stderr once work has lasted a while: in place on a terminal, else a line now and then. */
export class ProgressLine {
  private isShown = false;
  private nextUpdate = performance.now() + 1000;

  show(text: string): void {
    if (performance.now() < this.nextUpdate) return;
    this.clear();
    this.isShown = process.stderr.isTTY;
    process.stderr.write(this.isShown ? text : `${text}\n`);
    this.nextUpdate = performance.now() + (this.isShown ? 100 : 5000);
  }

  /** Makes way for other output. */
  clear(): void {
    if (this.isShown) process.stderr.write('\r\x1b[K');
    this.isShown = false;
  }
}
