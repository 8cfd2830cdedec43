// Package feed reads threat feeds from files and URLs.
package feed

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"linkward/internal/textfile"
	"linkward/internal/urlkey"
)

const (
	maxBytes        = 256 << 20
	maxEntries      = 5_000_000
	downloadTimeout = 5 * time.Minute
)

// Feed is a list of URLs and domains, one to a line.
type Feed struct {
	// Name identifies the feed in signals and logs. Its location may hold a key, and so appears in neither.
	Name     string
	IsFile   bool
	location string
}

// New returns the feed at a URL or a file path.
func New(location string) Feed {
	label, isFile := filepath.Base(location), true
	if address, err := url.Parse(location); err == nil && (address.Scheme == "http" || address.Scheme == "https") {
		label, isFile = address.Hostname(), false
	}
	sum := sha256.Sum256([]byte(location))
	return Feed{Name: fmt.Sprintf("feed:%s:%x", label, sum[:3]), IsFile: isFile, location: location}
}

// Read fetches and parses the feed.
func (f Feed) Read(ctx context.Context) (urlkey.Set, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	body, err := f.open(ctx)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err != nil {
		return urlkey.Set{}, err
	}
	defer body.Close()
	return parse(http.MaxBytesReader(nil, body, maxBytes))
}

func (f Feed) open(ctx context.Context) (io.ReadCloser, error) {
	if f.IsFile {
		return os.Open(f.location)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.location, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Linkward")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("the server answered %d", response.StatusCode), response.Body.Close())
	}
	return response.Body, nil
}

func parse(body io.Reader) (urlkey.Set, error) {
	var keys []urlkey.Key
	var firstMistake error
	lines := bufio.NewScanner(textfile.NewReader(body))
	lines.Buffer(nil, 1<<20)
	for number := 1; lines.Scan(); number++ {
		line, _, _ := strings.Cut(strings.TrimSpace(lines.Text()), " #")
		if line == "" || line[0] == '#' {
			continue
		}
		entry, err := urlkey.ParseEntry(line)
		if err == nil && entry.IsPublicSuffix() {
			err = errors.New("it is a single word or a public suffix")
		}
		if err != nil {
			if firstMistake == nil {
				firstMistake = fmt.Errorf("line %d: %w", number, err)
			}
			continue
		}
		if keys = append(keys, entry.Key); len(keys) > maxEntries {
			return urlkey.Set{}, fmt.Errorf("it has more than %d entries", maxEntries)
		}
	}
	if len(keys) == 0 && firstMistake != nil {
		return urlkey.Set{}, fmt.Errorf("no line is a URL or a domain: %w", firstMistake)
	}
	return urlkey.NewSet(keys), lines.Err()
}
