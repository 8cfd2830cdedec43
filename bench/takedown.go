package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	targetBulkTakedown = 5 * time.Second
	campaignDomain     = "campaign.example"
	campaignOrder      = `{"destination_domain": "` + campaignDomain + `", "reason": "A campaign.", "category": "phishing"}`
	// revocationBound is how long a redirector may take to learn of a change.
	revocationBound = time.Second
)

// seedCampaign stores a campaign's links and then as many honest ones, starts the server and visits them all.
func seedCampaign(ctx context.Context, r *rig, size int) (links []seeded, admin *author, err error) {
	links = invent(2 * size)
	for i := range size {
		url := fmt.Sprintf("https://login-%d.%s/%d", i%100, campaignDomain, i)
		if i%landingEvery == 0 {
			links[i].landing = url
		} else {
			links[i].destination = url
		}
	}
	if err := r.store(ctx, links); err != nil {
		return nil, nil, err
	}
	if admin, err = newAuthor(ctx, r); err != nil {
		return nil, nil, err
	}
	return links, admin, admin.expectCampaign(ctx, links, false)
}

// expectCampaign visits links, which must all be down or all be up.
func (a *author) expectCampaign(ctx context.Context, links []seeded, down bool) error {
	for i := range links {
		links[i].disabled = down
	}
	return visitAll(ctx, &process{address: a.address}, links)
}

func (a *author) timeUndo(ctx context.Context, id int64) (time.Duration, error) {
	_, took, err := a.timeTakedown(ctx, fmt.Sprintf("/%d/undo", id), `{"reason": "A mistake."}`, "undone")
	return took, err
}

// bulkTakedown times a moderator's takedown of a domain, and its undo.
func bulkTakedown(ctx context.Context, r *rig, chosen settings) error {
	links, admin, err := seedCampaign(ctx, r, chosen.Campaign)
	if err != nil {
		return err
	}
	campaign, honest := links[:chosen.Campaign], links[chosen.Campaign:]
	id, down, err := admin.timeTakedown(ctx, "", campaignOrder, "done")
	if err != nil {
		return err
	}
	if err := errors.Join(admin.expectCampaign(ctx, campaign, true), admin.expectCampaign(ctx, honest, false)); err != nil {
		return fmt.Errorf("after the takedown: %w", err)
	}
	undone, err := admin.timeUndo(ctx, id)
	if err != nil {
		return err
	}
	if err := admin.expectCampaign(ctx, links, false); err != nil {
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
