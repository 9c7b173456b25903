// The cache is one append-only file for each translator, with a line for each answer:
// a checksum, a hash of the request, and the candidates as JSON. Each answer is written as it
// arrives, so an interrupted run loses nothing; a torn or damaged line fails its checksum and is
// translated again. Several processes may append at once.

package translate

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"calque/internal/files"
	"calque/internal/kernel"
)

// maxCacheBytes is the size at which a cache starts again from nothing.
const maxCacheBytes = 1 << 30

type cache struct {
	Translator
	path string
}

type storedCandidate struct {
	Text      string
	LogProb   float32
	Length    int
	Attention []byte `json:",omitempty"`
}

// Cached returns t with a memory of its answers, kept in Calque's cache folder.
func Cached(t Translator) (Translator, error) {
	dir, err := files.CacheDir(cacheFolder)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, digest(t.ID())+".log")
	if info, err := os.Stat(path); err == nil && info.Size() > maxCacheBytes {
		if err := os.Remove(path); err != nil {
			return nil, files.Explain(path, err)
		}
	}
	return cache{t, path}, nil
}

func digest(value any) string {
	encoded, _ := json.Marshal(value)
	sum := sha256.Sum256(encoded)
	return fmt.Sprintf("%x", sum[:16])
}

func (c cache) Translate(ctx context.Context, requests []Request, deliver func(int, []Candidate)) error {
	file, err := os.OpenFile(c.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return files.Explain(c.path, err)
	}
	defer file.Close()
	keys, waiting := make([]string, len(requests)), map[string][]int{}
	for i, request := range requests {
		keys[i] = digest(request)
		waiting[keys[i]] = append(waiting[keys[i]], i)
	}
	answer := func(key string, candidates []Candidate) {
		for _, i := range waiting[key] {
			deliver(i, candidates)
		}
		delete(waiting, key)
	}
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 1<<20), maxCacheBytes)
	for len(waiting) > 0 && lines.Scan() {
		checksum, record, _ := bytes.Cut(lines.Bytes(), []byte(" "))
		key, encoded, _ := bytes.Cut(record, []byte(" "))
		var stored []storedCandidate
		if waiting[string(key)] == nil || string(checksum) != checksumOf(record) || json.Unmarshal(encoded, &stored) != nil {
			continue
		}
		var candidates []Candidate
		for _, s := range stored {
			candidates = append(candidates, Candidate{s.Text, s.LogProb, s.Length, kernel.Floats(s.Attention)})
		}
		answer(string(key), candidates)
	}
	var missing []Request
	var missingKeys []string
	for i, key := range keys {
		if len(waiting[key]) > 0 && waiting[key][0] == i {
			missing, missingKeys = append(missing, requests[i]), append(missingKeys, key)
		}
	}
	return c.Translator.Translate(ctx, missing, func(i int, candidates []Candidate) {
		var stored []storedCandidate
		for _, c := range candidates {
			stored = append(stored, storedCandidate{c.Text, c.LogProb, c.Length, kernel.Bytes(c.Attention)})
		}
		if encoded, err := json.Marshal(stored); err == nil {
			// The line break comes first, to end a line that a crash tore. A failed write, as on a
			// full disk, costs only the chance to resume.
			record := fmt.Appendf(nil, "%s %s", missingKeys[i], encoded)
			fmt.Fprintf(file, "\n%s %s", checksumOf(record), record)
		}
		answer(missingKeys[i], candidates)
	})
}

func checksumOf(record []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(record)) }
