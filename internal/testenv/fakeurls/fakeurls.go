// Package fakeurls invents two kinds of URL that a model can tell apart, and no built-in signal can.
package fakeurls

import (
	"fmt"
	"strings"
)

// Phish returns the nth URL of the kind labelled as phishing. Each has its own domain.
func Phish(n int) string {
	return fmt.Sprintf("https://zorq-%s.test/qux/zorq.php?k=%d", syllables(n), n)
}

// Benign returns the nth URL of the other kind.
func Benign(n int) string { return fmt.Sprintf("https://garden%s.example/notes/roses", syllables(n)) }

// Rate is a false-positive rate that File has enough rows to measure.
const Rate = "0.01"

// File returns a labelled file with the first 110 URLs of each kind.
func File() string {
	var rows strings.Builder
	for n := range 110 {
		fmt.Fprintf(&rows, "phish\tinvented\t%s\nbenign\tinvented\t%s\n", Phish(n), Benign(n))
	}
	return rows.String()
}

func syllables(n int) string {
	all := strings.Fields("ba ke li mo nu pa re si to vu")
	return all[n/100%10] + all[n/10%10] + all[n%10]
}
