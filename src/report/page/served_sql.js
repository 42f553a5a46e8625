/* The SQL box. Its query is in the address, so a result can be shared. */
/* global state, byId, element, table, show, refusal, ask, addressOf, drawServed */
/* exported drawSql, startSql */

const FIRST_QUERY =
  'SELECT series, count(*) AS runs, max(taken_at) AS latest\nFROM runs GROUP BY 1';

function resultTable({ columns, cells }) {
  const isNumber = cell => cell === null || /^-?\d+(\.\d+)?(e[-+]\d+)?$/.test(cell);
  const column = (heading, i) => ({
    heading,
    kind: cells.every(row => isNumber(row[i])) ? null : 'text',
    cell: row => (row[i] === null ? element('span', { class: 'quiet' }, 'NULL') : row[i]),
  });
  return table(cells, columns.map(column));
}

async function drawSql() {
  const query = state.parameters.get('query');
  byId('sql-query').value = query || FIRST_QUERY;
  show('sql-result');
  show('sql-status', query ? 'Running…' : null);
  if (!query) return;
  const result = await ask('/sql', { query });
  show('sql-result', refusal('No result', result) || resultTable(result));
  if (result.error) return show('sql-status');
  const rows = `${result.cells.length} row${result.cells.length === 1 ? '' : 's'}`;
  show('sql-status', result.is_cut ? `The first ${rows}. The rest is past the limit.` : rows);
}

function startSql() {
  byId('sql-form').addEventListener('submit', event => {
    event.preventDefault();
    const query = byId('sql-query').value;
    if (query === state.parameters.get('query')) drawServed();
    else location.hash = addressOf({ view: 'sql', query });
  });
  byId('sql-query').addEventListener('keydown', event => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) byId('sql-form').requestSubmit();
  });
}
