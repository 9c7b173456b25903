package hub

import (
	"os"
	"path/filepath"
	"strings"

	"calque/internal/files"
)

// Stored returns the size in bytes of each model in the cache, which other programs share.
func (c *Client) Stored() map[string]int64 {
	sizes := map[string]int64{}
	folders, _ := os.ReadDir(c.cacheDir)
	for _, folder := range folders {
		if name, isModel := strings.CutPrefix(folder.Name(), "models--"); isModel {
			sizes[strings.Replace(name, "--", "/", 1)] = files.FolderSize(filepath.Join(c.cacheDir, folder.Name(), "blobs"))
		}
	}
	return sizes
}

// Remove deletes a model from the cache.
func (c *Client) Remove(repo string) error {
	cache, err := c.cacheOf(repo, "config.json")
	if err != nil {
		return err
	}
	return files.Explain(cache.dir, os.RemoveAll(cache.dir))
}
