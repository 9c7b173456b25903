// Decoding turns link probabilities into links. Each direction keeps the links that are more
// likely than not, so a word has at most one origin; the symmetrisations combine the two.

package align

import (
	"slices"
	"strconv"
)

// linkThreshold is the least Posterior of a link that Links keeps. It is under a half, so that one
// direction alone can link several words to one.
const linkThreshold = 0.45

// Link joins a source token and a target token.
type Link struct{ Source, Target int }

// Links is a set of links, ordered by source and then by target.
type Links []Link

// String returns the Pharaoh form: "0-0 1-2 2-1".
func (links Links) String() string {
	var line []byte
	for n, link := range links {
		if n > 0 {
			line = append(line, ' ')
		}
		line = append(strconv.AppendInt(line, int64(link.Source), 10), '-')
		line = strconv.AppendInt(line, int64(link.Target), 10)
	}
	return string(line)
}

// Links is the default symmetrisation: the links that the two directions find likely on average.
func (a Alignment) Links() Links {
	return a.where(func(i, j int) bool { return a.Posterior(i, j) > linkThreshold })
}

// ForwardLinks gives each target word at most one source word.
func (a Alignment) ForwardLinks() Links { return a.where(a.inForward) }

// ReverseLinks gives each source word at most one target word.
func (a Alignment) ReverseLinks() Links { return a.where(a.inReverse) }

// Intersection returns the links of both directions, which are one to one.
func (a Alignment) Intersection() Links {
	return a.where(func(i, j int) bool { return a.inForward(i, j) && a.inReverse(i, j) })
}

// Union returns the links of either direction.
func (a Alignment) Union() Links { return a.where(a.inEither) }

// GrowDiagFinalAnd starts from the intersection and adds links of the union: first those that
// touch a kept link and cover a new word, then those between two words that are still unlinked
// (Koehn et al. 2005).
func (a Alignment) GrowDiagFinalAnd() Links {
	var links Links
	sourceLinked, targetLinked := make([]bool, a.sources), make([]bool, a.targets)
	add := func(i, j int) {
		links = append(links, Link{i, j})
		sourceLinked[i], targetLinked[j] = true, true
	}
	for _, link := range a.Intersection() {
		add(link.Source, link.Target)
	}
	neighbours := [...]Link{{-1, 0}, {0, -1}, {1, 0}, {0, 1}, {-1, -1}, {-1, 1}, {1, -1}, {1, 1}}
	for n := 0; n < len(links); n++ {
		for _, step := range neighbours {
			i, j := links[n].Source+step.Source, links[n].Target+step.Target
			inside := min(i, j) >= 0 && i < a.sources && j < a.targets
			if inside && !(sourceLinked[i] && targetLinked[j]) && a.inEither(i, j) {
				add(i, j)
			}
		}
	}
	for _, link := range append(a.ForwardLinks(), a.ReverseLinks()...) {
		if !sourceLinked[link.Source] && !targetLinked[link.Target] {
			add(link.Source, link.Target)
		}
	}
	slices.SortFunc(links, func(x, y Link) int { return (x.Source-y.Source)*a.targets + x.Target - y.Target })
	return links
}

func (a Alignment) inForward(i, j int) bool { return a.Forward(i, j) > 0.5 }
func (a Alignment) inReverse(i, j int) bool { return a.Reverse(i, j) > 0.5 }
func (a Alignment) inEither(i, j int) bool  { return a.inForward(i, j) || a.inReverse(i, j) }

func (a Alignment) where(keep func(source, target int) bool) Links {
	if !alignable(a.sources, a.targets) {
		return nil
	}
	links := make(Links, 0, max(a.sources, a.targets))
	for i := range a.sources {
		for j := range a.targets {
			if keep(i, j) {
				links = append(links, Link{i, j})
			}
		}
	}
	return links
}
