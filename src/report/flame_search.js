/* What a search of the flame graph finds. Its share is of the whole profile, however much of that
   is drawn, and a stack with several matches counts once. */
/* global data, names, amount, percent, share, sentences */
/* exported flameMatches, flameSearchText */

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
  if (rows.length === 1) return [rows[0].inclusive, rows[0].inclusive];
  const drawn = drawnCost(new Set(rows.map(row => row.id)));
  if (!data.flame.downward.too_cheap) return [drawn, drawn];
  const most = Math.min(drawn + sum('undrawn'), data.flame.downward.whole);
  const least = rows.reduce(
    (cost, row) => Math.max(cost, row.inclusive),
    Math.max(drawn, sum('self'))
  );
  return [Math.min(least, most), most];
}

function flameSearchText(sought) {
  if (!sought) return '';
  const { searchable, others, costliest_other: costliestOther } = data.flame;
  const rows = searchable.filter(row => flameMatches(row.id, sought));
  const text = cost => percent(share(cost, data.metric)) || amount(cost, data.metric);
  const [least, most] = costRange(rows).map(text);
  const undrawn = rows.some(row => row.undrawn > 0) && data.flame.downward.too_cheap > 0;
  const subject = rows.length === 1 ? '1 function holds' : `${rows.length} functions hold`;
  return sentences(
    !rows.length && 'No match.',
    rows.length &&
      least === most &&
      `${subject} ${least}${undrawn ? ', some of it in boxes too small to draw' : ''}.`,
    least !== most &&
      `${subject} between ${least} and ${most}: the graph is trimmed, so it cannot tell how far ` +
        'they overlap. For the exact share, focus on them.',
    others &&
      `Not searched: ${others} functions of ${amount(costliestOther, data.metric)} or less each.`
  );
}
