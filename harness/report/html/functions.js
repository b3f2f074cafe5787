// The table of functions and globals that differ, and the page of one.

function functionTable(rows, withModules, tools) {
  const columns = [
    {title: "Function", kind: "wide", key: row => row.name,
     cell: row => functionLink(row.module, row.symbol, row.name)},
    withModules && {title: "Module", kind: "medium", key: row => row.module, cell: row => moduleLink(row.module)},
    ...countColumns(row => row.ir, row => row.cost, row => row.machine),
    {title: "Blame and notes", kind: "medium", key: row => row.note,
     cell: row => el("span.name", {title: row.note}, row.note)},
  ];
  const largestFirst = sortedBy(rows, row => row.cost && Math.abs(changeOf(row.cost)), true);
  return dataTable(columns.filter(Boolean), largestFirst,
                   row => `${row.name} ${row.symbol} ${row.module} ${row.note}`, tools);
}

async function functionsView(comparison) {
  const {pass, change} = parameters();
  const all = await loadFunctions(comparison);
  if (!all.length) return notice(comparison.summary);
  const rows = pass ? all.filter(row => row.pass === pass && row.change === change) : all;
  return section("Functions that differ", comparison.summary, functionTable(rows, true,
    pass && el("a.filter", {href: viewAddress("functions"), title: "Show all"}, `${pass}: ${change} ✕`)));
}

function blameCard({position, origin, via, change, remarks}) {
  const remarkList = side => el("div", {}, el("h3", {}, `Remarks of the ${side} alone`),
    remarks[side].length ? el("ul", {}, remarks[side].map(remark => el("li", {}, remark)))
                         : el("p.faint", {}, "none"));
  return el("div.card.blame", {},
    el("p", {}, "The sides part for good at ", el("code.pass", {}, position),
       via.length > 0 && [" in ", el("code", {}, origin)],
       ", after which the candidate has ", el("b", {}, change), "."),
    via.toReversed().map(hop => el("p.faint", {}, "↳ ", el("code", {}, hop.function), " takes it over at ",
                                   el("code", {}, hop.position))),
    remarks.baseline.length + remarks.candidate.length > 0 &&
      el("div.columns", {}, remarkList("baseline"), remarkList("candidate")));
}

function diffsOf({blame, diff, assembly_diff}) {
  const diffs = [["blame", `After ${blame?.position}`, blame?.diff], ["ir", "Final IR", diff],
                 ["assembly", "Assembly", assembly_diff]].filter(([, , text]) => text);
  if (!diffs.length) return notice("The run kept no diffs. The command below prints this one.");
  const [current, , text] = diffs.find(([name]) => name === parameters().diff) ?? diffs[0];
  return [el("div.tools", {}, switcher("diff", Object.fromEntries(diffs), current)), diffView(text)];
}

async function functionView(comparison) {
  const {module, symbol} = parameters();
  const [functions, modules] = await Promise.all([loadFunctions(comparison), loadModules(comparison)]);
  const row = functions.find(one => one.module === module && one.symbol === symbol);
  if (!row) return [notice(`This page holds no difference in “${symbol}”.`), await moduleView(comparison)];
  const details = await loadDetails(comparison, row.rank);
  const show = modules.find(one => one.name === module)?.show;
  return [
    el("h1.subject", {}, el("code", {}, row.name)),
    el("p.faint", {}, "in ", moduleLink(module), row.note && ` · ${row.note}`),
    details ? [countTiles(details.counts), details.blame && blameCard(details.blame), diffsOf(details)]
            : notice("The diff of this function is left out. The command below prints it."),
    show && section("In a terminal", null, commandBox(`${show} -f ${shellWord(symbol)}`)),
  ];
}
