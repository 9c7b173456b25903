// Each action is timed from its key to the frame that shows its result.
(async () => {
  const REPEATS = 10;
  const LONG_LIST = 800;
  const PATIENCE = 120_000;
  const find = (selector) => document.querySelector(selector);
  const shown = (selector) => find(selector)?.textContent ?? "";
  const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  const pause = () => new Promise((resolve) => setTimeout(resolve));
  const times = {};

  async function until(isDone) {
    for (const start = performance.now(); !isDone(); await pause()) {
      if (shown("#notice") || performance.now() - start > PATIENCE) throw new Error(`waiting for ${isDone}: ${shown("#notice")}`);
    }
    await new Promise(requestAnimationFrame);
    await pause();
  }

  async function time(name, act, isDone) {
    const start = performance.now();
    act();
    await until(isDone);
    (times[name] ??= []).push(performance.now() - start);
  }

  function change(name, selector, act) {
    const before = find(selector);
    return time(name, act, () => find(selector) !== before);
  }

  /** A group is drawn at once, and this also waits for the server to say whether it has changed. */
  function nextGroup() {
    const start = performance.now();
    performance.clearResourceTimings();
    const isChecked = () => performance.getEntriesByName(`${origin}/review/group`).some(({ startTime }) => startTime >= start);
    return time("next group", () => press("n"), isChecked);
  }

  const decide = (name, act) => time(name, act, () => find("#saved").dataset.state === "saved");

  function enter(input, text) {
    input.focus();
    input.value = text;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    press("Enter");
  }

  await until(() => find(".chosen"));
  times["first group shown"] = [performance.now()];
  while (find("#queue").children.length < LONG_LIST) {
    await change("more of the list", "#queue li:last-child", () => find("#queue-end").scrollIntoView());
  }
  for (let i = 0; i < REPEATS; i++) {
    do await nextGroup();
    while (!find(".terms input") || !find(".candidate"));
    await decide("fix a term", () => enter(find(".terms input"), `mot ${i}`));
    find(".chosen").focus();
    await decide("pick for a template", () => press("1"));
    await decide("undo", () => press("u"));
    await decide("accept", () => press("a"));
  }
  for (const word of ["alarm", "musique", "the", "demain", "email", "play", "de", "liste", "weather", "quel"]) {
    await change("search", "#queue li", () => enter(find("#search"), word));
  }
  return JSON.stringify(times);
})();
