package feed

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASampleIsBoundedAndIgnoresOrder(t *testing.T) {
	t.Parallel()
	entries := strings.Fields(domains(maxSample * 3 / 2))
	var forwards, backwards sample
	for i, entry := range slices.Backward(entries) {
		backwards.offer(entry)
		forwards.offer(entries[len(entries)-1-i])
	}
	assert.InDelta(t, maxSample*3/4, len(forwards.entries), maxSample/20)
	assert.Equal(t, forwards.sorted(), backwards.sorted())
}
