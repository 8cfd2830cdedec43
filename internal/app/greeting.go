package app

import (
	"context"
	"fmt"
	"io"
	"strings"
)

// Greet tells the operator how to begin. On an empty database it creates the admin, and shows its key.
func (a *App) Greet(ctx context.Context, out io.Writer) error {
	var text strings.Builder
	if a.config.has(RoleAPI) {
		key, created, err := a.accounts.Bootstrap(ctx)
		if err != nil {
			return err
		}
		if created {
			fmt.Fprintf(&text, firstStart, key, a.config.BaseURL)
		}
	}
	if a.config.has(RoleWorker) && !a.config.hasThreatSource() {
		text.WriteString(basicChecksOnly)
	}
	fmt.Fprintf(&text, "Linkward is listening on %s\n", a.Address())
	_, err := io.WriteString(out, text.String())
	return err
}

const firstStart = `
This is the admin's API key. It is shown only once:

  %[1]s

Shorten a URL:

  curl %[2]s/api/v1/urls -H 'Authorization: Bearer %[1]s' -H 'Content-Type: application/json' -H 'Prefer: wait=5' -d '{"long_url":"https://example.com/"}'

`

const basicChecksOnly = `No threat source is on: basic checks only.
To turn one on, set LINKWARD_FEEDS to the URL or the path of a list.

`
