// A dictionary is held as text, one entry a line, sorted by the first letters of its headword:
//
//	shelf TAB headword TAB translation TAB weight TAB line in the file
//
// A query finds its few shelves by binary search, and reads nothing else. That text is kept in the
// cache for each large file, after the hash of the file, so a single query from a cold start does
// not pay for parsing a whole dictionary. A copy that is stale or damaged is made again.

package search

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"calque/dict"
	"calque/internal/files"
	"calque/internal/parallel"
	"calque/search/index"
	"calque/text"
)

const (
	shelfLetters = 3
	// worthCaching is a file's size in bytes.
	worthCaching = 32 << 10
	// directionSample is how many entries are enough to see that a file is the right way round.
	directionSample = 200
)

var resourceSeal = files.Seal{Kind: "shelves", Version: 1}

// Resource is a dictionary or lexicon from the queries' language to the documents'.
type Resource struct {
	Name  string // for explanations
	path  string
	lines string
}

// NewResource returns a Resource that has some entries, each word's best first.
func NewResource(name string, entries []dict.Entry) Resource {
	shelves := map[string][]byte{}
	var keys []string
	var key string
	separators := strings.NewReplacer("\t", " ", "\n", " ")
	for n, entry := range entries {
		if n == 0 || entry.Source != entries[n-1].Source {
			words := text.Words(entry.Source)
			key = shelfKey(text.Join(words[:min(1, len(words))]))
		}
		if shelves[key] == nil {
			keys = append(keys, key)
		}
		shelves[key] = fmt.Appendf(shelves[key], "%s\t%s\t%s\t%g\t%d\n", key, separators.Replace(entry.Source), separators.Replace(entry.Target), entry.Weight, entry.Place.Line)
	}
	slices.Sort(keys)
	var lines strings.Builder
	for _, key := range keys {
		lines.Write(shelves[key])
	}
	return Resource{name, name, lines.String()}
}

func shelfKey(norm string) string {
	bare, end := text.Unaccent(norm), 0
	for range shelfLetters {
		_, size := utf8.DecodeRuneInString(bare[end:])
		end += size
	}
	return bare[:end]
}

// ReadResources reads dictionaries or lexicons, each under its file's name.
func ReadResources(paths []string, from, to string) ([]Resource, error) {
	resources, failures := make([]Resource, len(paths)), make([]error, len(paths))
	parallel.For(len(paths), func(_, n int) {
		resources[n] = Resource{Name: filepath.Base(paths[n]), path: paths[n]}
		if slices.ContainsFunc(paths, func(other string) bool { return other != paths[n] && filepath.Base(other) == resources[n].Name }) {
			resources[n].Name = paths[n]
		}
		resources[n].lines, failures[n] = readLines(paths[n], from, to)
	})
	return resources, cmp.Or(failures...)
}

func readLines(path, from, to string) (string, error) {
	cached, hash := cacheEntry(path, from, to)
	if content, err := os.ReadFile(cached); err == nil {
		if payload, err := resourceSeal.Payload(cached, content); err == nil && bytes.HasPrefix(payload, hash) {
			return string(payload[len(hash):]), nil
		}
	}
	entries, err := dict.ReadBetween(path, from, to)
	if err != nil {
		return "", err
	}
	lines := NewResource(path, entries).lines
	if cached != "" {
		// A cache that cannot be written only costs time.
		resourceSeal.Write(cached, func(w io.Writer) error {
			_, err := io.WriteString(w, string(hash)+lines)
			return err
		})
	}
	return lines, nil
}

// cacheEntry returns where a file's lines are kept, or "" if they are not, and the hash of the file.
func cacheEntry(path, from, to string) (cached string, hash []byte) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() < worthCaching || info.Size() > files.MaxFile {
		return "", nil
	}
	// A dictd dictionary is two files, and the hash would be of one.
	if slices.Contains([]string{".index", ".dict", ".dz"}, filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))) {
		return "", nil
	}
	content, unread := os.ReadFile(path)
	absolute, unknown := filepath.Abs(path)
	dir, absent := files.CacheDir("dictionaries")
	if cmp.Or(unread, unknown, absent) != nil {
		return "", nil
	}
	name, sum := sha256.Sum256([]byte(from+" "+to+" "+absolute)), sha256.Sum256(content)
	return filepath.Join(dir, fmt.Sprintf("%x", name[:12])), sum[:]
}

// lineAt returns the start of the line that holds an offset.
func (r Resource) lineAt(offset int) int { return strings.LastIndexByte(r.lines[:offset], '\n') + 1 }

// shelf returns the lines of a shelf.
func (r Resource) shelf(key string) string {
	firstAfter := func(last int) int {
		return sort.Search(len(r.lines), func(offset int) bool {
			own, _, _ := strings.Cut(r.lines[r.lineAt(offset):], "\t")
			return strings.Compare(own, key) > last
		})
	}
	return r.lines[firstAfter(-1):firstAfter(0)]
}

// entry parses the line that opens lines.
func (r Resource) entry(lines string) dict.Entry {
	var cells [5]string
	lines, _, _ = strings.Cut(lines, "\n")
	for n := range cells {
		cells[n], lines, _ = strings.Cut(lines, "\t")
	}
	weight, _ := strconv.ParseFloat(cells[3], 64)
	line, _ := strconv.Atoi(cells[4])
	return dict.Entry{Source: cells[1], Target: cells[2], Weight: weight, Place: files.Place{Path: r.path, Line: line}}
}

// checkDirection refuses a file whose first column fits the index better than its second. A sample
// can clear a file, but only all of its entries can condemn it.
func (r Resource) checkDirection(x *index.Index) error {
	analyzer := index.NewAnalyzer(x.Language())
	indexed := func(word string) bool {
		// Without its accents, many a foreign word would be one of the index.
		terms := analyzer.Terms(word)
		return len(terms) == 1 && (terms[0] == word || text.Unaccent(word) == word) && x.Lookup(terms[0]).Documents > 0
	}
	check := func(stride int) error {
		var entries []dict.Entry
		for offset := 0; offset < len(r.lines); offset += strings.IndexByte(r.lines[offset:], '\n') + 1 + stride {
			entries = append(entries, r.entry(r.lines[r.lineAt(offset):]))
		}
		return dict.CheckDirection(entries, nil, indexed)
	}
	if check(len(r.lines)/directionSample) == nil {
		return nil
	}
	return check(0)
}
