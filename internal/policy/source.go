package policy

import "sync/atomic"

// Source holds the policy in force.
type Source struct {
	dir     string
	current atomic.Pointer[Policy]
}

// NewSource loads the policy, as Load does.
func NewSource(dir string) (*Source, error) {
	loaded, err := Load(dir)
	if err != nil {
		return nil, err
	}
	source := &Source{dir: dir}
	source.current.Store(loaded)
	return source, nil
}

// Current returns the policy. Use one value for the whole of a decision.
func (s *Source) Current() *Policy { return s.current.Load() }
