/* The chosen function. */
/* global data, names, byId, element, amount, percent, share, state, functionLink, table, groupBy, trendChart, flowChart */
/* exported drawDetail */

const neighboursOf = groupBy(data.neighbours, row => `${row.direction} ${row.function_id}`);

function neighbourTable(id, direction, heading) {
  const rows = neighboursOf.get(`${direction} ${id}`);
  if (!rows) return null;
  const all = rows[0].neighbours;
  return element('div', { class: direction },
    element('h3', {}, all > rows.length ? `${heading} (${rows.length} of ${all})` : heading),
    table(rows, [
      { heading: 'Calls', value: row => row.calls, cell: row => amount(row.calls) },
      { heading: 'Calls %', kind: 'meter', value: row => row.calls_pct, cell: row => percent(row.calls_pct) },
      { heading: `Inclusive ${data.metric}`, value: row => row.inclusive, cell: row => amount(row.inclusive, data.metric) },
      { heading: 'Function', kind: 'name', cell: row => functionLink(row.other_id) },
    ]));
}

function drawDetail() {
  const { id, metric } = state;
  const cost = data.costs[metric].listed.find(row => row.id === id) || { self: null, inclusive: null };
  const figure = key => cost[key] === null ? '' : `${key} ${metric} ${amount(cost[key], metric)} (${percent(share(cost[key], metric))})`;
  byId('detail').replaceChildren(element('div', {},
    element('h2', {}, names.get(id).name),
    element('p', { class: 'quiet' }, [figure('self'), figure('inclusive'), names.get(id).location].filter(Boolean).join(' · ')),
    data.trends ? trendChart(id) : null,
    neighbourTable(id, 'callers', 'Callers'),
    neighbourTable(id, 'callees', 'Callees'),
    data.flows ? flowChart(id) : null));
  byId('detail').scrollTop = 0;
}
