// A slow, separate model of the classic algorithm and its mutations, with the textbook test for fair runs.
type Site = { father: number; next: number; token: boolean; status: 'thinking' | 'hungry' | 'eating'; used: number };
/** A Token has no requester. */
type Message = { from: number; to: number; requester: number | null };
type State = { sites: Site[]; messages: Message[] };

export interface Setting {
  sites: number;
  requests: number | 'unbounded';
  fifo: boolean;
  mutation: string | null;
}

function successors(state: State, { requests, fifo, mutation }: Setting) {
  const steps: [action: string | null, next: State][] = [];
  const step = (
    action: string | null,
    at: number,
    without: number,
    handle: (site: Site, send: (to: number, requester: number | null) => void) => void,
  ) => {
    const next = {
      sites: state.sites.map((site) => ({ ...site })),
      messages: state.messages.filter((_, index) => index !== without),
    };
    handle(next.sites[at], (to, requester) => next.messages.push({ from: fifo ? at : 0, to, requester }));
    next.messages.sort(
      (a, b) => a.to - b.to || a.from - b.from || (fifo ? 0 : (a.requester ?? -1) - (b.requester ?? -1)),
    );
    steps.push([action, next]);
  };
  state.sites.forEach(({ status, used }, i) => {
    if (status === 'thinking' && (requests === 'unbounded' || used < requests))
      step(null, i, -1, (site, send) => {
        if (requests !== 'unbounded') site.used++;
        site.status = site.father < 0 ? 'eating' : 'hungry';
        if (site.father >= 0) send(site.father, i);
        if (mutation !== 'keep-father') site.father = -1;
      });
    if (status === 'eating')
      step(`release ${i}`, i, -1, (site, send) => {
        site.status = 'thinking';
        if (site.next < 0) return;
        if (mutation !== 'drop-token') send(site.next, null);
        site.token = false;
        if (mutation !== 'keep-next') site.next = -1;
      });
  });
  state.messages.forEach(({ from, to, requester }, index) => {
    const earlier = state.messages[index - 1];
    if (earlier?.to === to && earlier.from === from && (fifo || earlier.requester === requester)) return;
    step(fifo ? `channel ${from} ${to}` : `deliver ${requester} ${to}`, to, index, (site, send) => {
      if (requester === null) {
        site.token = true;
        if (site.status === 'hungry') site.status = 'eating';
        return;
      }
      const forwards = site.father >= 0;
      if (forwards) send(site.father, requester);
      else if (site.status === 'thinking' || mutation === 'grant-while-busy') {
        site.token = false;
        send(requester, null);
      } else if (mutation !== 'forget-next') site.next = requester;
      if (!forwards || mutation !== 'no-reversal') site.father = requester;
    });
  });
  return steps;
}

export function explore(setting: Setting) {
  const sites = Array.from({ length: setting.sites }, (_, i): Site => ({
    father: i === 0 ? -1 : 0,
    next: -1,
    token: i === 0,
    status: 'thinking',
    used: 0,
  }));
  const states: State[] = [{ sites, messages: [] }];
  const ids = new Map([[JSON.stringify(states[0]), 0]]);
  const edges: { action: string | null; to: number }[][] = [];
  for (const state of states)
    edges.push(
      successors(state, setting).map(([action, next]) => {
        const key = JSON.stringify(next);
        if (!ids.has(key)) ids.set(key, states.push(next) - 1);
        return { action, to: ids.get(key)! };
      }),
    );
  const starves = sites.some(
    (_, site) =>
      fairStates(edges, new Set(states.flatMap((state, id) => (state.sites[site].status === 'hungry' ? [id] : []))))
        .size > 0,
  );
  return { states: states.length, transitions: edges.flat().length, starves };
}

/** The Emerson-Lei fixpoint: keep the states from which each action can be taken, or found disabled, without leaving. */
export function fairStates(edges: { action: string | null; to: number }[][], inside: Set<number>) {
  const actions = new Set(edges.flat().flatMap(({ action }) => action ?? []));
  const sources = edges.map((): number[] => []);
  edges.forEach((out, from) => out.forEach(({ to }) => sources[to]?.push(from)));
  for (let before = Infinity; inside.size < before;) {
    before = inside.size;
    for (const action of actions) {
      const kept = inside;
      inside = new Set(
        [...kept].filter((id) => {
          const taking = edges[id].filter((edge) => edge.action === action);
          return taking.length === 0 || taking.some(({ to }) => kept.has(to));
        }),
      );
      for (const id of inside) for (const source of sources[id]) if (kept.has(source)) inside.add(source);
    }
  }
  return inside;
}
