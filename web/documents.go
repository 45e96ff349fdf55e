package web

import (
	"embed"
	"io/fs"
	"path"
)

//go:embed src/board/*.graphql src/join/*.graphql
var documentFS embed.FS

// ListPublicDocuments returns the GraphQL source of each page that subscribes without a credential.
func ListPublicDocuments() (sources []string) {
	filePaths, _ := fs.Glob(documentFS, "src/*/*") // The pattern is valid, and embedded files are readable.
	for i, filePath := range filePaths {
		if i == 0 || path.Dir(filePath) != path.Dir(filePaths[i-1]) {
			sources = append(sources, "")
		}
		content, _ := documentFS.ReadFile(filePath)
		sources[len(sources)-1] += string(content)
	}
	return sources
}
