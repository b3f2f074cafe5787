// The two pipelines side by side.

function pipelineCell(text, depth, seen) {
  if (text == null) return el("td.code.absent");
  const name = text.split("<")[0];
  seen.set(name, (seen.get(name) ?? 0) + 1);
  return el("td.code", {style: `padding-left: ${1 + 1.5 * depth}em`},
            name, el("span.faint", {}, `@${seen.get(name)} ${text.slice(name.length)}`));
}

function pipelinesView({pipelines, baseline, candidate}) {
  if (!pipelines.length) return notice("The report holds no pipelines.");
  const context = 4;
  const changes = pipelines.filter(row => row.mark !== "same" && row.mark !== "moved-from").length;
  const whole = parameters().show === "all" || changes === 0;
  const nearChange = index => pipelines.slice(Math.max(0, index - context), index + context + 1)
    .some(row => row.mark !== "same");
  const seen = [new Map(), new Map()];
  const rows = pipelines.map((row, index) => {
    const cells = [row.baseline, row.candidate].map((text, side) => pipelineCell(text, row.depth, seen[side]));
    if (whole || nearChange(index))
      return el("tr", {"data-mark": row.mark},
                cells[0], el("td.mark", {}, row.mark !== "same" && badge(row.mark)), cells[1]);
    return (index === 0 || nearChange(index - 1)) &&
           el("tr", {}, el("td.hunk", {colspan: 3},
                           el("a", {href: addressWith({show: "all"})}, "⋯ the same on both sides")));
  });
  return section("Pipelines",
    changes ? `${grouped(changes)} added, dropped, moved or changed` : "the same passes on both sides",
    changes > 0 &&
      el("div.tools", {}, switcher("show", {changes: "Changes", all: "All passes"}, whole ? "all" : "changes")),
    el("div.card", {}, el("table.diff", {},
      el("thead", {}, el("tr", {}, el("th", {}, baseline), el("th.mark"), el("th", {}, candidate))),
      el("tbody", {}, rows))));
}
