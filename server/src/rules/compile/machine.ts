// An algorithm running on some sites. The simulator and the checker both drive this, and know nothing else of it.
import type { SitePair } from '../../protocol/trace';
import type { Algorithm } from '../algorithm';
import type { RuleSpan } from '../problems';
import type { Program, Property } from '../program';
import { formatValue } from '../values';
import type { Value } from '../values';
import { nodesIn } from '../walk';
import { listOf } from '../words';
import { ProgramWriter, witnessesOf } from './generate';
import type { SiteGraph } from './relation';
import { RuleFault, RUNTIME } from './runtime';

/** What an engine supplies. Rules can reach nothing else. Lists of sites are in rising order, and are never changed. */
export interface World {
  readonly size: number;
  /** As the scenario lists them. */
  readonly holders: readonly number[];
  /** The father that the scenario gives a site; NIL for a holder, and where it gives none. */
  parent(site: number): number;
  neighbours(site: number): readonly number[];
  /** The first hop to `target`. It is `target` itself if the site is there already, or has no route. */
  toward(site: number, target: number): number;
  isCrashed(site: number): boolean;
  /** The payload is never changed afterwards, and may be shared by several messages. See `argumentsOf`. */
  send(from: number, to: number, type: number, payload: Value): void;
  /** The site has just begun to eat. */
  enter(site: number): void;
  /** One of the candidates, of which there is at least one. */
  choose(site: number, candidates: readonly number[]): number;
  /** A timer is known by its variable's slot. Starting one that runs starts it afresh. */
  startTimer(site: number, timer: number, milliseconds: number): void;
  cancelTimer(site: number, timer: number): void;
  /** Ghost code is about to read or change this variable, of the step's own site or another. */
  touch(site: number, slot: number): void;
}

export interface InFlight {
  type: number;
  from: number;
  to: number;
  payload: Value;
}

/** Each is one atomic step, and may throw a RuleFault. All exist, whether or not the algorithm has the handler. */
export interface Steps {
  start(site: number): void;
  request(site: number): void;
  release(site: number): void;
  /** Only for a message that the site `accepts`. */
  receive(site: number, type: number, from: number, payload: Value): void;
  timeout(site: number, timer: number): void;
  suspect(site: number, other: number): void;
  meet(site: number, other: number): void;
  recover(site: number): void;
  holdsToken(site: number): boolean;
}

interface Compiled extends Steps {
  guard(site: number, type: number, from: number, payload: Value): boolean;
  observe(flight: readonly InFlight[]): void;
  relations: (() => SiteGraph)[];
  properties: { condition(site: number): boolean; goal(site: number): boolean; witnesses(): Value[] }[];
}

/** How an invariant fails in one state. */
export interface Breach {
  property: string;
  message: string;
  sites: number[];
  edges: SitePair[];
}

export interface MachineOptions {
  /** The properties to observe. Ghost variables that none of them needs are not kept up. */
  properties?: readonly string[];
  /** Whether steps note their lines in `ran`. */
  traced?: boolean;
  /** Whether the world is told before any variable is read or changed, so that it can fill it in then. */
  lazy?: boolean;
}

type Factory = (world: World, rows: Value[], ran: Set<number>) => Compiled;
const FACTORIES = {
  plain: new WeakMap<Program, Factory>(),
  traced: new WeakMap<Program, Factory>(),
  lazy: new WeakMap<Program, Factory>(),
};

function factoryOf({ listing }: Algorithm, program: Program, mode: keyof typeof FACTORIES): Factory {
  const known = FACTORIES[mode];
  if (known.has(program)) return known.get(program)!;
  const lineOf = (span: RuleSpan): number =>
    listing.findIndex(({ source, line }) => source === span.source && line === span.line);
  const writer = new ProgramWriter(program, mode === 'traced' ? lineOf : null, mode === 'lazy');
  const make = new Function('runtime', 'nodes', 'world', 'rows', 'ran', writer.write());
  const factory: Factory = (world, rows, ran) => make(RUNTIME, writer.expressions.nodes, world, rows, ran);
  known.set(program, factory);
  return factory;
}

