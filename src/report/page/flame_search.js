/* What a search of the flame graph finds. Each function's share is that of `top`. What several hold
   together is no figure of the engine's: it is measured on the boxes, and the text says so. */
/* global data, names, amount, percent, share, shortName, sentences */
/* exported flameMatches, flameSearchText */

const MOST_MATCHES_NAMED = 3;

const flameMatches = (id, sought) =>
  Boolean(sought) &&
  names.has(id) &&
  names.get(id).name.toLowerCase().includes(sought.toLowerCase());

/* The cost of the matching boxes that have no other above them. */
function drawnCost(ids) {
  let [cost, depth] = [0, Infinity];
  for (const box of data.flame.downward.boxes) {
    if (box.depth > depth) continue;
    depth = ids.has(box.id) ? box.depth : Infinity;
    if (ids.has(box.id)) cost += box.inclusive;
  }
  return cost;
}

/* The least and the most that the functions can hold together. The two differ only if several are
   on stacks that were trimmed, where one may or may not have called another. */
function costRange(rows) {
  const sum = key => rows.reduce((total, row) => total + row[key], 0);
  const drawn = drawnCost(new Set(rows.map(row => row.id)));
  if (!data.flame.downward.too_cheap) return [drawn, drawn];
  const most = Math.min(drawn + sum('undrawn'), data.flame.downward.whole);
  const least = rows.reduce(
    (cost, row) => Math.max(cost, row.inclusive),
    Math.max(drawn, sum('self'))
  );
  return [Math.min(least, most), most];
}

const shareText = cost => percent(share(cost, data.metric)) || amount(cost, data.metric);

function oneMatchText(row) {
  const isPartly = row.undrawn > 0 && data.flame.downward.too_cheap > 0;
  const rest = isPartly ? ', some of it in boxes too small to draw' : '';
  return `1 function holds ${shareText(row.inclusive)}${rest}.`;
}

/* The rows come costliest first. */
function severalMatchesText(rows) {
  const [least, most] = costRange(rows).map(shareText);
  const own = rows
    .slice(0, MOST_MATCHES_NAMED)
    .map(row => `${shortName(names.get(row.id).name)} ${shareText(row.inclusive)}`);
  const more = rows.length > own.length ? ` and ${rows.length - own.length} more` : '';
  return sentences(
    `${rows.length} functions match: ${own.join(', ')}${more}.`,
    least === most
      ? `Their boxes add up to ${least}, with each stack counted once.`
      : `Their boxes add up to between ${least} and ${most}: the graph is trimmed, so it cannot ` +
          'tell how far they overlap. For the exact share, focus on them.'
  );
}

function flameSearchText(sought) {
  if (!sought) return '';
  const { searchable, others, costliest_other: costliestOther } = data.flame;
  const rows = searchable.filter(row => flameMatches(row.id, sought));
  return sentences(
    rows.length === 0 && 'No match.',
    rows.length === 1 && oneMatchText(rows[0]),
    rows.length > 1 && severalMatchesText(rows),
    others &&
      `Not searched: ${others} functions of ${amount(costliestOther, data.metric)} or less each.`
  );
}
