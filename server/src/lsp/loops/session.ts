// The server's side of the worker that analyses open documents: it tells the news, and decides whose turn it is.
import type { News } from '../../jobs/loop-session';
import { type SessionWorker, worker } from './worker';

interface Turn {
  /** It gives way to a later one, as it can be taken up again where it stopped. */
  yields: boolean;
  stop: AbortController;
  take(): Promise<void>;
}

export interface SessionOwner {
  roots(): string[];
  /** The text of each open file, by its path. */
  openTexts(): Map<string, string>;
  outdate(uri: string): void;
}

const noNews = (): Omit<News, 'roots'> => ({ texts: new Map(), changedOnDisk: new Set(), closed: [] });

export class Session {
  private news?: Omit<News, 'roots'>;
  private readonly waiting: Turn[] = [];
  private running?: Turn;
  private isBusy = false;
  private hasStarted = false;

  constructor(private readonly owner: SessionOwner) {}

  /** The worker hears of it before its next turn. */
  tell(add: (news: Omit<News, 'roots'>) => void): void {
    add((this.news ??= noNews()));
    void this.work();
  }

  /**
   * Runs `task` when the worker is free. The latest goes first, as it is for what the user sees now, unless it is
   * `background` work. Its signal is `stop`'s.
   */
  take<T>(
    kind: 'analysis' | 'background' | 'question',
    stop: AbortController,
    task: (worker: SessionWorker) => Promise<T>,
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      const take = (): Promise<void> =>
        task(worker).then(resolve, (error) => {
          // The thread may have died, and the next one knows nothing.
          this.tell((news) => this.owner.openTexts().forEach((text, path) => news.texts.set(path, text)));
          reject(error);
        });
      this.waiting[kind === 'background' ? 'unshift' : 'push']({ yields: kind !== 'question', stop, take });
      if (kind !== 'background' && this.running?.yields) this.running.stop.abort();
      this.hasStarted = true;
      void this.work();
    });
  }

  private async work(): Promise<void> {
    if (this.isBusy || !this.hasStarted) return;
    this.isBusy = true;
    try {
      while (this.news || this.waiting.length > 0) {
        if (this.news) await this.passOn(this.news);
        else await (this.running = this.waiting.pop()!).take();
        this.running = undefined;
      }
    } finally {
      this.isBusy = false;
    }
  }

  private async passOn(news: Omit<News, 'roots'>): Promise<void> {
    this.news = undefined;
    const outdated = await worker.run('hear', { ...news, roots: this.owner.roots() }).catch((error) => {
      console.error(error);
      return [];
    });
    outdated.forEach((uri) => this.owner.outdate(uri));
  }
}
