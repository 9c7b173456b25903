import { h } from "../dom.js";

/** The key as Latin, so that shortcuts work on an Arabic or Russian layout, and digits on a French one. */
export function keyOf({ key, code }) {
  const [, digit, letter] = /^(?:Digit(\d)|Key([A-Z]))$/.exec(code) ?? [];
  if (digit && key !== "/" && key !== "?") return digit;
  if (key.length > 1) return key;
  return (letter && key > "~" ? letter : key).toLowerCase();
}

export const isTyping = ({ target }) => target.matches("textarea, select, input:not([type=checkbox])");

export function button(label, key, onclick, kind) {
  return h(kind ? `button.${kind}` : "button", { onclick: () => onclick(), "data-focus": key || label }, label, key && h("kbd", {}, key));
}
