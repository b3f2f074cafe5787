// The frame of the page, and which view goes into it.

const views = new Map(Object.entries({
  overview: overviewView, cost: costView, pipelines: pipelinesView, modules: modulesView, module: moduleView,
  functions: functionsView, function: functionView, trends: trendsView,
}));

function toggleTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
}

function tabs(comparison, view) {
  const tab = (name, label, count) =>
    el("a", {href: viewAddress(name), "aria-current": name === view || name === view + "s"},
       label, count != null && el("small", {}, grouped(count)));
  return el("nav", {},
    tab("overview", "Overview"), comparison.cost && tab("cost", "Compile cost"), tab("pipelines", "Pipelines"),
    tab("modules", "Modules", comparison.modules), tab("functions", "Functions", comparison.functions),
    comparison.trends.length > 0 && tab("trends", "Trends"));
}

function comparisonStrip(report, current, view) {
  const list = view.replace(/^(module|function)$/, "$1s");
  return el("div.strip", {}, report.comparisons.map(({index, name, verdict, cost, functions}) => el("a.card",
    {href: addressOf({c: index, view: list}), "aria-current": index === current.index},
    el("b.name", {title: name}, name), badge(verdict),
    el("span.faint", {}, `${grouped(functions)} differ`,
       cost && ` · ${cost.total.growth}, ${cost.total.verdict}`))));
}

async function render(report) {
  const address = location.hash;
  const {comparisons} = report;
  const comparison =
    comparisons[+parameters().c] ?? comparisons.find(one => one.verdict === "regressed") ?? comparisons[0];
  const view = views.has(parameters().view) ? parameters().view : "overview";
  const content = comparison ? await views.get(view)(comparison) : historyView(report);
  if (address !== location.hash) return;
  const versions = comparison && [...new Set(Object.values(comparison.llvm))].join(" → ");
  document.title = comparison ? `${comparison.verdict}: ${comparison.name} · pipediff` : "pipediff";
  document.getElementById("app").replaceChildren(
    el("header", {}, el("div", {},
      el("b.brand", {}, "pipe", el("span", {}, "diff")), comparison && tabs(comparison, view),
      el("button.theme", {onclick: toggleTheme, "aria-label": "Light or dark"}, "◐"))),
    el("main", {}, comparisons.length > 1 && comparisonStrip(report, comparison, view),
       comparison?.leftOut && notice(comparison.leftOut), content),
    el("footer.faint", {}, [versions && `LLVM ${versions}`, report.host, report.started, `pipediff ${report.pipediff}`]
      .filter(Boolean).join(" · ")));
  markDrawn();
}

async function start() {
  try {
    const report = await loadSummary();
    addEventListener("hashchange", async ({oldURL}) => {
      const before = new URLSearchParams(new URL(oldURL).hash.slice(1));
      await render(report);
      if ((before.get("view") ?? undefined) !== parameters().view) scrollTo(0, 0);
    });
    await render(report);
  } catch (error) {
    document.documentElement.classList.remove("scripted");
    throw error;
  }
}

document.documentElement.classList.add("scripted");
addEventListener("DOMContentLoaded", start);
addEventListener("keydown", event => {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
});
