package takedown_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/internal/audit"
	"linkward/internal/evidence"
	"linkward/internal/link"
	"linkward/internal/takedown"
)

func TestAnUndoReopensTheCasesThatTheTakedownClosed(t *testing.T) {
	f := setup(t)
	ids := f.campaign(6)
	f.sql.Run(`INSERT INTO cases (link_id, causes) SELECT id, '{report}' FROM links WHERE code IN ('bad0', 'bad1', 'bad2', 'bad3');
		INSERT INTO cases (link_id, causes) SELECT id, '{verdict}' FROM links WHERE code = 'bad4';
		INSERT INTO reports (case_id, link_id, revision, weight, trusted, category, details) SELECT id, link_id, 1, 1, false, 'scam', '' FROM cases`)
	disable := func(l *link.Link, act audit.Act) { l.Disable(act, evidence.Scam) }
	f.change(ids[1], disable)
	first, _ := f.start(badDomain)
	second, _ := f.start(takedown.Request{Codes: []string{"bad3"}})
	f.change(ids[2], disable)
	f.sql.Run(`UPDATE reports SET outcome = 'disabled'`)
	require.Zero(t, f.sql.Count(`cases WHERE closed_at IS NULL`))

	f.undo(first.ID)
	open := `cases c JOIN links l ON l.id = c.link_id JOIN reports r ON r.case_id = c.id AND r.outcome IS NULL WHERE c.closed_at IS NULL AND code = `
	assert.Equal(t, 1, f.sql.Count(open+`'bad0'`), "its report is unanswered again")
	assert.Equal(t, 1, f.sql.Count(`cases WHERE closed_at IS NULL`), "the others are disabled still, or have nothing to review")
	f.undo(second.ID)
	assert.Equal(t, 1, f.sql.Count(open+`'bad3'`))
	assert.Equal(t, 2, f.sql.Count(`reports WHERE outcome IS NULL`))
}
