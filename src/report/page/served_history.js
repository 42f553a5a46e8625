/* One series over time. Each of its runs leads to a comparison with the run before. */
/* global state, byId, element, drawing, table, show, refusal, amount, signed, tone, verdictText,
   shortName, shortBuild, commitList, ask, addressOf */
/* exported drawHistory, startHistory */

const RECENT_RUNS = 120; /* that are searched for changes, unless all are asked for */

function runAddress(run, more = {}) {
  const { series, name, previous } = run;
  const base = previous && `${series}/${previous.name}`;
  return addressOf({ series, runs: `${series}/${name}`, base, ...more });
}

const runLink = run => element('a', { href: runAddress(run), title: run.name }, run.name);
const buildText = ({ build }) =>
  build ? element('span', { title: build }, shortBuild(build)) : '';

/* The tables have the same links, so the keyboard need not go through every point. */
function totalsChart(runs, changes) {
  const width = byId('history-trend').clientWidth;
  const [height, left, right, top, bottom] = [200, 58, 10, 10, 22];
  const highest = runs.reduce((most, run) => Math.max(most, run.total), 1);
  const step = (width - left - right) / runs.length;
  const x = night => left + step * (night + 0.5);
  const y = total => height - bottom - ((height - top - bottom) * total) / highest;
  const total = value => amount(value, null, runs[0].unit);
  const text = (x, y, anchor, words) => drawing('text', { x, y, 'text-anchor': anchor }, words);
  const level = value => [
    drawing('line', { class: 'axis', x1: left, x2: width - right, y1: y(value), y2: y(value) }),
    text(left - 6, y(value) + 4, 'end', total(value)),
  ];
  const night = (run, i) => {
    const change = changes.find(row => row.run === run.name);
    const mark = { x1: x(i), x2: x(i), y1: 0, y2: y(0) };
    return drawing(
      'a',
      { href: runAddress(run), tabindex: -1 },
      drawing('title', {}, `${run.name}: ${total(run.total)}`),
      drawing('rect', { class: 'night', x: x(i - 0.5), width: step, height: y(0) }),
      change ? drawing('line', { ...mark, class: `mark ${tone(change.verdict)}` }) : null,
      drawing('circle', { class: 'point', cx: x(i), cy: y(run.total), r: step < 8 ? 1.5 : 3 })
    );
  };
  const points = runs.map((run, i) => `${x(i)},${y(run.total)}`).join(' ');
  return drawing(
    'svg',
    { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': 'The total of each run' },
    [0, highest / 2, highest].map(level),
    drawing('polyline', { class: 'curve', points }),
    runs.map(night),
    text(left, height - 5, 'start', runs[0].taken_at.slice(0, 10)),
    text(width - right, height - 5, 'end', runs[runs.length - 1].taken_at.slice(0, 10))
  );
}

/* Only totals in the latest metric can share an axis. */
function drawTotals(runs, changes) {
  const recorded = runs.filter(run => run.total !== null);
  const { metric } = recorded[recorded.length - 1] || {};
  const alike = recorded.filter(run => run.metric === metric);
  const count = alike.length < runs.length ? `${alike.length} of ${runs.length}` : runs.length;
  show('history-title', metric ? `Total ${metric} over ${count} runs` : 'Nothing was recorded');
  show(
    'history-trend',
    metric ? totalsChart(alike, changes) : null,
    element('p', { class: 'quiet' }, 'Choose a run to compare it with the one before.')
  );
}

const runsTable = runs =>
  table([...runs].reverse(), [
    { heading: 'Run', kind: 'name', cell: runLink },
    { heading: 'Build', kind: 'text minor', value: run => run.build, cell: buildText },
    { heading: 'Taken', kind: 'text minor', cell: run => run.taken_at },
    { heading: 'Total', cell: run => amount(run.total, null, run.unit) },
    { heading: 'Metric', kind: 'text', cell: run => run.metric },
    { heading: 'Tags', kind: 'text', value: run => run.tags, cell: run => run.tags },
  ]);

function changesTable(changes, runs) {
  const runOf = row => runs.find(run => run.name === row.run);
  const cause = row => [
    element(
      'a',
      { href: runAddress(runOf(row), { function: row.function }), title: row.function },
      shortName(row.function)
    ),
    row.reason ? element('p', { class: 'acceptance' }, `Accepted: ${row.reason}`) : null,
    commitList(row.commits),
  ];
  return table([...changes].reverse(), [
    { heading: 'Run', kind: 'text', cell: row => runLink(runOf(row)) },
    { heading: 'Build', kind: 'text minor', value: row => row.build, cell: buildText },
    { heading: 'Function', kind: 'name', cell: cause },
    { heading: 'Verdict', kind: 'text', cell: row => verdictText(row.verdict) },
    { heading: 'Change', kind: 'minor', cell: row => signed(row.delta_pct) },
    { heading: 'Of the total', cell: row => signed(row.impact_pct) },
  ]);
}

async function drawSeriesChanges(series, runs) {
  const isPartial = runs.length > RECENT_RUNS && !state.parameters.has('all');
  const [first, last] = [runs[isPartial ? runs.length - RECENT_RUNS : 0], runs[runs.length - 1]];
  show('history-changes', element('p', { class: 'quiet' }, 'Searching…'));
  const answer = await ask('/changes', { runs: `${series}/${first.name}..${last.name}` });
  const changes = answer.changes || [];
  const searchAll = element('a', { href: state.changed({ all: 1 }) }, 'Search all runs');
  show(
    'history-changes',
    refusal('No changes can be found', answer) ||
      (changes.length ? changesTable(changes, runs) : element('p', {}, 'None was found.')),
    isPartial
      ? element('p', { class: 'quiet' }, `These are of the last ${RECENT_RUNS} runs. `, searchAll)
      : null
  );
  drawTotals(runs, changes);
}

async function drawHistory() {
  for (const id of ['title', 'trend', 'changes', 'runs']) show(`history-${id}`);
  const all = await ask('/runs', { summary: true });
  const choices = (all.runs || []).map(row => row.series).sort();
  const series = state.parameters.get('series') || choices[0];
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
  drawSeriesChanges(series, runs);
}

function startHistory() {
  byId('history-series').addEventListener('change', event => {
    location.hash = addressOf({ view: 'history', series: event.target.value });
  });
}
