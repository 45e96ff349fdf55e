package demo

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"mime/multipart"
	"path"
)

// pictureFS holds icons from Lucide, whose licence is served at /licenses.txt.
//
//go:embed pictures
var pictureFS embed.FS

// upload is the value of the variable $file.
type upload struct {
	name    string
	content []byte
}

// MarshalJSON returns null, which a multipart request has in place of each file.
func (upload) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// encodeRequest returns a JSON body, or a GraphQL multipart request if variables["file"] is an upload.
func encodeRequest(query string, variables object) (body io.Reader, contentType string, err error) {
	operations, err := json.Marshal(object{"query": query, "variables": variables})
	file, hasFile := variables["file"].(upload)
	if err != nil || !hasFile {
		return bytes.NewReader(operations), "application/json", err
	}
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	if err := errors.Join(form.WriteField("operations", string(operations)), form.WriteField("map", `{"0": ["variables.file"]}`)); err != nil {
		return nil, "", err
	}
	part, err := form.CreateFormFile("0", file.name)
	if err != nil {
		return nil, "", err
	}
	_, err = part.Write(file.content)
	return &buffer, form.FormDataContentType(), errors.Join(err, form.Close())
}

func (c *client) readPicture(filePath string) upload {
	content, err := pictureFS.ReadFile(filePath)
	c.err = errors.Join(c.err, err)
	return upload{path.Base(filePath), content}
}

// uploadPicture uploads pictures/NAME.png.
func (c *client) uploadPicture(name string) (id string) {
	var payload struct{ Picture createdNode }
	c.runOperation("uploadPicture", `mutation($file: Upload!) { payload: uploadPicture(input: {file: $file}) { picture { id } userErrors { message } } }`,
		object{"file": c.readPicture("pictures/" + name + ".png")}, &payload)
	return payload.Picture.ID
}

// uploadPhotos uploads the photos whose file names are the refs of sample members.
func (c *client) uploadPhotos(activityID string) {
	filePaths, err := fs.Glob(pictureFS, "pictures/sample-*.png")
	c.err = errors.Join(c.err, err)
	for _, filePath := range filePaths {
		c.runOperation("uploadPhotos", `mutation($id: ID!, $file: Upload!) { payload: uploadPhotos(input: {activityId: $id, files: [$file]}) { userErrors { message } } }`,
			object{"id": activityID, "file": c.readPicture(filePath)}, nil)
	}
}
