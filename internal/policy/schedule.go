package policy

import (
	"errors"
	"fmt"
	"time"
)

// Schedule says when links are scanned again.
type Schedule struct {
	Rescans           []Step        `yaml:"rescans"`
	RetryAfterFailure time.Duration `yaml:"retry_after_failure"`
	UncheckedDeadline time.Duration `yaml:"unchecked_deadline"`
}

// Step is the interval for destinations up to some age. The last step has no age.
type Step struct {
	YoungerThan time.Duration `yaml:"younger_than"`
	Every       time.Duration `yaml:"every"`
}

// Interval returns the time until the next scan of a destination of the given age.
func (s Schedule) Interval(age time.Duration) time.Duration {
	last := len(s.Rescans) - 1
	for _, step := range s.Rescans[:last] {
		if age < step.YoungerThan {
			return step.Every
		}
	}
	return s.Rescans[last].Every
}

func (s *Schedule) validate() error {
	if len(s.Rescans) == 0 {
		return errors.New("rescans needs at least one step")
	}
	for i, step := range s.Rescans {
		if step.Every < time.Second {
			return fmt.Errorf("step %d of rescans: every must be at least 1s", i+1)
		}
		if isLast := i == len(s.Rescans)-1; isLast != (step.YoungerThan == 0) {
			return fmt.Errorf("step %d of rescans: every step but the last needs younger_than", i+1)
		}
	}
	if min(s.RetryAfterFailure, s.UncheckedDeadline) < time.Second {
		return errors.New("retry_after_failure and unchecked_deadline must each be at least 1s")
	}
	return nil
}
