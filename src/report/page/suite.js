/* A suite: one line for each series, worst first, and the causes with the series that they hit. */
/* global byId, element, drawing, link, table, wide, amount, signed, interval, tone, verdictText,
   shortName, shortBuild, shortTime, groupBy, sentences, quiet, show, refusal, commitList,
   resultsTable, ignoredText */
/* exported drawSuite */

function sparkline(totals) {
  if (totals.length < 2) return '';
  const [width, height, margin] = [120, 24, 3];
  const [least, most] = [Math.min(...totals), Math.max(...totals)];
  const range = Math.max(most - least, most / 20, 1); /* so that a steady series looks steady */
  const x = i => margin + ((width - 2 * margin) * i) / (totals.length - 1);
  const y = total => height / 2 - ((height - 2 * margin) * (total - (least + most) / 2)) / range;
  const label = `The totals of the last ${totals.length} runs`;
  return drawing(
    'svg',
    { class: 'spark', viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': label },
    drawing('title', {}, label),
    drawing('polyline', {
      class: 'curve',
      points: totals.map((total, i) => `${x(i)},${y(total)}`).join(' '),
    })
  );
}

const seriesLink = (series, more = {}) => link({ series, ...more }, {}, series);

function seriesTable(lines, judged, leftOut) {
  const lineOf = new Map(lines.map(line => [line.series, line]));
  const rows = [...(judged || lines), ...leftOut].map(row => ({
    ...lineOf.get(row.series),
    ...row,
    range: interval(row.net_low_pct, row.net_high_pct),
  }));
  const optional = (heading, key, cell, kind) => ({
    heading,
    kind,
    value: row => (row[key] === undefined ? null : row[key]),
    cell: row => (row[key] === undefined || row[key] === null ? '' : cell(row)),
  });
  const verdict = row => element('span', { title: row.headline }, verdictText(row.verdict));
  const name = row => (row.name ? seriesLink(row.series) : row.series);
  const total = row => `${amount(row.total, null, row.unit)} ${row.metric}`;
  return table(rows, [
    { heading: 'Series', kind: 'name', cell: name },
    optional('Verdict', 'verdict', verdict, 'text'),
    optional('Net', 'net_pct', row => signed(row.net_pct)),
    optional('95% interval', 'range', row => row.range),
    optional('Trend', 'totals', row => sparkline(row.totals), 'text'),
    optional('Total', 'total', total),
    optional('Run', 'name', row => row.name, 'text'),
    optional('Taken', 'taken_at', row => shortTime(row.taken_at), 'text'),
    optional('Build', 'build', row => shortBuild(row.build), 'text'),
  ]);
}

/* A cause has a verdict and an impact of its own in each series. */
function suiteCause(cause, hits, lines) {
  const hitText = (hit, i) => {
    const isOwn = lines.some(line => line.series === hit.series && line.metric === hit.metric);
    const target = { function: hit.cause, metric: isOwn ? null : hit.metric };
    const text = `${hit.verdict} ${signed(hit.impact_pct)}${isOwn ? '' : ` in ${hit.metric}`}`;
    const parts = [seriesLink(hit.series, target), ' ', verdictText(hit.verdict, text)];
    return [i ? ', ' : ' in ', element('span', { class: 'hit' }, parts)];
  };
  const accepted = hits.filter(hit => hit.verdict === 'accepted');
  const acceptance = ([reason, rows]) => {
    const where = rows.map(row => row.series).join(', ');
    return element('p', { class: 'acceptance' }, `Accepted in ${where}: ${reason}`);
  };
  const name = element('span', { class: 'name', title: cause.cause }, shortName(cause.cause));
  const more = cause.series.length - hits.length;
  return element(
    'div',
    { class: 'cause' },
    element('p', {}, name, hits.map(hitText), more ? ` and ${more} more series` : null),
    [...groupBy(accepted, hit => hit.reason)].map(acceptance),
    commitList(cause.commits)
  );
}

function suiteCauses({ causes, hits }, lines) {
  const keyOf = row => `${row.metric} ${row.cause}`;
  const hitsOf = groupBy(hits, keyOf);
  const shown = causes.filter(cause => hitsOf.has(keyOf(cause)));
  return [
    shown.length ? element('h3', {}, 'Causes') : null,
    shown.map(cause => suiteCause(cause, hitsOf.get(keyOf(cause)), lines)),
    causes.count > shown.length ? quiet(`Left out: ${causes.count - shown.length} more.`) : null,
  ];
}

/* Why each series that needs a look has its verdict. */
const suiteReasons = series =>
  series
    .filter(row => tone(row.verdict) === 'worse')
    .map(row =>
      row.verdict === 'refused'
        ? refusal(row.series, { error: row.headline })
        : element('p', { class: 'reason' }, element('b', {}, row.series), `: ${row.headline}`)
    );

function suiteHeadline(summary, leftOut) {
  const part = leftOut.length && `Without ${leftOut.length} series that the scope leaves out:`;
  const text = sentences(part, summary.headline);
  return [
    element('p', { class: `headline ${leftOut.length ? '' : tone(summary.verdict)}` }, text),
    ignoredText() ? quiet(ignoredText()) : null,
  ];
}

/* `verdicts` is null while they are on their way. */
function drawSuite(lines, verdicts) {
  const { summary, series, results } = verdicts || {};
  const judged = new Set((series || lines).map(row => row.series));
  const leftOut = lines
    .filter(line => !judged.has(line.series))
    .map(line => ({ series: line.series, verdict: 'left out', headline: null }));
  const against = base => (base === '*/*' ? 'the runs just before' : base);
  const seriesColumn = { heading: 'Series', kind: 'text', cell: row => seriesLink(row.series) };
  document.title = 'Suite · profdb';
  show('title', `${judged.size + leftOut.length} series`);
  show('subtitle', summary ? `${summary.new} against ${against(summary.base)}` : '');
  byId('suite').hidden = false;
  show(
    'suite',
    verdicts ? refusal('No verdicts', verdicts) : quiet('Comparing…'),
    summary ? suiteHeadline(summary, leftOut) : null,
    element('div', { id: 'suite-series' }, wide(seriesTable(lines, series, leftOut))),
    summary ? [suiteReasons(series), resultsTable(results, [seriesColumn])] : null,
    summary ? suiteCauses(verdicts, lines) : null
  );
}
