// Small helpers for pages. Text goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, { style = {}, dataset = {}, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
  Object.assign(node.dataset, dataset);
  node.append(...children);
  return node;
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
