package study

// Plots are written as SVG text by hand: a plotting library would add 9 MB of fonts and back ends
// to the binary. The viewer sets the text, so its width is estimated from its length.

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Kind is how a plot draws its points.
type Kind int

// The kinds of plot.
const (
	Lines Kind = iota
	Bars
	Scatter
)

// Plot is a figure. Points that are not finite are left out.
type Plot struct {
	Name                  string // tells apart the files of a table's plots; "" for its main one
	Kind                  Kind
	Title, XLabel, YLabel string
	// Categories, if any, name the positions X = 0, 1, 2... They are required for Bars.
	Categories []string
	Series     []Series
}

// Series is the points of one colour. One with a name is in the legend.
type Series struct {
	Name   string
	Points []Point
}

// Point is a value, with an error bar from Y-Spread to Y+Spread.
type Point struct{ X, Y, Spread float64 }

// In pixels.
const (
	areaLeft, areaTop     = 62.0, 44.0
	areaWidth, areaHeight = 520.0, 300.0
	areaRight, areaBottom = areaLeft + areaWidth, areaTop + areaHeight
	letterWidth           = 6.8
	lineHeight            = 14.0
)

// palette is Okabe and Ito's, which colour-blind readers can tell apart.
var palette = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444"}

// markers are paths relative to their centre, so that series differ without colour too.
var markers = []string{
	"m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0", "m-3-3h6v6h-6z", "m0-4l4 7h-8z", "m0-4l4 4l-4 4l-4-4z", "m0 4l4-7h-8z",
}

// axis maps the values from low to high onto the pixels from start to end.
type axis struct{ low, high, step, start, end float64 }

// newAxis covers the values with at most about seven round steps.
func newAxis(values []float64, start, end float64) axis {
	low, high := 0.0, 0.0
	if len(values) > 0 {
		low, high = slices.Min(values), slices.Max(values)
	}
	if high-low <= 1e-9*math.Abs(high) {
		high = low + max(1, math.Abs(low))
	}
	step := math.Pow(10, math.Floor(math.Log10((high-low)/7)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if (high-low)/(step*factor) <= 7 {
			step *= factor
			break
		}
	}
	return axis{math.Floor(low/step+1e-9) * step, math.Ceil(high/step-1e-9) * step, step, start, end}
}

func (a axis) pixel(value float64) float64 {
	return a.start + (value-a.low)/(a.high-a.low)*(a.end-a.start)
}

// decimals is how many a step needs.
func (a axis) decimals() int { return max(0, int(math.Ceil(-math.Log10(a.step)-1e-9))) }

// ticks visits the pixel and the label of each step.
func (a axis) ticks(visit func(pixel float64, label string)) {
	for i := range int(math.Round((a.high-a.low)/a.step)) + 1 {
		value := a.low + float64(i)*a.step
		visit(a.pixel(value), fmt.Sprint(plain(Fixed{value, a.decimals()})))
	}
}

type canvas struct {
	bytes.Buffer
	x, y axis
}

func (c *canvas) element(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c *canvas) text(x, y float64, attributes, content string) {
	c.element(`<text x="%.1f" y="%.1f" %s>%s</text>`, x, y, attributes, escapeXML(content))
}

func escapeXML(s string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(s)) // a Builder never fails
	return out.String()
}

func textWidth(s string) float64 { return letterWidth * float64(utf8.RuneCountInString(s)) }

