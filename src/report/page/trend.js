/* One function's cost over the series, with its change points. */
/* global data, isServed, names, leadTo, byId, drawing, element, amount, signed, tone,
   shortBuild */
/* exported trendChart */

const MARK_WIDTH = 16; /* of a change point's number */

const nightLabel = (name, build) => name + (build ? ` (build ${shortBuild(build)})` : '');

/* On a server, a night leads to its comparison with the one before. */
function nightLink(night, point) {
  if (!isServed || !night) return point;
  const { series } = data.runs[0];
  const [base, runs] = [night - 1, night].map(i => `${series}/${data.nights[i].name}`);
  return leadTo({ runs, base, 'base-last': null }, drawing('a', {}, point));
}

/* The chart only numbers them, since their words would overprint. */
const changeList = changes =>
  element(
    'ol',
    { class: 'change-list' },
    changes.map(change =>
      element(
        'li',
        { class: `change-point ${tone(change.verdict)}` },
        `${change.after > change.before ? '▲' : '▼'} ${signed(change.delta_pct)} ` +
          `at ${nightLabel(change.run, change.build)}`
      )
    )
  );

function changeMarks(changes, x, bottom) {
  let numbered = -Infinity;
  return changes.map((change, i) => {
    const at = x(data.nights.findIndex(night => night.name === change.run));
    const hasRoom = at - numbered >= MARK_WIDTH;
    if (hasRoom) numbered = at;
    const label = { class: tone(change.verdict), x: at, y: 10, 'text-anchor': 'middle' };
    return drawing(
      'g',
      { class: tone(change.verdict) },
      drawing('line', { class: 'mark', x1: at, x2: at, y1: 14, y2: bottom }),
      hasRoom ? drawing('text', label, String(i + 1)) : null
    );
  });
}

function trendChart(id) {
  const values = data.trends[id];
  const width = Math.min(720, Math.max(280, byId('detail-trend').clientWidth));
  const [height, left, top, bottom] = [170, 58, 24, 22];
  const highest = values.reduce((a, b) => Math.max(a, b), 1);
  const x = night => left + ((width - left - 10) * night) / (values.length - 1);
  const y = value => height - bottom - ((height - top - bottom) * value) / highest;
  const own = new Set(data.runs.map(run => run.id));
  const called = new Set(data.aliases.filter(row => row.id === id).map(row => row.name));
  called.add(names.get(id).stable_name || names.get(id).name);
  const changes = (data.changes || []).filter(row => called.has(row.function));
  const known = [...values.keys()].filter(i => values[i] !== null);
  const letters = Math.floor((width - left) / 16);
  const end = ({ name }) => (name.length > letters ? `${name.slice(0, letters - 1)}…` : name);

  const point = i => {
    const { id: run, name, build } = data.nights[i];
    return drawing(
      'circle',
      {
        class: own.has(run) ? 'point own' : 'point',
        cx: x(i),
        cy: y(values[i]),
        r: values.length > 60 ? 2 : 3,
      },
      drawing('title', {}, `${nightLabel(name, build)}: ${amount(values[i], data.metric)}`)
    );
  };
  const cost = data.is_inclusive ? 'Inclusive' : 'Self';
  return [
    element('h3', {}, `${cost} ${data.metric} in each of ${values.length} runs`),
    drawing(
      'svg',
      {
        class: 'trend',
        viewBox: `0 0 ${width} ${height}`,
        role: 'group',
        'aria-label': `Trend with ${changes.length} lasting changes`,
      },
      [0, highest / 2, highest].map(value => [
        drawing('line', { class: 'axis', x1: left, x2: width - 10, y1: y(value), y2: y(value) }),
        drawing(
          'text',
          { x: left - 6, y: y(value) + 4, 'text-anchor': 'end' },
          amount(value, data.metric)
        ),
      ]),
      changeMarks(changes, x, y(0)),
      drawing('polyline', {
        class: 'curve',
        points: known.map(i => `${x(i)},${y(values[i])}`).join(' '),
      }),
      known.map(i => nightLink(i, point(i))),
      drawing('text', { x: left, y: height - 5 }, end(data.nights[0])),
      drawing(
        'text',
        { x: width - 10, y: height - 5, 'text-anchor': 'end' },
        end(data.nights[values.length - 1])
      )
    ),
    changeList(changes),
  ];
}
