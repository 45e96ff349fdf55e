package activity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/singleflight"

	"luckyday/db"
)

const (
	maxWallSize = 2000
	// wallSampleInterval is how long a wall is cached, and how long a larger pool shows one sample.
	wallSampleInterval = 30 * time.Second
	wallLoadTimeout    = 30 * time.Second
	// maxScannedListSize is the size of the largest list that sampleEvenly reads in full.
	maxScannedListSize = 5000
)

// Wall is up to maxWallSize people in an activity's pool. Requests share it, so it must not be modified.
type Wall struct {
	Names      []string
	PhotoPaths []*string
	IsSample   bool
}

// WallVersion returns a number that increases whenever the wall may have changed.
func (b *Board) WallVersion() int { return int(b.poolVersion+b.photosVersion) + b.NamesVersion }

// wallCache holds each activity's latest wall for one wallSampleInterval.
type wallCache struct {
	loadGroup singleflight.Group

	mu          sync.Mutex
	sampleIndex int64
	walls       map[int64]versionedWall
}

type versionedWall struct {
	*Wall
	version int
}

// LoadWall returns b's wall, or nil unless its look is LookWall. All of an activity's boards share one load
// for each version and sample.
func (s *BoardStore) LoadWall(ctx context.Context, b *Board) (*Wall, error) {
	if b.Show.Look != LookWall {
		return nil, nil
	}
	cache, version := &s.walls, b.WallVersion()
	sampleIndex := time.Now().UnixNano() / int64(wallSampleInterval)
	result, err, _ := cache.loadGroup.Do(fmt.Sprint(b.ID, version), func() (any, error) {
		if cached := cache.get(b.ID, sampleIndex); cached.version == version {
			return cached.Wall, nil
		}
		// Other requests share this load, so it must not be cancelled with the request that started it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wallLoadTimeout)
		defer cancel()
		wall, err := s.queryWall(ctx, b, sampleIndex)
		if err == nil {
			cache.put(b.ID, versionedWall{wall, version})
		}
		return wall, err
	})
	return result.(*Wall), err
}

// get returns the cached wall, or the zero value. A new sampleIndex empties the cache.
func (c *wallCache) get(activityID, sampleIndex int64) versionedWall {
	c.mu.Lock()
	defer c.mu.Unlock()
	if sampleIndex != c.sampleIndex {
		c.sampleIndex, c.walls = sampleIndex, map[int64]versionedWall{}
	}
	return c.walls[activityID]
}

func (c *wallCache) put(activityID int64, wall versionedWall) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.walls[activityID] = wall
}

func (s *BoardStore) queryWall(ctx context.Context, b *Board, sampleIndex int64) (*Wall, error) {
	people, err := s.sampleEvenly(ctx, b, sampleRequest{size: maxWallSize, offset: sampleIndex, includesIneligible: true})
	if err != nil {
		return nil, err
	}
	ids := make([]int64, len(people))
	for i, person := range people {
		ids[i] = person.ID
	}
	var photoPaths map[int64]*string
	if b.ShowsPhotos() {
		if photoPaths, err = LoadPhotoPaths(ctx, s.store.db, ids); err != nil {
			return nil, err
		}
	}
	wall := &Wall{IsSample: b.HeadCount > maxWallSize}
	for _, person := range people {
		wall.Names, wall.PhotoPaths = append(wall.Names, person.Name), append(wall.PhotoPaths, photoPaths[person.ID])
	}
	return wall, nil
}

// SampleNames returns up to SampleSize names that are eligible for the stage's tier. The sample is
// deterministic, so repeated calls disclose no further names.
func (s *BoardStore) SampleNames(ctx context.Context, b *Board) ([]string, error) {
	people, err := s.sampleEvenly(ctx, b, sampleRequest{tier: b.Stage().Tier, size: SampleSize})
	names := make([]string, len(people))
	for i, person := range people {
		names[i] = person.Name
	}
	return names, err
}

type sampleRequest struct {
	tier *Tier
	size int
	// offset shifts the sample along the list. Consecutive offsets eventually cover everybody.
	offset             int64
	includesIneligible bool
}

type sampledPerson struct {
	ID   int64
	Name string
}

// These queries take the arguments of buildPoolArgs, then seatLimit.maxSeats ($5; null to include ineligible
// participants), the sample size ($6), the offset ($7) and seatLimit.bonusTierID ($8).
var (
	isSampleCandidateSQL = admittedToTierSQL + ` AND ($5::int IS NULL OR NOT ` + buildIneligibleSQL(`$5`, `$8`) + `)`

	sampleByPositionSQL = `
		SELECT id, name FROM (
			SELECT id, name, row_number() OVER (ORDER BY id) AS position, count(*) OVER () AS total
			FROM participant WHERE activity_id = $1 AND ` + isSampleCandidateSQL + `
		) AS candidate WHERE (position + $7::bigint) * $6::bigint % total < $6`

	// sampleByIDRangeSQL probes the index at $6 evenly spaced ids, and reads a bounded number of rows at each. The
	// first candidates follow, for the probes that find nobody new.
	sampleByIDRangeSQL = `
		WITH bounds AS MATERIALIZED (
			SELECT (SELECT id FROM participant WHERE ` + buildAfterCursorSQL(`0`) + ` ORDER BY activity_id, id LIMIT 1) AS first_id,
				(SELECT id FROM participant WHERE ` + buildAfterCursorSQL(`0`) + ` ORDER BY activity_id DESC, id DESC LIMIT 1) AS last_id
		), probed AS (
			SELECT DISTINCT found.* FROM bounds, generate_series(0, $6::bigint - 1) AS step, LATERAL (
				SELECT first_id - 1 + step * (last_id - first_id + 1) / $6 + $7::bigint % ((last_id - first_id) / $6 + 1) AS after_id
			) AS probe, LATERAL (
				SELECT id, name FROM (
					SELECT * FROM participant WHERE ` + buildAfterCursorSQL(`after_id`) + ` ORDER BY activity_id, id LIMIT 100
				) AS nearby WHERE ` + isSampleCandidateSQL + ` LIMIT 1
			) AS found
		)
		SELECT * FROM probed UNION ALL (
			SELECT id, name FROM participant
			WHERE ` + buildAfterCursorSQL(`0`) + ` AND ` + isSampleCandidateSQL + ` AND id NOT IN (SELECT id FROM probed)
			ORDER BY activity_id, id LIMIT $6 - (SELECT count(*) FROM probed)
		)`
)

// sampleEvenly returns up to request.size participants, spread over the whole list, with their public names. It
// sorts them by that name, so that the order discloses nothing about refs or tickets.
func (s *BoardStore) sampleEvenly(ctx context.Context, b *Board, request sampleRequest) ([]sampledPerson, error) {
	limit := b.getSeatLimit(request.tier)
	query, maxSeats := sampleByPositionSQL, &limit.maxSeats
	if b.ParticipantCount > maxScannedListSize {
		query = sampleByIDRangeSQL
	}
	if request.includesIneligible {
		maxSeats = nil
	}
	people, err := db.QueryRows(ctx, s.store.db, pgx.RowToStructByPos[sampledPerson], query,
		b.buildPoolArgs(request.tier, maxSeats, request.size, request.offset, limit.bonusTierID)...)
	for i := range people {
		people[i].Name = b.formatPublicName(people[i].Name)
	}
	slices.SortFunc(people, func(x, y sampledPerson) int { return cmp.Compare(x.Name, y.Name) })
	return people, wrapError(err, "sample participants of activity %d", b.ID)
}
