package app

import (
	"context"

	"linkward/internal/redirect"
)

// buildRedirector comes after every role that adds routes, since it stands in front of them.
func (a *App) buildRedirector(ctx context.Context) (err error) {
	geography, err := a.readGeography()
	if err != nil {
		return err
	}
	a.redirector, err = redirect.New(ctx, redirect.Options{
		DB: a.storage.DB, Domains: a.domains, RedisURL: a.storage.redisURL, Clicks: a.countClicks(geography), Rechecks: a.rechecks, BaseURL: a.config.BaseURL,
		Limiter: a.limiter, Clients: a.clients, Reports: a.reports, BasicChecksOnly: !a.config.hasThreatSource(),
		CacheBytes: uint64(a.config.CacheMB) << 20, MaxStaleness: a.config.MaxStaleness, Log: a.log,
	})
	if err != nil {
		return err
	}
	a.handler = a.redirector.Handler(a.engine)
	a.loops = append(a.loops, a.redirector.Run)
	a.readiness = append(a.readiness, func(context.Context) error { return a.redirector.Ready() })
	return nil
}
