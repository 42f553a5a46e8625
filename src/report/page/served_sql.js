/* The SQL screen. The state has the query that was run, and the draft of the next. */
/* global state, byId, element, table, show, quiet, refusal, amount, groupBy, ask, runsChart,
   chartKey, MOST_LINES */
/* exported drawSql, drawDraft, startSql, lastSql */

const FIRST_QUERY =
  'SELECT series, count(*) AS runs, max(taken_at) AS latest\nFROM runs GROUP BY 1';
/* Columns that say more of a run, and so neither make a line of a chart nor tell lines apart. */
const ABOUT_A_RUN = ['run', 'run_id', 'build', 'taken_at'];
const lastSql = {}; /* which the way back from another view leads to */

const isNumber = cell => cell === null || /^-?\d+(\.\d+)?(e[-+]\d+)?$/.test(cell);
const isNumeric = (cells, i) => cells.every(row => isNumber(row[i]));

function resultTable({ columns, cells }) {
  const column = (heading, i) => ({
    heading,
    kind: isNumeric(cells, i) ? null : 'text',
    cell: row => (row[i] === null ? element('span', { class: 'quiet' }, 'NULL') : row[i]),
  });
  return table(cells, columns.map(column));
}

/* The last column of numbers over the column `run`, with a line for each set of the other texts. */
function resultChart({ columns, cells }) {
  const run = columns.indexOf('run');
  const others = [...columns.keys()].filter(i => !ABOUT_A_RUN.includes(columns[i]));
  const figure = others.filter(i => isNumeric(cells, i) && cells.some(row => row[i])).pop();
  const names = [...new Set(cells.map(row => row[run]))];
  if (run < 0 || figure === undefined || names.length < 2) return null;
  const texts = others.filter(i => !isNumeric(cells, i));
  const groups = [...groupBy(cells, row => texts.map(i => row[i]).join(' '))];
  if (groups.some(([, rows]) => new Set(rows.map(row => row[run])).size < rows.length))
    return quiet('For a chart, give each run one row, or one for each text in another column.');
  const lines = groups.slice(0, MOST_LINES).map(([name, rows]) => {
    const valueOf = new Map(rows.filter(row => row[figure]).map(row => [row[run], +row[figure]]));
    return { name, values: names.map(run => (valueOf.has(run) ? valueOf.get(run) : null)) };
  });
  const title = `${columns[figure]} by run`;
  const runs = names.map(name => ({ name: String(name) }));
  const width = byId('sql-chart').clientWidth;
  const more = groups.length > lines.length ? `and ${groups.length - lines.length} not drawn` : '';
  return [
    element('h3', {}, title),
    runsChart({ runs, lines, title, width, format: value => amount(value) }),
    texts.length ? quiet(lines.map((line, i) => chartKey(line, i)), more) : null,
  ];
}

/* A spreadsheet must not take a text for a formula. */
function csvAddress({ columns, cells }) {
  const field = cell => {
    const text = isNumber(cell) ? cell || '' : cell.replace(/^(\s*[=+\-@]|[\t\r])/, "'$&");
    return cell === '' || /[",;\t\r\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
  };
  const lines = [columns, ...cells].map(row => `${row.map(field).join()}\n`);
  return URL.createObjectURL(new Blob(lines, { type: 'text/csv' }));
}

/* Each section of the cookbook, with its words as a comment, about a run that is stored. */
function recipesOf({ cookbook, examples: [stored = {}] }) {
  return cookbook
    .split(/^## /m)
    .map(section => /^(.*)\n([^]*?)```sql\n([^]*?)```/.exec(section))
    .filter(Boolean)
    .map(([, title, words, sql]) => {
      const pairs = [...words.matchAll(/`(\w+)=([^`]*)`/g)];
      const tried = Object.fromEntries(pairs.map(pair => pair.slice(1)));
      const literal = (parameter, name) =>
        `'${(stored[name] || tried[name] || '').replace(/'/g, "''")}'`;
      const inSeries = sql.replace(/(\w+\.|\b)(base_)?run = :/g, '$1series = :series AND $&');
      const told = `${title}\n${words.replace(/\s*(Then t|T)ry\s`[^]*/, '')}`;
      const comment = told.split('\n').filter(Boolean).map(line => `-- ${line}\n`);
      return { title, query: comment.join('') + inSeries.replace(/:([a-z]+)/g, literal) };
    });
}

async function drawGuide() {
  const guide = await ask('/guide', {});
  if (guide.error) return show('sql-views', refusal('No views', guide));
  const option = ({ title, query }) => element('option', { value: query }, title);
  show('sql-recipes', [{ title: 'Start from…', query: '' }, ...recipesOf(guide)].map(option));
  const entry = ({ name, columns }) => {
    const onclick = () => startFrom(`SELECT * FROM ${name} LIMIT 20`);
    const button = element('button', { type: 'button', class: 'link', onclick }, name);
    return [element('dt', { class: 'name' }, button), element('dd', { class: 'quiet' }, columns)];
  };
  show('sql-views', guide.views.map(entry));
}

async function startFrom(draft) {
  await state.go({ draft });
  byId('sql-query').focus();
}

function drawDraft() {
  if (state.get('view') !== 'sql') return;
  Object.assign(lastSql, { query: state.get('query'), draft: state.get('draft') });
  const text = lastSql.draft || lastSql.query || FIRST_QUERY;
  if (byId('sql-query').value.trim() !== text.trim()) byId('sql-query').value = text;
}

async function drawResult(query) {
  const result = await ask('/sql', { query });
  show('sql-result', refusal('No result', result) || resultTable(result));
  if (result.error) return show('sql-status');
  const rows = `${result.cells.length} row${result.cells.length === 1 ? '' : 's'}`;
  show('sql-status', result.is_cut ? `The first ${rows}. The rest is past the limit.` : rows);
  show('sql-chart', resultChart(result));
  URL.revokeObjectURL(byId('sql-csv').href);
  Object.assign(byId('sql-csv'), { href: csvAddress(result), hidden: false });
  show('sql-csv', result.is_cut ? `Download these ${rows} as CSV` : 'Download CSV');
}

function drawSql() {
  const query = state.get('query');
  drawDraft();
  for (const id of ['sql-result', 'sql-chart']) show(id);
  byId('sql-csv').hidden = true;
  show('sql-status', query ? 'Running…' : null);
  return Promise.all([drawGuide(), query && drawResult(query)]);
}

function startSql() {
  const box = byId('sql-query');
  byId('sql-form').addEventListener('submit', event => {
    event.preventDefault();
    state.go({ query: box.value, draft: null }, { isFresh: true });
  });
  box.addEventListener('input', () => state.amend({ draft: box.value || ' ' }));
  box.addEventListener('keydown', event => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) byId('sql-form').requestSubmit();
  });
  byId('sql-recipes').addEventListener('change', ({ target }) => {
    if (target.value) startFrom(target.value);
  });
}
