package registration

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/internal/draws/activity"
	"luckyday/internal/platform/apperror"
)

// newTestBatch returns the state of a running activity that accepts guests and has the given roster.
func newTestBatch(mode Mode, roster ...rosterCandidate) *joinBatch {
	b := &joinBatch{
		activity:          &activity.Activity{Status: activity.ActivityRunning},
		settings:          &Settings{Mode: mode, AllowGuests: true},
		remainingCapacity: 10,
		byDevice:          map[string]*participantHandle{},
		byMemberID:        map[string]*participantHandle{},
		byName:            map[string][]*rosterCandidate{},
		usedRefs:          map[string]bool{},
	}
	for _, candidate := range roster {
		name := activity.FoldName(candidate.Name)
		b.byName[name] = append(b.byName[name], &candidate)
	}
	return b
}

func newTestRequest(device string, input Request) *joinRequest {
	return &joinRequest{Request: input, deviceHash: []byte(device), openListRef: input.deriveRef()}
}

func assertErrorCode(t *testing.T, expected apperror.Code, err error) {
	t.Helper()
	assert.True(t, apperror.HasCode(err, expected), "expected code %s, got error %v", expected, err)
}

func TestDecideJoinOnOpenList(t *testing.T) {
	missingDetailErr := apperror.NewInvalidInputError("email", "REQUIRED", "The address is empty.")
	for name, test := range map[string]struct {
		setUp        func(*joinBatch, *joinRequest)
		expected     *participantHandle
		expectedCode apperror.Code
	}{
		"new guest": {setUp: func(*joinBatch, *joinRequest) {}, expected: &participantHandle{ref: "E1"}},
		"known device after the activity closed": {
			setUp: func(b *joinBatch, _ *joinRequest) {
				b.byDevice["device"], b.activity.Status = &participantHandle{id: 7}, activity.ActivityClosed
			},
			expected: &participantHandle{id: 7},
		},
		"linked member needs neither details nor capacity": {
			setUp: func(b *joinBatch, r *joinRequest) {
				b.remainingCapacity, r.memberID, r.linkedParticipantID, r.validationErr = 0, "ada", 7, missingDetailErr
			},
			expected: &participantHandle{id: 7},
		},
		"member when guests are not allowed": {
			setUp:    func(b *joinBatch, r *joinRequest) { b.settings.AllowGuests, r.memberID = false, "ada" },
			expected: &participantHandle{ref: "E1"},
		},
		"guest when guests are not allowed": {
			setUp: func(b *joinBatch, _ *joinRequest) { b.settings.AllowGuests = false }, expectedCode: SignInRequired,
		},
		"completed activity": {
			setUp: func(b *joinBatch, _ *joinRequest) { b.activity.Status = activity.ActivityCompleted }, expectedCode: activity.NotRunning,
		},
		"locked list": {
			setUp: func(b *joinBatch, _ *joinRequest) { b.settings.Locked = true }, expectedCode: ListLocked,
		},
		"missing detail": {
			setUp: func(_ *joinBatch, r *joinRequest) { r.validationErr = missingDetailErr }, expectedCode: apperror.InvalidInput,
		},
		"ref in use": {
			setUp: func(b *joinBatch, _ *joinRequest) { b.usedRefs["E1"] = true }, expectedCode: AlreadyJoined,
		},
		"no remaining capacity": {
			setUp: func(b *joinBatch, _ *joinRequest) { b.remainingCapacity = 0 }, expectedCode: ListFull,
		},
		"participant limit reached": {
			setUp: func(b *joinBatch, _ *joinRequest) { b.activity.ParticipantCount = activity.MaxParticipants }, expectedCode: ListFull,
		},
	} {
		t.Run(name, func(t *testing.T) {
			b, request := newTestBatch(ModeOpenList), newTestRequest("device", Request{Name: "Ada", Ref: "e1"})
			test.setUp(b, request)
			err := b.decideJoin(request)
			assert.Equal(t, test.expected, request.participant)
			if test.expectedCode == "" {
				require.NoError(t, err)
				return
			}
			assertErrorCode(t, test.expectedCode, err)
			assert.Empty(t, b.accepted)
			assert.Empty(t, b.entrants)
		})
	}
}

func TestDecideJoinOnRoster(t *testing.T) {
	roster := []rosterCandidate{
		{ID: 1, Ref: "E1", Name: "Ada Example"},
		{ID: 2, Ref: "E2", Name: "张三", Email: "first@example.com"},
		{ID: 3, Ref: "E3", Name: "张三", Phone: "+86 138 0013 8000"},
		{ID: 4, Ref: "E4", Name: "Linked", IsLinked: true},
		{ID: 5, Ref: "E5", Name: "Taken", IsTaken: true},
	}
	for name, test := range map[string]struct {
		input        Request
		expectedID   int64
		expectedCode apperror.Code
	}{
		"unique name":                {input: Request{Name: "ada  example"}, expectedID: 1},
		"shared name with a ref":     {input: Request{Name: "张三", Ref: "e3"}, expectedID: 3},
		"shared name with an email":  {input: Request{Name: "张三", Email: "First@example.com"}, expectedID: 2},
		"shared name with a phone":   {input: Request{Name: "张三", Phone: "13800138000"}, expectedID: 3},
		"shared name alone":          {input: Request{Name: "张三"}, expectedCode: NotOnRoster},
		"unknown name":               {input: Request{Name: "Eve", Ref: "E1"}, expectedCode: NotOnRoster},
		"ref of another participant": {input: Request{Name: "Ada Example", Ref: "E2"}, expectedCode: NotOnRoster},
		"row linked to a member":     {input: Request{Name: "Linked"}, expectedCode: SignInRequired},
		"row already taken":          {input: Request{Name: "Taken"}, expectedCode: AlreadyJoined},
	} {
		t.Run(name, func(t *testing.T) {
			request := newTestRequest("device", test.input)
			err := newTestBatch(ModeRoster, roster...).decideJoin(request)
			if test.expectedCode != "" {
				assertErrorCode(t, test.expectedCode, err)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, test.expectedID, request.participant.id)
		})
	}
}

func TestDecideJoinAppliesEarlierDecisionsOfTheBatch(t *testing.T) {
	ada, bob := Request{Name: "Ada", Ref: "E1"}, Request{Name: "Bob", Ref: "E2"}
	for name, test := range map[string]struct {
		mode         Mode
		device       string
		memberID     string
		input        Request
		expectedCode apperror.Code
	}{
		"same device":      {mode: ModeOpenList, device: "first", input: bob},
		"same member":      {mode: ModeOpenList, device: "second", memberID: "ada", input: bob},
		"same ref":         {mode: ModeOpenList, device: "second", input: ada, expectedCode: AlreadyJoined},
		"capacity used up": {mode: ModeOpenList, device: "second", input: bob, expectedCode: ListFull},
		"same roster row":  {mode: ModeRoster, device: "second", input: ada, expectedCode: AlreadyJoined},
	} {
		t.Run(name, func(t *testing.T) {
			b := newTestBatch(test.mode, rosterCandidate{ID: 1, Ref: "E1", Name: "Ada"})
			first, second := newTestRequest("first", ada), newTestRequest(test.device, test.input)
			b.remainingCapacity, first.memberID, second.memberID = 1, "ada", test.memberID
			require.NoError(t, b.decideJoin(first))

			err := b.decideJoin(second)
			assert.Len(t, b.accepted, 1)
			if test.expectedCode != "" {
				assertErrorCode(t, test.expectedCode, err)
				return
			}
			require.NoError(t, err)
			assert.Same(t, first.participant, second.participant)
		})
	}
}
