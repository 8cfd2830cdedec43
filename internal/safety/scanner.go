package safety

import (
	"context"
	"sync"
	"time"

	"linkward/internal/evidence"
	"linkward/internal/urlkey"
)

// checkTimeout keeps a scan well inside its lease.
const checkTimeout = 5 * time.Second

// Scanner runs every check on a destination. It needs no database.
type Scanner struct {
	checks []Check
}

// NewScanner returns a scanner that reports on its checks in the order given.
func NewScanner(checks ...Check) *Scanner { return &Scanner{checks: checks} }

// Scan examines a destination.
func (s *Scanner) Scan(ctx context.Context, url string) evidence.Findings {
	findings := s.Examine(ctx, []string{url})
	findings.Hops = []evidence.Hop{{URL: url, Via: evidence.ViaDestination}}
	return findings
}

// Examine puts URLs before all checks at once, so that a slow one delays no other.
func (s *Scanner) Examine(ctx context.Context, urls []string) evidence.Findings {
	var subject Subject
	for _, url := range urls {
		subject.Targets = append(subject.Targets, Target{URL: url, Candidates: urlkey.Candidates(url)})
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()

	signals, errs := make([][]evidence.Signal, len(s.checks)), make([]error, len(s.checks))
	var running sync.WaitGroup
	for i, check := range s.checks {
		running.Go(func() { signals[i], errs[i] = check.Examine(ctx, subject) })
	}
	running.Wait()

	findings := evidence.Findings{At: time.Now().UTC()}
	for i, check := range s.checks {
		findings.Signals = append(findings.Signals, signals[i]...)
		if errs[i] != nil {
			findings.Failures = append(findings.Failures, evidence.Failure{Source: check.Source(), Cause: errs[i].Error()})
		} else {
			findings.Checks = append(findings.Checks, check.Source())
		}
	}
	return findings
}
