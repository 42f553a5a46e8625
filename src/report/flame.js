/* The flame graph, root at the top. Each frame is a button: Enter zooms, and arrow keys move. */
/* global data, namesakes, listed, byId, element, amount, percent, signed, share, figure,
   shortName, tone, state, sentences */
/* exported drawFlame, startFlame */

const ROW_HEIGHT = 20;
const NARROWEST = 0.001; /* of the width; zooming shows narrower frames */
const flame = { metric: null, nodes: [], zoomed: null };
const verdictsOf = rows =>
  new Map(
    (rows || []).filter(row => tone(row.verdict) !== 'neutral').map(row => [row.function, row])
  );
let selfVerdicts, inclusiveVerdicts;

/* Of the functions of a frame's name, the one at its place in the source. */
function functionOf([name, , ...place]) {
  const isThere = row =>
    [row.line, row.start_column, row.end_column].every((number, i) => (number || 0) === place[i]);
  const row = (namesakes.get(name) || []).find(row => listed.has(row.id) && isThere(row));
  return row ? row.id : null;
}

/* The nodes come in preorder, each with its depth. */
function layOut(tree) {
  const root = {
    name: 'all',
    depth: 0,
    start: 0,
    next: 0,
    self: 0,
    inclusive: 0,
    parent: null,
    children: [],
  };
  const path = [root];
  const nodes = tree.nodes.map(([depth, frame, self, inclusive]) => {
    const [name, stableName] = data.frames[frame];
    const parent = path[depth];
    const node = {
      frame,
      name,
      stableName: stableName || name,
      depth: depth + 1,
      start: parent.next,
      next: parent.next,
      self,
      inclusive,
      parent,
      children: [],
    };
    parent.next += inclusive;
    parent.children.push(node);
    path[depth + 1] = node;
    return node;
  });
  root.inclusive = root.next;
  return [root, ...nodes];
}

function frameLook(node) {
  if (!data.summary || flame.metric !== data.metric) {
    const hash = [...node.name].reduce(
      (sum, letter) => (sum * 31 + letter.codePointAt(0)) % 997,
      0
    );
    return { classes: node.parent ? '' : 'neutral', sign: '', hue: 12 + (hash % 38), change: '' };
  }
  const own = selfVerdicts.get(node.stableName);
  const judged = own || inclusiveVerdicts.get(node.stableName);
  if (!judged) return { classes: 'neutral', sign: '', hue: 0, change: '' };
  return {
    classes: tone(judged.verdict) + (own ? '' : ' below'),
    sign: tone(judged.verdict) === 'worse' ? (own ? '▲ ' : '↑ ') : own ? '▼ ' : '↓ ',
    hue: 0,
    change: `; ${judged.verdict} in ${own ? 'self' : 'inclusive'} cost ${signed(judged.delta_pct)}`,
  };
}

function zoomTo(node) {
  flame.zoomed = node;
  drawFlame();
  node.button.focus({ preventScroll: true });
}

function moveFocus(event, node) {
  const siblings = node.parent ? node.parent.children : [node];
  const target = {
    ArrowUp: node.parent,
    ArrowDown: node.children.find(child => child.button),
    ArrowLeft: siblings[siblings.indexOf(node) - 1],
    ArrowRight: siblings[siblings.indexOf(node) + 1],
  }[event.key];
  if (event.key === 'Escape') zoomTo(flame.nodes[0]);
  if (event.key.startsWith('Arrow')) event.preventDefault();
  if (target && target.button) target.button.focus();
}

function frameButton(node, isAncestor, isMatch) {
  const { zoomed, metric } = flame;
  const look = frameLook(node);
  const width = isAncestor ? 100 : (100 * node.inclusive) / (zoomed.inclusive || 1);
  const left = isAncestor ? 0 : (100 * (node.start - zoomed.start)) / (zoomed.inclusive || 1);
  const text =
    `${node.name}: ${figure(node.inclusive, metric)}, ` +
    `self ${amount(node.self, metric)}${look.change}`;
  const describe = () => {
    byId('flame-status').textContent = text;
  };
  const choose = () => {
    zoomTo(node);
    const id = node.parent && functionOf(data.frames[node.frame]);
    if (id) location.replace(state.address(id));
  };
  return element(
    'button',
    {
      type: 'button',
      class: `frame ${look.classes}${isAncestor ? ' ancestor' : ''}${isMatch ? ' match' : ''}`,
      style:
        `left: ${left}%; width: ${Math.min(width, 100 - left)}%; ` +
        `top: ${node.depth * ROW_HEIGHT}px; --hue: ${look.hue}`,
      tabindex: node === zoomed ? 0 : -1,
      title: text,
      'aria-label': text,
      onclick: choose,
      onfocus: describe,
      onmouseenter: describe,
      onkeydown: event => moveFocus(event, node),
    },
    width > 1.5 ? look.sign + shortName(node.name, 2 * width) : ''
  );
}

function flameLegend(metric) {
  const { least } = data.trees[metric];
  return sentences(
    'Choose a frame to zoom; the arrow keys move, and Escape resets.',
    data.summary &&
      metric === data.metric &&
      'Orange ▲ costs more than in the base and blue ▼ less; ' +
        'pale ↑ ↓ only with what it calls. Grey is within noise.',
    least > 1 && `Left out: frames under ${amount(least, metric)}.`
  );
}

function drawFlame() {
  const { metric } = data;
  byId('flame').hidden = !data.trees || !data.trees[metric];
  if (byId('flame').hidden) return;
  [selfVerdicts, inclusiveVerdicts] = [data.judged, data.judged_inclusive].map(verdictsOf);
  if (data.trees !== flame.trees) {
    const nodes = layOut(data.trees[metric]);
    Object.assign(flame, { metric, nodes, trees: data.trees, zoomed: nodes[0] });
  }
  const ancestors = new Set();
  for (let node = flame.zoomed.parent; node; node = node.parent) ancestors.add(node);
  const sought = byId('flame-search').value.toLowerCase();
  let matched = 0;
  for (const node of flame.nodes) {
    const isMatch = Boolean(sought && node.parent) && node.name.toLowerCase().includes(sought);
    const isUnderMatch = Boolean(node.parent) && node.parent.isWithinMatch;
    node.isWithinMatch = isMatch || isUnderMatch;
    matched += isMatch && !isUnderMatch ? node.inclusive : 0;
    node.isInView =
      node === flame.zoomed ||
      (Boolean(node.parent) &&
        node.parent.isInView &&
        node.inclusive >= flame.zoomed.inclusive * NARROWEST);
    node.button =
      node.isInView || ancestors.has(node) ? frameButton(node, ancestors.has(node), isMatch) : null;
  }
  const shown = flame.nodes.filter(node => node.button);
  const height =
    (shown.reduce((deepest, node) => Math.max(deepest, node.depth), 0) + 1) * ROW_HEIGHT;
  byId('flame-graph').replaceChildren(
    element(
      'div',
      { style: `height: ${height}px` },
      shown.map(node => node.button)
    )
  );
  byId('flame-title').textContent = `Flame graph of ${metric}`;
  byId('flame-matches').textContent = sought
    ? `Matches hold ${percent(share(matched, metric))}`
    : '';
  byId('flame-reset').disabled = flame.zoomed === flame.nodes[0];
  byId('flame-legend').textContent = flameLegend(metric);
}

function startFlame() {
  byId('flame-search').addEventListener('input', drawFlame);
  byId('flame-reset').addEventListener('click', () => zoomTo(flame.nodes[0]));
}
