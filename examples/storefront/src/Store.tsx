import { useMutation } from "@apollo/client/react";
import { useState } from "react";
import { placeOrderMutation, returnOrderMutation, storeQuery, type Order, type Product } from "./operations";

/** The products and orders. Its Apollo hooks use the store's client, also inside LuckydayProvider. */
export function Store({ products, orders }: { products: Product[]; orders: Order[] }) {
  return (
    <section className="store">
      <h2>Products</h2>
      <ul>
        {products.map((product) => (
          <ProductRow key={product.id} product={product} />
        ))}
      </ul>
      <h2>Orders</h2>
      {orders.length === 0 && <p>No orders yet.</p>}
      <ul aria-label="Orders">
        {orders.map((order) => (
          <OrderRow key={order.id} order={order} />
        ))}
      </ul>
    </section>
  );
}

function ProductRow({ product }: { product: Product }) {
  // The ID changes only after a success, so a retry after a lost response is the same order.
  const [orderId, setOrderId] = useState(() => crypto.randomUUID());
  const [placeOrder, { loading, error }] = useMutation(placeOrderMutation, {
    refetchQueries: [storeQuery],
    onCompleted: () => setOrderId(crypto.randomUUID()),
  });
  return (
    <li>
      <span>
        {product.name}: ${product.price}, earns {product.points} points
      </span>
      <button
        disabled={loading}
        onClick={() => void placeOrder({ variables: { orderId, productId: product.id } }).catch(console.error)}
      >
        Buy {product.name}
      </button>
      {error && <p role="alert">{error.message}</p>}
    </li>
  );
}

function OrderRow({ order }: { order: Order }) {
  const [returnOrder, { loading, error }] = useMutation(returnOrderMutation);
  return (
    <li>
      <span>{order.product.name}</span>
      <button
        disabled={loading || order.isReturned}
        onClick={() => void returnOrder({ variables: { orderId: order.id } }).catch(console.error)}
      >
        {order.isReturned ? "Returned" : "Return"}
      </button>
      {error && <p role="alert">{error.message}</p>}
    </li>
  );
}
