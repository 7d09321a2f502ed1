import type { TransformationReport } from '../../../server/src/protocol/advice';
import type { ExplainedLoop } from '../../../server/src/protocol/explain';
import type { SourceRange } from '../../../server/src/protocol/loops';
import type { PanelState, SaveSvgRequest } from '../shared/messages';

export interface ExplainState extends PanelState {
  /** Changes when a loop is opened, and not when it is edited. */
  opening: string;
  explained: ExplainedLoop | null;
  /** They come a little after `explained`. */
  transformations: TransformationReport[];
  isResized: boolean;
  /** Why `explained` no longer matches the text. */
  staleness: string | null;
}

export type ExplainRequest =
  /** Outlines each range, and selects the last. */
  | { type: 'reveal'; ranges: SourceRange[] }
  | { type: 'resize'; name: string; value: number }
  | { type: 'resetSizes' }
  | { type: 'transform'; title: string }
  | SaveSvgRequest;
