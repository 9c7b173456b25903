// Calque's readers and writers take local paths, so an object is copied to or from a local file.

package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/gcs" // registers gs://
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/s3"  // registers s3://
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"calque/internal/files"
)

func isObject(path string) bool {
	return strings.HasPrefix(path, "gs://") || strings.HasPrefix(path, "s3://")
}

// withStore calls use with the client for an object's path.
func withStore(ctx context.Context, path string, use func(store filesystem.Interface) error) (err error) {
	defer func() {
		// Beam's clients panic at a bad configuration.
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
		if err != nil && !errors.As(err, new(*files.Error)) {
			err = files.Place{Path: path}.Errorf("check the path, and the credentials for its store", "%v", err)
		}
	}()
	store, err := filesystem.New(ctx, path)
	if err != nil {
		return err
	}
	defer store.Close()
	return use(store)
}

// download copies an object to a file, byte for byte.
func download(ctx context.Context, object, path string) error {
	return withStore(ctx, object, func(store filesystem.Interface) error {
		source, err := store.OpenRead(ctx, object)
		if err != nil {
			return err
		}
		defer source.Close()
		// Write would compress what goes to a name that ends in .gz.
		whole := files.TemporaryName(path)
		if err := files.Write(whole, func(w io.Writer) error { _, err := io.Copy(w, source); return err }); err != nil {
			return err
		}
		return files.Explain(path, os.Rename(whole, path))
	})
}

// upload copies a file to an object, whole or not at all.
func upload(ctx context.Context, path, object string) error {
	source, err := os.Open(path)
	if err != nil {
		return files.Explain(path, err)
	}
	defer source.Close()
	// Closing commits an object. Cancelling first drops it.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return withStore(ctx, object, func(store filesystem.Interface) error {
		target, err := store.OpenWrite(ctx, object)
		if err != nil {
			return err
		}
		if _, err := io.Copy(target, source); err != nil {
			cancel()
			target.Close()
			return err
		}
		return target.Close()
	})
}

// withTemporary calls use with an unused path that has the base name of path, and then removes it.
// An error about that file names path instead.
func withTemporary(path string, use func(local string) error) error {
	dir, err := os.MkdirTemp("", "calque-cluster-")
	if err != nil {
		return files.Explain(os.TempDir(), err)
	}
	defer os.RemoveAll(dir)
	local := filepath.Join(dir, filepath.Base(path))
	err = use(local)
	if problem := new(files.Error); errors.As(err, &problem) && problem.Place.Path == local {
		problem.Place.Path = path
	}
	return err
}

// reading calls read with a file, or with a copy of an object.
func reading(ctx context.Context, path string, read func(local string) error) error {
	if !isObject(path) {
		return read(path)
	}
	return withTemporary(path, func(local string) error {
		if err := download(ctx, path, local); err != nil {
			return err
		}
		return read(local)
	})
}

// writing calls write with a file, or with one that then becomes an object.
func writing(ctx context.Context, path string, write func(local string) error) error {
	if !isObject(path) {
		return write(path)
	}
	return withTemporary(path, func(local string) error {
		if err := write(local); err != nil {
			return err
		}
		return upload(ctx, local, path)
	})
}

// objectsAt returns the object of that path, or else all below it, in order.
func objectsAt(ctx context.Context, path string) ([]string, error) {
	objects, err := objectsWithPrefix(ctx, path)
	if err != nil {
		return nil, err
	}
	folder := strings.TrimSuffix(path, "/") + "/"
	if path != folder && slices.Contains(objects, path) {
		return []string{path}, nil
	}
	// Some tools mark a folder with an empty object.
	objects = slices.DeleteFunc(objects, func(object string) bool { return !strings.HasPrefix(object, folder) || strings.HasSuffix(object, "/") })
	if len(objects) == 0 {
		return nil, files.Place{Path: path}.Errorf("check the path", "no such object or folder")
	}
	return objects, nil
}

func objectsWithPrefix(ctx context.Context, prefix string) (objects []string, err error) {
	scheme, rest, _ := strings.Cut(prefix, "://")
	bucket, key, _ := strings.Cut(rest, "/")
	err = withStore(ctx, prefix, func(store filesystem.Interface) error {
		if scheme == "gs" {
			objects, err = store.List(ctx, "gs://"+bucket+"/"+key+"**")
			return err
		}
		// Beam's patterns for S3 cannot reach into subfolders.
		configuration, err := config.LoadDefaultConfig(ctx)
		if err != nil {
			return err
		}
		pages := s3.NewListObjectsV2Paginator(s3.NewFromConfig(configuration), &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: &key})
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return err
			}
			for _, object := range page.Contents {
				objects = append(objects, "s3://"+bucket+"/"+*object.Key)
			}
		}
		return nil
	})
	return objects, err
}
