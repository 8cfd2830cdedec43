package cache

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"linkward/internal/link"
)

const (
	maxMisses       = 50_000
	visitsPerSample = 16

	// What the structures around the text take, in bytes.
	entryOverhead  = 200
	targetOverhead = 240
	advisoryBytes  = 64
)

// Target is a link as the cache holds it. Visitors share it, so nobody may change it.
type Target struct {
	link.Target
	// Location is the destination as the value of a header, built once.
	Location []string
}

// entry is all that is under one key. With no targets, it says that there is nothing.
type entry struct {
	targets []Target
	// confirmed is when this process asked PostgreSQL for the entry: never, if it came from Redis.
	confirmed  time.Duration
	expires    time.Duration
	generation uint64
	// Nearly every key has one target. Keeping it here spares each visit two trips to main memory.
	only     [1]Target
	location [1]string
}

func newEntry(targets []link.Target, confirmed, expires time.Duration) *entry {
	e := &entry{confirmed: confirmed, expires: expires}
	e.targets = e.only[:0]
	locations := e.location[:0]
	for i, target := range targets {
		locations = append(locations, target.URL)
		e.targets = append(e.targets, Target{Target: target, Location: locations[i : i+1 : i+1]})
	}
	return e
}

// match returns the target with exactly this code, or else the first alias, or else nil.
func (e *entry) match(code string) (alias *Target) {
	for i := range e.targets {
		target := &e.targets[i]
		if target.Code == code {
			return target
		}
		if target.IsAlias && alias == nil {
			alias = target
		}
	}
	return alias
}

func weigh(key link.Key, e *entry) uint32 {
	bytes := entryOverhead + len(key.Code)
	for _, target := range e.targets {
		bytes += targetOverhead + len(target.Code) + len(target.URL) + len(target.Reason) + len(target.Controls.PasswordHash)
		if target.Advisory != nil {
			bytes += advisoryBytes
		}
	}
	return uint32(bytes) //nolint:gosec // at most 2^15 variants of under 16 KiB
}

// memory is the process cache. An entry stays past its lifetime, since an outage may need it.
type memory struct {
	links *otter.Cache[link.Key, *entry]
	// misses are kept apart, so that a scanner's guesses push no link out.
	misses     *otter.Cache[link.Key, *entry]
	generation atomic.Uint64
}

func newMemory(maxBytes uint64) (*memory, error) {
	links, err := otter.New(&otter.Options[link.Key, *entry]{MaximumWeight: maxBytes, Weigher: weigh})
	if err != nil {
		return nil, fmt.Errorf("size the link cache: %w", err)
	}
	return &memory{links: links, misses: otter.Must(&otter.Options[link.Key, *entry]{MaximumSize: maxMisses})}, nil
}

func (m *memory) get(key link.Key) *entry {
	// A sample of visits tells the eviction policy what is popular, at a fraction of the cost of all.
	held, found := m.links.GetEntryQuietly(key)
	e := held.Value
	if found && rand.N(visitsPerSample) == 0 {
		m.links.GetIfPresent(key)
	}
	if !found {
		e, found = m.misses.GetIfPresent(key)
	}
	if !found || e.generation != m.generation.Load() {
		return nil
	}
	return e
}

func (m *memory) put(key link.Key, e *entry) {
	e.generation = m.generation.Load()
	home, other := m.links, m.misses
	if len(e.targets) == 0 {
		home, other = other, home
	}
	home.Set(key, e)
	other.Invalidate(key)
}

func (m *memory) remove(key link.Key) {
	m.links.Invalidate(key)
	m.misses.Invalidate(key)
}

// removeAll takes no time, however much is held.
func (m *memory) removeAll() { m.generation.Add(1) }
