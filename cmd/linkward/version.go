package main

import (
	"errors"
	"fmt"
	"runtime/debug"
)

type versionCommand struct{}

func (versionCommand) Run() error {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return errors.New("this binary holds no build information")
	}
	_, err := fmt.Print(describeBuild(info))
	return err
}

// describeBuild reads what Go stamps into any build in a clone, so no linker flag is needed.
func describeBuild(info *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	commit := "unknown: built without git's information"
	if revision := settings["vcs.revision"]; revision != "" {
		commit = revision + " of " + settings["vcs.time"]
	}
	if settings["vcs.modified"] == "true" {
		commit += ", with uncommitted changes"
	}
	return fmt.Sprintf("linkward %s\ncommit %s\n%s %s/%s\n",
		info.Main.Version, commit, info.GoVersion, settings["GOOS"], settings["GOARCH"])
}
