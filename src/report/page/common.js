/* What every part of the page uses. Users' text only becomes text nodes and attribute values. */
/* global data, isServed, metrics, names, namesakes, link, VIEW_OPTIONS */
/* exported byId, element, drawing, amount, percent, signed, interval, shortName, fittedName,
   shortBuild, shortTime, tone, verdictText, functionLink, linkByName, idNamed, table,
   wide, groupBy, share, figure, withShare, placeOf, sentences, quiet, noteList, refusal, show,
   EVERYTHING */

const EVERYTHING = '[all functions]'; /* the cause of a rise that is spread thinly */

const byId = id => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else if (value !== null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child !== null) node.append(child);
  return node;
}

const element = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const drawing = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/* Replaces what is in the element of that id. */
function show(id, ...children) {
  byId(id).replaceChildren();
  fill(byId(id), {}, children);
}

const quiet = (...children) => element('p', { class: 'quiet' }, children);
const wide = content => element('div', { class: 'wide' }, content);

/* The engine words its advice for the command line. */
function withAdvice(message) {
  const text = message.replace(/add --param \S*=VALUE$/, 'write a value in its place');
  const flags = (text.match(/--[a-z-]+/g) || []).map(flag => flag.slice(2));
  if (!flags.some(flag => VIEW_OPTIONS.includes(flag))) return text;
  const where = isServed ? 'the fields at the top, or under Options' : 'those of profdb report';
  return `${text} (Flags are ${where}.)`;
}

/* Why a part could not be made, or null if it was. */
const refusal = (what, content) =>
  content.error
    ? element('p', { class: 'refusal', role: 'alert' }, withAdvice(`${what}: ${content.error}`))
    : null;

const noteList = notes =>
  [...notes].map(note => {
    const text = note.replace(/^note: /, '');
    return element('p', { class: 'note' }, text.charAt(0).toUpperCase() + text.slice(1));
  });

function groupBy(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(keyOf(row))) groups.set(keyOf(row), []);
    groups.get(keyOf(row)).push(row);
  }
  return groups;
}

/* As the terminal's tables have it. Without a metric, a count. */
function amount(value, metric, unit = metrics.has(metric) && metrics.get(metric).unit) {
  if (value === null || value === undefined) return '';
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
  const isWhole = size >= 99.95 || (!step && Number.isInteger(value));
  const digits = size && size < 1 ? value.toPrecision(2) : value.toFixed(size >= 9.995 ? 1 : 2);
  return (isWhole ? value.toFixed(0) : digits) + (value ? suffixes[step] : '');
}

/* A maximum, such as of code size, is no part of a whole. */
function share(value, metric) {
  const { total, combine } = metrics.get(metric);
  return value === null || combine === 'max' ? null : (100 * value) / (total || 1);
}

const percent = value => (value === null ? '' : `${value.toFixed(1)}%`);

/* What rounds to nothing has no sign. */
function signed(value) {
  if (value === null) return '';
  const size = Math.abs(value).toFixed(Math.abs(value) < 1 ? 2 : 1);
  return `${Number(size) === 0 ? '' : value < 0 ? '-' : '+'}${size}%`;
}

/* Null where the figure is exact, or has no interval. */
const interval = (low, high) =>
  Number.isFinite(low) && Number.isFinite(high) && signed(low) !== signed(high)
    ? `${signed(low)} to ${signed(high)}`
    : null;

const withShare = (value, part, metric) =>
  amount(value, metric) + (part === null ? '' : ` (${percent(part)})`);
const figure = (value, metric) => withShare(value, share(value, metric), metric);

/* A commit's first digits stand for it. */
function shortBuild(build) {
  if (/^[0-9a-f]{16,}$/.test(build)) return build.slice(0, 10);
  return build.length > 24 ? `${build.slice(0, 23)}…` : build;
}

const shortTime = time => time.replace('T', ' ').replace(/:\d\dZ/, ' UTC');

const sentences = (...parts) => parts.filter(Boolean).join(' ');

/* What tells a function from others of its name. */
function placeOf(row) {
  if (!row.file) return row.module || (namesakes.get(row.name).length > 1 && row.symbol) || '';
  const end = row.end_column && row.end_line === row.line ? `-${row.end_column}` : '';
  return [row.file, row.line, row.start_column].filter(Boolean).join(':') + end;
}

/* A long C++ name gives up its parameters, and then its template arguments. Brackets around
   a percentage, as in a headline, are no parameters. */
function shortName(name, width = 48) {
  for (const [innermost, kept] of [
    [/\([^()%]*\)/g, '⦅⦆'],
    [/<[^<>]*>/g, '⟨⟩'],
  ]) {
    for (let before; name.length > width && name !== before;) {
      before = name;
      name = name.replace(innermost, kept);
    }
  }
  return name.replace(/⦅⦆/g, '(…)').replace(/⟨⟩/g, '<…>');
}

/* A name in so many letters. It gives up its package or namespace before any of its own name. */
function fittedName(whole, letters) {
  const name = shortName(whole, letters);
  if (name.length <= letters) return name;
  const bare = shortName(whole, 0).replace(/(?!^)\(…\)[\w &;/[]*$| \(…\)$/, '');
  const starts = [...bare.matchAll(/(?:::|[./])(?=[^./:])/g)].map(at => at.index + at[0].length);
  const tails = [bare, ...starts.map(start => `…${bare.slice(start)}`)];
  const own = bare.slice(starts.pop() || 0);
  const cut = own.length > letters ? `${own.slice(0, letters - 1)}…` : own;
  return tails.find(tail => tail.length <= letters) || cut;
}

const TONES = {
  regressed: 'worse',
  suspect: 'worse',
  missing: 'worse',
  refused: 'worse',
  improved: 'better',
  removed: 'better',
};
const SIGNS = { regressed: '▲', suspect: '△', improved: '▼', removed: '▼', moved: '⇄', added: '+' };
const tone = verdict => TONES[verdict] || 'neutral';
const verdictText = (verdict, text = verdict) =>
  element('span', { class: tone(verdict) }, `${SIGNS[verdict] || ''} ${text}`);

/* Of several functions with one name or stable name, the costliest stands for it. */
function idNamed(name) {
  const has = row => row.name === name || row.stable_name === name;
  const rows = (data.ranking || []).map(row => names.get(row.id));
  const row = rows.find(has) || [...names.values()].find(has);
  return row ? row.id : null;
}

const nameLink = (id, name) =>
  link({ function: name, id }, { title: name, class: 'function' }, shortName(name));

function functionLink(id) {
  if (!names.has(id)) return element('span', { class: 'quiet' }, '[outside the profile]');
  const row = names.get(id);
  if (namesakes.get(row.name).length === 1) return nameLink(id, row.name);
  const place = placeOf(row);
  const short = row.file ? place.slice(row.file.lastIndexOf('/') + 1) : place;
  return [nameLink(id, row.name), ' ', element('span', { class: 'place', title: place }, short)];
}

function linkByName(name) {
  if (name === null) return '';
  if (name !== EVERYTHING && (isServed || namesakes.has(name) || idNamed(name)))
    return nameLink(null, name);
  return element('span', { title: name }, shortName(name));
}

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
        'data-heading': column.heading,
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
