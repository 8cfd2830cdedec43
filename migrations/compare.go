package migrations

import (
	"io/fs"
	"slices"

	"github.com/pressly/goose/v3"
)

// Compare counts this release's migrations that are not among those applied, and the applied ones that it does not know.
func Compare(applied []int64) (pending, unknown int, err error) {
	names, err := fs.Glob(files, "*.sql")
	if err != nil {
		return 0, 0, err
	}
	for _, name := range names {
		version, err := goose.NumericComponent(name)
		if err != nil {
			return 0, 0, err
		}
		if !slices.Contains(applied, version) {
			pending++
		}
	}
	return pending, len(applied) - (len(names) - pending), nil
}
