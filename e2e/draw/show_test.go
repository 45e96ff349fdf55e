package draw_test

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

func (a *activity) queryWallNames() []string {
	return fixture.GetStrings(a.queryBoard("wall { names }"), "wall.names")
}

// uploadPhoto uploads a PNG that is width pixels wide, and returns its PhotoResult.
func (a *activity) uploadPhoto(fileName string, width int) gjson.Result {
	var content bytes.Buffer
	require.NoError(a.t, png.Encode(&content, image.NewGray(image.Rect(0, 0, width, 600))))
	return a.uploadPhotoFile(fileName, content.Bytes())
}

func (a *activity) uploadPhotoFile(fileName string, content []byte) gjson.Result {
	return a.client.RequireSuccess(a.client.Upload(`mutation($id: ID!, $file: Upload!) { uploadPhotos(input: {activityId: $id, files: [$file]}) {
		results { participant { ref } replaced error { reason } } userErrors { code } } }`, vars{"id": a.ID}, fileName, content)).Get("uploadPhotos.results.0")
}

func (a *activity) uploadMusic(content string) gjson.Result {
	return a.client.Upload(`mutation($id: ID!, $file: Upload!) { setMusic(input: {activityId: $id, file: $file}) {
		activity { show { music { path fileName } } } userErrors { reason } } }`, vars{"id": a.ID}, "waltz.mp3", []byte(content)).Payload()
}

func (a *activity) downloadStatus(path string) int {
	status, _ := fixture.Download(a.t, a.server.URL+path)
	return status
}

// assertEvenlySpread checks that each tenth of guestCount guests has about a tenth of names, which must be distinct.
func assertEvenlySpread(t *testing.T, names []string, guestCount int) {
	t.Helper()
	assert.Equal(t, len(names), countDistinct(names))
	var counts [10]int
	for _, name := range names {
		number, err := strconv.Atoi(strings.TrimPrefix(name, "Guest "))
		require.NoError(t, err)
		counts[number*10/guestCount]++
	}
	for _, count := range counts {
		assert.InDelta(t, len(names)/10, count, 2, "%v", counts)
	}
}

func TestSamplesCoverTheWholeList(t *testing.T) {
	t.Parallel()
	for _, guestCount := range []int{600, 2500, 6000} {
		t.Run(fmt.Sprint(guestCount), func(t *testing.T) {
			t.Parallel()
			// Each size has its own server, so that no other activity leaves a gap in the participant ids.
			a := createDraft(t, fixture.StartServer(t), "", 1).addGuests(guestCount).publish()
			board := a.queryBoard("sampleNames wall { names isSample }")
			require.Len(t, board.Get("sampleNames").Array(), 60)
			assertEvenlySpread(t, fixture.GetStrings(board, "sampleNames"), guestCount)
			require.Len(t, board.Get("wall.names").Array(), min(guestCount, 2000))
			assertEvenlySpread(t, fixture.GetStrings(board, "wall.names"), guestCount)
			assert.Equal(t, guestCount > 2000, board.Get("wall.isSample").Bool())

			a.update("updateActivity", "presenceRequired: true")
			a.update("setPresence", "present: true, participantIds: [%s]", strings.Join(a.listParticipantIDs()[:3], ","))
			assert.JSONEq(t, `{"sampleNames": ["Guest 0", "Guest 1", "Guest 2"], "wall": {"names": ["Guest 0", "Guest 1", "Guest 2"]}}`,
				a.queryBoard("sampleNames wall { names }").Raw)
		})
	}
}

