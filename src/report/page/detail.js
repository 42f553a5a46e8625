/* The chosen function. */
/* global data, isServed, load, loadComparison, loadCompared, names, byId, element, amount, percent,
   signed, withShare, state, functionLink, table, placeOf, idNamed, show, refusal, sentences,
   verdictText, trendChart, drawFlame, flowChart, sourceLink, lineLink, drawSource, markChosen,
   scrollToChosen */
/* exported drawDetail, drawTrend, drawHeading */

function neighbourTable(id, direction, heading) {
  const rows = data.neighbours.filter(row => row.function_id === id && row.direction === direction);
  if (!rows.length) return null;
  const all = rows[0].neighbours;
  return element(
    'div',
    { class: direction },
    element('h3', {}, all > rows.length ? `${heading} (${rows.length} of ${all})` : heading),
    table(rows, [
      { heading: 'Calls', value: row => row.calls || null, cell: row => amount(row.calls || null) },
      {
        heading: 'Calls %',
        kind: 'meter',
        value: row => row.calls_pct,
        cell: row => percent(row.calls_pct),
      },
      {
        heading: `Inclusive ${data.metric}`,
        value: row => row.inclusive,
        cell: row => amount(row.inclusive, data.metric),
      },
      { heading: 'Function', kind: 'name', cell: row => functionLink(row.other_id) },
    ])
  );
}

const costOf = id => data.costs.find(row => row.id === id);

/* Its name, costs and verdict, as far as they have arrived. */
function drawHeading() {
  if (!state.id) return;
  const [own, cost] = [names.get(state.id), costOf(state.id)];
  const figures = ['self', 'inclusive']
    .filter(key => cost && cost[key] !== null)
    .map(key => `${key} ${data.metric} ${withShare(cost[key], cost[`${key}_pct`], data.metric)}`);
  const judged = (data.judged || []).find(row => row.function === (own.stable_name || own.name));
  const notes = sentences(
    cost && !figures.length && `It has no cost of its own in ${data.metric}.`,
    figures.length && data.runs.length > 1 && `These are sums over ${data.runs.length} runs.`,
    !cost && 'This report had no room for its details; profdb show gives them.',
    own.kin > 1 &&
      `Its trend, impact and changed lines are those of all ${own.kin} functions with the ` +
        `stable name ${own.stable_name || own.name}, which cannot be told apart between builds.`
  );
  show(
    'detail-heading',
    element('h2', {}, own.name),
    element('p', { class: 'quiet figures' }, figures.join(' · ')),
    judged
      ? element(
          'p',
          {},
          verdictText(judged.verdict),
          ` ${signed(judged.delta_pct)}, or ${signed(judged.impact_pct)} of all ${data.metric}`
        )
      : null,
    element('p', { class: 'quiet' }, sourceLink(state.id) || placeOf(own)),
    element('p', { class: 'quiet' }, notes)
  );
}

function drawTrend() {
  show('detail-trend', data.trends && data.trends[state.id] ? trendChart(state.id) : null);
}

function changedLines(id) {
  const rows = data.lines && data.lines[id];
  if (data.lines && !rows)
    return element('p', { class: 'quiet' }, 'For its changed lines, run profdb diff --function.');
  if (!rows || !rows.length) return null;
  const cost = key => row => amount(row[key], data.metric);
  const cut = rows.count > rows.length ? ` (${rows.length} of ${rows.count})` : '';
  return [
    element('h3', {}, `Lines that changed${cut}, for one run and on equal work`),
    table(rows, [
      { heading: 'Change', cell: row => (row.delta > 0 ? '+' : '') + cost('delta')(row) },
      { heading: 'Before', cell: cost('base_value') },
      { heading: 'After', cell: cost('new_value') },
      { heading: 'Line', kind: 'name', cell: lineLink },
    ]),
  ];
}

/* The function in the address, else the first cause, else the costliest. */
function wantedFunction() {
  const [name, id] = [state.parameters.get('function'), Number(state.parameters.get('id'))];
  if (name) return { name, id };
  const cause = (data.findings || []).map(row => idNamed(row.cause)).find(Boolean);
  const first = cause || (data.ranking && data.ranking.length && data.ranking[0].id);
  return first ? names.get(first) : null;
}

function idInReport({ name, id }) {
  return names.has(id) && names.get(id).name === name ? id : idNamed(name);
}

/* A server's comparison takes longest, so the control flow is first drawn without it. */
async function drawDetailParts(id, key, isWanted) {
  const draw = (get, name, drawn, more) =>
    get(name, { ...key, ...more }, isWanted).then(content =>
      content.error ? show(`detail-${name}`, refusal(`No ${name}`, content)) : drawn()
    );
  const drawFlow = () => show('detail-flow', data.flows ? flowChart(id) : null);
  const hasFlow = data.places !== 'source';
  await Promise.all([
    draw(load, 'trend', drawTrend),
    hasFlow && !data.summary && draw(load, 'flow', drawFlow, { baseline: 'none' }),
  ]);
  if (!(await loadComparison()).summary) return;
  if (hasFlow) draw(loadCompared, 'flow', drawFlow);
  draw(loadCompared, 'lines', () => {
    show('detail-lines', changedLines(id));
    if (data.lines) drawSource();
  });
}

let detailsDrawn = 0;

async function drawDetail() {
  const turn = ++detailsDrawn;
  const wanted = wantedFunction();
  state.id = data.trends = data.lines = null;
  for (const place of byId('detail').children) place.replaceChildren();
  if (!wanted) return;
  const key = { function: `${wanted.id}:${wanted.name}` };
  const isWanted = () => turn === detailsDrawn;
  const found = await load('function', key, isWanted);
  if (!found.error) state.id = isServed ? found.costs.map(row => row.id)[0] : idInReport(wanted);
  markChosen();
  drawFlame();
  if (!state.id) {
    const where = isServed ? 'these runs' : 'this report';
    const error = found.error || `there is no function of that name in ${where}.`;
    return show('detail-heading', refusal(wanted.name, { error }));
  }
  const { id } = state;
  scrollToChosen();
  drawHeading();
  show('detail-calls', [
    neighbourTable(id, 'callers', 'Callers'),
    neighbourTable(id, 'callees', 'Callees'),
  ]);
  byId('detail').scrollTop = 0;
  if (costOf(id)) drawDetailParts(id, key, isWanted);
}
