// Package click counts visits. A Counter tallies them in memory and sends batches to a Redis stream;
// a Consumer adds each batch to the totals in PostgreSQL, exactly once.
package click

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/google/uuid"
)

const (
	// formatVersion is the first byte of a batch. Its id follows, then varints: the number of
	// visits in all, and a link's id and its visits for each row.
	formatVersion = 1

	// maxBatchVisits is beyond any real batch, and keeps a damaged one from overflowing a total.
	maxBatchVisits = 1 << 40
)

var (
	errDamaged     = errors.New("the batch is damaged")
	errNewerFormat = errors.New("the batch is in a newer format than this worker reads")
)

// tally says how often each visit happened.
type tally map[Visit]int64

func (t tally) visits() (sum int64) {
	for _, times := range t {
		sum += times
	}
	return sum
}

// batch is the unit of delivery. Its producer gives it the id, which therefore survives a retry.
type batch struct {
	id    uuid.UUID
	tally tally
}

func (b batch) encode() []byte {
	data := append([]byte{formatVersion}, b.id[:]...)
	data = binary.AppendVarint(data, b.tally.visits())
	for visit, times := range b.tally {
		data = binary.AppendVarint(data, visit.LinkID)
		data = binary.AppendVarint(data, times)
	}
	return data
}

func decodeBatch(data []byte) (batch, error) {
	const headerBytes = 1 + len(uuid.UUID{})
	if len(data) > 0 && data[0] > formatVersion {
		return batch{}, fmt.Errorf("%w: version %d", errNewerFormat, data[0])
	}
	if len(data) < headerBytes || data[0] != formatVersion {
		return batch{}, fmt.Errorf("%w: it has no header", errDamaged)
	}
	b := batch{id: uuid.UUID(data[1:headerBytes]), tally: tally{}}

	missing, data := cutVarint(data[headerBytes:])
	if missing <= 0 || missing > maxBatchVisits {
		return batch{}, fmt.Errorf("%w: it claims %d visits", errDamaged, missing)
	}
	for len(data) > 0 {
		var linkID, times int64
		linkID, data = cutVarint(data)
		times, data = cutVarint(data)
		if times <= 0 || times > missing {
			return batch{}, fmt.Errorf("%w: a row claims %d visits", errDamaged, times)
		}
		b.tally[Visit{LinkID: linkID}] += times
		missing -= times
	}
	if missing > 0 {
		return batch{}, fmt.Errorf("%w: %d visits are missing", errDamaged, missing)
	}
	return b, nil
}

// cutVarint returns the first number and what follows it, or zero and nothing if there is no number.
func cutVarint(data []byte) (int64, []byte) {
	number, length := binary.Varint(data)
	if length <= 0 {
		return 0, nil
	}
	return number, data[length:]
}
