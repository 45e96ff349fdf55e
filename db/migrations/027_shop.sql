-- +goose Up

-- The row's lock serializes the item's orders, cancellations and edits.
CREATE TABLE shop_item (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name             text    NOT NULL,
    description      text    NOT NULL,
    price            bigint  NOT NULL CHECK (price >= 0),
    gift_points      bigint  NOT NULL,
    gift_freezes     integer NOT NULL,
    gift_prize_id    bigint  REFERENCES prize,
    gift_spins       integer NOT NULL,
    gift_wheel_id    bigint,
    stock            integer,
    -- The orders that are not cancelled.
    sold_count       integer NOT NULL CHECK (sold_count >= 0 AND sold_count <= stock),
    limit_per_member integer CHECK (limit_per_member > 0),
    limit_period     text    NOT NULL,
    starts_on        integer,
    ends_on          integer,
    paused           boolean NOT NULL
) WITH (fillfactor = 20);

-- Like the ledger, an order outlives an erased member, so it has no foreign key to the member or the award.
CREATE TABLE shop_order (
    -- Orders the rows of all members.
    id             bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    member         bigint  NOT NULL,
    -- The ledger entry of the price.
    seq            bigint  NOT NULL,
    item_id        bigint  NOT NULL,
    item_name      text    NOT NULL,
    price          bigint  NOT NULL,
    gift_points    bigint  NOT NULL,
    gift_freezes   integer NOT NULL,
    gift_prize_id  bigint,
    gift_spins     integer NOT NULL,
    gift_wheel_id  bigint,
    gift_entry_seq bigint,
    award_seq      bigint,
    -- The member's day under which the order counts toward their limit.
    ordered_on     integer NOT NULL,
    ordered_at     timestamptz NOT NULL,
    cancelled_at   timestamptz,
    PRIMARY KEY (member, seq)
);

-- +goose StatementBegin
CREATE FUNCTION lock_shop_order_references() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    PERFORM FROM (SELECT DISTINCT item_id FROM inserted) AS referenced
    WHERE NOT EXISTS (SELECT FROM shop_item WHERE id = referenced.item_id FOR KEY SHARE);
    IF FOUND THEN
        RAISE foreign_key_violation USING MESSAGE = 'shop_order references an item that does not exist';
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER check_inserted_references AFTER INSERT ON shop_order REFERENCING NEW TABLE AS inserted
    FOR EACH STATEMENT EXECUTE FUNCTION lock_shop_order_references();
CREATE TRIGGER check_updated_references BEFORE UPDATE OF item_id ON shop_order FOR EACH ROW EXECUTE FUNCTION reject_reference_update();
CREATE TRIGGER check_shop_orders AFTER DELETE ON shop_item FOR EACH ROW EXECUTE FUNCTION reject_if_referenced('id', 'shop_order', 'item_id');
