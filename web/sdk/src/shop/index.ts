export type { ItemOfferFragment as ShopOffer, OfferFragment as EntryOffer } from "./generated";
export { Shop } from "./Shop";
export { usePurchase, type Product } from "./usePurchase";
export { useShop } from "./useShop";
