package corpus

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"calque/documents"
)

func reportOf(t *testing.T, c *Candidates, method Method) *Report {
	report, err := c.Report(improve(t, c, Options{Method: method}), [2]PoolCount{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestTopicsAreTheSubjects(t *testing.T) {
	c := corpusAbout("abcx", "ab").WithPool(poolAbout("", "c"))
	r := reportOf(t, c, Cover)
	if len(r.Topics) != 3 || r.LeftOut.Documents != [2]int{6, 0} {
		t.Fatalf("the topics are %v, and %v is left out", r.Topics, r.LeftOut)
	}
	added := 0
	for _, topic := range r.Topics {
		added += topic.Added[TargetHalf]
		subjects := map[int]bool{}
		for n := range 3 * wordsASubject {
			if slices.Contains(topic.KeyWords[0], inventedWord("w", n)) || slices.Contains(topic.KeyWords[1], inventedWord("m", n)) {
				subjects[n/wordsASubject] = true
			}
		}
		if topic.Documents != [2]int{6, 6} || len(subjects) != 1 {
			t.Errorf("the topic %v is not one subject", topic)
		}
	}
	if added != 6 {
		t.Errorf("the topics have %d added documents", added)
	}
}

func TestSavingLosesNoDocumentAndKeepsTextAsText(t *testing.T) {
	for _, method := range Methods {
		base, pool := corpusAbout("abx", "ab"), poolAbout("a", "")
		for n := range base.Source.Documents {
			base.Source.Documents[n].Title = "<script>alert(1)</script>"
		}
		pool[SourceHalf][0].ID = base.Source.Documents[0].ID
		r, folder := reportOf(t, base.WithPool(pool), method), filepath.Join(t.TempDir(), "out")
		if err := r.Save(folder); err != nil {
			t.Fatal(err)
		}
		saved, err := documents.Read(filepath.Join(folder, "source.jsonl"), filepath.Join(folder, "source-left-out.jsonl"))
		ids := distinct(idsOf(saved))
		isLost := func(d documents.Document) bool { return !slices.Contains(ids, d.ID) }
		if err != nil || len(ids) != 18+r.Added[SourceHalf] || slices.ContainsFunc(base.Source.Documents, isLost) {
			t.Errorf("%s saved %v, %v", method, ids, err)
		}
		content, _ := os.ReadFile(filepath.Join(folder, "report.html"))
		page := string(content)
		if strings.Contains(page, "<script") || strings.Contains(page, "ZgotmplZ") || strings.Contains(page, "&lt;script&gt;") == (method == Random) {
			t.Errorf("%s: the page is %s", method, page)
		}
		if !strings.Contains(page, r.Topics[0].KeyWords[TargetHalf][0]) || strings.Contains(page, "The depth filter") != (method == Cluster) {
			t.Errorf("%s: the page is %s", method, page)
		}
	}
}

func TestTheScaleHoldsItsMarks(t *testing.T) {
	for _, m := range [][3]float64{{0, 0, 0}, {1, 1, 1}, {0.85, 0.85, 0.85}, {0.87, 0.91, 0.3}} {
		r := Report{Before: Score{M: m[0]}, After: Score{M: m[1]}, RandomM: m[2]}
		if _, low, high := r.scale(); low < 0 || low > slices.Min(m[:]) || high < slices.Max(m[:]) || high > 1 || low == high {
			t.Errorf("%v lie between %v and %v", m, low, high)
		}
	}
}
