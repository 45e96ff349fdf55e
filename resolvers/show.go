package resolvers

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"luckyday/graph/generated"
	"luckyday/graph/model"
	"luckyday/internal/draws/activity"
)

type photoResultResolver struct{ *Resolver }

func (r *Resolver) PhotoResult() generated.PhotoResultResolver { return photoResultResolver{r} }

func newUploadedFile(upload graphql.Upload) activity.UploadedFile {
	return activity.UploadedFile{Name: upload.Filename, Content: upload.File}
}

func (r mutationResolver) UpdateShow(ctx context.Context, input activity.ShowChange) (*model.ActivityPayload, error) {
	return newActivityPayload(r.BoardStore.UpdateShow(ctx, input))
}

func (r mutationResolver) SetMusic(ctx context.Context, input model.SetMusicInput) (*model.ActivityPayload, error) {
	var file *activity.UploadedFile
	if input.File != nil {
		file = new(newUploadedFile(*input.File))
	}
	return newActivityPayload(r.BoardStore.SetMusic(ctx, parseRowID(input.ActivityID), file))
}

func (r mutationResolver) UploadPhotos(ctx context.Context, input model.UploadPhotosInput) (*model.UploadPhotosPayload, error) {
	files := make([]activity.UploadedFile, len(input.Files))
	for i, upload := range input.Files {
		files[i] = newUploadedFile(upload)
	}
	results, err := r.ParticipantStore.UploadPhotos(ctx, parseRowID(input.ActivityID), files)
	userErrors, err := splitUserErrors(err)
	return &model.UploadPhotosPayload{Results: results, UserErrors: userErrors}, err
}

func (r mutationResolver) RemovePhotos(ctx context.Context, input activity.ParticipantSelection) (*model.ActivityPayload, error) {
	return newActivityPayload(r.ParticipantStore.RemovePhotos(ctx, input.ActivityID, input.ParticipantIDs))
}

func (r activityResolver) PhotoCount(ctx context.Context, a *activity.Activity) (int, error) {
	return r.ParticipantStore.CountPhotos(ctx, a)
}

func (r boardResolver) Wall(ctx context.Context, board *activity.Board) (*activity.Wall, error) {
	return r.BoardStore.LoadWall(ctx, board)
}

func (r winnerResolver) PhotoPath(ctx context.Context, winner *activity.Winner) (*string, error) {
	if !winner.Activity.ShowsPhotos() {
		return nil, nil
	}
	path, err := loadByID(ctx, r.DB, "photo path", winner.ParticipantID, activity.LoadPhotoPaths)
	return r.prependBasePath(path), err
}

func (r claimResolver) RevealStepCount(ctx context.Context, claim *activity.Claim) (int, error) {
	winner, err := r.loadWinner(ctx, &claim.ID)
	if err != nil || winner == nil {
		return 1, err
	}
	draw, err := loadByID(ctx, r.DB, "draw", winner.DrawID, activity.LoadDraws)
	if err != nil || draw == nil {
		return 1, err
	}
	return draw.RevealStepCount(), nil
}

func (r photoResultResolver) Participant(ctx context.Context, result *activity.PhotoResult) (*activity.Participant, error) {
	if result.ParticipantID == nil {
		return nil, nil
	}
	return r.loadParticipant(ctx, *result.ParticipantID)
}
