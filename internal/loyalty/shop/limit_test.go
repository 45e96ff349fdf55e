package shop

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/internal/loyalty/gift"
	"luckyday/internal/platform/calendar"
)

func TestGetCountedDates(t *testing.T) {
	t.Parallel()
	sunday := calendar.NewDate(2032, 2, 29)
	for period, expected := range map[LimitPeriod]string{
		Day: "2032-02-29 2032-03-02", Week: "2032-02-23 2032-03-02", Month: "2032-02-01 2032-03-02",
	} {
		first, last := period.getCountedDates(sunday)
		assert.Equal(t, expected, first.String()+" "+last.String(), period)
	}
}

func TestCountAvailable(t *testing.T) {
	t.Parallel()
	threeCodes := &gift.CodePool{AddedCount: 5, IssuedCount: 2}
	for name, test := range map[string]struct {
		stock    *int
		codes    *gift.CodePool
		expected *int
	}{
		"unlimited":   {nil, nil, nil},
		"only stock":  {new(10), nil, new(6)},
		"only codes":  {nil, threeCodes, new(3)},
		"fewer codes": {new(10), threeCodes, new(3)},
		"lower stock": {new(5), threeCodes, new(1)},
	} {
		assert.Equal(t, test.expected, (&Item{Stock: test.stock, SoldCount: 4}).CountAvailable(test.codes), name)
	}
}
