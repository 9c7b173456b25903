package lexicon

// quotation tells the words of a side that are in the other side's language, as titles, references and
// glosses are. Both slices are indexed by form.
type quotation struct {
	foreign []bool    // the other side uses the form far more
	among   []float32 // the share of its neighbours that are foreign, which is low for a loanword
}

func newQuotation(x, other *index) quotation {
	const commoner, fewest = 5, 3
	q := quotation{make([]bool, len(x.Forms)), make([]float32, len(x.Forms))}
	for id := range x.Forms {
		if twin, found := other.FormID(x.Forms[id].Norm); found && x.Forms[id].IsWord() {
			count := other.Forms[twin].Count
			q.foreign[id] = count >= fewest && float32(count)/float32(len(other.tokens)) > commoner*float32(x.Forms[id].Count)/float32(len(x.tokens))
		}
	}
	for w := range int32(len(x.words)) {
		for _, neighbour := range x.neighbours(w, 1) {
			if neighbour >= 0 && q.foreign[neighbour] {
				q.among[x.form(w)] += 0.5 / float32(x.Forms[x.form(w)].Count)
			}
		}
	}
	return q
}
