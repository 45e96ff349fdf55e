package graph

import (
	"bytes"
	"mime/multipart"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestReadPartsReusesTheBody(t *testing.T) {
	t.Parallel()
	expected := map[string]string{"empty": "", "first": strings.Repeat("0123456\r\n--", 20_000), "second": strings.Repeat("abcde", 20_000)}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, content := range expected {
		require.NoError(t, form.WriteField(name, content))
	}
	require.NoError(t, form.Close())

	parts, err := readParts(body.Bytes(), form.Boundary())
	require.NoError(t, err)
	for name, content := range expected {
		require.Equal(t, content, string(parts[name].content), name)
	}
	clear(body.Bytes())
	require.Empty(t, bytes.Trim(parts["first"].content, "\x00"), "the part shares the body's memory")
}
