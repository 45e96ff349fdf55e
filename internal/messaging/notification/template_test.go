package notification

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestDefaultTemplatesAreCompleteAndValid(t *testing.T) {
	t.Parallel()
	settings := &Settings{Templates: newDefaultTemplates()}
	for _, occasion := range occasions {
		for _, channel := range occasion.listChannels() {
			for _, tag := range []string{"en", "zh"} {
				template := settings.selectTemplate(occasion, channel, tag)
				require.NoError(t, template.validateContent(Message{template.Subject, template.Body}), template.ID())
			}
		}
	}
}

func TestSelectTemplateFallsBackToSiteLanguage(t *testing.T) {
	t.Parallel()
	for _, siteLanguage := range []Language{English, Chinese} {
		settings := &Settings{Language: siteLanguage, Templates: newDefaultTemplates()}
		for tag, expected := range map[string]Language{"": siteLanguage, "und": siteLanguage, "fr": siteLanguage, "en-GB": English, "zh-Hant-TW": Chinese, "ZH_cn": Chinese} {
			require.Equal(t, expected, settings.selectTemplate(OccasionWin, ChannelEmail, tag).Language, tag)
		}
	}
}

func TestLinkFreeTemplateReplacesOnlySMSWithLink(t *testing.T) {
	t.Parallel()
	settings := &Settings{Templates: newDefaultTemplates()}
	for _, template := range settings.Templates {
		if template.Channel == ChannelSMS {
			require.NotContains(t, settings.selectLinkFreeTemplate(&template).Body, "{link}", template.ID())
		}
	}
	edited := settings.selectTemplate(OccasionWin, ChannelSMS, "zh")
	for body, expectedLinkFree := range map[string]bool{"Come to the desk": false, "See https://example.com": true} {
		edited.Body = body
		require.Equal(t, expectedLinkFree, settings.selectLinkFreeTemplate(edited).LinkFree, body)
	}
}

func TestRenderPreventsInjection(t *testing.T) {
	t.Parallel()
	template := &Template{Subject: "<{name}>", Body: "{link}"}
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"{link}", "$1", "\r\n", "\n", "张", "a", " "})).Draw(t, "name"), "")
		subject := template.render(map[string]string{"name": name, "link": "secret"}).Subject
		require.False(t, strings.ContainsAny(subject, "\r\n"))
		require.Equal(t, strings.Join(strings.Fields("<"+name+">"), ""), strings.ReplaceAll(subject, " ", ""))
	})
}
