/* What every part of the page uses. Users' text only becomes text nodes and attribute values. */
/* exported data, idsByName, names, metrics, byId, element, drawing, amount, percent, signed,
   shortName, tone, verdictText, state, functionLink, linkByName, table, groupBy, share, figure,
   placeOf, namesakes, listed, sentences */
'use strict';

const byId = id => document.getElementById(id);

/* Tables arrive as columns and rows, and become lists of objects that know their full count.
   Other objects lose their prototype, since a metric may be called "constructor". */
const data = JSON.parse(byId('data').textContent, (key, value) => {
  if (!value || typeof value !== 'object' || Array.isArray(value)) return value;
  if (!Array.isArray(value.rows)) return Object.setPrototypeOf(value, null);
  const rows = value.rows.map(row =>
    Object.fromEntries(row.map((cell, i) => [value.columns[i], cell]))
  );
  return Object.assign(rows, { count: value.count });
});
const names = new Map(data.names.map(row => [row.id, row]));
const namesakes = groupBy(data.names, row => row.name);

/* The report's own metric comes first. Ticks and samples would only repeat the time. */
const hasTime = data.metrics.some(row => row.metric === 'time' && row.kind === 'sampled');
const isTwin = row => hasTime && ['ticks', 'samples'].includes(row.metric);
const metrics = new Map(
  [
    ...data.metrics.filter(row => row.metric === data.metric),
    ...data.metrics.filter(row => !isTwin(row)),
  ].map(row => [row.metric, row])
);
const listed = new Set(Object.values(data.costs).flatMap(costs => costs.listed.map(row => row.id)));

/* Of several functions with one name, the costliest stands for it. */
const idsByName = new Map();
for (const id of [...data.costs[data.metric].listed.map(row => row.id), ...listed].reverse()) {
  for (const name of [names.get(id).name, names.get(id).stable_name]) idsByName.set(name, id);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else if (value !== null) node.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child !== null) node.append(child);
  return node;
}

const element = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const drawing = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

function groupBy(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(keyOf(row))) groups.set(keyOf(row), []);
    groups.get(keyOf(row)).push(row);
  }
  return groups;
}

/* As the terminal's tables have it. Without a metric, a count. */
function amount(value, metric) {
  if (value === null || value === undefined) return '';
  const unit = metric && metrics.get(metric).unit;
  const suffixes =
    unit === 'nanoseconds'
      ? [' ns', ' µs', ' ms', ' s']
      : unit === 'bytes'
        ? [' B', ' kB', ' MB', ' GB', ' TB']
        : ['', 'k', 'M', 'G', 'T', 'P', 'E'];
  let step = 0;
  for (
    ;
    Math.abs(value) >= (step || suffixes[0] ? 999.5 : 9999.5) && step + 1 < suffixes.length;
    step++
  )
    value /= 1000;
  const size = Math.abs(value);
  return (
    value.toFixed(size >= 99.95 || !step ? 0 : size >= 9.995 ? 1 : 2) +
    (value ? suffixes[step] : '')
  );
}

/* A maximum, such as of code size, is no part of a whole. */
function share(value, metric) {
  const { total, combine } = metrics.get(metric);
  return value === null || combine === 'max' ? null : (100 * value) / (total || 1);
}

const percent = value => (value === null ? '' : `${value.toFixed(1)}%`);
const signed = value =>
  value === null ? '' : `${value > 0 ? '+' : ''}${value.toFixed(Math.abs(value) < 1 ? 2 : 1)}%`;

function figure(value, metric) {
  const part = share(value, metric);
  return amount(value, metric) + (part === null ? '' : ` (${percent(part)})`);
}

const sentences = (...parts) => parts.filter(Boolean).join(' ');

/* What tells a function from others of its name. */
function placeOf(row) {
  if (!row.file) return row.module || (namesakes.get(row.name).length > 1 && row.symbol) || '';
  const end = row.end_column && row.end_line === row.line ? `-${row.end_column}` : '';
  return [row.file, row.line, row.start_column].filter(Boolean).join(':') + end;
}

/* A long C++ name gives up its parameters, and then its template arguments. */
function shortName(name, width = 48) {
  for (const [innermost, kept] of [
    [/\([^()]*\)/g, '⦅⦆'],
    [/<[^<>]*>/g, '⟨⟩'],
  ]) {
    for (let before; name.length > width && name !== before;) {
      before = name;
      name = name.replace(innermost, kept);
    }
  }
  return name.replace(/⦅⦆/g, '(…)').replace(/⟨⟩/g, '<…>');
}

const TONES = { regressed: 'worse', suspect: 'worse', improved: 'better', removed: 'better' };
const SIGNS = { regressed: '▲', suspect: '△', improved: '▼', removed: '▼', moved: '⇄', added: '+' };
const tone = verdict => TONES[verdict] || 'neutral';
const verdictText = (verdict, text = verdict) =>
  element('span', { class: tone(verdict) }, `${SIGNS[verdict] || ''} ${text}`);

/* The address holds the chosen function and metric, so that a link to them can be shared. */
const state = {
  get parameters() {
    return new URLSearchParams(location.hash.slice(1));
  },
  get metric() {
    return metrics.has(this.parameters.get('metric')) ? this.parameters.get('metric') : data.metric;
  },
  get id() {
    const [id, name] = [Number(this.parameters.get('id')), this.parameters.get('function')];
    if (listed.has(id) && names.get(id).name === name) return id;
    const [costliest] = data.costs[this.metric].listed.map(row => row.id);
    const cause = data.judged && data.judged.length ? data.judged[0].cause : null;
    return (name && idsByName.get(name)) || (cause && idsByName.get(cause)) || costliest;
  },
  address(id, metric = this.metric) {
    if (!id) return `#${new URLSearchParams({ metric })}`;
    return `#${new URLSearchParams({ function: names.get(id).name, id, metric })}`;
  },
};

function link(id, name) {
  if (!listed.has(id)) return element('span', { title: name }, shortName(name));
  return element('a', { href: state.address(id), title: name }, shortName(name));
}

function functionLink(id) {
  if (!names.has(id)) return '[unknown]';
  const row = names.get(id);
  if (namesakes.get(row.name).length === 1) return link(id, row.name);
  const place = placeOf(row);
  const short = row.file ? place.slice(row.file.lastIndexOf('/') + 1) : place;
  return [link(id, row.name), ' ', element('span', { class: 'place', title: place }, short)];
}

const linkByName = name => (name === null ? '' : link(idsByName.get(name), name));

/* A column is {heading, cell, kind, value}. One whose value is null in every row is left out. */
function table(rows, allColumns, headingOf = column => column.heading) {
  const columns = allColumns.filter(
    column => !column.value || !rows.length || rows.some(row => column.value(row) !== null)
  );
  const cell = (column, row) =>
    element(
      'td',
      {
        class: column.kind || null,
        style: column.kind === 'meter' ? `--share: ${column.value(row) || 0}%` : null,
      },
      column.cell(row)
    );
  return element(
    'table',
    {},
    element(
      'thead',
      {},
      element(
        'tr',
        {},
        columns.map(column =>
          element(
            'th',
            { scope: 'col', class: column.kind || null, 'aria-sort': column.sorted || null },
            headingOf(column)
          )
        )
      )
    ),
    element(
      'tbody',
      {},
      rows.map(row =>
        element(
          'tr',
          { 'data-id': row.id || null },
          columns.map(column => cell(column, row))
        )
      )
    )
  );
}
