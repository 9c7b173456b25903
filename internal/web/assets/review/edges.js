// A row with a handle at each edge of each span. A handle moves by words, or by characters with
// Shift, under the pointer or the arrow keys.

import { h, inLanguage, redraw } from "../dom.js";
import { paint, slotOf } from "../spans.js";
import { moveEdge, stops } from "./marks.js";

/** Returns an element that shows row, and how to draw it again. changed is called after each move. */
export function edgeView(row, lang, name, changed) {
  const view = h("p.text.edges", inLanguage(lang));
  const draw = () => redraw(view, paint(row.text, row.marks, handle));

  function move(mark, edge, offset) {
    if (offset === undefined || !moveEdge(row, mark, edge, offset)) return;
    draw();
    changed();
  }

  function handle(mark, edge) {
    return h(`span.handle.${edge}`, {
      role: "slider",
      tabindex: 0,
      "aria-label": `${edge} of ${slotOf(mark)}`,
      "aria-valuemax": row.text.length,
      "aria-valuenow": mark[edge],
      "aria-valuetext": row.text.slice(mark.start, mark.end),
      "data-focus": `${name}-${row.marks.indexOf(mark)}-${edge}`,
      onkeydown: (event) => press(event, mark, edge),
      onpointerdown: (event) => drag(event, mark, edge),
    });
  }

  function press(event, mark, edge) {
    if (event.key === "Delete" || event.key === "Backspace") {
      row.marks = row.marks.filter((other) => other !== mark);
      draw();
      changed();
      view.parentElement.querySelector("textarea").focus();
    } else if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
      const offsets = stops(row.text, lang, event.shiftKey).map((stop) => stop[edge]);
      const forward = (event.key === "ArrowRight") === view.matches(":dir(ltr)");
      move(mark, edge, forward ? offsets.find((at) => at > mark[edge]) : offsets.findLast((at) => at < mark[edge]));
    } else return;
    event.preventDefault();
  }

  // The edge goes to the word nearest the pointer, which needs no knowledge of the text's direction.
  function drag(down, mark, edge) {
    down.preventDefault();
    down.target.focus();
    const words = stops(row.text, lang, down.shiftKey).map((stop) => ({ offset: stop[edge], box: boxOf(view, stop) }));
    const follow = ({ clientX: x, clientY: y }) => {
      const distance = ({ box }) => Math.hypot(Math.max(box.left - x, 0, x - box.right), 3 * Math.max(box.top - y, 0, y - box.bottom));
      move(mark, edge, words.reduce((a, b) => (distance(b) < distance(a) ? b : a)).offset);
    };
    view.setPointerCapture(down.pointerId); // the handle itself is replaced at each move
    view.addEventListener("pointermove", follow);
    view.addEventListener("lostpointercapture", () => view.removeEventListener("pointermove", follow), { once: true });
  }

  draw();
  return { view, draw };
}

/** The place on the screen of a stretch of an element's text. */
function boxOf(element, { start, end }) {
  const range = document.createRange();
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let at = 0, node; at < end && (node = walker.nextNode()); at += node.length) {
    if (at <= start) range.setStart(node, Math.min(start - at, node.length));
    range.setEnd(node, Math.min(end - at, node.length));
  }
  return range.getBoundingClientRect();
}
