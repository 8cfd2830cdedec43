package postgres

import (
	"context"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"linkward/internal/link"
)

// LinkFilter narrows an owner's links. A zero field lets every link through.
type LinkFilter struct {
	// Text is looked for, in any letter case, in the code, the title, the destination and each tag.
	Text   string
	Tag    string
	Status link.Status
	// CreatedFrom is included and CreatedUntil is not.
	CreatedFrom, CreatedUntil time.Time
}

// SearchLinks returns an account's links that pass the filter and come before the position,
// newest first, without the deleted ones.
func (q *Queries) SearchLinks(ctx context.Context, ownerID int64, filter LinkFilter, before LinkPosition, limit int) ([]*link.Link, error) {
	// The mode has each call planned for its own values, which drops the unused conditions and lets the partial indexes serve.
	// The stored status lags an expiry until a sweep notices it, so the time decides that one.
	return collectLinks(q.conn.Query(ctx, selectLinks+`
		WHERE l.id = ANY(ARRAY(
			SELECT id FROM links found
			WHERE owner_id = $1 AND deleted_at IS NULL
			  AND ($2::bigint = 0 OR (created_at, id) < ($3::timestamptz, $2))
			  AND ($4::timestamptz IS NULL OR created_at >= $4)
			  AND ($5::timestamptz IS NULL OR created_at < $5)
			  AND ($6::text = '' OR tags <> '{}' AND tags @> ARRAY[$6])
			  AND CASE $7::text WHEN '' THEN true WHEN 'expired' THEN expires_at <= $8::timestamptz
			      ELSE status = $7 AND (expires_at IS NULL OR expires_at > $8) END
			  AND ($9::text = '' OR code ~ $9 OR title ~ $9
			       OR EXISTS (SELECT FROM unnest(tags) tag WHERE tag ~ $9)
			       OR (SELECT url FROM revisions WHERE link_id = found.id AND number = found.revision) ~ $9)
			ORDER BY created_at DESC, id DESC LIMIT $10))
		ORDER BY l.created_at DESC, l.id DESC`,
		pgx.QueryExecModeCacheDescribe, ownerID, before.ID, before.CreatedAt,
		zeronull.Timestamptz(filter.CreatedFrom), zeronull.Timestamptz(filter.CreatedUntil),
		filter.Tag, string(filter.Status), time.Now(), anyCasePattern(filter.Text), limit))
}

// anyCasePattern returns a regular expression for the text in any letter case.
// ILIKE would not do: in a database with the C locale it folds only ASCII.
func anyCasePattern(text string) string {
	var pattern strings.Builder
	for _, char := range text {
		if unicode.SimpleFold(char) == char {
			pattern.WriteString(regexp.QuoteMeta(string(char)))
			continue
		}
		cases := []rune{char}
		for other := unicode.SimpleFold(char); other != char; other = unicode.SimpleFold(other) {
			cases = append(cases, other)
		}
		pattern.WriteString("[" + string(cases) + "]")
	}
	return pattern.String()
}
