// How each type of message is drawn. It follows from the part that the type plays in the run, never from its name.
import { NIL, type Trace } from '../protocol/trace';
import type { TraceMessage } from '../trace';

const ASKING = ['asking-1', 'asking-2', 'asking-3', 'asking-4'] as const;
const GOSSIP = ['gossip-1', 'gossip-2', 'gossip-3'] as const;

export type MessageLook = 'token' | (typeof ASKING)[number] | (typeof GOSSIP)[number];

/** Tokens, and messages that serve some site's request, are the story. The rest is drawn faintly, and dropped first. */
export const isGossip = ({ carriesToken, requester }: TraceMessage): boolean => !carriesToken && requester === null;

const known = new WeakMap<Trace, Map<string, MessageLook>>();

/** By the name of the type, in order of declaration. */
export function messageLooks(trace: Trace): Map<string, MessageLook> {
  if (known.has(trace)) return known.get(trace)!;
  const { type, requester } = trace.messages;
  const [sent, serving] = [new Set(type), new Set(type.filter((_, id) => requester[id] !== NIL))];
  let [asking, gossip] = [0, 0];
  const lookOf = (carriesToken: boolean, index: number): MessageLook => {
    if (carriesToken) return 'token';
    return sent.has(index) && !serving.has(index) ? GOSSIP[gossip++ % GOSSIP.length] : ASKING[asking++ % ASKING.length];
  };
  const looks = new Map(
    trace.algorithm.messages.map(({ name, carriesToken }, index) => [name, lookOf(carriesToken, index)]),
  );
  known.set(trace, looks);
  return looks;
}
