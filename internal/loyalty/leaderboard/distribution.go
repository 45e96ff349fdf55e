package leaderboard

// CountScoresAtLeast returns the number of members whose score is at least each of the positive minScores.
func (b *Board) CountScoresAtLeast(minScores []int) []int {
	b.table.mu.Lock()
	defer b.table.mu.Unlock()
	r, counts := b.table.getRankingLocked(b.view), make([]int, len(minScores))
	for i, minScore := range minScores {
		counts[i] = r.findRank(int64(minScore)-1) - 1
	}
	return counts
}
