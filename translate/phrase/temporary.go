package phrase

import (
	"context"
	"errors"
	"os"
)

// TrainTemporary returns a translator whose files last until it is closed.
func TrainTemporary(ctx context.Context, scan Scan, training Training) (*Translator, Report, error) {
	dir, err := os.MkdirTemp("", "calque-phrases-")
	if err != nil {
		return nil, Report{}, err
	}
	var t *Translator
	report, err := Train(ctx, scan, dir, training)
	if err == nil {
		t, err = Open(dir, Options{})
	}
	if err != nil {
		return nil, Report{}, errors.Join(err, os.RemoveAll(dir))
	}
	unmap := t.release
	t.release = func() error { return errors.Join(unmap(), os.RemoveAll(dir)) }
	return t, report, nil
}
