const idOf = (node: Node): string | undefined => (node instanceof HTMLElement ? node.dataset.id : undefined);

function copyAttributes(from: Element, to: Element): void {
  for (const name of to.getAttributeNames()) if (!from.hasAttribute(name)) to.removeAttribute(name);
  for (const { name, value } of Array.from(from.attributes))
    if (to.getAttribute(name) !== value) to.setAttribute(name, value);
}

/** Gives the node to show: the old one brought up to date, if it stands for the same thing. */
function update(old: Node | undefined, wanted: Node): Node {
  if (old?.nodeName !== wanted.nodeName || idOf(old) !== idOf(wanted)) return wanted;
  if (old instanceof Element) {
    copyAttributes(wanted as Element, old);
    updateChildren(old, Array.from(wanted.childNodes));
  } else if (old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
  return old;
}

function updateChildren(parent: Element, wanted: readonly Node[]): void {
  const olds = Array.from(parent.childNodes);
  const oldById = new Map(olds.map((old) => [idOf(old), old]));
  const nodes = wanted.map((node, i) => {
    const id = idOf(node);
    const old = id === undefined ? olds[i] : oldById.get(id);
    oldById.delete(id);
    return update(old, node);
  });
  const kept = new Set(nodes);
  for (const old of olds) if (!kept.has(old)) old.remove();
  nodes.forEach((node, i) => {
    // A node that is moved loses the focus, so the others move around it.
    if (node.contains(document.activeElement))
      while (parent.childNodes[i] !== node) parent.childNodes[i]!.remove();
    else if (parent.childNodes[i] !== node) parent.insertBefore(node, parent.childNodes[i] ?? null);
  });
}

/**
 * Changes only what differs, so that a refresh keeps the reader's focus, selection and scroll position. An element with
 * `data-id` keeps its identity when its list is reordered.
 */
export function fill(parent: HTMLElement, ...children: Node[]): void {
  const hadFocus = parent.contains(document.activeElement);
  updateChildren(parent, children);
  if (!hadFocus || parent.contains(document.activeElement)) return;
  // The focused row has left the list. The next Tab should go on from here, not from the top of the page.
  parent.tabIndex = -1;
  parent.focus({ preventScroll: true });
}
