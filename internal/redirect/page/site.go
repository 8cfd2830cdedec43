package page

import "net/http"

// robots lets crawlers follow short links: apps that show previews obey it too.
const robots = "User-agent: *\nDisallow: /api/\nDisallow: /app/\n"

// IsSiteFile reports whether the path is of a file that Site serves on every domain.
func IsSiteFile(path string) bool {
	return path == "robots.txt" || path == "favicon.ico" || path == "favicon.svg"
}

// Site answers a path that holds no code. The path has no leading slash.
func (r *Renderer) Site(w http.ResponseWriter, path string) {
	switch path {
	case "":
		r.send(w, http.StatusOK, r.home)
	case "robots.txt":
		sendFile(w, "text/plain; charset=utf-8", []byte(robots))
	case "favicon.ico", "favicon.svg":
		sendFile(w, "image/svg+xml", icon)
	default:
		r.Unknown(w)
	}
}

func sendFile(w http.ResponseWriter, contentType string, body []byte) {
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Cache-Control", "public, max-age=86400")
	header.Set("X-Content-Type-Options", "nosniff")
	_, _ = w.Write(body) // the visitor has left
}
