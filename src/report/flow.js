/* A BOLT function's hot control flow: places in order, with forward arcs on the right and loops
   on the left. */
/* global data, drawing, element, amount, percent */
/* exported flowChart */

const MISSED_OFTEN = 0.05;
const MOST_PLACES = 40;

/* fdata has no blocks, so its places are the ends of its hottest branches. */
function flowPlaces(flow, branches) {
  if (flow.blocks.length) return [...flow.blocks].sort((a, b) => a.place - b.place);
  const places = new Set();
  for (const edge of branches)
    if (places.size + 2 <= MOST_PLACES) places.add(edge.from_place).add(edge.to_place);
  const traffic = (place, end) =>
    branches.reduce((sum, edge) => sum + (edge[end] === place ? edge.count : 0), 0);
  return [...places]
    .sort((a, b) => a - b)
    .map(place => ({
      place,
      instructions: null,
      count: Math.max(traffic(place, 'from_place'), traffic(place, 'to_place')),
    }));
}

function flowChart(id) {
  const flow = data.flows[id];
  if (!flow)
    return element(
      'p',
      { class: 'quiet' },
      'Its control flow is left out of this report; profdb show gives it.'
    );
  const branches = flow.edges.filter(edge => edge.kind === 'branch' && edge.count > 0);
  const places = flowPlaces(flow, branches);
  if (!places.length) return null;

  const [width, left, right, step] = [640, 190, 450, 24];
  const rows = new Map(places.map((place, i) => [place.place, i]));
  const arcs = branches.filter(edge => rows.has(edge.from_place) && rows.has(edge.to_place));
  const name = place =>
    data.places === 'blocks' ? `block ${place}` : `0x${place.toString(16)}`;
  const busiest = Math.max(1, ...places.map(place => place.count));

  const box = (place, i) => [
    drawing('rect', {
      class: 'block',
      x: left,
      y: i * step + 2,
      width: right - left,
      height: step - 4,
      rx: 3,
    }),
    drawing('rect', {
      class: 'block-count',
      x: left,
      y: i * step + 2,
      width: ((right - left) * place.count) / busiest,
      height: step - 4,
      rx: 3,
    }),
    drawing(
      'text',
      { class: 'label', x: left + 6, y: i * step + 16 },
      name(place.place) + (place.instructions ? ` · ${place.instructions} insns` : '')
    ),
    drawing(
      'text',
      { class: 'label', x: right - 6, y: i * step + 16, 'text-anchor': 'end' },
      amount(place.count)
    ),
  ];
  const arc = edge => {
    const [from, to] = [rows.get(edge.from_place), rows.get(edge.to_place)];
    const [side, outward] = to > from ? [right, 1] : [left, -1];
    const [start, end] = [from * step + 16, to * step + 8];
    const bend = side + outward * Math.min(230, 18 + 26 * Math.sqrt(Math.abs(to - from)));
    const isMissed = edge.mispredicts >= edge.count * MISSED_OFTEN;
    const missed = edge.mispredicts
      ? `, ${percent((100 * edge.mispredicts) / edge.count)} mispredicted`
      : '';
    return [
      drawing(
        'path',
        {
          class: isMissed ? 'arc missed' : 'arc',
          'stroke-width': 0.8 + 4 * Math.min(1, edge.count / busiest),
          d: `M${side} ${start}C${bend} ${start} ${bend} ${end} ${side + outward * 6} ${end}`,
        },
        drawing(
          'title',
          {},
          `${name(edge.from_place)} to ${name(edge.to_place)}: ${amount(edge.count)}${missed}`
        )
      ),
      drawing('path', { class: 'arrow', d: `M${side} ${end}l${outward * 7} -4v8z` }),
    ];
  };
  const isCut =
    flow.blocks.count > flow.blocks.length ||
    flow.edges.count > flow.edges.length ||
    arcs.length < branches.length;
  return [
    element('h3', {}, 'Hot control flow'),
    element(
      'p',
      { class: 'quiet' },
      arcs.length ? 'Loops are on the left. Thicker arcs are taken more. ' : '',
      arcs.some(edge => edge.mispredicts)
        ? `Dashed ones are mispredicted ${100 * MISSED_OFTEN}% of the time or more. `
        : '',
      isCut ? 'Colder places are left out.' : ''
    ),
    drawing(
      'svg',
      {
        class: 'flow',
        viewBox: `0 0 ${width} ${places.length * step}`,
        role: 'img',
        'aria-label': 'Control flow',
      },
      places.map(box),
      arcs.map(arc)
    ),
  ];
}
