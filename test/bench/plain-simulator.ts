// The yardstick for the simulator: classic Naimi-Trehel and nothing else, on a plain binary heap of objects.
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

const [ASK, REQUEST, TOKEN, RELEASE] = [0, 1, 2, 3];
const [THINKING, HUNGRY, EATING] = [0, 1, 2];

interface Event {
  time: number;
  sequence: number;
  kind: number;
  site: number;
  requester: number;
}

const precedes = (a: Event, b: Event) => a.time < b.time || (a.time === b.time && a.sequence < b.sequence);

class Heap {
  private readonly items: Event[] = [];

  push(event: Event) {
    const { items } = this;
    let index = items.length;
    while (index > 0 && precedes(event, items[(index - 1) >> 1])) {
      items[index] = items[(index - 1) >> 1];
      index = (index - 1) >> 1;
    }
    items[index] = event;
  }

  pop() {
    const { items } = this;
    const last = items.pop();
    if (items.length === 0) return last;
    const top = items[0];
    let index = 0;
    for (let child = 1; child < items.length; child = 2 * index + 1) {
      if (child + 1 < items.length && precedes(items[child + 1], items[child])) child++;
      if (!precedes(items[child], last!)) break;
      items[index] = items[child];
      index = child;
    }
    items[index] = last!;
    return top;
  }
}

/** Latency is 1 ms and hold 10 ms. With no mean think time the requests come one at a time; with one, each site makes that many. */
export function simulatePlainly(count: number, requests: number, think: number | null) {
  const sites = Array.from({ length: count }, (_, site) => ({
    father: site === 0 ? -1 : 0,
    next: -1,
    status: THINKING,
    asked: 0,
    left: requests,
  }));
  const heap = new Heap();
  const generator = xoroshiro128plus(1);
  const random = () => (generator.next() >>> 0) / 2 ** 32;
  const run = { now: 0, sequence: 0, events: 0, entries: 0, messages: 0, waited: 0 };
  const schedule = (delay: number, kind: number, site: number, requester = -1) =>
    heap.push({ time: run.now + delay, sequence: run.sequence++, kind, site, requester });
  const send = (kind: number, site: number, requester = -1) => {
    run.messages++;
    schedule(1, kind, site, requester);
  };
  const enter = (site: number) => {
    sites[site].status = EATING;
    run.entries++;
    run.waited += run.now - sites[site].asked;
    schedule(10, RELEASE, site);
  };
  const askAgain = (site: number) => {
    if (think !== null && sites[site].left-- > 0) schedule(-think * Math.log(1 - random()), ASK, site);
    if (think === null && run.entries < requests) schedule(0, ASK, Math.floor(random() * count));
  };

  for (let site = 0; site < (think === null ? 1 : count); site++) askAgain(site);
  for (let event = heap.pop(); event; event = heap.pop(), run.events++) {
    const self = sites[event.site];
    run.now = event.time;
    if (event.kind === ASK) {
      self.asked = run.now;
      self.status = HUNGRY;
      if (self.father < 0) enter(event.site);
      else send(REQUEST, self.father, event.site);
      self.father = -1;
    } else if (event.kind === REQUEST) {
      if (self.father >= 0) send(REQUEST, self.father, event.requester);
      else if (self.status !== THINKING) self.next = event.requester;
      else send(TOKEN, event.requester);
      self.father = event.requester;
    } else if (event.kind === TOKEN) enter(event.site);
    else {
      self.status = THINKING;
      if (self.next >= 0) send(TOKEN, self.next);
      self.next = -1;
      askAgain(event.site);
    }
  }
  return run;
}
