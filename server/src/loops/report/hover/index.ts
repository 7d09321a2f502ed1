// The paragraphs of a hover, as Markdown. An empty one is left out.
import type { LoopReport, Race } from '../../../protocol/loops';
import type { UnknownRegion } from '../../../protocol/races';
import { clauseTexts, type Pair, RACE_LABELS, reasonOf } from '../working';
import type { Markup } from './markup';
import { describePair } from './pairs';

/** A hover is read at a glance, and a stencil has dozens of pairs. */
const MOST_PAIRS = 4;

export class HoverText {
  constructor(private readonly markup: Markup) {}

  title({ index, verdict, race }: LoopReport): string {
    return `**Loop${index ? ` over ${this.markup.code(index)}` : ''}: ${race ? RACE_LABELS[race] : verdict}**`;
  }

  summary(loop: LoopReport): string[] {
    const { code, prose } = this.markup;
    const { races, conditions, assumptions } = loop;
    const facts = conditions.flatMap(({ fact }) => fact ?? []).join('; ');
    const clauses = clauseTexts(loop.clauses);
    return [
      ...this.races(races).flat(),
      prose(loop.raceReason ?? ''),
      prose(reasonOf(loop)),
      facts && `To say so, comment ${code(`tokenloop: assume ${facts}`)}.`,
      assumptions.length > 0 ? `Assumed: ${assumptions.map(prose).join('; ')}` : '',
      clauses.length > 0 ? `Clauses: ${clauses.map(code).join(' ')}` : '',
    ];
  }

  races(races: Race[]): string[][] {
    const { prose } = this.markup;
    return races
      .slice(0, MOST_PAIRS)
      .map(({ message, why }) => [prose(message), why ? `**Why they can run at once:** ${prose(why)}` : '']);
  }

  unknownRegion({ raceReason }: UnknownRegion): string[] {
    return [`**Directive: ${RACE_LABELS.unknown}**`, this.markup.prose(raceReason)];
  }

  working(loop: LoopReport, pairs: Pair[]): string[] {
    const rest = pairs.length - MOST_PAIRS;
    return [
      ...pairs.slice(0, MOST_PAIRS).flatMap((pair) => describePair(this.markup, pair, loop)),
      rest > 0 ? `…and ${rest} more ${rest === 1 ? 'pair' : 'pairs'} of accesses.` : '',
      loop.isListCut ? 'The search ended once the verdict was settled, so other pairs may collide too.' : '',
    ];
  }
}
