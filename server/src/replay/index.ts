// The facade for showing a trace, which the webview, the editor and `tokenloop replay` share. It runs in a browser too.
export { causalityOf, type Causality, clocksIn, isAtSite, type Precedence } from './causality';
export { diagramOf, type DiagramOptions, MOST_DIAGRAM_STEPS } from './diagram';
export { activeSites, bandsIn, eventsIn, messagesIn, positionOfEvent } from './lanes';
export type { Band, LaneWindow, Phase } from './lanes';
export { loopOutcome, loopResult } from './loop-outcome';
export { isGossip, type MessageLook, messageLooks } from './message-looks';
export { PAGE_DATA_ID, replayPage } from './page';
export { toSvg } from './svg';
export { toTikz } from './tikz';
