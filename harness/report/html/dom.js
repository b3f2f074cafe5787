// Builds elements. Text only ever becomes a text node, so no name can turn into markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity))
    if (child !== false && child != null) node.append(typeof child === "string" ? visible(child) : child);
  return node;
}

/** el("td.number.slower", {title: "…"}, children…) */
function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.className = classes.join(" ");
  return fill(node, attributes, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function visible(text) {
  return text.replace(/[\x00-\x08\x0b-\x1f\x7f]/g,
                      letter => "\\x" + letter.charCodeAt(0).toString(16).padStart(2, "0"));
}

function section(title, hint, ...children) {
  return el("section", {}, el("h2", {}, title, hint && el("small", {}, hint)), children);
}

function badge(word) {
  return el("span.badge", {"data-tone": word}, word);
}

function notice(...children) {
  return el("p.notice", {}, children);
}

/** For a list of which the page holds or shows only the start. */
function remainder(total, shown) {
  return total > shown && el("p.faint", {}, `and ${grouped(total - shown)} more, which the JSON report has`);
}

function commandBox(command) {
  const text = el("code", {}, command);
  const copy = async ({target}) => {
    getSelection().selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(command);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Selected";
    }
  };
  return el("div.command", {}, text, el("button", {onclick: copy}, "Copy"));
}

/** Links that set one parameter of the address. `options` maps its values to their labels. */
function switcher(parameter, options, current) {
  return el("div.switcher", {}, Object.entries(options).map(([value, label]) =>
    el("a", {href: addressWith({[parameter]: value}), "aria-current": value === current}, label)));
}
