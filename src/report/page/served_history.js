/* One series over time. Each of its runs leads to a comparison with the run before. */
/* global state, link, only, byId, element, table, wide, show, quiet, refusal, amount, percent,
   signed, verdictText, shortName, shortBuild, shortTime, groupBy, commitList, resultName,
   resultAmount, ask, runsChart, chartKey */
/* exported drawHistory, startHistory, drawResultHistory */

const RECENT_RUNS = 120; /* that are searched for changes, unless all are asked for */
const FEWEST_RUNS = 4; /* in which a change can be seen to last */

/* The changes of state that open a run. */
function opening({ series, name, previous }, more = {}) {
  const base = previous ? `${series}/${previous.name}` : null;
  return () => only({ series, runs: `${series}/${name}`, base, ...more });
}

const runLink = run => link(opening(run), { title: run.name }, run.name);
const buildText = ({ build }) =>
  build ? element('span', { title: build }, shortBuild(build)) : '';

const historyChart = (runs, chart, changes = []) =>
  runsChart({
    ...chart,
    width: byId('history-trend').clientWidth,
    runs: runs.map(run => ({
      name: run.name,
      label: run.taken_at.slice(0, 10),
      leadsTo: opening(run),
      verdict: (changes.find(row => row.run === run.name) || {}).verdict,
    })),
  });

/* Only totals in the latest metric can share an axis. */
function drawTotals(runs, changes) {
  const recorded = runs.filter(run => run.total !== null);
  const { metric, unit } = recorded[recorded.length - 1] || {};
  const alike = recorded.filter(run => run.metric === metric);
  const count = alike.length < runs.length ? `${alike.length} of ${runs.length}` : runs.length;
  const chart = {
    title: 'The total of each run',
    lines: [{ name: '', values: alike.map(run => run.total) }],
    format: value => amount(value, null, unit),
  };
  show('history-title', metric ? `Total ${metric} over ${count} runs` : 'No run has a profile');
  show(
    'history-trend',
    metric ? historyChart(alike, chart, changes.filter(row => row.metric === metric)) : null,
    quiet('Choose a run to compare it with the one before.')
  );
}

/* The functions that lead in the newest run or in the oldest, and what they leave of each total. */
function drawHolders(part, runs) {
  byId('history-functions').hidden = !part.trends && !part.error;
  if (!part.trends) return show('history-functions', refusal('No functions', part));
  const nights = part.nights.map(night => runs.find(run => run.name === night.name) || {});
  const alike = [...nights.keys()].filter(i => nights[i].metric === part.metric);
  const shown = alike.map(i => nights[i]);
  const lines = part.holders.map(id => ({
    name: part.names.find(row => row.id === id).name,
    values: alike.map(i => part.trends[id][i]),
  }));
  const held = i => lines.reduce((sum, line) => sum + line.values[i], 0);
  const rest = shown.map((run, i) => Math.max(run.total - held(i), 0));
  const all = [...lines, { name: 'all others', values: rest, isRest: true }];
  const format = value => amount(value, null, shown[0].unit);
  const column = i => ({
    heading: `In ${shown[i].name}`,
    cell: ({ values }) =>
      `${format(values[i])} (${percent((100 * values[i]) / (shown[i].total || 1))})`,
  });
  const name = line => {
    const run = shown.filter((run, i) => line.values[i]).pop();
    const own = !line.isRest && run && opening(run, { function: line.name });
    const words = own ? link(own, { title: line.name }, shortName(line.name)) : line.name;
    return chartKey(line, all.indexOf(line), words);
  };
  const title = `Which functions hold the ${part.metric}, over ${shown.length} runs`;
  const columns = [{ heading: 'Function', kind: 'name', cell: name }];
  show(
    'history-functions',
    element('h2', {}, title),
    historyChart(shown, { title, lines: all, format, isStacked: true }),
    wide(table(all, [...columns, column(0), column(shown.length - 1)]))
  );
}

let resultsShown = null; /* the runs, and their results by benchmark and measure */

/* That of the state, or else the first. */
function drawResultHistory() {
  if (!resultsShown) return;
  const { runs, byName } = resultsShown;
  const name = byName.has(state.get('result')) ? state.get('result') : [...byName.keys()][0];
  const rowOf = new Map(byName.get(name).map(row => [row.run, row]));
  const shown = runs.filter(run => rowOf.has(run.name));
  const figures = key => shown.map(run => rowOf.get(run.name)[key]);
  const line = { name: '', values: figures('value'), lows: figures('low'), highs: figures('high') };
  const format = value => resultAmount(value, byName.get(name)[0].unit);
  byId('history-result').value = name;
  show('history-result-chart', historyChart(shown, { title: name, lines: [line], format }));
}

