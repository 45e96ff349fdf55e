package activity

import (
	"context"
	"fmt"
	"io"
	"regexp"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/sampling"
	"luckyday/internal/platform/storedfile"
)

const maxMusicBytes = 20 << 20

// MusicSource serves Music.Path.
var MusicSource = storedfile.Source{
	Route:         "GET /music/{id}",
	SelectSQL:     `SELECT content_type, content FROM board_music WHERE id = $1 LIMIT 1`,
	CacheControl:  "public, max-age=31536000, immutable",
	CacheCapacity: 2,
	ExistsSQL:     `SELECT FROM board_music WHERE id = $1 LIMIT 1`,
}

// UploadedFile is a file from a multipart request.
type UploadedFile struct {
	Name    string
	Content io.Reader
}

// Music identifies a row of board_music.
type Music struct {
	ID       string `json:"id"`
	FileName string `json:"fileName"`
}

// Path returns the URL path of the music.
func (m *Music) Path() string { return "/music/" + m.ID }

// audioSignatures has the first bytes of each format. http.DetectContentType lacks FLAC, M4A and untagged MP3.
var audioSignatures = map[string]*regexp.Regexp{
	"audio/mpeg": regexp.MustCompile(`^ID3`),
	"audio/mp4":  regexp.MustCompile(`(?s)^.{4}ftyp(M4A |mp4|iso|dash)`),
	"audio/ogg":  regexp.MustCompile(`^OggS`),
	"audio/flac": regexp.MustCompile(`^fLaC`),
	"audio/wav":  regexp.MustCompile(`(?s)^RIFF.{1,4}WAVE`),
}

// detectAudioType returns the media type of content, or "" if it is not a supported format.
func detectAudioType(content []byte) string {
	// An MP3 without a tag starts with a frame header: 11 sync bits, a version and the bits of layer III.
	if len(content) > 1 && content[0] == 0xff && content[1]&0xe6 == 0xe2 {
		return "audio/mpeg"
	}
	for contentType, signature := range audioSignatures {
		if signature.Match(content) {
			return contentType
		}
	}
	return ""
}

// SetMusic replaces an activity's music with file, or removes it if file is nil.
func (s *BoardStore) SetMusic(ctx context.Context, activityID int64, file *UploadedFile) (*Activity, error) {
	var music *Music
	var content []byte
	if file != nil {
		var err error
		if content, err = readMusic(file); err != nil {
			return nil, err
		}
		music = &Music{ID: sampling.HashBytes(content), FileName: file.Name}
	}
	return s.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		tx.Queue(`DELETE FROM board_music WHERE activity_id = $1`, a.ID)
		if music != nil {
			tx.Queue(`INSERT INTO board_music (activity_id, id, content_type, content) VALUES ($1, $2, $3, $4)`, a.ID, music.ID, detectAudioType(content), content)
		}
		a.Show.Music = music
		s.store.publishShow(ctx, tx, a)
		return nil
	})
}

func readMusic(file *UploadedFile) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(file.Content, maxMusicBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("read uploaded music: %w", err)
	case len(content) > maxMusicBytes:
		return nil, apperror.NewInvalidInputError("file", "MUSIC_FILE_TOO_LARGE", "The music is larger than {maxMegabytes} MB.", maxMusicBytes>>20)
	case detectAudioType(content) == "":
		return nil, apperror.NewInvalidInputError("file", "NOT_MUSIC", "The file is not MP3, M4A, Ogg, FLAC or WAV audio.")
	}
	return content, apperror.CheckText("file", file.Name, apperror.MaxTextLength)
}
