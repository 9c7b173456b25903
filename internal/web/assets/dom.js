// Elements are built from text nodes, never from markup, so whatever a user's text holds stays text.

export const byId = (id) => document.getElementById(id);

/** Builds `tag.class.class`. A property named on… is a listener; false and absent values are left out. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name === "value" || name === "checked") element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return element;
}

/** Redraws an element, and gives the focus and the selection back to the part with the same data-focus. */
export function redraw(element, ...children) {
  const before = element.contains(document.activeElement) ? document.activeElement : null;
  const { selectionStart, selectionEnd } = before ?? {};
  fill(element, children);
  const after = before?.dataset.focus && element.querySelector(`[data-focus="${CSS.escape(before.dataset.focus)}"]`);
  after?.focus({ preventScroll: true });
  if (after && selectionStart != null) after.setSelectionRange(selectionStart, selectionEnd);
}

export const count = (n, noun, plural = `${noun}s`) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

export function languageName(tag) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(tag);
  } catch {
    return tag;
  }
}

const directions = new Map();

/** The attributes of text in a language. An Arabic sentence runs from the right even if it opens with a Latin name. */
export function inLanguage(lang) {
  if (lang && !directions.has(lang)) {
    const locale = new Intl.Locale(lang);
    directions.set(lang, (locale.getTextInfo?.() ?? locale.textInfo)?.direction);
  }
  return { lang, dir: directions.get(lang) === "rtl" ? "rtl" : "auto" };
}

/** Calls work once its trigger has been quiet for a moment. */
export function whenQuiet(work, milliseconds = 150) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}
