package phrase

// A translation's score is the weighted sum of these features. Probabilities are natural logarithms.
const (
	targetGivenSource = iota
	sourceGivenTarget
	lexicalTarget
	lexicalSource
	seenOnce
	seenTwice
	wordCount
	phraseCount
	droppedWords  // content words of the source that are linked to none
	inventedWords // those of the target
	copiedName    // a known word is left as it is, since it has a capital
	guessed       // the translation is not the table's, but a lexicon's or that of another inflection
	listed        // it is the table's, and a lexicon's too
	linkerAdded
	distortion // source words jumped over
	missedSwap // the log-odds of a likely change of places that was not made
	wrongSwap  // and of an unlikely one that was
	wordModel
	classModel
	toPrevious                               // the log-probability of each orientation to the phrase before
	toNext       = toPrevious + orientations // and to the one after
	featureCount = toNext + orientations
)

type vector [featureCount]float32

// defaultWeights are where tuning starts, and serve a bitext that is too small to tune on.
var defaultWeights = vector{
	targetGivenSource: 0.8, sourceGivenTarget: 0.7, lexicalTarget: 0.2, lexicalSource: 0.25, seenOnce: -0.4,
	wordCount: 1.4, phraseCount: 0.4, droppedWords: -0.7, inventedWords: -0.4, copiedName: -1, guessed: -1, listed: 0.5,
	linkerAdded: -0.5, distortion: -0.35, missedSwap: -0.8, wrongSwap: -0.8, wordModel: 0.6, classModel: 0.4,
	toPrevious: 0.7, 0.25, 0.2, 0.6, 0.2, 0.3,
}

func (v *vector) dot(weights *vector) (sum float32) {
	for n := range v {
		sum += v[n] * weights[n]
	}
	return sum
}

func (v *vector) add(more *vector, times float32) {
	for n := range v {
		v[n] += times * more[n]
	}
}
