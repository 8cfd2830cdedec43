package safety

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"linkward/internal/evidence"
	"linkward/internal/identity"
	"linkward/internal/link"
	"linkward/internal/policy"
	"linkward/internal/postgres"
)

// scan is one look at one revision of a link.
type scan struct {
	claim postgres.Claim
	// link is as it was when the scan began.
	link  *link.Link
	owner identity.Account

	findings evidence.Findings
	// review is a fresh look at the evidence for the link's restrictions, which may have left its chain.
	review       evidence.Findings
	reviewedURLs []string
}

func (s *scan) run(ctx context.Context, scanner *Scanner) {
	s.findings = scanner.Scan(ctx, s.link.Revision.URL)

	s.reviewedURLs = nil
	for _, restriction := range s.link.Restrictions {
		for _, signal := range restriction.Evidence {
			if !slices.Contains(s.reviewedURLs, signal.URL) {
				s.reviewedURLs = append(s.reviewedURLs, signal.URL)
			}
		}
	}
	if len(s.reviewedURLs) > 0 {
		s.review = scanner.Examine(ctx, s.reviewedURLs)
	}
}

func rerunAll(ctx context.Context, scanner *Scanner, scans []*scan) {
	var running sync.WaitGroup
	for _, s := range scans {
		running.Go(func() { s.run(ctx, scanner) })
	}
	running.Wait()
}

// judgement weighs the scan against the link as it is now: a moderator may have decided meanwhile.
func (s *scan) judgement(rules *policy.Policy, l *link.Link, now time.Time) link.Judgement {
	decide := func(signals []evidence.Signal) evidence.Verdict {
		return rules.Decide(policy.Facts{Signals: l.Uncleared(signals)})
	}
	judgement := link.Judgement{
		Findings: s.findings,
		Verdict:  decide(s.findings.Signals),
		Overdue:  s.owner.IsTrusted() && now.Sub(l.Revision.CreatedAt) >= rules.Schedule.UncheckedDeadline,
	}
	for _, restriction := range l.Restrictions {
		if restriction.Source != link.FromScanner || restriction.Rule == link.RuleUnchecked {
			continue
		}
		remaining, shrunk := s.remainingEvidence(restriction)
		reconsider := shrunk || restriction.PolicyHash != rules.Hash
		if reconsider && restriction.Severity.Exceeds(decide(remaining).Severity) {
			judgement.Withdrawn = append(judgement.Withdrawn, restriction.ID)
		}
	}
	return judgement
}

// remainingEvidence returns what still speaks for a restriction. A signal goes only when its own
// source was asked about its own URL, answered, and no longer gives it.
func (s *scan) remainingEvidence(restriction link.Restriction) (remaining []evidence.Signal, shrunk bool) {
	var urls []string
	for _, old := range restriction.Evidence {
		urls = append(urls, old.URL)
		repeated := func(fresh evidence.Signal) bool { return fresh.Fingerprint() == old.Fingerprint() }
		switch {
		case !s.review.Consulted(old.Source) || !slices.Contains(s.reviewedURLs, old.URL):
			remaining = append(remaining, old)
		case !slices.ContainsFunc(s.review.Signals, repeated):
			shrunk = true
		}
	}
	for _, fresh := range s.review.Signals {
		if slices.Contains(urls, fresh.URL) {
			remaining = append(remaining, fresh)
		}
	}
	return remaining, shrunk
}

// next says when the judged link is to be scanned again.
func (s *scan) next(schedule policy.Schedule, l *link.Link, now time.Time) postgres.NextScan {
	next := postgres.NextScan{Claim: s.claim}
	wait := schedule.RetryAfterFailure
	if s.findings.Complete() {
		wait = schedule.Interval(now.Sub(l.Revision.CreatedAt))
	}
	if l.Revision.Judged {
		next.Lane = link.LaneRescan
	}
	// Links that arrived together drift apart, and never past the stated interval.
	next.DueAt = now.Add(wait - rand.N(wait/10+1))
	return next
}
