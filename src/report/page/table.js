/* The table of functions, which sorts and filters. */
/* global data, names, byId, element, amount, percent, signed, verdictText, state,
   functionLink, table, sentences, judgedOf */
/* exported drawFunctions, startFunctions, markChosen, scrollToChosen */

/* The state has a column's heading, after a minus if the order is descending. */
function sortOrder() {
  const sort = state.get('sort') || '-Self';
  return { heading: sort.replace(/^-/, ''), descending: sort.startsWith('-') };
}

function functionColumns(metric) {
  const judgedByName = new Map(judgedOf(metric).reverse().map(row => [row.function, row]));
  const judged = row => judgedByName.get(names.get(row.id).stable_name || names.get(row.id).name);
  const impact = row => {
    const { kin } = names.get(row.id);
    const text = verdictText(judged(row).verdict, signed(judged(row).impact_pct));
    return kin > 1 ? [text, element('span', { class: 'place' }, ` for all ${kin}`)] : text;
  };
  const figure = (heading, value, format, kind) => ({
    heading,
    value,
    kind,
    cell: row => format(value(row)),
  });
  return [
    figure('#', row => row.rank, String, 'minor'),
    figure(
      'Self',
      row => row.self,
      value => amount(value, metric)
    ),
    figure('Self %', row => row.self_pct, percent, 'meter'),
    figure(
      'Inclusive',
      row => row.inclusive,
      value => amount(value, metric),
      'minor'
    ),
    figure('Incl. %', row => row.inclusive_pct, percent, 'meter'),
    figure('Calls', row => (metric !== 'calls' && row.calls) || null, amount, 'minor'),
    {
      heading: 'Impact',
      value: row => (judged(row) ? judged(row).impact_pct : null),
      cell: row => (judged(row) ? impact(row) : ''),
    },
    {
      heading: 'Function',
      kind: 'name',
      value: row => names.get(row.id).name,
      cell: row => functionLink(row.id),
    },
  ];
}

function sortButton(column) {
  const sort = () => {
    const { heading, descending } = sortOrder();
    const isSame = heading === column.heading;
    const descends = isSame ? !descending : !['#', 'Function'].includes(column.heading);
    state.amend({ sort: (descends ? '-' : '') + column.heading });
    byId('function-table').querySelector('[aria-sort] button').focus();
  };
  return element('button', { type: 'button', onclick: sort }, column.heading);
}

/* The rows are one stop for the Tab key, and the arrow keys move between them. */
function markChosen() {
  const id = String(state.id);
  const rows = [...byId('function-table').querySelectorAll('tbody tr')];
  const stop = rows.find(row => row.dataset.id === id) || rows[0];
  for (const row of rows) {
    row.classList.toggle('chosen', row.dataset.id === id);
    row.querySelector('a').tabIndex = row === stop ? 0 : -1;
  }
}

/* Moves the table alone, and only if the row is out of sight. */
function scrollToChosen() {
  const view = byId('function-table');
  const row = view.querySelector('.chosen');
  if (!row) return;
  const top = row.offsetTop - view.scrollTop;
  if (top < row.offsetHeight || top + row.offsetHeight > view.clientHeight) {
    view.scrollTop = row.offsetTop - view.clientHeight / 2;
  }
}

function drawFunctions() {
  const { metric } = data;
  if (!data.ranking) return;
  const words = (state.get('filter') || '').toLowerCase().split(/\s+/);
  const rows = data.ranking.filter(row =>
    words.every(word => names.get(row.id).name.toLowerCase().includes(word))
  );
  const columns = functionColumns(metric);
  const sorting = sortOrder();
  const key = columns.find(column => column.heading === sorting.heading) || columns[0];
  key.sorted = sorting.descending ? 'descending' : 'ascending';
  rows.sort((one, other) => {
    const [a, b] = [key.value(one), key.value(other)];
    if (a === null || b === null) return (a === null) - (b === null);
    return (typeof a === 'string' ? a.localeCompare(b) : a - b) * (sorting.descending ? -1 : 1);
  });
  byId('function-table').replaceChildren(table(rows, columns, sortButton));
  markChosen();

  const { functions: missing, self_pct: part } = data.left_out;
  byId('left-out').textContent = sentences(
    `${rows.length} of ${data.ranking.length + missing} functions.`,
    data.runs.length > 1 && `Costs are sums over ${data.runs.length} runs.`,
    missing > 0 &&
      `The table leaves out ${missing} cheap ones` +
        (part ? `, with ${percent(part)} of all ${metric}.` : '.')
  );
}

function startFunctions() {
  const rowOf = event => event.target.closest('tbody tr');
  byId('function-table').addEventListener('click', event => {
    if (rowOf(event) && !event.target.closest('a')) rowOf(event).querySelector('a').click();
  });
  byId('function-table').addEventListener('keydown', event => {
    const way = { ArrowUp: 'previousSibling', ArrowDown: 'nextSibling' }[event.key];
    const next = way && rowOf(event) && rowOf(event)[way];
    if (!next) return;
    event.preventDefault();
    byId('function-table').querySelector('a[tabindex="0"]').tabIndex = -1;
    next.querySelector('a').tabIndex = 0;
    next.querySelector('a').focus();
  });
}
