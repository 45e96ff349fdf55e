schema: [../schema.graphql]
exec: { filename: generated/exec.go, package: generated }
model: { filename: generated/models.go, package: generated }
omit_gqlgen_version_in_file_notice: true
skip_mod_tidy: true
skip_validation: true
omit_complexity: true
models:
  Points: { model: github.com/99designs/gqlgen/graphql.Int }
