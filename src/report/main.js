/* Starts the page, and redraws it when the address changes. */
/* global data, metrics, byId, element, state, drawSummary, drawFunctions, markChosen, drawDetail,
   scrollToChosen, drawFlame, startFlame, drawSource, startSource */

const hasFlame = Object.keys(data.trees || {}).some(metric => metrics.has(metric));
let drawnMetric = null;

function draw() {
  if (drawnMetric !== state.metric) {
    drawnMetric = byId('metric').value = state.metric;
    drawFunctions();
    if (hasFlame) drawFlame();
    if (data.sources) drawSource();
  }
  markChosen();
  scrollToChosen();
  drawDetail();
}

document.documentElement.classList.toggle(
  'dark',
  matchMedia('(prefers-color-scheme: dark)').matches
);
byId('theme').addEventListener('click', () => document.documentElement.classList.toggle('dark'));
byId('metric').append(...[...metrics.keys()].map(value => element('option', { value }, value)));
byId('metric').addEventListener('change', event =>
  location.replace(state.address(state.id, event.target.value))
);
byId('filter').addEventListener('input', drawFunctions);
addEventListener('hashchange', draw);

drawSummary();
if (hasFlame) startFlame();
if (data.sources) startSource();
draw();
