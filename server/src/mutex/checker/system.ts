// The finite system that a scenario describes.
import type { CheckOptions } from '../../protocol/check';
import { closest, listOf, readsFlight, readsSender } from '../../rules';
import type { Algorithm, Program } from '../../rules';
import { errorAt, FILE_START, ScenarioError } from '../../scenario';
import type { Scenario, Statement } from '../../scenario';
import { parentsOf } from '../layout';
import type { Network } from '../network/network';
import { buildNetwork } from '../network/topology';

/** A set of sites is one positive word, with a bit to spare. */
const MOST_CHECKED_SITES = 30;

const MOST_CRASH_SETS = 1024;

/** Blames the first statement of that kind. */
function refuse(scenario: Scenario, kind: Statement['kind'], code: string, message: string): never {
  const { statements } = scenario;
  const span = (statements.find((statement) => statement.kind === kind) ?? statements[0])?.span ?? FILE_START;
  throw new ScenarioError(errorAt(span, code, message));
}

export class System {
  readonly algorithm: Algorithm;
  /** With only the ghost code that the chosen properties need. */
  readonly program: Program;
  readonly size: number;
  readonly fifo: boolean;
  readonly parents: number[];
  /** Infinity when unbounded. */
  readonly requests: number;
  readonly faults: Scenario['checkFaults'];
  /** A state then records which faults have happened. */
  readonly hasFaults: boolean;
  /** Timers fire only when no other step is owed. */
  readonly timeoutsLast: boolean;
  /** Whether a message may find no route. */
  readonly mayStrand: boolean;
  /** By type of message, whether a state records its sender. */
  readonly keepsSender: boolean[];
  /** A message to a crashed site is dropped at once, unless a property would see the difference. */
  readonly keepsDeadLetters: boolean;
  // The checker's room. A run that needs more is left out, and then nothing can be proved.
  readonly mostMessages: number;
  /** For a FIFO channel, or for all that is on its way to one site. */
  readonly channelRoom: number;
  readonly counterRoom: number;
  readonly queueRoom: number;
  private readonly networks = new Map<number, Network>();

  constructor(
    readonly scenario: Scenario,
    readonly properties: string[],
  ) {
    const algorithm = (this.algorithm = scenario.algorithm);
    const program = (this.program = algorithm.keeping(properties));
    const size = (this.size = scenario.sites.length);
    const fifo = (this.fifo = scenario.channels === 'fifo');
    const network = this.networkWithout(0);
    const { crashes, losses, suspicions } = scenario.checkFaults;
    this.parents = parentsOf(scenario, network);
    this.requests = scenario.checkRequests === 'unbounded' ? Infinity : scenario.checkRequests;
    this.faults = { crashes, losses, suspicions: algorithm.handles('suspect') ? suspicions : 0 };
    this.hasFaults = crashes + losses + this.faults.suspicions > 0;
    this.timeoutsLast = scenario.checkTimeouts === 'last' && algorithm.handles('timeout');
    this.mayStrand = !network.isConnected() || (crashes > 0 && !this.isComplete());
    this.keepsSender = program.messages.map((message) => fifo || readsSender(program, message));
    this.keepsDeadLetters = properties.includes('token-count') || readsFlight(program);

    const bounded = this.requests !== Infinity;
    const entries = bounded ? this.requests * size : 0;
    this.mostMessages = Math.min(1023, 32 * size * size);
    this.channelRoom = bounded ? (fifo ? 1 : size) * (4 * entries + size) : fifo ? size + 1 : 2 * size;
    this.counterRoom = Math.max(255, 16 * entries * size);
    this.queueRoom = Math.max(32, 4 * entries);
  }

  /** `crashed` is a set of sites, as bits. */
  networkWithout(crashed: number): Network {
    let network = this.networks.get(crashed);
    if (network) return network;
    network = buildNetwork(this.scenario).network;
    for (let site = 0; site < network.size; site++) if ((crashed >> site) & 1) network.toggleCrashed(site);
    this.networks.set(crashed, network);
    return network;
  }

  /** Each set of sites that may have crashed, as bits, smallest first. */
  crashSets(): number[] {
    const sets = [0];
    for (let crashes = 0, start = 0; crashes < this.faults.crashes && start < sets.length; crashes++)
      for (const end = sets.length; start < end; start++) {
        for (let site = 32 - Math.clz32(sets[start]); site < this.size; site++) sets.push(sets[start] | (1 << site));
        if (sets.length > MOST_CRASH_SETS)
          refuse(this.scenario, 'check', 'limit', 'The sites can crash in too many ways. Allow fewer crashes.');
      }
    return sets;
  }

  /** For a message whose sender makes no difference. */
  someSenderTo(site: number): number {
    return this.networkWithout(0).neighbours(site)[0] ?? site;
  }

  isComplete(): boolean {
    return this.scenario.sites.every((_, site) => this.networkWithout(0).neighbours(site).length === this.size - 1);
  }
}

/** `objection` says why a property that is not `allowed` cannot be asked for. */
export function systemOf(
  scenario: Scenario,
  { properties: wanted = [], except = [] }: CheckOptions,
  allowed: string[],
  objection: string,
): System {
  if (scenario.sites.length > MOST_CHECKED_SITES)
    refuse(
      scenario,
      'sites',
      'limit',
      `A check takes at most ${MOST_CHECKED_SITES} sites, and seldom finishes with more than 7. Simulate this scenario instead.`,
    );
  const { name: algorithm, propertyNames } = scenario.algorithm;
  const chosen = wanted.map((word) => {
    const name = propertyNames.find((each) => each.toLowerCase() === word.toLowerCase());
    const near = closest(word, propertyNames);
    const advice = near ? `. Did you mean '${near}'?` : `, which has ${listOf(propertyNames, 'and')}.`;
    return name ?? refuse(scenario, 'algorithm', 'conflict', `'${word}' is not a property of ${algorithm}${advice}`);
  });
  const unfit = chosen.find((name) => !allowed.includes(name));
  if (unfit)
    refuse(scenario, 'algorithm', 'conflict', `'${unfit}' ${objection}. Choose among ${listOf(allowed, 'and')}.`);
  const properties = allowed.filter((name) => (chosen.length === 0 ? !except.includes(name) : chosen.includes(name)));
  if (properties.length === 0) refuse(scenario, 'algorithm', 'conflict', 'No property is left to check.');
  return new System(scenario, properties);
}
