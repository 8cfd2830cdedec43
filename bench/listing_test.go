package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTakedownsMustBeExactAndInOrder(t *testing.T) {
	inOrder := func(ids ...int64) (takedowns []takedown) {
		for i, id := range ids {
			takedowns = append(takedowns, takedown{LinkID: id, At: time.Unix(int64(i), 0)})
		}
		return takedowns
	}
	doomed := invent(4)
	require.NoError(t, checkTakedowns(doomed, inOrder(1, 3, 2, 4)))
	require.ErrorContains(t, checkTakedowns(doomed, inOrder(1, 2, 3, 4, 5)), "5 links are disabled")
	require.ErrorContains(t, checkTakedowns(doomed, inOrder(1, 2, 3, 5)), "still active")
	require.ErrorContains(t, checkTakedowns(doomed, inOrder(4, 1, 2, 3)), "least visited")
}

func TestPercentileIsByNearestRank(t *testing.T) {
	figures := samples{4, 1, 3, 2}
	assert.Equal(t, samples{2, 4}, samples{figures.percentile(50), figures.percentile(95)})
}
