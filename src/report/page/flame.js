/* The flame graph. Each box is a button: Enter zooms, and arrow keys move. */
/* global data, isServed, names, state, loadCompared, byId, element, show, amount, signed, figure,
   fittedName, functionLink, sentences, sidesText, changeText, flameMatches, flameSearchText */
/* exported drawFlame, startFlame */

const ROW_HEIGHT = 20;
const LETTER_WIDTH = 7; /* in pixels, of the boxes' font */
const NARROWEST = 0.001; /* of the width; zooming shows narrower boxes */
const FLAME_VIEWS = ['downward', 'inverted', 'around'];
/* `callers` are the boxes above the root, which only the view around a function has. */
const flame = { graph: null, nodes: [], callers: [], zoomed: null, rows: 0, width: 0, turn: 0 };

const flameView = () =>
  FLAME_VIEWS.find(view => view === state.get('flame')) || 'downward';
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

/* The state names a box by its position and its function. In other runs only the latter holds. */
const zoomKey = node =>
  node === flame.nodes[0] ? null : `${flame.nodes.indexOf(node)}:${node.name}`;

const widest = nodes =>
  nodes.reduce((best, node) => (best && best.inclusive >= node.inclusive ? best : node), null);

function zoomedBox() {
  const [, position, name] = /^(\d+):([^]*)/.exec(state.get('zoom') || '') || [];
  const named = flameView() === 'around' ? [] : flame.nodes.filter(node => node.name === name);
  return named.find(node => node === flame.nodes[position]) || widest(named) || flame.nodes[0];
}

/* Around a function, the graph moves to the chosen one in place of zooming. */
function chooseBox(node) {
  if (node.button) node.button.focus({ preventScroll: true });
  state.go({
    ...(flameView() === 'around' ? {} : { zoom: zoomKey(node) }),
    ...(names.has(node.id) ? { function: node.name, id: node.id } : {}),
  });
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
  if (event.key === 'Escape') state.go({ zoom: null });
  if (event.key.startsWith('Arrow')) event.preventDefault();
  if (target) target.button.focus();
}

/* A figure is written whole or not at all. */
function boxLabel(name, { sign, change }, width) {
  const letters = Math.floor(((flame.width * width) / 100 - 5) / LETTER_WIDTH) - sign.length;
  if (letters < 2) return '';
  const hasRoom = letters - change.length >= Math.min(name.length, 12);
  const figure = hasRoom ? change : '';
  return sign + fittedName(name, letters - figure.length) + figure;
}

/* What is under a box but has no box of its own: too narrow, or trimmed from the graph. */
function restBox(node, topRow) {
  const { zoomed } = flame;
  const sum = nodes => nodes.reduce((cost, child) => cost + child.inclusive, 0);
  const narrow = node.children.filter(child => !child.button);
  const goesDown = node.row >= 0 && flameView() !== 'inverted';
  const trimmed = goesDown ? node.inclusive - (node.self || 0) - sum(node.children) : 0;
  const cost = sum(narrow) + (flame.isTrimmed ? Math.max(trimmed, 0) : 0);
  const width = (100 * cost) / zoomed.inclusive;
  if (!(width >= 1)) return null;
  const left = (100 * (node.next - sum(narrow) - zoomed.start)) / zoomed.inclusive;
  const label = cost > sum(narrow) ? 'many small boxes' : `${narrow.length} small boxes`;
  const title = `${label} next to ${node.name}: ${figure(cost, data.metric)}. A search finds them.`;
  const top = (node.row + (node.row < 0 ? -1 : 1) - topRow) * ROW_HEIGHT;
  const style = `left: ${left}%; width: ${width}%; top: ${top}px`;
  const hasRoom = (flame.width * width) / 100 > (label.length + 1) * LETTER_WIDTH;
  const onpointerover = () => show('flame-status', title);
  return element('div', { class: 'rest', style, title, onpointerover }, hasRoom ? label : '');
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
    boxLabel(node.name, look, width)
  );
}

/* The way to a search's matches, if none of them is in sight. */
function wayToMatches(sought, shown) {
  const matches = node => flameMatches(node.id, sought);
  const isWide = node => (flame.width * node.inclusive) / flame.zoomed.inclusive >= LETTER_WIDTH;
  const [first] = data.flame.searchable.filter(matches);
  if (!first || shown.some(node => matches(node) && isWide(node))) return null;
  const box = flameView() !== 'around' && widest(flame.nodes.filter(matches));
  if (!box) return ['No match has a box here. The costliest is ', functionLink(first.id), '.'];
  const button = { type: 'button', class: 'link', onclick: () => chooseBox(box) };
  return ['No match is in sight. ', element('button', button, `Zoom to ${box.name}`)];
}

