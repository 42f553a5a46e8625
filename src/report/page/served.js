/* What only a server's page has: the ways to other runs, and the views that are no report. */
/* global data, state, byId, show, fetchAnswer, drawHistory, startHistory, drawSql, startSql */
/* exported ask, addressOf, startServed, drawServed, linkToHistory */

let asking = new AbortController();

const addressOf = parameters =>
  `#${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value))}`;

/* The server's answer, or {error}. If the view has changed meanwhile, what waits never goes on. */
async function ask(path, parameters) {
  const { signal } = asking;
  const address = `${path}?${new URLSearchParams(parameters)}`;
  const answer = await fetchAnswer(address, signal, JSON.parse);
  return signal.aborted ? new Promise(() => {}) : answer;
}

const shownSeries = () => (data.runs ? data.runs[0].series : state.parameters.get('series'));

function linkToHistory() {
  byId('to-history').href = addressOf({ view: 'history', series: shownSeries() });
}

function drawNavigation(view) {
  const { parameters } = state;
  linkToHistory();
  for (const field of byId('sides').querySelectorAll('input'))
    field.value = parameters.get(field.name) || '';
  const current = `to-${view || (location.hash ? '' : 'start')}`;
  for (const link of byId('served').querySelectorAll('a'))
    link.setAttribute('aria-current', link.id === current ? 'page' : 'false');
}

/* Returns whether the address is of one of these views, and so not of a report. */
function drawServed() {
  const views = new Map([
    ['history', { title: 'History', draw: drawHistory }],
    ['sql', { title: 'SQL', draw: drawSql }],
  ]);
  const name = state.parameters.get('view');
  const view = views.get(name);
  asking.abort();
  asking = new AbortController();
  drawNavigation(name);
  for (const id of views.keys()) byId(id).hidden = id !== name;
  if (!view) return false;
  for (const id of ['view', 'scope', 'metric-label']) byId(id).hidden = true;
  document.title = `${view.title} · profdb`;
  show('title', view.title);
  show('subtitle');
  view.draw();
  return true;
}

/* What was chosen within one series does not carry over to runs that name another. */
function showSides(event) {
  event.preventDefault();
  const [runs, base] = ['runs', 'base'].map(name => event.target.elements[name].value || null);
  const isEdited = runs && runs !== state.parameters.get('runs');
  const leaves = isEdited && runs.includes('/') && !runs.startsWith(`${shownSeries()}/`);
  const left = leaves ? { series: null, metric: null, function: null } : {};
  location.hash = state.changed({ runs, base, view: null, query: null, id: null, ...left });
}

function startServed() {
  byId('sides').addEventListener('submit', showSides);
  startHistory();
  startSql();
}
