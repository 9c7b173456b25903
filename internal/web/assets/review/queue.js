// The list of groups that match the filter. It asks for a few at a time, as the reviewer nears its
// end, so the page's cost does not depend on the size of the port. A decided group stays listed.

import { byId, count, fill, h, inLanguage, percent } from "../dom.js";
import { post } from "../http.js";
import { colourOf, slotOf, toMarks } from "../spans.js";

const PAGE = 40;
const LOOKAHEAD = 10;

/** The template as its first example spells it. */
export function template({ kind, items: [{ source }] }, info) {
  if (kind === "entry") return h("span.template", inLanguage(info.from), source.text.replaceAll("\n", " · "));
  const marks = toMarks(source).filter(({ depth }) => depth === 0);
  const parts = marks.map((mark, i) => [source.text.slice(marks[i - 1]?.end ?? 0, mark.start), h("span.slot", colourOf(slotOf(mark)), slotOf(mark))]);
  return h("span.template", inLanguage(info.from), parts, source.text.slice(marks.at(-1)?.end ?? 0));
}

export class Queue {
  groups = [];
  #entries = new Map();
  #filter;
  #after;
  #loading;
  #ended = true;
  #nearEnd = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && this.#more(), { root: byId("scroller"), rootMargin: "600px" });

  /** onPick gets a group that was clicked, and onPage each answer of the server. */
  constructor(info, onPick, onPage, onFailure) {
    Object.assign(this, { info, onPick, onPage, onFailure });
  }

  /** Starts again. It returns false if it failed, or if a later filter has taken over. */
  async search(filter) {
    [this.#filter, this.#ended] = [filter, true];
    const page = await post("/review/page", { ...filter, limit: PAGE }).catch(this.onFailure);
    if (!page || filter !== this.#filter) return false;
    this.groups = [];
    this.#entries.clear();
    fill(byId("queue"));
    fill(byId("matches"), `${count(page.total, "group")}, the most useful first`);
    byId("scroller").scrollTop = 0;
    this.#add(page);
    return true;
  }

  #more() {
    if (this.#ended) return null;
    const filter = this.#filter;
    return (this.#loading ??= post("/review/page", { ...filter, after: this.#after, limit: PAGE })
      .then((page) => filter === this.#filter && this.#add(page), this.onFailure)
      .finally(() => (this.#loading = null)));
  }

  #add(page) {
    const { groups } = page;
    groups.forEach((group) => this.put(group));
    [this.#after, this.#ended] = [groups.at(-1)?.id, groups.length < PAGE];
    // An observer reports only changes, and the end may still be near, as in a tall window.
    this.#nearEnd.disconnect();
    this.#nearEnd.observe(byId("queue-end"));
    this.onPage(page);
  }

  #indexOf(group) {
    return this.groups.findIndex(({ id }) => id === group.id);
  }

  /** Updates a group, or lists it at its rank. */
  put(group) {
    if (this.#entries.has(group.id)) {
      this.groups[this.#indexOf(group)] = group;
    } else {
      const at = this.groups.findLastIndex(({ rank }) => rank < group.rank) + 1;
      const entry = h("button.entry", { tabindex: -1, onclick: () => this.onPick(this.groups[this.#indexOf(group)]) });
      byId("queue").insertBefore(h("li", {}, entry), this.#entries.get(this.groups[at]?.id)?.parentElement ?? null);
      this.groups.splice(at, 0, group);
      this.#entries.set(group.id, entry);
    }
    const entry = this.#entries.get(group.id);
    entry.classList.toggle("done", !group.pending);
    fill(
      entry,
      h("span.doubt", { "--share": group.doubt, role: "img", "aria-label": group.pending ? `${percent(group.doubt)} doubt` : "done" }),
      template(group, this.info),
      group.size > 1 && h("span.size", { title: count(group.size, "example") }, `×${group.size}`),
    );
  }

  choose(group) {
    const [before, entry] = [byId("queue").querySelector("[aria-current]"), this.#entries.get(group.id)];
    before?.removeAttribute("aria-current");
    before?.setAttribute("tabindex", -1);
    entry.setAttribute("aria-current", "true");
    entry.tabIndex = 0;
    entry.scrollIntoView({ block: "nearest" });
    if (this.#indexOf(group) + LOOKAHEAD > this.groups.length) this.#more();
  }

  /** The group after, or with step -1 before, another. */
  async beside(group, step) {
    if (this.#indexOf(group) + step === this.groups.length) await this.#more();
    return this.groups[this.#indexOf(group) + step];
  }
}