/* The graph keeps its height while it is zoomed, so that nothing moves. */
function drawBoxes() {
  const zoomed = (flame.zoomed = zoomedBox());
  const nodes = [...flame.nodes, ...flame.callers];
  const sought = state.get('search');
  const hasFocus = document.activeElement.matches('.frame, #flame-found button, #flame-reset');
  const ancestors = new Set();
  for (let node = zoomed && zoomed.parent; node; node = node.parent) ancestors.add(node);
  const inView = new Set([zoomed]);
  for (const node of nodes) {
    node.button = null;
    if (inView.has(node.parent) && node.inclusive >= zoomed.inclusive * NARROWEST) inView.add(node);
  }
  const shown = nodes.filter(node => inView.has(node) || ancestors.has(node));
  const top = shown.reduce((row, node) => Math.min(row, node.row), 0) - (flame.callers.length > 0);
  const bottom = shown.reduce((row, node) => Math.max(row, node.row), -1) + 1;
  flame.rows = Math.max(flame.rows, bottom - top + 1);
  flame.width = byId('flame-graph').clientWidth;
  for (const node of shown)
    node.button = boxButton(node, top, ancestors.has(node), flameMatches(node.id, sought));
  const boxes = shown.map(node => [node.button, inView.has(node) ? restBox(node, top) : null]);
  show('flame-graph', element('div', { style: `height: ${flame.rows * ROW_HEIGHT}px` }, boxes));
  show('flame-matches', flameSearchText(sought));
  show('flame-found', sought ? wayToMatches(sought, shown) : null);
  byId('flame-reset').disabled = !zoomed || zoomed === flame.nodes[0];
  if (hasFocus) (zoomed ? zoomed.button : byId('flame-view')).focus({ preventScroll: true });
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
      'Orange ▲ costs more than the same call path did in the base, and blue ▼ less' +
        (view === 'inverted' ? '. ' : '; pale ↑ ↓ only with what lies beyond it. ') +
        `Grey changed by under ${sides.threshold}%, by under ${sides.min_impact}% of the total, ` +
        'or within the noise. Colours are not verdicts.',
    sides.scale !== null && sidesText(sides),
    sides.scale === null && sides.base_runs && 'The base has no call tree to compare with.',
    tooCheap > 0 && `Left out: boxes of ${amount(tooCheap, data.metric)} or less.`
  );
}

function showGraph(graph, layOutGraph, legend) {
  const isNew = !graph || graph !== flame.graph;
  show('flame-legend', legend);
  if (isNew) {
    Object.assign(flame, graph ? layOutGraph(graph) : { nodes: [], callers: [] });
    const isTrimmed = graph && (graph.callees || graph).too_cheap > 0;
    Object.assign(flame, { graph, rows: 0, isTrimmed });
    show('flame-status');
  }
  drawBoxes();
  if (!graph) return;
  const scroller = byId('flame-graph').parentNode;
  const top = flame.zoomed.button.offsetTop - scroller.scrollTop;
  const isHidden = top < 0 || top + ROW_HEIGHT > scroller.clientHeight;
  if (isNew || (isHidden && state.get('zoom')))
    scroller.scrollTop = flame.zoomed.button.offsetTop - scroller.clientHeight / 2;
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
}

/* Draws the view that the address asks for, of the chosen function if it is about one. */
function drawFlame() {
  const [view, turn] = [flameView(), ++flame.turn];
  byId('flame').hidden = !data.flame;
  if (!data.flame) return;
  show('flame-title', `Flame graph of ${data.metric}`);
  byId('flame-view').value = view;
  byId('flame-reset').hidden = view === 'around';
  if (view === 'around') return drawAround(() => turn === flame.turn);
  return showGraph(data.flame[view], layOutWhole, flameLegend(view, [data.flame[view]]));
}

function startFlame() {
  byId('flame-view').addEventListener('change', ({ target }) =>
    state.go({ flame: target.value === 'downward' ? null : target.value })
  );
  byId('flame-reset').addEventListener('click', () => state.go({ zoom: null }));
  addEventListener('resize', () => byId('flame-graph').clientWidth !== flame.width && drawFlame());
}
