package roster

import (
	"regexp"

	"luckyday/internal/platform/spreadsheet"
)

// Role identifies the kind of data in a column.
type Role string

// The column roles. MemberID is never inferred from a header: a club's "Member ID" is not the member
// ID in a token, and a wrong link would award a prize to the wrong member.
const (
	Ref        Role = "REF"
	Name       Role = "NAME"
	GivenName  Role = "GIVEN_NAME"
	FamilyName Role = "FAMILY_NAME"
	Weight     Role = "WEIGHT"
	Email      Role = "EMAIL"
	Phone      Role = "PHONE"
	MemberID   Role = "MEMBER_ID"
	Extra      Role = "EXTRA"
	Ignored    Role = "IGNORED"

	// groupRole marks an Extra column, such as a department, that distinguishes people with the same
	// name in a roster without IDs.
	groupRole Role = "group"
)

// ambiguousPenalty is the penalty of a word such as Guest or 员工, which is as likely to be a title or a
// value as a header.
const ambiguousPenalty = 4

// personQualifiers name the person in the row. Words for anybody else (manager, parent) are absent.
const personQualifiers = "user participant attendee guest employee staff member student customer entrant registrant respondent " +
	"用户 用戶 员工 員工 人员 学生 嘉宾 会员 客户 参与者 参与人 参会人 报名人 本人 "

// contactQualifiers distinguish one person's addresses or numbers.
const contactQualifiers = personQualifiers + "work business company personal private home primary preferred best contact 工作 公司 企业 个人 常用 联系 "

// headerMatcher recognizes the headers of each role. Row numbers (No., 序号) are not treated as IDs:
// every list starts at 1, so a second file would overwrite the participants from the first.
var headerMatcher = spreadsheet.NewHeaderMatcher(map[Role]spreadsheet.HeaderTerms{
	Ref: {
		Synonyms: []string{
			"ref employeeid employeeno employeenumber employeecode empid empno staffid staffno staffnumber personnelnumber " +
				"studentid studentno studentnumber participantid 工号 工號 员工号 员工编号 員工編號 员工工号 员工id 职工号 人员编号 学号 學號",
			"id uid userid reference badge badgeid badgenumber memberid memberno membernumber customerno registrationno 编号 編號 用户id 会员号 会员id 会员编号",
			"number code ticket ticketno ticketnumber 号码 票号",
		},
		Qualifiers: personQualifiers + "number no id unique registration membership",
	},
	Name: {
		Synonyms: []string{
			"name fullname employeename staffname studentname participantname guestname attendeename membername " +
				"姓名 员工姓名 員工姓名 人员姓名 学生姓名 嘉宾姓名",
			"names displayname yourname yourfullname firstandlastname 名字 中文名 您的姓名 你的姓名 氏名",
			"participant participants attendee attendees employee guest person nickname username 名称 名稱 昵称 暱稱 用户名 员工 人员 参与者",
		},
		Qualifiers: personQualifiers + "of legal real contact 真实 中文",
	},
	GivenName:  {Synonyms: []string{"firstname givenname forename 名"}, Qualifiers: personQualifiers + "legal"},
	FamilyName: {Synonyms: []string{"lastname familyname surname 姓 姓氏"}, Qualifiers: personQualifiers + "legal"},
	Weight: {
		Synonyms: []string{
			"weight weights weighting 权重 權重",
			"chances entries tickets ticketcount ticketquantity ticketqty entrycount 抽奖次数 抽奖权重 抽奖机会 票数 奖券数 抽奖券数",
		},
		Qualifiers: "number num no of count total qty quantity how many raffle draw lottery bought purchased earned did do you buy have " +
			"sold ordered requested would like want to purchase 量",
	},
	Email: {
		Synonyms:   []string{"email emailaddress workemail 邮箱 郵箱 电子邮箱 电子邮件 電子郵件 邮箱地址", "mail 邮件"},
		Qualifiers: contactQualifiers + "address id 地址",
	},
	Phone: {
		Synonyms: []string{
			"mobile mobilephone mobilenumber mobileno cellphone cell 手机 手机号 手机号码 手機 手機號 手機號碼",
			"phone phonenumber phoneno telephone tel contactnumber 电话 电话号码 联系电话 電話",
		},
		Qualifiers: contactQualifiers + "number no",
	},
	groupRole: {Synonyms: []string{"department dept 部门 部門 所属部门", "team company class 单位 公司 班级"}},
})

var massUnitPattern = regexp.MustCompile(`(?i)\b(k?g|lbs?|kilo\w*|pounds?)\b|斤|克`)

// weightMentionPattern matches a header that may describe a number of chances, such as "Bonus entries".
var weightMentionPattern = regexp.MustCompile(`(?i)tickets|entries|chances|票数|购票|张票|奖券|抽奖|机会`)

type headerMatch = spreadsheet.HeaderMatch[Role]

// matchHeader returns the role that title indicates. The result's Kind is "" if there is none.
func matchHeader(title string) headerMatch {
	match, ok := headerMatcher.MatchHeader(title)
	if !ok || match.Kind == Weight && massUnitPattern.MatchString(title) {
		return headerMatch{}
	}
	return match
}

func isKnownHeader(cell string) bool { return matchHeader(cell).Kind != "" }

func isNameHeader(cell string) bool { return matchHeader(cell).Kind == Name }

func isUnambiguousNameHeader(cell string) bool {
	match := matchHeader(cell)
	return (match.Kind == Name || match.Kind == GivenName) && match.Penalty < ambiguousPenalty
}
