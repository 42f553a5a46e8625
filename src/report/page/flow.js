/* A BOLT function's hot control flow: places in order, with forward arcs on the right and loops
   on the left. */
/* global data, metrics, byId, drawing, element, amount, percent, signed, sentences, table */
/* exported flowChart, changeText, sidesText */

const MISSED_OFTEN = 5; /* percent */
const NOTABLE_CHANGE = 5; /* percent */
const MOST_ARCS_LISTED = 8;
const FLOW_STEP = 24;

const isNew = row => row.before === 0 && row.after > 0;

/* For a row with before, after and delta_pct. */
const changeText = (row, metric) =>
  `${amount(row.before, metric)} to ${amount(row.after, metric)}` +
  (isNew(row) ? ' (new)' : row.delta_pct ? ` (${signed(row.delta_pct)})` : '');

/* How such figures differ from those of the runs as they stand. */
const sidesText = sides =>
  sentences(
    sides.base_runs + sides.new_runs > 2 && 'Before and after are means for one run.',
    Math.abs(sides.scale - 1) >= 0.0005 &&
      `After is divided by ${sides.scale.toFixed(3)}, to compare equal work.`
  );

const isCompared = row => Number.isFinite(row.before);

function flowTone(row) {
  if (!isCompared(row) || row.before === row.after) return '';
  if (row.before && Math.abs(row.delta_pct) < NOTABLE_CHANGE) return '';
  return row.after > row.before ? 'worse' : 'better';
}

const flowSign = row => ({ worse: '▲ ', better: '▼ ' })[flowTone(row)] || '';

function flowBox(place, top, chart) {
  const { left, right, busiest, name, isNarrow } = chart;
  const bar = (kind, width) =>
    drawing('rect', { class: kind, x: left, y: top + 2, width, height: FLOW_STEP - 4, rx: 3 });
  const size = place.instructions && !isNarrow ? ` · ${place.instructions} insns` : '';
  const figures = isCompared(place)
    ? `${flowSign(place)}${amount(place.before)} → ${amount(place.after)}`
    : amount(place.count) + (place.before === null ? ', unmatched' : '');
  return drawing(
    'g',
    { class: 'spot' },
    bar('block', right - left),
    bar('block-count', ((right - left) * place.count) / busiest),
    drawing('text', { class: 'label', x: left + 6, y: top + 16 }, name(place.place) + size),
    drawing(
      'text',
      { class: flowTone(place) || 'label', x: right - 6, y: top + 16, 'text-anchor': 'end' },
      figures
    )
  );
}

const arcName = (arc, chart) => `${chart.name(arc.place)} to ${chart.name(arc.to_place)}`;

function flowArc(arc, chart) {
  const { left, right, busiest, rows } = chart;
  const [from, to] = [rows.get(arc.place), rows.get(arc.to_place)];
  const [side, outward] = to > from ? [right, 1] : [left, -1];
  const [start, end] = [from * FLOW_STEP + 16, to * FLOW_STEP + 8];
  const bend = side + outward * left * Math.min(1.25, 0.2 + 0.15 * Math.sqrt(Math.abs(to - from)));
  const figures = isCompared(arc) ? changeText(arc) : amount(arc.count);
  const missed = arc.mispredict_pct ? `, ${percent(arc.mispredict_pct)} mispredicted` : '';
  return [
    drawing(
      'path',
      {
        class: sentences('arc', arc.mispredict_pct >= MISSED_OFTEN && 'missed', flowTone(arc)),
        'stroke-width': 0.8 + 4 * Math.min(1, arc.count / busiest),
        d: `M${side} ${start}C${bend} ${start} ${bend} ${end} ${side + outward * 6} ${end}`,
      },
      drawing('title', {}, `${arcName(arc, chart)}: ${figures}${missed}`)
    ),
    drawing('path', { class: 'arrow', d: `M${side} ${end}l${outward * 7} -4v8z` }),
  ];
}

