// Usage. A stem hides what tells its forms apart: rich from richness, signal from signaler, a plural
// from a singular. The commonest tokens just before and after a form show it (the, of, to, a comma),
// with no tagger. The dictionary then teaches which usage in one language goes with which in the other.

package lexicon

import (
	"gonum.org/v1/gonum/mat"

	"calque/internal/parallel"
)

const (
	// A neighbour is one of the commonest forms, or else one of three kinds.
	neighbourKinds = 64
	otherContent   = neighbourKinds - 3
	otherToken     = neighbourKinds - 2
	noNeighbour    = neighbourKinds - 1

	usageWidth = 16 // in the space that the languages share
)

// usage is how the forms of one side are used.
type usage struct {
	*index
	kinds  []uint8   // by form, as a neighbour
	usual  []float32 // the share of each kind of neighbour, before and then after
	toward matrix    // each row is an axis of the shared space
	trust  float32   // in the axes, which a small dictionary cannot find
	ofForm matrix    // a row for each form, no longer than 1
}

// newUsages describes both sides in one space.
func newUsages(source, target *index, entries []wordPair) [2]*usage {
	var both [2]*usage
	var profiles [2]matrix
	atOnce(func() { both[0], profiles[0] = newUsage(source) }, func() { both[1], profiles[1] = newUsage(target) })
	paired := [2]matrix{{width: 2 * neighbourKinds}, {width: 2 * neighbourKinds}}
	for _, entry := range entries {
		from, inSource := source.FormID(entry.source)
		if to, inTarget := target.FormID(entry.target); inSource && inTarget && source.Forms[from].IsContent() && target.Forms[to].IsContent() {
			paired[0].values = append(paired[0].values, profiles[0].row(int(from))...)
			paired[1].values = append(paired[1].values, profiles[1].row(int(to))...)
		}
	}
	toSource, toTarget := correlate(paired[0], paired[1])
	pairs := float32(paired[0].rows())
	for side, axes := range []*mat.Dense{toSource, toTarget} {
		both[side].project(profiles[side], axes, pairs/(pairs+fewestToCalibrate))
	}
	return both
}

// newUsage returns a usage that is yet to be projected, and the profile of each form.
func newUsage(x *index) (*usage, matrix) {
	u := &usage{index: x, kinds: make([]uint8, len(x.Forms)), usual: make([]float32, 2*neighbourKinds)}
	for id := range x.Forms {
		switch {
		case id < otherContent && !x.Forms[id].IsContent():
			u.kinds[id] = uint8(id)
		case x.Forms[id].IsContent():
			u.kinds[id] = otherContent
		default:
			u.kinds[id] = otherToken
		}
	}
	profiles := newMatrix(len(x.Forms), 2*neighbourKinds)
	for w := range int32(len(x.words)) {
		u.countNeighbours(profiles.row(int(x.form(w))), w, 1)
	}
	for id := range x.Forms {
		addScaled(u.usual, profiles.row(id), 1/float32(len(x.words)+1))
	}
	for id := range x.Forms {
		u.toProfile(profiles.row(id), x.Forms[id].Count)
	}
	return u, profiles
}

// countNeighbours counts the tokens on either side of the phrase at a place.
func (u *usage) countNeighbours(counts []float32, place int32, size int) {
	for n, form := range u.neighbours(place, size) {
		kind := noNeighbour
		if form >= 0 {
			kind = int(u.kinds[form])
		}
		counts[n*neighbourKinds+kind]++
	}
}

// toProfile turns the neighbours of some places into how far they are from the usual ones.
func (u *usage) toProfile(counts []float32, places int) {
	const smoothing = 3
	for n, count := range counts {
		counts[n] = sqrt((count+smoothing*u.usual[n])/float32(places+smoothing)) - sqrt(u.usual[n])
	}
}

func (u *usage) project(profiles matrix, axes *mat.Dense, trust float32) {
	u.trust, u.toward = trust, newMatrix(usageWidth, profiles.width)
	for axis := range usageWidth {
		for n := range profiles.width {
			u.toward.row(axis)[n] = float32(axes.At(n, axis))
		}
	}
	u.ofForm = newMatrix(len(u.Forms), usageWidth)
	parallel.Blocks(len(u.Forms), 1024, func(_, from, to int) {
		for id := from; id < to; id++ {
			u.place(u.ofForm.row(id), profiles.row(id), u.Forms[id].Count)
		}
	})
}

// place puts a profile in the shared space, as a vector whose length says how far it can be trusted.
func (u *usage) place(vector, profile []float32, places int) {
	for axis := range vector {
		vector[axis] = dot(profile, u.toward.row(axis))
	}
	toUnit(vector)
	for axis := range vector {
		vector[axis] *= u.trust * float32(places) / float32(places+1)
	}
}

// ofPhrase returns the usage of the phrase at some places.
func (u *usage) ofPhrase(places []int32, size int) []float32 {
	places = sample(places, 50)
	profile, vector := make([]float32, 2*neighbourKinds), make([]float32, usageWidth)
	for _, place := range places {
		u.countNeighbours(profile, place, size)
	}
	u.toProfile(profile, len(places))
	u.place(vector, profile, len(places))
	return vector
}

// usedAlike is positive for two forms that play the same part in their sentences, up to 1.
func (g *groundwork) usedAlike(source, target int32) float32 {
	if source < 0 {
		return 0
	}
	return dot(g.usage[0].ofForm.row(int(source)), g.usage[1].ofForm.row(int(target)))
}
