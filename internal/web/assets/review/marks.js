// Edits of a row, {text, marks}. Each keeps the marks a tree over the text.

import { slotOf } from "../spans.js";

const contains = (outer, inner) => outer.depth < inner.depth && outer.start <= inner.start && inner.end <= outer.end;
const clash = (a, b) => a.start < b.end && b.start < a.end && !contains(a, b) && !contains(b, a);

/** The stretches at which an edge may stop: words, with l' apart from entrée, or else characters. */
export function stops(text, lang, byCharacter) {
  const segmenter = new Intl.Segmenter(lang, { granularity: byCharacter ? "grapheme" : "word" });
  return [...segmenter.segment(text)].flatMap(({ segment, index }) =>
    [...segment.matchAll(/[^\s'’]+['’]?|['’]/gu)].map((part) => ({
      start: index + part.index,
      end: index + part.index + part[0].length,
    })),
  );
}

/** Moves the "start" or "end" of a mark, and says whether it could. */
export function moveEdge(row, mark, edge, offset) {
  const moved = { ...mark, [edge]: offset };
  const breaks = (other) =>
    other !== mark &&
    (clash(moved, other) || contains(other, mark) !== contains(other, moved) || contains(mark, other) !== contains(moved, other));
  if (offset === mark[edge] || moved.start >= moved.end || row.marks.some(breaks)) return false;
  mark[edge] = offset;
  return true;
}

function trimmed(text, mark) {
  const words = text.slice(mark.start, mark.end);
  return { ...mark, start: mark.end - words.trimStart().length, end: mark.start + words.trimEnd().length };
}

/**
 * Returns a row with its stretch from start to end replaced. A mark takes the new words if they are
 * typed inside it, over it, or against it with no space or sign between. While going, which means that
 * the last keys rewrote a mark's end, that mark takes spaces too: a value may have several words.
 */
export function replace({ text, marks }, start, end, typed, going) {
  const growth = typed.length - (end - start);
  const joins = !/[^\p{L}\p{N}\p{M}]/u.test(typed);
  const takers = [];
  const takes = (mark) =>
    mark.start <= start && end <= mark.end &&
    (start < end || joins || (mark.start < start && (end < mark.end || going))) &&
    takers.every((taker) => contains(taker, mark));
  const shifted = marks.toSorted((a, b) => a.depth - b.depth || a.start - b.start).map((mark) => {
    if (takes(mark)) {
      takers.push(mark);
      return { ...mark, end: mark.end + growth };
    }
    return {
      ...mark,
      start: mark.start < start ? mark.start : Math.max(mark.start, end) + growth,
      end: mark.end > end ? mark.end + growth : Math.min(mark.end, start),
    };
  });
  return { text: text.slice(0, start) + typed + text.slice(end), marks: shifted.filter((mark) => mark.start < mark.end) };
}

/** Finds the one stretch that differs between two texts, given where the caret now stands. */
export function difference(before, after, caret) {
  let suffix = 0;
  while (suffix < Math.min(before.length, after.length - caret) && before.at(-1 - suffix) === after.at(-1 - suffix)) suffix++;
  let start = 0;
  while (start < Math.min(before.length, after.length) - suffix && before[start] === after[start]) start++;
  return [start, before.length - suffix, after.slice(start, after.length - suffix)];
}

/** Puts one of the source's marks over a stretch, in place of its earlier copy and of any mark in the way. */
export function place(row, sourceMarks, wanted, start, end) {
  const alike = (mark) => slotOf(mark) === slotOf(wanted);
  const mark = trimmed(row.text, { ...wanted, value: undefined, start, end });
  if (mark.start >= mark.end) return false;
  const others = row.marks.filter((other) => !clash(mark, other));
  const [copies, originals] = [others.filter(alike), sourceMarks.filter(alike)];
  const replaced = copies.length >= originals.length && copies[originals.indexOf(wanted)];
  row.marks = [...others.filter((other) => other !== replaced), mark];
  return true;
}

/** Returns a row with no space at the edge of a mark. */
export const tidy = ({ text, marks }) => ({
  text,
  marks: marks.map((mark) => trimmed(text, mark)).filter((mark) => mark.start < mark.end),
});
