package app

import (
	"context"

	"linkward/internal/evidence"
	"linkward/internal/safety/feed"
	"linkward/internal/safety/lists"
	"linkward/workers"
)

// addLists adds the policy's lists and the feeds.
func (p *pipeline) addLists(ctx context.Context) (err error) {
	var feeds []feed.Feed
	names := []string{lists.BlockList}
	for _, location := range p.config.Feeds {
		if source := feed.New(location); source.IsFile || !p.offline {
			feeds, names = append(feeds, source), append(names, source.Name)
		}
	}
	var shelf lists.Shelf
	if p.db == nil {
		shelf, err = p.readLists(ctx, feeds)
	} else {
		shelf, err = p.shareLists(ctx, names, feeds)
	}
	p.checks = append(p.checks, lists.AllowCheck{Policies: p.policies})
	for _, name := range names {
		p.checks = append(p.checks, lists.Check{Name: name, Shelf: shelf})
	}
	return err
}

// readLists reads each feed once, into memory.
func (p *pipeline) readLists(ctx context.Context, feeds []feed.Feed) (lists.Shelf, error) {
	shelf := lists.Fixed{lists.BlockList: lists.Blocked(p.policies.Current())}
	for _, source := range feeds {
		keys, err := source.Read(ctx)
		if err != nil {
			return nil, settingError("FEEDS", err)
		}
		shelf[source.Name] = lists.List{Category: evidence.Other, Keys: keys}
	}
	return shelf, nil
}

// shareLists keeps the lists in PostgreSQL, with a job that refreshes each feed.
func (p *pipeline) shareLists(ctx context.Context, names []string, feeds []feed.Feed) (lists.Shelf, error) {
	p.library = lists.NewLibrary(p.db, names)
	p.lists = append(p.lists, p.library)
	if err := p.library.Publish(ctx, lists.BlockList, lists.Blocked(p.policies.Current())); err != nil {
		return nil, err
	}
	for _, source := range feeds {
		job := workers.RefreshFeed(source, p.library, p.config.FeedInterval)
		p.jobs = append(p.jobs, job)
		// A file may have changed while no worker ran, and costs nobody anything to read.
		if !source.IsFile {
			continue
		}
		if err := job.Run(ctx); err != nil {
			if _, hasCopy := p.library.Get(source.Name); !hasCopy {
				return nil, settingError("FEEDS", err)
			}
			p.log.Warn("using the stored copy of a feed", "error", err)
		}
	}
	return p.library, nil
}
