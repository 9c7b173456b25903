// A file of pool scores is sealed. Its payload is the fingerprint of what the scores were made from (32
// bytes), then records of 13 bytes, little-endian and in order: the half (1), the key (8) and the score (4).

package corpus

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"calque/internal/files"
)

const (
	scoreAgain = "score the pool again with calque corpus rank"
	recordSize = 13
)

var scoresSeal = files.Seal{Kind: "pool-scores", Version: 1, Remedy: scoreAgain}

// PoolScores holds what ScoreShard gave for some of a pool's documents. Results merge by key.
type PoolScores struct {
	Fingerprint [sha256.Size]byte // of the method, the corpus and the dictionary
	Scores      [2]map[Key]float32
}

// NewPoolScores returns an empty set of scores for a method on this corpus.
func (c *Corpus) NewPoolScores(method Method) *PoolScores {
	hash := sha256.New()
	fmt.Fprintln(hash, method)
	// Sums, because no score depends on the order of the documents or of the entries.
	for _, h := range halves {
		var sum Key
		for _, d := range c.Side(h).Documents {
			sum += KeyOf(d)
		}
		fmt.Fprintln(hash, c.Side(h).Language, sum)
	}
	var sum Key
	for _, pair := range c.Dictionary.Pairs {
		sum += keyOf(pair.Source + "\t" + pair.Target)
	}
	fmt.Fprintln(hash, sum)
	return &PoolScores{[sha256.Size]byte(hash.Sum(nil)), [2]map[Key]float32{{}, {}}}
}

// Save writes the scores to a file.
func (p *PoolScores) Save(path string) error {
	payload := slices.Clone(p.Fingerprint[:])
	for h, scores := range p.Scores {
		for _, key := range slices.Sorted(maps.Keys(scores)) {
			payload = binary.LittleEndian.AppendUint64(append(payload, byte(h)), uint64(key))
			payload = binary.LittleEndian.AppendUint32(payload, math.Float32bits(scores[key]))
		}
	}
	return scoresSeal.Write(path, func(w io.Writer) error {
		_, err := w.Write(payload)
		return err
	})
}

// AddFile adds the scores that Save wrote. It refuses those of another method, corpus or dictionary.
func (p *PoolScores) AddFile(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return files.Explain(path, err)
	}
	payload, err := scoresSeal.Payload(path, content)
	if err != nil {
		return err
	}
	return p.addPayload(files.Place{Path: path}, payload)
}

func (p *PoolScores) addPayload(place files.Place, payload []byte) error {
	if len(payload) < sha256.Size || (len(payload)-sha256.Size)%recordSize != 0 {
		return place.Errorf(scoreAgain, "the file is damaged")
	}
	if [sha256.Size]byte(payload) != p.Fingerprint {
		return place.Errorf(scoreAgain, "these scores were made for another method, corpus or dictionary")
	}
	for record := range slices.Chunk(payload[sha256.Size:], recordSize) {
		score := math.Float32frombits(binary.LittleEndian.Uint32(record[9:]))
		if record[0] > byte(TargetHalf) || math.IsNaN(float64(score)) {
			return place.Errorf(scoreAgain, "the file is damaged")
		}
		p.Scores[record[0]][Key(binary.LittleEndian.Uint64(record[1:]))] = score
	}
	return nil
}
