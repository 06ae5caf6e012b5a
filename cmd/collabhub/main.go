// Command collabhub runs the hub, makes tokens for it, shows who is in it, and moves files and backups in and out.
package main

import (
	"runtime/debug"

	"github.com/alecthomas/kong"
)

type cli struct {
	Version kong.VersionFlag `help:"Print the version." env:"-"`

	Serve  serveCommand  `cmd:"" help:"Run the hub."`
	Token  tokenCommand  `cmd:"" help:"Print a token, or a sign-in link."`
	Import importCommand `cmd:"" help:"Make a new workbook of a CSV or XLSX file, on a running hub."`
	Export exportCommand `cmd:"" help:"Save a workbook or an article as a file, from a running hub."`

	Docs   docsCommand   `cmd:"" help:"List the documents that have members or locks."`
	Who    whoCommand    `cmd:"" help:"List who is in a document, or in all."`
	Locks  locksCommand  `cmd:"" help:"List the locks of a document, or of all."`
	Unlock unlockCommand `cmd:"" help:"Release other people's locks, and list them."`

	Backup  backupCommand  `cmd:"" help:"Save every document of a running hub in one file."`
	Restore restoreCommand `cmd:"" help:"Give a running hub the documents of a backup that it lacks."`
}

func main() {
	ctx := kong.Parse(&cli{},
		kong.Name("collabhub"),
		kong.Description("Presence, locks and ordered edits for documents that many people have open at once."),
		kong.DefaultEnvars("COLLABHUB"),
		kong.Vars{"version": "collabhub " + version()},
		defaultVars(),
	)
	ctx.FatalIfErrorf(ctx.Run())
}

// releaseVersion is set by the linker, in scripts/release and deploy/Dockerfile.
var releaseVersion string

func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
