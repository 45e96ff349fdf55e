package calendar

// History is one member's marked days with running totals, so the cost of an update does not depend on
// the history's length. Only the days since LoadedFrom are in memory; earlier years are archived.
type History struct {
	Days DayBitmap
	// LoadedFrom is the first date that Days covers. Call RestoreArchive before reading or marking an
	// earlier date.
	LoadedFrom Date
	// ArchivedRunLength is the length of the run that ends on LoadedFrom-1.
	ArchivedRunLength int

	// LastDate is the latest marked date, or MinDate if there is none.
	LastDate Date
	// LastRunLength is the length of the run that ends on LastDate.
	LastRunLength                    int
	LongestRunLength, SignedDayCount int
}

// NewHistory returns an empty History.
func NewHistory() History { return History{LoadedFrom: MinDate, LastDate: MinDate} }

// IsEmpty reports whether no day is marked.
func (h *History) IsEmpty() bool { return h.LastDate == MinDate }

// GetCurrentStreak returns LastRunLength if LastDate is today-1 or later, and 0 otherwise.
func (h *History) GetCurrentStreak(today Date) int {
	if h.LastDate < today-1 {
		return 0
	}
	return h.LastRunLength
}

// GetRunLength returns the length of the run that ends on date, or 0 if date is unmarked.
func (h *History) GetRunLength(date Date) int { return h.measureRunEndingOn(date, MinDate) }

// RunMerge describes how marking one day would merge the runs adjacent to it.
type RunMerge struct {
	// RunLengths are the lengths of the runs before and after the day. If the day is Frozen or Rest,
	// they are already one run, whose length is RunLengths[0].
	RunLengths [2]int
	// IsUnsigned is set if the day joins the runs without counting in them.
	IsUnsigned bool
}

// Length returns the length of the merged run.
func (m RunMerge) Length() int {
	if m.IsUnsigned {
		return m.RunLengths[0] + m.RunLengths[1]
	}
	return m.RunLengths[0] + 1 + m.RunLengths[1]
}

// IsThresholdCrossed reports whether the merged run has at least threshold days and both input runs have fewer.
func (m RunMerge) IsThresholdCrossed(threshold int) bool {
	return max(m.RunLengths[0], m.RunLengths[1]) < threshold && threshold <= m.Length()
}

// CountNewMultiples returns how many more whole multiples of period days the merged run contains than
// the input runs did.
func (m RunMerge) CountNewMultiples(period int) int {
	return m.Length()/period - m.RunLengths[0]/period - m.RunLengths[1]/period
}

// PreviewMerge returns the effect of signing date, which must not be signed, with runs clipped to [from, to].
func (h *History) PreviewMerge(date, from, to Date) RunMerge {
	lengthBefore := h.measureRunEndingOn(date-1, from)
	lengthAfter, _ := h.Days.MeasureRun(date+1, to, 1)
	if h.Days.GetMark(date) != Unmarked {
		return RunMerge{RunLengths: [2]int{lengthBefore + lengthAfter}}
	}
	return RunMerge{RunLengths: [2]int{lengthBefore, lengthAfter}}
}

// MarkDay sets the mark of date, which must not be signed, and updates the totals.
func (h *History) MarkDay(date Date, mark Mark) {
	length := h.PreviewMerge(date, MinDate, MaxDate).Length()
	if mark.IsSigned() {
		h.SignedDayCount++
	} else {
		length--
	}
	h.LongestRunLength = max(h.LongestRunLength, length)
	h.Days.SetMark(date, mark)
	if _, isLatest := h.Days.MeasureRun(date, h.LastDate, 1); isLatest {
		h.LastDate, h.LastRunLength = max(h.LastDate, date), length
	}
}

// FindLastFinalDate returns the LastDate that ReopenDays(from) would leave.
func (h *History) FindLastFinalDate(from Date) Date {
	date := h.LastDate
	for date >= from && !h.Days.GetMark(date).IsSigned() && h.Days.GetMark(date-1) != Unmarked {
		date--
	}
	return date
}

// ReopenDays unmarks the Frozen and Rest days on or after from that end the last run, and returns the
// number of Frozen ones. It retains the first day of the run, so the totals do not change.
func (h *History) ReopenDays(from Date) (frozenCount int) {
	for finalDate := h.FindLastFinalDate(from); h.LastDate > finalDate; h.LastDate-- {
		if h.Days.GetMark(h.LastDate) == Frozen {
			frozenCount++
		}
		h.Days.SetMark(h.LastDate, Unmarked)
	}
	return frozenCount
}

// RecomputeTotals recomputes the totals after Days was modified directly. The archive must be restored first.
func (h *History) RecomputeTotals() {
	days := h.Days
	*h = NewHistory()
	h.Days = days
	for date, mark := range days.IterateMarks(MinDate, MaxDate) {
		if date != h.LastDate+1 {
			h.LastRunLength = 0
		}
		if mark.IsSigned() {
			h.LastRunLength++
			h.SignedDayCount++
		}
		h.LastDate, h.LongestRunLength = date, max(h.LongestRunLength, h.LastRunLength)
	}
}

// HasConsistentTotals reports whether the totals match Days. The archive must be restored first.
func (h *History) HasConsistentTotals() bool {
	recomputed := *h
	recomputed.RecomputeTotals()
	return recomputed.LastDate == h.LastDate && recomputed.LastRunLength == h.LastRunLength && recomputed.LongestRunLength == h.LongestRunLength && recomputed.SignedDayCount == h.SignedDayCount
}

// ArchiveOldYears removes all but the year of LastDate and the year before it, and returns one bitmap
// for each removed year that has marks. The retained days cover at least 365 days before any date from
// LastDate on, which is the maximum make-up window.
func (h *History) ArchiveOldYears() []DayBitmap {
	if h.IsEmpty() {
		return nil
	}
	// LoadedFrom is the later date if ReopenDays moved LastDate back into the previous year.
	retainFrom := max(GetYearStart(h.LastDate.Year()-1), h.LoadedFrom)
	var years []DayBitmap
	if firstDate := h.Days.FindFirstDate(); firstDate < retainFrom {
		for year := firstDate.Year(); GetYearStart(year) < retainFrom; year++ {
			if days := h.Days.CopyRange(GetYearStart(year), GetYearStart(year+1)-1); days.FindFirstDate() != MaxDate {
				years = append(years, days)
			}
		}
	}
	h.LoadedFrom, h.ArchivedRunLength = retainFrom, h.measureRunEndingOn(retainFrom-1, MinDate)
	if years != nil {
		h.Days = h.Days.CopyRange(retainFrom, MaxDate)
	}
	return years
}

// RestoreArchive merges the archived years back into Days. It does not modify copies of h.
func (h *History) RestoreArchive(archived DayBitmap) {
	merged := archived.CopyRange(MinDate, h.LoadedFrom-1)
	merged.MergeMarks(h.Days)
	h.Days, h.LoadedFrom, h.ArchivedRunLength = merged, MinDate, 0
}

// measureRunEndingOn returns the length of the run that ends on date, excluding days before from.
func (h *History) measureRunEndingOn(date, from Date) int {
	if date == h.LastDate && from == MinDate {
		return h.LastRunLength
	}
	length, reached := h.Days.MeasureRun(date, max(from, h.LoadedFrom), -1)
	if reached && from < h.LoadedFrom {
		length += h.ArchivedRunLength
	}
	return length
}
