package tierlist

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func readText(text string) (*List, error) { return Read(strings.NewReader(text), Options{MaxRows: 3}) }

func formatRows(list *List) (rows []string) {
	for _, row := range list.Rows {
		rows = append(rows, fmt.Sprintf("%s/%s/%d", row.Name, row.PrizeName, row.Quantity))
	}
	return rows
}

func TestReadAcceptsCommonLayouts(t *testing.T) {
	for name, text := range map[string]string{
		"canonical":            "Tier,Prize,Seats\nFirst,Bike,1\nLucky,Mug,1200\n",
		"title and semicolons": "Our prizes\n\nNumber of winners;Prize name;Level\n1.0;Bike;First\n1 200;Mug;Lucky\n",
		"total row":            "Tier,Prize,Qty\nFirst,Bike,1\nLucky,Mug,\"1,200\"\nTotal,,1201\n",
		"Chinese":              "序号\t奖项名称\t奖品名称\t获奖人数\n1\tFirst\tBike\t１名\n2\tLucky\tMug\t1200 个\n合计\t\t\t1201\n",
	} {
		list, err := readText(text)
		require.NoError(t, err, name)
		assert.Equal(t, []string{"First/Bike/1", "Lucky/Mug/1200"}, formatRows(list), name)
	}
}

func TestReadOptionalColumns(t *testing.T) {
	list, err := readText("Prize,Seats,Per round,Bonus,Description,Price\nMug,30,3,Yes,Blue,5\nBike,1,,,,900\n")
	require.NoError(t, err)
	assert.Equal(t, &List{IgnoredColumns: []string{"Price"}, Rows: []Row{
		{Number: 2, Name: "Mug", PrizeName: "Mug", PrizeDescription: "Blue", Quantity: 30, RoundSize: new(3), IsBonus: new(true)},
		{Number: 3, Name: "Bike", PrizeName: "Bike", Quantity: 1, RoundSize: new(0), IsBonus: new(false)},
	}}, list)
}

func TestReadNamesTheCauseOfEachError(t *testing.T) {
	const header = "Tier,Prize,Seats,Bonus\n"
	for text, expected := range map[string]string{
		"Name,Team\nAda,Sales\n":                    "No row has the headers",
		"Tier,Seats,Quantity\nFirst,1,2\n":          `"Seats" and "Quantity" could both be meant`,
		header:                                      "no tiers",
		header + "First,Bike,1.000\n":               `Row 2: "1.000" under "Seats"`,
		header + "First,Bike,0\n":                   `Row 2: "0" under "Seats"`,
		header + "First,Bike,1\n,Mug,2\n":           `Row 3: the cell under "Tier" is empty`,
		header + "First,#REF!,1\n":                  `Row 2: the cell under "Prize" has a formula error`,
		header + "First,Bike,1,maybe\n":             "neither yes nor no",
		header + "First,Bike,1,no,red\n":            "Row 2 has more cells",
		header + "First,Bike,1\nfirst,BIKE,2\n":     "Row 3 has the same tier and prize as row 2",
		header + strings.Repeat("First,Mug,1\n", 4): "up to 3 tiers",
	} {
		_, err := readText(text)
		assert.ErrorContains(t, err, expected)
	}
}

func TestReadFillsMergedTierCells(t *testing.T) {
	workbook := excelize.NewFile()
	for i, row := range [][]any{{"Tier", "Prize", "Seats"}, {"Second", "Bike", 1}, {nil, "Mug", 2}} {
		require.NoError(t, workbook.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	require.NoError(t, workbook.MergeCell("Sheet1", "A2", "A3"))
	file, err := workbook.WriteToBuffer()
	require.NoError(t, err)
	list, err := Read(file, Options{MaxRows: 3})
	require.NoError(t, err)
	assert.Equal(t, []string{"Second/Bike/1", "Second/Mug/2"}, formatRows(list))
}
