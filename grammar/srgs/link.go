// Linking follows references to other grammars, and then checks the limits that span rules. A
// reference is only ever a relative path to a plain file in the first grammar's folder, or beneath.

package srgs

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"calque/grammar"
	"calque/internal/files"
	"calque/nlu/format/adapter"
)

// Load reads a grammar and those that it refers to.
func Load(path string) (*Document, error) {
	d, err := read(path)
	if err != nil {
		return nil, err
	}
	return d, d.link(false)
}

func read(path string) (*Document, error) {
	tree, err := adapter.LoadTree(path)
	if err != nil {
		return nil, err
	}
	return parseTree(tree)
}

type linker struct {
	folder    string
	documents []*Document
	byPath    map[string]*Document
}

// link gives each reference its target. With keepRemote, an absolute URI is left without one.
func (d *Document) link(keepRemote bool) error {
	l := linker{filepath.Dir(d.Path), []*Document{d}, map[string]*Document{filepath.Clean(d.Path): d}}
	var rules []*Rule
	for i := 0; i < len(l.documents); i++ {
		from := l.documents[i]
		rules = append(rules, from.Rules...)
		for _, r := range from.Rules {
			for e := range r.Body.all() {
				if e.Kind != Reference || e.target != nil {
					continue
				}
				file, fragment, relative := from.locate(e.Text)
				if !relative && keepRemote {
					continue
				} else if !relative {
					return from.at(e.Line).Errorf("put a copy of that grammar beside this one, and name it by a relative path",
						"%s is not a relative file, and Calque never fetches a URI", e.Text)
				}
				if err := l.follow(from, e, file, fragment); err != nil {
					return err
				}
			}
		}
	}
	return cmp.Or(checkUnrolled(rules), checkShortest(rules))
}

func (d *Document) base() string { return cmp.Or(d.Base, d.meta("base")) }

// locate returns the path that a URI names, seen from the document and its base.
func (d *Document) locate(uri string) (file, fragment string, relative bool) {
	file = filepath.Dir(d.Path)
	for i, written := range []string{d.base(), uri} {
		u, err := url.Parse(written)
		if err != nil || u.Scheme != "" || u.Host != "" || path.IsAbs(u.Path) || strings.Contains(u.Path, `\`) {
			return "", "", false
		}
		if i == 0 {
			u.Path, _ = path.Split(u.Path)
		}
		file, fragment = filepath.Join(file, u.Path), u.Fragment
	}
	return file, fragment, true
}

func (l *linker) follow(from *Document, e *Expansion, file, fragment string) (err error) {
	place, to := from.at(e.Line), l.byPath[file]
	if to == nil {
		switch info, err := os.Stat(file); {
		case !files.Contains(l.folder, file):
			return place.Errorf("put a copy inside that folder", "%s lies outside the grammar's folder", e.Text)
		case err != nil || !info.Mode().IsRegular():
			return place.Errorf("check the path; a rule of the same file is #name", "there is no grammar file %s", file)
		case len(l.documents) == MaxFiles:
			return place.Errorf("merge some", "the grammar spans more than the limit of %d files", MaxFiles)
		}
		if to, err = read(file); err != nil {
			return err
		}
		l.byPath[file], l.documents = to, append(l.documents, to)
	}
	switch e.target = to.byName[cmp.Or(fragment, to.Root)]; {
	case (from.Mode == "dtmf") != (to.Mode == "dtmf"):
		return place.Errorf("refer to a grammar of the same mode", "%s mixes voice and DTMF", e.Text)
	case e.Type != "" && e.Type != to.mediaType():
		return place.Errorf("correct the type, or drop it", "%s is %s, not %s", e.Text, to.mediaType(), e.Type)
	case e.target == nil && fragment == "":
		return place.Errorf("declare one there, or add #name", "%s has no root rule", e.Text)
	case e.target == nil:
		return place.Errorf(defineIt, "%s is not defined", e.Text)
	case fragment != "" && !e.target.Public && to != from:
		return place.Errorf("make it public", "%s is a private rule", e.Text)
	}
	return nil
}

func (d *Document) mediaType() string {
	if d.IsXML {
		return "application/srgs+xml"
	}
	return "application/srgs"
}

// copies is how many times a repeat's body is written out when it is compiled.
func (e *Expansion) copies() int {
	if e.Kind != Repeat {
		return 1
	} else if e.Max == grammar.Unbounded {
		return e.Min + 1
	}
	return max(e.Max, 1)
}

func checkUnrolled(rules []*Rule) error {
	var size func(e *Expansion) int64
	size = func(e *Expansion) int64 {
		sum := int64(1)
		for _, child := range e.Children {
			sum += size(child) * int64(e.copies())
		}
		return min(sum, MaxUnrolled+1)
	}
	var total int64
	for _, r := range rules {
		if total += size(r.Body); total > MaxUnrolled {
			return r.document.at(r.Line).Errorf("lower the repeat counts", "the grammar unrolls past the limit of %d items", MaxUnrolled)
		}
	}
	return nil
}

// never is the length of the shortest way through an expansion that cannot match.
const never = 1 << 30

// measurer finds the shortest way through each rule. A rule that is still being measured counts
// for what the round before found, so rounds go on until nothing changes.
type measurer struct {
	shortest map[*Rule]int
	seen     map[*Rule]bool
	changed  bool
	tooLong  error
}

// checkShortest refuses rules that multiply each other: $a = $b $b; $b = $c $c; and so on.
func checkShortest(rules []*Rule) error {
	m := measurer{shortest: map[*Rule]int{}}
	for range maxRecursion {
		m.seen, m.changed, m.tooLong = map[*Rule]bool{}, false, nil
		for _, r := range rules {
			m.rule(r)
		}
		if !m.changed {
			return m.tooLong
		}
	}
	return rules[0].document.at(0).Errorf("simplify them", "rules call each other in more than the limit of %d nested cycles", maxRecursion)
}

func (m *measurer) rule(r *Rule) int {
	if !m.seen[r] {
		m.seen[r] = true
		length := m.measure(r.Body, r)
		m.changed, m.shortest[r] = m.changed || length != m.shortest[r], length
	}
	return cmp.Or(m.shortest[r], never)
}

func (m *measurer) measure(e *Expansion, in *Rule) int {
	length := 1
	switch {
	case e.Kind == Special && e.Text == "VOID", e.Kind == Choice:
		length = never
	case e.target != nil:
		length = m.rule(e.target)
	}
	for _, child := range e.Children {
		switch inner := m.measure(child, in); {
		case e.Kind == Choice:
			length = min(length, inner)
		case e.Kind == Repeat && e.Min == 0:
		case inner == never || length == never:
			length = never
		case e.Kind == Repeat:
			length += inner * e.Min
		default:
			length += inner
		}
	}
	if length > MaxShortest && length != never {
		length = MaxShortest + 1
		if m.tooLong == nil {
			m.tooLong = in.document.at(e.Line).Errorf("lower the repeat counts", "the shortest phrase here is past the limit of %d items", MaxShortest)
		}
	}
	return length
}
