// What is due to happen, in order of time and then of scheduling.
import type { InFlight, Value } from '../../rules';
import type { Sampler } from '../random';

/** Those of EVENT_KINDS, by index, and then those that leave no event. */
export enum Kind {
  request,
  deliver,
  release,
  lose,
  crash,
  recover,
  linkDown,
  linkUp,
  neighbour,
  work,
  timeout,
  suspect,
  doomNext,
  move,
  /** A suspicion that the scenario asks for, whether or not the other site has crashed. */
  accuse,
  /** Wakes the workload. */
  alarm,
  /** Looks again at the messages that a site's guards hold back. */
  retry,
}

/** A timer or a message. They are recycled, so that a long run allocates nothing. */
export class Occurrence implements InFlight {
  time = NaN;
  sequence = 0;
  /** A message that is going to be lost has the kind `lose`. */
  kind: number = Kind.request;
  /** Where it happens. */
  site = 0;
  /** A message's id, a timer's slot, the other site of a link or a suspicion, or a workload's own number. */
  subject = 0;
  line = 0;
  from = 0;
  type = 0;
  payload: Value = 0;
  /** For a message: the site whose request it serves, or NIL. */
  requester = 0;
  /** For a request: how long to hold, if not as usual. */
  hold: Sampler | null = null;
  /** For a request: whether the workload made it. */
  driven = false;
  /** For a request: when its wait began, if that was before the site could ask. Otherwise NaN. */
  arrival = NaN;
  later: Occurrence | null = null;

  get to(): number {
    return this.site;
  }
}

export function isMessage({ kind }: Occurrence): boolean {
  return kind === Kind.deliver || kind === Kind.lose;
}

function precedes(a: Occurrence, b: Occurrence): boolean {
  return a.time < b.time || (a.time === b.time && a.sequence < b.sequence);
}

/** Most messages are due after all those before them. They wait in a plain queue, and only the rest pay for a heap. */
export class Agenda {
  /** In nanoseconds. */
  now = 0;
  size = 0;
  private sequence = 0;
  private readonly heap: Occurrence[] = [];
  private heapSize = 0;
  private head: Occurrence | null = null;
  private tail: Occurrence | null = null;
  private spare: Occurrence | null = null;

  create(kind: number, site: number, line: number): Occurrence {
    const occurrence = this.spare ?? new Occurrence();
    this.spare = occurrence.later;
    occurrence.later = null;
    occurrence.kind = kind;
    occurrence.site = site;
    occurrence.line = line;
    return occurrence;
  }

  schedule(time: number, kind: number, site: number, subject: number, line: number): Occurrence {
    const occurrence = this.create(kind, site, line);
    occurrence.subject = subject;
    occurrence.time = time;
    this.add(occurrence);
    return occurrence;
  }

  recycle(occurrence: Occurrence): void {
    occurrence.later = this.spare;
    this.spare = occurrence;
  }

  /** Its `time` must be set. */
  add(occurrence: Occurrence): void {
    occurrence.sequence = this.sequence++;
    this.size++;
    const { tail } = this;
    if (tail === null) this.head = this.tail = occurrence;
    else if (occurrence.kind === Kind.deliver && tail.time <= occurrence.time) this.tail = tail.later = occurrence;
    else this.addToHeap(occurrence);
  }

  /** Takes out the next occurrence, unless it is due after `deadline`. */
  take(deadline: number): Occurrence | null {
    const { head } = this;
    if (this.heapSize > 0 && (head === null || precedes(this.heap[0], head))) return this.takeFromHeap(deadline);
    if (head === null || head.time > deadline) return null;
    if ((this.head = head.later) === null) this.tail = null;
    head.later = null;
    this.size--;
    return head;
  }

  private addToHeap(occurrence: Occurrence): void {
    const { heap } = this;
    let index = this.heapSize++;
    for (let parent = (index - 1) >> 1; index > 0 && precedes(occurrence, heap[parent]); parent = (index - 1) >> 1) {
      heap[index] = heap[parent];
      index = parent;
    }
    heap[index] = occurrence;
  }

  private takeFromHeap(deadline: number): Occurrence | null {
    const { heap } = this;
    const top = heap[0];
    if (top.time > deadline) return null;
    const size = --this.heapSize;
    const last = heap[size];
    let index = 0;
    for (let child = 1; child < size; child = 2 * index + 1) {
      if (child + 1 < size && precedes(heap[child + 1], heap[child])) child++;
      if (!precedes(heap[child], last)) break;
      heap[index] = heap[child];
      index = child;
    }
    heap[index] = last;
    this.size--;
    return top;
  }

  /** In no order. */
  messages(): Occurrence[] {
    const messages: Occurrence[] = [];
    for (let index = 0; index < this.heapSize; index++)
      if (isMessage(this.heap[index])) messages.push(this.heap[index]);
    for (let next = this.head; next; next = next.later) if (isMessage(next)) messages.push(next);
    return messages;
  }

  /** Everything, in order. */
  list(): Occurrence[] {
    const all = this.heap.slice(0, this.heapSize);
    for (let occurrence = this.head; occurrence; occurrence = occurrence.later) all.push(occurrence);
    return all.sort((a, b) => (precedes(a, b) ? -1 : 1));
  }

  /** Takes one out of turn. */
  remove(unwanted: Occurrence): void {
    const all = this.list();
    this.head = this.tail = null;
    this.size = this.heapSize = 0;
    for (const occurrence of all) {
      occurrence.later = null;
      if (occurrence !== unwanted) this.add(occurrence);
    }
  }
}
