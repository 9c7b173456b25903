package hub

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"calque/internal/files"
	"calque/internal/testenv"
)

func TestCachedFilesNeedNoNetwork(t *testing.T) {
	m := newMockHub(t)
	for file, content := range m.commits[firstCommit] {
		if _, ok := newClient().Cached(model, file); ok {
			t.Errorf("%s is cached too early", file)
		}
		path := mustFetch(t, newClient(), file, content)
		expect(t, path, filepath.Join(os.Getenv("HF_HOME"), "hub/models--owner--model/snapshots", firstCommit, file))
		m.log("")
		cached, _ := newClient().Cached(model, file)
		expect(t, cached, mustFetch(t, newClient(), file, content))
		expect(t, m.log(""), "")
	}
	for _, requests := range []string{"hub HEAD absent", ""} {
		if _, err := newClient().Fetch(t.Context(), model, "absent"); !errors.Is(err, ErrNotFound) {
			t.Error(err)
		}
		expect(t, m.log(""), requests)
	}
}

func TestFilesComeFromOneCommit(t *testing.T) {
	m := newMockHub(t)
	mustFetch(t, newClient(), "config.json", "{}")
	m.main = secondCommit
	mustFetch(t, newClient(), "vocab.json", "first")
	mustFetch(t, newClient(), "empty", "")
	_, err := newClient().Fetch(t.Context(), model, "new.json")
	expectError(t, err, "new.json was not found in this model")

	delete(m.commits, firstCommit)
	dir := filepath.Join(os.Getenv("HF_HOME"), "hub", "models--owner--model")
	_, err = newClient().Fetch(t.Context(), model, "model.bin")
	expectError(t, err, "no longer has the version that is partly cached; delete "+dir)
	os.RemoveAll(dir)
	mustFetch(t, newClient(), "vocab.json", "second")
}

func TestErrors(t *testing.T) {
	for _, test := range []struct {
		setting, repo, file string
		sentinel            error
		want                string
	}{
		{"", model, "absent", ErrNotFound, "owner/model: absent was not found in this model; check that it is a translation model"},
		{"", "owner/typo", "a", ErrDenied, "(HTTP 401 Unauthorized); check the model's name, and if the model is private or gated, set HF_TOKEN"},
		{"HF_TOKEN=old", "owner/typo", "a", ErrDenied, "your token (HF_TOKEN, or the saved login) is valid"},
		{"HF_HUB_OFFLINE=1", model, "a", ErrOffline, "a is not in the cache, and Calque is offline; unset HF_HUB_OFFLINE"},
		{"TRANSFORMERS_OFFLINE=true", model, "a", ErrOffline, "unset TRANSFORMERS_OFFLINE"},
		{"HF_HUB_OFFLINE=0", model, "a", ErrNotFound, "not found"},
		{"HF_ENDPOINT=no-scheme", model, "a", nil, "HF_ENDPOINT is not a web address; unset it, or start it with https://"},
		{"HF_HUB_CACHE=hub.go", model, "config.json", nil, "or set HF_HOME to another folder"},
		{"", "../model", "a", nil, `"../model" is not a model name; write it as on the hub`},
		{"", model, "../a", nil, `"../a" is not the name of a file within a model`},
		{"", model, "/a", nil, "not the name of a file"},
		{"", model, "", nil, "not the name of a file"},
	} {
		t.Run(test.setting, func(t *testing.T) {
			m := newMockHub(t)
			if name, value, ok := strings.Cut(test.setting, "="); ok {
				t.Setenv(name, value)
			}
			_, err := newClient().Fetch(t.Context(), test.repo, test.file)
			expectError(t, err, test.want)
			for _, sentinel := range []error{ErrNotFound, ErrDenied, ErrOffline} {
				if errors.Is(err, sentinel) != (sentinel == test.sentinel) {
					t.Errorf("%v: wrong as to %q", err, sentinel)
				}
			}
			if test.sentinel == ErrOffline {
				expect(t, m.log(""), "")
			}
		})
	}
}

func TestNoNetworkIsNotRetried(t *testing.T) {
	newMockHub(t)
	c, dials := newClient(), 0
	c.transport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		dials++
		return nil, &net.OpError{Op: "dial", Err: errors.New("network is unreachable")}
	}}
	_, err := c.Fetch(t.Context(), model, "config.json")
	expectError(t, err, "seems offline (dial: network is unreachable); check the network, or give the path of a folder")
	if !errors.Is(err, ErrOffline) || dials != 1 {
		t.Errorf("%v after %d attempts", err, dials)
	}
}

