// Draws the chosen group: each source beside its translation, and the choices for the chosen item.

import { count, h, inLanguage, languageName, percent } from "../dom.js";
import { colourOf, slotOf, toMarks, utterance } from "../spans.js";
import { editor, savedRows } from "./editor.js";
import { button } from "./keys.js";
import { template } from "./queue.js";
import { sentence } from "./status.js";

const STATUS = { pending: "To review", accepted: "Accepted", edited: "Edited", rejected: "Rejected", "left-out": "Left out" };
const KIND = { entry: "List entry", prompt: "Prompt", word: "Term" };

export const termKey = (item, term) => JSON.stringify([item.key, term.label, term.source]);

export function groupView(page) {
  const { group, info, commands } = page;
  if (!group) return h("div.empty", {}, h("h2", {}, "Nothing here"), h("p", {}, "No group matches the search and the filters."));
  const hidden = group.size - group.items.length;
  return [
    h(
      "header.heading",
      {},
      h("p.quiet", {}, [`No. ${group.rank.toLocaleString("en")}`, KIND[group.kind] ?? count(group.size, "example"), `${percent(group.doubt)} doubt`].join(" · ")),
      h("h2", {}, template(group, info)),
    ),
    h("div.columns", { "aria-hidden": "true" }, h("span", {}, languageName(info.from)), h("span", {}, languageName(info.to))),
    group.items.map((item) => itemView(item, page)),
    hidden > 0 && h("p.more", {}, button(`Show more of the other ${hidden.toLocaleString("en")}`, "M", commands.more)),
  ];
}

function itemView(item, page) {
  const chosen = item === page.item;
  const { info } = page;
  return h(
    chosen ? "article.item.chosen" : "article.item",
    chosen
      ? { tabindex: -1, "data-focus": "item", "aria-label": item.source.text }
      : { onclick: () => page.commands.show(page.group, item.key) },
    h(
      "div.pair",
      {},
      h("div.source", {}, utterance(item.source, info.from), item.source.intent && h("p.intent", {}, String(item.source.intent))),
      h("div.target", {}, chosen ? editor(item, page) : savedRows(item, info.to)),
      h("div.state", {}, h(`span.pill.${item.status}`, {}, STATUS[item.status]), !chosen && page.drafts.has(item.key) && h("span.pill.left-out", {}, "Unsaved")),
    ),
    chosen && [h("div.details", {}, h("div", {}, reasons(item), terms(item, page)), candidates(item, page)), actions(page)],
  );
}

const section = (title, ...content) => h("section", {}, h("h3", {}, title), content);

function reasons(item) {
  const lines = [`${percent(1 - item.confidence)} doubt.`, ...item.reasons.map(sentence)];
  return section("Why look", h("ul.reasons", {}, lines.map((line) => h("li", { dir: "auto" }, line))));
}

function candidates(item, page) {
  const most = Math.max(...item.candidates.map(({ votes }) => votes), 1e-9);
  const candidate = ({ row, votes }, i) =>
    h(
      "li",
      {},
      h(
        "button.candidate",
        { onclick: () => page.commands.pick(i), "data-focus": `candidate-${i}` },
        h("kbd", {}, String(i + 1)),
        utterance(row, page.info.to),
        h("span.votes", { "--share": votes / most }, votes.toFixed(2), h("span.unseen", {}, " votes")),
      ),
    );
  return item.candidates.length > 0 && section("Candidates and their votes", h("ol.candidates", {}, item.candidates.map(candidate)));
}

function terms(item, page) {
  const leaves = toMarks(item.source).filter(({ depth }, i, marks) => !(marks[i + 1]?.depth > depth));
  function term(term, i) {
    const key = termKey(item, term);
    const input = h("input", {
      ...inLanguage(page.info.to),
      value: page.drafts.get(key) ?? term.translation,
      "aria-label": `Translation of ${term.source}`,
      "data-focus": `term-${i}`,
      oninput: () => page.drafts.set(key, input.value),
      onkeydown(event) {
        if (event.key === "Enter" && !event.isComposing) fix();
        if (event.key === "Escape") page.commands.discard(key);
      },
    });
    const fix = () => page.commands.fixTerm(term, input.value);
    const label = term.uses > 1 ? `Fix all ${term.uses.toLocaleString("en")}` : "Fix";
    return h("li", {}, h("span.slot", { ...colourOf(slotOf(leaves[i])), ...inLanguage(page.info.from) }, term.source), input, button(label, "", fix));
  }
  return item.terms.length > 0 && section(["Terms ", h("kbd", {}, "T")], h("ul.terms", {}, item.terms.map(term)));
}

function actions({ group, wholeGroup, commands }) {
  const reach = wholeGroup && group.pending > 1 ? ` all ${group.pending.toLocaleString("en")}` : "";
  return h(
    "div.actions.decisions",
    {},
    button(`Accept${reach}`, "A", commands.accept, "primary"),
    button("Edit", "E", commands.edit),
    button(`Reject${reach}`, "R", commands.reject),
    group.size > 1 &&
      h(
        "label.check",
        {},
        h("input", { type: "checkbox", checked: wholeGroup, "data-focus": "scope", onchange: commands.toggleScope }),
        "Apply to the whole template",
        h("kbd", {}, "G"),
      ),
  );
}
