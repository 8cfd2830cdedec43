package browser

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/page"
	"github.com/stretchr/testify/require"
)

// A sheet cuts a page off at tallest, and leaves a gutter between its pictures.
const tallest, gutter = 1600, 16

// photograph writes NAME-light.png and NAME-dark.png of the desktop view, and NAME.png with desktop and phone in both.
func (tab *Tab) photograph(folder, name string) {
	tab.t.Helper()
	require.NoError(tab.t, os.MkdirAll(folder, 0o750))
	wide, narrow := tab.capture(desktop), tab.capture(phone)
	tab.resize(desktop)
	tab.save(filepath.Join(folder, name+"-light.png"), wide[light])
	tab.save(filepath.Join(folder, name+"-dark.png"), wide[dark])

	row := max(wide[light].Bounds().Dy(), narrow[light].Bounds().Dy()) + gutter
	column := int(desktop.width) + gutter
	sheet := image.NewRGBA(image.Rect(0, 0, column+int(phone.width), 2*row-gutter))
	draw.Draw(sheet, sheet.Bounds(), image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	for y, colours := range []scheme{light, dark} {
		for x, picture := range []image.Image{wide[colours], narrow[colours]} {
			draw.Draw(sheet, picture.Bounds().Add(image.Pt(x*column, y*row)), picture, image.Point{}, draw.Src)
		}
	}
	tab.save(filepath.Join(folder, name+".png"), sheet)
}

// capture stretches the screen to the page's height. It leaves the tab light.
func (tab *Tab) capture(on screen) map[scheme]image.Image {
	tab.t.Helper()
	tab.resize(on)
	tab.resize(screen{on.width, min(run[int64](tab, "height"), tallest)})
	pictures := map[scheme]image.Image{}
	for _, colours := range []scheme{dark, light} {
		tab.prefer(colours)
		shot := call(tab, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
		picture, err := png.Decode(bytes.NewReader(shot.Data))
		require.NoError(tab.t, err)
		pictures[colours] = picture
	}
	return pictures
}

func (tab *Tab) save(path string, picture image.Image) {
	tab.t.Helper()
	var encoded bytes.Buffer
	require.NoError(tab.t, png.Encode(&encoded, picture))
	require.NoError(tab.t, os.WriteFile(path, encoded.Bytes(), 0o600))
}
