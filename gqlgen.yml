# Run `go generate .` after changing the schema. Types are bound to Go with @goModel in schema/,
# and the resolvers in resolvers/ are written by hand: the compiler names any that is missing.
schema:
  - schema/*.graphql

exec:
  layout: follow-schema
  dir: graph/generated
  package: generated

model:
  filename: graph/model/models_gen.go
  package: model

omit_complexity: true
omit_gqlgen_version_in_file_notice: true
omit_root_models: true
omit_getters: true
omit_enum_json_marshalers: true
omit_typed_input_unmarshalers: true
omit_slice_element_pointers: true
skip_validation: true
skip_mod_tidy: true

# graph enforces these for every field at once.
directives:
  anyone: { skip_runtime: true }
  member: { skip_runtime: true }
  points: { skip_runtime: true }
  checkIns: { skip_runtime: true }
  host: { skip_runtime: true }
  support: { skip_runtime: true }
  growth: { skip_runtime: true }
  private: { skip_runtime: true }

models:
  ID:
    model:
      - github.com/99designs/gqlgen/graphql.ID
      - luckyday/graph/scalars.RowID
  Int:
    model:
      - luckyday/graph/scalars.Int
