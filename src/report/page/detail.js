/* The chosen function. */
/* global data, isServed, load, loadComparison, loadCompared, names, byId, element, amount, percent,
   signed, withShare, state, functionLink, linkByName, shortName, table, placeOf, idNamed, show,
   quiet, noteList, refusal, sentences, verdictText, judgedOf, symptomsText, trendChart, drawFlame,
   flowChart, sourceLink, lineLink, drawSource, markChosen, scrollToChosen, EVERYTHING */
/* exported drawDetail, drawTrend, drawHeading */

/* A report that had no room for a function's details does not lead to them. */
function neighbourName({ other_id: id }) {
  if (isServed || !names.has(id) || costOf(id)) return functionLink(id);
  const { name } = names.get(id);
  return element('span', { title: `${name}: this report had no room for it` }, shortName(name));
}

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
      { heading: 'Function', kind: 'name', cell: neighbourName },
    ])
  );
}

const costOf = id => data.costs.find(row => row.id === id);

/* What the comparison says of it, as a function and as a cause. */
function verdictLines(name) {
  const judged = judgedOf(data.metric).find(row => row.function === name);
  const cause = judgedOf(data.metric, data.findings || []).find(row => row.cause === name);
  const impact = row => `${signed(row.impact_pct)} of all ${data.metric}`;
  const change = row => [signed(row.delta_pct), impact(row)].filter(Boolean).join(', or ');
  const whole = row => `${row.verdict} ${impact(row)}`;
  const line = (...children) => element('p', { class: 'verdict' }, children);
  const isSymptom = judged && judged.cause && judged.cause !== name;
  return [
    judged ? line(verdictText(judged.verdict), ` ${change(judged)}`) : null,
    cause && (cause.symptoms || !judged)
      ? line('It is a cause: ', verdictText(cause.verdict, whole(cause)), symptomsText(cause))
      : null,
    cause && !cause.symptoms && judged ? line('It is a cause, with no symptoms.') : null,
    isSymptom ? line('It is a symptom of ', linkByName(judged.cause), '.') : null,
  ];
}

/* Its name, costs and verdict, as far as they have arrived. */
function drawHeading() {
  if (!state.id) return;
  const [own, cost] = [names.get(state.id), costOf(state.id)];
  const figures = ['self', 'inclusive']
    .filter(key => cost && cost[key] !== null)
    .map(key => `${key} ${data.metric} ${withShare(cost[key], cost[`${key}_pct`], data.metric)}`);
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
    verdictLines(own.stable_name || own.name),
    element('p', { class: 'quiet' }, sourceLink(state.id) || placeOf(own)),
    element('p', { class: 'quiet' }, notes)
  );
}

function drawTrend() {
  show('detail-trend', data.trends && data.trends[state.id] ? trendChart(state.id) : null);
}

function changedLines(id) {
  const { changed: rows, notes } = (data.lines && data.lines[id]) || { notes: [] };
  if (data.lines && !rows)
    return element('p', { class: 'quiet' }, 'For its changed lines, run profdb diff --function.');
  if (!rows || !rows.length) return noteList(notes);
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
    noteList(notes),
  ];
}

/* The function in the address, else the first cause, else the costliest. */
function wantedFunction() {
  const [name, id] = [state.get('function'), Number(state.get('id'))];
  if (name && name !== EVERYTHING) return { name, id };
  const causes = judgedOf(data.metric, data.findings || []);
  const cause = causes.map(row => idNamed(row.cause)).find(Boolean);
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
  await Promise.all([
    hasFlow && draw(loadCompared, 'flow', drawFlow),
    draw(loadCompared, 'lines', () => {
      show('detail-lines', changedLines(id));
      if (data.lines) drawSource();
    }),
  ]);
}

/* The comparison may still tell of a function that the runs lack, such as one that was removed. */
async function drawAbsent(name, found, isWanted) {
  await loadComparison();
  if (!isWanted()) return;
  const verdicts = verdictLines(name);
  const where = isServed ? 'these runs' : 'this report';
  const error = found.error || `there is no function of that name in ${where}.`;
  const judged = judgedOf(data.metric).find(row => row.function === name);
  const cost = judged && `, where it had ${amount(judged.base_value, data.metric)} ${data.metric}`;
  show(
    'detail-heading',
    found.error || !verdicts.some(Boolean)
      ? refusal(name, { error })
      : [element('h2', {}, name), verdicts, quiet(`Only the base has it${cost || ''}.`)]
  );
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
  const flame = drawFlame();
  if (!state.id) return drawAbsent(wanted.name, found, isWanted);
  const { id } = state;
  scrollToChosen();
  drawHeading();
  show('detail-calls', [
    neighbourTable(id, 'callers', 'Callers'),
    neighbourTable(id, 'callees', 'Callees'),
  ]);
  byId('detail').scrollTop = 0;
  return Promise.all([flame, costOf(id) && drawDetailParts(id, key, isWanted)]);
}
