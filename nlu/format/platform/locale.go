package platform

import (
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/text"
)

// Locales are a platform's BCP 47 tags. Of those for one language, the default comes first.
type Locales []string

// Pick returns the platform's tag for lang: itself, or else the default for its language. A
// language that is not listed keeps its tag, with a note, since platforms add languages.
func (l Locales) Pick(lang string) (string, []adapter.Loss) {
	if slices.Contains(l, lang) {
		return lang, nil
	}
	base := text.BaseLanguage(lang)
	if i := slices.IndexFunc(l, func(tag string) bool { return text.BaseLanguage(tag) == base }); i >= 0 && (lang == base || l[i] == base) {
		return l[i], nil
	}
	return lang, Note(lang, "the platform may not offer this language or region; check before importing")
}

// PickRegional is Pick for a platform whose tags all name a region.
func (l Locales) PickRegional(lang string) (string, []adapter.Loss) {
	tag, notes := l.Pick(lang)
	if region, _ := language.Make(tag).Region(); tag == text.BaseLanguage(tag) {
		tag += "-" + region.String()
	}
	return tag, notes
}

// Sort puts tags in the platform's order, so that a bare language finds its default region.
func (l Locales) Sort(tags []string) []string {
	rank := func(tag string) uint { return uint(slices.Index(l, tag)) } // an unlisted tag is last
	slices.SortStableFunc(tags, func(a, b string) int {
		if rank(a) == rank(b) {
			return strings.Compare(a, b)
		} else if rank(a) < rank(b) {
			return -1
		}
		return 1
	})
	return tags
}

// Tag returns the BCP 47 form of a string node, such as en-us or pt_BR.
func (r *Reader) Tag(n *jsontree.Node) string {
	tag, err := text.ParseTag(n.Text())
	if err != nil {
		r.Fail(n.Place().Errorf("", "%v", err))
	}
	return tag
}

// TagAt is Tag for a member that must be there.
func (r *Reader) TagAt(n *jsontree.Node, key string) string {
	r.Text(n, key)
	return r.Tag(n.Get(key))
}

// OneLanguage returns the Languages function of a single file whose root has its tag under a key.
func OneLanguage(key string) func(*adapter.Tree) ([]string, error) {
	return func(tree *adapter.Tree) ([]string, error) {
		// A sound file needs no tree, which would take several times its size.
		var members map[string]onlyText
		name, _ := tree.Lone()
		if content, _ := tree.Bytes(name); json.Unmarshal(content, &members) == nil {
			if tag, err := text.ParseTag(string(members[key])); err == nil {
				return []string{tag}, nil
			}
		}
		r := &Reader{Tree: tree}
		tag := r.TagAt(r.LoneFile(jsontree.Object), key)
		return []string{tag}, r.Err
	}
}

// onlyText is a JSON string. Any other value leaves it empty, and is not copied.
type onlyText string

func (s *onlyText) UnmarshalJSON(raw []byte) error {
	if raw[0] != '"' {
		return nil
	}
	return json.Unmarshal(raw, (*string)(s))
}

// Note returns a loss that concerns no one example.
func Note(id, reason string) []adapter.Loss { return []adapter.Loss{{ID: id, Reason: reason}} }
