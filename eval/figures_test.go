package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFiguresCountRecallAtEachRate(t *testing.T) {
	var rows []row
	var answers []answer
	add := func(phish bool, source, verdict string, score float64) {
		rows, answers = append(rows, row{phish: phish, source: source}), append(answers, answer{Verdict: verdict, Score: score})
	}
	for i := range 1000 {
		add(false, "blogs", "clean", float64(i)/1000)
	}
	add(true, "feed", "suspicious", 0.9995)
	add(true, "feed", "clean", 0.998) // A tie with the second benign URL is not a catch at 0.1%.
	add(true, "reports", "clean", 0.995)
	add(true, "reports", "clean", 0.5)
	add(true, "reports", refused, 1)

	text, err := figures(rows, answers, answers)
	require.NoError(t, err)
	text = strings.Join(strings.Fields(text), " ")
	assert.Contains(t, text, "1005 rows, of which 1 are refused")
	assert.Contains(t, text, "all 4 25.00% 75.00% 0.00% 25.00% feed 2 50.00% 100.00% 0.00% 50.00% reports 2 0.00% 50.00%")
	assert.Contains(t, text, "all 1000 0.10% 1.00% 0.00% 0.00%")

	_, err = figures(rows[:1000], answers, answers)
	assert.ErrorContains(t, err, "both phish and benign")
}
