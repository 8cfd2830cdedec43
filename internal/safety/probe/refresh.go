package probe

import "strings"

const htmlSpace = " \t\n\f\r"

// refreshTarget reads a Refresh header or a meta refresh by the HTML standard's rules.
// It returns "" for one that is malformed or only reloads the page.
func refreshTarget(value string) string {
	value = strings.TrimLeft(value, htmlSpace)
	rest := strings.TrimLeft(value, "0123456789.")
	if rest == value || rest == "" || !strings.ContainsAny(rest[:1], ";,"+htmlSpace) {
		return ""
	}
	rest = strings.TrimLeft(rest, htmlSpace)
	if strings.HasPrefix(rest, ";") || strings.HasPrefix(rest, ",") {
		rest = strings.TrimLeft(rest[1:], htmlSpace)
	}
	if len(rest) > 3 && strings.EqualFold(rest[:3], "url") {
		if target, named := strings.CutPrefix(strings.TrimLeft(rest[3:], htmlSpace), "="); named {
			rest = strings.TrimLeft(target, htmlSpace)
		}
	}
	if strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") {
		rest, _, _ = strings.Cut(rest[1:], rest[:1])
	}
	return strings.TrimRight(rest, htmlSpace)
}
