// The step of the induction: from each state in which all the properties hold, every move must keep each of them.
//
// Only the messages that some property can see are part of a state; any other may arrive at any time. Order in a channel
// plays no part: no property sees it, and for each message there is a state in which it comes first.
import {
  conditionsOf,
  flightRead,
  messagesToRefute,
  nodesReached,
  plural,
  RULE_FAULT,
  RULE_LIMITS,
  RuleFault,
} from '../../../rules';
import type { InFlight, Program } from '../../../rules';
import type { StartState, StepAction } from '../../../scenario';
import type { Monitor } from '../../monitor';
import { SearchStopped } from '../budget';
import type { System } from '../system';
import { OpenState } from './open-state';
import type { Header, Move } from './open-state';

const USUAL_CASES = 30_000_000;
/** Once the answer is known, the search goes on only to fill in the table of rules. With an endless type it never can. */
const CASES_AFTER_BREACH = { finite: 6_000_000, endless: 300_000 };
const CHEAP_CASES = 20_000;
const CASES_BETWEEN_POLLS = 16_384;
const UNKNOWN = -1;

export interface Breach {
  rule: string;
  start: StartState;
  /** The crashes that the state has behind it, and then the step. */
  steps: StepAction[];
}

export function ruleOf(step: { kind: StepAction['kind']; message?: string; timer?: string }): string {
  if (step.kind === 'crash' || step.kind === 'lose') return step.kind === 'crash' ? 'a crash' : 'a lost message';
  return `on ${step.message ?? step.kind}${step.timer ? ` ${step.timer}` : ''}`;
}

/** How many kinds of variable a property reads. Ghosts count for more, since they follow from the rest. */
function breadthOf({ properties }: Program, name: string): number {
  const nodes = nodesReached(conditionsOf(properties.filter((property) => property.name === name)));
  const variables = new Set(nodes.flatMap((node) => (node.kind === 'variable' ? node.variable : [])));
  const hasGhost = [...variables].some(({ role }) => role === 'ghost');
  return variables.size + (hasGhost ? RULE_LIMITS.declarations : 0);
}

export class StepCase {
  readonly state: OpenState;
  /** The cases in which all the properties hold, and the steps taken from them. */
  states = 0;
  transitions = 0;
  /** By rule, the properties that it breaks. */
  readonly broken = new Map<string, Set<string>>();
  /** By property, the first one found. */
  readonly breaches = new Map<string, Breach>();
  /** The most messages that a state had, if states with more were left out because no step leads to one. */
  closedAt: number | null = null;
  /** Of the messages that the properties see, and of the others. */
  private readonly seen: Header[];
  private readonly unseen: Header[];
  /** The properties, with those first that read least, so that a hopeless case is given up early. */
  private readonly order: number[];
  /** By property: if it is known to hold in this case, the decisions that it read; otherwise UNKNOWN. */
  private readonly restsOn: number[];
  private mostMessagesReached = 0;
  private cases = 0;
  private mostCases: number;

  constructor(
    private readonly system: System,
    private readonly monitor: Monitor,
    private readonly casesAskedFor?: number,
  ) {
    const { program, properties, scenario } = system;
    const read = flightRead(program);
    const isSeen = program.messages.map(
      (message) => read.includes(message) || (message.carriesToken && properties.includes('token-count')),
    );
    const headers = program.messages.flatMap(({ index }) => scenario.sites.map((_, to) => ({ type: index, to })));
    this.seen = headers.filter(({ type }) => isSeen[type]);
    this.unseen = headers.filter(({ type }) => !isSeen[type]);
    const breadths = properties.map((name) => breadthOf(program, name));
    this.order = [...properties.keys()].sort((a, b) => breadths[a] - breadths[b]);
    this.restsOn = properties.map(() => UNKNOWN);
    this.mostCases = casesAskedFor ?? USUAL_CASES;
    this.state = new OpenState(system, isSeen);
    const lost = system.faults.losses > 0 ? [ruleOf({ kind: 'lose' })] : [];
    for (const rule of [...this.moves(headers).map((move) => this.ruleOf(move)), ...lost])
      this.broken.set(rule, new Set());
  }

  /** Takes states with ever more messages. It throws SearchStopped unless it has seen enough of them. */
  run(atStart: InFlight[]): void {
    const { program, properties, scenario, size } = this.system;
    const tokens = properties.includes('token-count') ? scenario.holders.length : 0;
    const enough = this.seen.length === 0 ? 0 : 1 + tokens + messagesToRefute(program, size);
    const most = Math.min(2 * size + 2, 32);
    this.mostMessagesReached = atStart.filter(({ type }) => this.seen.some((header) => header.type === type)).length;
    for (let count = 0; count <= most; count++) {
      const { states, cases } = this;
      this.visitFlights([], 0, count);
      if (count === enough) return;
      if (this.states > states) this.closedAt = null;
      else if (enough > most && this.mostMessagesReached <= count && count > 0) this.closedAt ??= count;
      // The properties may allow more messages again, as `count … != 1` does. So look on while that is cheap.
      if (this.closedAt !== null && (count === most || this.cases - cases > CHEAP_CASES)) return;
    }
    throw new SearchStopped(
      `the properties allow more than ${most} messages in flight. Add an invariant that limits them`,
    );
  }

