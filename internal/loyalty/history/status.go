package history

import (
	"regexp"
	"strings"
)

// status is the meaning of a cell that may say whether a day was done.
type status int

const (
	unknownStatus status = iota
	blankStatus
	negativeStatus
	positiveStatus
)

// statusByValue is keyed by lower-case values.
var statusByValue = func() map[string]status {
	statuses := map[string]status{"": blankStatus}
	for meaning, values := range map[status]string{
		negativeStatus: "no,n,false,f,not done,incomplete,miss,missed,skip,skipped,fail,failed,absent,unknown,cancelled,canceled," +
			"✗,✘,×,❌,否,未签到,未打卡,未完成,漏签,缺勤,缺卡,失败,未簽到",
		positiveStatus: "yes,y,x,true,t,done,complete,completed,success,ok,present,attended,signed,signed in,checked in,yes manual," +
			"✓,✔,√,✅,是,已签到,已打卡,已完成,完成,补签,正常,成功,已簽到",
	} {
		for value := range strings.SplitSeq(values, ",") {
			statuses[value] = meaning
		}
	}
	return statuses
}()

// statusNormalizer also removes the emoji variation selector.
var statusNormalizer = strings.NewReplacer("_", " ", "\uFE0F", "")

// decimalPattern excludes the words that strconv.ParseFloat accepts, such as the name Nan.
var decimalPattern = regexp.MustCompile(`^[+-]?\d*[.,]?\d+$`)

// parseStatus takes a number above zero as positive, because habit trackers export counts.
func parseStatus(cell string) status {
	switch value := statusNormalizer.Replace(strings.ToLower(strings.TrimSpace(cell))); {
	case !decimalPattern.MatchString(value):
		return statusByValue[value]
	case value[0] != '-' && strings.ContainsAny(value, "123456789"):
		return positiveStatus
	}
	return negativeStatus
}
