/** The site's name and logo. Only the member, join, claim and gallery pages receive them. */
export interface Brand {
  name?: string;
  logoPath?: string;
}

/** Returns what web/page.go wrote into the page. A page of another app has none of it. */
export const readPageConfig = () =>
  JSON.parse(document.getElementById("luckyday-config")?.textContent ?? "{}") as Brand & { basePath?: string };

/** Prepends the path of --public-url, such as /rewards, to path. */
export const withBasePath = (path: string) => (readPageConfig().basePath ?? "") + path;
