// Package activity runs prize draws. It owns activities and their tiers, participants, draws, winners,
// purchased entries, board events and the hash chain that proves the results.
//
// Every write first locks the activity's row, through [Store]. All effects of one step (winners, statuses,
// the board event, journal events) commit in one transaction. The other components each have one job:
//
//   - [Lifecycle] publishes and closes activities.
//   - [ParticipantStore] and [Importer] maintain the participants.
//   - [EntrySales] sells entries for points and refunds them.
//   - [DrawQueue] accepts draw requests, and [DrawExecutor] selects the winners.
//   - [Forfeits] releases seats, and [ClaimStore] records claims.
//   - [BoardStore] serves the public view.
package activity
