// Tables. A column is {title, cell(row), kind, key(row)}; one with a key can be sorted by.

function bodyRows(columns, rows) {
  return rows.map(row => el("tr", {}, columns.map(({kind, cell}) => el(kind ? "td." + kind : "td", {}, cell(row)))));
}

function frame(headings, body) {
  return el("div.card.scroll", {}, el("table", {}, el("thead", {}, el("tr", {}, headings)), body));
}

function plainTable(columns, rows) {
  return frame(columns.map(({title, kind}) => el(kind ? "th." + kind : "th", {}, title)),
               el("tbody", {}, bodyRows(columns, rows)));
}

/** Rows with no value stay last, in either direction. */
function sortedBy(rows, key, descending) {
  const keyed = rows.map(row => [key(row), row]);
  const present = keyed.filter(([value]) => value != null);
  present.sort(([one], [other]) => (one < other ? -1 : one > other ? 1 : 0) * (descending ? -1 : 1));
  return present.concat(keyed.filter(([value]) => value == null)).map(([, row]) => row);
}

/** Sortable and searchable. It draws a page of rows at a time, so its speed does not depend on their number. */
function dataTable(allColumns, rows, textOf, tools) {
  const pageRows = 100;
  const columns = allColumns.filter(({key}) => !key || !rows.length || rows.some(row => key(row) != null));
  const body = el("tbody");
  const count = el("span.faint.count");
  const more = el("button.more", {onclick: () => extend()}, "Show more");
  let matches = [];

  function extend() {
    body.append(...bodyRows(columns, matches.slice(body.rows.length, body.rows.length + pageRows)));
    more.hidden = body.rows.length >= matches.length;
  }

  function update() {
    const {q = "", sort, order} = parameters();
    const words = q.toLowerCase().split(" ").filter(Boolean);
    matches = rows.filter(row => words.every(word => (row.text ??= textOf(row).toLowerCase()).includes(word)));
    const sorted = columns.find(({title, key}) => key && title === sort);
    if (sorted) matches = sortedBy(matches, sorted.key, order === "descending");
    headings.forEach((heading, i) => heading.setAttribute("aria-sort", columns[i] === sorted ? order : "none"));
    count.textContent = `${grouped(matches.length)} of ${grouped(rows.length)}`;
    body.replaceChildren();
    extend();
  }

  function sortBy({title, kind}) {
    const {sort, order} = parameters();
    const descending = sort === title ? order !== "descending" : kind === "number";
    remember({sort: title, order: descending ? "descending" : "ascending"});
    update();
  }

  const headings = columns.map(column => el(column.kind ? "th." + column.kind : "th", {},
    column.key ? el("button", {onclick: () => sortBy(column)}, column.title) : column.title));
  const search = el("input", {
    type: "search", placeholder: "Search  ( / )", "aria-label": "Search", value: parameters().q,
    oninput: () => {
      remember({q: search.value});
      update();
    },
  });
  update();
  return [el("div.tools", {}, search, tools, count), frame(headings, body), more];
}
