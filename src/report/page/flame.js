/* The flame graph. Each box is a button: Enter zooms, and arrow keys move. */
/* global data, isServed, names, state, loadCompared, byId, element, show, amount, signed, figure,
   shortName, sentences, sidesText, changeText, flameMatches, flameSearchText */
/* exported drawFlame, startFlame */

const ROW_HEIGHT = 20;
const NARROWEST = 0.001; /* of the width; zooming shows narrower boxes */
const FLAME_VIEWS = ['downward', 'inverted', 'around'];
/* `callers` are the boxes above the root, which only the view around a function has. */
const flame = { graph: null, nodes: [], callers: [], zoomed: null, turn: 0, keepsFocus: false };

const flameView = () =>
  FLAME_VIEWS.find(view => view === state.parameters.get('flame')) || 'downward';
const nameOfBox = id => (names.has(id) ? names.get(id).name : '[unknown]');

/* Boxes come in preorder, each with its depth. Each gets its row, and where it starts. */
function layOut(boxes, step, above = null) {
  const path = [above];
  return boxes.map(box => {
    const parent = path[box.depth];
    const [row, start] = parent ? [parent.row + step, parent.next] : [0, 0];
    const node = { ...box, name: nameOfBox(box.id), row, start, next: start, parent, children: [] };
    if (parent) {
      parent.next += box.inclusive;
      parent.children.push(node);
    }
    return (path[box.depth + 1] = node);
  });
}

function layOutWhole(graph) {
  const all = { name: 'all', self: null, inclusive: graph.whole, row: 0, start: 0, next: 0 };
  Object.assign(all, { parent: null, children: [] });
  return { nodes: [all, ...layOut(graph.boxes, 1, all)], callers: [] };
}

/* Both graphs start at the function, which is drawn once. */
function layOutAround(graph) {
  const nodes = layOut(graph.callees.boxes, 1);
  const [root, ...callers] = layOut(graph.callers.boxes, -1);
  nodes[0].callers = root.children;
  for (const caller of root.children) caller.parent = nodes[0];
  return { nodes, callers };
}

function boxLook(node) {
  if (data.flame.sides.scale === null) {
    const hash = [...node.name].reduce(
      (sum, letter) => (sum * 31 + letter.codePointAt(0)) % 997,
      0
    );
    return { classes: node.id ? '' : 'neutral', sign: '', hue: 12 + (hash % 38), change: '' };
  }
  const isNotable = node.change || Math.abs(node.delta_pct) >= data.flame.sides.threshold;
  const change = isNotable ? ` ${signed(node.delta_pct) || 'new'}` : '';
  if (!node.change) return { classes: 'neutral', sign: '', hue: 0, change };
  return {
    classes: (node.change > 0 ? 'worse' : 'better') + (node.change % 2 ? ' below' : ''),
    sign: `${{ 2: '▲', 1: '↑', '-1': '↓', '-2': '▼' }[node.change]} `,
    hue: 0,
    change,
  };
}

function describeBox(node) {
  const { metric } = data;
  const self = node.self === null ? '' : `, self ${amount(node.self, metric)}`;
  const whose = node.is_shared ? 'together with others of its name, ' : '';
  const change = 'before' in node ? `; on this path, ${whose}${changeText(node, metric)}` : '';
  return `${node.name}: ${figure(node.inclusive, metric)}${self}${change}`;
}

function zoomTo(node) {
  flame.zoomed = node;
  drawBoxes();
  node.button.focus({ preventScroll: true });
}

/* Around a function, the graph moves to the chosen one in place of zooming. */
function chooseBox(node) {
  if (flameView() !== 'around') zoomTo(node);
  else flame.keepsFocus = node.id !== state.id;
  if (names.has(node.id)) location.replace(state.address(node.id));
}

function moveFocus(event, node) {
  const drawn = nodes => (nodes || []).filter(other => other.button);
  const isCaller = node.row < 0;
  const siblings = drawn(
    node.parent && ((isCaller && node.parent.callers) || node.parent.children)
  );
  const [child] = drawn(node.children);
  const target = {
    ArrowUp: isCaller ? child : node.parent || drawn(node.callers)[0],
    ArrowDown: isCaller ? node.parent : child,
    ArrowLeft: siblings[siblings.indexOf(node) - 1],
    ArrowRight: siblings[siblings.indexOf(node) + 1],
  }[event.key];
  if (event.key === 'Escape') zoomTo(flame.nodes[0]);
  if (event.key.startsWith('Arrow')) event.preventDefault();
  if (target) target.button.focus();
}

function boxButton(node, topRow, isAncestor, isMatch) {
  const { zoomed } = flame;
  const look = boxLook(node);
  const width = isAncestor ? 100 : (100 * node.inclusive) / (zoomed.inclusive || 1);
  const left = isAncestor ? 0 : (100 * (node.start - zoomed.start)) / (zoomed.inclusive || 1);
  const text = describeBox(node);
  const describe = () => show('flame-status', text);
  return element(
    'button',
    {
      type: 'button',
      class: sentences(
        'frame',
        look.classes,
        isAncestor && 'ancestor',
        isMatch && 'match',
        node.callers && 'centre'
      ),
      style:
        `left: ${left}%; width: ${Math.min(width, 100 - left)}%; ` +
        `top: ${(node.row - topRow) * ROW_HEIGHT}px; --hue: ${look.hue}`,
      tabindex: node === zoomed ? 0 : -1,
      title: text,
      'aria-label': text,
      onclick: () => chooseBox(node),
      onfocus: describe,
      onmouseenter: describe,
      onkeydown: event => moveFocus(event, node),
    },
    width > 1.5 ? look.sign + shortName(node.name, 2 * width) + look.change : ''
  );
}

