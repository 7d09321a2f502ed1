// The finite system that a scenario describes.
import { readsFlight, readsSender } from '../../rules';
import type { Algorithm, Program } from '../../rules';
import type { Scenario } from '../../scenario';
import { parentsOf } from '../layout';
import type { Network } from '../network/network';
import { buildNetwork } from '../network/topology';

/** A set of sites is one positive word, with a bit to spare. */
export const MOST_CHECKED_SITES = 30;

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

  isComplete(): boolean {
    return this.scenario.sites.every((_, site) => this.networkWithout(0).neighbours(site).length === this.size - 1);
  }
}
