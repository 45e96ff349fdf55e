version: "2"

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    errcheck:
      exclude-functions: [(github.com/jackc/pgx/v5.Tx).Rollback]
    depguard:
      # One rule for each group, from the top layer down: it lists the packages of this module that
      # the group may import. Tests, e2e, bench and internal/testutil may import any package.
      rules:
        app:
          list-mode: lax
          files: ["${config-path}/app/**", "!$test"]
          deny: [{ pkg: luckyday/ }]
          allow:
            - luckyday/resolvers
            - luckyday/workers
            - luckyday/web
            - luckyday/graph
            - luckyday/internal/admin/
            - luckyday/internal/messaging/
            - luckyday/internal/draws/
            - luckyday/internal/loyalty/
            - luckyday/internal/prizes/
            - luckyday/internal/access/
            - luckyday/internal/platform/
            - luckyday/db
        adapters:
          list-mode: lax
          files: ["${config-path}/{resolvers,workers,web}/*.go", "!$test"]
          deny: [{ pkg: luckyday/ }]
          allow:
            - luckyday/graph
            - luckyday/internal/admin/
            - luckyday/internal/messaging/
            - luckyday/internal/draws/
            - luckyday/internal/loyalty/
            - luckyday/internal/prizes/
            - luckyday/internal/access/
            - luckyday/internal/platform/
            - luckyday/db
        graph:
          list-mode: lax
          files: ["${config-path}/graph/**", "!$test"]
          deny: [{ pkg: luckyday/ }]
          allow:
            - luckyday/graph
            - luckyday/internal/admin/
            - luckyday/internal/messaging/
            - luckyday/internal/draws/
            - luckyday/internal/loyalty/
            - luckyday/internal/prizes/
            - luckyday/internal/access/
            - luckyday/internal/platform/
            - luckyday/db
        admin:
          list-mode: lax
          files: ["${config-path}/internal/admin/**", "!$test"]
          deny: [{ pkg: luckyday/ }]
          allow:
            - luckyday/internal/admin/
            - luckyday/internal/messaging/
            - luckyday/internal/draws/
            - luckyday/internal/loyalty/
            - luckyday/internal/prizes/
            - luckyday/internal/access/
            - luckyday/internal/platform/
            - luckyday/db
        messaging:
          list-mode: lax
          files: ["${config-path}/internal/messaging/**", "!$test"]
          deny: [{ pkg: luckyday/ }]
          allow:
            - luckyday/internal/messaging/
            - luckyday/internal/draws/
            - luckyday/internal/loyalty/
            - luckyday/internal/prizes/
            - luckyday/internal/access/
            - luckyday/internal/platform/
            - luckyday/db
        draws:
          list-mode: lax
          files: ["${config-path}/internal/draws/**", "!$test"]
          deny: [{ pkg: luckyday/ }]
          allow:
            - luckyday/internal/draws/
            - luckyday/internal/loyalty/
            - luckyday/internal/prizes/
            - luckyday/internal/access/
            - luckyday/internal/platform/
            - luckyday/db
        loyalty:
          list-mode: lax
          files: ["${config-path}/internal/loyalty/**", "!$test"]
          deny: [{ pkg: luckyday/ }]
          allow:
            - luckyday/internal/loyalty/
            - luckyday/internal/prizes/
            - luckyday/internal/access/
            - luckyday/internal/platform/
            - luckyday/db
        prizes:
          list-mode: lax
          files: ["${config-path}/internal/prizes/**", "!$test"]
          deny: [{ pkg: luckyday/ }]
          allow:
            - luckyday/internal/prizes/
            - luckyday/internal/access/
            - luckyday/internal/platform/
            - luckyday/db
        access:
          list-mode: lax
          files: ["${config-path}/internal/access/**", "!$test"]
          deny: [{ pkg: luckyday/ }]
          allow:
            - luckyday/internal/access/
            - luckyday/internal/platform/
            - luckyday/db
        platform:
          list-mode: lax
          files: ["${config-path}/internal/platform/**", "!$test"]
          deny: [{ pkg: luckyday/ }]
          allow:
            - luckyday/internal/platform/
            - luckyday/db
        db:
          list-mode: lax
          files: ["${config-path}/db/**", "!$test"]
          deny: [{ pkg: luckyday/ }]
          allow:
            - luckyday/db
