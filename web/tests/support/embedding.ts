import { Server } from "./server";
import { test as base } from "./test";

/** The path of embeddedServer's public URL. */
export const basePath = "/rewards";

/** Playwright's test, with a shared server that allows every port of 127.0.0.1 as an origin. */
export const test = base.extend<object, { embeddedServer: Server }>({
  embeddedServer: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from the pattern.
    async ({}, use) => {
      const server = new Server();
      try {
        await server.start("--cors-origins=http://127.0.0.1*", `--public-url=http://public.test${basePath}`);
        await use(server);
      } finally {
        await server.destroy();
      }
    },
    { scope: "worker" },
  ],
});
