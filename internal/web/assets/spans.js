// The server's spans are a tree whose offsets count code points. The page works on marks: the same
// spans in a flat list, each with its depth, whose offsets count UTF-16 units as JavaScript does.

import { h, inLanguage } from "./dom.js";

const GOLDEN_ANGLE = 137.5;
const hues = new Map();

export const slotOf = ({ label, role }) => (role ? `${label}:${role}` : label);

/** Gives each slot a hue far from those of the slots seen just before it. */
export function colourOf(slot) {
  if (!hues.has(slot)) hues.set(slot, (255 + hues.size * GOLDEN_ANGLE) % 360);
  return { "--hue": hues.get(slot) };
}

export function toMarks({ text, spans }) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  const flatten = (level, depth) =>
    (level ?? []).flatMap(({ start, end, label, role, group, value, children }) => [
      { start: units[start], end: units[end], label, role, group, value, depth },
      ...flatten(children, depth + 1),
    ]);
  return flatten(spans, 0);
}

/** Folds marks into a tree: build gets each mark and what it made of the marks inside. */
function nest(marks, build) {
  const waiting = marks.toSorted((a, b) => a.start - b.start || b.end - a.end || a.depth - b.depth);
  const level = (end) => {
    const built = [];
    while (waiting.length && waiting[0].start < end) {
      const mark = waiting.shift();
      built.push(build(mark, level(mark.end)));
    }
    return built;
  };
  return level(Infinity);
}

export function toRow({ text, marks }) {
  const points = (offset) => [...text.slice(0, offset)].length;
  const span = ({ start, end, label, role, group }, children) =>
    ({ start: points(start), end: points(end), label, role, group, children });
  return { text, spans: nest(marks, span) };
}

/** Returns the nodes of a text with its marks coloured. edge may add a node at each end of a mark. */
export function paint(text, marks, edge = () => null) {
  const around = (start, end, inner) => [
    inner.map((child, i) => [text.slice(inner[i - 1]?.end ?? start, child.start), child.node]),
    text.slice(inner.at(-1)?.end ?? start, end),
  ];
  const painted = nest(marks, (mark, inner) => {
    const slot = slotOf(mark);
    const title = mark.value === undefined ? slot : `${slot} = ${mark.value}`;
    const content = [edge(mark, "start"), around(mark.start, mark.end, inner), edge(mark, "end")];
    return { ...mark, node: h("mark.span", { "data-slot": slot, title, ...colourOf(slot) }, content) };
  });
  return around(0, text.length, painted);
}

export const utterance = (row, lang) => h("p.text", inLanguage(lang), paint(row.text, toMarks(row)));
