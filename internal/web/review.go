// The review page's routes: a thin layer over package review, private to the page.

package web

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"calque/review"
)

const (
	// ReviewTimeout is ample for the longest job, which is reading a whole spreadsheet.
	ReviewTimeout = 5 * time.Minute
	maxSheetBytes = 128 << 20
	// itemsAtOnce is how many items of a group are looked through at a time.
	itemsAtOnce = 200
)

// groupRequest asks for the items that the page already shows, as they are now, and for more.
type groupRequest struct {
	ID      string   `json:"id"`
	Keys    []string `json:"keys"`
	More    int      `json:"more"`
	Pending bool     `json:"pending"` // whether only pending items count as more
}

type reviewServer struct{ *review.Review }

// ReviewHandler returns the review page and its routes.
func ReviewHandler(opened *review.Review) http.Handler {
	s, mux := reviewServer{opened}, pageMux("review.html")
	for name, handler := range map[string]http.Handler{
		"info":   reviewCall(func(struct{}) (review.Info, error) { return s.Info(), nil }),
		"page":   reviewCall(s.Page),
		"group":  reviewCall(s.group),
		"decide": reviewCall(s.Decide),
		"undo":   reviewCall(func(request struct{ Step string }) (review.Outcome, error) { return s.Undo(request.Step) }),
		"write":  reviewCall(func(struct{}) ([]string, error) { return s.WriteOutput() }),
		"try":    jsonHandler((&trial{review: opened}).parse),
	} {
		mux.Handle("POST /review/"+name, http.MaxBytesHandler(handler, DefaultLimits.BodyBytes))
	}
	mux.HandleFunc("GET /review/sheet", s.exportSheet)
	mux.Handle("PUT /review/sheet", http.MaxBytesHandler(jsonHandler(s.importSheet), maxSheetBytes))
	return mux
}

func reviewCall[Request, Answer any](work func(Request) (Answer, error)) http.Handler {
	return jsonHandler(func(_ *http.Request, request Request) (any, error) {
		answer, err := work(request)
		return answer, withStatus(err)
	})
}

func withStatus(err error) error {
	switch {
	case errors.Is(err, review.ErrConflict):
		return problem{http.StatusConflict, err}
	case errors.Is(err, review.ErrNotFound):
		return problem{http.StatusNotFound, err}
	case errors.Is(err, review.ErrInvalid):
		return problem{http.StatusUnprocessableEntity, err}
	}
	return err
}

func (s reviewServer) group(request groupRequest) (group review.Group, err error) {
	wanted := map[string]int{}
	for i, key := range request.Keys {
		wanted[key] = i
	}
	var kept, added []review.Item
	revision := ""
	for offset, limit := 0, min(len(wanted)+max(request.More, 1), itemsAtOnce); ; offset, limit = offset+limit, itemsAtOnce {
		if group, err = s.Group(request.ID, offset, limit); err != nil {
			return group, err
		}
		if offset == 0 {
			revision = group.Revision // the oldest, so that a change while paging is a conflict later
		}
		for _, item := range group.Items {
			if _, shown := wanted[item.Key]; shown {
				kept = append(kept, item)
			} else if len(added) < request.More && (!request.Pending || item.Status == review.Pending || item.Status == review.LeftOut) {
				added = append(added, item)
			}
		}
		if offset+limit >= group.Size || len(kept) == len(wanted) && len(added) >= request.More {
			break
		}
	}
	slices.SortFunc(kept, func(a, b review.Item) int { return wanted[a.Key] - wanted[b.Key] })
	group.Items, group.Revision = append(kept, added...), revision
	return group, nil
}

func (s reviewServer) exportSheet(w http.ResponseWriter, r *http.Request) {
	filter := r.URL.Query()
	query := review.Query{Search: filter.Get("search"), Intent: filter.Get("intent"), Slot: filter.Get("slot"), Status: review.Status(filter.Get("status"))}
	var sheet bytes.Buffer // so that a failure is not taken for a short sheet
	if err := s.WriteCSV(&sheet, query); err != nil {
		refuse(w, r, withStatus(err))
		return
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	io.Copy(w, &sheet)
}

func (s reviewServer) importSheet(r *http.Request, _ struct{}) (any, error) {
	sheet, err := readBody(r)
	if err != nil {
		return nil, err
	}
	imported, err := s.ReadCSV("the sheet", bytes.NewReader(sheet))
	return imported, withStatus(err)
}