export class Machine {
  /** Variable v of site s is rows[s * width + v.slot]. Steps change arrays in place: keep one only by `copyValue`. */
  readonly rows: Value[] = [];
  readonly width: number;
  /** The lines that have run, as indices into the algorithm's `listing`. Clear it before a step. */
  readonly ran = new Set<number>();
  readonly steps: Steps;
  /** What runs: the algorithm with only the chosen properties. The methods below take indices into these. */
  readonly program: Program;
  private readonly compiled: Compiled;

  /** Gives every variable its first value, which may throw a RuleFault. `start` is then due at each site in turn. */
  constructor(algorithm: Algorithm, world: World, { properties = [], traced, lazy }: MachineOptions = {}) {
    this.program = algorithm.keeping(properties);
    this.width = algorithm.variables.length;
    this.steps = this.compiled = factoryOf(algorithm, this.program, lazy ? 'lazy' : traced ? 'traced' : 'plain')(
      world,
      this.rows,
      this.ran,
    );
  }

  /** Whether the message's guard lets it in. If the guard itself fails, delivering the message shows the fault. */
  accepts(site: number, type: number, from: number, payload: Value): boolean {
    try {
      return this.compiled.guard(site, type, from, payload);
    } catch (error) {
      if (error instanceof RuleFault) return true;
      throw error;
    }
  }

  /** Call it whenever the state has changed, before asking about properties or relations. */
  observe(flight: readonly InFlight[]): void {
    this.compiled.observe(flight);
  }

  /** An invariant, or what stands before a `leads to` for this site. It may throw a RuleFault, as may the next two. */
  condition(property: number, site = 0): boolean {
    return this.compiled.properties[property].condition(site);
  }

  /** What stands after a `leads to`. */
  goal(property: number, site = 0): boolean {
    return this.compiled.properties[property].goal(site);
  }

  graph(relation: number): SiteGraph {
    return this.compiled.relations[relation]();
  }

  /** An invariant that cannot be worked out, as when it reads a variable of nil, is false. Only a `limit` is thrown. */
  holds(invariant: number): boolean {
    try {
      return this.condition(invariant);
    } catch (error) {
      if (error instanceof RuleFault && error.kind === 'wrong') return false;
      throw error;
    }
  }

  /** For an invariant that does not hold. */
  explain(invariant: number, names: readonly string[]): Breach {
    const property = this.program.properties[invariant];
    try {
      this.condition(invariant);
      return this.breach(property, this.compiled.properties[invariant].witnesses(), names);
    } catch (error) {
      if (!(error instanceof RuleFault)) throw error;
      return { property: property.name, message: `It cannot be worked out. ${error.message}`, sites: [], edges: [] };
    }
  }

  private breach(
    { name, condition, complaint, statement }: Property,
    values: Value[],
    names: readonly string[],
  ): Breach {
    const { locals, core } = witnessesOf(condition);
    const query = nodesIn([core]).find((node) => node.kind === 'relation');
    const graph = query && this.graph(query.relation.index);
    if (graph && query === core && query.query === 'acyclic') {
      const sites = graph.cycle();
      const lap = [...sites, sites[0]];
      const message = `${complaint ?? `${query.relation.name} has a cycle`}: ${lap.map((site) => names[site]).join(' → ')}.`;
      return { property: name, message, sites, edges: sites.map((site, at) => [site, lap[at + 1]]) };
    }
    const shown = new Map(
      locals.map((local, at) => [local.name, formatValue(local.type, values[at], (site) => names[site])]),
    );
    const where =
      shown.size === 0
        ? ''
        : ` for ${listOf(
            [...shown].map(([local, value]) => `${local} = ${value}`),
            'and',
          )}`;
    const message =
      complaint?.replace(/\{([^{}]+)\}/g, (whole, local) => shown.get(local) ?? whole) ??
      `This is false${where}: ${statement}`;
    const sites = [
      ...new Set(values.filter((value, at) => locals[at].type.kind === 'site' && (value as number) >= 0) as number[]),
    ];
    const reached = graph && sites.length > 0 ? [...graph.reachedFrom(sites.at(-1)!)] : [];
    return { property: name, message, sites, edges: reached.map(([to, from]) => [from, to]) };
  }
}
