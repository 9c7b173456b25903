// Package feature holds what the linear models share: features named by 64-bit hashes, which
// cost no allocation, and tools for fitting on held-out examples.
package feature

import (
	"math"
	"math/bits"

	"calque/text"
)

// Key names a feature. Models store keys, so changing the hash changes their format.
type Key uint64

// With returns the key of k joined with another.
func (k Key) With(other Key) Key {
	high, low := bits.Mul64(uint64(k)^0x9e3779b97f4a7c15, uint64(other)^0xd1b54a32d192ed03)
	return Key(high ^ low)
}

// WithText returns the key of k joined with a string.
func (k Key) WithText(s string) Key {
	hash := Key(0xcbf29ce484222325) // FNV-1a
	for i := range len(s) {
		hash = (hash ^ Key(s[i])) * 0x100000001b3
	}
	return k.With(hash)
}

// Index numbers keys from 0, in order of arrival. It is an open-addressed table, which unlike a
// map is saved in a fixed order and is ready as soon as it is read.
type Index struct {
	Keys []Key // by number
	// Table holds a key's high bits above its number plus one, or 0. Its length is a power of two.
	// With the low bits that chose the place, that tells keys apart without a second trip to memory.
	Table []Key
}

const numberMask = 1<<28 - 1

// Find returns the number of a key, or -1.
func (x *Index) Find(key Key) int32 {
	if len(x.Table) == 0 {
		return -1
	}
	return int32(*x.place(key)&numberMask) - 1
}

// Add returns the number of a key, and gives it the next one if it is new.
func (x *Index) Add(key Key) int32 {
	if 2*len(x.Keys) >= len(x.Table) {
		x.Table = make([]Key, max(16, 2*len(x.Table)))
		for id, known := range x.Keys {
			*x.place(known) = known&^numberMask | Key(id+1)
		}
	}
	entry := x.place(key)
	if *entry == 0 {
		x.Keys = append(x.Keys, key)
		*entry = key&^numberMask | Key(len(x.Keys))
	}
	return int32(*entry&numberMask) - 1
}

func (x *Index) place(key Key) *Key {
	mask := Key(len(x.Table) - 1)
	at := key & mask
	for x.Table[at] != 0 && x.Table[at]^key > numberMask {
		at = (at + 1) & mask
	}
	return &x.Table[at]
}

// Phrase returns the key of a run of words. It can be built a word at a time, by WithText from 0.
func Phrase(words []text.Token) Key {
	var key Key
	for _, word := range words {
		key = key.WithText(word.Norm)
	}
	return key
}

// Minimize returns the lowest point of a loss with one valley in [low, high], by golden sections.
func Minimize(low, high float64, loss func(float64) float64) float64 {
	inner := high - (high-low)/math.Phi
	innerLoss := loss(inner)
	for range 14 {
		probe := low + high - inner
		probeLoss := loss(probe)
		if probeLoss < innerLoss {
			inner, innerLoss, probe = probe, probeLoss, inner
		}
		if probe < inner {
			low = probe
		} else {
			high = probe
		}
	}
	return inner
}
