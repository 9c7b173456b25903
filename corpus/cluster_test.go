package corpus

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func matrixOf(t rapid.TB, rows, columns int, score func(row, column int) uint16) *Matrix {
	m, err := newMatrix(rows, columns)
	if err != nil {
		t.Fatal(err)
	}
	for row := range rows {
		for column := range columns {
			*m.cell(row, column) = score(row, column)
		}
	}
	return m
}

func noProgress(_, _ int) {}

func TestClusteringByHand(t *testing.T) {
	// Nodes 0 to 2 are rows, 3 and 4 columns. Row 2 is like nothing.
	scores := [][]float64{{0.8, 0.2}, {0.4, 0.6}, {0, 0}}
	m := matrixOf(t, 3, 2, func(row, column int) uint16 { return uint16(scores[row][column] * FullScore) })
	defer m.Close()
	tree := cluster(m, noProgress)
	want := []Merge{{0, 3, 0.8}, {1, 4, 0.6}, {5, 6, (0.2 + 0.4) / 2}}
	if !slices.EqualFunc(tree.Merges, want, func(a, b Merge) bool {
		return a.Older == b.Older && a.Younger == b.Younger && math.Abs(a.Similarity-b.Similarity) < 1e-4
	}) {
		t.Errorf("got %v, want %v", tree.Merges, want)
	}
	if got, want := balance(2, 1), 1/(1+math.Ln2); math.Abs(got-want) > 1e-12 {
		t.Errorf("φ of two documents and one is %v, want %v", got, want)
	}
}

func TestDepthsAreRelativeToEachDendrogram(t *testing.T) {
	tree := Tree{Leaves: [2]int{4, 3}, Merges: []Merge{{0, 4, 1}, {1, 7, 1}, {5, 8, 1}, {2, 6, 1}}}
	if got, want := tree.depths(), []float64{1, 2.0 / 3, 1, 0, 1, 1.0 / 3, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// drawMatrix has hubs, which exhaust the lists of partners, and few levels, which make ties and zeros.
func drawMatrix(t *rapid.T) *Matrix {
	random := newRandom(rapid.Uint64().Draw(t, "seed"))
	levels := rapid.SampledFrom([]int{2, 5, 1000}).Draw(t, "levels")
	hubs := rapid.Bool().Draw(t, "hubs")
	rows, columns := random.IntN(listedPartners+20), random.IntN(listedPartners+20)
	return matrixOf(t, rows, columns, func(row, _ int) uint16 {
		score := random.IntN(levels) * FullScore / (levels - 1)
		if hubs {
			score = (score + 9*FullScore*row/rows) / 10
		}
		return uint16(score)
	})
}

func TestFastClusteringGivesThePlainTree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMatrix(t)
		defer m.Close()
		want := clusterPlainly(m)
		if got := cluster(m, noProgress); !slices.Equal(got.Merges, want.Merges) {
			t.Fatalf("got %v, want %v", got.Merges, want.Merges)
		}
	})
}

func TestSumsPastThirtyTwoBitsAreExact(t *testing.T) {
	const side = 600 // two topics, whose last merge joins blocks of 300 by 300
	random := newRandom(1)
	var between uint64
	m := matrixOf(t, side, side, func(row, column int) uint16 {
		if row%2 == column%2 {
			return FullScore
		}
		score := 50_000 + random.IntN(100)
		between += uint64(score)
		return uint16(score)
	})
	defer m.Close()
	merges := cluster(m, noProgress).Merges
	if got, want := merges[len(merges)-1].Similarity, similarity(between, side*side/2, 1); got != want {
		t.Errorf("the last merge is at %v, want %v", got, want)
	}
}

func TestGreedyPairsAreThoseOfSortingEveryPair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMatrix(t)
		defer m.Close()
		var all, want []Merge
		for column := range m.size[TargetHalf] {
			for row := range m.size[SourceHalf] {
				all = append(all, Merge{row, m.size[SourceHalf] + column, similarity(uint64(m.At(row, column)), 1, 1)})
			}
		}
		slices.SortStableFunc(all, func(a, b Merge) int { return int(math.Round((b.Similarity - a.Similarity) * FullScore)) })
		taken := map[int]bool{}
		for _, pair := range all {
			if pair.Similarity >= 0.3-0.5/FullScore && !taken[pair.Older] && !taken[pair.Younger] {
				want, taken[pair.Older], taken[pair.Younger] = append(want, pair), true, true
			}
		}
		if got := pairGreedily(m, 0.3).Merges; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
