/* The answer first: what was profiled, its totals, and what changed. */
/* global data, metrics, byId, element, amount, percent, signed, interval, tone, verdictText,
   linkByName, table, wide, groupBy, shortName, shortBuild, shortTime, sentences, quiet, show,
   refusal */
/* exported drawOverview, drawComparison, drawChanges, commitList, judgedOf, resultsTable,
   resultName, resultAmount, ignoredText, symptomsText */

const RESULTS_IN_SIGHT = 10;

/* A comparison also has rows of the runs' other kinds of profile. */
const metricOf = row => row.metric || data.metric;
const judgedOf = (metric, rows = data.judged || []) => rows.filter(row => metricOf(row) === metric);

const ignoredText = () =>
  data.scope.ignore.length > 0 &&
  `Ignored, with their symptoms: ${data.scope.ignore.join(', ')}. They have no verdict, and are ` +
    'no part of the net.';

/* What a side of a comparison is called, since it may be a mean where the table has a sum. */
const sideHeading = (heading, runs) => (runs > 1 ? `${heading} (mean of ${runs})` : heading);

const commitList = commits =>
  commits && commits.length
    ? element(
        'ul',
        { class: 'commits' },
        commits.map(({ commit, subject, touched }) =>
          element(
            'li',
            {},
            element('code', { title: commit }, shortBuild(commit)),
            ` ${subject}${touched === 'file' ? ' (touched only its file)' : ''}`
          )
        )
      )
    : null;

const resultName = row => row.benchmark || 'the whole run';

/* A harness's own unit is written out. */
const resultAmount = (value, unit) =>
  amount(value, null, unit) +
  (value === null || !unit || ['nanoseconds', 'bytes', 'count'].includes(unit) ? '' : ` ${unit}`);

const resultsBox = (results, columns, matters) =>
  element(
    'details',
    { class: 'results', open: matters || results.length <= RESULTS_IN_SIGHT ? '' : null },
    element('summary', {}, `Results: ${results.count}`),
    element('div', { class: 'wide scroll' }, table(results, columns)),
    results.count > results.length ? quiet(`Left out: ${results.count - results.length}.`) : null
  );

/* The table `results` of diff, which has the worst first. `leading` are more columns. */
function resultsTable(results, leading = []) {
  if (!results || !results.length) return null;
  const range = row => interval(row.low_pct, row.high_pct);
  const reason = row => row.reason;
  const columns = [
    ...leading,
    { heading: 'Benchmark', kind: 'name', cell: resultName },
    { heading: 'Measure', kind: 'text', cell: row => row.measure },
    { heading: 'Verdict', kind: 'text', cell: row => verdictText(row.verdict) },
    { heading: 'Change', cell: row => signed(row.delta_pct) },
    { heading: '95% interval', value: range, cell: range },
    { heading: 'Before', cell: row => resultAmount(row.base_value, row.unit) },
    { heading: 'After', cell: row => resultAmount(row.new_value, row.unit) },
    { heading: 'Accepted because', kind: 'text', value: reason, cell: reason },
  ];
  return resultsBox(results, columns, results.some(isWorse));
}

/* Those of the runs themselves, where there is no base to hold them against. */
function ownResults(results) {
  const run = row => (data.runs.length > 1 ? row.run : null);
  const columns = [
    { heading: 'Run', kind: 'text', value: run, cell: run },
    { heading: 'Benchmark', kind: 'name', cell: resultName },
    { heading: 'Measure', kind: 'text', cell: row => row.measure },
    { heading: 'Value', cell: row => resultAmount(row.value, row.unit) },
    { heading: 'Repeats', cell: row => row.repeats },
  ];
  return resultsBox(results, columns, !data.metric);
}

const isWorse = row => tone(row.verdict) === 'worse';

function changeColumns(before, after, headings = ['Before', 'After']) {
  return [
    { heading: 'Verdict', kind: 'text', cell: row => verdictText(row.verdict) },
    { heading: 'Impact', cell: row => signed(row.impact_pct) },
    { heading: 'Change', cell: row => signed(row.delta_pct) },
    { heading: headings[0], cell: row => amount(row[before], metricOf(row)) },
    { heading: headings[1], cell: row => amount(row[after], metricOf(row)) },
    {
      heading: 'Function',
      kind: 'name',
      cell: row => [
        linkByName(row.function),
        row.counterpart ? [' ⇄ ', linkByName(row.counterpart)] : null,
        row.edited ? ' [edited]' : null,
      ],
    },
  ];
}

function acceptances(rows, { withCommits = false } = {}) {
  const accepted = rows.filter(row => row.verdict === 'accepted' && row.accepted_at);
  const groups = groupBy(accepted, row => `${row.accepted_at.slice(0, 10)}: ${row.reason}`);
  return [...groups].map(([dayAndReason, group]) => {
    const functions = [...new Set(group.map(row => shortName(row.cause || row.function, 140)))];
    const more = functions.length > 1 ? ` and ${functions.length - 1} more were` : ' was';
    const text = `${functions[0]}${more} accepted on ${dayAndReason}`;
    const commits = new Map(group.flatMap(row => row.commits || []).map(row => [row.commit, row]));
    return [
      element('p', { class: 'acceptance' }, text),
      withCommits ? commitList([...commits.values()]) : null,
    ];
  });
}

const symptomsText = ({ symptoms }) =>
  symptoms ? `, with ${symptoms} symptom${symptoms > 1 ? 's' : ''}` : '';

const WORKLOADS = {
  same: 'Both sides did the same work.',
  differs: 'The sides did different amounts of work.',
  unknown: 'It is not known whether both sides did the same work.',
};

