package page

import (
	"net/http"

	"linkward/internal/destination"
	"linkward/internal/link"
)

// RevisionField is the form field that says which revision's warning the visitor saw.
const RevisionField = "revision"

type warning struct {
	*link.Target
	Notice link.Notice
	Host   string
	// UnicodeHost is empty unless the host is an international name.
	UnicodeHost string
}

// Warned shows the destination and the reason for doubting it, with a button that posts to the link.
func (r *Renderer) Warned(w http.ResponseWriter, target *link.Target, notice link.Notice) {
	shown := &warning{Target: target, Notice: notice}
	// Should the parser have grown stricter since the link was made, the whole URL is still shown.
	if url, err := destination.Parse(target.URL); err == nil {
		shown.Host = url.Host()
		if url.UnicodeHost() != shown.Host {
			shown.UnicodeHost = url.UnicodeHost()
		}
	}
	body := r.render(content{Tone: toneCaution, Title: "Take care with this link", Warning: shown})
	// No form-action: it would govern every redirect after the POST, the destination's own too.
	write(w, http.StatusOK, r.policy, body)
}