func TestEnvironment(t *testing.T) {
	for settings, want := range map[string]string{
		"":                                     "~/.cache/huggingface/hub saved",
		"XDG_CACHE_HOME=~/x":                   "~/x/huggingface/hub ",
		"XDG_CACHE_HOME=~/x HF_HOME=~/h":       "~/h/hub moved",
		"HF_HOME=~/h HF_HUB_CACHE=~/c":         "~/c moved",
		"HF_TOKEN_PATH=~/h/token":              "~/.cache/huggingface/hub moved",
		"HF_TOKEN=set HF_TOKEN_PATH=~/h/token": "~/.cache/huggingface/hub set",
	} {
		t.Run(settings, func(t *testing.T) {
			clearEnvironment(t)
			home := t.TempDir()
			for setting := range strings.FieldsSeq(settings) {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
			t.Setenv("HOME", home)
			t.Setenv("USERPROFILE", home)
			files.WriteBytes(filepath.Join(home, ".cache/huggingface/token"), []byte("saved\n"))
			files.WriteBytes(filepath.Join(home, "h/token"), []byte("moved\r\n"))
			c := FromEnvironment()
			expect(t, filepath.ToSlash(strings.Replace(c.cacheDir, home, "~", 1))+" "+c.token, want)
		})
	}
}

func TestValidName(t *testing.T) {
	for want, names := range map[bool][]string{
		true:  {"Helsinki-NLP/opus-mt-en-fr", "t5-small", "a/b", "google/t5-v1_1-small", "a/v1.0"},
		false: {"", "/a", "a/", "a/b/c", "..", "./a", "a/..", "a..b", `a\b`, "C:a", "a--b", "a b", "a/b.git", "a\n", strings.Repeat("a", 97)},
	} {
		for _, name := range names {
			if ValidName(name) != want {
				t.Errorf("ValidName(%q) = %t", name, !want)
			}
		}
	}
}

func TestVerify(t *testing.T) {
	unsupported := func(_, _ string) error { return errors.ErrUnsupported }
	t.Cleanup(func() { symlink, hardLink = os.Symlink, os.Link })
	for _, symlink = range []func(_, _ string) error{os.Symlink, unsupported} {
		for file, content := range newMockHub(t).commits[firstCommit] {
			path := mustFetch(t, newClient(), file, content)
			expect(t, fmt.Sprint(Verify(path)), "<nil>")
			os.WriteFile(path, []byte(content+"!"), 0o666)
			expectError(t, Verify(path), path+": the cached file is damaged (it does not match its checksum); delete it")
			os.Remove(path)
			mustFetch(t, newClient(), file, content)
		}
	}
	hardLink = unsupported
	newMockHub(t)
	copied := mustFetch(t, newClient(), "model.bin", weights)
	expect(t, fmt.Sprint(Verify(copied), Verify("hub.go")), "<nil> <nil>")
	expectError(t, Verify("absent"), "check the path")
}

func TestSharesTheCacheWithPython(t *testing.T) {
	python, m := testenv.Python(t), newMockHub(t)
	run := func(script string) string {
		command := exec.Command(python, "-c", "from huggingface_hub import hf_hub_download, try_to_load_from_cache, scan_cache_dir, _CACHED_NO_EXIST\nrepo = '"+model+"'\n"+script)
		command.Env = append(os.Environ(), "HF_HUB_DISABLE_TELEMETRY=1", "HF_HUB_DISABLE_PROGRESS_BARS=1")
		command.Stderr = os.Stderr
		output, err := command.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(output))
	}
	for file, content := range m.commits[firstCommit] {
		mustFetch(t, newClient(), file, content)
	}
	newClient().Fetch(t.Context(), model, "absent")
	m.log("")
	expect(t, run(`
print(open(hf_hub_download(repo, "vocab.json", local_files_only=True)).read())
print(len(open(hf_hub_download(repo, "model.bin")).read()))
print(try_to_load_from_cache(repo, "absent") is _CACHED_NO_EXIST)
scan = scan_cache_dir()
print(scan.warnings, [r.nb_files for r in scan.repos])
`), "first\n1000000\nTrue\n[] [5]")
	expect(t, m.log("cdn GET"), "")

	t.Setenv("HF_HOME", t.TempDir())
	run(`
hf_hub_download(repo, "vocab.json"), hf_hub_download(repo, "model.bin")
try: hf_hub_download(repo, "absent")
except OSError: pass
`)
	m.log("")
	for _, file := range []string{"vocab.json", "model.bin"} {
		path := mustFetch(t, newClient(), file, m.commits[firstCommit][file])
		expect(t, fmt.Sprint(Verify(path)), "<nil>")
		os.WriteFile(path, nil, 0o666)
		expectError(t, Verify(path), "damaged")
	}
	_, err := newClient().Fetch(t.Context(), model, "absent")
	expectError(t, err, "not found")
	expect(t, m.log(""), "")
}
