// All state is in the address, after the #, so that any view can be linked to.

function parameters() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function addressOf(values) {
  return "#" + new URLSearchParams(Object.entries(values).filter(([, value]) => value != null && value !== ""));
}

function addressWith(changes) {
  return addressOf({...parameters(), ...changes});
}

function viewAddress(view, values) {
  return addressOf({c: parameters().c, view, ...values});
}

/** For state that changes with every key: no step in the history, and no new page. */
function remember(changes) {
  history.replaceState(null, "", addressWith(changes));
  markDrawn();
}

/** Tells a program that drives the page which address it shows. */
function markDrawn() {
  document.getElementById("app").dataset.address = location.hash;
}

function moduleLink(module) {
  return el("a.name", {href: viewAddress("module", {module}), title: module}, module);
}

function functionLink(module, symbol, name) {
  return el("a.name", {href: viewAddress("function", {module, symbol}), title: name}, name);
}
