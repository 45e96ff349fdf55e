package entry_test

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

const uploadPictureMutation = `mutation($file: Upload!) {
	uploadPicture(input: {file: $file}) { picture { id path width height } userErrors { code message } } }`

func TestPictureUploadsAreValidatedAndServedAsImages(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	admin := server.NewAdminClient()
	var content bytes.Buffer
	require.NoError(t, png.Encode(&content, image.NewGray(image.Rect(0, 0, 3, 2))))
	content.WriteString("<script>alert(1)</script>")

	picture := admin.RequireSuccess(admin.Upload(uploadPictureMutation, nil, "page.html", content.Bytes())).Get("uploadPicture.picture")
	assert.Equal(t, `[3,2]`, picture.Get("[width,height]").Raw)
	response, err := http.Get(server.URL + picture.Get("path").String())
	require.NoError(t, err)
	defer response.Body.Close()
	servedContent, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Equal(t, content.Bytes(), servedContent)
	assert.Equal(t, "image/png", response.Header.Get("Content-Type"))
	assert.Equal(t, "nosniff", response.Header.Get("X-Content-Type-Options"))
	assert.Contains(t, response.Header.Get("Content-Security-Policy"), "sandbox")

	for message, file := range map[string][]byte{
		"not a PNG":        []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`),
		"megapixels":       []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"),
		"larger than 8 MB": append(content.Bytes(), make([]byte, 8<<20)...),
	} {
		assert.Contains(t, admin.Upload(uploadPictureMutation, nil, "logo.png", file).Get("data.*.userErrors.0.message").String(), message)
	}

	prize := admin.MustMutatef("createPrize", "prize { picture { url } }", `name: "Kettle", pictureId: %q`, picture.Get("id"))
	assert.Equal(t, server.URL+picture.Get("path").String(), prize.Get("prize.picture.url").String())
}

func TestPrizeCatalogCRUD(t *testing.T) {
	t.Parallel()
	admin := fixture.StartServer(t).NewAdminClient()
	const createMutation = `mutation($input: CreatePrizeInput!) { createPrize(input: $input) { prize { id } userErrors { code field } } }`
	rejected := admin.Execute(createMutation, vars{"input": vars{"name": " ", "price": vars{"amount": "1,5", "currency": "EUR"}, "pictureId": "7"}})
	assert.JSONEq(t, `[["name"], ["price", "amount"], ["pictureId"]]`, rejected.Get("data.*.userErrors.#.field").Raw)

	kettleVars := vars{"id": admin.MustExecute(createMutation, vars{"input": vars{"name": "Kettle", "price": vars{"amount": "19.90", "currency": "eur"}}}).Get("*.prize.id").String()}
	admin.MustExecute(createMutation, vars{"input": vars{"name": "100% wool scarf"}})
	const listQuery = `query($search: String!) { prizes(search: $search) { totalCount nodes { name description price { amount currency } } } }`
	assert.Equal(t, `["100% wool scarf"]`, admin.MustExecute(listQuery, vars{"search": "%"}).Get("prizes.nodes.#.name").Raw)

	admin.MustExecute(`mutation($id: ID!) { updatePrize(input: {prizeId: $id, description: "Steel"}) { userErrors { code } } }`, kettleVars)
	assert.JSONEq(t, `{"totalCount": 1, "nodes": [{"name": "Kettle", "description": "Steel", "price": {"amount": "19.90", "currency": "EUR"}}]}`,
		admin.MustExecute(listQuery, vars{"search": "KET"}).Get("prizes").Raw)
	admin.MustExecute(`mutation($id: ID!) { updatePrize(input: {prizeId: $id, price: null}) { userErrors { code } } }`, kettleVars)
	assert.Equal(t, "null", admin.MustExecute(`query($id: ID!) { prize(id: $id) { price { amount } } }`, kettleVars).Get("prize.price").Raw)

	const deleteMutation = `mutation($id: ID!) { deletePrize(input: {prizeId: $id}) { userErrors { code } } }`
	admin.MustExecute(deleteMutation, kettleVars)
	assert.Equal(t, "NOT_FOUND", admin.Execute(deleteMutation, kettleVars).Code())
}

const createPersonMutation = `mutation($name: String!, $email: String) {
	createPerson(input: {name: $name, email: $email}) { person { id } userErrors { code message } } }`

func TestDirectoryCRUD(t *testing.T) {
	t.Parallel()
	admin := fixture.StartServer(t).NewAdminClient()
	personVars := vars{"id": admin.MustExecute(createPersonMutation, vars{"name": "Cy", "email": "cy@example.com"}).Get("*.person.id").String()}
	for _, name := range []string{"bo", "Ann", "Ann"} {
		admin.MustExecute(createPersonMutation, vars{"name": name, "email": ""})
	}
	assert.Contains(t, admin.Execute(createPersonMutation, vars{"name": "Cyrus", "email": "CY@example.com"}).Raw, "has this email address already")
	assert.Equal(t, "INVALID_INPUT", admin.Execute(createPersonMutation, vars{"name": "Di", "email": "di"}).Code())

	const listQuery = `query($search: String, $after: String) {
		people(search: $search, first: 1, after: $after) { nodes { name } pageInfo { hasNextPage endCursor } } }`
	var names []string
	for pageVars, hasNextPage := (vars{}), true; hasNextPage; {
		people := admin.MustExecute(listQuery, pageVars).Get("people")
		names = append(names, people.Get("nodes.0.name").String())
		pageVars, hasNextPage = vars{"after": people.Get("pageInfo.endCursor").String()}, people.Get("pageInfo.hasNextPage").Bool()
	}
	assert.Equal(t, []string{"Ann", "Ann", "bo", "Cy"}, names)
	assert.Equal(t, "Cy", admin.MustExecute(listQuery, vars{"search": "@Example"}).Get("people.nodes.0.name").String())

	const personQuery = `query($id: ID!) { person(id: $id) { name email phone } }`
	admin.MustExecute(`mutation($id: ID!) { updatePerson(input: {personId: $id, email: null, phone: "+1 202 555 0100"}) { userErrors { code } } }`, personVars)
	assert.JSONEq(t, `{"name": "Cy", "email": null, "phone": "+1 202 555 0100"}`, admin.MustExecute(personQuery, personVars).Get("person").Raw)
	admin.MustExecute(`mutation($id: ID!) { deletePerson(input: {personId: $id}) { userErrors { code } } }`, personVars)
	assert.Equal(t, "null", admin.MustExecute(personQuery, personVars).Get("person").Raw)
}