function comparisonText(summary) {
  if (summary.base_total === null) return `Against ${summary.base}.`;
  const range = interval(summary.net_low_pct, summary.net_high_pct);
  return sentences(
    `Against ${summary.base}: ${data.metric} ${amount(summary.base_total, data.metric)} to ` +
      `${amount(summary.new_total, data.metric)} (${signed(summary.total_pct)}), ` +
      `overlap ${percent(summary.overlap_pct)}.`,
    (summary.base_runs > 1 || summary.new_runs > 1) &&
      `These are means for one run, of ${summary.base_runs} before and ${summary.new_runs} after.`,
    WORKLOADS[summary.workload],
    range && `The net is ${signed(summary.net_pct)}, with a 95% interval of ${range}.`,
    Math.abs(summary.scale - 1) >= 0.0005 &&
      `To compare functions, costs after are divided by ${summary.scale.toFixed(3)}.`,
    data.is_inclusive && 'Costs include all that a function calls.',
    ignoredText(),
    summary.edited &&
      `Code changed in ${summary.edited} of the functions; ` +
        `${percent(summary.stale_pct)} of the base profile is stale.`,
    summary.thin &&
      `With one ${summary.kind} run a side and no history, a rise is only suspect. ` +
        'Repeats or earlier runs of the series would settle it.',
    data.judged.count > data.judged.length &&
      `Left out: the last ${data.judged.count - data.judged.length} rows of profdb diff.`
  );
}

function comparison() {
  const summary = data.summary;
  const columns = changeColumns('base_value', 'new_value', [
    sideHeading('Before', summary.base_runs),
    sideHeading('After', summary.new_runs),
  ]);
  const keyOf = row => `${metricOf(row)} ${row.cause || row.function}`;
  const rowsOf = groupBy(data.judged.filter(isWorse), keyOf);
  const causes = data.findings.filter(finding => rowsOf.has(keyOf(finding)));
  const others = data.judged.filter(row => !isWorse(row));
  const cause = (finding, place) =>
    element(
      'details',
      { open: place < 2 ? '' : null, class: 'cause' },
      element(
        'summary',
        {},
        element('span', { class: 'name' }, linkByName(finding.cause)),
        ' ',
        verdictText(finding.verdict, `${signed(finding.impact_pct)} of all ${metricOf(finding)}`),
        symptomsText(finding)
      ),
      commitList(rowsOf.get(keyOf(finding))[0].commits),
      wide(table(rowsOf.get(keyOf(finding)), columns))
    );
  return [
    element('p', { class: `headline ${tone(summary.verdict)}` }, shortName(summary.headline, 140)),
    quiet(comparisonText(summary)),
    resultsTable(data.results),
    acceptances(data.judged, { withCommits: true }),
    causes.slice(0, 5).map(cause),
    causes.length > 5
      ? element(
          'details',
          {},
          element('summary', {}, `More causes: ${causes.length - 5}`),
          causes.slice(5).map(group => cause(group, Infinity))
        )
      : null,
    others.length
      ? element(
          'details',
          {},
          element('summary', {}, `Other changes: ${others.length}`),
          wide(table(others, columns))
        )
      : null,
  ];
}

function lastingChanges() {
  const { runs, changes } = data.searched;
  const columns = [
    { heading: 'Since', kind: 'text', cell: row => row.run },
    {
      heading: 'Build',
      kind: 'text',
      value: row => row.build,
      cell: row => element('span', { title: row.build }, shortBuild(row.build || '')),
    },
    ...changeColumns('before', 'after'),
    {
      heading: 'Cause',
      kind: 'text',
      value: row => (row.cause === row.function ? null : row.cause),
      cell: row => linkByName(row.cause),
    },
    {
      heading: 'Commits',
      kind: 'text',
      value: row => row.commits || null,
      cell: row => commitList(row.commits),
    },
  ];
  return element(
    'details',
    { open: data.summary || data.changes.length > 8 ? null : '' },
    element(
      'summary',
      {},
      `Lasting changes in ${runs} runs of the series: ${changes}`,
      changes > data.changes.length ? `, of which these are the last ${data.changes.length}` : null
    ),
    wide(table([...data.changes].reverse(), columns)),
    acceptances(data.changes)
  );
}

function drawComparison(content) {
  show('comparison', refusal('No comparison', content) || (content.summary ? comparison() : null));
  const isNeeded = data.own_results.length && !(content.results && content.results.length);
  show('own-results', isNeeded ? ownResults(data.own_results) : null);
}

function drawChanges(content) {
  const any = content.changes && content.changes.length;
  show('changes', refusal('No lasting changes', content) || (any ? lastingChanges() : null));
}

function drawOverview() {
  const distinct = key => [...new Set(data.runs.map(run => run[key]).filter(Boolean))];
  const few = values =>
    values.length > 3 ? `${values[0]} to ${values[values.length - 1]}` : values.join(', ');
  const builds = distinct('build').map(shortBuild);
  document.title = `${data.title} · profdb`;
  byId('title').textContent = data.title;
  byId('subtitle').textContent = [
    data.metric ? `${few(distinct('format'))} profile` : 'results without a profile',
    builds.length ? `build ${few(builds)}` : '',
    few(distinct('taken_at').map(shortTime)),
    few(distinct('tags')),
  ]
    .filter(Boolean)
    .join(' · ');

  const summed = row =>
    data.runs.length > 1
      ? `, ${row.combine === 'max' ? 'most' : 'sum'} of ${data.runs.length} runs`
      : '';
  show(
    'totals',
    [...metrics.values()].map(row =>
      element(
        'div',
        {},
        element('dt', {}, `${row.metric} (${row.kind}${summed(row)})`),
        element('dd', {}, amount(row.total, row.metric))
      )
    )
  );
}
