import { existsSync, readdirSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { createWidgetsPlugin } from "./scripts/buildWidgets.ts";
import { createSizeLimitPlugin } from "./scripts/sizeLimit.ts";

// A page is a subdirectory of src with an index.html. PAGES=board,remote builds only those pages.
const pages =
  process.env.PAGES?.split(",") ?? readdirSync("src").filter((page) => existsSync(`src/${page}/index.html`));
const desktopPages = ["console", "playground"];

// By default these libraries are split into dozens of chunks, which compress worse. The first group has the two
// Apollo modules that /verify also imports, so that it does not load the second.
const chunkGroups = [
  {
    name: "react",
    test: /node_modules.(react|react-dom|scheduler)[\\/]|@apollo.*(ApolloProvider|CombinedGraphQLErrors)/,
  },
  { name: "apollo", test: /node_modules.(@apollo.client|rxjs|graphql-ws)[\\/]/ },
];

export default defineConfig({
  root: "src",
  resolve: { tsconfigPaths: true },
  plugins: [
    react(),
    createSizeLimitPlugin(pages.filter((page) => !desktopPages.includes(page))),
    createWidgetsPlugin(),
  ],
  // The server prepends the path of --public-url to the URLs in HTML. Scripts and style sheets use relative ones.
  experimental: { renderBuiltUrl: (_, { hostType }) => (hostType === "html" ? undefined : { relative: true }) },
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1500,
    license: { fileName: "licenses.txt" },
    rolldownOptions: {
      output: { codeSplitting: { groups: chunkGroups } },
      checks: { moduleLevelDirective: false },
      input: Object.fromEntries(pages.map((page) => [page, `src/${page}/index.html`])),
    },
  },
});
