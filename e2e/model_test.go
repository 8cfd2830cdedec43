package e2e_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkward/e2e/harness"
	"linkward/internal/testenv/fakeurls"
)

// The steps share one model, because training is slow under the race detector.
func TestAModelFromTrainingToRollback(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write := func(name, text string) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		return filepath.Join(dir, name)
	}
	labelled, file := write("labelled.tsv", fakeurls.File()+"phish\tx\tftp://a.example\n"), filepath.Join(dir, "model")
	write("allow.txt", fakeurls.Phish(201))
	write("block.txt", "blocked.example")
	write("protected.txt", "zorqbank "+strings.Split(fakeurls.Phish(202), "/")[2])
	d := harness.Private(t, "POLICY_DIR="+dir, "INTERNAL_DESTINATIONS="+strings.Split(fakeurls.Phish(203), "/")[2])

	assert.Contains(t, d.Run("model", "train", "--from", labelled, "--out", file).Stderr, "too little data")
	assert.NoFileExists(t, file)
	trained := d.Run("model", "train", "--from", labelled, "--out", file, "--false-positive-rate", fakeurls.Rate)
	require.Zero(t, trained.ExitCode, trained.Stderr)
	assert.Contains(t, trained.Stdout, "110 phishing URLs")
	assert.Contains(t, trained.Stderr, "unusable URL: 1, the first on line 221")

	checkWithModel(t, d, file)
	assert.Contains(t, d.Run("check", "--model", labelled, "a.example").Stderr, "not a Linkward model")
	assert.NoDirExists(t, d.DataDir)
	promoteAndRollBack(t, file)
}

func checkWithModel(t *testing.T, d *harness.Deployment, file string) {
	t.Helper()
	result := d.Run("check", "--offline", "--json", "--model", file,
		fakeurls.Phish(200), fakeurls.Benign(5), fakeurls.Phish(201), fakeurls.Phish(202), fakeurls.Phish(203), "blocked.example")
	require.Zero(t, result.ExitCode, result.Stderr)
	var verdicts []string
	var scores []float64
	for line := range strings.Lines(result.Stdout) {
		var checked struct {
			Verdict string
			Score   float64
		}
		require.NoError(t, json.Unmarshal([]byte(line), &checked))
		verdicts, scores = append(verdicts, checked.Verdict), append(scores, checked.Score)
	}
	require.Equal(t, []string{"suspicious", "clean", "clean", "clean", "clean", "harmful"}, verdicts, result.Stdout)
	assert.IsIncreasing(t, []float64{0, scores[1], 0.5, scores[0], scores[5]})
	assert.Greater(t, min(scores[2], scores[3], scores[4]), 0.5, "clean only for being exempt")
	assert.Regexp(t, `The model scores the URL .* mostly for .*zorq`, result.Stdout)
}

func promoteAndRollBack(t *testing.T, file string) {
	t.Helper()
	d := harness.Shared(t)
	admin := d.Serve().Client(d.Account("admin"))
	const models, why = "/api/v1/admin/models", `{"reason": "The figures."}`
	get := func(path string) string { return admin.Do(http.MethodGet, path, nil).Body }
	post := func(path string) string { return admin.Do(http.MethodPost, models+path, []byte(why)).Body }
	create := func(n int) harness.Link {
		return admin.AwaitVerdict(admin.Create(harness.Draft{LongURL: fakeurls.Phish(n)}).Code)
	}
	rescan := func(l harness.Link, signal string) string {
		path := "/api/v1/moderation/urls/" + l.Code
		admin.Do(http.MethodPost, path+"/rescan", []byte(why))
		harness.Await(t, signal, func() bool { return strings.Contains(get(path), signal) })
		return admin.Get(l.Code).Status
	}

	assert.Contains(t, d.Run("model", "train").Stderr, "too little data")
	assert.Contains(t, d.Run("model", "promote").Stderr, "No model runs in shadow")
	assert.Contains(t, post("/7/promote"), "model_not_found")
	restoredEarly := admin.Restore(admin.Disable(create(300).Code).Code)

	require.Contains(t, d.Run("model", "add", file).Stdout, "Model 1 runs in shadow")
	shadowed := create(301)
	assert.Equal(t, "active", shadowed.Status)
	assert.Contains(t, get("/api/v1/moderation/urls/"+shadowed.Code), "Model 1, in shadow, scores")
	assert.Contains(t, d.Run("policy", "backtest", "--policy-dir", t.TempDir()).Stdout, "Shadow rule shadow_model matches 1,")

	require.JSONEq(t, `{"live": 1}`, post("/1/promote"))
	assert.Contains(t, post("/1/promote"), "model_already_live")
	warned, restored := create(302), create(303)
	assert.Equal(t, []string{"warned", "warned"}, []string{warned.Status, restored.Status})
	assert.Contains(t, get("/api/v1/moderation/queue"), warned.Code)
	admin.Restore(restored.Code)
	admin.CreateActive(fakeurls.Benign(5))

	d.Run("model", "add", file)
	assert.Regexp(t, `(?s)Model 1 scores.*Model 2, in shadow`, get("/api/v1/moderation/urls/"+create(304).Code))
	require.Equal(t, "Model 2 is live.\n", d.Run("model", "promote").Stdout)
	assert.Equal(t, "active", rescan(restored, "Model 2 scores"))
	assert.Equal(t, "active", rescan(restoredEarly, "Model 2 scores"))
	assert.Equal(t, "warned", rescan(shadowed, "Model 2 scores"))

	require.JSONEq(t, `{"live": 1}`, post("/rollback"))
	assert.Regexp(t, `2 +retired.*\n1 +live .*added from model`, d.Run("model", "list").Stdout)
	assert.Contains(t, get(models), `"false_positive_rate"`)
	require.Equal(t, "No model is live.\n", d.Run("model", "rollback").Stdout)
	admin.AwaitStatus(warned.Code, "active")
	admin.AwaitStatus(shadowed.Code, "active")
	assert.NotContains(t, get("/api/v1/moderation/queue"), warned.Code)
	assert.Contains(t, post("/rollback"), "no_live_model")

	record := get("/api/v1/moderation/audit?limit=100")
	for _, action := range []string{"model.added", "model.promoted", "model.rolled_back"} {
		assert.Equal(t, 2, strings.Count(record, `"`+action+`"`), action)
	}
}
