/* Starts the page, and draws what the state asks for, each part as it arrives. */
/* global data, isServed, state, VIEW_OPTIONS, link, leadTo, only, startState, notes, load,
   forgetView, byId, element, show, quiet, noteList, refusal, startControls, drawMetrics, drawScope,
   drawSuite, drawOverview, drawComparison, drawChanges, drawFunctions, startFunctions, drawDetail,
   drawHeading, drawTrend, drawFlame, startFlame, drawSourceFiles, drawSource, startSource,
   startServed, drawServed, drawResultHistory, drawDraft, linkToHistory,
   loadComparison, loadCompared */
/* exported draw, drawNotes */

const NOTES_IN_SIGHT = 5;

/* Within a view, what is drawn again when one of these keys changes. */
const FOLLOWERS = [
  [['function', 'id'], () => data.metric && drawDetail()],
  [['filter', 'sort'], drawFunctions],
  [['flame', 'zoom', 'search'], drawFlame],
  [['file'], drawSource],
  [['result'], () => isServed && drawResultHistory()],
  [['draft'], () => isServed && drawDraft()],
];
const VIEW_KEYS = ['view', 'all', 'query', ...VIEW_OPTIONS];

function drawNotes() {
  const list = noteList(notes);
  if (byId('notes').querySelectorAll('.note').length === list.length) return;
  const more = list.splice(NOTES_IN_SIGHT);
  const summary = element('summary', {}, `More notes: ${more.length}`);
  show('notes', list, more.length ? element('details', {}, summary, more) : null);
}

/* What is left of the last view must not pass for this one's. */
function clearView() {
  forgetView();
  for (const id of ['refusal', 'notes', 'comparison', 'changes', 'function-table', 'left-out'])
    show(id);
  for (const id of ['flame-refusal', 'source-refusal', 'own-results']) show(id);
  for (const place of byId('detail').children) place.replaceChildren();
  for (const id of ['suite', 'flame', 'source', 'to-suite']) byId(id).hidden = true;
}

function drawRefusal(overview) {
  const start = element('p', {}, link(() => only({}), {}, 'Go to the start'));
  show('refusal', refusal('Nothing to show', overview), start);
  document.title = 'profdb';
  show('title', 'profdb');
  show('subtitle');
  byId('metric-label').hidden = true;
}

function drawProfile(compared) {
  const isEarly = isServed && state.parameters.has('function');
  const ranked = load('functions').then(content => {
    show('left-out', refusal('No functions', content));
    drawFunctions();
  });
  return Promise.all([
    isEarly ? drawDetail() : Promise.all([ranked, compared]).then(drawDetail),
    loadCompared('flame').then(content => {
      show('flame-refusal', refusal('No flame graph', content));
      return drawFlame();
    }),
    load('source').then(content => {
      show('source-refusal', refusal('No source', content));
      drawSourceFiles();
      drawHeading();
    }),
    ranked
      .then(() => load('changes'))
      .then(content => {
        drawChanges(content);
        drawTrend();
      }),
  ]);
}

async function drawSeries() {
  if (!isServed) await Promise.all([load('names'), load('notes')]);
  const overview = await load('overview');
  byId('view').hidden = Boolean(overview.error);
  if (!isServed) drawScope();
  if (overview.error) return drawRefusal(overview);
  drawMetrics();
  drawOverview();
  if (isServed) linkToHistory();
  byId('profile').hidden = !data.metric;
  if (isServed) show('comparison', quiet('Comparing…'));
  const compared = loadComparison().then(content => {
    drawComparison(content);
    drawFunctions();
    drawHeading();
  });
  return Promise.all([compared, data.metric && drawProfile(compared)]);
}

async function drawView() {
  clearView();
  const served = isServed && drawServed();
  if (served) return served;
  const isOfSeries = state.parameters.has('series');
  const { suite } = await load('suite');
  if (suite && !isOfSeries) {
    byId('view').hidden = byId('metric-label').hidden = true;
    if (!isServed) drawScope();
    drawSuite(suite, null);
    return drawSuite(suite, await load('verdicts'));
  }
  notes.clear(); /* those of the suite */
  byId('to-suite').hidden = !suite;
  return drawSeries();
}

let drawn = null;
let drawingView = null;

/* Draws what has changed in the state, and ends once all of it has arrived. */
function draw(isFresh) {
  const before = drawn;
  const differs = keys => keys.some(key => `${before.getAll(key)}` !== `${drawn.getAll(key)}`);
  drawn = state.parameters;
  for (const field of document.querySelectorAll('[data-key]')) {
    const value = state.get(field.dataset.key) || '';
    if (field.value !== value) field.value = value;
  }
  if (!before || isFresh || differs(VIEW_KEYS)) return (drawingView = drawView());
  const following = FOLLOWERS.filter(([keys]) => differs(keys)).map(([, follower]) => follower());
  return Promise.all([drawingView, ...following]);
}

if (isServed) startServed();
leadTo({ series: null }, byId('to-suite'));
for (const field of document.querySelectorAll('[data-key]'))
  field.addEventListener('input', () => state.amend({ [field.dataset.key]: field.value }));
startControls();
startFunctions();
startFlame();
startSource();
startState();
