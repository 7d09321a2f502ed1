// What the analysis finds, before it is put into words.
import type { Span } from '../../ir';
import type { Misfit, Proviso } from '../../report/races';
import type { Example } from '../dependences/witness';
import type { Access } from '../model/routine-model';
import type { Parting } from './parallel/parting';
import type { Construct } from './run/constructs';

export interface DataRace {
  /** The one that a serial run makes first. */
  source: Access;
  sink: Access;
  parting: Parting;
  example?: Example;
  proviso?: Proviso;
}

export type ClauseFault = Misfit & { construct: Construct; source: Span; sink: Span; isCertain: boolean };
