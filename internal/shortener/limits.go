package shortener

import (
	"context"
	"strconv"
	"time"

	"linkward/internal/clientaddr"
	"linkward/internal/identity"
	"linkward/internal/policy"
	"linkward/internal/ratelimit"
)

// spend charges the caller for one new destination.
func (s *Service) spend(ctx context.Context, by Caller) error {
	if by.Account.IsAdmin() {
		return nil
	}
	network := clientaddr.Network(by.Addr).String()
	holder, whose := "account:"+strconv.FormatInt(by.Account.ID, 10), "new links for this account"
	tier, allowance := allowanceOf(by.Account, s.policies.Current())
	if by.Account.IsAnonymous() {
		holder, whose = "anonymous:"+network, "new links without an API key"
	}
	return s.limiter.Spend(ctx, 1,
		ratelimit.Bucket{Key: "create:minute:" + holder, Limit: allowance.PerMinute, Per: time.Minute, What: whose},
		ratelimit.Bucket{Key: "create:day:" + holder, Limit: allowance.PerDay, Per: day, What: whose},
		// Each tier has its own limit, so strangers behind an address cannot use up a trusted account's.
		ratelimit.Bucket{Key: "create:address:" + tier + ":" + network, Limit: allowance.PerAddressPerMinute, Per: time.Minute, What: "new links from this address"},
	)
}

func allowanceOf(account identity.Account, p *policy.Policy) (tier string, allowance policy.Allowance) {
	switch {
	case account.IsAnonymous():
		return "anonymous", p.Limits.Anonymous
	case account.IsTrusted():
		allowance = p.Limits.Trusted
	default:
		allowance = p.Limits.New
	}
	allowance = p.Standing.Adjust(allowance, account)
	if own := account.Limits.PerMinute; own != nil {
		// The limit per address would otherwise undercut what the admin has granted.
		allowance.PerMinute, allowance.PerAddressPerMinute = *own, 0
	}
	if own := account.Limits.PerDay; own != nil {
		allowance.PerDay = *own
	}
	return string(account.Trust), allowance
}
