package morph

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"calque/internal/files"
	"calque/internal/testenv"
	"calque/text"
)

// Tatoeba often translates one English sentence in both forms of address. Such twins are found by
// cues that are independent of the rules; each is then converted and compared with the other.
// Twins may differ in tense or spelling too, so a right conversion does not always equal its twin.
type corpus struct {
	tag                    string
	formal, informal, verb *regexp.Regexp
	floors                 map[Formality]float64 // the share that must equal a twin
}

var corpora = []corpus{
	{
		"fr", regexp.MustCompile(`(?i)^(vous|votre|vos|vôtre|.*[^hs]ez|.*[^a]ssez|.*[^s]sez|.+chez|dites|faites)$`),
		regexp.MustCompile(`(?i)^(tu|te|t|toi|ton|ta|tes|tien|tienne|es|va|vas)$`), regexp.MustCompile(`(ez|tes)$`),
		map[Formality]float64{Informal: 0.96, Formal: 0.96},
	},
	{
		"de", regexp.MustCompile(`^(Sie|Ihnen|Ihr(e[mnrs]?)?)$`),
		regexp.MustCompile(`(?i)^(du|dich|dir|dein(e[mnrs]?)?|bist)$`), regexp.MustCompile(`^([a-zäöü].*n|.*[^a]n)$`),
		map[Formality]float64{Informal: 0.75, Formal: 0.94},
	},
}

type tally struct{ right, refused, different, written, unseen int }

// Run with -v to read the errors.
func TestReaddressOnTatoeba(t *testing.T) {
	for _, c := range corpora {
		groups, vocabulary := readTatoeba(t, c.tag)
		for _, to := range []Formality{Informal, Formal} {
			var n tally
			for _, group := range groups {
				for _, sentence := range group {
					c.check(t, sentence, group, to, vocabulary, &n)
				}
			}
			total := n.right + n.refused + n.different
			share := float64(n.right) / float64(total)
			t.Logf("%s to %v: %.1f%% of %d equal a twin; %+v", c.tag, to, 100*share, total, n)
			if total < 1000 || share < c.floors[to] || n.different*100 > 3*total || n.unseen*200 > n.written {
				t.Errorf("%s to %v is under its floor: %+v", c.tag, to, n)
			}
		}
	}
}

func (c corpus) check(t *testing.T, sentence string, group []string, to Formality, vocabulary map[string]bool, n *tally) {
	twins := slices.DeleteFunc(slices.Clone(group), func(other string) bool {
		return other == sentence || to == Formal && !c.areTwins(other, sentence) || to == Informal && !c.areTwins(sentence, other)
	})
	if len(twins) == 0 {
		return
	}
	edits, ok := For(c.tag).Readdress(sentence, to, false)
	switch got := Apply(sentence, edits); {
	case !ok:
		n.refused++
		t.Logf("%s %v refused: %s", c.tag, to, sentence)
	case slices.ContainsFunc(twins, func(twin string) bool { return sameWords(c.tag, twin, got) }):
		n.right++
	default:
		n.different++
		t.Logf("%s %v differs: %s => %s <> %s", c.tag, to, sentence, got, twins[0])
	}
	for _, e := range edits {
		for _, w := range text.Words(e.Text) {
			if n.written++; !vocabulary[w.Norm] {
				n.unseen++
			}
		}
	}
}

// readTatoeba returns the translations of each English sentence that has two to four (comparing
// more takes too long), and the words of all translations.
func readTatoeba(t *testing.T, tag string) (groups [][]string, vocabulary map[string]bool) {
	bitext, err := files.Read(testenv.Shared(t, "data/bitext/tatoeba.en-"+tag+".train.tsv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	index, vocabulary := map[string]int{}, map[string]bool{}
	for line := range strings.Lines(string(bitext)) {
		english, translation, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if _, ok := index[english]; !ok {
			index[english], groups = len(groups), append(groups, nil)
		}
		groups[index[english]] = append(groups[index[english]], translation)
		for _, w := range text.Words(translation) {
			vocabulary[w.Norm] = true
		}
	}
	return slices.DeleteFunc(groups, func(group []string) bool { return len(group) < 2 || len(group) > 4 }), vocabulary
}

// areTwins reports whether two sentences differ only in their cues, and in verbs that start alike.
func (c corpus) areTwins(formal, informal string) bool {
	a, b := typedWords(formal), typedWords(informal)
	if slices.Contains(a, "seid") || !slices.ContainsFunc(a, c.formal.MatchString) || slices.ContainsFunc(b, c.formal.MatchString) {
		return false
	}
	if sie := slices.Index(a, "Sie"); sie > 0 && len(a) == len(b)+1 {
		if plural := b[sie-1]; strings.HasSuffix(plural, "t") || strings.EqualFold(plural, "seid") {
			return false // an order to several people
		}
		a = slices.Delete(a, sie, sie+1)
	}
	return slices.EqualFunc(a, b, func(x, y string) bool {
		return strings.EqualFold(x, y) || c.informal.MatchString(y) || c.verb.MatchString(x) && x[0] == y[0]
	})
}

func typedWords(s string) (words []string) {
	for _, w := range text.Words(s) {
		words = append(words, s[w.Start:w.End])
	}
	return words
}

// sameWords compares two sentences, but for the optional e of a German imperative (sag, sage).
func sameWords(tag, a, b string) bool {
	return slices.EqualFunc(text.Words(a), text.Words(b), func(x, y text.Token) bool {
		return x.Norm == y.Norm || tag == "de" && x.Start <= len("Bitte ") && !strings.HasPrefix(x.Norm, "dein") &&
			!strings.HasPrefix(x.Norm, "ihr") && strings.TrimSuffix(x.Norm, "e") == strings.TrimSuffix(y.Norm, "e")
	})
}
