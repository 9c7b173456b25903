// The review page. `page` is all of its state; each command changes it and draws the group again.
// Nothing is shown as decided before the server has answered with the decision on disk.

import { byId, count, fill, h, inLanguage, languageName, redraw, whenQuiet } from "../dom.js";
import { post } from "../http.js";
import { colourOf, toRow } from "../spans.js";
import { tryBox } from "../try.js";
import { newDraft } from "./editor.js";
import { baseName, exportSheet, importSheet, writeOutput } from "./files.js";
import { groupView, termKey } from "./group.js";
import { isTyping, keyOf } from "./keys.js";
import { tidy } from "./marks.js";
import { Queue } from "./queue.js";
import { isSaving, save, sentence, showNotice, showProgress, showState } from "./status.js";
import { Stored } from "./stored.js";

const MORE_ITEMS = 20;

const complain = (failure) => showNotice("failure", sentence(failure.message));
const info = await post("/review/info").catch((failure) => Promise.reject(complain(failure)));
const noun = info.is_glossary ? "term" : "item";
const steps = new Stored(`steps ${info.decisions} ${info.to}`); // from each step to its item's key
const page = { info, drafts: new Stored(`drafts ${info.decisions} ${info.to}`), group: null, item: null, wholeGroup: true, draw };
const queue = new Queue(info, (group) => go(group), ({ progress }) => showProgress(progress, noun), complain);
const tryAgain = tryBox(byId("sentence"), byId("parse"), (text) => post("/review/try", { text }));

const filter = () => Object.fromEntries(new FormData(byId("filter")));
const isPending = ({ status }) => status === "pending" || status === "left-out";
const focus = (selector) => byId("group").querySelector(selector)?.focus();

function draw() {
  redraw(byId("group"), groupView(page));
  byId("undo").disabled = !steps.size;
}

function show(group, key) {
  page.group = group;
  page.item = group && (group.items.find((item) => item.key === key) ?? group.items.find(isPending) ?? group.items[0]);
  if (group) {
    queue.put(group);
    queue.choose(group);
  }
  draw();
}

/** Shows an item, gives it the focus, and then checks that it has not changed since it was fetched. */
function go(group, key) {
  const arrived = group.id !== page.group?.id;
  show(group, key);
  if (arrived) byId("main").scrollTop = 0;
  focus(".chosen");
  if (arrived) refresh().catch(complain);
}

/** Fetches the items that are shown, and any more that are asked for. */
async function refresh(more = {}) {
  const before = page.group;
  const group = await post("/review/group", { id: before.id, keys: before.items.map(({ key }) => key), ...more });
  if (page.group === before && (group.revision !== before.revision || more.more)) show(group, page.item.key);
}

let searched = {};

function search() {
  const done = queue.search(filter()).then((isLatest) => isLatest && show(queue.groups[0] ?? null));
  searched = { done, filter: JSON.stringify(filter()) };
  return done;
}

const searchIfChanged = () => (searched.filter === JSON.stringify(filter()) ? searched.done : search());

/** Waits for the search, so that the next key decides on what was searched for. */
async function returnToItem() {
  await searchIfChanged();
  focus(".chosen");
}

async function stepGroup(step) {
  const group = await queue.beside(page.group, step);
  if (group) go(group);
  return group;
}

async function stepItem(step) {
  const item = page.group.items[page.group.items.indexOf(page.item) + step];
  const group = item ? page.group : await queue.beside(page.group, step);
  if (group) go(group, (item ?? group.items.at(step < 0 ? -1 : 0)).key);
}

/** Moves on to what is still pending in the group, or else to the next group. */
async function advance() {
  const next = () => page.group.items.slice(page.group.items.indexOf(page.item) + 1).find(isPending);
  if (!page.group.items.some(isPending) && page.group.pending && !filter().search) await refresh({ more: MORE_ITEMS, pending: true }).catch(complain);
  if (next()) go(page.group, next().key);
  else if (!(await stepGroup(1))) focus(".chosen");
}

/** Shows what the server saved. Its answer holds only a group's first items, so others are fetched again. */
async function absorb({ group, progress }, keys) {
  showProgress(progress, noun);
  tryAgain();
  if (!group.id) return null;
  const items = keys.map((key) => group.items.find((item) => item.key === key));
  if (items.length && items.every((item) => item)) return { ...group, items };
  return post("/review/group", { id: group.id, keys, more: keys.length ? 0 : 1 }).catch(() => group);
}

/** draftKey names the typing that the decision carries, which is dropped once it is saved. */
async function decide(decision, retry, draftKey) {
  const { group, item } = page;
  if (isSaving()) return;
  if (draftKey !== item.key && page.drafts.has(item.key)) return showNotice("failure", "Save or discard your edit first.");
  const typed = JSON.stringify(page.drafts.get(draftKey));
  const send = () => post("/review/decide", { key: item.key, revision: group.revision, group: page.wholeGroup, ...decision });
  const again = () => {
    if (page.item?.key !== item.key) go(group, item.key);
    retry();
  };
  const outcome = await save(send, again, () => refresh().catch(complain));
  if (!outcome) return;
  if (outcome.step) steps.set(outcome.step, item.key);
  if (typed === JSON.stringify(page.drafts.get(draftKey))) page.drafts.delete(draftKey);
  const now = await absorb(outcome, group.items.map(({ key }) => key));
  if (page.group?.id === group.id) show(now, page.item.key);
  else queue.put(now);
  // A fix that reached other items stays in view, so that they can be checked.
  const spread = decision.action === "term" || (outcome.changed > 1 && (decision.action === "edit" || decision.action === "pick"));
  if (page.item?.key === item.key && !page.drafts.has(item.key)) await (spread ? focus(".chosen") : advance());
  showState("saved", `Saved · ${count(outcome.changed, noun)}${outcome.skipped ? `, ${outcome.skipped} not reached` : ""}`);
}

