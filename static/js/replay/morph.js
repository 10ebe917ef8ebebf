// Makes the page equal to a newer one in place, so that focus, scrolling and a drag survive a step.

export function morph(old, fresh) {
  if (old.isEqualNode(fresh) || old.hasAttribute?.("data-keep")) return;
  // Another card is another element, so that it is animated as it arrives.
  const alike = old instanceof Element && old.nodeName === fresh.nodeName && !old.matches(".card");
  if (!alike) {
    old.replaceWith(fresh);
    return;
  }
  copyAttributes(old, fresh);
  const olds = [...old.childNodes];
  const news = [...fresh.childNodes];
  for (const [index, child] of news.entries()) {
    if (olds[index]) morph(olds[index], child);
    else old.append(child);
  }
  for (const child of olds.slice(news.length)) child.remove();
}

function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    // Whether a drawer is open is the visitor's choice.
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}
