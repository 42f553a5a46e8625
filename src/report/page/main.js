/* Starts the page, and draws each part as it arrives. */
/* global data, isServed, state, load, forgetView, byId, element, show, refusal, startControls,
   drawMetrics, drawScope, drawSuite, drawOverview, drawComparison, drawChanges, drawFunctions,
   drawDetail, drawHeading, drawTrend, drawFlame, startFlame, drawSourceFiles, startSource,
   startServed, drawServed, linkToHistory, loadComparison, loadCompared */

let drawnView = null;
let drawnFunction = null;

const functionInAddress = () => ['function', 'id'].map(key => state.parameters.get(key)).join();

/* What is left of the last view must not pass for this one's. */
function clearView() {
  forgetView();
  for (const id of ['refusal', 'comparison', 'changes', 'function-table', 'left-out']) show(id);
  for (const id of ['flame-refusal', 'source-refusal']) show(id);
  for (const place of byId('detail').children) place.replaceChildren();
  for (const id of ['suite', 'flame', 'source', 'to-suite']) byId(id).hidden = true;
}

function clearHeader() {
  document.title = 'profdb';
  show('title', 'profdb');
  show('subtitle');
  byId('metric-label').hidden = true;
}

async function drawSeries() {
  if (!isServed) await load('names');
  const overview = await load('overview');
  const start = element('p', {}, element('a', { href: '#' }, 'Go to the start'));
  if (overview.error) show('refusal', refusal('Nothing to show', overview), start);
  byId('view').hidden = Boolean(overview.error);
  drawScope();
  if (overview.error) return clearHeader();
  drawMetrics();
  drawOverview();
  if (isServed) linkToHistory();
  const isChosen = state.parameters.has('function');
  if (isServed) show('comparison', element('p', { class: 'quiet' }, 'Comparing…'));
  if (isChosen && isServed) drawDetail();

  const ranked = load('functions').then(content => {
    show('left-out', refusal('No functions', content));
    drawFunctions();
  });
  const compared = loadComparison().then(content => {
    drawComparison(content);
    drawFunctions();
    drawHeading();
  });
  Promise.all([ranked, compared]).then(() => (isChosen && isServed) || drawDetail());
  loadCompared('flame').then(content => {
    show('flame-refusal', refusal('No flame graph', content));
    drawFlame();
  });
  load('source').then(content => {
    show('source-refusal', refusal('No source', content));
    drawSourceFiles();
    drawHeading();
  });
  ranked
    .then(() => load('changes'))
    .then(content => {
      drawChanges(content);
      drawTrend();
    });
}

async function drawView() {
  clearView();
  const { suite } = await load('suite');
  if (suite && !state.parameters.has('series')) {
    byId('view').hidden = byId('metric-label').hidden = true;
    drawScope();
    drawSuite(suite, null);
    return drawSuite(suite, await load('verdicts'));
  }
  byId('to-suite').hidden = !suite;
  byId('to-suite').href = state.changed({ series: null, function: null, id: null, metric: null });
  return drawSeries();
}

function draw() {
  if (isServed && drawServed()) {
    drawnView = null;
    return clearView();
  }
  const [view, chosen] = [String(state.view), functionInAddress()];
  if (view !== drawnView) drawView();
  else if (chosen !== drawnFunction && data.runs) drawDetail();
  [drawnView, drawnFunction] = [view, chosen];
}

/* A click on a function's link, or elsewhere in its row, brings its detail into view. */
function followClick(event) {
  const row = event.target.closest('#function-table tbody tr');
  const link = row ? row.querySelector('a') : event.target.closest('a.function');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const asked = new URLSearchParams(link.hash.slice(1));
  location.hash = state.changed({ function: asked.get('function'), id: asked.get('id') });
  const { top } = byId('detail').getBoundingClientRect();
  if (top < 0 || top > innerHeight - 200) byId('detail').scrollIntoView();
}

if (isServed) startServed();
startControls();
startFlame();
startSource();
byId('filter').addEventListener('input', drawFunctions);
addEventListener('click', followClick);
addEventListener('hashchange', draw);
addEventListener('newruns', drawView);
draw();
