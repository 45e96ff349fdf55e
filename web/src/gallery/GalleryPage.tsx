import { Text } from "@mantine/core";
import { createElement, useState } from "react";
import { selectCatalog } from "../shared/i18n";
import { Card, PageLayout } from "../shared/PageLayout";
import css from "./Gallery.module.css";

const t = selectCatalog(
  {
    title: "Widgets",
    subtitle: "Parts of the member page, as HTML elements for your own site.",
    embed: "Add one to a page",
    hint: "Your backend signs the token. The page's origin must be in the server's --cors-origins.",
    accent: "Accent colour",
  },
  {
    title: "小组件",
    subtitle: "会员页面的各个部分，可作为 HTML 元素嵌入你的网站。",
    embed: "添加到页面",
    hint: "令牌由你的后端签发。页面的源必须列在服务器的 --cors-origins 中。",
    accent: "主题色",
  },
);

const widgetNames = ["check-in", "wheel", "shop", "leaderboard", "draw-series", "rewards"];

const getSiteAccent = () => getComputedStyle(document.documentElement).getPropertyValue("--mantine-color-brand-6");

/** Shows every widget for the member of token, and the HTML that embeds one. */
export function GalleryPage({ scriptUrl, token }: { scriptUrl: string; token: string | null }) {
  const [accent, setAccent] = useState<string>();
  const styleAttribute = accent ? ` style="--luckyday-accent: ${accent}"` : "";
  const snippet = `<script type="module" src="${scriptUrl}"></script>
<luckyday-check-in token="…"${styleAttribute}></luckyday-check-in>`;
  return (
    <PageLayout wide title={t.title} subtitle={t.subtitle}>
      <Card title={t.embed}>
        <pre className={css.snippet}>{snippet}</pre>
        <Text size="sm" c="dimmed">
          {t.hint}
        </Text>
        <label className={css.accent}>
          {t.accent}
          <input type="color" value={accent ?? getSiteAccent()} onChange={(event) => setAccent(event.target.value)} />
        </label>
      </Card>
      <div className={css.widgets}>
        {widgetNames.map((name) => (
          <section key={name}>
            <h2>{`<luckyday-${name}>`}</h2>
            {createElement(`luckyday-${name}`, { token, style: { "--luckyday-accent": accent } })}
          </section>
        ))}
      </div>
    </PageLayout>
  );
}
