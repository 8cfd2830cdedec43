package probe

import (
	"strconv"
	"strings"
)

type tokenKind byte

const (
	punctuation tokenKind = iota
	word
	literal // a string whose value is known
	opaque  // a regular expression, or a template with substitutions
)

// token is a piece of JavaScript, as it was written.
type token struct {
	text       string
	kind       tokenKind
	startsLine bool
}

func (t token) endsValue() bool {
	return t.kind != punctuation && t.text != "return" || t.text == ")" || t.text == "]"
}

// tokenize splits a script just finely enough to tell code from strings and comments.
func tokenize(source string) (tokens []token) {
	var last token
	startsLine := true
	for source != "" {
		if size := gapSize(source, startsLine); size > 0 {
			startsLine = startsLine || strings.ContainsAny(source[:size], "\r\n")
			source = source[size:]
			continue
		}
		last = firstToken(source, last)
		last.startsLine, startsLine = startsLine, false
		tokens = append(tokens, last)
		source = source[len(last.text):]
	}
	return tokens
}

// gapSize measures the space or comment with which the source begins.
func gapSize(source string, startsLine bool) int {
	switch {
	case source[0] <= ' ':
		return 1
	case strings.HasPrefix(source, "//"), strings.HasPrefix(source, "<!--"), startsLine && strings.HasPrefix(source, "-->"):
		if end := strings.IndexAny(source, "\r\n"); end >= 0 {
			return end
		}
		return len(source)
	case strings.HasPrefix(source, "/*"):
		_, rest, _ := strings.Cut(source[2:], "*/")
		return len(source) - len(rest)
	}
	return 0
}

func firstToken(source string, previous token) token {
	switch first := source[0]; {
	case first == '"', first == '\'', first == '`', first == '/' && !previous.endsValue():
		text, closed := quoted(source)
		if !closed || first == '/' || first == '`' && strings.Contains(text, "${") {
			return token{text: text, kind: opaque}
		}
		return token{text: text, kind: literal}
	case strings.HasPrefix(source, "=>"):
		return token{text: "=>"}
	}
	if rest := strings.TrimLeftFunc(source, inWord); len(rest) < len(source) {
		return token{text: source[:len(source)-len(rest)], kind: word}
	}
	return token{text: source[:1]}
}

func inWord(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '_' || r == '$' || r > 0x7f
}

// quoted returns the source up to the match of its first character.
func quoted(source string) (text string, closed bool) {
	quote, inClass := source[0], false
	for i := 1; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case c == '\n' && quote != '`':
			return source[:i], false
		case quote == '/' && (c == '[' || c == ']'):
			inClass = c == '['
		case c == quote && !inClass:
			return source[:i+1], true
		}
	}
	return source, false
}

// value returns what a literal stands for.
func (t token) value() string {
	var value strings.Builder
	for rest := t.text[1 : len(t.text)-1]; rest != ""; {
		plain, escape, _ := strings.Cut(rest, `\`)
		value.WriteString(plain)
		if escape == "" {
			break
		}
		if r, _, tail, err := strconv.UnquoteChar(rest[len(plain):], 0); err == nil && escape[0] != 'a' && escape[0] != 'U' {
			value.WriteRune(r)
			rest = tail
		} else {
			value.WriteByte(escape[0])
			rest = escape[1:]
		}
	}
	return value.String()
}
