/* Starts the page, and redraws it when the address changes. */
/* global data, byId, element, state, drawSummary, drawFunctions, markChosen, drawDetail, drawFlame, startFlame,
   drawSource, startSource */

let drawnMetric = null;

function draw() {
  if (drawnMetric !== state.metric) {
    drawnMetric = byId('metric').value = state.metric;
    drawFunctions();
    if (data.trees) drawFlame();
    if (data.sources) drawSource();
  }
  markChosen();
  drawDetail();
}

document.documentElement.classList.toggle('dark', matchMedia('(prefers-color-scheme: dark)').matches);
byId('theme').addEventListener('click', () => document.documentElement.classList.toggle('dark'));
byId('metric').append(...data.metrics.map(row => element('option', { value: row.metric }, row.metric)));
byId('metric').addEventListener('change', event => location.replace(state.address(state.id, event.target.value)));
byId('filter').addEventListener('input', drawFunctions);
addEventListener('hashchange', draw);

drawSummary();
if (data.trees) startFlame();
if (data.sources) startSource();
draw();
