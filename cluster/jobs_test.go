package cluster

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/internal/testmodel"
	"calque/translate"
)

func TestResultsEqualTheLocalCommands(t *testing.T) {
	withData(t)
	calque(t, 0, words(training)...)
	for _, c := range []struct {
		name, job, flags string
	}{
		{"moore-lewis", selectJob, "--shard-size 4kB --workers 3"},
		{"thesis", selectJob + " --method thesis", "--shard-size 10kB"},
		{"cover", rankJob, "--shard-size 5kB --workers 2"},
		{"cluster", rankJob + " --method cluster", "--shard-size 40kB"},
		{"count", countJob, "--shard-size 40kB"},
		{"count in groups", countJob, "--shard-size 3kB --workers 2"},
		{"port", portJob, "--shard-size 1kB --workers 2"},
		{"vote", portJob + " --method vote --lexicon dict.tsv", "--shard-size 3kB"},
		{"in the driver's process", selectJob, "--shard-size 10kB --environment_type LOOPBACK"},
		{"in a process that Prism starts", selectJob, "--shard-size 10kB --environment_type PROCESS"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			calque(t, 0, words("%s -o %s/local.jsonl", c.job, dir)...)
			start(t, words("%s %s --work %s/work -o %[3]s/spread.jsonl", c.job, c.flags, dir)...).ends(0)
			wantEqual(t, dir+"/spread.jsonl", dir+"/local.jsonl")
			if results := resultsIn(dir + "/work"); len(results) < 3 {
				t.Errorf("workers did only %d shards", len(results))
			}
		})
	}
}

func TestLocalCommandsTakeUpTheOutputs(t *testing.T) {
	withData(t)
	start(t, words("%s -o pool.scores", rankJob)...).ends(0)
	calque(t, 0, words("corpus improve %s --candidates 50 -o plain", pool)...)
	calque(t, 0, words("corpus improve %s --candidates 50 --pool-scores pool.scores -o scored", pool)...)
	wantEqual(t, "scored/source.jsonl", "plain/source.jsonl")

	start(t, words("lexicon count base.en.jsonl --lang en --shard-size 5kB -o en.counts")...).ends(0)
	start(t, words("lexicon count base.fr.jsonl --lang fr -o fr.counts")...).ends(0)
	calque(t, 0, words("lexicon mine %s --method standard -o plain.tsv", base)...)
	calque(t, 0, words("lexicon mine %s --method standard --counts en.counts --counts fr.counts -o counted.tsv", base)...)
	wantEqual(t, "counted.tsv", "plain.tsv")

	start(t, words("%s -o near.tsv.gz", selectJob)...).ends(0)
	calque(t, 0, words("smt train near.tsv.gz --to fr -o model")...)

	start(t, words("%s --shard-size 2kB -o fr.jsonl", portJob)...).ends(0)
	calque(t, 0, words("%s --check -o fr.jsonl", portJob)...)

	if left := must(filepath.Glob(os.Getenv("CALQUE_CACHE") + "/cluster/*/*")); len(left) > 0 {
		t.Errorf("calls that succeeded left %v", left)
	}
}

func TestNeuralAnswersJoinTheCache(t *testing.T) {
	model := testmodel.Marian(t)
	withData(t)
	write("nlu.jsonl", []byte(strings.Join(strings.SplitAfter(string(must(os.ReadFile("nlu.jsonl"))), "\n")[:80], "")))
	job := "port nlu.jsonl --to fr --translator " + model
	start(t, words("%s --shard-size 1kB --work work -o spread.jsonl", job)...).ends(0)
	cached := must(translate.CacheSize())
	calque(t, 0, words("%s -o cached.jsonl", job)...)
	if now := must(translate.CacheSize()); cached == 0 || now != cached || len(resultsIn("work")) < 2 {
		t.Errorf("%d shards filled the cache with %d bytes, and calque port took it to %d", len(resultsIn("work")), cached, now)
	}
	calque(t, 0, words("%s --fresh -o local.jsonl", job)...)
	wantEqual(t, "spread.jsonl", "local.jsonl")
}

func TestChangedInputIsNotAnsweredByOldResults(t *testing.T) {
	withData(t)
	for _, page := range []string{"Paris, France.", "Berlin and Munich, Germany."} {
		write("pool.en/page.md", []byte(page))
		calque(t, 0, words("%s -o local", countJob)...)
		start(t, words("%s --work work -o spread", countJob)...).ends(0)
		wantEqual(t, "spread", "local")
	}
}

func TestGroupsStayTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.Int64Range(1, 40).Draw(t, "limit")
		requests := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) translate.Request {
			return translate.Request{Text: rapid.StringMatching("x{0,5}").Draw(t, "text"), Group: rapid.StringMatching("[a-f]?").Draw(t, "group")}
		}), 0, 60).Draw(t, "requests")
		shards := byGroup(requests, limit)
		if all := slices.Concat(shards...); len(all) != len(requests) || len(slices.Compact(slices.Sorted(slices.Values(all)))) != len(all) {
			t.Fatalf("%v is not each of %d requests once", shards, len(requests))
		}
		sizes, homes := map[string]int64{}, map[string][]int{}
		for n, shard := range shards {
			var size int64
			for _, index := range shard {
				r := requests[index]
				size, sizes[r.Group], homes[r.Group] = size+int64(len(r.Text)), sizes[r.Group]+int64(len(r.Text)), append(homes[r.Group], n)
			}
			if size > 2*limit+5 || size < limit && n < len(shards)-1 {
				t.Fatalf("shard %d has %d bytes", n, size)
			}
		}
		for group, home := range homes {
			if sizes[group] < limit && len(slices.Compact(home)) > 1 {
				t.Fatalf("the group %q of %d bytes is in several shards", group, sizes[group])
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	withData(t)
	write("broken/a.jsonl", []byte("{\"text\": \"Paris\"}\n{\"text\": \n"))
	write("empty/a.txt", nil)
	write("kept", []byte("kept"))
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"lexicon count broken --lang en", "a.jsonl:2: not a document", 1},
		{"lexicon count absent --lang en", "absent: no such file", 1},
		{"lexicon count empty --lang en", "no words to count", 1},
		{"corpus rank " + base + " --pool-source pool.fr", "should be in English, but these documents are in French", 1},
		{"corpus rank " + base + " --pool-source empty", "its documents hold no words", 1},
		{"corpus rank " + base + " --pool-source -", "not standard input", 2},
		{"port nlu.jsonl --to fr --translator moses:pairs.tsv,dict.tsv --fresh --format jsonl", "use calque port", 2},
		{countJob + " --workers 0", "--workers goes from 1", 2},
		{countJob + " --shard-size 2", "from 1kB to 1GB", 2},
		{countJob + " --runner hadoop", "choose among prism, flink", 2},
		{countJob + " --runner flink", "with --work", 2},
		{countJob + " --runner FlinkRunner --work work", "with --endpoint", 2},
		{countJob + " --runner spark --work work --workers 2", "--parallelism", 2},
		{countJob + " --work hdfs://work", "gs:// or s3://", 2},
		{countJob + " --work kept/work", "not a directory", 1},
	} {
		messages := start(t, words("%s -o kept", c.args)...).ends(c.status)
		if wantText(t, messages, c.want); strings.Contains(messages, "again:") || strings.Count(messages, "\n") > 2 {
			t.Errorf("%s: more than one message:\n%s", c.args, messages)
		}
		if got := string(must(os.ReadFile("kept"))); got != "kept" {
			t.Fatalf("%s: the output became %q", c.args, got)
		}
	}
}
