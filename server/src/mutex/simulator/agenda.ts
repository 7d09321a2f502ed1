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
  /** For a message: 1 if it carries a token. */
  tokens = 0;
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

class Heap {
  /** The earliest, or null. */
  top: Occurrence | null = null;
  private readonly items: Occurrence[] = [];
  private size = 0;

  add(occurrence: Occurrence): void {
    const { items } = this;
    let index = this.size++;
    for (let parent = (index - 1) >> 1; index > 0 && precedes(occurrence, items[parent]); parent = (index - 1) >> 1) {
      items[index] = items[parent];
      index = parent;
    }
    items[index] = occurrence;
    if (index === 0) this.top = occurrence;
  }

  removeTop(): void {
    const { items } = this;
    const size = --this.size;
    const last = items[size];
    let index = 0;
    for (let child = 1; child < size; child = 2 * index + 1) {
      // As a sum, since a processor cannot guess which child it will be.
      if (child + 1 < size) child += Number(precedes(items[child + 1], items[child]));
      if (!precedes(items[child], last)) break;
      items[index] = items[child];
      index = child;
    }
    items[index] = last;
    this.top = size === 0 ? null : items[0];
  }

  /** In no order. */
  list(): Occurrence[] {
    return this.items.slice(0, this.size);
  }
}

/**
 * Most messages are due after all those before them. They wait in a plain queue, and only the rest pay for a heap.
 * That heap is not the one of the requests and timers, which are many and due much later.
 */
export class Agenda {
  /** In nanoseconds. */
  now = 0;
  size = 0;
  private sequence = 0;
  private head: Occurrence | null = null;
  private tail: Occurrence | null = null;
  private overtakers = new Heap();
  private timers = new Heap();
  private spare: Occurrence | null = null;

  /** Nothing that is due after the deadline is ever taken. */
  constructor(readonly deadline: number) {}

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
    if (isMessage(occurrence)) return this.addMessage(occurrence);
    occurrence.sequence = this.sequence++;
    if (this.size++ === 0) this.head = this.tail = occurrence;
    else this.timers.add(occurrence);
  }

  addMessage(message: Occurrence): void {
    message.sequence = this.sequence++;
    this.size++;
    const { tail } = this;
    if (tail === null) this.head = this.tail = message;
    else if (tail.time <= message.time) this.tail = tail.later = message;
    else this.overtakers.add(message);
  }

  take(): Occurrence | null {
    const { head } = this;
    const timer = this.timers.top;
    if (head === null || this.overtakers.top !== null || (timer !== null && precedes(timer, head)))
      return this.takeEarliest();
    return this.takeHead(head);
  }

  private takeHead(head: Occurrence): Occurrence | null {
    if (head.time > this.deadline) return null;
    if ((this.head = head.later) === null) this.tail = null;
    head.later = null;
    this.size--;
    return head;
  }

  private takeEarliest(): Occurrence | null {
    const { head, timers, overtakers } = this;
    const heap =
      overtakers.top !== null && (timers.top === null || precedes(overtakers.top, timers.top)) ? overtakers : timers;
    const { top } = heap;
    if (head !== null && (top === null || precedes(head, top))) return this.takeHead(head);
    if (top === null || top.time > this.deadline) return null;
    heap.removeTop();
    this.size--;
    return top;
  }

  /** In no order. */
  messages(): Occurrence[] {
    const messages = this.overtakers.list();
    for (let next = this.head; next; next = next.later) if (isMessage(next)) messages.push(next);
    return messages;
  }

  /** Everything, in order. */
  list(): Occurrence[] {
    const all = this.timers.list().concat(this.overtakers.list());
    for (let occurrence = this.head; occurrence; occurrence = occurrence.later) all.push(occurrence);
    return all.sort((a, b) => (precedes(a, b) ? -1 : 1));
  }

  /** Takes one out of turn. */
  remove(unwanted: Occurrence): void {
    const all = this.list();
    this.head = this.tail = null;
    [this.timers, this.overtakers, this.size] = [new Heap(), new Heap(), 0];
    for (const occurrence of all) {
      occurrence.later = null;
      if (occurrence !== unwanted) this.add(occurrence);
    }
  }
}
