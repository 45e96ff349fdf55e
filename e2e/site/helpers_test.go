// Package site_test tests how a site presents itself: its branding and the path of its public URL.
package site_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

func encodePNG(t *testing.T) []byte {
	t.Helper()
	var content bytes.Buffer
	require.NoError(t, png.Encode(&content, image.NewGray(image.Rect(0, 0, 8, 8))))
	return content.Bytes()
}

func uploadPicture(t *testing.T, admin *fixture.Client) gjson.Result {
	t.Helper()
	const mutation = `mutation($file: Upload!) { uploadPicture(input: {file: $file}) { picture { id path url } userErrors { message } } }`
	return admin.RequireSuccess(admin.Upload(mutation, nil, "logo.png", encodePNG(t))).Get("uploadPicture.picture")
}

func mustDownload(t *testing.T, url string) string {
	t.Helper()
	statusCode, body := fixture.Download(t, url)
	require.Equal(t, http.StatusOK, statusCode, url)
	return string(body)
}
