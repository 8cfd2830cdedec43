package cache

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"linkward/internal/link"
)

// record is the targets under one key, as both caches hold them. Being one run of bytes, it costs a
// visit few trips to main memory and the collector nothing. With no targets, it is empty.
//
// Each target is four numbers, as unsigned varints: its id, its revision, 1 for an alias, and its expiry.
// Four texts follow, each after its length: its code, status and destination, and JSON of the other
// fields if any is set.
type record string

// Target is a link as a visit finds it.
type Target struct {
	link.Target
	location [1]string
}

// Location returns the destination as the value of a header, without allocating.
func (t *Target) Location() []string { return t.location[:] }

var errDamaged = errors.New("a cached link is damaged")

func newRecord(targets []link.Target) (record, error) {
	var packed []byte
	for _, t := range targets {
		rare, err := rareFields(t)
		if err != nil {
			return "", fmt.Errorf("cache link %d: %w", t.LinkID, err)
		}
		var alias uint64
		if t.IsAlias {
			alias = 1
		}
		for _, number := range []uint64{uint64(t.LinkID), uint64(t.Revision), alias, uint64(packTime(t.ExpiresAt))} {
			packed = binary.AppendUvarint(packed, number)
		}
		for _, text := range []string{t.Code, string(t.Recorded), t.URL, string(rare)} {
			packed = append(binary.AppendUvarint(packed, uint64(len(text))), text...)
		}
	}
	return record(packed), nil
}

// rareFields clears what is packed, so that a field added to link.Target is never left out.
func rareFields(t link.Target) ([]byte, error) {
	t.LinkID, t.Revision, t.IsAlias, t.ExpiresAt, t.Code, t.Recorded, t.URL = 0, 0, false, time.Time{}, "", "", ""
	if t == (link.Target{}) {
		return nil, nil
	}
	return json.Marshal(t)
}

// packTime has PostgreSQL's precision, and gives 0 for the zero time.
func packTime(t time.Time) int64 { return t.UnixMicro() - time.Time{}.UnixMicro() }

func unpackTime(packed int64) time.Time {
	return time.UnixMicro(packed + time.Time{}.UnixMicro()).UTC()
}

// match returns the target with exactly this code, or else the first alias, or else ErrUnknown.
func (r record) match(code string) (*Target, error) {
	var best packedTarget
	for rest := (unpacker{rest: string(r)}); rest.rest != ""; {
		next := rest.target()
		if rest.damaged {
			return nil, errDamaged
		}
		if next.code == code {
			return next.unpack()
		}
		if next.alias && !best.alias {
			best = next
		}
	}
	if !best.alias {
		return nil, ErrUnknown
	}
	return best.unpack()
}

// isSound reports whether a record that came from outside the process has targets, and all can be read.
func (r record) isSound() bool {
	rest := unpacker{rest: string(r)}
	for more := true; more; more = rest.rest != "" {
		next := rest.target()
		if rest.damaged {
			return false
		}
		if next.rare != "" && json.Unmarshal([]byte(next.rare), new(link.Target)) != nil {
			return false
		}
	}
	return true
}

type packedTarget struct {
	linkID, revision, expiresAt int64
	alias                       bool
	code, status, url, rare     string
}

func (p packedTarget) unpack() (*Target, error) {
	t := new(Target)
	if p.rare != "" {
		if err := json.Unmarshal([]byte(p.rare), &t.Target); err != nil {
			return nil, errors.Join(errDamaged, err)
		}
	}
	t.LinkID, t.Revision, t.IsAlias, t.ExpiresAt = p.linkID, int32(p.revision), p.alias, unpackTime(p.expiresAt)
	t.Code, t.Recorded, t.URL, t.location[0] = p.code, link.Status(p.status), p.url, p.url
	return t, nil
}

// unpacker reads the parts of a record. Its texts share the record's memory.
type unpacker struct {
	rest    string
	damaged bool
}

func (u *unpacker) target() packedTarget {
	return packedTarget{
		linkID: u.number(), revision: u.number(), alias: u.number() == 1, expiresAt: u.number(),
		code: u.text(), status: u.text(), url: u.text(), rare: u.text(),
	}
}

func (u *unpacker) number() int64 {
	number, length := binary.Uvarint([]byte(u.rest[:min(len(u.rest), binary.MaxVarintLen64)]))
	u.rest, u.damaged = u.rest[max(length, 0):], u.damaged || length <= 0
	return int64(number)
}

func (u *unpacker) text() (text string) {
	length := u.number()
	if length < 0 || length > int64(len(u.rest)) {
		u.damaged = true
		return ""
	}
	text, u.rest = u.rest[:length], u.rest[length:]
	return text
}
