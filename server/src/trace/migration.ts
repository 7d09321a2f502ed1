// Brings a trace of the first release up to date. The result is checked like any other file.
import { FIGURE_NAMES } from '../protocol/simulation';
import type { SimulationReport } from '../protocol/simulation';

export function migrated<Data extends { report?: unknown }>(data: Data): Data {
  const old = data.report as Partial<SimulationReport> | undefined;
  if (!old || old.figures) return data;
  const known = old.entries ? { wait: old.wait?.mean, messagesPerEntry: old.messagesPerEntry } : {};
  const figures = { ...Object.fromEntries(FIGURE_NAMES.map((name) => [name, null])), ...known };
  return {
    ...data,
    report: { figures, waitHistogram: [], warnings: [], crashed: [], unwatched: [], ignored: [], ...old },
  };
}