func TestShow(t *testing.T) {
	runScenarios(t, map[string]func(*testing.T, *fixture.Server){
		"the wall follows joins, erasure, masking and the look, but not draws": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).addGuests(2).publish()
			assert.Equal(t, []string{"Guest 0", "Guest 1"}, a.queryWallNames())
			version := a.queryBoard("wallVersion").Raw
			a.Draw(0, "")
			assert.Equal(t, version, a.queryBoard("wallVersion").Raw)

			a.AddParticipants(vars{"ref": "wall-ada", "name": "Ada Wall"})
			assert.Equal(t, []string{"Ada Wall", "Guest 0", "Guest 1"}, a.queryWallNames())
			a.client.MustMutatef("erasePersonalData", "", "participantId: %s", a.listParticipantIDs()[2])
			assert.Equal(t, []string{"Guest 0", "Guest 1"}, a.queryWallNames())
			assert.Equal(t, []string{"G*** 0***", "G*** 1***"}, a.update("updateActivity", "maskNames: true").queryWallNames())
			assert.JSONEq(t, `{"wall": null}`, a.update("updateShow", "look: PLAIN").queryBoard("wall { names }").Raw)
		},
		"small tiers are revealed one by one": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 3, 4).addGuests(9).publish()
			for tierIndex, expected := range []int64{2, 1} {
				draw := a.QueryDraw(a.Draw(tierIndex, "count: 2").Get("id").String(), "revealStepCount winners { claim { revealStepCount } }")
				assert.Equal(t, expected, draw.Get("revealStepCount").Int())
				assert.Equal(t, expected, draw.Get("winners.0.claim.revealStepCount").Int())
			}
			assert.EqualValues(t, 2, a.update("updateShow", "oneByOneMaxSeats: 4").queryBoard("lastDraw { revealStepCount }").Get("lastDraw.revealStepCount").Int())
			a.requireUserError("INVALID_INPUT", "updateShow", "activityId: %s, oneByOneMaxSeats: 11", a.ID)
		},
		"photos are matched by ref, name or both": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1)
			a.AddParticipants(vars{"ref": "7", "name": "王伟"}, vars{"ref": "8", "name": "王伟"}, vars{"ref": "a.b", "name": "Chloé Roux"}, vars{"ref": "9", "name": "7"})
			for fileName, expected := range map[string]string{
				"7.JPG": "7", "王伟_8.png": "8", "8 王伟.png": "8", "chloe\u0301-roux.jpeg": "a.b", "a.b": "a.b",
				"王伟.png": "PHOTO_MATCHES_SEVERAL", "IMG_7.png": "PHOTO_MATCHES_NOBODY", ".png": "PHOTO_MATCHES_NOBODY",
			} {
				result := a.uploadPhoto(fileName, 20)
				assert.Equal(t, expected, result.Get("participant.ref").String()+result.Get("error.reason").String(), fileName)
				assert.False(t, result.Get("replaced").Bool(), fileName)
			}
			assert.True(t, a.uploadPhoto("7.png", 30).Get("replaced").Bool())
			assert.Equal(t, "NOT_A_PICTURE", a.uploadPhotoFile("7.png", []byte("<svg/>")).Get("error.reason").String())
			for _, step := range []struct {
				input         string
				expectedCount int64
			}{{"participantIds: []", 3}, {"participantIds: [" + a.listParticipantIDs()[0] + "]", 2}, {"", 0}} {
				assert.Equal(t, step.expectedCount, a.MustMutate("removePhotos", "activity { photoCount }", step.input).Get("activity.photoCount").Int(), step.input)
			}
		},
		"a photo is copied, masked, exported and erased with its participant": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1)
			a.AddParticipants(vars{"ref": "photo-bo", "name": "Bo Photo"})
			a.publish().Draw(0, "")
			const fields = "wall { photoPaths } winners { nodes { photoPath } }"
			const withoutPhotos = `{"wall": {"photoPaths": [null]}, "winners": {"nodes": [{"photoPath": null}]}}`
			assert.JSONEq(t, withoutPhotos, a.queryBoard(fields).Raw)
			a.uploadPhoto("photo-bo.png", 900)
			path := a.queryBoard(fields).Get("wall.photoPaths.0").String()
			assert.Equal(t, path, a.queryBoard(fields).Get("winners.nodes.0.photoPath").String())
			_, content := fixture.Download(t, server.URL+path)
			config, err := jpeg.DecodeConfig(bytes.NewReader(content))
			require.NoError(t, err)
			assert.Equal(t, []int{384, 384}, []int{config.Width, config.Height})

			copied := a.withPayload(a.MustMutate("copyActivity", fixture.ActivitySelection, "")).publish()
			copiedPath := copied.queryBoard(fields).Get("wall.photoPaths.0").String()
			assert.JSONEq(t, withoutPhotos, a.update("updateActivity", "maskNames: true").queryBoard(fields).Raw)
			assert.Equal(t, []int{http.StatusNotFound, http.StatusOK}, []int{a.downloadStatus(path), a.downloadStatus(copiedPath)})

			subject := "participantId: " + a.update("updateActivity", "maskNames: false").listParticipantIDs()[0]
			export := a.client.MustExecute(`{ exportPersonalData(input: {` + subject + `}) { json } }`).Get("exportPersonalData.json").String()
			assert.Contains(t, gjson.Get(export, "activities.0.photo").String(), "data:image/jpeg;base64,/9j/")
			a.client.MustMutate("erasePersonalData", "", subject)
			assert.Equal(t, []int{http.StatusNotFound, http.StatusNotFound}, []int{a.downloadStatus(path), a.downloadStatus(copiedPath)})
			assert.Equal(t, "PHOTO_MATCHES_NOBODY", a.uploadPhoto("Erased.png", 20).Get("error.reason").String())
		},
		"music is validated, and a copy keeps it with the show": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).update("updateShow", "sound: false")
			assert.Equal(t, "NOT_MUSIC", a.uploadMusic("<html>").Get("userErrors.0.reason").String())
			assert.Equal(t, "MUSIC_FILE_TOO_LARGE", a.uploadMusic(string(slices.Repeat([]byte("ID3"), 7<<20))).Get("userErrors.0.reason").String())
			music := a.uploadMusic("ID3 waltz").Get("activity.show.music")
			assert.Equal(t, "waltz.mp3", music.Get("fileName").String())

			copied := a.withPayload(a.MustMutate("copyActivity", fixture.ActivitySelection, "")).publish()
			assert.JSONEq(t, `{"show": {"music": null}}`, a.update("setMusic", "file: null").Query("show { music { path } }").Raw)
			assert.JSONEq(t, `{"show": {"look": "WALL", "sound": false, "music": {"path": `+music.Get("path").Raw+`}}}`, copied.queryBoard("show { look sound music { path } }").Raw)
			_, content := fixture.Download(t, server.URL+music.Get("path").String())
			assert.Equal(t, "ID3 waltz", string(content))

			assert.Equal(t, http.StatusOK, a.downloadStatus(music.Get("path").String()), "cache hit")
			copied.update("setMusic", "file: null")
			assert.Equal(t, http.StatusNotFound, a.downloadStatus(music.Get("path").String()), "cache hit after deletion")
		},
	})
}
