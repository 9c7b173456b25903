// The target side of the chosen item. Its edges can always be moved; the first change, or E, opens
// a draft, {rows, terms, base}, which lasts until the server has saved it or the reviewer drops it.

import { h, inLanguage } from "../dom.js";
import { colourOf, slotOf, toMarks, utterance } from "../spans.js";
import { edgeView } from "./edges.js";
import { difference, place, replace } from "./marks.js";
import { button, keyOf } from "./keys.js";

const editable = (row) => ({ text: row.text, marks: toMarks(row) });
const emptyRow = () => ({ text: "", marks: [] });

export function newDraft(item) {
  return { rows: item.rows.length ? item.rows.map(editable) : [emptyRow()], terms: false, base: JSON.stringify(item.rows) };
}

/** page gives the review's info, its drafts and its commands. */
export function editor(item, page) {
  const draft = page.drafts.get(item.key) ?? newDraft(item);
  const keep = () => {
    page.drafts.set(item.key, draft);
    form.classList.add("open");
  };
  const changeRows = (rows) => {
    draft.rows = rows;
    keep();
    page.draw();
    [...document.querySelectorAll(".editor textarea")].at(-1).focus();
  };
  const remove = (row) => draft.rows.length > 1 && (() => changeRows(draft.rows.filter((other) => other !== row)));
  const form = h(
    page.drafts.has(item.key) ? "div.editor.open" : "div.editor",
    { onkeydown: (event) => press(event, page) },
    draft.base !== JSON.stringify(item.rows) &&
      h("div.theirs", {}, h("h4", {}, "Saved while you were editing"), savedRows(item, page.info.to)),
    !item.rows.length && h("div.when-closed", {}, savedRows(item, page.info.to)),
    draft.rows.map((row, i) => rowEditor(row, i, toMarks(item.source), page.info.to, keep, remove(row))),
    h(
      "div.actions.when-open",
      {},
      button("Save", "Enter", page.commands.save, "primary"),
      button("Discard", "Esc", page.commands.discard),
      page.group.kind !== "prompt" && button("Add a variant", "", () => changeRows([...draft.rows, structuredClone(draft.rows[0])])),
      item.terms.length > 0 &&
        h(
          "label.check",
          {},
          h("input", { type: "checkbox", checked: draft.terms, onchange: ({ target }) => keep((draft.terms = target.checked)) }),
          "Fix changed terms everywhere",
        ),
    ),
  );
  return form;
}

export function savedRows(item, lang) {
  if (item.rows.length) return item.rows.map((row) => utterance(row, lang));
  return h("p.quiet", {}, item.status === "rejected" ? "Not in the output" : "No translation yet");
}

function press(event, page) {
  if (event.isComposing || !page.drafts.has(page.item.key)) return;
  if (event.key === "Escape") page.commands.discard();
  else if (event.key === "Enter" && !event.shiftKey && !event.target.matches("button")) page.commands.save();
  else return;
  event.preventDefault();
}

function rowEditor(row, index, sourceMarks, lang, keep, remove) {
  const { view, draw } = edgeView(row, lang, `edge-${index}`, keep);
  let selected; // before the latest input
  let rewrittenEnd; // the end of the mark whose words are being typed
  const input = h("textarea", {
    ...inLanguage(lang),
    rows: 1,
    value: row.text,
    "aria-label": `Translation ${index + 1}`,
    "data-focus": `row-${index}`,
    onbeforeinput: () => (selected = [input.selectionStart, input.selectionEnd]),
    oninput() {
      const [start, end, typed] = typedOver(row.text, input.value, selected) ?? difference(row.text, input.value, input.selectionEnd);
      const rewrites = start === rewrittenEnd || (start < end && row.marks.some((mark) => mark.start <= start && mark.end === end));
      Object.assign(row, replace(row, start, end, typed, start === rewrittenEnd));
      rewrittenEnd = rewrites ? start + typed.length : undefined;
      draw();
      keep();
    },
    onkeydown(event) {
      const wanted = event.altKey && !event.ctrlKey && sourceMarks[keyOf(event) - 1];
      if (!wanted) return;
      event.preventDefault();
      mark(wanted);
    },
  });
  function mark(wanted) {
    if (place(row, sourceMarks, wanted, input.selectionStart, input.selectionEnd)) {
      draw();
      keep();
    }
    input.focus();
  }
  const marker = (wanted, i) =>
    h("button.chip", { ...colourOf(slotOf(wanted)), onclick: () => mark(wanted) }, slotOf(wanted), i < 9 && h("kbd", {}, `Alt ${i + 1}`));
  return h(
    "div.row",
    {},
    view,
    h(
      "div.when-open",
      {},
      input,
      h("div.markers", {}, sourceMarks.length > 0 && ["Mark the selection as", sourceMarks.map(marker)], remove && button("Remove this variant", "", remove, "link")),
    ),
  );
}

/** The change, if it replaced the selection. Comparing the texts would miss a letter typed over itself. */
function typedOver(before, after, [start, end] = []) {
  const rest = before.length - end;
  const replaced = start < end && after.length >= start + rest && after.startsWith(before.slice(0, start)) && after.endsWith(before.slice(end));
  return replaced ? [start, end, after.slice(start, after.length - rest)] : null;
}
