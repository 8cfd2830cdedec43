package browser

import (
	"os"
	"path/filepath"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
)

// Download presses a link, and returns the text that the browser saves under the file name.
func (tab *Tab) Download(link, fileName string) string {
	tab.t.Helper()
	folder := tab.t.TempDir()
	tab.treatDownloads(cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	defer tab.treatDownloads(cdpbrowser.SetDownloadBehaviorParams{Behavior: "deny"})
	run[chromedp.Void](tab, "click", link)
	var saved []byte
	harness.Await(tab.t, "the download of "+fileName, func() bool {
		saved, _ = os.ReadFile(filepath.Join(folder, fileName)) // it gets this name once it is whole
		return len(saved) > 0
	})
	return string(saved)
}

func (tab *Tab) treatDownloads(params cdpbrowser.SetDownloadBehaviorParams) {
	params.BrowserContextID = chromedp.FromContext(tab.ctx).BrowserContextID
	_, err := chromedp.CallBrowser(tab.ctx, cdpbrowser.SetDownloadBehavior, params)
	require.NoError(tab.t, err)
}
