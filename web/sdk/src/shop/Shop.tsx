import { Button } from "@mantine/core";
import { formatNumber } from "../../../src/shared/i18n";
import { SectionFallback } from "../../../src/shared/lazySection";
import { Card, ItemList } from "../../../src/shared/PageLayout";
import { t as pageTexts } from "../core/texts";
import { withScope } from "../core/withScope";
import { ItemPurchase } from "./ItemPurchase";
import { Purchase } from "./Purchase";
import css from "./Shop.module.css";
import { t } from "./texts";
import { useShop } from "./useShop";

/** What points can buy: shop items, draw entries and streak freezes. */
export const Shop = withScope(function Shop() {
  const { shop, error, refresh, hasMore, loadMore } = useShop();
  if (!shop) return <SectionFallback error={error} />;

  const { member: me, freezePrice, maxFreezes } = shop;
  const purchases = shop.entryOffers.map(({ id, activityName, price, bought, maxPerMember }) => (
    <Purchase
      key={`entry ${id}`}
      product={{ kind: "entry", id, price }}
      title={activityName}
      detail={t.entriesHeld(bought, maxPerMember)}
      me={me}
      unavailableReason={bought < maxPerMember ? undefined : t.entryLimit}
      refreshShop={refresh}
    />
  ));
  if (freezePrice > 0) {
    purchases.push(
      <Purchase
        key="freeze"
        product={{ kind: "freeze", price: freezePrice }}
        title={t.freeze}
        detail={t.freezeHint}
        me={me}
        unavailableReason={me.streak.freezes < maxFreezes ? undefined : t.freezeLimit}
        refreshShop={refresh}
      />,
    );
  }
  for (const offer of shop.itemOffers) {
    purchases.push(<ItemPurchase key={offer.id} offer={offer} me={me} refreshShop={refresh} />);
  }
  return (
    <>
      <Card>
        <dl className={css.balance}>
          <dt>{t.balance}</dt>
          <dd>{formatNumber(me.balance)}</dd>
        </dl>
      </Card>
      <Card title={t.title}>
        <ItemList emptyText={t.empty}>{purchases}</ItemList>
        {hasMore && (
          <Button variant="subtle" fullWidth onClick={loadMore}>
            {pageTexts.showMore}
          </Button>
        )}
      </Card>
    </>
  );
});
