package cluster

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"calque/internal/cli"
	"calque/internal/files"
)

// withLocalCopies runs a command with copies, in dir, of the objects that it reads itself, and then
// uploads its output. Pools and the documents to count stay where they are, for the workers to read.
func withLocalCopies(cmd *cobra.Command, args []string, dir string, run runFunc) error {
	if err := os.RemoveAll(dir); err != nil {
		return files.Explain(dir, err)
	}
	defer os.RemoveAll(dir)
	output := cmd.Flags().Lookup("output").Value
	target := output.String()
	var names []string // each copy's path, then its object's
	copyOf := func(object string) (string, error) {
		relative := strings.Replace(object, "://", "/", 1)
		if !filepath.IsLocal(relative) {
			return "", files.Place{Path: object}.Errorf("rename it", "no file can have this name")
		}
		return filepath.Join(dir, relative), nil
	}
	localize := func(paths []string, isForWorkers bool) error {
		for n, path := range paths {
			switch {
			case !isObject(path):
				continue
			case cmd.Name() == "port":
				return cli.Usagef("a port keeps its record beside its files, so copy %s to this machine; only --work may be in a store", path)
			case target == path || strings.HasPrefix(strings.TrimSuffix(path, "/"), target+"/") && target != "":
				return cli.Usagef("the output %s would overwrite the input %s; give -o another path", target, path)
			case isForWorkers:
				continue
			}
			objects, err := objectsAt(cmd.Context(), path)
			if err != nil {
				return err
			}
			for _, object := range objects {
				local, err := copyOf(object)
				if err == nil {
					err = download(cmd.Context(), object, local)
				}
				if err != nil {
					return err
				}
			}
			if paths[n], err = copyOf(path); err != nil {
				return err
			}
			names = append(names, paths[n], path)
		}
		return nil
	}
	args = slices.Clone(args)
	err := localize(args, cmd.Name() == "count")
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if err != nil || !flag.Changed || flag.Name == "output" && cmd.Name() != "port" {
			return
		}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			paths := list.GetSlice()
			err = errors.Join(localize(paths, strings.HasPrefix(flag.Name, "pool-")), list.Replace(paths))
		} else if paths := []string{flag.Value.String()}; isObject(paths[0]) {
			err = errors.Join(localize(paths, false), flag.Value.Set(paths[0]))
		}
	})
	if err != nil {
		return err
	}
	err = writing(cmd.Context(), target, func(local string) error {
		if err := output.Set(local); err != nil {
			return err
		}
		return run(cmd, args)
	})
	if problem := new(files.Error); errors.As(err, &problem) {
		problem.Place.Path = strings.NewReplacer(names...).Replace(problem.Place.Path)
	}
	return err
}
