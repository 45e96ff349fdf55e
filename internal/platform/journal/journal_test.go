package journal

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFindAffectedDays(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		events   []Event
		expected DayRange
	}{
		"no signed day":   {[]Event{{Kind: PointsEarned, Date: 5}}, DayRange{AllDays.Last, AllDays.First}},
		"several days":    {[]Event{{Kind: SignedIn, Date: 9}, {Kind: DayMadeUp, Date: 7}, {Kind: DayRevoked, Date: 12}}, DayRange{7, 12}},
		"imported bitmap": {[]Event{{Kind: DaysImported, Date: 100, Value: -1}}, DayRange{100, 163}},
		"erasure":         {[]Event{{Kind: SignedIn, Date: 9}, {Kind: MemberErased}}, AllDays},
	} {
		assert.Equal(t, test.expected, findAffectedDays(test.events), name)
	}
}