/* An arc's figures can be had without a mouse. */
function arcTable(arcs, chart) {
  const hidesMore = arcs.length > MOST_ARCS_LISTED;
  const column = (heading, key, text) => ({
    heading,
    value: arc => (key in arc ? arc[key] : null),
    cell: arc => text(arc[key]),
  });
  const count = value => amount(value);
  const change = arc =>
    element(
      'span',
      { class: flowTone(arc) },
      flowSign(arc) + (isNew(arc) ? 'new' : signed(arc.delta_pct))
    );
  return element(
    'details',
    { class: 'arcs', open: !hidesMore && arcs.some(flowTone) ? '' : null },
    element('summary', {}, `The ${arcs.length === 1 ? 'arc' : `${arcs.length} arcs`} as a table`),
    element(
      'div',
      { class: 'scroll', tabindex: 0 },
      table(arcs, [
        { heading: 'Arc', kind: 'text', cell: arc => arcName(arc, chart) },
        ...(arcs.every(isCompared) ? [] : [column('Taken', 'count', count)]),
        column('Before', 'before', count),
        column('After', 'after', count),
        { heading: 'Change', value: arc => isCompared(arc) || null, cell: change },
        column('Missed', 'mispredict_pct', percent),
      ])
    )
  );
}

function flowLegend({ facts, places, arcs }) {
  const compares = facts.scale !== null;
  const isOnOneSide = place => isCompared(place) && !(place.before && place.after);
  return sentences(
    arcs.length && 'Loops are on the left. Thicker arcs are taken more.',
    arcs.some(arc => arc.mispredict_pct) &&
      `Dashed ones are mispredicted ${MISSED_OFTEN}% of the time or more.`,
    facts.other_runs
      ? `This is the newest code: ${facts.other_runs} of the ${facts.new_runs} runs have another ` +
          'build of it, and are not in its counts.'
      : facts.new_runs > 1 && `Counts are the sum of ${facts.new_runs} runs.`,
    compares && `Figures are before → after; ▲ and ▼ mark changes of ${NOTABLE_CHANGE}% or more.`,
    compares && sidesText(facts),
    compares &&
      facts.has_changed &&
      'The code has changed, so blocks are matched by their opcodes. ' +
        'Those that look alike stay unmatched. One that was edited starts from 0. ' +
        'Those that only the base has come last, with its numbers.',
    !facts.has_blocks &&
      places.some(isOnOneSide) &&
      'Some offsets are on one side only. ' +
        'If the code has changed, one offset may be two different instructions.',
    !compares &&
      facts.base_runs &&
      'The base has no control flow that is sure to be this function’s, with the same code.',
    facts.places_left_out + facts.arcs_left_out &&
      `Not drawn, but counted: ${facts.places_left_out} colder places ` +
        `and ${facts.arcs_left_out} arcs.`
  );
}

const blockName = place => (place < 0 ? `base's ${-1 - place}` : `block ${place}`);

function flowUnit({ facts, arcs }) {
  if (metrics.has('samples') && !arcs.length) return 'samples';
  return facts.has_blocks ? 'executions of each block and arc' : 'branches';
}

function flowChart(id) {
  const flow = data.flows[id];
  if (!flow)
    return element(
      'p',
      { class: 'quiet' },
      'Its control flow is left out of this report; profdb show gives it.'
    );
  if (!flow.places.length) return null;
  const isGone = ({ place }) => place < 0;
  const places = [...flow.places].sort(
    (a, b) => isGone(a) - isGone(b) || Math.abs(a.place) - Math.abs(b.place)
  );
  const room = byId('detail-flow').clientWidth;
  const isNarrow = room < 450;
  const [width, boxWidth] = isNarrow ? [330, 206] : [Math.min(room, 600), 300];
  const left = (width - boxWidth) / 2;
  const chart = {
    left,
    right: width - left,
    isNarrow,
    rows: new Map(places.map((place, i) => [place.place, i])),
    busiest: Math.max(1, ...places.map(place => place.count)),
    name: place => (flow.facts.has_blocks ? blockName(place) : `0x${place.toString(16)}`),
  };
  return [
    element('h3', {}, `Hot control flow, in ${flowUnit(flow)}`),
    element('p', { class: 'quiet flow-legend' }, flowLegend(flow)),
    flow.arcs.length ? arcTable(flow.arcs, chart) : null,
    drawing(
      'svg',
      {
        class: flow.facts.scale === null ? 'flow' : 'flow compared',
        viewBox: `0 0 ${width} ${places.length * FLOW_STEP}`,
        role: 'group',
        'aria-label': 'Control flow',
      },
      places.map((place, i) => flowBox(place, i * FLOW_STEP, chart)),
      flow.arcs.map(arc => flowArc(arc, chart))
    ),
  ];
}
