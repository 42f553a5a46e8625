/* The controls that change the view. A report offers only those whose answers it holds. */
/* global data, isServed, metrics, state, byId, element, show, quiet */
/* exported startControls, drawMetrics, drawScope, scopeAsTyped */

const SCOPE_FIELDS = [
  ['focus', 'Focus', 'name or glob'],
  ['exclude', 'Exclude', 'name or glob'],
  ['hide', 'Hide', 'name or glob'],
  ['label', 'Label', 'KEY=VALUE'],
];
const OPTION_FIELDS = [
  ['series', 'Series', 'name'],
  ['metric', 'Metric', 'name'],
  ['base-last', 'Base-last', 'runs'],
  ['workload', 'Workload', 'fixed or varies'],
  ['normalize', 'Normalize', 'median, total, none'],
  ['threshold', 'Threshold', 'percent'],
  ['min-impact', 'Min-impact', 'percent'],
  ['max-total', 'Max-total', 'percent'],
];
const OPTION_LISTS = [
  ['allow', 'Allow', 'NAME=PCT'],
  ['ignore', 'Ignore', 'name or glob'],
  ['rename', 'Rename', 'OLD=NEW'],
];
const OPTION_SWITCHES = [
  ['inclusive', 'Inclusive'],
  ['force', 'Force'],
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

const labelled = (...children) => element('label', {}, children);

/* Each value has a field, and one more is empty. */
function scopeFields([name, label, placeholder]) {
  return [...state.parameters.getAll(name), ''].map((value, i) =>
    labelled(i ? 'or ' : `${label} `, element('input', { name, value, placeholder }))
  );
}

/* To group by label takes the label's key. */
function groupingFields() {
  const by = state.get('by') || 'function';
  const [kind, value] = by.startsWith('label:') ? ['label', by.slice(6)] : [by, 'thread'];
  const option = value => element('option', { value, selected: value === kind ? '' : null }, value);
  const key = element('input', { name: 'key', value, 'aria-label': 'Key of the label' });
  const onchange = ({ target }) => (key.hidden = target.value !== 'label');
  const choices = [...new Set([...GROUPINGS, kind])].map(option);
  const menu = element('select', { name: 'by', onchange }, choices);
  onchange({ target: menu });
  return [labelled('Group by ', menu), key];
}

function optionFields() {
  const field = ([name, label, placeholder]) =>
    labelled(`${label} `, element('input', { name, placeholder, value: state.get(name) }));
  const tick = ([name, label]) => {
    const checked = state.parameters.has(name) ? '' : null;
    return labelled(element('input', { name, type: 'checkbox', value: 1, checked }), label);
  };
  const given = [...OPTION_FIELDS.slice(2), ...OPTION_LISTS, ...OPTION_SWITCHES].filter(([name]) =>
    state.parameters.has(name)
  );
  return element(
    'details',
    { open: given.length ? '' : null },
    element('summary', {}, 'Options'),
    OPTION_FIELDS.map(field),
    OPTION_LISTS.map(scopeFields),
    OPTION_SWITCHES.map(tick)
  );
}

const scopeControls = () => [
  SCOPE_FIELDS.map(scopeFields),
  groupingFields(),
  element('button', { type: 'submit' }, 'Apply'),
  optionFields(),
];

/* The changes that the user has typed in. What is not edited follows the rest of the state. */
function scopeAsTyped() {
  const form = new FormData(byId('scope'));
  const fields = [...SCOPE_FIELDS, ...OPTION_FIELDS, ...OPTION_LISTS, ...OPTION_SWITCHES];
  const kind = form.get('by');
  const by = kind === 'function' ? [] : [kind === 'label' ? `label:${form.get('key')}` : kind];
  const typed = [...fields.map(([name]) => [name, form.getAll(name).filter(Boolean)]), ['by', by]];
  return Object.fromEntries(
    typed.filter(([name, values]) => `${values}` !== `${state.parameters.getAll(name)}`)
  );
}

/* A report only says what its scope is. */
function drawScope() {
  const { activeElement: focused } = document;
  const name = byId('scope').contains(focused) && focused.name;
  const flags = Object.entries(data.scope || {}).flatMap(([flag, values]) =>
    values.map(value => `--${flag} ${value}`)
  );
  show('scope', isServed ? scopeControls() : quiet(`Scope: ${flags.join(' ')}`));
  byId('scope').hidden = !isServed && !flags.length;
  if (name) byId('scope').querySelector(`[name=${name}]`).focus();
}

function startControls() {
  startTheme();
  for (const id of ['metric', 'source-metric'])
    byId(id).addEventListener('change', ({ target }) => state.go({ metric: target.value }));
}
