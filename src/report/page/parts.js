/* Where the page's figures come from: the address says what is asked, and part() answers. */
/* global state, VIEW_OPTIONS, seriesIn, drawNotes */
/* exported data, isServed, load, loadComparison, loadCompared, names, namesakes, metrics, notes,
   forgetView, ask */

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

/* What has arrived of the view: the members of all its parts, and the functions that they name. */
const data = Object.create(null);
const metrics = new Map();
const names = new Map(); /* by id */
const namesakes = new Map(); /* by name */
const notes = new Set(); /* what the engine has said beside the figures */

/* The options that decide the figures. A server starts on the latest night of every series, and
   takes a side that names no series to be of the other side's. */
function viewOptions() {
  const view = state.part(VIEW_OPTIONS);
  if (!isServed) return view;
  if (!view.has('runs')) view.set('runs', '*/latest');
  const named = ['runs', 'base'].map(side => seriesIn(view.get(side))).filter(Boolean);
  if (!view.has('series') && named.length === 1 && !/[*?[]/.test(named[0]))
    view.set('series', named[0]);
  return view;
}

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

async function fetchAnswer(path, parameters) {
  const options = { signal: fetching.signal, headers: { 'Profdb-Refusal': 'json' } };
  try {
    const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, options);
    const text = await response.text();
    return response.ok ? parseParts(text) : { error: text };
  } catch (error) {
    return { error: `the server did not answer (${error.message})` };
  }
}

const never = () => new Promise(() => {});

/* Every answer passes here, so that no note is dropped. If the view has changed meanwhile, what
   waits for the answer never goes on. */
async function receive(coming) {
  const view = viewsForgotten;
  const content = await coming;
  if (view !== viewsForgotten) return never();
  for (const note of content.notes || []) notes.add(note);
  drawNotes();
  return content;
}

/* The server's answer, or {error}. */
const ask = (path, parameters) => receive(fetchAnswer(path, parameters));

/* A part of the view, or {error}. One about a function may describe others too. A parameter that
   is null leaves out that option of the view. */
function part(name, parameters = {}) {
  const asked = viewOptions();
  for (const [key, value] of Object.entries(parameters)) {
    if (value === null) asked.delete(key);
    else asked.set(key, value);
  }
  return isServed ? ask(`/part/${name}`, asked) : receive(embeddedPart(name, asked));
}

let viewsForgotten = 0;
let comparing = null;

function forgetView() {
  viewsForgotten++;
  fetching.abort();
  fetching = new AbortController();
  state.id = comparing = null;
  for (const key of Object.keys(data)) delete data[key];
  for (const map of [metrics, names, namesakes, notes]) map.clear();
}

/* Gets a part, and adds it to `data` while it is wanted. That ends if a new run has become the
   `latest`. */
async function load(name, parameters, isWanted = () => true) {
  const content = await part(name, parameters);
  const isOfOtherRuns = data.run_ids && content.run_ids && data.run_ids !== content.run_ids;
  if (isOfOtherRuns) state.go({}, { isFresh: true });
  if (isOfOtherRuns || !isWanted()) return never();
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
