package growth_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/e2e/fixture"
)

func TestBatchedLookupReflectsEachMutationOfItsRequest(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	taskID := s.admin.MustMutate("createTask", "task { id }", `title: "Read", kind: ONE_OFF, target: 9, points: 1, selfReported: true`).Get("task.id").Raw
	var mutations string
	for step := range 3 {
		mutations += fmt.Sprintf(`step%[1]d: reportTaskProgress(input: {taskId: %[2]s, idempotencyKey: "step-%[1]d"}) { member { tasks { count } } } `, step, taskID)
	}

	for _, reply := range fixture.RunConcurrently(20, func(i int) fixture.Reply {
		return s.NewMemberClient(strconv.Itoa(i)).Execute(`mutation { ` + mutations + `}`)
	}) {
		assert.Equal(t, `[1,2,3]`, reply.Get(`data.[step0.member.tasks.0.count,step1.member.tasks.0.count,step2.member.tasks.0.count]`).Raw, reply.Raw)
	}
}
