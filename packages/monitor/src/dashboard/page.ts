import { inlineSource } from 'rate-limiter-report';
import script from './browser/page.browser';
import style from './browser/page.css';

export const POLICY = [
  "default-src 'none'",
  `script-src ${inlineSource(script)}`,
  `style-src ${inlineSource(style)}`,
  "connect-src 'self'",
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

const ICON = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#3b6fe0"/>' +
    '<path d="M9 23v-5m7 5V13m7 10V13M8 8.5h16" stroke="#fff" stroke-width="3" stroke-linecap="round"/></svg>',
);

/** The same for every limiter: all data arrives later, as JSON, and enters the page as text nodes. */
export const PAGE = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>Rate limits</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<div id="page" class="stack"></div>
<script>${script}</script>
</body>
</html>`;
