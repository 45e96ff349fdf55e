package spreadsheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// commonQualifiers are the words of a form's question, which any header may contain.
	commonQualifiers = "your the please enter what whats is required optional 您的 你的 请输入 请填写 請輸入 請填寫 必填 选填 是"
	// maxHeaderBytes bounds the cost of matching a cell that is too long to be a header.
	maxHeaderBytes = 300
)

var (
	bracketedNotePattern = regexp.MustCompile(`[(（\[【].*[)）\]】]`)
	// otherPersonPattern matches a word for somebody other than the person in the row.
	otherPersonPattern = regexp.MustCompile(`(?i)\b(manager|mgr|supervisor|boss|lead|leader|approver|assistant|colleague|mentor|teacher|coach|host|sponsor|` +
		`referrer|nominator|inviter|organi[sz]er|parent|guardian|mother|father|spouse|partner|friend|kin|emergency|plus[ -]one)s?\b|` +
		`主管|经理|經理|上级|上級|领导|領導|负责人|負責人|审批人|助理|同事|老师|老師|导师|推荐人|推薦人|邀请人|家长|家長|家属|家屬|监护人|監護人|父母|配偶|紧急|緊急`)
	// questionNumberPattern matches the number that a survey tool puts before a question.
	questionNumberPattern = regexp.MustCompile(`^\s*[Qq]?\d{1,2}\s*[.、．):：]`)
)

// HeaderTerms describes the headers of one kind of column. Terms are separated by spaces, and are in
// the form that NormalizeHeader returns.
type HeaderTerms struct {
	// Synonyms contains groups of headers, in order of decreasing confidence.
	Synonyms []string
	// Qualifiers are the words that may precede or follow a synonym without changing its meaning:
	// "work" for an email address, but not "manager".
	Qualifiers string
}

// HeaderMatch is the kind of column that a header indicates. Among headers of one Kind, the lowest
// Penalty is the best match.
type HeaderMatch[Kind comparable] struct {
	Kind Kind
	// Penalty is twice the index of the synonym's group, plus 1 if the header contains other words.
	Penalty int
}

// HeaderMatcher recognizes headers. It is safe for concurrent use.
type HeaderMatcher[Kind comparable] struct {
	matchBySynonym   map[string]HeaderMatch[Kind]
	qualifiersByKind map[Kind][]string
	maxSynonymBytes  int
}

// NewHeaderMatcher indexes termsByKind. A synonym must belong to only one kind.
func NewHeaderMatcher[Kind comparable](termsByKind map[Kind]HeaderTerms) *HeaderMatcher[Kind] {
	matcher := &HeaderMatcher[Kind]{matchBySynonym: map[string]HeaderMatch[Kind]{}, qualifiersByKind: map[Kind][]string{}}
	for kind, terms := range termsByKind {
		matcher.qualifiersByKind[kind] = strings.Fields(commonQualifiers + " " + terms.Qualifiers)
		for level, group := range terms.Synonyms {
			for synonym := range strings.FieldsSeq(group) {
				matcher.matchBySynonym[synonym] = HeaderMatch[Kind]{Kind: kind, Penalty: 2 * level}
				matcher.maxSynonymBytes = max(matcher.maxSynonymBytes, len(synonym))
			}
		}
	}
	return matcher
}

// NormalizeHeader folds case and character width, and removes whitespace and punctuation.
func NormalizeHeader(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(header))
}

// MatchHeader returns the kind of column that header indicates. Besides a synonym, it accepts one with
// qualifiers ("Your work email"), with a note ("Name (required)") or with a translation ("姓名 Name").
// It rejects one that names another person ("Email (manager)").
func (m *HeaderMatcher[Kind]) MatchHeader(header string) (HeaderMatch[Kind], bool) {
	if len(header) > maxHeaderBytes {
		return HeaderMatch[Kind]{}, false
	}
	if match, ok := m.matchBySynonym[NormalizeHeader(header)]; ok {
		return match, true
	}
	if otherPersonPattern.MatchString(header) {
		return HeaderMatch[Kind]{}, false
	}
	header = questionNumberPattern.ReplaceAllString(header, "")
	withoutNote := bracketedNotePattern.ReplaceAllString(header, "")
	match, ok := m.matchQualified(NormalizeHeader(withoutNote))
	if !ok {
		match, ok = m.matchAlternatives(withoutNote)
	}
	for _, text := range []string{withoutNote, header} {
		if !ok {
			match, ok = m.matchChineseAndLatin(NormalizeHeader(text))
		}
	}
	match.Penalty++
	return match, ok
}

// matchQualified matches a key that consists of one synonym and any number of its qualifiers. It
// prefers the longest synonym, then the leftmost.
func (m *HeaderMatcher[Kind]) matchQualified(key string) (HeaderMatch[Kind], bool) {
	for length := min(len(key), m.maxSynonymBytes); length > 0; length-- {
		for start := 0; start+length <= len(key); start++ {
			match, ok := m.matchBySynonym[key[start:start+length]]
			if qualifiers := m.qualifiersByKind[match.Kind]; ok && consistsOf(key[:start], qualifiers) && consistsOf(key[start+length:], qualifiers) {
				return match, true
			}
		}
	}
	return HeaderMatch[Kind]{}, false
}

// consistsOf reports whether text is a concatenation of any number of words.
func consistsOf(text string, words []string) bool {
	return text == "" || slices.ContainsFunc(words, func(word string) bool {
		remainder, ok := strings.CutPrefix(text, word)
		return ok && consistsOf(remainder, words)
	})
}

// matchAlternatives matches a header such as "Nom / Name", whose recognized parts must agree.
func (m *HeaderMatcher[Kind]) matchAlternatives(header string) (best HeaderMatch[Kind], found bool) {
	for part := range strings.FieldsFuncSeq(header, func(r rune) bool { return strings.ContainsRune("/／|", r) }) {
		match, ok := m.matchQualified(NormalizeHeader(part))
		if ok && found && match.Kind != best.Kind {
			return HeaderMatch[Kind]{}, false
		}
		if ok && (!found || match.Penalty < best.Penalty) {
			best, found = match, true
		}
	}
	return best, found
}

// matchChineseAndLatin matches a key whose Chinese and Latin parts translate each other: one part is a
// header, and the other contains a synonym of the same kind. That excludes "主管 Email", a manager's address.
func (m *HeaderMatcher[Kind]) matchChineseAndLatin(key string) (HeaderMatch[Kind], bool) {
	isHan := func(r rune) bool { return unicode.Is(unicode.Han, r) }
	chinese, latin := strings.TrimFunc(key, func(r rune) bool { return !isHan(r) }), strings.TrimFunc(key, isHan)
	if chinese == "" || strings.ContainsFunc(latin, isHan) {
		return HeaderMatch[Kind]{}, false
	}
	for _, parts := range [][2]string{{chinese, latin}, {latin, chinese}} {
		if match, ok := m.matchQualified(parts[0]); ok {
			for synonym, other := range m.matchBySynonym {
				if other.Kind == match.Kind && strings.Contains(parts[1], synonym) {
					return match, true
				}
			}
		}
	}
	return HeaderMatch[Kind]{}, false
}
