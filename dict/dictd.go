// A dictd dictionary is two files. Each line of NAME.index gives a key, and an article's offset and
// length in base 64. The articles are in NAME.dict, or gzipped in NAME.dict.dz. They are meant for
// people; in FreeDict's, the first line is the headword, and the translations are on the numbered
// lines or else on the second, parted by commas:
//
//	clef /kle/ <n, fem>
//	1. key, wrench

package dict

import (
	"bytes"
	"compress/gzip"
	"os"
	"regexp"
	"strings"

	"calque/internal/files"
)

func (r reader) readDictd() ([]Entry, error) {
	name := dictdEnding.ReplaceAllString(r.path, "")
	articles, err := readArticles(name)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	seen := map[int]bool{}
	err = files.Lines(name+".index", func(place files.Place, line string) error {
		fields := append(strings.Split(line, "\t"), "", "")
		offset, length := base64Number(fields[1]), base64Number(fields[2])
		switch {
		case strings.TrimSpace(line) == "":
		case offset < 0 || length < 0 || offset+length > len(articles):
			return place.Errorf("download both files of the dictionary again", "the line does not point to an article in %s.dict", name)
		case !seen[offset] && !strings.HasPrefix(strings.ReplaceAll(fields[0], "-", ""), "00database"):
			seen[offset] = true
			headwords, translations := parseArticle(string(articles[offset : offset+length]))
			entries = appendPairs(entries, headwords, translations, place)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return r.orientByName(entries)
}

func readArticles(name string) ([]byte, error) {
	path := name + ".dict.dz"
	packed, err := os.ReadFile(path)
	if err != nil {
		return files.Read(name + ".dict")
	}
	articles, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, files.Explain(path, err)
	}
	return files.ReadAll(path, articles)
}

// base64Number returns -1 for what is not a number of a possible size.
func base64Number(digits string) int {
	if digits == "" || len(digits) > 5 {
		return -1
	}
	number := 0
	for _, digit := range digits {
		value := strings.IndexRune("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", digit)
		if value < 0 {
			return -1
		}
		number = number*64 + value
	}
	return number
}

var (
	dictdEnding = regexp.MustCompile(`(?i)\.(index|dict|dict\.dz)$`)
	// aside is a pronunciation, a word class, a label, a remark, or the number of the next sense.
	aside        = regexp.MustCompile(` /+[^/]+/+|<[^>]*>|\[[^\]]*\]|\([^)]*\)| \d+\.$`)
	senseNumber  = regexp.MustCompile(`^\s*(?:[IVX]+\.\s*(?:<[^>]*>\s*)?(?:\d+\.)?|\d+\.)`)
	relatedEntry = regexp.MustCompile(`>\pL`)
)

func parseArticle(article string) (headwords, translations []string) {
	terms := func(line string) []string {
		return strings.FieldsFunc(aside.ReplaceAllString(line, " "), func(c rune) bool { return strings.ContainsRune(",;、", c) })
	}
	lines := strings.Split(strings.TrimSpace(article), "\n")
	for n, line := range lines[1:] {
		if relatedEntry.MatchString(line) {
			break
		}
		// Braces mark a cross-reference.
		if number := senseNumber.FindString(line); (number != "" || n == 0) && !strings.Contains(line, "{") {
			translations = append(translations, terms(line[len(number):])...)
		}
	}
	return terms(lines[0]), translations
}