function drawBoxes() {
  const { zoomed } = flame;
  const nodes = [...flame.nodes, ...flame.callers];
  const sought = byId('flame-search').value;
  const ancestors = new Set();
  for (let node = zoomed && zoomed.parent; node; node = node.parent) ancestors.add(node);
  const inView = new Set([zoomed]);
  for (const node of nodes) {
    node.button = null;
    if (inView.has(node.parent) && node.inclusive >= zoomed.inclusive * NARROWEST) inView.add(node);
  }
  const shown = nodes.filter(node => inView.has(node) || ancestors.has(node));
  const top = shown.reduce((row, node) => Math.min(row, node.row), 0);
  const bottom = shown.reduce((row, node) => Math.max(row, node.row), -1);
  for (const node of shown)
    node.button = boxButton(node, top, ancestors.has(node), flameMatches(node.id, sought));
  const height = `height: ${(bottom - top + 1) * ROW_HEIGHT}px`;
  show(
    'flame-graph',
    element(
      'div',
      { style: height },
      shown.map(node => node.button)
    )
  );
  show('flame-matches', flameSearchText(sought));
  byId('flame-reset').disabled = !zoomed || zoomed === flame.nodes[0];
}

function flameLegend(view, graphs) {
  const { sides } = data.flame;
  const tooCheap = Math.max(...graphs.map(graph => graph.too_cheap));
  return sentences(
    view === 'inverted' &&
      'The first row is where the cost arises, and under each are its callers.',
    view === 'around'
      ? 'Callers are above the function, and callees below. ' +
          'Choose a box to go to it; the arrow keys move.'
      : 'Choose a box to zoom; the arrow keys move, and Escape resets.',
    sides.new_runs > 1 && `Widths are the sum of ${sides.new_runs} runs.`,
    sides.scale !== null &&
      'Orange ▲ costs more than the same call path did in the base, and blue ▼ less; pale ↑ ↓ ' +
        `only with what lies beyond it. Grey changed by under ${sides.threshold}%, under ` +
        `${sides.min_impact}% of the total, or too few samples. Colours are not verdicts.`,
    sides.scale !== null && sidesText(sides),
    sides.scale === null && sides.base_runs && 'The base has no call tree to compare with.',
    tooCheap > 0 && `Left out: boxes of ${amount(tooCheap, data.metric)} or less.`
  );
}

function showGraph(graph, layOutGraph, legend) {
  show('flame-legend', legend);
  if (graph === flame.graph && graph) return;
  Object.assign(flame, { graph }, graph ? layOutGraph(graph) : { nodes: [], callers: [] });
  flame.zoomed = flame.nodes[0];
  show('flame-status');
  drawBoxes();
  if (!graph) return;
  const [{ button }, scroller] = [flame.zoomed, byId('flame-graph').parentNode];
  scroller.scrollTop = button.offsetTop - scroller.clientHeight / 2;
  if (flame.keepsFocus) button.focus({ preventScroll: true });
  flame.keepsFocus = false;
}

async function drawAround(isWanted) {
  const { id } = state;
  if (!id) return showGraph(null, null, 'Choose a function to see its callers and callees.');
  const name = nameOfBox(id);
  const held = () => data.around && data.around[id];
  const key = { function: `${id}:${name}` };
  const { error } = held() ? {} : await loadCompared('around', key, isWanted);
  const graph = held();
  if (graph && graph.callees.boxes.length && graph.callers.boxes.length)
    return showGraph(graph, layOutAround, flameLegend('around', [graph.callers, graph.callees]));
  const why = isServed
    ? `${name} has no ${data.metric} to draw.`
    : `This report has no graph around ${name}. ` +
      'Run profdb tree --focus, with and without --inverted.';
  showGraph(null, null, error || why);
  if (flame.keepsFocus) byId('flame-view').focus();
  flame.keepsFocus = false;
}

/* Draws the view that the address asks for, of the chosen function if it is about one. */
function drawFlame() {
  const [view, turn] = [flameView(), ++flame.turn];
  byId('flame').hidden = !data.flame;
  if (!data.flame) return;
  show('flame-title', `Flame graph of ${data.metric}`);
  byId('flame-view').value = view;
  byId('flame-reset').hidden = view === 'around';
  if (view === 'around') drawAround(() => turn === flame.turn);
  else showGraph(data.flame[view], layOutWhole, flameLegend(view, [data.flame[view]]));
}

function startFlame() {
  const search = byId('flame-search');
  const remember = changes => location.replace(state.changed(changes));
  const followAddress = () => {
    const sought = state.parameters.get('search') || '';
    const isNew = sought !== search.value;
    if (isNew) search.value = sought;
    drawFlame();
    if (isNew && data.flame) drawBoxes();
  };
  search.addEventListener('input', () => {
    remember({ search: search.value || null });
    drawBoxes();
  });
  byId('flame-view').addEventListener('change', ({ target }) =>
    remember({ flame: target.value === 'downward' ? null : target.value })
  );
  byId('flame-reset').addEventListener('click', () => zoomTo(flame.nodes[0]));
  addEventListener('hashchange', followAddress);
  followAddress();
}
