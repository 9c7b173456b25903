package web

import (
	"errors"
	"net/http"

	"calque/search"
)

const defaultHits = 10

type searchRequest struct {
	Query   *string  `json:"query"`
	Top     *float64 `json:"top"`
	Explain bool     `json:"explain"`
}

func (a *API) search(r *http.Request, request searchRequest) (any, error) {
	if request.Query == nil {
		return nil, invalidf(`the request has no "query"; add it`)
	}
	count, err := within("top", request.Top, defaultHits, maxItems)
	if err != nil {
		return nil, err
	}
	if a.Searcher == nil {
		return nil, problemf(http.StatusNotFound, "the server has no index; start it with --index")
	}
	results, err := a.Searcher.Search(r.Context(), *request.Query, count)
	if errors.Is(err, search.ErrTooLong) {
		err = problem{http.StatusBadRequest, err}
	}
	if !request.Explain {
		results.Words = nil
	}
	return results, err
}
