// Package shortener is what owners do with their links: create, read, list, edit and delete them.
package shortener

import (
	"context"
	"net/netip"
	"time"

	"linkward/internal/destination"
	"linkward/internal/identity"
	"linkward/internal/link"
	"linkward/internal/policy"
	"linkward/internal/postgres"
	"linkward/internal/ratelimit"
)

// MaxWait bounds a wait for a verdict.
const MaxWait = 10 * time.Second

const (
	firstPoll   = 10 * time.Millisecond
	slowestPoll = 250 * time.Millisecond
)

// Options are what the service stands on.
type Options struct {
	DB           *postgres.DB
	Limiter      *ratelimit.Limiter
	Policies     *policy.Source
	Destinations destination.Rules
	Codes        *link.CodeGenerator
}

// Service acts on links for their owners. Another account's link does not exist for it.
type Service struct {
	db           *postgres.DB
	limiter      *ratelimit.Limiter
	policies     *policy.Source
	destinations destination.Rules
	codes        *link.CodeGenerator
}

// NewService returns the service.
func NewService(o Options) *Service {
	return &Service{db: o.DB, limiter: o.Limiter, policies: o.Policies, destinations: o.Destinations, codes: o.Codes}
}

// Caller is who asks, and from where.
type Caller struct {
	Account identity.Account
	Addr    netip.Addr
}

// Get returns one of the owner's links. The host is empty for the default domain.
func (s *Service) Get(ctx context.Context, owner identity.Account, host, code string) (*link.Link, error) {
	l, err := s.db.LinkByCode(ctx, host, code)
	if err != nil {
		return nil, err
	}
	if err := checkOwned(l, owner); err != nil {
		return nil, err
	}
	return l, nil
}

func checkOwned(l *link.Link, owner identity.Account) error {
	if !l.IsHeldBy(owner.ID) {
		return postgres.NoSuchLink()
	}
	return nil
}

// AwaitVerdict returns the link once it is no longer pending, or as it last stood when the wait ran
// out. It cannot fail, since the change that the caller waits on has been made either way.
func (s *Service) AwaitVerdict(ctx context.Context, l *link.Link, wait time.Duration) *link.Link {
	ctx, cancel := context.WithTimeout(ctx, min(wait, MaxWait))
	defer cancel()
	for pause := firstPoll; l.StatusAt(time.Now()) == link.Pending; pause = min(pause*3/2, slowestPoll) {
		select {
		case <-ctx.Done():
			return l
		case <-time.After(pause):
		}
		if latest, err := s.db.Links(ctx, []int64{l.ID}); err == nil && len(latest) == 1 {
			l = latest[0]
		}
	}
	return l
}