function drawResults({ results = [] }, runs) {
  const known = results.filter(row => runs.some(run => run.name === row.run));
  const byName = groupBy(known, row => `${row.measure} of ${resultName(row)}`);
  resultsShown = known.length ? { runs, byName } : null;
  byId('history-results').hidden = !known.length;
  const onchange = ({ target }) => state.go({ result: target.value });
  const options = [...byName.keys()].map(value => element('option', { value }, value));
  const attributes = { id: 'history-result', 'aria-label': 'Result', onchange };
  const menu = element('select', attributes, options);
  show(
    'history-results',
    element('div', { class: 'bar' }, element('h2', {}, 'Results'), menu),
    element('div', { id: 'history-result-chart' }),
    quiet('A bar reaches from the least of a run’s repeats to the most.'),
    results.count > results.length ? quiet('The older runs are left out.') : null
  );
  drawResultHistory();
}

const runsTable = runs =>
  table([...runs].reverse(), [
    { heading: 'Run', kind: 'name', cell: runLink },
    { heading: 'Build', kind: 'text', value: run => run.build, cell: buildText },
    { heading: 'Taken', kind: 'text', cell: run => shortTime(run.taken_at) },
    { heading: 'Total', value: run => run.total, cell: run => amount(run.total, null, run.unit) },
    { heading: 'Metric', kind: 'text', value: run => run.metric, cell: run => run.metric },
    { heading: 'Tags', kind: 'text', value: run => run.tags, cell: run => run.tags },
  ]);

function changesTable(changes, runs) {
  const runOf = row => runs.find(run => run.name === row.run);
  const named = (row, name) => {
    const metric = row.metric === runOf(row).metric ? null : row.metric;
    const changes = opening(runOf(row), row.measure ? {} : { function: name, metric });
    return link(changes, { title: name }, shortName(name || 'the whole run'));
  };
  const what = row => [
    named(row, row.function),
    row.reason ? element('p', { class: 'acceptance' }, `Accepted: ${row.reason}`) : null,
    commitList(row.commits),
  ];
  const cause = row => (row.cause && row.cause !== row.function ? named(row, row.cause) : null);
  const impact = row => (row.measure ? null : row.impact_pct);
  return table([...changes].reverse(), [
    { heading: 'Run', kind: 'text', cell: row => runLink(runOf(row)) },
    { heading: 'Build', kind: 'text', value: row => row.build, cell: buildText },
    { heading: 'What', kind: 'name', cell: what },
    { heading: 'In', kind: 'text', cell: row => row.measure || row.metric },
    { heading: 'Verdict', kind: 'text', cell: row => verdictText(row.verdict) },
    { heading: 'Before', cell: row => resultAmount(row.before, row.unit) },
    { heading: 'After', cell: row => resultAmount(row.after, row.unit) },
    { heading: 'Change', cell: row => signed(row.delta_pct) },
    { heading: 'Of the total', value: impact, cell: row => signed(impact(row)) },
    { heading: 'Cause', kind: 'text', value: cause, cell: cause },
  ]);
}

async function drawSeriesChanges(series, runs) {
  const isPartial = runs.length > RECENT_RUNS && !state.get('all');
  const [first, last] = [runs[isPartial ? runs.length - RECENT_RUNS : 0], runs[runs.length - 1]];
  show('history-changes', quiet('Searching…'));
  const answer = await ask('/changes', { runs: `${series}/${first.name}..${last.name}` });
  const changes = answer.changes || [];
  const none =
    runs.length < FEWEST_RUNS
      ? 'Too few runs to search: a lasting change needs two before it and two from it on.'
      : 'None was found.';
  const searchAll = link({ all: 1 }, {}, 'Search all runs');
  show(
    'history-changes',
    refusal('No changes can be found', answer) ||
      (changes.length ? changesTable(changes, runs) : element('p', {}, none)),
    isPartial ? quiet(`These are of the last ${RECENT_RUNS} runs. `, searchAll) : null
  );
  drawTotals(runs, changes);
}

async function drawHistory() {
  for (const id of ['title', 'trend', 'changes', 'runs']) show(`history-${id}`);
  byId('history-functions').hidden = byId('history-results').hidden = true;
  resultsShown = null;
  const all = await ask('/runs', { summary: true });
  const choices = (all.runs || []).map(row => row.series).sort();
  const series = state.get('series') || choices[0];
  show('history-series', choices.map(value => element('option', { value }, value)));
  byId('history-series').value = series;
  const own = series ? await ask('/runs', { runs: `${series}/*` }) : all;
  const runs = (own.runs || []).filter(run => run.series === series);
  if (!runs.length) {
    show('history-trend', refusal('No history', { error: own.error || 'there are no runs' }));
    return;
  }
  runs.forEach((run, i) => (run.previous = runs[i - 1]));
  show('title', `History of ${series}`);
  drawTotals(runs, []);
  show('history-runs', runsTable(runs));
  const parts = ask('/part/history', { series, runs: 'latest' }).then(part => {
    drawHolders(part, runs);
    drawResults(part, runs);
  });
  await Promise.all([parts, drawSeriesChanges(series, runs)]);
}

function startHistory() {
  byId('history-series').addEventListener('change', ({ target }) =>
    state.go(only({ view: 'history', series: target.value }))
  );
}
