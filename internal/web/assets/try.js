// A box that parses a sentence as it is typed.

import { fill, h, percent, whenQuiet } from "./dom.js";
import { utterance } from "./spans.js";

/** Wires an input to its output, and returns how to parse again. ask answers {parses, training}. */
export function tryBox(input, output, ask) {
  let latest = 0;
  async function parse() {
    const turn = ++latest;
    if (!input.value.trim()) return fill(output);
    const { parses, training, failure } = await ask(input.value).catch((failure) => ({ failure }));
    if (turn !== latest) return;
    const best = parses?.[0];
    fill(
      output,
      best && [
        utterance(best, input.lang),
        h("span.pill", {}, best.intent || "no intent"),
        best.confidence && h("span.quiet", {}, percent(best.confidence)),
      ],
      training && h("span.quiet", {}, "Training on the latest decisions…"),
      failure && h("span.failure", {}, failure.message),
    );
    if (training) parse(); // the server holds each request for a while
  }
  input.addEventListener("input", whenQuiet(parse));
  return parse;
}
