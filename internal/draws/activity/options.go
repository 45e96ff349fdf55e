package activity

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/picture"
	"luckyday/internal/platform/sampling"
)

// NewActivity is the input of Store.Create.
// Its JSON is hashed into stored idempotency keys: keep the tags and the field order.
type NewActivity struct {
	Options
	Tiers          []NewTier `json:"tiers"`
	IdempotencyKey *string   `json:"-"`
}

// ActivityChange is a partial update of Options: nil fields are unchanged. An empty string clears a label column,
// LogoID or BackgroundID.
type ActivityChange struct {
	ActivityID                        int64
	Name, Description                 *string
	Method                            *sampling.Method
	WinsPerPerson                     *int
	MaskNames, PresenceRequired       *bool
	Theme                             *Theme
	LabelColumn, LogoID, BackgroundID *string
	SecondLabelColumn                 *string
	RefInLabel                        *bool
}

// Create creates a draft activity, once per idempotency key.
func (s *Store) Create(ctx context.Context, input NewActivity) (*Activity, error) {
	return db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) (*Activity, error) {
		return s.createOnce(ctx, tx, "createActivity", input.IdempotencyKey, input, func() (*Activity, error) { return s.insertActivity(ctx, tx, input) })
	})
}

// createOnce calls create, unless key was already used in scope: then it returns the first call's activity.
func (s *Store) createOnce(ctx context.Context, tx *db.Tx, scope string, key *string, input any, create func() (*Activity, error)) (*Activity, error) {
	id, err := idempotency.ExecuteOnceIfKeyed(ctx, tx, scope, key, input, func() (int64, error) {
		created, err := create()
		if err != nil {
			return 0, err
		}
		return created.ID, nil
	})
	if err != nil {
		return nil, err
	}
	a, err := LoadActivity(ctx, tx, id)
	if err == nil && a == nil {
		return nil, apperror.NewNotFoundError("idempotencyKey", "activity") // It was deleted after the first call.
	}
	return a, err
}

// Validate trims input in place and returns a user error for each invalid field.
func (input *NewActivity) Validate(ctx context.Context, q db.Querier) error {
	if err := checkTierCount("tiers", len(input.Tiers)); err != nil {
		return err
	}
	getFieldPath := func(i int) []string { return []string{"tiers", strconv.Itoa(i)} }
	return errors.Join(input.validate(ctx, q), validateTiers(ctx, q, input.Tiers, getFieldPath))
}

func (s *Store) insertActivity(ctx context.Context, tx *db.Tx, input NewActivity) (*Activity, error) {
	if err := input.Validate(ctx, tx); err != nil {
		return nil, err
	}
	currentSettings, err := s.settings.GetCurrentSnapshot(ctx, tx)
	if err != nil {
		return nil, err
	}
	var id int64
	if err := tx.QueryRow(ctx, `
		INSERT INTO activity (`+optionColumns+`, board_key, ticket_salt, chain_head, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17) RETURNING id`,
		append(input.getColumnValues(), rand.Text(), generateSecret(), sampling.GenesisHash, currentSettings.Now())...).Scan(&id); err != nil {
		return nil, fmt.Errorf("insert activity: %w", err)
	}
	for _, tier := range input.Tiers {
		tier.insert(tx, id)
	}
	return s.Lock(ctx, tx, id)
}

const optionColumns = `name, description, method, rehearsal, wins_per_person, mask_names, label_column, presence_required,
	theme, logo_id, background_id, second_label_column, ref_in_label`

func (o *Options) getColumnValues() []any {
	return []any{o.Name, o.Description, o.Method, o.Rehearsal, o.WinsPerPerson, o.MaskNames, o.LabelColumn, o.PresenceRequired,
		o.Theme, o.LogoID, o.BackgroundID, o.SecondLabelColumn, o.RefInLabel}
}

// validate trims the options in place and returns a user error for each invalid field.
func (o *Options) validate(ctx context.Context, q db.Querier) error {
	o.Name = strings.TrimSpace(o.Name)
	o.LogoID, o.BackgroundID = trimToNil(o.LogoID), trimToNil(o.BackgroundID)
	validationErrs := []error{
		apperror.CheckName("name", o.Name),
		apperror.CheckText("description", o.Description, apperror.MaxTextLength),
		o.validateLabel(),
		picture.CheckExists(ctx, q, "logoId", o.LogoID),
		picture.CheckExists(ctx, q, "backgroundId", o.BackgroundID),
	}
	if o.WinsPerPerson < 1 || o.WinsPerPerson > MaxTierSeats {
		validationErrs = append(validationErrs, apperror.NewRangeError("winsPerPerson", 1, MaxTierSeats))
	}
	return errors.Join(validationErrs...)
}

