import { inlineSource } from 'rate-limiter-report';
import type { Report } from '../replay/report';
import { printable } from '../terminal';
import script from './browser/entry.browser';
import style from './browser/report.css';
import { viewOf } from './view-of';

/** One page that loads nothing. Its policy lets only its own style and script run. */
export function htmlReport(report: Report): string {
  const policy = `default-src 'none'; base-uri 'none'; style-src ${inlineSource(style)}; script-src ${inlineSource(script)}`;
  // Without a "<", no text can end the element that holds it.
  const view = printable(JSON.stringify(viewOf(report))).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Rate limit replay</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
<div id="page" class="stack"></div>
<script id="view" type="application/json">${view}</script>
<script>${script}</script>
</body>
</html>
`;
}
