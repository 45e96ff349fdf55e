package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/internal/draws/activity"
	"luckyday/internal/platform/picture"
)

// The domain packages return the paths of stored files relative to the server's root. These resolvers prepend BasePath.
type (
	musicResolver struct{ *Resolver }
	wallResolver  struct{ *Resolver }
)

func (r *Resolver) Music() generated.MusicResolver { return musicResolver{r} }
func (r *Resolver) Wall() generated.WallResolver   { return wallResolver{r} }

func (r *Resolver) prependBasePath(path *string) *string {
	if path == nil || r.BasePath == "" {
		return path
	}
	return new(r.BasePath + *path)
}

func (r pictureResolver) Path(_ context.Context, p *picture.Picture) (string, error) {
	return r.BasePath + p.Path(), nil
}

func (r musicResolver) Path(_ context.Context, music *activity.Music) (string, error) {
	return r.BasePath + music.Path(), nil
}

func (r wallResolver) PhotoPaths(_ context.Context, wall *activity.Wall) ([]*string, error) {
	paths := make([]*string, len(wall.PhotoPaths))
	for i, path := range wall.PhotoPaths {
		paths[i] = r.prependBasePath(path)
	}
	return paths, nil
}
