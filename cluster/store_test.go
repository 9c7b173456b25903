package cluster

import (
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
)

// withBucket serves s3://test from memory, and keeps the client from looking anywhere else.
func withBucket(t *testing.T) {
	backend := s3mem.New()
	if err := backend.CreateBucket("test"); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(gofakes3.New(backend).Server())
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ENDPOINT_URL_S3": server.URL, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false", "AWS_REGION": "us-east-1",
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_SESSION_TOKEN": "", "AWS_PROFILE": "", "AWS_DEFAULTS_MODE": "standard",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
}

func TestObjectStore(t *testing.T) {
	withData(t)
	withBucket(t)
	write("broken/a.jsonl", []byte("{\"text\": \"Paris\"}\n{\"text\": \n"))
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return upload(t.Context(), path, "s3://test/"+filepath.ToSlash(path))
	})
	if err != nil {
		t.Fatal(err)
	}
	inStore := strings.NewReplacer(" pairs.", " s3://test/pairs.", " nlu.", " s3://test/nlu.", " base.", " s3://test/base.", " pool.", " s3://test/pool.", " dict.", " s3://test/dict.")
	for job, spread := range map[string][]string{
		selectJob: {inStore.Replace(selectJob)}, rankJob: {inStore.Replace(rankJob)}, countJob: {inStore.Replace(countJob), countJob},
	} {
		calque(t, 0, words("%s -o local", job)...)
		for _, spread := range spread {
			start(t, words("%s --shard-size 12kB --work s3://test/work -o s3://test/out", spread)...).ends(0)
			if err := download(t.Context(), "s3://test/out", "spread"); err != nil {
				t.Fatal(err)
			}
			wantEqual(t, "spread", "local")
		}
	}

	calque(t, 0, words(training)...)
	calque(t, 0, words("%s --lexicon dict.tsv -o local.jsonl", portJob)...)
	start(t, words("%s --lexicon dict.tsv --shard-size 3kB --work s3://test/work -o spread.jsonl", portJob)...).ends(0)
	wantEqual(t, "spread.jsonl", "local.jsonl")
	if copies := must(filepath.Glob(os.Getenv("CALQUE_CACHE") + "/cluster-files/*/model")); len(copies) != 1 {
		t.Errorf("the worker's copies of the model are %v", copies)
	}

	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"lexicon count s3://test/broken --lang en -o out", ": s3://test/broken/a.jsonl:2: not a document", 1},
		{"smt select pairs.tsv --domain s3://test/broken/a.jsonl -o out", ": s3://test/broken/a.jsonl:2:", 1},
		{"lexicon count s3://test/pool.e --lang en -o out", "s3://test/pool.e: no such object", 1},
		{countJob + " --work s3://absent/work -o out", "check the path, and the credentials", 1},
		{"smt select s3://test/pairs.tsv --domain nlu.jsonl -o s3://test/pairs.tsv", "would overwrite the input", 2},
		{portJob + " -o s3://test/fr.jsonl", "only --work may be in a store", 2},
	} {
		wantText(t, start(t, words("%s", c.args)...).ends(c.status), c.want)
	}
}
