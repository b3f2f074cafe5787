// Shows a unified diff of IR or assembly side by side.

/** The value or label that a line defines, and its operation. */
function signatureOf({text}) {
  const [, name, operation] = /^\s*(?:(\S+) = )?(\S*)/.exec(text);
  return {name, operation};
}

/** Puts the lines of one change opposite those that they are most like, keeping both orders. */
function alignedRows(removed, added) {
  const [lefts, rights] = [removed.map(signatureOf), added.map(signatureOf)];
  const likeness = (left, right) =>
    4 * (left.name != null && left.name === right.name) + 2 * (left.operation === right.operation) + 0.125;
  if (lefts.length * rights.length > 250000)
    return Array.from({length: Math.max(lefts.length, rights.length)}, (_, i) => ({left: removed[i], right: added[i]}));
  const best = Array.from({length: lefts.length + 1}, () => new Float32Array(rights.length + 1));
  for (let i = lefts.length - 1; i >= 0; --i)
    for (let j = rights.length - 1; j >= 0; --j)
      best[i][j] = Math.max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + likeness(lefts[i], rights[j]));
  const rows = [];
  for (let i = 0, j = 0; i < lefts.length || j < rights.length;) {
    const score = lefts[i] && rights[j] && likeness(lefts[i], rights[j]);
    if (score && best[i][j] === best[i + 1][j + 1] + score)
      rows.push({left: removed[i++], right: added[j++], alike: score > 1});
    else if (lefts[i] && best[i][j] === best[i + 1][j]) rows.push({left: removed[i++]});
    else rows.push({right: added[j++]});
  }
  return rows;
}

/** Rows of {hunk} or {left, right}, where a side is {number, text, changed} or missing. */
function diffRows(diff) {
  const rows = [];
  let [left, right] = [0, 0];
  let [removed, added] = [[], []];
  const flush = () => {
    for (const row of alignedRows(removed, added)) rows.push(row);
    [removed, added] = [[], []];
  };
  for (const line of diff.split("\n")) {
    const text = line.slice(1);
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (line[0] === "-") removed.push({number: left++, text, changed: true});
    else if (line[0] === "+") added.push({number: right++, text, changed: true});
    else flush();
    if (line[0] === " ") rows.push({left: {number: left++, text}, right: {number: right++, text}});
    if (hunk) [left, right] = [+hunk[1], +hunk[2]];
    if (hunk && left > 1) rows.push({hunk: true});
  }
  flush();
  return rows;
}

function tokensOf(text) {
  return text.match(/"[^"]*"|[%@$!]?[\w.]+|\s+|./gsu) ?? [];
}

function tokenKind(token, index, tokens) {
  if (/^(%|\.L)/.test(token)) return "local";
  if (token[0] === "@") return "global";
  if (/^\$?\d/.test(token)) return "literal";
  return (index === 1 && tokens[0] === "  ") || (index === 5 && tokens[3] === "=") ? "opcode" : null;
}

/** Marks the words that the line opposite lacks. */
function codeLine(text, opposite) {
  const tokens = tokensOf(text);
  const unused = new Map();
  for (const token of tokensOf(opposite ?? text)) unused.set(token, (unused.get(token) ?? 0) + 1);
  return tokens.map((token, index) => {
    const kind = tokenKind(token, index, tokens);
    const node = kind ? el("span." + kind, {}, token) : token;
    const count = unused.get(token) ?? 0;
    unused.set(token, count - 1);
    return count <= 0 && /\w/.test(token) ? el("mark", {}, node) : node;
  });
}

function diffCells(side, opposite, change) {
  const kind = !side ? ".absent" : side.changed ? "." + change : "";
  return [el("td.line" + kind, {}, side && String(side.number)),
          el("td.code" + kind, {}, side && codeLine(side.text, opposite?.text))];
}

function diffView(diff) {
  const rows = diffRows(diff).map(({hunk, left, right, alike}) => el("tr", {},
    hunk ? el("td.hunk", {colspan: 4}, "⋯")
         : [diffCells(left, alike ? right : null, "removed"), diffCells(right, alike ? left : null, "added")]));
  const headings = ["Baseline", "Candidate"].map(side => [el("th.line"), el("th", {}, side)]);
  return [el("div.card", {}, el("table.diff", {}, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows))),
          diff.endsWith("…") && notice("The rest of this diff is left out; the command below prints all of it.")];
}
