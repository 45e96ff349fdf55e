package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"io"

	"golang.org/x/image/draw"
)

const thumbnailSize = 384

// CreateThumbnail validates file as Save does, and returns a square JPEG of it, without metadata.
func CreateThumbnail(file io.Reader) ([]byte, error) {
	content, _, err := readValidated(file)
	if err != nil {
		return nil, err
	}
	source, _, err := image.Decode(bytes.NewReader(content))
	if err != nil || source.Bounds().Empty() {
		return nil, newNotAPictureError()
	}
	bounds := source.Bounds()
	side := min(bounds.Dx(), bounds.Dy())
	// A portrait's face is usually above its centre.
	crop := image.Rect(0, 0, side, side).Add(bounds.Min).Add(image.Pt((bounds.Dx()-side)/2, (bounds.Dy()-side)/4))
	size := min(side, thumbnailSize)
	thumbnail := image.NewRGBA(image.Rect(0, 0, size, size))
	draw.Draw(thumbnail, thumbnail.Bounds(), image.White, image.Point{}, draw.Src) // JPEG has no transparency.
	draw.BiLinear.Scale(thumbnail, thumbnail.Bounds(), source, crop, draw.Over, nil)

	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, thumbnail, &jpeg.Options{Quality: 85}); err != nil {
		return nil, fmt.Errorf("encode thumbnail: %w", err)
	}
	return encoded.Bytes(), nil
}
