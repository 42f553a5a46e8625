/* Where the page's figures come from: the address says what is asked, and part() answers. */
/* exported data, isServed, state, load, loadComparison, loadCompared, names, namesakes, metrics,
   reportScope, forgetView, fetchAnswer */
'use strict';

/* Tables arrive as columns and rows, and become lists of objects that know their full count.
   Other objects lose their prototype, since a metric may be called "constructor". */
const parseParts = text =>
  JSON.parse(text, (key, value) => {
    if (!value || typeof value !== 'object' || Array.isArray(value)) return value;
    if (!Array.isArray(value.rows) || !Array.isArray(value.columns) || !('count' in value))
      return Object.setPrototypeOf(value, null);
    const rows = value.rows.map(row =>
      Object.fromEntries(row.map((cell, i) => [value.columns[i], cell]))
    );
    return Object.assign(rows, { count: value.count });
  });

const embedded = parseParts(document.getElementById('data').textContent);
const isServed = !embedded;
/* The flags that narrowed a report, which are the same for all of its series. */
const reportScope = (embedded || []).map(entry => entry.content.scope).find(Boolean) || {};

/* What has arrived of the view: the members of all its parts, and the functions that they name. */
const data = Object.create(null);
const metrics = new Map();
const names = new Map(); /* by id */
const namesakes = new Map(); /* by name */

/* Of the address, these go to the server. The others only choose within what has arrived. */
const VIEW_OPTIONS = (
  'runs base base-last series metric focus exclude hide label by inclusive threshold ' +
  'min-impact max-total normalize ignore rename force'
).split(' ');

const state = {
  id: null /* of the function that is shown */,
  get parameters() {
    return new URLSearchParams(location.hash.slice(1));
  },
  /* The options that decide the figures. A server starts on the latest night of every series. */
  get view() {
    const view = new URLSearchParams(
      [...this.parameters].filter(([key]) => VIEW_OPTIONS.includes(key))
    );
    if (isServed && !view.has('runs')) view.set('runs', '*/latest');
    return view;
  },
  /* The address with some changes. A list repeats its key, and null takes it out. */
  changed(changes) {
    const parameters = this.parameters;
    for (const [key, values] of Object.entries(changes)) {
      parameters.delete(key);
      for (const value of [values].flat()) if (value !== null) parameters.append(key, value);
    }
    return `#${parameters}`;
  },
  address(id) {
    return this.changed({ function: names.get(id).name, id });
  },
};

function embeddedPart(name, asked) {
  const holds = (entry, key) => !entry[key] || !asked.has(key) || entry[key] === asked.get(key);
  const entry = embedded.find(
    entry => entry.name === name && holds(entry, 'series') && holds(entry, 'metric')
  );
  if (entry) return entry.content;
  if (['suite', 'verdicts'].includes(name)) return {};
  return { error: 'this report does not hold what the address asks for' };
}

/* The server stops work on what is no longer waited for. */
let fetching = new AbortController();

/* The server's answer, or {error}. */
async function fetchAnswer(url, signal, parse) {
  try {
    const response = await fetch(url, { signal, headers: { 'Profdb-Refusal': 'json' } });
    const text = await response.text();
    return response.ok ? parse(text) : { error: text };
  } catch (error) {
    return { error: `the server did not answer (${error.message})` };
  }
}

const fetchedPart = (name, asked) =>
  fetchAnswer(`/part/${name}?${asked}`, fetching.signal, parseParts);

/* A part of the view, or {error}. One about a function may describe others too. A parameter that
   is null leaves out that option of the view. */
async function part(name, parameters = {}) {
  const asked = state.view;
  for (const [key, value] of Object.entries(parameters)) {
    if (value === null) asked.delete(key);
    else asked.set(key, value);
  }
  return isServed ? fetchedPart(name, asked) : embeddedPart(name, asked);
}

let viewsForgotten = 0;
let comparing = null;

function forgetView() {
  viewsForgotten++;
  fetching.abort();
  fetching = new AbortController();
  state.id = comparing = null;
  for (const key of Object.keys(data)) delete data[key];
  for (const map of [metrics, names, namesakes]) map.clear();
}

/* Gets a part, and adds it to `data` while it is wanted. If the view has changed meanwhile, what
   waits for it never goes on. That includes a new run that has become the `latest`. */
async function load(name, parameters, isWanted = () => true) {
  const view = viewsForgotten;
  const content = await part(name, parameters);
  const isOfOtherRuns = data.run_ids && content.run_ids && data.run_ids !== content.run_ids;
  if (view === viewsForgotten && isOfOtherRuns) dispatchEvent(new Event('newruns'));
  if (view !== viewsForgotten || !isWanted()) return new Promise(() => {});
  for (const row of content.names || []) {
    if (names.has(row.id)) continue;
    names.set(row.id, row);
    if (!namesakes.has(row.name)) namesakes.set(row.name, []);
    namesakes.get(row.name).push(row);
  }
  for (const row of content.metrics || []) metrics.set(row.metric, row);
  if (!content.error) Object.assign(data, content);
  return content;
}

/* The comparison is asked for once in a view. */
const loadComparison = () => (comparing = comparing || load('comparison'));

/* For a part with a before and after, which takes its scale from the comparison. */
async function loadCompared(name, parameters, isWanted) {
  const { baseline = null } = await loadComparison();
  return load(name, { ...parameters, baseline }, isWanted);
}
