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

const PLAIN_TEXT = 'autocomplete="off" autocapitalize="off" spellcheck="false"';
const LIMIT = `pattern=" *([0-9]+(,[0-9]{3})*|[Uu]nlimited) *" title="A whole number, or unlimited" ${PLAIN_TEXT}`;
const DURATIONS =
  '<option value="5m">5 minutes</option><option value="1h" selected>1 hour</option><option value="1d">1 day</option>' +
  '<option value="7d">7 days</option><option value="30d">30 days</option>';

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
<body class="stack">
<header class="row">
  <div>
    <div class="title"><img src="data:image/svg+xml,${ICON}" alt="" width="26" height="26">
      <h1>Rate limits</h1><span id="live" class="badge dot">Connecting</span></div>
    <p id="scope" class="muted"></p>
  </div>
  <div id="periods" role="group" aria-label="Period">
    <button value="5m">5 min</button><button value="1h">1 hour</button><button value="24h">24 hours</button>
  </div>
</header>
<noscript>This page needs JavaScript.</noscript>
<p id="alert" class="notice refused" role="alert" hidden></p>
<div id="coverage" class="stack" hidden></div>
<main class="stack">
  <section id="totals" class="grid" aria-label="Totals"></section>
  <section id="overload" class="card" aria-label="Overload" hidden></section>
  <section id="lookup" class="card stack" tabindex="-1" aria-labelledby="lookup-title">
    <form id="search" class="controls">
      <h2 id="lookup-title">Look up a client</h2>
      <input id="client" aria-label="Client" placeholder="Address, API key, account or name" required ${PLAIN_TEXT}>
      <button class="primary">Look up</button>
      <button id="close" type="button" hidden>Close</button>
    </form>
    <div id="standing" class="stack" hidden></div>
    <div id="actions" class="controls" hidden>
      <select id="rule" aria-label="Counters to act on"></select>
      <button id="override" title="Change the limit, and keep the counts">Override limit…</button>
      <button id="reset" title="Forget the counts and lift the blocks">Reset</button>
      <button id="unblock" title="Lift the blocks, and keep the counts">Unblock</button>
      <span class="controls"><button id="block" class="danger">Block</button> for
      <select id="duration" aria-label="Duration">${DURATIONS}</select></span>
    </div>
    <p id="outcome" role="status" hidden></p>
  </section>
  <section id="clients" class="grid">
    <div class="card"><h2>Most refused</h2><div id="refused"></div></div>
    <div class="card"><h2>Heaviest clients</h2><div id="heaviest"></div></div>
    <div class="card"><h2>Shadow rules would refuse</h2><div id="shadow"></div></div>
  </section>
  <section id="charts" class="grid" aria-label="Traffic by rule"></section>
  <section id="manage" class="grid">
    <div class="card stack">
      <div class="row"><h2>Blocked now</h2><span class="controls">
        <button id="scan" class="link" title="Also finds blocks that are not in the index" hidden>Search the whole store</button>
        <button id="refresh" class="link">Refresh</button></span></div>
      <p id="blocks-outcome" role="status" hidden></p>
      <div id="blocks"></div>
    </div>
    <div class="card stack">
      <div class="row"><h2>Overrides</h2>
        <button id="override-all" class="link" hidden>Override for all clients…</button></div>
      <input id="override-search" type="search" aria-label="Search the overrides"
        placeholder="Search by client, rule or note" maxlength="2000" ${PLAIN_TEXT} hidden>
      <p id="overrides-outcome" role="status" hidden></p>
      <div id="overrides"></div>
    </div>
  </section>
  <section class="card"><h2>Rules</h2><div id="rules"></div></section>
</main>
<dialog id="override-dialog" class="card" aria-labelledby="override-title">
  <form id="override-form" class="stack">
    <h2 id="override-title"></h2>
    <label>Rule <select id="override-rule"></select><span id="override-now" class="muted"></span></label>
    <label>Limit <input id="override-limit" required autofocus placeholder="A number, or unlimited" ${LIMIT}></label>
    <label>Burst <input id="override-burst" placeholder="In proportion to the limit" ${LIMIT}></label>
    <label>Ends after <select id="override-duration">${DURATIONS}<option value="">No end</option></select></label>
    <label>Note <input id="override-note" maxlength="200" placeholder="Optional; every operator can read it"
      autocomplete="off"></label>
    <p id="override-outcome" role="status" hidden></p>
    <div class="controls"><button id="override-save" class="primary">Set override</button>
      <button id="override-cancel" type="button">Cancel</button></div>
  </form>
</dialog>
<script>${script}</script>
</body>
</html>`;
