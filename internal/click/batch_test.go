package click

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestABatchReadsBackWholeOrNotAtAll(t *testing.T) {
	visits := rapid.Map(rapid.Int64Min(1), func(id int64) Visit { return Visit{LinkID: id} })
	tallies := rapid.MapOfN(visits, rapid.Int64Range(1, 1<<30), 1, 20)
	for seed := range 100 {
		sent := batch{id: uuid.New(), tally: tallies.Example(seed)}
		data := sent.encode()

		received, err := decodeBatch(data)
		require.NoError(t, err)
		require.Equal(t, sent, received)
		for length := range data {
			_, err := decodeBatch(data[:length])
			require.ErrorIs(t, err, errDamaged, "cut to %d of %d bytes", length, len(data))
		}
	}
}

// Batches outlive the process that wrote them, so an upgrade must still read this one.
func TestVersionOneStaysReadable(t *testing.T) {
	b, err := decodeBatch([]byte("\x01" + "0123456789abcdef" + "\x0a" + "\x0e\x04" + "\xd8\x04\x06"))
	require.NoError(t, err)
	assert.Equal(t, batch{id: uuid.UUID([]byte("0123456789abcdef")), tally: tally{{LinkID: 7}: 2, {LinkID: 300}: 3}}, b)
}

func TestImpossibleCountsAreDamage(t *testing.T) {
	for name, numbers := range map[string][]int64{
		"a negative row":          {1, 7, 2, 8, -1},
		"more than the total":     {1, 7, 2},
		"a total that overflows":  {math.MaxInt64, 7, math.MaxInt64},
		"something after the end": {1, 7, 1, 8},
	} {
		data := slices.Concat([]byte{formatVersion}, uuid.Nil[:])
		for _, number := range numbers {
			data = binary.AppendVarint(data, number)
		}
		_, err := decodeBatch(data)
		assert.ErrorIs(t, err, errDamaged, name)
	}
}
