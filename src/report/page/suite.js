/* A suite: one line for each series, worst first, and the causes with the series that they hit. */
/* global state, byId, element, drawing, table, amount, signed, tone, verdictText, shortName,
   shortBuild, groupBy, show, refusal, commitList */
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

const seriesLink = (series, name = null) =>
  element('a', { href: state.changed({ series, function: name, id: null }) }, series);

function seriesTable(lines, judged) {
  const lineOf = new Map(lines.map(line => [line.series, line]));
  const rows = (judged || lines).map(row => ({ ...lineOf.get(row.series), ...row }));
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
    optional('Trend', 'totals', row => sparkline(row.totals), 'text'),
    optional('Total', 'total', total, 'minor'),
    optional('Run', 'name', row => row.name, 'text minor'),
    optional('Build', 'build', row => shortBuild(row.build), 'text minor'),
  ]);
}

function suiteAcceptances({ cause, series }, accepted) {
  const own = accepted.filter(row => row.cause === cause && series.includes(row.series));
  return [...groupBy(own, row => row.reason)].map(([reason, rows]) => {
    const where = rows.map(row => row.series).join(', ');
    return element('p', { class: 'acceptance' }, `Accepted in ${where}: ${reason}`);
  });
}

const suiteCause = (row, accepted) =>
  element(
    'div',
    { class: 'cause' },
    element(
      'p',
      {},
      element('span', { class: 'name', title: row.cause }, shortName(row.cause)),
      ' ',
      verdictText(row.verdict, `${row.verdict}, by up to ${signed(row.impact_pct)}`),
      ' in ',
      row.series.map((series, i) => [i ? ', ' : null, seriesLink(series, row.cause)])
    ),
    suiteAcceptances(row, accepted),
    commitList(row.commits)
  );

/* `verdicts` is null while they are on their way. */
function drawSuite(lines, verdicts) {
  const { summary, series, causes, accepted } = verdicts || {};
  const against = base => (base === '*/*' ? 'the runs just before' : base);
  document.title = 'Suite · profdb';
  show('title', `${(series || lines).length} series`);
  show('subtitle', summary ? `${summary.new} against ${against(summary.base)}` : '');
  byId('suite').hidden = false;
  show(
    'suite',
    verdicts ? refusal('No verdicts', verdicts) : element('p', { class: 'quiet' }, 'Comparing…'),
    summary ? element('p', { class: `headline ${tone(summary.verdict)}` }, summary.headline) : null,
    element('div', { class: 'wide' }, seriesTable(lines, series)),
    (series || [])
      .filter(row => row.verdict === 'refused')
      .map(row => refusal(row.series, { error: row.headline })),
    causes && causes.length
      ? [element('h3', {}, 'Causes'), causes.map(row => suiteCause(row, accepted))]
      : null,
    causes && causes.count > causes.length
      ? element('p', { class: 'quiet' }, `Left out: ${causes.count - causes.length} more.`)
      : null
  );
}
