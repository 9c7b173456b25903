// The page of calque serve: a search box and a parsing box, each shown if the server can answer it.
// The query is kept in the address's fragment, so a search can be linked to and reaches no log.

import { byId, count, fill, h, inLanguage, languageName } from "./dom.js";
import { post, request } from "./http.js";
import { tryBox } from "./try.js";

const HITS_AT_ONCE = 10;
const MOST_HITS = 1000;
const TRANSLATIONS_SHOWN = 3;

function snippet({ snippet, highlights }) {
  const characters = [...snippet];
  const between = (start, end) => characters.slice(start, end).join("");
  const ranges = highlights ?? [];
  return [
    ranges.map(({ start, end }, i) => [between(ranges[i - 1]?.end ?? 0, start), h("mark", {}, between(start, end))]),
    between(ranges.at(-1)?.end ?? 0),
  ];
}

function offerSearch({ from, to }) {
  const hitView = (hit) =>
    h("li", inLanguage(to), h("h2", {}, hit.title || hit.id), h("p", {}, snippet(hit)), hit.title && h("p.quiet", {}, hit.id));
  const wordView = ({ text, translations }) => {
    const shown = (translations ?? []).slice(0, TRANSLATIONS_SHOWN).map((translation) => translation.text);
    return shown.length > 0 && h("li", {}, h("bdi", { lang: from }, text), " → ", h("bdi", { lang: to }, shown.join(", ")));
  };
  let latest = 0;

  async function search(top) {
    const turn = ++latest;
    const query = (byId("query").value = new URLSearchParams(location.hash.slice(1)).get("q") ?? "");
    const results = query.trim() ? await post("/v1/search", { query, top, explain: from !== to }).catch((failure) => ({ failure })) : {};
    if (turn !== latest) return;
    const { hits = [], words = [], unknown, note, failure } = results;
    fill(byId("hits"), hits.map(hitView));
    fill(byId("words"), words.map(wordView));
    fill(
      byId("summary"),
      failure && h("span.failure", {}, `The search failed: ${failure.message}.`),
      note && `Nothing was found: ${note}.`,
      hits.length > 0 && `${hits.length === top ? "The best " : ""}${count(hits.length, "document")}.`,
      hits.length > 0 && unknown && [" No document answers to ", h("bdi", {}, unknown.join(", ")), "."],
    );
    byId("more").hidden = hits.length < top || top === MOST_HITS;
  }

  byId("form").addEventListener("submit", (event) => {
    event.preventDefault();
    history.pushState(null, "", `#${new URLSearchParams({ q: byId("query").value })}`);
    search(HITS_AT_ONCE);
  });
  byId("more").addEventListener("click", () => search(Math.min(2 * byId("hits").children.length, MOST_HITS)));
  addEventListener("popstate", () => search(HITS_AT_ONCE));
  fill(byId("query-label"), `Search ${languageName(to)} documents${from === to ? "" : ` in ${languageName(from)}`}`);
  Object.assign(byId("query"), inLanguage(from));
  byId("searching").hidden = false;
  search(HITS_AT_ONCE);
}

function offerParsing(languages) {
  const choice = fill(byId("language"), languages.map((lang) => h("option", { value: lang }, languageName(lang))));
  const parse = tryBox(byId("sentence"), byId("parse"), (text) => post("/v1/parse", { text, lang: choice.value }));
  choice.onchange = () => {
    Object.assign(byId("sentence"), inLanguage(choice.value));
    parse();
  };
  choice.onchange();
  byId("parsing").hidden = false;
}

try {
  const info = await request("/v1/info");
  if (info.search) offerSearch(info.search);
  else fill(byId("remark"), "To search documents here, start the server with --index.");
  if (info.parse.length) offerParsing(info.parse);
  document.querySelector("section:not([hidden]) input")?.focus();
} catch (failure) {
  fill(byId("remark"), h("span.failure", {}, failure.message));
}
