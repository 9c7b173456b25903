// Tells the reviewer what became of their work. "Saved" appears only once the server has said so,
// and a failure stays on the screen until a later save succeeds or it is dismissed.

import { byId, count, fill, h, percent } from "../dom.js";
import { button } from "./keys.js";

export function showState(state, text) {
  byId("saved").dataset.state = state;
  fill(byId("saved"), text);
}

export function showNotice(kind, title, lines = [], retry) {
  const dismiss = () => fill(byId("notice"));
  fill(
    byId("notice"),
    h(
      `div.notice.${kind}`,
      {},
      h("div", {}, h("strong", {}, title), lines.map((line) => h("p", { dir: "auto" }, line))),
      retry && button("Try again", "", retry),
      button("Dismiss", "", dismiss, "link"),
    ),
  );
}

export const sentence = (message) => `${message[0].toUpperCase()}${message.slice(1)}.`;

export function showProgress(progress, noun) {
  byId("progress").value = progress.items_done / (progress.items || 1);
  fill(
    byId("counts"),
    h("strong", {}, progress.items_done.toLocaleString("en")),
    ` of ${count(progress.items, noun)} · ${percent(progress.doubt_done)} of the doubt`,
  );
}

export const isSaving = () => byId("saved").dataset.state === "saving";

/** Sends one change at a time. It returns the server's answer, or else shows why there is none. */
export async function save(send, retry, onConflict) {
  showState("saving", "Saving…");
  try {
    const answer = await send();
    fill(byId("notice"));
    return answer;
  } catch (failure) {
    if (failure.status === 409 && onConflict) {
      await onConflict();
      showNotice("failure", "Not saved: this was changed elsewhere.", ["It is now shown as it stands. Anything you typed is kept; decide again to replace it."]);
    } else {
      showNotice("failure", "Not saved.", [`${sentence(failure.message)} Anything you typed is kept.`], failure.status !== 422 && retry);
    }
    showState("failed", "Not saved");
    return null;
  }
}
