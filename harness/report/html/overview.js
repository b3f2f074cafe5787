// The first screen: the verdict, what lies behind it, and how to see it again.

const overviewRows = 10;

function tile(title, value, ...notes) {
  return el("div.card.tile", {}, el("h3", {}, title), el("div.value", {}, value), el("div.faint", {}, notes));
}

/** The first rows of a list, and a link that shows all that the page holds. */
function shortList(name, {rows, total}, draw) {
  const whole = parameters().all === name || rows.length <= overviewRows;
  return [draw(whole ? rows : rows.slice(0, overviewRows)),
          whole ? remainder(total, rows.length)
                : el("a.more", {href: addressWith({all: name})}, `and ${grouped(total - overviewRows)} more`)];
}

function verdictCard(comparison) {
  const {verdict, baseline, candidate, regressions, summary, cost, lost_vector_loops: lost, notes, command} = comparison;
  return el("div.card.verdict", {"data-tone": verdict},
    el("h1", {}, el("strong", {}, verdict),
       el("code", {}, baseline), el("span.faint", {}, "→"), el("code", {}, candidate)),
    regressions.total > 0 && shortList("regressions", regressions, rows => el("ul.regressions", {}, rows.map(
      ({module, message}) =>
        el("li", {}, module ? el("a", {href: viewAddress("module", {module})}, message) : message)))),
    el("p", {}, summary, lost > 0 && [" ", el("a", {href: viewAddress("functions", {q: "no longer vectorised"})},
      `A loop is no longer vectorised in ${lost === 1 ? "1 function" : grouped(lost) + " functions"}.`)]),
    comparison.warnings.map(warning => notice(warning)),
    cost && el("p", {}, cost.summary),
    shortList("notes", notes, rows => rows.map(note => el("p", {}, note))),
    command && commandBox(command));
}

function totalTiles({cost, totals}) {
  const tone = change => /^(\+|new)/.test(change) ? "span.up" : change[0] === "-" ? "span.down" : "span.faint";
  return el("div.tiles", {},
    cost && tile(cost.unit === "seconds" ? "compile time" : "executed instructions",
                 el("span", {"data-tone": cost.total.verdict}, cost.total.growth), cost.total.verdict),
    totals.map(([name, baseline, candidate, change, note]) =>
      tile(name, el(tone(change), {title: note}, change), `${baseline} → ${candidate}`)));
}

function findingsTable(findings) {
  return plainTable([
    {title: "Pass", cell: row => el("code.pass", {}, row.pass)},
    {title: "The candidate has", cell: row => row.change},
    {title: "Functions", kind: "number", cell: ({pass, change, functions}) =>
      el("a", {href: viewAddress("functions", {pass, change})}, grouped(functions))},
    {title: "Weighted cost", kind: "number",
     cell: ({stage, weighted_cost_change: change}) => stage === "ir" && tinted(change, amountText(change, "", true))},
    {title: "Instructions", kind: "number", cell: ({stage, instructions_change: change}) =>
      signedCell(change, stage === "ir" ? "" : " machine")},
    {title: "Smallest example", kind: "wide", cell: row =>
      functionLink(row.example_module, row.example_function, row.example)},
  ], findings);
}

function failuresTable(failures) {
  return plainTable([
    {title: "Module", kind: "medium", cell: row => moduleLink(row.module)},
    {title: "Failure", kind: "medium", cell: row => el("span.name.up", {title: row.text}, row.text)},
    {title: "Message", kind: "wide", cell: row => el("span.name", {title: row.message}, row.message)},
  ], failures);
}

function newsTable(news) {
  const subject = ({module, symbol, kind}) =>
    symbol && kind !== "fixed" ? functionLink(module, symbol, symbol) : moduleLink(module);
  return plainTable([
    {title: "News", cell: row => badge(row.kind)},
    {title: "Where", kind: "medium", cell: subject},
    {title: "What happened", kind: "prose", cell: row => el(row.regression ? "span.up" : "span", {}, row.message)},
  ], news);
}

function overviewView(comparison) {
  const {stored, failures, findings, cost, trends} = comparison;
  const alerts = trends.filter(trend => trend.shifts.some(shift => shift.alert));
  return [
    verdictCard(comparison),
    totalTiles(comparison),
    stored && section("Against the stored baseline", stored.summary, stored.notes.map(note => notice(note)),
                      stored.news.total > 0 && shortList("news", stored.news, newsTable)),
    failures.total > 0 && section("Failures", null, shortList("failures", failures, failuresTable)),
    findings.total > 0 && section("Findings", "differences with one cause, losses first",
                                  shortList("findings", findings, findingsTable)),
    alerts.length > 0 && section("Since when", null, trendGrid(alerts)),
    cost && waterfallSection(cost),
  ];
}
