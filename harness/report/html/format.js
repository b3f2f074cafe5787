// Numbers in words, as report/text.h has them, for what the page works out itself.

function grouped(number) {
  return number.toLocaleString("en-US", {maximumFractionDigits: 0});
}

function threeDigits(number, sign) {
  const size = Math.abs(number);
  return (sign && number > 0 ? "+" : "") + number.toFixed(size >= 99.95 || size === 0 ? 0 : size >= 9.995 ? 1 : 2);
}

function amountText(amount, unit, sign) {
  if (unit === "percent") return threeDigits(amount, sign) + "%";
  const scales = unit === "seconds" ? [[1, " s"], [1e-3, " ms"], [1e-6, " µs"]]
                                    : [[1e12, " T"], [1e9, " G"], [1e6, " M"], [1e3, " k"], [1, ""]];
  const [scale, suffix] = scales.find(([least]) => Math.abs(amount) >= least) ?? scales.at(-1);
  return amount === 0 ? "0" : threeDigits(amount / scale, sign) + suffix;
}

function growthText([baseline, candidate]) {
  if (baseline === candidate) return "no change";
  return baseline === 0 ? "new" : threeDigits(100 * (candidate / baseline - 1), true) + "%";
}

/** Red for a loss, green for a gain. */
function tinted(loss, text) {
  return el(loss > 0 ? "span.up" : loss < 0 ? "span.down" : "span.faint", {}, text);
}

function signedCell(change, suffix = "") {
  return tinted(change, (change > 0 ? "+" : "") + grouped(change) + suffix);
}

function growthCell(pair, moreIsBetter) {
  return pair && tinted(moreIsBetter ? -changeOf(pair) : changeOf(pair), growthText(pair));
}

function pairCell(pair, textOf = grouped) {
  if (!pair) return null;
  return pair[0] === pair[1] ? el("span.faint", {}, textOf(pair[0])) : `${textOf(pair[0])} → ${textOf(pair[1])}`;
}

function pairOf(counts) {
  return counts && [counts.baseline, counts.candidate];
}

function changeOf(pair) {
  return pair && pair[1] - pair[0];
}

function shellWord(word) {
  return /^[\w+\-./=,:@%]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
