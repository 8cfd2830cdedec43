// Package browser walks Linkward's pages in headless Chromium.
package browser

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/chromedp"

	"linkward/e2e/harness"
)

// stop ends what chromium started.
var stop = func() {}

// Close ends Chromium, if any test needed it, and removes its files. Pass it to harness.Main.
func Close() { stop() }

// chromium starts the one browser that all tabs share.
var chromium = sync.OnceValues(func() (context.Context, error) {
	program, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		program, err = exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium-browser"))
	}
	if err != nil {
		return nil, fmt.Errorf("run `scripts/install.sh chromium`, or set CHROMIUM to the program: %w", err)
	}
	home, err := os.MkdirTemp("", "chromium")
	if err != nil {
		return nil, err
	}
	allocator, end := chromedp.NewExecAllocator(context.Background(), options(program, home)...)
	ctx, _ := chromedp.NewContext(allocator) // it ends with the allocator
	stop = func() {
		end()
		_ = os.RemoveAll(home)
	}
	// A deadline on ctx would bound the browser's whole life.
	defer time.AfterFunc(harness.Patience, end).Stop()
	return ctx, chromedp.Do(ctx)
})

// options adds to chromedp's, which already turn off the first-run dialog, sync and background networking.
func options(program, home string) []chromedp.ExecAllocatorOption {
	return append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(program),
		chromedp.Env("TMPDIR="+home, "XDG_CONFIG_HOME="+filepath.Join(home, "config"), "XDG_CACHE_HOME="+filepath.Join(home, "cache")),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-gpu", true),
		chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		// A proxy would resolve names in the browser's stead.
		chromedp.Flag("no-proxy-server", true),
		// Otherwise keys pressed before a page's first frame are dropped.
		chromedp.Flag("allow-pre-commit-input", true),
		// Each of the rest costs a process or a page that no test looks at.
		chromedp.Flag("disable-features", "PaintHolding,Translate,BackForwardCache,RenderDocument,SpareRendererForSitePerProcess,"+
			"AutofillServerCommunication,OptimizationHints,MediaRouter,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"),
	)
}
