/* The program's text, coloured by cost. src/cli/print_source.c has this scale for a terminal. */
/* global data, names, metrics, byId, element, percent, share, figure, state, groupBy, placeOf,
   sentences */
/* exported drawSource, startSource, sourceLink */

const [WARM, HOT] = [1, 10]; /* percent of the total */
const readable = (data.sources || []).filter(file => file.lines);

/* Green to yellow up to 10%, and yellow to red from there to 100%. */
const heatHue = part =>
  part < HOT
    ? 120 - (60 * (part - WARM)) / (HOT - WARM)
    : 60 - 60 * Math.min(1, Math.log10(part / HOT));

function describeSpan(span) {
  const figures = [...metrics.keys()]
    .filter(metric => span.costs[metric])
    .map(metric => `${metric} ${figure(span.costs[metric], metric)}`);
  return `${span.function}: ${figures.join(', ') || 'no cost'}`;
}

function sourceLine(file, line, number, metric, begun) {
  const partOf = index => share(file.spans[index].costs[metric] || 0, metric);
  const pieces = [];
  let starting = 0;
  for (let i = 0; i < line.length; i += 2) {
    const [text, own] = [line[i], line[i + 1]];
    let coloured = own; /* a cold expression shows the colour of what it is part of */
    while (coloured && partOf(coloured) < WARM) coloured = file.spans[coloured].outer;
    for (let index = own; index && !begun.has(index); index = file.spans[index].outer) {
      begun.add(index);
      starting += partOf(index);
    }
    const title = [...new Set([own, coloured])]
      .filter(Boolean)
      .map(index => describeSpan(file.spans[index]))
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
  const gutter = `${starting >= WARM / 10 ? percent(starting) : ''} ${String(number).padStart(5)}`;
  return {
    starting,
    node: element('div', {}, element('span', { class: 'gutter' }, gutter), pieces),
  };
}

function drawSource() {
  const file = readable[byId('source-file').selectedIndex];
  if (!file) return;
  const choice = byId('source-metric');
  if ([...choice.options].some(option => option.value === state.metric))
    choice.value = state.metric;
  const begun = new Set();
  const lines = file.lines.map((line, i) => sourceLine(file, line, i + 1, choice.value, begun));
  const view = byId('source-text');
  const isNewFile = view.dataset.file !== file.file;
  view.replaceChildren(
    element(
      'div',
      { class: 'code' },
      lines.map(line => line.node)
    )
  );
  view.dataset.file = file.file;
  if (isNewFile) {
    const hottest = lines.reduce((a, b) => (b.starting > a.starting ? b : a));
    scrollToLine(hottest.node);
  }
}

function scrollToLine(line) {
  const view = byId('source-text');
  view.scrollTop = line.offsetTop - view.clientHeight / 2;
}

/* A button that goes to a function's first line, if the report has it. */
function sourceLink(id) {
  const row = names.get(id);
  const index = readable.findIndex(file => file.file === row.file && row.line <= file.lines.length);
  if (index < 0) return null;
  const onclick = () => {
    byId('source-file').selectedIndex = index;
    drawSource();
    const line = byId('source-text').firstChild.children[row.line - 1];
    if (line) {
      line.classList.add('chosen');
      scrollToLine(line);
    }
    byId('source-text').focus();
  };
  return element('button', { type: 'button', class: 'link', onclick }, placeOf(row));
}

/* Files that share a note share a line. */
function sourceNotes() {
  return [
    ...groupBy(
      data.sources.filter(file => file.note),
      file => file.note
    ),
  ].map(([note, files]) => {
    const named = files
      .slice(0, 3)
      .map(file => `${file.file} (${percent(file.share)})`)
      .join(', ');
    const more = files.length > 3 ? ` and ${files.length - 3} cheaper files` : '';
    return element('p', {}, `${named}${more}: ${note}.`);
  });
}

function startSource() {
  const measured = new Set(
    readable.flatMap(file => file.spans.slice(1).flatMap(span => Object.keys(span.costs)))
  );
  if (measured.has('statements')) measured.delete('calls'); /* a tracer's finer count */
  const describe = event => {
    if (event.target.title) byId('source-status').textContent = event.target.title;
  };
  byId('source').hidden = false;
  byId('source-file').append(
    ...readable.map(file => element('option', {}, `${file.file} (${percent(file.share)})`))
  );
  byId('source-metric').append(
    ...[...metrics.keys()]
      .filter(metric => measured.has(metric))
      .map(metric => element('option', { value: metric }, metric))
  );
  byId('source-file').addEventListener('change', drawSource);
  byId('source-metric').addEventListener('change', event =>
    location.replace(state.address(state.id, event.target.value))
  );
  for (const type of ['mouseover', 'focusin']) byId('source-text').addEventListener(type, describe);
  for (const id of ['source-file', 'source-metric', 'source-text', 'source-status'])
    byId(id).hidden = !readable.length;
  byId('source-notes').append(
    element(
      'p',
      {},
      sentences(
        readable.length &&
          'No colour under 1% of the total, green to yellow up to 10%, and yellow to red, ' +
            'in bold, above. The margin adds up what starts on each line.',
        !data.sources.length && 'This profile does not say where in the source its costs arise.'
      )
    ),
    ...sourceNotes()
  );
}
