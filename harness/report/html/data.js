// Unpacks the blocks that report/html.cpp appends to the page, each when it is first needed.

const unpacked = new Map();

function once(key, make) {
  if (!unpacked.has(key)) unpacked.set(key, make());
  return unpacked.get(key);
}

function unpack(block) {
  return once(block, () => {
    const letters = atob(block.textContent);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; ++i) bytes[i] = letters.charCodeAt(i);
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
  });
}

function blocksOf(list) {
  return [...document.querySelectorAll(`script[data-list="${list}"]`)];
}

async function wholeList(list) {
  return (await Promise.all(blocksOf(list).map(unpack))).flat();
}

async function loadSummary() {
  const report = await unpack(blocksOf("summary")[0]);
  report.comparisons.forEach((comparison, index) => Object.assign(comparison, {
    index,
    trends: report.trends.filter(trend => trend.comparison === comparison.name),
    leftOut: document.querySelector(`[data-left-out="${index}"]`)?.textContent,
  }));
  return report;
}

function loadModules(comparison) {
  const list = `${comparison.index}/modules`;
  return once(list, () => wholeList(list));
}

function loadFunctions(comparison) {
  const list = `${comparison.index}/functions`;
  return once(list, async () => (await wholeList(list)).map(
    ([module, symbol, name, note, pass, change, ir, cost, machine], rank) =>
      ({module, symbol, name, note, pass, change, ir, cost, machine, rank})));
}

/** Nothing if they were left out. */
async function loadDetails(comparison, rank) {
  const block = blocksOf(`${comparison.index}/details`).find(({dataset}) => rank < +dataset.first + +dataset.count);
  return block && (await unpack(block))[rank - block.dataset.first];
}
