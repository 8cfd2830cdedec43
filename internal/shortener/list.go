package shortener

import (
	"context"
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"linkward/internal/identity"
	"linkward/internal/link"
	"linkward/internal/postgres"
	"linkward/internal/problem"
)

// List returns up to limit of the owner's links, newest first, and the cursor of the next page if
// there is one. The limit must be positive; an empty cursor asks for the first page.
func (s *Service) List(ctx context.Context, owner identity.Account, cursor string, limit int) (links []*link.Link, next string, err error) {
	before, err := parseCursor(cursor)
	if err != nil {
		return nil, "", err
	}
	links, err = s.db.LinksOfOwner(ctx, owner.ID, before, limit+1)
	if err != nil || len(links) <= limit {
		return links, "", err
	}
	return links[:limit], cursorAfter(links[limit-1]), nil
}

func cursorAfter(l *link.Link) string {
	text := strconv.FormatInt(l.ID, 10) + " " + l.CreatedAt.UTC().Format(time.RFC3339Nano)
	return base64.RawURLEncoding.EncodeToString([]byte(text))
}

func parseCursor(cursor string) (postgres.LinkPosition, error) {
	if cursor == "" {
		return postgres.LinkPosition{}, nil
	}
	text, decodeErr := base64.RawURLEncoding.DecodeString(cursor)
	idText, timeText, _ := strings.Cut(string(text), " ")
	id, idErr := strconv.ParseInt(idText, 10, 64)
	createdAt, timeErr := time.Parse(time.RFC3339Nano, timeText)
	if decodeErr != nil || idErr != nil || timeErr != nil || id < 1 {
		return postgres.LinkPosition{}, problem.InField("cursor", "invalid_cursor", "cursor must be the next_cursor of an earlier page, unchanged.")
	}
	return postgres.LinkPosition{CreatedAt: createdAt, ID: id}, nil
}
