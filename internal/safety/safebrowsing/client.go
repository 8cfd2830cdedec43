// Package safebrowsing checks URLs against Google Safe Browsing v5. Only four-byte hash prefixes leave
// the machine.
package safebrowsing

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	// searchTimeout ends before a check's own time does, so that a slow server is told from a caller who left.
	searchTimeout  = 4 * time.Second
	maxSearchBytes = 1 << 20
	listTimeout    = 5 * time.Minute
	maxListBytes   = 256 << 20
)

// Client speaks to one Safe Browsing server.
type Client struct {
	origin, key string
	http        *http.Client
}

// NewClient returns a client for the server at origin, to which /v5/… is appended.
func NewClient(origin, key string) (*Client, error) {
	parsed, err := url.Parse(origin)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Host == "" ||
		parsed.User != nil || strings.ContainsAny(origin, "?#") {
		return nil, errors.New("give an origin such as https://safebrowsing.googleapis.com, without a key or a query")
	}
	return &Client{origin: strings.TrimRight(origin, "/"), key: key, http: &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: maxSearches, IdleConnTimeout: time.Minute,
			TLSHandshakeTimeout: searchTimeout,
		},
		// Go would pass the key's header on to the next host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func (c *Client) search(ctx context.Context, prefixes []prefix) (searchAnswer, error) {
	query := url.Values{}
	for _, p := range prefixes {
		query.Add("hashPrefixes", base64.StdEncoding.EncodeToString(p[:]))
	}
	body, err := c.get(ctx, "hashes:search", query, searchTimeout, maxSearchBytes)
	if err != nil {
		return searchAnswer{}, err
	}
	answer, err := decodeSearchAnswer(body)
	return answer, unreadable(err)
}

// fetchList asks what has changed in a list since a version, or without one, for all of it.
func (c *Client) fetchList(ctx context.Context, list listKind, version []byte) (listUpdate, error) {
	query := url.Values{}
	if len(version) > 0 {
		query.Set("version", base64.StdEncoding.EncodeToString(version))
	}
	body, err := c.get(ctx, "hashList/"+list.name, query, listTimeout, maxListBytes)
	if err != nil {
		return listUpdate{}, err
	}
	update, err := decodeListUpdate(body, list)
	return update, unreadable(err)
}

func unreadable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the server's answer is unusable: %w", err)
}

// get returns the body of a 200. Its errors quote no body, since a server may echo the key.
func (c *Client) get(ctx context.Context, path string, query url.Values, timeout time.Duration, maxBytes int) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.origin+"/v5/"+path, nil)
	if err != nil {
		return nil, c.unreached(err)
	}
	request.URL.RawQuery = query.Encode()
	request.Header.Set("X-Goog-Api-Key", c.key)
	request.Header.Set("Accept", "application/x-protobuf")
	request.Header.Set("User-Agent", "Linkward")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.unreached(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, refusal(response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(maxBytes)+1))
	if err != nil {
		return nil, c.unreached(err)
	}
	if len(body) > maxBytes {
		return nil, unreadable(fmt.Errorf("it is larger than %d MiB", maxBytes>>20))
	}
	return body, nil
}

// unreached leaves out the request's URL, and the key, which Go quotes if it comes back in a malformed response.
func (c *Client) unreached(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the server did not answer in time")
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	return errors.New("the request failed: " + strings.ReplaceAll(err.Error(), c.key, "[key]"))
}

func refusal(status int) error {
	switch status {
	case http.StatusTooManyRequests:
		return errors.New("the server answered 429: the key's quota is used up")
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("the server answered %d: check LINKWARD_SAFEBROWSING_KEY, and that its project has the API enabled", status)
	default:
		return fmt.Errorf("the server answered %d", status)
	}
}
