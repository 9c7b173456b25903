package translate

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/sentences"

	"calque/text"
)

// maxSentenceTokens is where a sentence that never ends is cut.
const maxSentenceTokens = 120

var (
	listMarker   = regexp.MustCompile(`^(?:[-*•>#]+|\d+[.)])\s+`)
	abbreviation = regexp.MustCompile(`(?:^|[\s.(])(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Mt|No|Sr|Jr|Gen|Lt|Col|Sen|Gov|Rev|vs)\.\s*$`)
)

// Sentences returns the sentences of s, without the space and list markers around them.
func Sentences(s string) (ranges []Range) {
	start := 0
	for found := sentences.FromString(s); found.Next(); {
		sentence := s[start:found.End()]
		if found.End() < len(s) && !strings.ContainsAny(found.Value(), "\r\n") && abbreviation.MatchString(found.Value()) {
			continue
		}
		start += len(sentence) - len(strings.TrimLeftFunc(sentence, unicode.IsSpace))
		start += len(listMarker.FindString(s[start:found.End()]))
		tokens := text.Tokenize(s[start:found.End()])
		for len(tokens) > 0 {
			cut := min(len(tokens), maxSentenceTokens)
			for at := cut; cut < len(tokens) && at > cut/2; at-- {
				if strings.Contains(",;:", tokens[at-1].Norm) {
					cut = at
					break
				}
			}
			ranges, tokens = append(ranges, Range{start + tokens[0].Start, start + tokens[cut-1].End}), tokens[cut:]
		}
		start = found.End()
	}
	return ranges
}
