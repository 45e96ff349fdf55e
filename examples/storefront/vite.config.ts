import { defineConfig } from "vite";

export default defineConfig({
  build: {
    chunkSizeWarningLimit: 1000,
    // @luckyday/react marks its modules "use client" for frameworks that have server components.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
