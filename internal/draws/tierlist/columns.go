package tierlist

import (
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/spreadsheet"
)

type columnKind int

const (
	tierColumn columnKind = iota
	prizeColumn
	seatsColumn
	roundSizeColumn
	bonusColumn
	descriptionColumn
)

var headerMatcher = spreadsheet.NewHeaderMatcher(map[columnKind]spreadsheet.HeaderTerms{
	tierColumn: {
		Synonyms:   []string{"tier tiers level prizetier prizelevel 奖项 獎項 等级 等級 奖品等级 奖项等级 奖级", "award category rank place", "name title 名称 名稱"},
		Qualifiers: "name 名称 名稱",
	},
	prizeColumn: {Synonyms: []string{"prize prizes 奖品 獎品", "gift item reward product 礼品 禮品 奖品内容"}, Qualifiers: "name 名称 名稱"},
	seatsColumn: {
		Synonyms:   []string{"seats quantity qty winners 名额 名額 数量 數量 人数 人數", "count units 个数 份数"},
		Qualifiers: "number no of total prize 总 總 中奖 中獎 获奖 獲獎 奖品 獎品",
	},
	roundSizeColumn: {
		Synonyms:   []string{"roundsize perround atatime perdraw batchsize 每轮 每輪 每次 单次 單次"},
		Qualifiers: "seats winners drawn 抽取 抽 人数 人數 名额 名額 数量 數量 个数",
	},
	bonusColumn: {
		Synonyms:   []string{"bonus opentopreviouswinners 全员奖 全員獎 全员参与 全員參與 可重复中奖 可重複中獎 已中奖者也可参加"},
		Qualifiers: "tier round 是否",
	},
	descriptionColumn: {Synonyms: []string{"description 描述 说明 說明"}, Qualifiers: "prize 奖品 獎品"},
})

// columnIndexes maps each kind to the columns whose headers match it best.
type columnIndexes map[columnKind][]int

func matchColumns(header spreadsheet.Row) columnIndexes {
	columns, penalties := columnIndexes{}, map[columnKind]int{}
	for index, cell := range header.Cells {
		switch match, ok := headerMatcher.MatchHeader(cell); {
		case !ok:
		case columns[match.Kind] == nil || match.Penalty < penalties[match.Kind]:
			columns[match.Kind], penalties[match.Kind] = []int{index}, match.Penalty
		case match.Penalty == penalties[match.Kind]:
			columns[match.Kind] = append(columns[match.Kind], index)
		}
	}
	return columns
}

// getIndex returns the index of the first of kinds that has a column, or -1.
func (c columnIndexes) getIndex(kinds ...columnKind) int {
	for _, kind := range kinds {
		if indexes := c[kind]; indexes != nil {
			return indexes[0]
		}
	}
	return -1
}

// checkUnambiguous returns a user error if two columns match one kind equally well.
func (c columnIndexes) checkUnambiguous(header spreadsheet.Row) error {
	for kind := tierColumn; kind <= descriptionColumn; kind++ {
		if indexes := c[kind]; len(indexes) > 1 {
			return apperror.NewInvalidInputError("file", "COMPETING_COLUMNS",
				"The columns {first:q} and {second:q} could both be meant. Remove or rename one.", header.GetCell(indexes[0]), header.GetCell(indexes[1]))
		}
	}
	return nil
}

// findHeader returns the first row that has a column of seats and one of tiers or prizes.
func findHeader(rows []spreadsheet.Row) spreadsheet.HeaderLocation {
	for index, row := range rows {
		if columns := matchColumns(row); columns.getIndex(seatsColumn) >= 0 && columns.getIndex(tierColumn, prizeColumn) >= 0 {
			return spreadsheet.HeaderLocation{Index: index, Score: len(columns), IsComplete: true}
		}
	}
	return spreadsheet.HeaderLocation{}
}
