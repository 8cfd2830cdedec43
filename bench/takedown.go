package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	targetBulkTakedown = 5 * time.Second
	campaignDomain     = "campaign.example"
	// revocationBound is how long a redirector may take to learn of a change.
	revocationBound = time.Second
)

// bulkTakedown times a moderator's takedown of a domain, and its undo.
func bulkTakedown(ctx context.Context, r *rig, chosen settings) error {
	links := invent(2 * chosen.Campaign)
	campaign, honest := links[:chosen.Campaign], links[chosen.Campaign:]
	for i := range campaign {
		url := fmt.Sprintf("https://login-%d.%s/%d", i%100, campaignDomain, i)
		if i%landingEvery == 0 {
			campaign[i].landing = url
		} else {
			campaign[i].destination = url
		}
	}
	if err := r.store(ctx, links); err != nil {
		return err
	}
	admin, err := newAuthor(ctx, r)
	if err != nil {
		return err
	}
	server := &process{address: admin.address}
	if err := visitAll(ctx, server, links); err != nil {
		return err
	}

	order := fmt.Sprintf(`{"destination_domain": %q, "reason": "A campaign.", "category": "phishing"}`, campaignDomain)
	id, down, err := admin.timeTakedown(ctx, "", order, "done")
	if err != nil {
		return err
	}
	for i := range campaign {
		campaign[i].disabled = true
	}
	if err := visitAll(ctx, server, links); err != nil {
		return fmt.Errorf("after the takedown: %w", err)
	}

	_, undone, err := admin.timeTakedown(ctx, fmt.Sprintf("/%d/undo", id), `{"reason": "A mistake."}`, "undone")
	if err != nil {
		return err
	}
	for i := range campaign {
		campaign[i].disabled = false
	}
	if err := visitAll(ctx, server, links); err != nil {
		return fmt.Errorf("after the undo: %w", err)
	}
	fmt.Printf("%d links answered 403 and then 302 again; %d others answered 302 throughout\n", len(campaign), len(honest))
	fmt.Printf("takedown: %.2f s; undo: %.2f s\n", down.Seconds(), undone.Seconds())
	printTarget(fmt.Sprintf("%d links down within %s", len(campaign), targetBulkTakedown), down <= targetBulkTakedown)
	return nil
}

// timeTakedown posts to a takedown route, and times it until the takedown is in the given state.
// It returns once redirectors must know.
func (a *author) timeTakedown(ctx context.Context, path, body, state string) (id int64, took time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+a.address+"/api/v1/moderation/takedowns"+path, strings.NewReader(body))
	if err != nil {
		return 0, 0, err
	}
	request.Header.Set("Authorization", "Bearer "+a.key)
	began := time.Now()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, 0, fmt.Errorf("%s was answered with %s", request.URL.Path, response.Status)
	}
	var answer struct {
		ID int64 `json:"id"`
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return 0, 0, err
	}
	err = a.rig.await(ctx, "the state "+state, takedownPoll, `SELECT state = $2 FROM takedowns WHERE id = $1`, answer.ID, state)
	if err != nil {
		return 0, 0, err
	}
	took = time.Since(began)
	return answer.ID, took, pause(ctx, revocationBound)
}
