package probe

import (
	"cmp"
	"io"
	"strings"

	"golang.org/x/net/html"
)

// document is what matters of an HTML page.
type document struct {
	base               string
	refreshes, scripts []string
	password           bool
}

// readDocument reads a page as a browser with scripts would. If reading fails, it returns what came before.
func readDocument(body io.Reader) (doc document) {
	tokens := html.NewTokenizer(body)
	for inScript := false; ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return doc
		}
		if inScript && kind == html.TextToken {
			doc.scripts = append(doc.scripts, scriptTargets(string(tokens.Text()))...)
		}
		inScript = false
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		switch name, _ := tokens.TagName(); string(name) {
		case "base":
			doc.base = cmp.Or(doc.base, attributes(tokens)["href"])
		case "meta":
			if attrs := attributes(tokens); strings.EqualFold(attrs["http-equiv"], "refresh") {
				doc.refreshes = append(doc.refreshes, refreshTarget(attrs["content"]))
			}
		case "input":
			doc.password = doc.password || strings.EqualFold(attributes(tokens)["type"], "password")
		case "script":
			inScript = runsInline(attributes(tokens))
		}
	}
}

// attributes returns those of the current tag. Of two with one name, the first counts.
func attributes(tokens *html.Tokenizer) map[string]string {
	attrs := map[string]string{}
	for more := true; more; {
		var name, value []byte
		name, value, more = tokens.TagAttr()
		if _, repeated := attrs[string(name)]; !repeated {
			attrs[string(name)] = string(value)
		}
	}
	return attrs
}

func runsInline(attrs map[string]string) bool {
	_, external := attrs["src"]
	_, forOldBrowsers := attrs["nomodule"]
	kind := strings.ToLower(strings.Trim(attrs["type"], htmlSpace))
	return !external && !forOldBrowsers && (kind == "" || kind == "module" ||
		strings.Contains(kind, "javascript") || strings.HasSuffix(kind, "ecmascript") || kind == "text/jscript" || kind == "text/livescript")
}
