package feed

import (
	"hash/crc32"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxSample           = 20_000
	maxSampleEntryBytes = 1000
)

// sample keeps a bounded part of a feed as text, since its published copy holds only hashes. It
// chooses by hash, so the order of the lines does not matter.
type sample struct {
	// level is how many times the share that is kept has been halved.
	level   int
	entries map[string]int
}

func (s *sample) offer(entry string) {
	rank := bits.LeadingZeros32(crc32.ChecksumIEEE([]byte(entry)))
	if rank < s.level || len(entry) > maxSampleEntryBytes || !utf8.ValidString(entry) {
		return
	}
	if s.entries == nil {
		s.entries = map[string]int{}
	}
	for s.entries[strings.Clone(entry)] = rank; len(s.entries) > maxSample; {
		s.level++
		maps.DeleteFunc(s.entries, func(_ string, rank int) bool { return rank < s.level })
	}
}

func (s *sample) sorted() []string { return slices.Sorted(maps.Keys(s.entries)) }
