package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cel.dev/cel-go/cel"
	"go.yaml.in/yaml/v3"

	"linkward/internal/evidence"
	"linkward/internal/link"
)

const (
	rulesFile = "rules.yaml"
	// categoryOfEvidence gives a verdict the category of the signals that it rests on.
	categoryOfEvidence = "evidence"
	maxReasonBytes     = 500
)

var (
	ruleName    = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`)
	yamlLine    = regexp.MustCompile(`^(?:yaml: )?line (\d+): (.*)`)
	yamlUnknown = regexp.MustCompile(`^field (.*) not found in type .*`)
)

// rule is a rule that is ready to run. Of evidence and when, one may be nil.
type rule struct {
	name, file     string
	evidence, when cel.Program
	severity       evidence.Severity
	category       evidence.Category
	reason         string
	shadow         bool
	examples       []example
}

// ruleText is a rule as it is written.
type ruleText struct {
	Name     scalar `yaml:"name"`
	Evidence scalar `yaml:"evidence"`
	When     scalar `yaml:"when"`
	Verdict  scalar `yaml:"verdict"`
	Category scalar `yaml:"category"`
	Reason   scalar `yaml:"reason"`
	Shadow   bool   `yaml:"shadow"`
	Examples struct {
		Matches []exampleText `yaml:"matches"`
		Ignores []exampleText `yaml:"ignores"`
	} `yaml:"examples"`
}

// scalar is a YAML value that remembers its place. Its line is zero if it was left out.
type scalar struct {
	text  string
	line  int
	style yaml.Style
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *scalar) UnmarshalYAML(node *yaml.Node) error {
	// YAML would drop the first word of !account.anonymous && x, and so change the rule's meaning.
	if node.Style&yaml.TaggedStyle != 0 {
		return mistake{node.Line, "YAML reads a leading ! as a tag; put the value in quotes"}
	}
	s.line, s.style = node.Line, node.Style
	return node.Decode(&s.text)
}

// mistake is an error at a line of a file.
type mistake struct {
	line   int
	detail string
}

func (m mistake) Error() string { return fmt.Sprintf("%d: %s", m.line, m.detail) }

func (f files) rules(into *[]rule) error {
	scopes, err := newScopes()
	if err != nil {
		return err
	}
	var mistakes []error
	taken := []string{link.RuleUnchecked}
	for i, part := range f[rulesFile] {
		texts, err := decodeRules(part.text)
		if err == nil && i == 0 && len(texts) == 0 {
			err = mistake{1, "the file has no rules; remove it to get the built-in ones"}
		}
		if err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s:%w", part.name, err))
		}
		for _, text := range texts {
			compiled, err := text.compile(scopes, taken)
			if err != nil {
				mistakes = append(mistakes, fmt.Errorf("%s:%w", part.name, err))
			}
			compiled.file = part.name
			*into, taken = append(*into, compiled), append(taken, text.Name.text)
		}
	}
	return errors.Join(mistakes...)
}

func decodeRules(text string) (texts []ruleText, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	for {
		var document []ruleText
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return texts, nil
		} else if err != nil {
			return nil, yamlMistake(err)
		}
		texts = append(texts, document...)
	}
}

// yamlMistake finds the line in the library's message, which leaves it out for the first.
func yamlMistake(err error) mistake {
	if own, isOwn := errors.AsType[mistake](err); isOwn {
		return own
	}
	found := mistake{1, err.Error()}
	if wrong, isTyped := errors.AsType[*yaml.TypeError](err); isTyped {
		found.detail = wrong.Errors[0]
	}
	if parts := yamlLine.FindStringSubmatch(found.detail); parts != nil {
		found.line, _ = strconv.Atoi(parts[1]) // the pattern admits only digits
		found.detail = yamlUnknown.ReplaceAllString(parts[2], "unknown field $1")
	}
	if strings.HasSuffix(found.detail, "into []policy.ruleText") {
		found.detail = `the file is a list of rules, each beginning with "- name:"`
	}
	return found
}

func (t ruleText) compile(scopes scopes, taken []string) (r rule, err error) {
	r = rule{
		name: t.Name.text, severity: evidence.Severity(t.Verdict.text), category: evidence.Category(t.Category.text),
		reason: strings.Join(strings.Fields(t.Reason.text), " "), shadow: t.Shadow,
	}
	start := cmp.Or(t.Name.line, t.Evidence.line, t.When.line, t.Verdict.line, t.Category.line, t.Reason.line, 1)
	wrong := func(field scalar, detail string) error { return mistake{cmp.Or(field.line, start), detail} }
	switch {
	case !ruleName.MatchString(r.name):
		return r, wrong(t.Name, "a rule needs a name of up to 64 small letters, digits, - and _")
	case slices.Contains(taken, r.name):
		return r, wrong(t.Name, "the name "+r.name+" is taken")
	case r.severity != evidence.Suspicious && r.severity != evidence.Harmful:
		return r, wrong(t.Verdict, "verdict must be suspicious or harmful")
	case r.category != categoryOfEvidence && r.category.Check() != nil:
		return r, wrong(t.Category, fmt.Sprintf("category must be %s or one of %v", categoryOfEvidence, evidence.Categories()))
	case r.reason == "" || len(r.reason) > maxReasonBytes || strings.ContainsRune(r.reason, 0):
		return r, wrong(t.Reason, fmt.Sprintf("a rule needs a reason: text of up to %d bytes", maxReasonBytes))
	case t.Evidence.line == 0 && t.When.line == 0:
		return r, wrong(t.Name, "a rule needs evidence, when, or both")
	case t.Evidence.line == 0 && r.category == categoryOfEvidence:
		return r, wrong(t.Category, "the rule picks no evidence to take a category from")
	}

	whenScope := scopes.whenAlone
	if t.Evidence.line != 0 {
		if r.evidence, err = compile(scopes.evidence, t.Evidence); err != nil {
			return r, err
		}
		whenScope = scopes.when
	}
	if t.When.line != 0 {
		if r.when, err = compile(whenScope, t.When); err != nil {
			if t.Evidence.line == 0 && strings.Contains(err.Error(), "reference to 'signal") {
				err = fmt.Errorf("%w; when sees only the signals that the rule's evidence picks, so add that", err)
			}
			return r, err
		}
	}
	for i, text := range slices.Concat(t.Examples.Matches, t.Examples.Ignores) {
		example, err := text.example(i < len(t.Examples.Matches))
		if err != nil {
			return r, wrong(text.About, err.Error())
		}
		r.examples = append(r.examples, example)
	}
	return r, nil
}
