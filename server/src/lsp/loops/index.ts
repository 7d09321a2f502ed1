import { DidChangeWatchedFilesNotification } from 'vscode-languageserver';
import type { LoopReport } from '../../protocol/loops';
import type { Feature, Server } from '../feature';
import { pathOf } from '../paths';
import type { Analyses } from './analyses';
import { explainLink, showsExplanations } from './explain';
import { verdictHints } from './hints';
import { loopHover, stillAnalysing } from './hover';
import { loopDiagnostics } from './marks';

/** A Fortran module or a compilation database may appear in any folder of the workspace. */
const WATCHED = ['**/*.[fF]*', '**/compile_commands.json'];

const LARGE_FILE_LINES = 1000;

/** Shows the loop analysis: marks on accesses, a hint on each loop, and the working on hover. */
export function loopFeature({ connection, settings }: Server, analyses: Analyses): Feature {
  connection.onDidChangeWatchedFiles(({ changes }) => changes.forEach(({ uri }) => analyses.fileChanged(pathOf(uri))));
  let linksHovers = false;
  return {
    initialized(client) {
      const { workspace } = client;
      linksHovers = showsExplanations(client);
      if (workspace?.didChangeWatchedFiles?.dynamicRegistration) {
        const watchers = WATCHED.map((globPattern) => ({ globPattern }));
        void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
      }
      if (workspace?.inlayHint?.refreshSupport) {
        // A client asks again after an edit, but cannot know when a header or a setting has changed the hints.
        const refresh = (): void => void connection.languages.inlayHint.refresh().catch(() => undefined);
        analyses.onOutdated(refresh);
        settings.onDidChange(refresh);
      }
    },
    async diagnostics(document) {
      const [chosen, analysis] = await Promise.all([settings.of(document.uri), analyses.of(document)]);
      return analysis ? loopDiagnostics(document, analysis, chosen) : [];
    },
    async inlayHints(document, range) {
      const [chosen, analysis] = await Promise.all([settings.of(document.uri), analyses.of(document)]);
      return analysis ? verdictHints(analysis.report, range, chosen) : [];
    },
    async hover(document, position) {
      const linkTo = linksHovers ? (loop: LoopReport) => explainLink(document, loop) : undefined;
      const answer = analyses.of(document).then((analysis) => analysis && loopHover(analysis.report, position, linkTo));
      return document.lineCount > LARGE_FILE_LINES
        ? Promise.race([answer, stillAnalysing(document, position)])
        : answer;
    },
  };
}
