// Package policies holds the built-in policy. Files in LINKWARD_POLICY_DIR replace or extend these.
package policies

import "embed"

// Files are the built-in policy files.
//
//go:embed *.txt *.yaml
var Files embed.FS
