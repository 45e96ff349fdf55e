package activity

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDetectAudioType(t *testing.T) {
	for content, expected := range map[string]string{
		"ID3\x04": "audio/mpeg", "\xff\xfb\x90": "audio/mpeg", "\x00\x00\x00\x20ftypM4A \x00": "audio/mp4", "OggS": "audio/ogg", "fLaC": "audio/flac",
		"RIFF\xc3\xa9\x0a\x00WAVE": "audio/wav", "RIFF\x00\x00\x00\x00WEBP": "", "\xff\xd8\xff": "", "\xff\xfeh\x00": "", "<html>": "", "": "",
	} {
		assert.Equal(t, expected, detectAudioType([]byte(content)), "%q", content)
	}
}
