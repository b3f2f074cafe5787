// Compile cost: changes with their error bars, and the waterfall from one total to the other.

function costChange(row) {
  return row.candidate - row.baseline;
}

/** Maps the values, and zero, to percentages of a track's width. */
function scaleFor(values) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  return value => 1 + 98 * (value - least) / (most - least || 1);
}

function stretch(selector, scale, from, to, tone) {
  const [left, right] = [scale(Math.min(from, to)), scale(Math.max(from, to))];
  return el(selector, {style: `left: ${left}%; width: ${right - left}%`, "data-tone": tone});
}

function costColumns(rows, unit) {
  const scale = scaleFor(rows.flatMap(row => row.bounds ?? [costChange(row)]));
  const errorBar = row => el("div.track", {title: row.bounds?.map(end => amountText(end, unit, true)).join(" to ")},
    stretch("i.zero", scale, 0, 0),
    stretch("i.bar", scale, 0, costChange(row), row.verdict),
    row.bounds && stretch("i.whisker", scale, ...row.bounds));
  return [
    {title: "Name", kind: "wide", key: row => row.name, cell: row => el("span.name", {title: row.name}, row.name)},
    {title: "Baseline", kind: "number", key: row => row.baseline, cell: row => amountText(row.baseline, unit)},
    {title: "Change", kind: "number", key: costChange, cell: row => amountText(costChange(row), unit, true)},
    {title: "", kind: "chart", cell: errorBar},
    {title: "Relative", kind: "number", key: row => row.candidate / row.baseline || 0, cell: row => row.growth},
    {title: "95% interval", kind: "faint", key: row => row.bounds?.[0], cell: row => row.interval},
    {title: "Verdict", key: row => row.verdict, cell: row => badge(row.verdict)},
  ];
}

function waterfall({passes, total, unit}) {
  const largest = sortedBy(passes.rows, row => Math.abs(costChange(row)), true).slice(0, 12);
  let reached = 0;
  const steps = sortedBy(largest, costChange, true)
    .map(row => ({...row, from: reached, to: reached += costChange(row)}));
  if (passes.total > steps.length)
    steps.push({name: `${grouped(passes.total - steps.length)} others`, verdict: "sum",
                from: reached, to: costChange(total)});
  steps.push({...total, from: 0, to: costChange(total), last: true});
  const scale = scaleFor(steps.map(step => step.to).concat(total.bounds ?? []));
  const stepRow = step => el(step.last ? "div.step.last" : "div.step", {title: step.verdict},
    el("span.name", {}, step.name),
    el("div.track", {}, stretch("i.zero", scale, 0, 0), stretch("i.bar", scale, step.from, step.to, step.verdict),
       step.last ? step.bounds && stretch("i.whisker", scale, ...step.bounds)
                 : stretch("i.link", scale, step.to, step.to)),
    el("span.number", {}, amountText(step.to - step.from, unit, true)));
  return el("div.card.waterfall", {}, steps.map(stepRow));
}

function waterfallSection(cost) {
  const {total, unit} = cost;
  return section(unit === "seconds" ? "Where the time went" : "Where the instructions went",
                 `from ${amountText(total.baseline, unit)} to ${amountText(total.candidate, unit)}; ` +
                   "grey is not beyond doubt",
                 waterfall(cost));
}

function costView({cost}) {
  if (!cost) return notice("Compile cost was not measured.");
  const families = {passes: "Passes", positions: "Positions", analyses: "Analyses", phases: "Phases",
                    modules: "Modules", functions: "Functions"};
  const family = Object.keys(families).find(name => name === parameters().by) ?? "passes";
  const {rows, total} = cost[family];
  return section("Compile cost", cost.summary,
                 dataTable(costColumns(rows, cost.unit), rows, row => `${row.name} ${row.verdict}`,
                           switcher("by", families, family)),
                 remainder(total, rows.length),
                 el("p.faint.more", {}, "A verdict allows for the number of rows, and so asks more than that one " +
                                        "95% interval leaves out zero."));
}
