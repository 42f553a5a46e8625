/* The answer first: what was profiled, its totals, and what changed. */
/* global data, metrics, byId, element, amount, percent, signed, tone, verdictText, linkByName,
   table, groupBy, shortName, sentences */
/* exported drawSummary */

function changeColumns(before, after) {
  return [
    { heading: 'Verdict', kind: 'text', cell: row => verdictText(row.verdict) },
    { heading: 'Impact', cell: row => signed(row.impact_pct) },
    { heading: 'Change', cell: row => signed(row.delta_pct) },
    { heading: 'Before', cell: row => amount(row[before], data.metric) },
    { heading: 'After', cell: row => amount(row[after], data.metric) },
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

function acceptances(rows) {
  const accepted = rows.filter(row => row.verdict === 'accepted' && row.accepted_at);
  const groups = groupBy(accepted, row => `${row.accepted_at.slice(0, 10)}: ${row.reason}`);
  return [...groups].map(([dayAndReason, group]) => {
    const functions = [...new Set(group.map(row => shortName(row.function, 140)))];
    const more = functions.length > 1 ? ` and ${functions.length - 1} more were` : ' was';
    const text = `${functions[0]}${more} accepted on ${dayAndReason}`;
    return element('p', { class: 'acceptance' }, text);
  });
}

function comparison() {
  const summary = data.summary;
  const columns = changeColumns('base_value', 'new_value');
  const isWorse = row => tone(row.verdict) === 'worse';
  const causes = [...groupBy(data.judged.filter(isWorse), row => row.cause)];
  const others = data.judged.filter(row => !isWorse(row));
  const cause = ([name, rows], place) => {
    const symptoms = rows.filter(row => row.function !== name).length;
    const impact = rows.reduce((sum, row) => sum + row.impact_pct, 0);
    return element(
      'details',
      { open: place < 2 ? '' : null, class: 'cause' },
      element(
        'summary',
        {},
        element('span', { class: 'name' }, linkByName(name)),
        ' ',
        verdictText(rows[0].verdict, `${signed(impact)} of all ${data.metric}`),
        symptoms ? `, with ${symptoms} symptom${symptoms > 1 ? 's' : ''}` : null
      ),
      table(rows, columns)
    );
  };
  const notes = [
    `Against ${summary.base}: ${data.metric} ${amount(summary.base_total, data.metric)} to ` +
      `${amount(summary.new_total, data.metric)} (${signed(summary.total_pct)}), ` +
      `scale ${summary.scale.toFixed(3)}, overlap ${percent(summary.overlap_pct)}.`,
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
    acceptances(data.judged),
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
          table(others, columns)
        )
      : null,
  ];
}

function lastingChanges() {
  const columns = [
    { heading: 'Since', kind: 'text', cell: row => row.run },
    { heading: 'Build', kind: 'text', value: row => row.build, cell: row => row.build },
    ...changeColumns('before', 'after'),
    {
      heading: 'Cause',
      kind: 'text',
      value: row => (row.cause === row.function ? null : row.cause),
      cell: row => linkByName(row.cause),
    },
  ];
  return element(
    'details',
    { open: data.summary || data.changes.length > 8 ? null : '' },
    element(
      'summary',
      {},
      `Lasting changes in ${data.nights.length} runs of the series: ${data.changes.length}`
    ),
    table([...data.changes].reverse(), columns),
    acceptances(data.changes)
  );
}

function drawSummary() {
  const distinct = key => [...new Set(data.runs.map(run => run[key]).filter(Boolean))];
  const few = values =>
    values.length > 3 ? `${values[0]} to ${values[values.length - 1]}` : values.join(', ');
  const builds = distinct('build');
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

  byId('summary').append(
    element(
      'div',
      {},
      data.summary ? comparison() : null,
      element(
        'dl',
        { class: 'totals' },
        [...metrics.values()].map(row =>
          element(
            'div',
            {},
            element('dt', {}, `${row.metric} (${row.kind})`),
            element('dd', {}, amount(row.total, row.metric))
          )
        )
      ),
      data.changes && data.changes.length ? lastingChanges() : null
    )
  );
}
