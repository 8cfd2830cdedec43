package moderation

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"linkward/internal/audit"
	"linkward/internal/evidence"
	"linkward/internal/identity"
	"linkward/internal/link"
	"linkward/internal/problem"
)

// Decision is why a moderator acts, and on what.
//
// A decision on a link that is over is recorded like any other and leaves it over. So a
// restriction is waiting if an expired link is revived, and deleting a link escapes no finding.
type Decision struct {
	Reason string
	// Revision is the one that the moderator reviewed. Zero means whichever is current.
	Revision int32
}

// Disable stops a link. It holds whatever the destination has become, so it ignores the revision:
// an owner cannot fend it off by editing.
func (s *Service) Disable(ctx context.Context, by identity.Account, target Target, decision Decision, category evidence.Category) (*link.Link, error) {
	return s.change(ctx, by, target, decision.Reason, func(l *link.Link, act audit.Act) error {
		if err := cmp.Or(decision.checkReason(), category.Check()); err != nil {
			return err
		}
		l.Disable(act, category)
		return nil
	})
}

// Warn puts a warning before a link, in place of every restriction that stood.
func (s *Service) Warn(ctx context.Context, by identity.Account, target Target, decision Decision, category evidence.Category) (*link.Link, error) {
	return s.change(ctx, by, target, decision.Reason, func(l *link.Link, act audit.Act) error {
		if err := cmp.Or(decision.checkReason(), category.Check(), decision.checkRevision(l)); err != nil {
			return err
		}
		if decision.Revision == 0 && l.EditedIntoDoubt() {
			return revisionChanged(fmt.Sprintf("The destination has changed since the link was restricted. Review it, and send revision %d.", l.Revision.Number))
		}
		l.Warn(act, category)
		return nil
	})
}

// Restore lifts every restriction, and counts as a clean verdict for the current destination.
func (s *Service) Restore(ctx context.Context, by identity.Account, target Target, decision Decision) (*link.Link, error) {
	return s.change(ctx, by, target, decision.Reason, func(l *link.Link, act audit.Act) error {
		if err := cmp.Or(decision.checkReason(), decision.checkRevision(l)); err != nil {
			return err
		}
		if decision.Revision == 0 && l.EditedIntoDoubt() {
			l.Reopen(act)
		} else {
			l.Restore(act)
		}
		return nil
	})
}

// Rescan has a link scanned again, ahead of the routine schedule.
func (s *Service) Rescan(ctx context.Context, by identity.Account, target Target) (*link.Link, error) {
	return s.change(ctx, by, target, "", func(l *link.Link, act audit.Act) error {
		if status := l.StatusAt(act.At); status.IsOver() {
			return problem.New(problem.Conflict, "link_over", fmt.Sprintf("This link is %s, so it is no longer scanned.", status))
		}
		l.RequestScan(act)
		return nil
	})
}

func (s *Service) change(ctx context.Context, by identity.Account, target Target, reason string, apply func(*link.Link, audit.Act) error) (*link.Link, error) {
	found, err := s.find(ctx, by, target)
	if err != nil {
		return nil, err
	}
	changed, err := s.db.ChangeLinks(ctx, []int64{found.ID}, func(l *link.Link) error {
		act := audit.Now(audit.ActorOf(by), strings.TrimSpace(reason))
		// Otherwise the record would put an expiry down to the moderator.
		l.NoticeExpiry(act.At)
		return apply(l, act)
	})
	if err != nil {
		return nil, err
	}
	return changed[0], nil
}

func (d Decision) checkReason() error {
	return problem.RequireText("reason", d.Reason, problem.MaxMessageBytes)
}

// checkRevision keeps an owner from swapping the destination between its review and the decision.
func (d Decision) checkRevision(l *link.Link) error {
	if d.Revision == 0 || d.Revision == l.Revision.Number {
		return nil
	}
	return revisionChanged(fmt.Sprintf("The link is at revision %d, not %d. Review its current destination.", l.Revision.Number, d.Revision))
}

func revisionChanged(detail string) error {
	return &problem.Error{Kind: problem.Conflict, Code: "revision_changed", Field: "revision", Detail: detail}
}
