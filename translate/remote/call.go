// A call is tried again after a broken connection, a time-out, or a status that means "not now".
// The wait doubles each time, unless Retry-After asks for longer. Redirects are never followed.

package remote

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode"
)

const (
	tries        = 6
	firstWait    = time.Second
	longestWait  = 2 * time.Minute
	maxReply     = 4 << 20
	quotedLength = 300
)

// statusError is a reply other than 200.
type statusError struct {
	status     int
	retryAfter time.Duration
	message    string
}

func (e *statusError) Error() string { return e.message }

var errTooLarge = fmt.Errorf("the reply is over the limit of %d MB", maxReply>>20)

// call sends body as JSON, or a GET if it is nil, and decodes the reply into result.
func (t *Translator) call(ctx context.Context, path string, body, result any) error {
	for try := 1; ; try++ {
		reply, err := t.send(ctx, path, body)
		if err == nil {
			if json.Unmarshal(reply, result) != nil {
				return fmt.Errorf("%s did not answer as an OpenAI-compatible server does, but: %s; check the address", t.base, t.quote(string(reply)))
			}
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		wait := firstWait << (try - 1)
		wait += rand.N(wait / 2)
		var refusal *statusError
		var untrusted *tls.CertificateVerificationError
		switch {
		case errors.As(err, &refusal):
			if !isPassing(refusal.status) {
				return fmt.Errorf("%s: %w", t.base, err)
			} else if refusal.retryAfter > longestWait {
				return fmt.Errorf("%s: %w; it asks for a wait of %s, so run again later", t.base, err, refusal.retryAfter.Round(time.Second))
			}
			wait = max(wait, refusal.retryAfter)
		case errors.Is(err, syscall.ECONNREFUSED) && !t.hasAnswered.Load():
			return fmt.Errorf("nothing listens at %s; start the server, or check the address", t.base)
		case errors.Is(err, errTooLarge), errors.As(err, &untrusted), errors.Is(err, http.ErrSchemeMismatch):
			return fmt.Errorf("%s: %w", t.base, err)
		case errors.Is(err, context.DeadlineExceeded):
			err = fmt.Errorf("no answer in %s; raise %s if the model is that slow", t.client.Timeout, timeoutVariable)
		default:
			err = errors.New(t.quote(err.Error()))
		}
		if try == tries {
			return fmt.Errorf("%s failed %d times: %w", t.base, tries, err)
		}
		if err := t.sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func isPassing(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= 500 && status != http.StatusNotImplemented
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (t *Translator) send(ctx context.Context, path string, body any) ([]byte, error) {
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		content, _ = json.Marshal(body)
	}
	request, err := http.NewRequestWithContext(ctx, method, t.base+path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if t.key != "" {
		request.Header.Set("Authorization", "Bearer "+t.key)
	}
	response, err := t.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	t.hasAnswered.Store(true)
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	switch {
	case err != nil:
		return nil, err
	case len(reply) > maxReply:
		return nil, errTooLarge
	case response.StatusCode != http.StatusOK:
		return nil, t.refusal(response, reply)
	}
	return reply, nil
}

func (t *Translator) refusal(response *http.Response, reply []byte) error {
	e := &statusError{status: response.StatusCode, message: strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", http.StatusText(response.StatusCode)))}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32); err == nil {
		e.retryAfter = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(response.Header.Get("Retry-After")); err == nil {
		e.retryAfter = time.Until(date)
	}
	var explained struct{ Error struct{ Message string } }
	if json.Unmarshal(reply, &explained) != nil || explained.Error.Message == "" {
		explained.Error.Message = string(reply)
	}
	switch said := t.quote(explained.Error.Message); {
	case e.status == http.StatusUnauthorized || e.status == http.StatusForbidden:
		// Servers repeat a part of the key that they refuse, so their words are left out.
		e.message += "; " + t.keyAdvice()
	case e.status/100 == 3:
		e.message += "; redirects are not followed, so give the final address"
	case e.status == http.StatusNotFound:
		e.message += ": " + said + "; check the model's name, and that the address is like " + exampleAddress
	case said != "":
		e.message += ": " + said
	}
	return e
}

// quote makes a server's words fit to print: short, on one line, and without the key.
func (t *Translator) quote(said string) string {
	if t.key != "" {
		said = strings.ReplaceAll(said, t.key, "[key]")
	}
	return fmt.Sprintf("%.*s", quotedLength, strings.Join(strings.FieldsFunc(said, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
}
