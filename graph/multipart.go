package graph

import (
	"bytes"
	"io"
	"mime/multipart"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"luckyday/graph/engine"
	"luckyday/internal/platform/apperror"
)

const maxUploadParts = 20

// parseMultipart parses a GraphQL multipart request: the fields "operations" and "map", and one part for
// each file that "map" names. It overwrites body.
func parseMultipart(body []byte, boundary string) (request engine.Request, err error) {
	parts, err := readParts(body, boundary)
	if err != nil {
		return request, err
	}
	var pathsByPart map[string][]string
	if err := engine.DecodeJSON(`the form's "operations"`, parts["operations"].content, &request); err != nil {
		return request, err
	}
	if err := engine.DecodeJSON(`the form's "map"`, parts["map"].content, &pathsByPart); err != nil {
		return request, err
	}
	for name, paths := range pathsByPart {
		file, ok := parts[name]
		if !ok {
			return request, apperror.New(apperror.BadUserInput, "The form's map names the file %.40q, which was not sent.", name)
		}
		for _, path := range paths {
			upload := graphql.Upload{File: bytes.NewReader(file.content), Filename: file.fileName, Size: int64(len(file.content)), ContentType: file.mediaType}
			if !setUploadAtPath(map[string]any{"variables": request.Variables}, strings.Split(path, "."), upload) {
				return request, apperror.New(apperror.BadUserInput, "The form's map puts a file at %.100q, where the variables have no null.", path)
			}
		}
	}
	return request, nil
}

type formPart struct {
	fileName, mediaType string
	content             []byte
}

// readParts moves the content of each part to the start of body, so that a file is in memory only once.
// The writes never overtake the reader, because a part's content is shorter than its encoding.
func readParts(body []byte, boundary string) (map[string]formPart, error) {
	form, parts := multipart.NewReader(bytes.NewReader(body), boundary), map[string]formPart{}
	contents := bytes.NewBuffer(body[:0])
	for range maxUploadParts + 1 {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF means that the form is truncated.
			return parts, nil
		}
		start := contents.Len()
		if err == nil {
			// Buffer.ReadFrom is hidden, because it reallocates when little capacity is left.
			_, err = io.Copy(struct{ io.Writer }{contents}, part)
		}
		if err != nil {
			return nil, apperror.New(apperror.BadUserInput, "The body is not a whole multipart form.")
		}
		parts[part.FormName()] = formPart{fileName: part.FileName(), mediaType: part.Header.Get("Content-Type"), content: contents.Bytes()[start:]}
	}
	return nil, apperror.New(apperror.BadUserInput, "The form has more than %d parts.", maxUploadParts)
}

// setUploadAtPath replaces the null at path in parent with upload. It returns false if path is invalid or
// its value is not null.
func setUploadAtPath(parent any, path []string, upload graphql.Upload) bool {
	var child any
	var assign func()
	switch container := parent.(type) {
	case map[string]any:
		if container == nil {
			return false
		}
		child, assign = container[path[0]], func() { container[path[0]] = upload }
	case []any:
		index, err := strconv.Atoi(path[0])
		if err != nil || index < 0 || index >= len(container) {
			return false
		}
		child, assign = container[index], func() { container[index] = upload }
	default:
		return false
	}
	if len(path) > 1 {
		return setUploadAtPath(child, path[1:], upload)
	}
	if child == nil {
		assign()
	}
	return child == nil
}
