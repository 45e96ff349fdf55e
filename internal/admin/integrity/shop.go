package integrity

const soldCountMismatchesSQL = `
	SELECT format('shop item %s: counts %s as sold, and has %s orders', id, sold_count, coalesce(order_count, 0))
	FROM shop_item LEFT JOIN (SELECT item_id AS id, count(*) AS order_count FROM shop_order WHERE cancelled_at IS NULL GROUP BY 1) AS orders USING (id)
	WHERE sold_count <> coalesce(order_count, 0)`

const orderPaymentMismatchesSQL = `
	SELECT format('member %s: order %s should have cost %s points, and the ledger took %s', member, seq, coalesce(due, 0), coalesce(paid, 0))
	FROM (SELECT member, seq, CASE WHEN cancelled_at IS NULL THEN price ELSE 0 END AS due FROM shop_order) AS orders
	FULL JOIN (
		SELECT member, coalesce(original_seq, seq) AS seq, -sum(amount) AS paid FROM ledger_entry WHERE kind IN ('SHOP_ORDER', 'SHOP_REFUND') GROUP BY 1, 2
	) AS payments USING (member, seq)
	WHERE due IS DISTINCT FROM paid`

const orderGiftMismatchesSQL = `
	SELECT format('member %s: orders gave %s points, and the ledger has %s', member, coalesce(due, 0), coalesce(paid, 0))
	FROM (SELECT member, sum(gift_points) AS due FROM shop_order WHERE cancelled_at IS NULL GROUP BY 1) AS orders
	FULL JOIN (SELECT member, sum(amount) AS paid FROM ledger_entry WHERE kind = 'SHOP_GIFT' GROUP BY 1) AS payments USING (member)
	WHERE coalesce(due, 0) <> coalesce(paid, 0)`

// orderAwardMismatchesSQL joins member, because erasure deletes awards and keeps orders.
const orderAwardMismatchesSQL = `
	SELECT format('member %s: order %s and its award disagree', o.member, o.seq)
	FROM shop_order o JOIN member ON number = o.member LEFT JOIN award a ON (a.member, a.seq) = (o.member, o.award_seq)
	WHERE a.prize_id IS DISTINCT FROM o.gift_prize_id OR a.seq IS NOT NULL AND (a.cancelled_at IS NULL) <> (o.cancelled_at IS NULL)`
