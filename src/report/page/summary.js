/* The answer first: what was profiled, its totals, and what changed. */
/* global data, metrics, byId, element, amount, percent, signed, tone, verdictText, linkByName,
   table, groupBy, shortName, shortBuild, sentences, show, refusal */
/* exported drawOverview, drawComparison, drawChanges, commitList */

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

const wide = content => element('div', { class: 'wide' }, content);

function changeColumns(before, after, headings = ['Before', 'After']) {
  return [
    { heading: 'Verdict', kind: 'text', cell: row => verdictText(row.verdict) },
    { heading: 'Impact', cell: row => signed(row.impact_pct) },
    { heading: 'Change', cell: row => signed(row.delta_pct) },
    { heading: headings[0], cell: row => amount(row[before], data.metric) },
    { heading: headings[1], cell: row => amount(row[after], data.metric) },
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
    const functions = [...new Set(group.map(row => shortName(row.function, 140)))];
    const more = functions.length > 1 ? ` and ${functions.length - 1} more were` : ' was';
    const text = `${functions[0]}${more} accepted on ${dayAndReason}`;
    const commits = new Map(group.flatMap(row => row.commits || []).map(row => [row.commit, row]));
    return [
      element('p', { class: 'acceptance' }, text),
      withCommits ? commitList([...commits.values()]) : null,
    ];
  });
}

function comparison() {
  const summary = data.summary;
  const columns = changeColumns('base_value', 'new_value', [
    sideHeading('Before', summary.base_runs),
    sideHeading('After', summary.new_runs),
  ]);
  const isWorse = row => tone(row.verdict) === 'worse';
  const rowsOf = groupBy(data.judged.filter(isWorse), row => row.cause || row.function);
  const causes = data.findings.filter(finding => rowsOf.has(finding.cause));
  const others = data.judged.filter(row => !isWorse(row));
  const cause = ({ cause: name, verdict, impact_pct: impact, symptoms }, place) =>
    element(
      'details',
      { open: place < 2 ? '' : null, class: 'cause' },
      element(
        'summary',
        {},
        element('span', { class: 'name' }, linkByName(name)),
        ' ',
        verdictText(verdict, `${signed(impact)} of all ${data.metric}`),
        symptoms ? `, with ${symptoms} symptom${symptoms > 1 ? 's' : ''}` : null
      ),
      commitList(rowsOf.get(name)[0].commits),
      wide(table(rowsOf.get(name), columns))
    );
  const notes = [
    `Against ${summary.base}: ${data.metric} ${amount(summary.base_total, data.metric)} to ` +
      `${amount(summary.new_total, data.metric)} (${signed(summary.total_pct)}), ` +
      `scale ${summary.scale.toFixed(3)}, overlap ${percent(summary.overlap_pct)}.`,
    (summary.base_runs > 1 || summary.new_runs > 1) &&
      `These are means for one run, of ${summary.base_runs} before and ${summary.new_runs} after.`,
    summary.normalize !== 'none' && 'Costs after are brought to the work that the base did.',
    data.is_inclusive && 'Costs include all that a function calls.',
    summary.edited
      ? `Code changed in ${summary.edited} of the functions; ` +
        `${percent(summary.stale_pct)} of the base profile is stale.`
      : '',
    summary.thin
      ? `One ${summary.kind} run on a side is too little for a verdict: ` +
        `3 or more would settle it.`
      : '',
    data.judged.count > data.judged.length
      ? `Left out: the last ${data.judged.count - data.judged.length} rows of profdb diff.`
      : '',
  ];
  return [
    element('p', { class: `headline ${tone(summary.verdict)}` }, shortName(summary.headline, 140)),
    element('p', { class: 'quiet' }, sentences(...notes)),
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
    `${few(distinct('format'))} profile`,
    builds.length ? `build ${few(builds)}` : '',
    few(distinct('taken_at').map(time => time.replace('T', ' ').replace(/:\d\dZ/, ' UTC'))),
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