func trimToNil(text *string) *string {
	if text == nil || strings.TrimSpace(*text) == "" {
		return nil
	}
	return new(strings.TrimSpace(*text))
}

// Update changes an activity's options.
func (s *Store) Update(ctx context.Context, change ActivityChange) (*Activity, error) {
	return s.UpdateWithLock(ctx, change.ActivityID, func(tx *db.Tx, a *Activity) error {
		options := a.Options
		optional.Assign(&options.Name, change.Name)
		optional.Assign(&options.Description, change.Description)
		optional.Assign(&options.Method, change.Method)
		optional.Assign(&options.WinsPerPerson, change.WinsPerPerson)
		optional.Assign(&options.MaskNames, change.MaskNames)
		optional.Assign(&options.PresenceRequired, change.PresenceRequired)
		optional.Assign(&options.Theme, change.Theme)
		options.LabelColumn = cmp.Or(change.LabelColumn, options.LabelColumn)
		options.SecondLabelColumn = cmp.Or(change.SecondLabelColumn, options.SecondLabelColumn)
		optional.Assign(&options.RefInLabel, change.RefInLabel)
		options.LogoID = cmp.Or(change.LogoID, options.LogoID)
		options.BackgroundID = cmp.Or(change.BackgroundID, options.BackgroundID)
		return s.SetOptions(ctx, tx, a, options)
	})
}

// SetOptions replaces a locked activity's options. After publication, a change to Method or WinsPerPerson is
// appended to the hash chain.
func (s *Store) SetOptions(ctx context.Context, tx *db.Tx, a *Activity, options Options) error {
	if err := options.validate(ctx, tx); err != nil {
		return err
	}
	previous := a.Options
	a.Options = options
	areRulesChanged := a.Method != previous.Method || a.WinsPerPerson != previous.WinsPerPerson
	// A closed activity's board stays visible, so only its appearance can change.
	if err := a.RequireOpen(); err != nil && (areRulesChanged || a.PresenceRequired != previous.PresenceRequired) {
		return err
	}
	if err := a.checkLabelColumns(previous.getLabelFormat()); err != nil {
		return err
	}
	if a.PublishedAt != nil && areRulesChanged {
		if (a.Method == sampling.Manual) != (previous.Method == sampling.Manual) {
			return apperror.NewUserError(AlreadyPublished, "METHOD_FIXED", "A published activity cannot change to or from MANUAL.").WithFieldPath("method")
		}
		if len(a.PendingDraws) > 0 {
			return apperror.NewUserError(DrawUnfinished, "RULES_FIXED_DURING_DRAW",
				"The rules cannot change while a draw is unfinished. Wait for it, or cancel it.")
		}
		s.appendRulesRecord(tx, a, sampling.Rules)
	}
	if a.PresenceRequired != previous.PresenceRequired {
		a.poolVersion++
		if err := tx.QueryRow(ctx, `SELECT count(*) FROM participant WHERE `+inPoolSQL, a.buildPoolArgs(nil)...).Scan(&a.HeadCount); err != nil {
			return fmt.Errorf("recount participants of activity %d: %w", a.ID, err)
		}
	}
	if a.MaskNames != previous.MaskNames || a.getLabelFormat() != previous.getLabelFormat() {
		a.NamesVersion++
	}
	tx.Queue(`UPDATE activity SET (`+optionColumns+`) = ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) WHERE id = $14`,
		append(a.getColumnValues(), a.ID)...)
	s.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
	s.invalidateWinnersCache(ctx, tx, a) // Winner labels depend on the options.
	return nil
}

// RotateBoardKey replaces the board's key, which ends the subscriptions that use the old one. It does so
// once per idempotencyKey, which may be nil.
func (s *Store) RotateBoardKey(ctx context.Context, activityID int64, idempotencyKey *string) (*Activity, error) {
	return s.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		_, err := idempotency.ExecuteOnceIfKeyed(ctx, tx, "rotateBoardKey", idempotencyKey, activityID, func() (struct{}, error) {
			a.BoardKey = rand.Text()
			tx.Queue(`UPDATE activity SET board_key = $2 WHERE id = $1`, a.ID, a.BoardKey)
			s.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
			return struct{}{}, nil
		})
		return err
	})
}
