// The work folder holds sealed files of gob: a setup for each job, its shards, and their results. A
// setup or shard is named by the hash of its content, and a result by its setup and shard. So a name
// always means the same bytes, any step may be done twice, and several calls can share a folder.

package cluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"calque/internal/cli"
	"calque/internal/files"
)

var workSeal = files.Seal{Kind: "cluster-work", Version: 1, Remedy: "run the command again, with a --work that every worker can read and write"}

// folder is an absolute path, or a prefix in an object store.
type folder string

// openFolder returns the folder that the user named, or else the fallback.
func openFolder(path, fallback string) (folder, error) {
	switch {
	case isObject(path):
		return folder(strings.TrimSuffix(path, "/")), nil
	case strings.Contains(path, "://"):
		return "", cli.Usagef("--work is a folder, or a path that starts with gs:// or s3://, not %s", path)
	case path == "":
		path = fallback
	}
	absolute, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(absolute, 0o777)
	}
	return folder(absolute), files.Explain(path, err)
}

func (f folder) path(name string) string { return string(f) + "/" + name }

// isShared reports whether workers see the driver's files, as they see this folder.
func (f folder) isShared() bool { return !isObject(string(f)) }

func nameOf(content []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(content)) }

func resultName(setup, shard string) string { return setup + "-" + shard + ".result" }

// add writes a value under the hash of its content, and returns that.
func (f folder) add(ctx context.Context, extension string, value any) (string, error) {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(value); err != nil {
		return "", err
	}
	name := nameOf(content.Bytes())
	return name, f.seal(ctx, name+extension, func(w io.Writer) error { _, err := content.WriteTo(w); return err })
}

func (f folder) write(ctx context.Context, name string, value any) error {
	return f.seal(ctx, name, func(w io.Writer) error { return gob.NewEncoder(w).Encode(value) })
}

func (f folder) seal(ctx context.Context, name string, fill func(io.Writer) error) error {
	return writing(ctx, f.path(name), func(local string) error { return workSeal.Write(local, fill) })
}

// read decodes a file into value. With nil, it only checks that the file is whole.
func (f folder) read(ctx context.Context, name string, value any) error {
	return reading(ctx, f.path(name), func(local string) error {
		content, err := os.ReadFile(local)
		if os.IsNotExist(err) {
			return files.Place{Path: local}.Errorf(workSeal.Remedy, "the file is missing")
		} else if err != nil {
			return files.Explain(local, err)
		}
		payload, err := workSeal.Payload(local, content)
		if err != nil || value == nil {
			return err
		}
		return gob.NewDecoder(bytes.NewReader(payload)).Decode(value)
	})
}

// names returns those that start with a prefix.
func (f folder) names(ctx context.Context, prefix string) (map[string]bool, error) {
	names := map[string]bool{}
	if !f.isShared() {
		objects, err := objectsWithPrefix(ctx, f.path(prefix))
		for _, object := range objects {
			names[filepath.Base(object)] = true
		}
		return names, err
	}
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			names[entry.Name()] = true
		}
	}
	return names, files.Explain(string(f), err)
}
