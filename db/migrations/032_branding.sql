-- +goose Up

-- The name, logo and colour of the pages and mail. A missing row or a NULL selects the default.
CREATE TABLE branding (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    name     text CHECK (name <> ''),
    logo_id  text REFERENCES picture,
    color    text CHECK (color ~ '^#[0-9a-f]{6}$')
);
