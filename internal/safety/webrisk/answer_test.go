package webrisk

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMatchIsKeptUntilItExpiresOrForTwentyMinutes(t *testing.T) {
	now := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	for expiry, want := range map[string]time.Duration{
		`, "expireTime": "2030-01-01T12:05:00.5Z"`: 5*time.Minute + 500*time.Millisecond,
		`, "expireTime": "2030-01-02T12:00:00Z"`:   20 * time.Minute,
		`, "expireTime": "2030-01-01T11:00:00Z"`:   0,
		``:                                         0,
	} {
		found, err := parseAnswer([]byte(`{"threat": {"threatTypes": ["NOVEL", "MALWARE"]`+expiry+`}}`), now)
		require.NoError(t, err)
		assert.Equal(t, "MALWARE", found.threat.name)
		assert.Equal(t, want, max(0, found.lifetime), expiry)
	}
}

func FuzzOnlyAnEmptyObjectIsAMiss(f *testing.F) {
	for _, body := range []string{
		"{}", "{ }\n", "", "null", "[]", `""`, "{}{}", "<html>", `{"error": {"code": 500}}`, `{"threats": []}`, `{"threat": null}`,
		`{"threat": {}}`, `{"threat": {"threatTypes": ["NOVEL"]}}`, `{"threat": {"threatTypes": "MALWARE"}}`,
	} {
		f.Add(body)
	}
	blanks := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "")
	f.Fuzz(func(t *testing.T, body string) {
		found, err := parseAnswer([]byte(body), time.Now())
		assert.Equal(t, blanks.Replace(body) == "{}", err == nil && found.threat == nil)
	})
}
