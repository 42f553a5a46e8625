/* One function's self cost over the series, with its change points. */
/* global data, names, drawing, element, amount, signed, tone */
/* exported trendChart */

function trendChart(id) {
  const values = data.trends[id];
  const [width, height, left, top, bottom] = [640, 170, 58, 24, 22];
  const highest = values.reduce((a, b) => Math.max(a, b), 1);
  const x = night => left + ((width - left - 10) * night) / (values.length - 1);
  const y = value => height - bottom - ((height - top - bottom) * value) / highest;
  const label = night => night.name + (night.build ? ` (build ${night.build})` : '');
  const own = new Set(data.runs.map(run => run.id));
  const changes = data.changes.filter(
    row => row.function === (names.get(id).stable_name || names.get(id).name)
  );

  const mark = (change, place) => {
    const at = x(data.nights.findIndex(night => night.name === change.run));
    const isRight = at > width / 2;
    return drawing(
      'g',
      { class: `change-point ${tone(change.verdict)}` },
      drawing('line', { class: 'mark', x1: at, x2: at, y1: 2, y2: y(0) }),
      drawing(
        'text',
        {
          class: tone(change.verdict),
          x: at + (isRight ? -5 : 5),
          y: 10 + 11 * (place % 2),
          'text-anchor': isRight ? 'end' : 'start',
        },
        `${change.after > change.before ? '▲' : '▼'} ${signed(change.delta_pct)} ` +
          `at ${label({ name: change.run, build: change.build })}`
      )
    );
  };
  return [
    element('h3', {}, `Self ${data.metric} over ${values.length} runs`),
    drawing(
      'svg',
      {
        class: 'trend',
        viewBox: `0 0 ${width} ${height}`,
        role: 'img',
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
      changes.map(mark),
      drawing('polyline', {
        class: 'curve',
        points: values.map((value, i) => `${x(i)},${y(value)}`).join(' '),
      }),
      values.map((value, i) =>
        drawing(
          'circle',
          {
            class: own.has(data.nights[i].id) ? 'point own' : 'point',
            cx: x(i),
            cy: y(value),
            r: values.length > 60 ? 2 : 3,
          },
          drawing('title', {}, `${label(data.nights[i])}: ${amount(value, data.metric)}`)
        )
      ),
      drawing('text', { x: left, y: height - 5 }, label(data.nights[0])),
      drawing(
        'text',
        { x: width - 10, y: height - 5, 'text-anchor': 'end' },
        label(data.nights[values.length - 1])
      )
    ),
  ];
}