async function undo() {
  const [step, key] = [...steps].at(-1) ?? [];
  if (!step || isSaving()) return;
  const send = () =>
    post("/review/undo", { step }).catch((failure) => {
      if (failure.status === 404) steps.delete(step); // it is undone already
      throw failure;
    });
  const outcome = await save(send, undo);
  if (!outcome) return;
  steps.delete(step);
  const listed = queue.groups.find(({ id }) => id === outcome.group.id);
  const group = await absorb(outcome, key ? [...new Set([...(listed?.items ?? []).map((item) => item.key), key])] : []);
  if (key && group) go(group, key);
  else await search();
  showState("saved", `Undone · ${count(outcome.changed, noun)}`);
}

const commands = (page.commands = {
  show: go,
  accept: () => decide({ action: "accept" }, commands.accept),
  reject: () => decide({ action: "reject" }, commands.reject),
  pick: (candidate) => page.item.candidates[candidate] && decide({ action: "pick", candidate }, () => commands.pick(candidate)),
  fixTerm(term, translation) {
    const key = termKey(page.item, term);
    const retry = () => commands.fixTerm(term, page.drafts.get(key) ?? translation);
    return decide({ action: "term", term: { ...term, translation } }, retry, key);
  },
  edit() {
    if (!page.drafts.has(page.item.key)) page.drafts.set(page.item.key, newDraft(page.item));
    draw();
    const input = byId("group").querySelector("textarea");
    input.focus();
    input.setSelectionRange(input.value.length, input.value.length);
  },
  save() {
    const draft = page.drafts.get(page.item.key);
    return draft && decide({ action: "edit", rows: draft.rows.map(tidy).map(toRow), terms: draft.terms }, commands.save, page.item.key);
  },
  discard(key = page.item.key) {
    page.drafts.delete(key);
    go(page.group, page.item.key);
  },
  toggleScope() {
    page.wholeGroup = !page.wholeGroup;
    draw();
  },
  more: () => refresh({ more: MORE_ITEMS }).catch(complain),
});

const pageKeys = {
  u: undo,
  w: () => writeOutput(info),
  y: () => byId("sentence").focus(),
  "/": () => byId("search").focus(),
  "?": () => byId("help").showModal(),
};

const itemKeys = {
  j: () => stepItem(1),
  k: () => stepItem(-1),
  n: () => stepGroup(1),
  p: () => stepGroup(-1),
  a: commands.accept,
  r: commands.reject,
  e: commands.edit,
  g: commands.toggleScope,
  m: commands.more,
  s: () => focus(".handle"),
  t() {
    focus(".terms input");
    document.activeElement.select?.();
  },
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => [digit, () => commands.pick(digit - 1)])),
};

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey || byId("help").open) return;
  const key = keyOf(event);
  const leaves = key === "Escape" || (key === "Enter" && event.target === byId("search"));
  const command = leaves ? returnToItem : !isTyping(event) && (pageKeys[key] ?? (page.item && itemKeys[key]));
  if (!command) return;
  event.preventDefault();
  if (!event.repeat || "jknp".includes(key)) command(); // a key held down must not decide
});

byId("filter").addEventListener("input", whenQuiet(searchIfChanged, 100));
byId("filter").addEventListener("submit", (event) => event.preventDefault());
byId("undo").addEventListener("click", undo);
byId("write").addEventListener("click", pageKeys.w);
byId("keys").addEventListener("click", pageKeys["?"]);
byId("close-help").addEventListener("click", () => byId("help").close());
byId("export").addEventListener("click", () => exportSheet(info, filter()));
byId("import").addEventListener("click", () => byId("sheet").click());
byId("sheet").addEventListener("change", async ({ target }) => {
  const step = await importSheet(target.files[0]);
  target.value = "";
  if (!step) return;
  steps.set(step, "");
  await search();
});
addEventListener("beforeunload", (event) => (page.drafts.size || isSaving()) && event.preventDefault());

document.title = `${baseName(info.output)} · Calque review`;
fill(byId("subject"), h("strong", {}, baseName(info.output)), `${languageName(info.from)} → ${languageName(info.to)}`);
Object.assign(byId("sentence"), inLanguage(info.to));
byId("try").hidden = info.is_glossary;
info.slots.forEach(colourOf);
for (const [id, names] of [["intent", info.intents], ["slot", info.slots]]) {
  byId(id).append(...names.map((name) => h("option", { value: name }, name)));
  byId(id).hidden = !names.length;
}
await search();
focus(".chosen");
