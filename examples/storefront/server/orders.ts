import { grantPoints, reversePoints } from "./luckyday";

export const products = [
  { id: "beans", name: "Coffee beans", price: 18, points: 180 },
  { id: "mug", name: "Mug", price: 12, points: 120 },
];

interface Order {
  id: string;
  customerId: string;
  product: (typeof products)[number];
  /** The ledger entry of the order's points. It is unset until Luckyday confirms the grant. */
  entryId?: string;
  isReturned: boolean;
}

// A real store keeps these in its database, and retries unconfirmed grants from a job queue.
const orders: Order[] = [];

export const listOrders = (customerId: string) => orders.filter((order) => order.customerId === customerId);

const findOrder = (customerId: string, orderId: string) => listOrders(customerId).find(({ id }) => id === orderId);

/** Stores an order and grants its points. The browser generates orderId, so a retry finds the same order. */
export async function placeOrder(customerId: string, orderId: string, productId: string) {
  const product = products.find(({ id }) => id === productId);
  if (!product) throw new Error(`productId ${productId} does not exist`);
  let order = findOrder(customerId, orderId);
  if (!order) {
    order = { id: orderId, customerId, product, isReturned: false };
    orders.push(order);
  }
  if (order.product !== product) throw new Error(`orderId ${orderId} belongs to an order of another product`);
  await grantOrderPoints(order);
  return order;
}

/** Marks an order as returned and reverses its points. A retry changes nothing. */
export async function returnOrder(customerId: string, orderId: string) {
  const order = findOrder(customerId, orderId);
  if (!order) throw new Error(`orderId ${orderId} does not exist`);
  await reversePoints({
    // If the grant's response was lost, repeating the grant returns its entry.
    entryId: await grantOrderPoints(order),
    reason: `Return: ${order.product.name}`,
    idempotencyKey: `return:${order.id}`,
  });
  order.isReturned = true;
  return order;
}

/** Returns the ID of the order's ledger entry. The idempotency key depends only on the order, so it is paid once. */
async function grantOrderPoints(order: Order) {
  order.entryId ??= await grantPoints({
    memberId: order.customerId,
    amount: order.product.points,
    reason: `Order: ${order.product.name}`,
    idempotencyKey: `order:${order.id}`,
  });
  return order.entryId;
}
