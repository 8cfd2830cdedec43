// Package safebrowsing checks URLs against Google Safe Browsing v5. Only four-byte hash prefixes leave
// the machine.
package safebrowsing

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"time"

	"linkward/internal/safety/googleapi"
)

const (
	maxSearchBytes = 1 << 20
	listTimeout    = 5 * time.Minute
	maxListBytes   = 256 << 20
)

// Client speaks to one Safe Browsing server.
type Client struct{ google *googleapi.Client }

// NewClient returns a client for the server at origin, to which /v5/… is appended.
func NewClient(origin, key string) (*Client, error) {
	google, err := googleapi.NewClient(origin, key)
	return &Client{google}, err
}

// Ping makes one search, to learn whether the server takes the key.
func (c *Client) Ping(ctx context.Context) error {
	_, err := c.search(ctx, []prefix{{}})
	return err
}

func (c *Client) search(ctx context.Context, prefixes []prefix) (searchAnswer, error) {
	query := url.Values{}
	for _, p := range prefixes {
		query.Add("hashPrefixes", base64.StdEncoding.EncodeToString(p[:]))
	}
	body, err := c.get(ctx, "hashes:search", query, googleapi.SearchTimeout, maxSearchBytes)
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

func (c *Client) get(ctx context.Context, path string, query url.Values, timeout time.Duration, maxBytes int) ([]byte, error) {
	return c.google.Get(ctx, googleapi.Request{Path: "/v5/" + path, Accept: "application/x-protobuf", Query: query, Timeout: timeout, MaxBytes: maxBytes})
}
