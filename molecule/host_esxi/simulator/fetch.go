package main

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
)

var (
	// For a property that is unset, the simulator gives the answer of another method.
	wrongAnswer = regexp.MustCompile(`(?s)<RetrievePropertiesExResponse.*</RetrievePropertiesExResponse>`)
	// An enum with no value, and a task's entity that is none.
	illTyped = regexp.MustCompile(`<\w+></\w+>|<entity type="\w+(Manager|Browser)">[^<]*</entity>`)
)

// pyvmomi reads properties with Fetch, and checks types that the simulator's own client does not.
func mendFetch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		asked, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(asked))
		if !bytes.Contains(asked, []byte("<Fetch ")) {
			next.ServeHTTP(writer, request)
			return
		}
		answer := httptest.NewRecorder()
		next.ServeHTTP(answer, request)
		maps.Copy(writer.Header(), answer.Header())
		writer.WriteHeader(answer.Code)
		mended := wrongAnswer.ReplaceAll(answer.Body.Bytes(), []byte(`<FetchResponse xmlns="urn:vim25"/>`))
		_, _ = writer.Write(illTyped.ReplaceAll(mended, nil))
	})
}
