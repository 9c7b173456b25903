package corpus

import "testing"

func TestContentWordsDoNotDependOnOtherDocuments(t *testing.T) {
	for _, texts := range [][]string{{"SM stores", "Brand℠ Brand℠"}, {"₨ 5", "Rs Rs"}} {
		count := func(texts ...string) (words int) {
			for _, stem := range Analyze(documentsOf("d", texts...), "en").Stems {
				words += stem.Count
			}
			return words
		}
		if together, apart := count(texts...), count(texts[0])+count(texts[1]); together != apart {
			t.Errorf("%q has %d content words together, and %d apart", texts, together, apart)
		}
	}
}
