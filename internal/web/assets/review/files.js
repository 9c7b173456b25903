// The page's dealings with files: the reviewed output, and a spreadsheet out and back.

import { count, h } from "../dom.js";
import { post, request } from "../http.js";
import { save, sentence, showNotice, showState } from "./status.js";

export const baseName = (path) => path.split(/[\\/]/).findLast((part) => part) ?? "";

export async function writeOutput(info) {
  try {
    showNotice("success", `Wrote ${info.output}`, (await post("/review/write")) ?? []);
  } catch (failure) {
    showNotice("failure", `${info.output} was not written.`, [sentence(failure.message)], () => writeOutput(info));
  }
}

export async function exportSheet(info, filter) {
  try {
    const href = URL.createObjectURL(await request(`/review/sheet?${new URLSearchParams(filter)}`, {}, "blob"));
    h("a", { href, download: `review.${info.to}.csv` }).click();
    URL.revokeObjectURL(href);
  } catch (failure) {
    showNotice("failure", "The sheet was not made.", [sentence(failure.message)]);
  }
}

/** Returns the step that undoes the import, if there is one. */
export async function importSheet(file) {
  const imported = await save(() => request("/review/sheet", { method: "PUT", body: file }));
  if (!imported) return null;
  const { accepted, edited, rejected, skipped, step } = imported;
  showState("saved", "Saved");
  const summary = `${file.name}: ${accepted} accepted, ${edited} edited, ${rejected} rejected, ${count(skipped.length, "row")} skipped.`;
  showNotice(skipped.length ? "failure" : "success", summary, skipped);
  return step;
}
