// Small helpers shared by every component. Text only ever enters the page as text nodes.

const SVG = "http://www.w3.org/2000/svg";

export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    // A handler's result is dropped: `false` would cancel the event, and with it keys such as Tab.
    if (name.startsWith("on")) node[name] = value && ((event) => void value(event));
    else if (value === null || value === undefined || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  return node;
}

function build(node, attributes, children) {
  node.append(...children.flat().filter((child) => child || child === 0));
  return set(node, attributes);
}

export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS(SVG, tag), attributes, children);

// Whether Streamlit is connected and no rerun is under way, which asking for another would cut short.
export const isIdle = () =>
  Boolean(document.querySelector('[data-test-script-state="notRunning"][data-test-connection-state="CONNECTED"]'));

// A component from a class with constructor(parent), update(data) and, optionally, destroy().
// The instance lives across reruns, and reaches Python through `this.streamlit`.
export function component(View) {
  const views = new WeakMap();
  return (streamlit) => {
    const parent = streamlit.parentElement;
    if (!views.has(parent)) views.set(parent, new View(parent, streamlit.key));
    const view = views.get(parent);
    view.streamlit = streamlit;
    view.update(streamlit.data);
    // A view that is still on the page must go on: stopped, it would freeze in mid-glide.
    return () => setTimeout(() => parent.isConnected || view.destroy?.());
  };
}
