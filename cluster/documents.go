// Workers read files of documents themselves, so a collection in many files never passes through
// the driver. It reads and cuts only a file that is too large for one shard, or that workers cannot see.

package cluster

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"golang.org/x/sync/errgroup"

	"calque/documents"
	"calque/internal/files"
)

const (
	// gzipRatio is about how much text a compressed byte holds.
	gzipRatio = 3
	// largestWhole is the size, in shards, of the largest file that a worker reads itself.
	largestWhole = 16
	// lookupsAtOnce is how many objects are asked for their size at once.
	lookupsAtOnce = 32
)

// documentShard is some files, or some documents of a larger one.
type documentShard struct {
	Files     []documentFile
	Documents []documents.Document
}

type documentFile struct {
	Path string
	// Stamp changes with the file, and the shard's name with it. It is "" for a pipe.
	Stamp string
	size  int64
}

func (s documentShard) stream(ctx context.Context) documents.Stream {
	return func(visit func(documents.Document) error) error {
		for _, file := range s.Files {
			if err := reading(ctx, file.Path, func(local string) error { return documents.Each(local, visit) }); err != nil {
				return err
			}
		}
		for _, d := range s.Documents {
			if err := visit(d); err != nil {
				return err
			}
		}
		return nil
	}
}

// cutDocuments makes shards of the documents in some files.
func (d *driver) cutDocuments(ctx context.Context, all []documentFile, add func(documentShard) error) error {
	limit := d.shardSize(defaultShardBytes)
	whole := cutter[documentFile]{limit: limit, emit: func(held []documentFile) error { return add(documentShard{Files: held}) }}
	parts := cutter[documents.Document]{limit: limit, emit: func(held []documents.Document) error { return add(documentShard{Documents: held}) }}
	for _, file := range all {
		size := file.size
		if strings.HasSuffix(strings.ToLower(file.Path), ".gz") {
			size *= gzipRatio
		}
		var err error
		switch isWhole := file.Stamp != "" && size/largestWhole <= limit; {
		case isWhole && isObject(file.Path):
			err = whole.add(file, size)
		case isWhole && d.folder.isShared():
			if file.Path, err = filepath.Abs(file.Path); err == nil {
				err = whole.add(file, size)
			}
		default:
			err = documentShard{Files: []documentFile{file}}.stream(ctx)(func(document documents.Document) error {
				document.Place = files.Place{}
				return parts.add(document, int64(len(document.ID)+len(document.Text)))
			})
		}
		if err != nil {
			return err
		}
	}
	if err := whole.flush(); err != nil {
		return err
	}
	return parts.flush()
}

// filesAt lists the files of documents at a path.
func filesAt(ctx context.Context, path string) (all []documentFile, err error) {
	if isObject(path) {
		return objectFilesAt(ctx, path)
	} else if path == "-" {
		return []documentFile{{Path: path}}, nil
	}
	add := func(path, _ string) error {
		info, err := os.Stat(path)
		if err != nil {
			return files.Explain(path, err)
		}
		file := documentFile{Path: path}
		if info.Mode().IsRegular() {
			file.Stamp, file.size = stampOf(info.Size(), info.ModTime()), info.Size()
		}
		all = append(all, file)
		return nil
	}
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		err = documents.Files(path, add)
	} else {
		err = add(path, "")
	}
	return all, err
}

func objectFilesAt(ctx context.Context, path string) (all []documentFile, err error) {
	objects, err := objectsAt(ctx, path)
	if err != nil {
		return nil, err
	}
	for _, object := range objects {
		isHidden := strings.Contains("/"+strings.TrimPrefix(object, path), "/.")
		if object == path || documents.Reads(object) && !isHidden {
			all = append(all, documentFile{Path: object})
		}
	}
	return all, withStore(ctx, path, func(store filesystem.Interface) error {
		var lookups errgroup.Group
		lookups.SetLimit(lookupsAtOnce)
		for n := range all {
			file := &all[n]
			lookups.Go(func() (err error) {
				if file.size, err = store.Size(ctx, file.Path); err != nil {
					return err
				}
				modified, err := store.(filesystem.LastModifiedGetter).LastModified(ctx, file.Path)
				file.Stamp = stampOf(file.size, modified)
				return err
			})
		}
		return lookups.Wait()
	})
}