  /** Each multiset of `count` headers. */
  private visitFlights(headers: Header[], first: number, count: number): void {
    if (headers.length === count) return this.visitStates(headers);
    for (let next = first; next < this.seen.length; next++)
      this.visitFlights([...headers, this.seen[next]], next, count);
  }

  private moves(unseen: Header[]): Move[] {
    const { state, system } = this;
    const { algorithm, program, faults, scenario } = system;
    const sites = [...scenario.sites.keys()];
    const suspects = algorithm.handles('suspect') && faults.crashes + faults.suspicions > 0 ? sites : [];
    const arrivals = [...state.messages, ...unseen.map((header) => state.message(header, state.messages.length))];
    const losses = faults.losses + faults.crashes > 0 ? state.messages : [];
    return [
      ...sites.flatMap((site): Move[] => [
        { kind: 'request', site },
        { kind: 'release', site },
      ]),
      ...arrivals.map((message): Move => ({ kind: 'deliver', site: message.to, message })),
      ...sites.flatMap((site): Move[] => [
        ...program.variables.flatMap(({ role, slot }): Move[] =>
          role === 'timer' ? [{ kind: 'timeout', site, subject: slot }] : [],
        ),
        ...suspects.flatMap((subject): Move[] => (subject === site ? [] : [{ kind: 'suspect', site, subject }])),
        ...(faults.crashes > 0 ? [{ kind: 'crash' as const, site }] : []),
      ]),
      ...losses.map((message): Move => ({ kind: 'lose', site: message.to, message })),
    ];
  }

  private ruleOf(move: Move): string {
    const { messages, variables } = this.system.program;
    return ruleOf({
      kind: move.kind,
      message: 'message' in move ? messages[move.message.type].name : undefined,
      timer: move.kind === 'timeout' ? variables[move.subject].name : undefined,
    });
  }

  private visitStates(headers: Header[]): void {
    const { state } = this;
    const { cases } = state;
    state.messages = headers.map((header, place) => state.message(header, place));
    const moves = this.moves(this.unseen).map((move) => ({ move, rule: this.ruleOf(move) }));
    this.restsOn.fill(UNKNOWN);
    for (let goesOn = true; goesOn;) {
      if (!this.allHold()) goesOn = cases.advance(0, cases.read);
      else {
        this.states++;
        for (const { move, rule } of moves) {
          const kept = cases.depth;
          do this.attempt(move, rule);
          while (cases.advance(kept));
        }
        goesOn = cases.advance(0);
      }
    }
  }

  /** If not, `cases.read` are the decisions that the failure rests on. */
  private allHold(): boolean {
    const { state, restsOn } = this;
    const { cases } = state;
    const { changed } = cases;
    this.count();
    for (let property = 0; property < restsOn.length; property++)
      if (restsOn[property] & changed) restsOn[property] = UNKNOWN;
    for (const property of this.order) {
      if (restsOn[property] !== UNKNOWN) continue;
      // This also forgets the relations, so that each property reads for itself what they are made of.
      state.rewind();
      cases.read = 0;
      if (!state.holds(property)) return false;
      restsOn[property] = cases.read;
    }
    return true;
  }

  private attempt(move: Move, rule: string): void {
    const { state } = this;
    const { properties } = this.system;
    this.count();
    state.rewind();
    try {
      if (!state.take(move)) return;
    } catch (error) {
      if (error instanceof RuleFault && error.kind === 'wrong') return this.record(RULE_FAULT, move, rule);
      throw error;
    }
    this.transitions++;
    this.mostMessagesReached = Math.max(this.mostMessagesReached, state.flight.length);
    const broken = this.broken.get(rule);
    for (let property = 0; property < properties.length; property++)
      if (!broken?.has(properties[property]) && !state.holds(property)) this.record(properties[property], move, rule);
  }

  private record(property: string, move: Move, rule: string): void {
    this.broken.set(rule, (this.broken.get(rule) ?? new Set<string>()).add(property));
    if (this.breaches.has(property)) return;
    this.breaches.set(property, { rule, ...this.state.describe(move) });
    const more = CASES_AFTER_BREACH[this.state.endless === null ? 'finite' : 'endless'];
    this.mostCases = this.casesAskedFor ?? Math.min(this.mostCases, this.cases + more);
  }

  private count(): void {
    if (++this.cases > this.mostCases)
      throw new SearchStopped(`it had tried ${plural(this.mostCases, 'case')}. A higher --max-states lets it go on`);
    if (this.cases % CASES_BETWEEN_POLLS !== 0) return;
    const stage = `${plural(this.cases, 'case')}, ${plural(this.state.messages.length, 'message')} in flight`;
    if (!this.monitor(this.cases, null, stage)) throw new SearchStopped('it was asked to');
  }
}
