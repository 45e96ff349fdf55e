// Command generator runs gqlgen with a plugin that also generates the bindings of package direct.
package main

import (
	"fmt"
	"io"
	"log"
	"os"

	"github.com/99designs/gqlgen/api"
	"github.com/99designs/gqlgen/codegen/config"
)

// directTypes are the object types that are encoded directly. Their struct fields, and their methods that
// take no context, must have no I/O and no side effects. Any other field is delegated to gqlgen.
var directTypes = []string{
	"PageInfo", "UserError", "UserErrorParameter",

	"Member", "MemberPayload", "SignInPayload", "Streak", "NextReward", "Calendar", "CalendarDay", "CalendarYear",
	"Campaign", "CampaignGift", "CampaignProgress", "Gift", "Task", "TaskProgress", "TaskProgressPayload",
	"CampaignStep", "CampaignStepProgress", "MultipliedDay", "Multiplier",
	"ExpiringPoints", "LedgerEntry", "LedgerEntryConnection", "PointsPayload", "InboxMessage", "InboxMessageConnection",
	"PointsPeriod", "LedgerKindTotal",

	"Award", "AwardSource", "RedeemPayload", "ShopOrder", "Spin", "SpinPayload", "SpunSlice", "WheelPeriod",

	"Amendment", "AmendmentConnection", "Draw", "Picture", "Prize", "Tier", "Winner", "WinnerConnection",
}

// pureResolvers are the fields of directTypes whose resolvers have no I/O and no side effects.
var pureResolvers = []string{
	"Member.balance", "Member.displayName", "Member.multipliers", "Member.nextExpiry", "Streak.cycleDay", "Streak.nextReward", "Streak.todayPays",
	"Picture.path",
}

func main() {
	log.SetOutput(io.Discard) // gqlgen logs each field that it binds to a resolver.
	gqlgenConfig, err := config.LoadConfigFromDefaultLocations()
	if err == nil {
		err = api.Generate(gqlgenConfig, api.AddPlugin(plugin{}))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
