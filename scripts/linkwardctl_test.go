package scripts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Stand-ins play root and systemd, which a test cannot have.
func TestLinkwardctlLeavesADirectoryThatTheServiceCannotEnter(t *testing.T) {
	script, err := filepath.Abs("../deploy/debian/linkwardctl")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for mayEnter, want := range map[string]string{"true": dir, "false": "/"} {
		standIns := "id() { echo 0; }; runuser() { " + mayEnter + "; }; exec() { pwd; }; . \"$0\""
		command := exec.CommandContext(t.Context(), "bash", "-c", standIns, script, "doctor")
		command.Dir, command.Stderr = dir, os.Stderr
		if got, err := command.Output(); err != nil || string(got) != want+"\n" {
			t.Errorf("may enter: %s; started in %q (%v), want %q", mayEnter, got, err, want)
		}
	}
}
