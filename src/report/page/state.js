/* The page's one state, which its address holds: what is asked, what is chosen within the answer,
   and how far the page is scrolled. Controls only change it, and all that is drawn follows it. */
/* global byId, element, draw */
/* exported state, link, leadTo, only, startState, VIEW_OPTIONS, seriesIn */
'use strict';

/* These decide the figures, and go to the server. Other keys choose within what has arrived. */
const VIEW_OPTIONS = (
  'runs base base-last series metric inclusive threshold min-impact max-total workload ' +
  'normalize allow ignore rename force focus exclude hide label by'
).split(' ');

/* What was chosen under the first keys means nothing once one of them changes. */
const DEPENDENTS = [
  ['view series', 'metric function id filter search zoom file at all query draft'],
  ['runs focus exclude hide label', 'id zoom'],
  ['by', 'function id filter search zoom'],
  ['metric flame', 'zoom'],
].map(pair => pair.map(keys => keys.split(' ')));

const SCROLL_REST = 200; /* milliseconds, after which the address follows */

/* The series that every clause of some RUNS starts with, which may be a glob. Else null. */
function seriesIn(runs) {
  const named = (runs || '').split(',').map(clause => (/^([^/=&]+)\//.exec(clause) || [])[1]);
  return (named.every(series => series === named[0]) && named[0]) || null;
}

const state = {
  id: null /* of the function that is shown */,
  parameters: new URLSearchParams(),
  get(key) {
    return this.parameters.get(key);
  },
  /* Some of its keys. */
  part(keys) {
    return new URLSearchParams([...this.parameters].filter(([key]) => keys.includes(key)));
  },
  /* The address after some changes. A list repeats its key, and null takes it out. */
  changed(changes) {
    const parameters = new URLSearchParams(this.parameters);
    const listOf = key => [changes[key]].flat().filter(value => value !== null && value !== '');
    const differs = key => key in changes && `${listOf(key)}` !== `${this.parameters.getAll(key)}`;
    for (const [keys, dependents] of DEPENDENTS)
      if (keys.some(differs)) for (const key of dependents) parameters.delete(key);
    for (const key of Object.keys(changes)) {
      parameters.delete(key);
      for (const value of listOf(key)) parameters.append(key, value);
    }
    return `#${parameters}`;
  },
  /* A step that Back undoes. With `isFresh`, the figures are asked for again. */
  go(changes, { isFresh = false } = {}) {
    const here = notePlace();
    const address = this.changed(changes);
    const isSame = this.changed({}) === address;
    const hasMoved = ['view', 'series', 'at'].some(
      key => key in changes && (changes[key] || null) !== this.get(key)
    );
    write(address, isSame ? 'replaceState' : 'pushState');
    return follow(hasMoved ? this.get('at') : here, isFresh);
  },
  /* A change that is no step, such as one more letter in a field. */
  amend(changes) {
    write(this.changed(changes), 'replaceState');
    return follow(placeNow(), false);
  },
};

/* Changes that leave nothing else in the state. */
const only = kept => ({
  ...Object.fromEntries([...state.parameters.keys()].map(key => [key, null])),
  ...kept,
});

/* A browser may limit how often an address changes. The next change then makes up for it. */
function write(address, method) {
  state.parameters = new URLSearchParams(address.slice(1));
  const url = location.pathname + location.search + (address === '#' ? '' : address);
  try {
    history[method]({ focus: focusNow() }, '', url);
  } catch (error) {
    if (error.name !== 'SecurityError') throw error;
  }
}

const isInSight = node => {
  const { top, bottom } = node.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
};

/* A place is SECTION:PIXELS, so that it holds whatever becomes of the sections above. */
function placeNow() {
  const sections = [...document.querySelectorAll('main section[id]')].filter(isInSight);
  const section = sections.find(node => node.contains(document.activeElement)) || sections[0];
  if (!section || !(scrollY || section.contains(document.activeElement))) return null;
  return `${section.id}:${Math.round(-section.getBoundingClientRect().top)}`;
}

function focusNow() {
  const { activeElement: focused } = document;
  const within = focused && focused.closest('[id]');
  return within && [within.id, [...within.querySelectorAll('*')].indexOf(focused)];
}

function restoreFocus([id, position]) {
  const node = byId(id) && (position < 0 ? byId(id) : byId(id).querySelectorAll('*')[position]);
  if (node) node.focus({ preventScroll: true });
}

/* While parts arrive and change the page's height, it is held at a place. */
let held = null;

/* A page that has become shorter keeps the room that it needs for that. */
function keepPlace() {
  if (!held) return;
  const [id, pixels] = (held.place || '').split(':');
  const section = id && byId(id);
  if (section && !section.offsetHeight) return;
  const { top, height } = section ? section.getBoundingClientRect() : { top: -scrollY, height: 0 };
  const target = Math.max(0, scrollY + top + Math.min(Number(pixels) || 0, height));
  document.documentElement.style.minHeight = `${target + innerHeight}px`;
  scrollTo(0, target);
}

function notePlace() {
  if (held) return held.place;
  const place = placeNow();
  write(state.changed({ at: scrollY ? place : null }), 'replaceState');
  return place;
}

async function follow(place, isFresh, focus = null) {
  const own = (held = { place });
  await draw(isFresh);
  if (held !== own) return;
  keepPlace();
  if (focus) restoreFocus(focus);
  held = null;
}

function followAddress() {
  state.parameters = new URLSearchParams(location.hash.slice(1));
  follow(state.get('at'), false, history.state && history.state.focus);
}

/* A link holds changes, or a function that gives them, since the rest of the state moves on. */
const changesOfLink = new WeakMap();

const changesOf = node => {
  const changes = changesOfLink.get(node);
  return typeof changes === 'function' ? changes() : changes;
};

function leadTo(changes, node) {
  changesOfLink.set(node, changes);
  node.setAttribute('href', state.changed(changesOf(node)));
  return node;
}

const link = (changes, attributes, ...children) =>
  leadTo(changes, element('a', attributes, ...children));

/* A function's link brings its detail into view, and those of the navigation ask anew. */
function useLink(event) {
  const node = event.target.closest && event.target.closest('a');
  if (!changesOfLink.has(node)) return;
  const changes = changesOf(node);
  node.setAttribute('href', state.changed(changes));
  if (event.type !== 'click' || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { top } = byId('detail').getBoundingClientRect();
  const needsDetail = node.matches('.function') && (top < 0 || top > innerHeight - 200);
  state.go(needsDetail ? { ...changes, at: 'detail:0' } : changes, {
    isFresh: Boolean(node.closest('nav')),
  });
}

/* The address changes a moment before the page hears of it. */
const isCurrent = () => `${new URLSearchParams(location.hash.slice(1))}` === `${state.parameters}`;

function startState() {
  let timer;
  const noteSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(() => isCurrent() && notePlace(), SCROLL_REST);
  };
  history.scrollRestoration = 'manual';
  for (const type of ['scroll', 'focusin']) addEventListener(type, noteSoon);
  for (const type of ['wheel', 'touchmove', 'keydown', 'pointerdown'])
    addEventListener(type, () => (held = null), { capture: true, passive: true });
  for (const type of ['pointerover', 'focusin', 'click']) addEventListener(type, useLink);
  new ResizeObserver(keepPlace).observe(document.body);
  addEventListener('hashchange', followAddress);
  followAddress();
}
