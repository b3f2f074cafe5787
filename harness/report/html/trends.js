// Figures over the nights, with their steps and drifts.

function trendTitle({metric, pass, of}) {
  return `${pass ?? "total"} · ${metric} · ${of === "overhead" ? "candidate over baseline" : of}`;
}

/** A few round values between the two. */
function ticksBetween(least, most) {
  const power = 10 ** Math.floor(Math.log10((most - least) / 4));
  const step = [1, 2, 5, 10].map(factor => factor * power).find(size => (most - least) / size <= 5);
  const first = Math.ceil(least / step);
  return Array.from({length: Math.floor(most / step) - first + 1}, (_, i) => (first + i) * step);
}

function tickText(value, unit) {
  const text = value.toLocaleString("en-US", {notation: "compact", maximumSignificantDigits: 5});
  return text + ({percent: "%", seconds: " s"}[unit] ?? "");
}

function trendChart({points, shifts, unit}) {
  const [width, height, left, right, top, bottom] = [560, 190, 62, 12, 10, 24];
  const ends = points.flatMap(({value, error = 0}) => [value - error, value + error]);
  const margin = 0.08 * (Math.max(...ends) - Math.min(...ends)) || 0.01 * Math.abs(ends[0]) || 1;
  const [least, most] = [Math.min(...ends) - margin, Math.max(...ends) + margin];
  const x = index => left + (width - left - right) * (index + 0.5) / points.length;
  const y = value => top + (height - top - bottom) * (most - value) / (most - least);
  const xOf = started => x(Math.max(0, points.findLastIndex(point => point.started <= started)));
  const path = sign => points.map(({value, error = 0}, i) => `${x(i)},${y(value + sign * error)}`);
  return svg("svg", {viewBox: `0 0 ${width} ${height}`, role: "img"},
    ticksBetween(least, most).map(value => [
      svg("line", {class: "grid", x1: left, x2: width - right, y1: y(value), y2: y(value)}),
      svg("text", {x: left - 8, y: y(value) + 4, "text-anchor": "end"}, tickText(value, unit))]),
    shifts.filter(shift => shift.to_started >= points[0].started).map(shift => svg("rect", {
      class: "shift", "data-tone": shift.excuse ? "excused" : shift.after > shift.before ? "slower" : "faster",
      x: xOf(shift.from_started), width: Math.max(2, xOf(shift.to_started) - xOf(shift.from_started)),
      y: top, height: height - top - bottom,
    }, svg("title", {}, shift.message))),
    svg("polygon", {class: "band", points: path(1).concat(path(-1).reverse()).join(" ")}),
    svg("polyline", {class: "series", points: path(0).join(" ")}),
    points.map(({value, commit, started}, i) => svg("circle",
      {cx: x(i), cy: y(value), r: points.length > 90 ? 1.2 : 2.4},
      svg("title", {}, `${started}\n${commit}\n${tickText(value, unit)}`))),
    svg("text", {x: left, y: height - 6}, points[0].started.slice(0, 10)),
    svg("text", {x: width - right, y: height - 6, "text-anchor": "end"}, points.at(-1).started.slice(0, 10)));
}

function trendCard(trend) {
  return el("figure.card.trend", {},
    el("h3", {}, trendTitle(trend)),
    el("p.faint", {},
       `${grouped(trend.nights)} ${trend.nights === 1 ? "night" : "nights"} on ${trend.machine}`,
       trend.noise != null && `; noise ${amountText(trend.noise, trend.unit)}`),
    trend.points.length > 0 && trendChart(trend),
    trend.shifts.map(shift => [
      el(shift.alert ? "p.up" : "p", {}, badge(shift.kind), " ", shift.message),
      shift.alert && shift.reproducer && commandBox(shift.reproducer)]));
}

function trendGrid(trends) {
  const weight = ({shifts}) => shifts.some(shift => shift.alert) ? 2 : Math.min(1, shifts.length);
  return el("div.columns", {}, sortedBy(trends, weight, true).map(trendCard));
}

/** For a report of `pipediff history`, which has no comparisons. */
function historyView({trends}) {
  if (!trends.length) return notice("The report holds no comparison and no history.");
  return [...Map.groupBy(trends, trend => trend.comparison)].map(([name, own]) => section(name, null, trendGrid(own)));
}

function trendsView({trends}) {
  return trends.length ? section("Trends", "the band is each night's 95% interval", trendGrid(trends))
                       : notice("The report holds no history.");
}
