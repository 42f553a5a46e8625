/* The program's text, coloured by cost. src/print/listing.c has this scale for a terminal. */
/* global data, names, metrics, byId, element, amount, percent, withShare, state, groupBy, placeOf,
   sentences, show */
/* exported drawSource, drawSourceFiles, startSource, sourceLink, lineLink */

const [WARM, HOT] = [1, 10]; /* percent of the total */
const readable = () => (data.sources || []).filter(file => file.lines);
const sourceMetric = () => byId('source-metric').value || data.metric;

/* The share of what starts on each line. That of the whole file stands at line 0. */
const sharesOf = file =>
  new Map(file.shares.filter(row => row.metric === sourceMetric()).map(row => [row.line, row.pct]));
const fileShare = file => sharesOf(file).get(0) || 0;
const fileText = file => `${file.file} (${percent(fileShare(file))})`;
const hottestFirst = files =>
  files
    .map(file => [fileShare(file), file])
    .sort((a, b) => b[0] - a[0])
    .map(pair => pair[1]);

/* Green to yellow up to 10%, and yellow to red from there to 100%. */
const heatHue = part =>
  part < HOT
    ? 120 - (60 * (part - WARM)) / (HOT - WARM)
    : 60 - 60 * Math.min(1, Math.log10(part / HOT));

function describeSpan(span, metric) {
  if (!span.costs[metric]) return `no ${metric}`;
  const [value, part, id, functions] = span.costs[metric];
  const others = functions > 1 ? ` and ${functions - 1} more` : '';
  return `${names.get(id).name}${others}: ${metric} ${withShare(value, part, metric)}`;
}

function sourcePieces(file, line, metric) {
  const partOf = index => (file.spans[index].costs[metric] || [0, 0])[1];
  const pieces = [];
  for (let i = 0; i < line.length; i += 2) {
    const [text, own] = [line[i], line[i + 1]];
    let coloured = own; /* a cold expression shows the colour of what it is part of */
    while (coloured && partOf(coloured) < WARM) coloured = file.spans[coloured].outer;
    const title = [...new Set([own, coloured])]
      .filter(Boolean)
      .map(index => describeSpan(file.spans[index], metric))
      .join('\nwithin ');
    pieces.push(
      !own
        ? text
        : element(
            'span',
            {
              'data-span': own,
              title,
              class: coloured ? `heat${partOf(coloured) >= HOT ? ' hot' : ''}` : null,
              style: coloured ? `--hue: ${heatHue(partOf(coloured))}` : null,
              tabindex: coloured && coloured === own ? 0 : null,
            },
            text
          )
    );
  }
  return pieces;
}

/* The before and after of the chosen function's lines. One that is gone has no place here. */
function lineChanges(file) {
  const { changed: rows = [] } = (data.lines && data.lines[state.id]) || {};
  const note = row =>
    element(
      'span',
      { class: `line-change ${row.delta > 0 ? 'worse' : 'better'}` },
      `${row.delta > 0 ? '▲' : '▼'} ${data.metric} ${amount(row.base_value, data.metric)} → ` +
        amount(row.new_value, data.metric)
    );
  return new Map(
    rows.filter(row => row.file === file.file && row.new_value).map(row => [row.line, note(row)])
  );
}

function drawSource() {
  const files = hottestFirst(readable());
  const file = files.find(file => file.file === state.get('file')) || files[0];
  if (!file) return;
  byId('source-file').value = file.file;
  const [shares, changes] = [sharesOf(file), lineChanges(file)];
  const lines = file.lines.map((line, i) => {
    const starting = shares.get(i + 1) || 0;
    const gutter = `${starting >= WARM / 10 ? percent(starting) : ''} ${String(i + 1).padStart(5)}`;
    const node = element(
      'div',
      {},
      element('span', { class: 'gutter' }, gutter),
      sourcePieces(file, line, sourceMetric()),
      changes.get(i + 1) || null
    );
    return { starting, node };
  });
  const view = byId('source-text');
  const isNewFile = view.dataset.file !== file.file;
  const nodes = lines.map(line => line.node);
  view.replaceChildren(element('div', { class: 'code' }, nodes));
  view.dataset.file = file.file;
  byId('source-status').textContent = '';
  if (isNewFile) scrollToLine(lines.reduce((a, b) => (b.starting > a.starting ? b : a)).node);
}

function scrollToLine(line) {
  const view = byId('source-text');
  view.scrollTop = line.offsetTop - view.clientHeight / 2;
}

/* A button that goes to a line, if the report has it. */
function goTo(path, number, text) {
  if (!readable().some(file => file.file === path && number <= file.lines.length)) return null;
  const onclick = async () => {
    await state.go({ file: path });
    drawSource();
    const line = byId('source-text').firstChild.children[number - 1];
    if (line) {
      line.classList.add('chosen');
      scrollToLine(line);
    }
    byId('source-text').focus();
  };
  return element('button', { type: 'button', class: 'link', onclick }, text);
}

const sourceLink = id => goTo(names.get(id).file, names.get(id).line, placeOf(names.get(id)));

function lineLink(row) {
  const place = `${row.file.slice(row.file.lastIndexOf('/') + 1)}:${row.line}`;
  if (!row.new_value) return `${place} of the base`;
  const was = row.base_line && row.base_line !== row.line ? ` (was ${row.base_line})` : '';
  return [goTo(row.file, row.line, place) || place, was];
}

/* Files that share a note share a line. */
function sourceNotes() {
  return [
    ...groupBy(
      hottestFirst(data.sources.filter(file => file.note)),
      file => file.note
    ),
  ].map(([note, files]) => {
    const named = files.slice(0, 3).map(fileText).join(', ');
    const more = files.length > 3 ? ` and ${files.length - 3} cheaper files` : '';
    return element('p', {}, `${named}${more}: ${note}.`);
  });
}

/* The source shows the view's metric, or if no line has that, one that lines have. */
function offerSourceMetrics() {
  const measured = new Set(data.sources.flatMap(file => file.shares.map(row => row.metric)));
  if (measured.has('statements')) measured.delete('calls'); /* a tracer's finer count */
  const offered = [...metrics.keys()].filter(metric => measured.has(metric));
  show('source-metric', offered.map(value => element('option', { value }, value)));
}

function drawSourceFiles() {
  byId('source').hidden = !data.sources;
  if (!data.sources) return;
  offerSourceMetrics();
  const files = hottestFirst(readable());
  show('source-file', files.map(file => element('option', { value: file.file }, fileText(file))));
  for (const id of ['source-file', 'source-metric', 'source-text', 'source-status'])
    byId(id).hidden = !files.length;
  const isGrouped = data.scope.by.some(by => by !== 'function');
  const legend = sentences(
    files.length &&
      'No colour under 1% of the total, green to yellow up to 10%, and yellow to red, ' +
        'in bold, above. The margin adds up what starts on each line.',
    !data.sources.length &&
      (isGrouped
        ? 'To see the source, group by function.'
        : 'This profile does not say where in the source its costs arise.')
  );
  show('source-notes', element('p', {}, legend), sourceNotes());
  drawSource();
}

function startSource() {
  const describe = event => {
    if (event.target.title) byId('source-status').textContent = event.target.title;
  };
  byId('source-file').addEventListener('change', ({ target }) => state.go({ file: target.value }));
  for (const type of ['pointerover', 'focusin'])
    byId('source-text').addEventListener(type, describe);
}
