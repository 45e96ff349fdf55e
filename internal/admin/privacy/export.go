package privacy

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"luckyday/db"
	"luckyday/internal/access/audit"
	"luckyday/internal/draws/activity"
	"luckyday/internal/draws/directory"
	"luckyday/internal/draws/registration"
	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/cohortgift"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/shop"
	"luckyday/internal/loyalty/task"
	"luckyday/internal/loyalty/wheel"
	"luckyday/internal/messaging/notification"
)

// Export is one person's data as a JSON document, with its record counts.
type Export struct {
	Reach RecordCounts
	JSON  string
}

type exportDocument struct {
	Members    []memberExport        `json:"members"`
	Directory  []*directory.Person   `json:"directory"`
	Activities []participationExport `json:"activities"`
}

type memberExport struct {
	*member.Record
	*notification.Export
	*gift.Holdings
	Ledger       []points.Record     `json:"ledger"`
	Gifts        []campaign.Record   `json:"gifts"`
	SkippedGifts []cohortgift.Record `json:"skippedGifts"`
	Tasks        []task.Record       `json:"tasks"`
	Spins        []wheel.Record      `json:"spins"`
	Orders       []*shop.Order       `json:"orders"`
	Purchases    []activity.Purchase `json:"purchases"`
	Audit        []audit.MemberEntry `json:"audit"`
}

type participationExport struct {
	ActivityID int64                      `json:"activityId"`
	Activity   string                     `json:"activity"`
	Ref        string                     `json:"ref"`
	Name       string                     `json:"name"`
	Email      *string                    `json:"email"`
	Phone      *string                    `json:"phone"`
	Columns    map[string]string          `json:"columns"`
	Photo      *string                    `json:"photo"` // A data URL.
	Weight     int                        `json:"weight"`
	Status     activity.ParticipantStatus `json:"status"`
	Present    bool                       `json:"present"`
	JoinedAt   *time.Time                 `json:"joinedAt"`
	Ticket     string                     `json:"ticket"`
	Wins       []winExport                `json:"wins"`
}

type winExport struct {
	*activity.Claim
	Name          string                       `json:"name"`
	Reason        *string                      `json:"reason"`
	Notifications []*notification.Notification `json:"notifications"`
}

// Export returns a snapshot of the personal data of subject.
func (p *RequestProcessor) Export(ctx context.Context, subject Subject) (*Export, error) {
	var document exportDocument
	var records recordIDs
	if err := p.db.RunSnapshotTx(ctx, func(tx *db.Tx) (err error) {
		if records, err = subject.findRecords(ctx, tx); err != nil {
			return err
		}
		if document.Members, err = p.exportMembers(ctx, tx, records.memberNumbers); err != nil {
			return err
		}
		if document.Activities, err = exportParticipations(ctx, tx, records.participantIDs); err != nil {
			return err
		}
		people, err := directory.Load(ctx, tx, records.personIDs)
		document.Directory = slices.AppendSeq([]*directory.Person{}, maps.Values(people))
		return err
	}); err != nil {
		return nil, err
	}
	winCount := 0
	for _, participation := range document.Activities {
		winCount += len(participation.Wins)
	}
	encoded, err := json.MarshalIndent(document, "", "  ")
	return &Export{Reach: records.countByKind(winCount), JSON: string(encoded)}, err
}

func (p *RequestProcessor) exportMembers(ctx context.Context, tx *db.Tx, numbers []int64) ([]memberExport, error) {
	members, err := p.members.ListByNumbers(ctx, tx, numbers)
	if err != nil {
		return nil, err
	}
	exports := make([]memberExport, len(members))
	for i, m := range members {
		if err := exports[i].loadRecords(ctx, tx, m); err != nil {
			return nil, err
		}
	}
	return exports, nil
}

func (e *memberExport) loadRecords(ctx context.Context, tx *db.Tx, m *member.Member) (err error) {
	if e.Record, err = member.ExportMember(ctx, tx, m); err != nil {
		return err
	}
	if e.Export, err = notification.ExportPerson(ctx, tx, m.Number, nil); err != nil {
		return err
	}
	if e.Ledger, err = points.ExportMember(ctx, tx, m.Number); err != nil {
		return err
	}
	if e.Gifts, err = campaign.ExportMember(ctx, tx, m.Number); err != nil {
		return err
	}
	if e.Holdings, err = gift.ExportMember(ctx, tx, m.Number); err != nil {
		return err
	}
	if e.SkippedGifts, err = cohortgift.ExportMember(ctx, tx, m.Number); err != nil {
		return err
	}
	if e.Tasks, err = task.ExportMember(ctx, tx, m.Number); err != nil {
		return err
	}
	if e.Spins, err = wheel.ExportMember(ctx, tx, m.Number); err != nil {
		return err
	}
	if e.Orders, err = shop.ExportMember(ctx, tx, m.Number); err != nil {
		return err
	}
	if e.Purchases, err = activity.ExportPurchases(ctx, tx, m.Number); err != nil {
		return err
	}
	e.Audit, err = audit.ExportMember(ctx, tx, m.ID)
	return err
}

func exportParticipations(ctx context.Context, tx *db.Tx, ids []int64) ([]participationExport, error) {
	participations, err := activity.ExportParticipants(ctx, tx, ids)
	if err != nil {
		return nil, err
	}
	var activityIDs []int64
	for _, p := range participations {
		activityIDs = append(activityIDs, p.ActivityID)
	}
	activities, err := activity.LoadActivities(ctx, tx, activityIDs)
	if err != nil {
		return nil, err
	}
	joinedAt, err := registration.LoadJoinTimes(ctx, tx, ids)
	if err != nil {
		return nil, err
	}
	photos, err := activity.LoadPhotos(ctx, tx, ids)
	if err != nil {
		return nil, err
	}
	wins, err := exportWins(ctx, tx, participations)
	exports := make([]participationExport, len(participations))
	for i, p := range participations {
		exports[i] = participationExport{
			ActivityID: p.ActivityID, Activity: activities[p.ActivityID].Name, Ref: p.Ref, Name: p.Name, Email: p.Email, Phone: p.Phone,
			Columns: p.Attributes, Weight: p.Weight, Status: p.Status, Present: p.Present, JoinedAt: joinedAt[p.ID], Ticket: p.Ticket,
			Wins: wins[p.ID],
		}
		if photo := photos[p.ID]; photo != nil {
			exports[i].Photo = new("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(photo))
		}
	}
	return exports, err
}

// exportWins returns each participant's wins, with their claims and notifications.
func exportWins(ctx context.Context, tx *db.Tx, participations []activity.Participation) (map[int64][]winExport, error) {
	var winnerIDs []int64
	for _, p := range participations {
		for _, winner := range p.Wins {
			winnerIDs = append(winnerIDs, winner.ID)
		}
	}
	claims, err := activity.LoadClaims(ctx, tx, winnerIDs)
	if err != nil {
		return nil, err
	}
	notificationExport, err := notification.ExportPerson(ctx, tx, 0, winnerIDs)
	if err != nil {
		return nil, err
	}
	notifications := map[int64][]*notification.Notification{}
	for _, notification := range notificationExport.Notifications {
		notifications[notification.WinnerID] = append(notifications[notification.WinnerID], notification)
	}
	wins := map[int64][]winExport{}
	for _, p := range participations {
		for _, winner := range p.Wins {
			wins[p.ID] = append(wins[p.ID], winExport{claims[winner.ID], winner.Name, winner.Reason, notifications[winner.ID]})
		}
	}
	return wins, nil
}
