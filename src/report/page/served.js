/* What only a server's page has: the ways to other runs, and the views that are no report. */
/* global data, state, leadTo, only, seriesIn, byId, element, show, ask, drawScope, scopeAsTyped,
   drawHistory, startHistory, drawSql, startSql, lastSql */
/* exported startServed, drawServed, linkToHistory */

const shownSeries = () => (data.runs ? data.runs[0].series : state.get('series'));

const linkToHistory = () =>
  leadTo(() => only({ view: 'history', series: shownSeries() }), byId('to-history'));

function drawNavigation(view) {
  linkToHistory();
  for (const field of byId('sides').querySelectorAll('input'))
    field.value = state.get(field.name) || '';
  const isStart = !['runs', 'base', 'series'].some(key => state.get(key));
  const current = `to-${view || (isStart ? 'start' : '')}`;
  for (const link of byId('served').querySelectorAll('a'))
    link.setAttribute('aria-current', link.id === current ? 'page' : 'false');
  drawScope();
  if (!byId('stored-runs').options.length) offerStoredRuns();
}

/* If the state asks for one of these views, and so for no report, gives the promise of it. */
function drawServed() {
  const views = new Map([
    ['history', { title: 'History', draw: drawHistory }],
    ['sql', { title: 'SQL', draw: drawSql }],
  ]);
  const name = state.get('view');
  const view = views.get(name);
  drawNavigation(name);
  for (const id of views.keys()) byId(id).hidden = id !== name;
  if (!view) return null;
  for (const id of ['view', 'scope', 'metric-label']) byId(id).hidden = true;
  document.title = `${view.title} · profdb`;
  show('title', view.title);
  show('subtitle');
  return view.draw();
}

/* Runs of another series take along a base that was not edited, and leave all else behind. */
function sidesAsTyped() {
  const [runs, base] = ['runs', 'base'].map(name => byId('sides').elements[name].value || null);
  const [from, to] = [seriesIn(state.get('runs')), seriesIn(runs)];
  if (runs === state.get('runs') || (to ? to === (from || shownSeries()) : !from))
    return { runs, base };
  const series = to || !runs ? null : from === '*' ? state.get('series') : from;
  const follows = to && from && base === state.get('base') && seriesIn(base) === from;
  const moved = clause => to + clause.slice(from.length);
  const left = to ? { metric: null, function: null, filter: null, search: null, file: null } : {};
  return { runs, base: follows ? base.split(',').map(moved).join() : base, series, ...left };
}

/* Either button takes what is typed in both forms. */
function submitFields(event) {
  event.preventDefault();
  state.go({ view: null, ...sidesAsTyped(), ...scopeAsTyped() }, { isFresh: true });
}

async function offerStoredRuns() {
  const { names = [] } = await ask('/names', {});
  show('stored-runs', names.map(({ name }) => element('option', { value: name })));
}

function startServed() {
  leadTo(() => only({}), byId('to-start'));
  leadTo(() => only({ view: 'sql', ...lastSql }), byId('to-sql'));
  for (const id of ['sides', 'scope']) byId(id).addEventListener('submit', submitFields);
  byId('sides').addEventListener('focusin', ({ target }) => target.list && offerStoredRuns());
  startHistory();
  startSql();
}
