import type { LoopReport } from '../../protocol/loops';
import type { Feature, Server } from '../feature';
import type { Analyses } from './analyses';
import { explainLink, showsExplanations } from './explain';
import { verdictHints } from './hints';
import { loopHover, stillAnalysing } from './hover';
import { loopDiagnostics } from './marks';

/** A shorter file is analysed sooner than a person would notice, so it is never shown in part. */
const LARGE_FILE_LINES = 300;
/** A file of a screen or two is analysed as soon as the server has started, so a hover in it is worth waiting for. */
const SMALL_FILE_CHARACTERS = 6000;
const PATIENCE_MS = { inSmallFile: 5000, otherwise: 25 };

/** Shows the loop analysis: marks on accesses, a hint on each loop, and the working on hover. */
export function loopFeature({ connection, settings }: Server, analyses: Analyses): Feature {
  let linksHovers = false;
  return {
    initialized(client) {
      linksHovers = showsExplanations(client);
      analyses.watching.start(client);
      if (client.workspace?.inlayHint?.refreshSupport) {
        // A client asks again after an edit, but cannot know when a header or a setting has changed the hints.
        const refresh = (): void => void connection.languages.inlayHint.refresh().catch(() => undefined);
        analyses.onOutdated(refresh);
        settings.onDidChange(refresh);
      }
    },
    async diagnostics(document, showSoFar) {
      const chosen = await settings.of(document.uri);
      const listener = analyses.onProgress((event) => {
        if (event.document === document && document.lineCount > LARGE_FILE_LINES)
          showSoFar(loopDiagnostics(document, event.soFar, chosen));
      });
      const analysis = await analyses.of(document).finally(() => listener.dispose());
      return analysis ? loopDiagnostics(document, analysis, chosen) : [];
    },
    async inlayHints(document, range) {
      const covering = analyses.covering(document, range.start.line + 1, range.end.line + 1);
      const [chosen, analysis] = await Promise.all([settings.of(document.uri), covering]);
      return analysis ? verdictHints(document, analysis.report, range, chosen) : [];
    },
    async hover(document, position) {
      const linkTo = linksHovers ? (loop: LoopReport) => explainLink(document, loop) : undefined;
      const answer = analyses
        .covering(document, position.line + 1, position.line + 1)
        .then((analysis) => analysis && loopHover(analysis.report, position, linkTo));
      const isSmall = document.getText().length <= SMALL_FILE_CHARACTERS;
      const patience = isSmall ? PATIENCE_MS.inSmallFile : PATIENCE_MS.otherwise;
      return Promise.race([answer, stillAnalysing(document, position, patience)]);
    },
  };
}
