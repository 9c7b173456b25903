package engines

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"calque/internal/files"
	"calque/translate/remote"
)

// Describe names the translators and lexicons for a port's record, with no path and no secret.
func (o Options) Describe() (described map[string]string, err error) {
	described = map[string]string{}
	for _, name := range o.Names {
		if remote.IsAddress(name) {
			name = fmt.Sprintf("server-%.4x", sha256.Sum256([]byte(name)))
		} else if paths, isMoses := mosesFiles(name); isMoses {
			// The files grow from one port to the next, which must then take up what the last left out.
			hash, err := hashLines(paths)
			if err != nil {
				return nil, err
			}
			name = "moses-" + hash
		}
		described["translator"] = strings.TrimSpace(described["translator"] + " " + filepath.Base(name))
	}
	if len(o.Lexicons) > 0 {
		described["lexicon"], err = hashLines(o.Lexicons)
	}
	if o.Float {
		described["float"] = "true"
	}
	return described, err
}

// hashLines leaves out the line endings, which Git may change.
func hashLines(paths []string) (string, error) {
	hash := sha256.New()
	for _, path := range paths {
		err := files.Lines(path, func(_ files.Place, line string) error {
			_, err := fmt.Fprintln(hash, line)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil)), nil
}
