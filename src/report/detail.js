/* The chosen function. */
/* global data, names, byId, element, amount, percent, figure, state, functionLink, table, groupBy,
   placeOf, trendChart, flowChart, sourceLink */
/* exported drawDetail */

const neighboursOf = groupBy(data.neighbours, row => `${row.direction} ${row.function_id}`);

function neighbourTable(id, direction, heading) {
  const rows = neighboursOf.get(`${direction} ${id}`);
  if (!rows) return null;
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

function drawDetail() {
  const { id, metric } = state;
  if (!id) return;
  const cost = data.costs[metric].listed.find(row => row.id === id) || {
    self: null,
    inclusive: null,
  };
  const figures = ['self', 'inclusive']
    .filter(key => cost[key] !== null)
    .map(key => `${key} ${metric} ${figure(cost[key], metric)}`);
  byId('detail').replaceChildren(
    element(
      'div',
      {},
      element('h2', {}, names.get(id).name),
      element('p', { class: 'quiet' }, figures.join(' · ')),
      element('p', { class: 'quiet' }, sourceLink(id) || placeOf(names.get(id))),
      data.trends ? trendChart(id) : null,
      neighbourTable(id, 'callers', 'Callers'),
      neighbourTable(id, 'callees', 'Callees'),
      data.flows ? flowChart(id) : null
    )
  );
  byId('detail').scrollTop = 0;
}
