// The report's page is one file, with its pictures as inline SVG and no script.

package corpus

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"calque/documents"
)

//go:embed report.html
var pageSource string

// The sizes of the pictures, in pixels. The style sheet gives a topic's row the same height.
const (
	topicRowHeight, topicTreeWidth = 56, 150
	profileWidth, profileHeight    = 900, 200
	namedDocuments                 = 8
)

// WriteHTML writes the report as a page that needs no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	largest := 1
	for _, topic := range r.Topics {
		largest = max(largest, topic.Documents[SourceHalf], topic.Documents[TargetHalf])
	}
	printer := message.NewPrinter(language.English)
	page, err := template.New("report").Funcs(template.FuncMap{
		"m":       func(m float64) string { return fmt.Sprintf("%.3f", m) },
		"percent": percent,
		"number":  func(n int) string { return printer.Sprint(n) },
		"both":    func(pair [2]int) int { return pair[0] + pair[1] },
		"join":    func(words []string) string { return strings.Join(words, ", ") },
		"width":   func(count int) string { return percent(share(count, largest)) },
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	type half struct {
		Name          string
		Before, After SideScore
		LeftOut       []string
	}
	view := struct {
		*Report
		Halves              [2]half
		Scale               []scaleMark
		ScaleLow, ScaleHigh float64
		TreePath            string
		TreeHeight          int
		Profile             string
		Depth, DepthHeight  float64
	}{
		Report: r, TreePath: r.topicTree.path(), TreeHeight: len(r.Topics) * topicRowHeight,
		Depth: r.choice.depth, DepthHeight: r.choice.depth * profileHeight,
	}
	for h, scores := range [2][2]SideScore{{r.Before.Source, r.After.Source}, {r.Before.Target, r.After.Target}} {
		view.Halves[h] = half{languageName(scores[0].Language), scores[0], scores[1], namesOf(r.leftOut[h])}
	}
	view.Scale, view.ScaleLow, view.ScaleHigh = r.scale()
	if r.Method == Cluster {
		view.Profile = r.choice.tree.profile()
	}
	return page.Execute(w, view)
}

// scaleMark is a value of M, and where it lies on a scale.
type scaleMark struct {
	Name     string
	M        float64
	Place    string
	IsResult bool
}

// scale places the three values of M between round ends.
func (r *Report) scale() (marks []scaleMark, low, high float64) {
	const steps = 20
	low = max(0, math.Ceil(steps*min(r.Before.M, r.RandomM, r.After.M))-1) / steps
	high = min(steps, math.Floor(steps*max(r.Before.M, r.RandomM, r.After.M))+1) / steps
	marks = []scaleMark{{Name: "Before", M: r.Before.M}, {Name: "After", M: r.After.M, IsResult: true}, {Name: "As much random text", M: r.RandomM}}
	if !r.HasPool() {
		marks[2].Name = "Leaving out at random"
	}
	for n, mark := range marks {
		marks[n].Place = percent((mark.M - low) / (high - low))
	}
	return marks, low, high
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func namesOf(docs []documents.Document) []string {
	var names []string
	for _, d := range evenlySpaced(docs, namedDocuments) {
		names = append(names, cmp.Or(d.Title, d.ID))
	}
	return distinct(names)
}

// path draws a dendrogram with its topics on the right, one a row. Forks are spaced evenly, from
// the least similar on the left, but never left of their parents.
func (b *branch) path() string {
	if b == nil {
		return ""
	}
	var levels []float64
	var collect func(b *branch, floor float64)
	collect = func(b *branch, floor float64) {
		if b.fork[0] != nil {
			levels = append(levels, max(floor, b.similarity))
			collect(b.fork[0], max(floor, b.similarity))
			collect(b.fork[1], max(floor, b.similarity))
		}
	}
	collect(b, 0)
	slices.Sort(levels)
	var path strings.Builder
	var draw func(b *branch, parentX int) (y int)
	draw = func(b *branch, parentX int) int {
		x, y := topicTreeWidth, b.topic*topicRowHeight+topicRowHeight/2
		if b.fork[0] != nil {
			rank, _ := slices.BinarySearch(levels, b.similarity)
			x = max(parentX, (rank+1)*topicTreeWidth/(len(levels)+2))
			top, bottom := draw(b.fork[0], x), draw(b.fork[1], x)
			fmt.Fprintf(&path, "M%d %dV%d", x, top, bottom)
			y = (top + bottom) / 2
		}
		fmt.Fprintf(&path, "M%d %dH%d", parentX, y, x)
		return y
	}
	draw(b, 0)
	return path.String()
}

// profile draws the outline of a tree that hangs from its root: the relative depth of each leaf.
func (t Tree) profile() string {
	depths := t.depths()
	var leaves []int
	for _, root := range t.roots() {
		leaves = append(leaves, t.leavesUnder(root)...)
	}
	leaves = evenlySpaced(leaves, profileWidth)
	var path strings.Builder
	path.WriteString("M0 0")
	for n, leaf := range leaves {
		fmt.Fprintf(&path, "V%.0fH%d", depths[leaf]*profileHeight, (n+1)*profileWidth/len(leaves))
	}
	return path.String() + "V0Z"
}
