/* Figures over runs, as lines or as a stack. */
/* global element, drawing, leadTo, tone, shortName */
/* exported runsChart, chartKey, MOST_LINES */

const MOST_LINES = 8; /* there is a colour for each, and grey for the rest */

const colourOf = (line, i) => `line-${line.isRest ? MOST_LINES : i}`;

const chartKey = (line, i, name = shortName(line.name)) =>
  element('span', { class: `key ${colourOf(line, i)}` }, name);

/* From where to where each line's part of a stack reaches, in each run. */
function stacked(lines) {
  let floor = lines[0].values.map(() => 0);
  return lines.map(line => {
    const lows = floor;
    floor = floor.map((low, i) => low + (line.values[i] || 0));
    return { ...line, lows, highs: floor };
  });
}

/*
 * A run is {name, label, leadsTo, verdict}, of which only the name is needed. A line is {name,
 * values}, with a value or null for each run, and may have `lows` and `highs` to draw as ranges.
 * Tables have the same links, so the keyboard need not go through every run.
 */
function runsChart({ runs, lines: given, format, width, title, isStacked = false }) {
  const lines = isStacked ? stacked(given) : given;
  const [height, left, right, top, bottom] = [200, 58, 10, 10, 22];
  const figures = lines.flatMap(line => [line.values, line.lows || [], line.highs || []]).flat();
  const lowest = figures.reduce((least, value) => Math.min(least, value), 0);
  const highest = figures.reduce((most, value) => Math.max(most, value), 0) || Number(!lowest);
  const step = (width - left - right) / runs.length;
  const x = night => left + step * (night + 0.5);
  const y = value => top + ((height - top - bottom) * (highest - value)) / (highest - lowest);
  const text = (x, y, anchor, words) => drawing('text', { x, y, 'text-anchor': anchor }, words);
  const level = value => [
    drawing('line', { class: 'axis', x1: left, x2: width - right, y1: y(value), y2: y(value) }),
    text(left - 6, y(value) + 4, 'end', format(value)),
  ];
  const range = (line, i, size) => {
    const [from, to] = [y(line.highs[i]), y(line.lows[i])];
    return drawing('rect', { x: x(i) - size / 2, width: size, y: from, height: to - from });
  };
  const drawLine = (line, number) => {
    const known = [...runs.keys()].filter(i => line.values[i] !== null);
    const points = known.map(i => `${x(i)},${y(line.values[i])}`).join(' ');
    const r = step < 8 ? 1.5 : 3;
    const point = i => drawing('circle', { cx: x(i), cy: y(line.values[i]), r });
    return drawing(
      'g',
      { class: `line ${colourOf(line, number)}` },
      line.lows ? known.map(i => range(line, i, isStacked ? step * 0.9 : 1.5)) : null,
      isStacked ? null : [drawing('polyline', { points }), known.map(point)]
    );
  };
  const night = (run, i) => {
    const told = lines.filter(line => line.values[i] !== null);
    const words = told.map(line => `${line.name} ${format(line.values[i])}`.trim()).join('\n');
    const mark = { class: `mark ${tone(run.verdict)}`, x1: x(i), x2: x(i), y1: 0, y2: y(lowest) };
    const node = drawing(
      run.leadsTo ? 'a' : 'g',
      { tabindex: run.leadsTo ? -1 : null },
      drawing('title', {}, `${run.name}: ${words}`),
      drawing('rect', { class: 'night', x: x(i - 0.5), width: step, height: y(lowest) }),
      run.verdict ? drawing('line', mark) : null
    );
    return run.leadsTo ? leadTo(run.leadsTo, node) : node;
  };
  const end = ({ name, label = name }) => label.slice(0, width / 20);
  return drawing(
    'svg',
    { class: 'chart', viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': title },
    [lowest, (lowest + highest) / 2, highest].map(level),
    lines.map(drawLine),
    runs.map(night),
    text(left, height - 5, 'start', end(runs[0])),
    text(width - right, height - 5, 'end', end(runs[runs.length - 1]))
  );
}
