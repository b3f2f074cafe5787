// The table of modules, and the page of one.

function countColumns(irOf, costOf, machineOf) {
  const column = (title, pairFor, cell) =>
    ({title, kind: "number", key: row => changeOf(pairFor(row)), cell: row => cell(pairFor(row))});
  return [column("IR instructions", irOf, pairCell), column("Machine", machineOf, pairCell),
          column("Weighted cost", costOf, growthCell)];
}

function countTiles(counts) {
  const titles = {ir: "IR instructions", weighted_cost: "weighted cost", machine: "machine instructions",
                  text_bytes: "text bytes", stack_bytes: "stack bytes", spills: "spills", vector_loops: "vector loops"};
  return el("div.tiles.small", {}, Object.entries(titles).map(([name, title]) => {
    const pair = pairOf(counts[name]);
    return pair?.some(Boolean) &&
           tile(title, growthCell(pair, name === "vector_loops"),
                pairCell(pair, name === "weighted_cost" ? amountText : grouped));
  }));
}

async function modulesView(comparison) {
  const modules = await loadModules(comparison);
  const columns = [
    {title: "Module", kind: "wide", key: row => row.name, cell: row => moduleLink(row.name)},
    {title: "Status", key: row => row.status, cell: row => badge(row.status)},
    {title: "Differences", kind: "number", key: row => row.differing,
     cell: row => row.differing?.toLocaleString("en-US")},
    ...countColumns(...["ir", "weighted_cost", "machine"].map(name => row => pairOf(row.counts[name]))),
    {title: "Compile cost", kind: "number", key: row => row.cost && costChange(row.cost),
     cell: row => row.cost?.growth},
    {title: "Verdict", key: row => row.cost?.verdict, cell: row => row.cost && badge(row.cost.verdict)},
  ];
  return section("Modules", comparison.summary,
                 dataTable(columns, modules, row => `${row.name} ${row.status} ${row.failure?.text ?? ""}`));
}

function opcodeList(opcodes) {
  const changes = Object.entries(opcodes).map(([opcode, counts]) => [opcode, changeOf(pairOf(counts))]);
  return el("p.chips", {}, sortedBy(changes, ([, change]) => Math.abs(change), true).map(([opcode, change]) =>
    el("code", {}, opcode, " ", signedCell(change))));
}

async function moduleView(comparison) {
  const name = parameters().module;
  const module = (await loadModules(comparison)).find(row => row.name === name);
  if (!module) return notice(`This page holds no module “${name}”.`);
  const functions = (await loadFunctions(comparison)).filter(row => row.module === name);
  const {failure, cost} = module;
  return [
    el("h1.subject", {}, el("code", {}, name), badge(module.status)),
    cost && el("p.faint", {}, `Compile cost: ${cost.verdict}, ${cost.growth} ${cost.interval}`),
    countTiles(module.counts),
    opcodeList(module.opcodes),
    failure && section(failure.text, null, el("pre.card", {}, failure.message)),
    section("Reproduce", null, commandBox(module.command)),
    functions.length > 0 && section("What differs", null, functionTable(functions, false)),
  ];
}
