package probe

import (
	"slices"
	"strings"
)

// maxScriptBytes is how much of each script is read.
const maxScriptBytes = 64 << 10

// code is the tokens that are still to be read.
type code []token

// scriptTargets returns the fixed URLs to which a script sends every visitor, in order. Whatever depends on
// a condition or an event is passed over: honest pages are full of that.
func scriptTargets(source string) (targets []string) {
	source = source[:min(len(source), maxScriptBytes)]
	if !strings.Contains(source, "location") {
		return nil
	}
	for rest := code(tokenize(source)); len(rest) > 0; {
		if body := rest; body.enterBlockThatRuns() {
			rest = body
			continue
		}
		if url := rest.navigation(); url != "" {
			targets = append(targets, url)
		}
		rest.skipStatement()
	}
	return targets
}

// take consumes the given tokens if they come next.
func (c *code) take(texts ...string) bool {
	if len(*c) < len(texts) || !slices.EqualFunc((*c)[:len(texts)], texts, func(t token, text string) bool { return t.text == text }) {
		return false
	}
	*c = (*c)[len(texts):]
	return true
}

func (c *code) takeKind(kind tokenKind) {
	if len(*c) > 0 && (*c)[0].kind == kind {
		*c = (*c)[1:]
	}
}

func (c *code) skipWindow() {
	for more := true; more; {
		more = c.take("window", ".") || c.take("document", ".") || c.take("top", ".") ||
			c.take("self", ".") || c.take("parent", ".") || c.take("globalThis", ".")
	}
}

// enterBlockThatRuns consumes the opening of a block that runs with no help from the visitor.
func (c *code) enterBlockThatRuns() bool {
	if c.take("try", "{") {
		return true
	}
	c.skipWindow()
	if !c.take("setTimeout", "(") && !c.take("onload", "=") && !c.take("(") {
		return false
	}
	if c.take("(", ")", "=>") {
		c.take("{")
		return true
	}
	if !c.take("function") {
		return false
	}
	c.takeKind(word)
	return c.take("(", ")", "{")
}

// navigation returns the URL to which the next statement navigates, or "".
func (c *code) navigation() string {
	rest := *c
	rest.skipWindow()
	if !rest.take("location", "=") && !rest.take("location", ".", "href", "=") &&
		!rest.take("location", ".", "replace", "(") && !rest.take("location", ".", "assign", "(") {
		return ""
	}
	var url strings.Builder
	for more := true; more; more = rest.take("+") {
		if len(rest) == 0 || rest[0].kind != literal {
			return ""
		}
		url.WriteString(rest[0].value())
		rest = rest[1:]
	}
	if len(rest) > 0 && rest[0].kind == punctuation && !strings.ContainsAny(rest[0].text, ";,)}") {
		return ""
	}
	return url.String()
}

// skipStatement consumes at least one token. After a return it skips the rest of the function.
func (c *code) skipStatement() {
	depth, guarded, returned := 0, false, false
	for i, t := range *c {
		if i > 0 && depth == 0 && !guarded && !returned && t.startsLine && t.kind == word && (*c)[i-1].endsValue() {
			*c = (*c)[i:]
			return
		}
		switch t.text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case "if", "else", "for", "while", "do":
			guarded = guarded || depth == 0
		case "return":
			returned = returned || depth == 0
		}
		if depth < 0 || depth == 0 && !returned && (t.text == ";" || t.text == "}") {
			*c = (*c)[i+1:]
			return
		}
	}
	*c = nil
}
