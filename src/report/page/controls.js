/* The controls that change the view. A report offers only those whose answers it holds. */
/* global data, isServed, reportScope, metrics, state, byId, element, show */
/* exported startControls, drawMetrics, drawScope */

const SCOPE_FIELDS = [
  ['focus', 'Focus', 'name or glob'],
  ['exclude', 'Exclude', 'name or glob'],
  ['hide', 'Hide', 'name or glob'],
  ['label', 'Label', 'KEY=VALUE'],
];
const GROUPINGS = ['function', 'line', 'file', 'directory', 'module', 'namespace', 'label'];

/* A browser may refuse a page its storage, and the theme then lasts only as long as the page. */
function storedTheme(theme) {
  try {
    if (theme) localStorage.setItem('profdb-theme', theme);
    return localStorage.getItem('profdb-theme');
  } catch (error) {
    return null;
  }
}

function startTheme() {
  const { classList } = document.documentElement;
  const stored = storedTheme();
  const isDark = stored ? stored === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  classList.toggle('dark', isDark);
  byId('theme').addEventListener('click', () =>
    storedTheme(classList.toggle('dark') ? 'dark' : 'light')
  );
}

/* The menu keeps its order while it offers the same metrics. */
function drawMetrics() {
  const offered = [...byId('metric').options].map(option => option.value);
  if (offered.length !== metrics.size || !offered.every(metric => metrics.has(metric)))
    show('metric', [...metrics.keys()].map(value => element('option', { value }, value)));
  byId('metric').value = data.metric;
  byId('metric-label').hidden = !metrics.size;
}

/* Each value has a field, and one more is empty. */
function scopeFields([name, label, placeholder]) {
  return [...state.parameters.getAll(name), ''].map((value, i) =>
    element('label', {}, i ? 'or ' : `${label} `, element('input', { name, value, placeholder }))
  );
}

/* To group by label takes the label's key. */
function groupingFields() {
  const by = state.parameters.get('by') || 'function';
  const [kind, value] = by.startsWith('label:') ? ['label', by.slice(6)] : [by, 'thread'];
  const option = value => element('option', { value, selected: value === kind ? '' : null }, value);
  const key = element('input', { name: 'key', value, 'aria-label': 'Key of the label' });
  const onchange = ({ target }) => (key.hidden = target.value !== 'label');
  const choices = [...new Set([...GROUPINGS, kind])].map(option);
  const menu = element('select', { name: 'by', onchange }, choices);
  onchange({ target: menu });
  return [element('label', {}, 'Group by ', menu), key];
}

const scopeControls = () => [
  SCOPE_FIELDS.map(scopeFields),
  groupingFields(),
  element('button', { type: 'submit' }, 'Apply'),
];

function applyScope(event) {
  event.preventDefault();
  const form = new FormData(byId('scope'));
  const changes = SCOPE_FIELDS.map(([name]) => [name, form.getAll(name).filter(Boolean)]);
  const kind = form.get('by');
  const by = kind === 'function' ? null : kind === 'label' ? `label:${form.get('key')}` : kind;
  const regrouped = by === state.parameters.get('by') ? {} : { function: null };
  location.hash = state.changed({ ...Object.fromEntries(changes), by, id: null, ...regrouped });
}

/* A report only says what its scope is. */
function drawScope() {
  const { activeElement: focused } = document;
  const name = byId('scope').contains(focused) && focused.name;
  const flags = Object.entries(reportScope).flatMap(([flag, values]) =>
    values.map(value => `--${flag} ${value}`)
  );
  const told = element('p', { class: 'quiet' }, `Scope: ${flags.join(' ')}`);
  show('scope', isServed ? scopeControls() : told);
  byId('scope').hidden = !isServed && !flags.length;
  if (name) byId('scope').querySelector(`[name=${name}]`).focus();
}

function startControls() {
  startTheme();
  byId('metric').addEventListener('change', event =>
    location.replace(state.changed({ metric: event.target.value }))
  );
  byId('scope').addEventListener('submit', applyScope);
}
