// Prints each function's figures, with times in microseconds, from the models of Chrome's DevTools.
// usage, in a folder with the npm package @paulirish/trace_engine: node devtools.mjs FILE
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const load = (path) => import(pathToFileURL(`node_modules/@paulirish/trace_engine/models/${path}`));
const { CPUProfileDataModel } = await load("cpu_profile/CPUProfileDataModel.js");
const figures = { sampled: {}, events: {} };
const row = (kind, name) => (figures[kind][name] ??= { self: 0, inclusive: 0, count: 0 });

function readSamples(profile) {
  // Under this name, DevTools would give a lone sample to its neighbours.
  for (const { callFrame } of profile.nodes)
    if (callFrame.functionName === "(program)") callFrame.functionName = "(program) ";
  const model = new CPUProfileDataModel(profile);
  const own = new Map();
  model.samples.forEach((id, i) => {
    if (!own.has(id)) own.set(id, { time: 0, count: 0 });
    own.get(id).time += 1000 * (model.timestamps[i + 1] - model.timestamps[i]);
    own.get(id).count++;
  });
  for (const [id, { time, count }] of own) {
    const names = [];
    for (let node = model.nodeById(id); node.parent; node = node.parent)
      names.push(node.functionName.trim() || "(anonymous)");
    row("sampled", names[0]).self += time;
    row("sampled", names[0]).count += count;
    for (const name of new Set(names)) row("sampled", name).inclusive += time;
  }
}

async function readTrace(events) {
  const { treify } = await load("trace/helpers/TreeHelpers.js");
  const threads = {}, profiles = {};
  for (const event of events) {
    const thread = (threads[`${event.pid} ${event.tid}`] ??= { slices: [], open: [] });
    const id = `${event.pid} ${event.id}`, data = event.args?.data;
    if (event.ph === "B") thread.open.push(event);
    if (event.ph === "E") thread.open.at(-1).dur = event.ts - thread.open.pop().ts;
    if ("BX".includes(event.ph) && event.args?.["avg ms"] === undefined) thread.slices.push(event);
    if (event.name === "Profile")
      profiles[id] = { startTime: data.startTime, endTime: 0, nodes: [], samples: [], timeDeltas: [] };
    if (event.name === "ProfileChunk") {
      profiles[id].nodes.push(...(data.cpuProfile?.nodes ?? []));
      profiles[id].samples.push(...(data.cpuProfile?.samples ?? []));
      profiles[id].timeDeltas.push(...(data.timeDeltas ?? []));
    }
  }
  for (const { slices } of Object.values(threads)) {
    if (file.beginningOfTime) slices.reverse(); // Clang writes the inner of two events first.
    slices.sort((a, b) => a.ts - b.ts || b.dur - a.dur);
    for (const [event, node] of treify(slices).entryToNode) {
      let outer = node.parent;
      while (outer && outer.entry.name !== event.name) outer = outer.parent;
      const own = row("events", event.name);
      own.self += node.selfTime;
      own.inclusive += outer ? 0 : event.dur;
      own.count++;
    }
  }
  Object.values(profiles).filter((profile) => profile.samples.length).forEach(readSamples);
}

const file = JSON.parse(readFileSync(process.argv[2], "utf8"));
await (file.traceEvents ? readTrace(file.traceEvents) : readSamples(file));
console.log(JSON.stringify(figures));
