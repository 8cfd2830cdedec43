// Package page renders what visitors see when they are not sent on.
package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"strconv"

	"linkward/internal/link"
)

var (
	//go:embed templates/*.html
	templates embed.FS
	//go:embed templates/style.css
	style string
	//go:embed templates/icon.svg
	icon []byte
)

// tone picks a page's colour and mark.
type tone string

const (
	toneNeutral tone = "neutral"
	toneWaiting tone = "waiting"
	toneCaution tone = "caution"
	toneDanger  tone = "danger"
)

// content is what the layout shows.
type content struct {
	Tone  tone
	Title string
	Text  []string
	// Code, if set, adds a way back to that short link.
	Code        string
	Warning     *warning
	Gate        *gate
	Preview     *Preview
	Report      *Report
	Attribution *link.Attribution
}

// Renderer writes pages. It is safe for concurrent use.
type Renderer struct {
	layout *template.Template
	// policy leaves out form-action, which does not fall back to default-src.
	policy string
	// The pages that never vary are rendered once, since scanners and outages bring them by the thousand.
	home, unknown, notYet, gone, pending, rechecking, unavailable []byte
}

// NewRenderer parses the embedded templates.
func NewRenderer() *Renderer {
	styleHash := sha256.Sum256([]byte(style))
	stylesheet := func() template.CSS { return template.CSS(style) } //nolint:gosec // our own embedded file
	r := &Renderer{
		layout: template.Must(template.New("layout.html").Funcs(template.FuncMap{"style": stylesheet, "spell": spell}).ParseFS(templates, "templates/*.html")),
		policy: "default-src 'none'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'; style-src 'sha256-" +
			base64.StdEncoding.EncodeToString(styleHash[:]) + "'",
	}
	r.renderFixed()
	return r
}

func (r *Renderer) render(page content) []byte {
	var body bytes.Buffer
	if err := r.layout.Execute(&body, page); err != nil {
		panic(err) // only a fault in an embedded template can cause it
	}
	return body.Bytes()
}

// send writes a page that has no form.
func (r *Renderer) send(w http.ResponseWriter, status int, body []byte) {
	write(w, status, r.policy+"; form-action 'none'", body)
}

// sendForm sets no form-action: it would govern every redirect after the POST, the destination's own too.
func (r *Renderer) sendForm(w http.ResponseWriter, status int, page content) {
	write(w, status, r.policy, r.render(page))
}

func write(w http.ResponseWriter, status int, policy string, body []byte) {
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("Content-Security-Policy", policy)
	header.Set("Cache-Control", "no-store")
	// Under no-referrer, a browser would post our own form with "Origin: null".
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Robots-Tag", "noindex, nofollow")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the visitor has left
}
