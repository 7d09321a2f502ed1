// The replay as one HTML file.
import type { Trace } from '../protocol/trace';

/** The element whose text is the page's `{ title, trace }`. */
export const PAGE_DATA_ID = 'tokenloop-data';

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

/** `bundle` is the text of dist/webview/replay.js and replay.css. */
export function replayPage(trace: Trace, title: string, bundle: { script: string; styles: string }): string {
  // With no "<" in it, no name can end the element early.
  const data = JSON.stringify({ title, trace }).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title.replaceAll('&', '&amp;').replaceAll('<', '&lt;')} · Tokenloop</title>
<style>${bundle.styles}</style>
</head>
<body>
<noscript>The replay needs JavaScript.</noscript>
<script type="application/json" id="${PAGE_DATA_ID}">${data}</script>
<script>${bundle.script}</script>
</body>
</html>
`;
}
