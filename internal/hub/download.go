// A download appends to the blob's .incomplete file, asking only for the bytes that it lacks. The
// file takes the blob's name once its size and hash are right, so a blob is always whole.

package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// download fetches a blob. The caller holds its lock.
func (c *Client) download(ctx context.Context, remote remoteFile, file, blob string) error {
	if err := os.MkdirAll(filepath.Dir(blob), 0o777); err != nil {
		return err
	}
	partial := blob + ".incomplete"
	furthest := int64(0)
	err := c.retry(ctx, func() (advanced bool, err error) {
		size, err := c.resume(ctx, remote, file, partial)
		if err == nil {
			err = checkDigest(partial, remote.etag)
		}
		if err == errCorrupt {
			os.Remove(partial)
			return false, err
		}
		advanced, furthest = size > furthest, max(size, furthest)
		return advanced, err
	})
	if err != nil {
		return err
	}
	return os.Rename(partial, blob)
}

// resume appends the rest of the remote file to partial, and returns the size that it reached.
func (c *Client) resume(ctx context.Context, remote remoteFile, file, partial string) (int64, error) {
	out, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return 0, err
	}
	defer out.Close()
	size, err := out.Seek(0, io.SeekEnd)
	if err != nil || size == remote.size {
		return size, err
	}
	response, err := c.follow(ctx, http.MethodGet, remote.address, size, nil)
	if err != nil {
		return size, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK: // the whole file, whatever range was asked for
		size, err = out.Seek(0, io.SeekStart)
		if err := errors.Join(err, out.Truncate(0)); err != nil {
			return 0, err
		}
	case http.StatusPartialContent:
		if !strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", size)) {
			return size, errCorrupt
		}
	case http.StatusRequestedRangeNotSatisfiable:
		return size, errCorrupt
	default:
		return size, statusError(response.StatusCode)
	}
	buffer := make([]byte, 256<<10)
	for err == nil {
		if c.Progress != nil {
			c.Progress(file, size, remote.size)
		}
		var count int
		count, err = response.Body.Read(buffer)
		if size += int64(count); remote.size >= 0 && size > remote.size {
			return size, errCorrupt
		}
		if _, err := out.Write(buffer[:count]); err != nil {
			return size, err
		}
	}
	switch {
	case err != io.EOF:
		return size, err
	case size < remote.size:
		return size, io.ErrUnexpectedEOF
	case c.Progress != nil:
		c.Progress(file, size, size)
	}
	return size, errors.Join(out.Sync(), out.Close())
}
