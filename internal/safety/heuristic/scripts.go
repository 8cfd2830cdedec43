package heuristic

import (
	"strings"
	"unicode"

	"github.com/mtibben/confusables"
	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"
)

// latinLike are scripts with letters that pass for Latin ones. Chinese, Japanese and Korean names mix with Latin honestly.
var latinLike = []*unicode.RangeTable{unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Armenian, unicode.Cherokee}

// unlisted are look-alikes that Unicode's table maps to no ASCII letter.
var unlisted = strings.NewReplacer(
	"ӏ", "l", "к", "k", "κ", "k", "ĸ", "k", "м", "m", "т", "t", "τ", "t", "в", "b", "ь", "b",
	"н", "h", "п", "n", "η", "n", "ε", "e", "ш", "w", "ω", "w",
)

// displayed returns a host's labels as a browser may show them.
func displayed(labels string) string {
	shown, err := idna.Punycode.ToUnicode(labels)
	if err != nil {
		return labels
	}
	return shown
}

// inASCII replaces each character by the ASCII that it resembles, if any, and drops accents.
func inASCII(text string) string {
	var plain strings.Builder
	for _, r := range unlisted.Replace(norm.NFD.String(text)) {
		if r <= unicode.MaxASCII {
			plain.WriteRune(r)
			continue
		}
		for _, like := range confusables.Skeleton(string(r)) {
			if !unicode.Is(unicode.Mn, like) {
				plain.WriteRune(unicode.ToLower(like))
			}
		}
	}
	return plain.String()
}

// mixesScripts reports whether one word has letters of two scripts that look alike.
func mixesScripts(text string) bool {
	var seen *unicode.RangeTable
	for _, r := range text {
		if isSeparator(r) {
			seen = nil
		}
		for _, script := range latinLike {
			if !unicode.Is(script, r) {
				continue
			}
			if seen != nil && seen != script {
				return true
			}
			seen = script
		}
	}
	return false
}
