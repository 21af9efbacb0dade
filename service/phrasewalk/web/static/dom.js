// Builds elements. Strings only ever become text nodes, so no phrase is read as markup.

function populateElement(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return populateElement(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Returns listeners that call `setActive` with true while the pointer or the focus is on an element. */
export function createHoverListeners(setActive) {
  return {
    onpointerenter: () => setActive(true),
    onpointerleave: () => setActive(false),
    onfocusin: () => setActive(true),
    onfocusout: () => setActive(false),
  };
}

export function createMessage(title, text, ...children) {
  return html("div", { class: "message" }, html("h2", {}, title), html("p", {}, text), ...children);
}
