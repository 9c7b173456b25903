// Requests and answers are JSON. A handler is a function from one typed value to another, whose
// error is shown to the client with the status that it carries.

package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"reflect"
	"strings"
	"unicode/utf8"
)

// problem is an error with its HTTP status. Any other error is the server's own failure.
type problem struct {
	status int
	error
}

func problemf(status int, format string, args ...any) error {
	return problem{status, fmt.Errorf(format, args...)}
}

func invalidf(format string, args ...any) error {
	return problemf(http.StatusBadRequest, format, args...)
}

// refuse answers with an error, in Rasa's shape on Rasa's paths.
func refuse(w http.ResponseWriter, r *http.Request, err error) {
	p := problem{http.StatusInternalServerError, err}
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &p):
	case errors.As(err, &tooLarge):
		p = problem{http.StatusRequestEntityTooLarge, fmt.Errorf("the request is larger than the limit of %d bytes; split it", tooLarge.Limit)}
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		p = problem{http.StatusServiceUnavailable, errors.New("the request ran out of time; split it, or start the server with a longer --timeout")}
	}
	if p.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	var body any = map[string]string{"error": p.Error()}
	if isRasa(r) {
		body = newRasaError(p)
	}
	writeJSON(w, p.status, body)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.Encode(value) // it fails only if the client has gone
}

// readJSON refuses unknown fields, since a misspelled option would otherwise be ignored.
func readJSON(r *http.Request, into any) error {
	body, err := readBody(r)
	if err != nil {
		return err
	}
	if !utf8.Valid(body) {
		return invalidf("the request is not valid UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	if !isRasa(r) {
		decoder.DisallowUnknownFields()
	}
	var wrongType *json.UnmarshalTypeError
	switch err := decoder.Decode(into); {
	case errors.Is(err, io.EOF), errors.As(err, &wrongType) && wrongType.Field == "":
		return invalidf("the request must be a JSON object")
	case wrongType != nil:
		return invalidf("%q is a JSON %s; make it %s", wrongType.Field, wrongType.Value, kindNames[wrongType.Type.Kind()])
	case errors.Is(err, io.ErrUnexpectedEOF), errors.As(err, new(*json.SyntaxError)):
		return invalidf("the request is not valid JSON: %v", err)
	case err != nil:
		return invalidf("%s", strings.TrimPrefix(err.Error(), "json: "))
	case len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0:
		return invalidf("the request holds more than one JSON value; send one object")
	}
	return nil
}

var kindNames = map[reflect.Kind]string{
	reflect.String: "a string", reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Float64: "a number",
	reflect.Slice: "a list", reflect.Struct: "an object",
}

func readBody(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil && !errors.As(err, new(*http.MaxBytesError)) {
		err = invalidf("the request did not arrive whole")
	}
	return body, err
}

// jsonHandler reads the request of a POST, and answers with what work returns.
func jsonHandler[Request any](work func(*http.Request, Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		var answer any
		var err error
		if r.Method == http.MethodPost {
			err = readJSON(r, &request)
		}
		if err == nil {
			answer, err = work(r, request)
		}
		if err != nil {
			refuse(w, r, err)
			return
		}
		writeJSON(w, http.StatusOK, answer)
	}
}

// within returns an optional count, or its default. In JSON, 3.0 is as whole as 3.
func within(name string, given *float64, fallback, most int) (int, error) {
	if given == nil {
		return fallback, nil
	}
	if *given < 1 || *given > float64(most) || *given != math.Trunc(*given) {
		return 0, invalidf("%q is %v; use 1 to %d", name, *given, most)
	}
	return int(*given), nil
}