// SVG draws the plot.
func (p Plot) SVG() []byte {
	p.Series = slices.Clone(p.Series)
	var xs, ys []float64
	legendWidth := 0.0
	for i, series := range p.Series {
		p.Series[i].Points = slices.DeleteFunc(slices.Clone(series.Points), func(point Point) bool {
			return !isFinite(point.X + point.Y + point.Spread)
		})
		for _, point := range p.Series[i].Points {
			xs, ys = append(xs, point.X), append(ys, point.Y-point.Spread, point.Y+point.Spread)
		}
		if series.Name != "" {
			legendWidth = max(legendWidth, 36+textWidth(series.Name))
		}
	}
	if p.Kind == Bars {
		ys = append(ys, 0)
	}
	c := &canvas{x: newAxis(xs, areaLeft, areaRight), y: newAxis(ys, areaBottom, areaTop)}
	if len(p.Categories) > 0 {
		c.x = axis{-0.5, float64(len(p.Categories)) - 0.5, 1, areaLeft, areaRight}
	}
	bottom := p.drawAxes(c)
	for i := range p.Series {
		p.drawSeries(c, i)
	}
	width := max(areaRight+20+legendWidth, areaLeft+1.2*textWidth(p.Title))
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f" `+
		`font-family="Helvetica,Arial,sans-serif" font-size="12" fill="#222" role="img">`+"\n"+
		`<title>%[3]s</title>`+"\n"+`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n%[4]s</svg>\n",
		width, bottom+14, escapeXML(p.Title), c.Bytes())
}

// drawAxes draws the grid and all the labels, and returns the baseline of the lowest.
func (p Plot) drawAxes(c *canvas) float64 {
	const centred = `text-anchor="middle"`
	c.text(areaLeft, 24, `font-size="14" font-weight="bold"`, p.Title)
	c.y.ticks(func(y float64, label string) {
		c.element(`<path d="M%.1f %.1fH%.1f" stroke="#e2e2e2"/>`, areaLeft, y, areaRight)
		c.text(areaLeft-8, y+4, `text-anchor="end"`, label)
	})
	c.element(`<path d="M%.1f %.1fH%.1f" stroke="#666"/>`, areaLeft, areaBottom, areaRight)
	labelLines := 1
	if len(p.Categories) == 0 {
		c.x.ticks(func(x float64, label string) {
			c.element(`<path d="M%.1f %.1fv4" stroke="#666"/>`, x, areaBottom)
			c.text(x, areaBottom+4+lineHeight, centred, label)
		})
	}
	for i, category := range p.Categories {
		lines := wrap(category, areaWidth/float64(len(p.Categories)))
		labelLines = max(labelLines, len(lines))
		for row, line := range lines {
			c.text(c.x.pixel(float64(i)), areaBottom+4+lineHeight*float64(row+1), centred, line)
		}
	}
	c.text(-(areaTop+areaBottom)/2, 18, centred+` transform="rotate(-90)"`, p.YLabel)
	bottom := areaBottom + 4 + lineHeight*float64(labelLines)
	if p.XLabel != "" {
		bottom += 22
		c.text((areaLeft+areaRight)/2, bottom, centred, p.XLabel)
	}
	return bottom
}

// wrap breaks a label between words into lines of about the width.
func wrap(label string, width float64) (lines []string) {
	for _, word := range strings.Fields(label) {
		if last := len(lines) - 1; last >= 0 && textWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func (p Plot) drawSeries(c *canvas, index int) {
	series, colour, marker := p.Series[index], palette[index%len(palette)], markers[index%len(markers)]
	var line []string
	for _, point := range series.Points {
		x, y, whisker := c.x.pixel(point.X), c.y.pixel(point.Y), colour
		switch p.Kind {
		case Bars:
			width, zero := min(64, 0.8*(c.x.pixel(1)-c.x.pixel(0))/float64(len(p.Series))), c.y.pixel(0)
			x += width * (float64(index) - float64(len(p.Series)-1)/2)
			whisker = "#222"
			c.element(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`, x-0.47*width, min(y, zero), 0.94*width, math.Abs(y-zero), colour)
			if label := fmt.Sprint(plain(Fixed{point.Y, c.y.decimals() + 1})); 0.8*textWidth(label) <= width {
				c.text(x, min(c.y.pixel(point.Y+point.Spread), zero)-4, `text-anchor="middle" font-size="10"`, label)
			}
		case Scatter:
			c.element(`<path d="M%.1f %.1f%s" fill="%s" fill-opacity="0.55"/>`, x, y, marker, colour)
		case Lines:
			c.element(`<path d="M%.1f %.1f%s" fill="%s"/>`, x, y, marker, colour)
			line = append(line, fmt.Sprintf("%.1f,%.1f", x, y))
		}
		if point.Spread > 0 {
			c.element(`<path d="M%.1f %.1fh6m-3 0V%.1fm-3 0h6" fill="none" stroke="%s"/>`,
				x-3, c.y.pixel(point.Y-point.Spread), c.y.pixel(point.Y+point.Spread), whisker)
		}
	}
	if len(line) > 1 {
		c.element(`<polyline points="%s" fill="none" stroke="%s" stroke-width="1.8"/>`, strings.Join(line, " "), colour)
	}
	if series.Name != "" {
		y := areaTop + 6 + 20*float64(index)
		if p.Kind == Bars {
			marker = "m-5-5h10v10h-10z"
		}
		c.element(`<path d="M%.1f %.1f%s" fill="%s"/>`, areaRight+24, y, marker, colour)
		c.text(areaRight+36, y+4, `text-anchor="start"`, series.Name)
	}
}
